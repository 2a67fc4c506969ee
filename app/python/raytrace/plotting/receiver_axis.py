"""The axis along which receivers are laid out in a time picture, and reduced time."""

import numpy as np
from matplotlib.axes import Axes

from . import style
from .options import Limits, Options
from .reader import Array, Reader

Pairs = dict[str, Array]


def pairs_of(result: Reader, shots: Array, receivers: Array) -> Pairs:
    """Where each receiver stands, and its offset and azimuth from its shot. In 3-D an offset has no sign."""
    x, y, z = receivers.T
    east, north, _ = (receivers - shots).T
    offset = np.hypot(east, north) if result.is_3d else east
    return {"x": x, "y": y, "z": z, "offset": offset, "azimuth": np.degrees(np.arctan2(east, north)) % 360}


def is_well(x: Array, y: Array, z: Array) -> bool:
    z = z[np.isfinite(z)]
    return bool(len(z) and np.ptp(z) > np.hypot(np.ptp(x), np.ptp(y)))


def choose(options: Options, pairs: Pairs) -> str:
    """Depth for receivers down a well, else offset."""
    return options.against or ("depth" if is_well(pairs["x"], pairs["y"], pairs["z"]) else "offset")


def position(against: str, pairs: Pairs) -> Array:
    return pairs["z" if against == "depth" else against]


def limits(options: Options, against: str) -> Limits:
    return options.zlim if against == "depth" else options.ylim if against == "y" else options.xlim


def label(against: str, result: Reader) -> str:
    if against in ("azimuth", "receiver"):
        return "Receiver" if against == "receiver" else "Azimuth from the shot (degrees)"
    return f"{against if len(against) == 1 else against.capitalize()} ({result.length_unit})"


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
        axes.set(xlabel=place, ylabel=time, xlim=limits(options, against), ylim=options.tlim)
    style.add_grid(axes)
