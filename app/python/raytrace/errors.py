"""What raytrace raises, and warns with."""


class InputError(ValueError):
    """A bad survey, file or option. The message names it and gives the remedy."""


class RunError(RuntimeError):
    """A failure while running, as of a disk or a GPU."""


class RaytraceWarning(UserWarning):
    """Something in a survey or its result that deserves a look."""
