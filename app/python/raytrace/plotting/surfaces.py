"""The layers' tops and the reflectors of a 3-D result."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..errors import InputError
from . import style
from .options import Options
from .reader import ROUNDING, Array, Reader


def bracket(nodes: Array, at: Any) -> tuple[Array, Array, Array]:
    """The nodes on either side of places, and the second one's weight. On a node, both are that one."""
    place = np.round(np.interp(at, nodes, np.arange(len(nodes))), 6)
    return np.floor(place).astype(int), np.ceil(place).astype(int), np.asarray(place % 1)


@dataclass(frozen=True)
class Surface:
    name: str
    x: Array
    y: Array
    z: Array  # (x, y); NaN where there is none
    is_ground: bool

    def depth_at(self, x: Array, y: Array) -> Array:
        (i, i1, u), (j, j1, v), z = bracket(self.x, x), bracket(self.y, y), self.z
        near, far = (1 - u) * z[i, j] + u * z[i1, j], (1 - u) * z[i, j1] + u * z[i1, j1]
        return np.asarray((1 - v) * near + v * far)

    @property
    def relief(self) -> float:
        return float(np.nanmax(self.z) - np.nanmin(self.z))

    def levels(self) -> Array:
        """Round depths for its contours, and none if it is level."""
        low, high = np.nanmin(self.z), np.nanmax(self.z)
        if self.relief <= ROUNDING * np.ptp(self.x):
            return np.empty(0)
        levels = np.asarray(MaxNLocator(10, steps=[1, 2, 5, 10]).tick_values(low, high))
        # A contour at the depth of a level stretch would follow its ripples.
        return np.asarray(levels[(levels > low + self.relief / 100) & (levels < high - self.relief / 100)])

    def draw_contours(self, axes: Axes, colour: str) -> None:
        if len(levels := self.levels()):
            lines = axes.contour(
                self.x, self.y, self.z.T, levels, colors=colour, linestyles="-", linewidths=0.4
            )
            axes.clabel(lines, list(levels[::2]), fmt="%g", fontsize=6, inline_spacing=2)


def read(result: Reader) -> list[Surface]:
    """Those inside the model. A top that lies below it is stored as its bottom edge."""
    top, bottom = result.extent["z"]
    found = []
    for group in ("model/interfaces", "model/reflectors"):
        if group in result:
            for row, (name, z) in enumerate(zip(result[f"{group}/name"], result[f"{group}/z"], strict=True)):
                if (z > top).any() and (z < bottom).any():
                    is_ground = row == 0 and group == "model/interfaces"
                    x, y = result[f"{group}/x"], result[f"{group}/y"]
                    found.append(Surface("surface" if is_ground else str(name), x, y, z, is_ground))
    return found


def choose(result: Reader, options: Options) -> list[Surface]:
    every = {surface.name: surface for surface in read(result)}
    if options.surfaces is None:
        return list(every.values())
    if options.surfaces == "none" and "none" not in every:
        return []
    asked = [options.surfaces] if options.surfaces in every else options.surfaces.split(",")
    for name in asked:
        if name.strip() not in every:
            held = ", ".join(map(style.plain, every)) or "no surfaces"
            raise InputError(f"--surfaces {name}: {result.name} holds {held}")
    return [every[name.strip()] for name in dict.fromkeys(asked)]
