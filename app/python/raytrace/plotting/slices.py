"""Planes through a 3-D model, and the map, each drawn as a section is."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from ..errors import InputError
from . import stations, style, surfaces
from .options import Options
from .reader import ROUNDING, Array, Reader
from .section import Section
from .surfaces import bracket

CORRIDOR = 0.06  # of the model's extent across a slice: what is nearer counts as in it
PIECES = 40  # of a ray that pales along its way
UNBLENDED = ("count", "kmah", "azimuth")  # fields whose mean has no meaning, so the nearer node is taken
LONG_COORDINATE = 1e5  # as on a map grid: only a few such labels fit along an axis

Bar = tuple[ScalarMappable, str, dict[str, Any]]


def distances_along(path: Array, pieces: int) -> tuple[Array, Array]:
    """Those of a path's samples; and the same with the ends of so many equal pieces among them."""
    known = np.append(0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
    return known, np.union1d(known, np.linspace(0, known[-1], pieces + 1))


def resampled(path: Array, pieces: int) -> Array:
    """With at least so many pieces, and every corner kept."""
    known, along = distances_along(path, pieces)
    return np.column_stack([np.interp(along, known, values) for values in path.T])


def stretches(path: Array, kinds: Array) -> list[tuple[Any, Array]]:
    """Splits a path where the kind of its pieces changes."""
    starts = [0, *(np.flatnonzero(np.diff(kinds)) + 1), len(kinds)]
    return [(kinds[a], path[a : b + 1]) for a, b in pairwise(starts) if b > a]


class Slice(Section):
    """The plane on which the axis `normal` has the value `at`. If that is z, y runs up the panel."""

    def __init__(self, result: Reader, options: Options, normal: str, at: float) -> None:
        self.axis_names = "xyz".replace(normal, "")
        super().__init__(result, options)
        self.normal, self.at = normal, at
        self.title = f"{'Depth' if normal == 'z' else normal + ' ='} {at:.7g} {result.length_unit}"
        self.corridor = CORRIDOR * float(np.ptp(result.extent[normal]))
        self.marks_all = normal == "z"  # whether stations outside the corridor are marked too
        self.bars: list[Bar] = []

    def frame(self, axes: Axes, labelled: bool = True) -> None:
        super().frame(axes, labelled)
        if self.normal == "z":
            axes.set(ylim=self.z, ylabel=f"y ({self.result.length_unit})")
        if max(map(abs, self.x)) >= LONG_COORDINATE:
            axes.xaxis.set_major_locator(MaxNLocator(3))

    def grid(self, name: str, at: tuple[int, ...], across: slice, down: slice) -> Array:
        """Interpolated between nodes. Of cells, the one that the plane passes through."""
        group, dataset = name.split("/")[0], self.result.unread(name)

        def plane(index: Any) -> Array:
            parts: list[Any] = [across, down]
            parts.insert("xyz".index(self.normal), int(index))
            return np.asarray(dataset[(*at, *parts)])

        if f"{group}/x_edges" in self.result:
            edges = self._reaching(group, self.result[f"{group}/{self.normal}_edges"])
            return plane(np.searchsorted(edges[1:-1], self.at, side="right"))
        before, after, weight = bracket(self._reaching(group, self.result[f"{group}/{self.normal}"]), self.at)
        if before == after or name.endswith(UNBLENDED):
            return plane(after if weight > 0.5 else before)
        return np.asarray((1 - weight) * plane(before) + weight * plane(after))

    def _reaching(self, group: str, nodes: Array) -> Array:
        if not nodes[0] - ROUNDING * self.corridor <= self.at <= nodes[-1] + ROUNDING * self.corridor:
            raise InputError(
                f"--slice {self.normal}={self.at:.10g} misses /{group}, "
                f"which reaches from {nodes[0]:.10g} to {nodes[-1]:.10g}"
            )
        return nodes

    def curves(self, group: str) -> tuple[Array, Array]:
        before, after, weight = bracket(self.result[f"{group}/{self.normal}"], self.at)
        depths = np.moveaxis(self.result[f"{group}/z"], 1 + "xy".index(self.normal), 0)
        places = self.result[f"{group}/{self.axis_names[0]}"]
        return places, (1 - weight) * depths[before] + weight * depths[after]

    def draw_interfaces(self, axes: Axes) -> None:
        if self.normal != "z":
            super().draw_interfaces(axes)
            return
        for surface in surfaces.choose(self.result, self.options):
            if np.nanmin(surface.z) < self.at < np.nanmax(surface.z):
                axes.contour(
                    surface.x,
                    surface.y,
                    surface.z.T,
                    [self.at],
                    colors="0.15",
                    linestyles="-",
                    linewidths=0.7,
                )

    def add_bar(self, axes: Axes, colours: ScalarMappable, label: str, **settings: Any) -> None:
        """Slices share one, which is drawn when all are."""
        settings.pop("columns", None)
        self.bars.append((colours, label, settings))

    def draw_paths(self, axes: Axes, paths: Sequence[Array], faint: float, **look: Any) -> None:
        """Projected onto the plane."""
        normal = "xyz".index(self.normal)
        near: list[Array] = []
        far: list[Array] = []
        for path in (resampled(path, PIECES) for path in paths if len(path) > 1):
            away = np.abs((path[1:, normal] + path[:-1, normal]) / 2 - self.at) > self.corridor
            for is_far, part in stretches(np.delete(path, normal, axis=1), away.astype(int)):
                (far if is_far else near).append(part)
        if faint:
            pale: dict[str, Any] = look | {"alpha": faint * look.get("alpha", 1), "label": "_far"}
            axes.add_collection(LineCollection(far, **pale), autolim=False)
        axes.add_collection(LineCollection(near, **look), autolim=False)

    def mark(self, axes: Axes, points: Array, look: dict[str, Any], bold: bool) -> None:
        if self.normal == "z":
            places = points[self.shows(points[:, 0], points[:, 1]) & np.isfinite(points[:, 2]), :2]
            stations.draw_over_area(axes, places, look | {"ms": look["ms"] + 1} if bold else look)
            return
        near = np.abs(points[:, "xyz".index(self.normal)] - self.at) <= self.corridor
        super().mark(axes, points if self.marks_all else points[near], look, bold)


class Map(Slice):
    """Everything, seen from above."""

    def __init__(self, result: Reader, options: Options) -> None:
        super().__init__(result, options, "z", result.extent["z"][0])
        self.title, self.corridor = "", np.inf

    def draw_velocity(self, axes: Axes, pale: bool = True, bar: bool = True) -> None:
        """A place on the map has no one velocity, so this is the depth of the surface with most relief."""
        shown = [surface for surface in surfaces.choose(self.result, self.options) if len(surface.levels())]
        if not shown:
            style.add_grid(axes)
            return
        surface = max(shown, key=lambda surface: (not surface.is_ground, surface.relief))
        darkest = 0.36 if pale else 0.7  # along the colour map: rays need a paler ground than contours do
        colours = style.colormap_under_black(self.options, "YlGnBu", 0, darkest)
        mesh = axes.pcolormesh(
            surface.x, surface.y, surface.z.T, cmap=colours, shading="gouraud", rasterized=True
        )
        surface.draw_contours(axes, "0.35")
        self.add_bar(axes, mesh, f"Depth of {style.plain(surface.name)} ({self.result.length_unit})")
