"""Wavefronts: lines through the places that a fan's rays have reached at the same time."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ..errors import InputError
from . import style
from .reader import Array, Reader
from .section import window
from .selection import thin_evenly
from .slices import distances_along

MOST_RAYS = 2000
MOST_SAMPLES = 4_000_000
MOST_FRONTS = 1000
SHADOW_PER_GAP, SHADOW_PER_FRONT = 4, 0.03  # a shadow is wider than both, so a mere fanning out is none


class PathTimer:
    """Times along a path between its samples.

    A path thinned to a tolerance has no samples along its straight parts, however the velocity changes
    there. The time between two samples is therefore shared out by the model's slowness.
    """

    PIECES = 400

    def __init__(self, result: Reader) -> None:
        self.axes: list[Array] = []
        if "model/vp" in result:
            x, z = result["model/x"], result["model/z"]
            across, down = window(x, (x[0], x[-1])), window(z, (z[0], z[-1]))
            self.axes = [x[across], z[down]]
            vp = result.grid("model/vp", (), across, down)
            self.slowness = 1 / np.nan_to_num(vp, nan=np.nanmin(vp))

    def refine(self, path: Array) -> Array:
        if not self.axes or len(path) < 2:
            return path
        known, along = distances_along(path[:, 1:], self.PIECES)
        places = [np.interp(along, known, path[:, k]) for k in (1, 2)]
        nodes = [
            np.interp((place[1:] + place[:-1]) / 2, axis, np.arange(len(axis))).round().astype(int)
            for place, axis in zip(places, self.axes, strict=True)
        ]
        clock = np.append(0, np.cumsum(np.diff(along) * self.slowness[nodes[0], nodes[1]]))
        return np.column_stack([np.interp(clock, np.interp(known, along, clock), path[:, 0]), *places])


def positions(paths: Sequence[Array], times: Array) -> Array:
    """(time, ray, x or z) from paths of (t, x, z); NaN once a ray has ended."""
    return np.array(
        [[np.interp(times, path[:, 0], path[:, k], right=np.nan) for k in (1, 2)] for path in paths]
    ).transpose(2, 0, 1)


def broken_at_gaps(front: Array) -> Array:
    """Neighbouring rays that have parted far more than the rest have a shadow between them, not a front."""
    gaps = np.hypot(*np.diff(front, axis=0).T)
    if np.isnan(gaps).all():
        return front
    widest = max(SHADOW_PER_GAP * np.nanmedian(gaps), SHADOW_PER_FRONT * np.nansum(gaps))
    return np.insert(front, np.flatnonzero(gaps > widest) + 1, np.nan, axis=0)


def fronts_of(
    result: Reader, timer: PathTimer, rows: Sequence[int], interval: float, samples: int
) -> list[Array]:
    rows = sorted(rows, key=result.unread("rays/angle").__getitem__)
    paths = [timer.refine(path) for path in result.paths("rays", rows, ["t", "x", "z"], samples)]
    first, last = (float(result.unread("rays/angle")[row]) for row in (rows[0], rows[-1]))
    if len(rows) > 2 and 360 - (last - first) < 1.5 * (last - first) / (len(rows) - 1):
        paths.append(paths[0])  # the fan goes all the way round
    end = max(path[-1, 0] for path in paths)
    if end / interval > MOST_FRONTS:
        raise InputError(
            f"--wavefronts {interval:g} makes over {MOST_FRONTS} of them: the rays last {end:.3g} s"
        )
    times = interval * np.arange(1, int(end / interval) + 1)
    return [broken_at_gaps(front) for front in positions(paths, times)]


def draw(axes: Axes, result: Reader, fans: Sequence[tuple[int, int]], interval: float) -> None:
    for field in "txz":
        result.need(f"paths/{field}", "for wavefronts, put `paths: {fields: [t, x, z]}` under `output`")
    timer = PathTimer(result)
    several_phases = len({phase for _, phase in fans}) > 1
    for fan in fans:
        colour = style.colour(fan[1]) if several_phases else "#cc3311" if len(fans) == 1 else "k"
        rows = thin_evenly(result.fan(*fan), max(20, MOST_RAYS // len(fans)))
        for front in fronts_of(result, timer, rows, interval, MOST_SAMPLES // len(fans)):
            axes.plot(*front.T, color=colour, linewidth=0.9, zorder=3)
