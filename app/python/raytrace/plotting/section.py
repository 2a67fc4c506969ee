"""A vertical section through the earth: the frame, velocities, boundaries and stations under a picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.patheffects import withStroke

from ..errors import InputError
from . import stations, style
from .canvas import Canvas
from .options import Limits, Options
from .reader import ROUNDING, Array, Reader, Span, stride

MOST_NODES = 2000  # along each axis: about a picture's pixels
MOST_STATIONS = 400
MOST_NAMED_REFLECTORS = 12
NAME_ROOM = (0.15, 0.08)  # what a name takes of the panel's width and height
NAME_LOOK: dict[str, Any] = {
    "textcoords": "offset points",
    "ha": "center",
    "va": "top",
    "fontsize": 7,
    "bbox": {"boxstyle": "round,pad=0.15", "facecolor": "w", "linewidth": 0, "alpha": 0.8},
}
FLATTEST, TALLEST = 0.2, 0.75  # the panel's height over its width


def in_view(flag: str, limits: Limits, extent: Span) -> Span:
    if limits is None:
        return extent
    if limits[1] <= extent[0] or limits[0] >= extent[1]:
        raise InputError(
            f"{flag} shows none of the model, which reaches from {extent[0]:.10g} to {extent[1]:.10g}"
        )
    return limits[0], limits[1]


def window(axis: Array, span: Span) -> slice:
    """The nodes that cover a span, thinned to what a picture can show. There are at least two."""
    start = int(np.clip(np.searchsorted(axis, span[0], side="right") - 1, 0, max(0, len(axis) - 2)))
    stop = max(start + 2, int(np.searchsorted(axis, span[1])) + 1)
    return slice(start, stop, stride(min(stop, len(axis)) - start, MOST_NODES))


def cell_edges(nodes: Array, end: float) -> Array:
    """Halfway between the nodes. The last cell reaches `end`, since thinning can drop the last node."""
    return np.concatenate([nodes[:1], (nodes[1:] + nodes[:-1]) / 2, [end]])


def view_along(result: Reader, options: Options, axis: str) -> Span:
    return in_view(f"--{axis}lim", getattr(options, f"{axis}lim"), result.extent[axis])


def warn_out_of_view(result: Reader, group: str, axis: str) -> None:
    first, last = result.reach(group, axis)
    result.warn(f"--{axis}lim shows none of /{group}, which reaches from {first:.10g} to {last:.10g}")


def velocity_colours(options: Options, pale: bool) -> Colormap:
    """Pale, they leave the dark end of the scale to the lines drawn over them."""
    colours = style.colormap(options, "viridis_r")
    if pale and not options.colormap:
        return ListedColormap(1 - 0.5 * (1 - colours(np.linspace(0, 1, 256))))
    return colours


class Section:
    """A 2-D model. `x` and `z` are the spans in view, across the panel and down it."""

    axis_names = "xz"
    title = ""

    def __init__(self, result: Reader, options: Options, tallest: float = np.inf) -> None:
        self.result = result
        self.options = options
        self.x, self.z = (view_along(result, options, axis) for axis in self.axis_names)
        natural = (self.z[1] - self.z[0]) / (self.x[1] - self.x[0])
        self.exaggeration: float = 1
        if "z" in self.axis_names:  # a level plane is always to scale
            self.exaggeration = min(
                options.exaggeration or self._exaggeration_for(natural), tallest / natural
            )
        self.height = natural * self.exaggeration

    @staticmethod
    def _exaggeration_for(natural: float) -> float:
        if natural < 0.99 * FLATTEST:
            return round(0.33 / natural)
        return 1 / round(natural) if natural > 3 else 1

    def add_panels(self, canvas: Canvas, count: int = 1) -> list[Axes]:
        panels = canvas.add_panels([min(self.height, TALLEST)] * count)
        for axes in panels:
            self.frame(axes, labelled=axes is panels[-1])
        return panels

    def frame(self, axes: Axes, labelled: bool = True) -> None:
        unit = self.result.length_unit
        axes.set(xlim=self.x, ylim=self.z[::-1], ylabel=f"Depth ({unit})", aspect=self.exaggeration)
        stretched = f"; vertical exaggeration {self.exaggeration:.3g}" if self.exaggeration != 1 else ""
        if labelled:
            axes.set_xlabel(f"{self.axis_names[0]} ({unit}){stretched}")

    def warn_if_blind_to(self, group: str) -> None:
        """Tables and cells may cover only a part of the model."""
        for axis, (low, high) in zip(self.axis_names, (self.x, self.z), strict=True):
            first, last = self.result.reach(group, axis)
            if getattr(self.options, f"{axis}lim") and (high <= first or low >= last):
                warn_out_of_view(self.result, group, axis)

    def nodes(self, group: str, suffix: str = "") -> tuple[Array, Array]:
        """A group's axes, across the panel and down it."""
        across, down = (self.result[f"{group}/{axis}{suffix}"] for axis in self.axis_names)
        return across, down

    def grid(self, name: str, at: tuple[int, ...], across: slice, down: slice) -> Array:
        return self.result.grid(name, at, across, down)

    def curves(self, group: str) -> tuple[Array, Array]:
        """Places across the panel, and the depths there of each of /model/interfaces or /model/reflectors."""
        return self.result[f"{group}/x"], self.result[f"{group}/z"]

    def add_bar(self, axes: Axes, colours: ScalarMappable, label: str, **settings: Any) -> None:
        style.add_colour_bar(axes, colours, label, **settings)

    def draw_paths(self, axes: Axes, paths: Sequence[Array], faint: float, **look: Any) -> None:
        """`faint` is the share of its opacity that a ray keeps far from a slice."""
        axes.add_collection(LineCollection(paths, **look), autolim=False)

    def draw_grid(self, axes: Axes, x: Array, z: Array, values: Array, **settings: Any) -> ScalarMappable:
        """Values (x, z) in cells with these edges."""
        return axes.pcolormesh(x, z, np.ma.masked_invalid(values.T), rasterized=True, **settings)

    def draw_nodes(self, axes: Axes, name: str, at: tuple[int, ...] = (), **settings: Any) -> ScalarMappable:
        """A dataset of /model or /tables, whose values lie on the nodes of that group's axes."""
        x, z = self.nodes(name.split("/")[0])
        across, down = window(x, self.x), window(z, self.z)
        x_edges = cell_edges(x[across], x[: across.stop][-1])
        z_edges = cell_edges(z[down], z[: down.stop][-1])
        return self.draw_grid(axes, x_edges, z_edges, self.grid(name, at, across, down), **settings)

    def draw_velocity(self, axes: Axes, pale: bool = True, bar: bool = True) -> None:
        if "model/vp" in self.result:
            colours = velocity_colours(self.options, pale)
            mesh = self.draw_nodes(axes, "model/vp", cmap=colours, clim=self.options.vlim)
            if bar:
                self.add_velocity_bar(axes, mesh)
        self.draw_interfaces(axes)

    def add_velocity_bar(self, axes: Axes, colours: ScalarMappable) -> None:
        label = f"P velocity ({self.result.units('model/vp')})"
        self.add_bar(axes, colours, label, columns=max(1, self.height / TALLEST))

    def draw_interfaces(self, axes: Axes) -> None:
        if "model/interfaces" in self.result:
            x, tops = self.curves("model/interfaces")
            axes.plot(x, tops.T, color="0.15", linewidth=0.7 if len(tops) < 20 else 0.2)
        if "model/reflectors" in self.result:
            x, depths = self.curves("model/reflectors")
            halo = [withStroke(linewidth=2.4, foreground="w")]
            axes.plot(x, depths.T, color="k", linewidth=1.3, path_effects=halo, label="_reflector")
            self._name_reflectors(axes, x, depths)

    def _name_reflectors(self, axes: Axes, x: Array, depths: Array) -> None:
        """Under each, as rays mostly come from above. A name that finds no clear place is left out."""
        if len(depths) > MOST_NAMED_REFLECTORS:
            return
        spans = np.array([self.x[1] - self.x[0], self.z[1] - self.z[0]])
        taken: list[Array] = []
        for name, z in zip(self.result["model/reflectors/name"], depths, strict=True):
            places = np.column_stack([x, z])[self.shows(x, z) & (z < self.z[1] - NAME_ROOM[1] * spans[1])]
            if not len(places):
                continue
            for share in (0.5, 0.25, 0.75):
                place = places[int(share * len(places))]
                if all((abs(place - other) / spans > NAME_ROOM).any() for other in taken):
                    taken.append(place)
                    label = axes.annotate(style.plain(name), tuple(place), (0, -4), **NAME_LOOK)
                    label.set_in_layout(False)
                    break

    def draw_stations(self, axes: Axes, shots: Sequence[int], bold: bool = False) -> None:
        """These shots as stars. Bold suits strong colours."""
        for points, look in stations.marks(self.result, shots):
            self.mark(axes, points, look, bold and look is not stations.STAR)

    def shows(self, x: Array, z: Array) -> Array:
        slack = ROUNDING * (self.x[1] - self.x[0])
        return np.asarray(np.hypot(x - np.clip(x, *self.x), z - np.clip(z, *self.z)) <= slack)

    def mark(self, axes: Axes, points: Array, look: dict[str, Any], bold: bool) -> None:
        x, z = (points[:, "xyz".index(axis)] for axis in self.axis_names)
        # Markers on the frame are drawn whole, so those beyond it must be left out here.
        inside = self.shows(x, z)
        step = stride(int(inside.sum()), MOST_STATIONS)
        if bold and inside.sum() <= MOST_STATIONS / 4:
            look = look | {"ms": look["ms"] + 2, "mec": "w", "mew": 0.4}
        axes.plot(
            x[inside][::step],
            z[inside][::step],
            linestyle="",
            clip_on=False,
            in_layout=False,
            zorder=5,
            **look,
        )
