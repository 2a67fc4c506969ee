"""The axis along which receivers are laid out in a time picture, and reduced time."""

import numpy as np

from .options import Options
from .reader import Array, Reader


def choose(options: Options, x: Array, z: Array) -> str:
    """Depth for receivers down a well, else offset."""
    z = z[np.isfinite(z)]
    return options.against or ("depth" if len(z) and np.ptp(z) > np.ptp(x) else "offset")


def position(against: str, x: Array, z: Array, offset: Array) -> Array:
    return {"offset": offset, "x": x, "depth": z}[against]


def label(against: str, result: Reader) -> str:
    return f"{against if against == 'x' else against.capitalize()} ({result.length_unit})"


def delay(options: Options, offset: Array) -> Array:
    """What reduction takes from each time."""
    return np.abs(offset) / (options.reduce or np.inf)


def time_label(result: Reader, options: Options) -> str:
    if options.reduce:
        return f"Time \N{MINUS SIGN} |offset| / {options.reduce:g} {result.length_unit}/s (s)"
    return "Time (s)"
