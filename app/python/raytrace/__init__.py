"""Seismic ray tracing on GPUs and CPUs.

>>> result = raytrace.run("survey.yaml")   # or a dict of the survey's keys, with NumPy arrays
>>> result["arrivals/t"]
>>> result.plot("paths")
"""

from typing import TYPE_CHECKING

from .errors import InputError, RaytraceWarning, RunError
from .result import Dataset, Result
from .result_file import open

__all__ = [
    "Dataset",
    "InputError",
    "RaytraceWarning",
    "Result",
    "RunError",
    "Session",
    "invert",
    "open",
    "run",
]

# The extension is loaded at first use: reading and plotting a file work where it was never built.
if TYPE_CHECKING:
    from .session import Session, invert, run

    __version__: str
else:

    def __getattr__(name: str) -> object:
        if name not in ("Session", "invert", "run", "__version__"):
            raise AttributeError(f"module 'raytrace' has no attribute {name!r}")
        from . import session

        return getattr(session, name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
