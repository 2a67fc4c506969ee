"""The axis along which receivers are laid out in a time picture, and reduced time."""

import numpy as np
from matplotlib.axes import Axes

from . import style
from .options import Options
from .reader import Array, Reader


def is_well(x: Array, z: Array) -> bool:
    z = z[np.isfinite(z)]
    return bool(len(z) and np.ptp(z) > np.ptp(x))


def choose(options: Options, x: Array, z: Array) -> str:
    """Depth for receivers down a well, else offset."""
    return options.against or ("depth" if is_well(x, z) else "offset")


def position(against: str, x: Array, z: Array, offset: Array) -> Array:
    return {"offset": offset, "x": x, "depth": z}[against]


def label(against: str, result: Reader) -> str:
    return f"{against if against == 'x' else against.capitalize()} ({result.length_unit})"


def delay(options: Options, offset: Array) -> Array:
    """What reduction takes from each time."""
    return np.abs(offset) / (options.reduce or np.inf)


def time_label(result: Reader, options: Options, unit: str = "s") -> str:
    if options.reduce:
        return f"Time \N{MINUS SIGN} |offset| / {options.reduce:g} {result.length_unit}/s ({unit})"
    return f"Time ({unit})"


def frame(axes: Axes, result: Reader, options: Options, against: str, unit: str = "s") -> None:
    """Time runs up, or to the right of a well."""
    place, time = label(against, result), time_label(result, options, unit)
    if against == "depth":
        axes.set(xlabel=time, ylabel=place, xlim=options.tlim, ylim=options.zlim)
        axes.invert_yaxis()
    else:
        axes.set(xlabel=place, ylabel=time, xlim=options.xlim, ylim=options.tlim)
    style.add_grid(axes)
