"""A vertical section through the earth: the frame, velocities, boundaries and stations under a picture."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap
from matplotlib.patheffects import withStroke

from ..errors import InputError
from . import style
from .canvas import Canvas
from .options import Limits, Options
from .reader import Array, Reader, stride
from .selection import spread

Span = tuple[float, float]

MOST_NODES = 2000  # along each axis: about a picture's pixels
MOST_STATIONS = 400
SHOT_COLOUR, RECEIVER_COLOUR = "#cc3311", "#0055aa"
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


class Section:
    def __init__(self, result: Reader, options: Options, tallest: float = np.inf) -> None:
        self.result = result
        self.options = options
        left, right, top, bottom = result.attrs["extent"]
        self.x = in_view("--xlim", options.xlim, (left, right))
        self.z = in_view("--zlim", options.zlim, (top, bottom))
        natural = (self.z[1] - self.z[0]) / (self.x[1] - self.x[0])
        self.exaggeration = min(options.exaggeration or self._exaggeration_for(natural), tallest / natural)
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
            axes.set_xlabel(f"x ({unit}){stretched}")

    def draw_grid(self, axes: Axes, x: Array, z: Array, values: Array, **settings: Any) -> ScalarMappable:
        """Values (x, z) in cells with these edges."""
        return axes.pcolormesh(x, z, np.ma.masked_invalid(values.T), rasterized=True, **settings)

    def draw_nodes(self, axes: Axes, name: str, at: tuple[int, ...] = (), **settings: Any) -> ScalarMappable:
        """A dataset of /model or /tables, whose values lie on the nodes of that group's axes."""
        x, z = (self.result[f"{name.split('/')[0]}/{axis}"] for axis in "xz")
        across, down = window(x, self.x), window(z, self.z)
        x_edges = cell_edges(x[across], x[: across.stop][-1])
        z_edges = cell_edges(z[down], z[: down.stop][-1])
        return self.draw_grid(axes, x_edges, z_edges, self.result.grid(name, at, across, down), **settings)

    def draw_velocity(self, axes: Axes, pale: bool = True, bar: bool = True) -> None:
        """Pale, it leaves the dark end of the scale to the lines drawn over it."""
        if "model/vp" in self.result:
            colours = style.colormap(self.options, "viridis_r")
            if pale and not self.options.colormap:
                colours = ListedColormap(1 - 0.5 * (1 - colours(np.linspace(0, 1, 256))))
            mesh = self.draw_nodes(axes, "model/vp", cmap=colours, clim=self.options.vlim)
            if bar:
                self.add_velocity_bar(axes, mesh)
        self.draw_interfaces(axes)

    def add_velocity_bar(self, axes: Axes, colours: ScalarMappable) -> None:
        label = f"P velocity ({self.result.units('model/vp')})"
        style.add_colour_bar(axes, colours, label, max(1, self.height / TALLEST))

    def draw_interfaces(self, axes: Axes) -> None:
        if "model/interfaces" in self.result:
            x, tops = self.result["model/interfaces/x"], self.result["model/interfaces/z"]
            axes.plot(x, tops.T, color="0.15", linewidth=0.7 if len(tops) < 20 else 0.2)
        if "model/reflectors" in self.result:
            x, depths = self.result["model/reflectors/x"], self.result["model/reflectors/z"]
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
        """These shots as stars, the others as dots, and receivers as triangles. Bold suits strong colours."""
        result = self.result
        for x, z in self._receivers(shots):
            self._mark(axes, x, z, bold, marker="v", ms=3, mfc=RECEIVER_COLOUR, mew=0, label="_receiver")
        x, z = result["shots/x"], result["shots/z"]
        # A file of picks may call every sensor both a shot and a receiver.
        used = np.unique(result["residuals/shot"]) if "residuals" in result else slice(None)
        self._mark(axes, x[used], z[used], bold, marker="o", ms=2, mfc=SHOT_COLOUR, mew=0, label="_shot")
        if len(shots) <= 50:
            self._mark(
                axes, x[list(shots)], z[list(shots)], marker="*", ms=9, mfc="#ee3322", mec="k", mew=0.4
            )

    def _receivers(self, shots: Sequence[int]) -> list[tuple[Array, Array]]:
        """A moving spread is shown for a few of these shots. Else picks say which receivers count."""
        result = self.result
        moving = "receivers/offset" in result
        if "residuals" in result and not (moving and shots):
            x, z = result.pair_positions(result["residuals/shot"], result["residuals/receiver"])
            distinct = np.unique(x + 1j * z)
            return [(distinct.real, distinct.imag)]
        if "receivers/z" not in result:
            return []
        return [result.receiver_positions(shot) for shot in (spread(shots, 5) if moving else [0])]

    def shows(self, x: Array, z: Array) -> Array:
        slack = 1e-6 * (self.x[1] - self.x[0])
        return np.asarray(np.hypot(x - np.clip(x, *self.x), z - np.clip(z, *self.z)) <= slack)

    def _mark(self, axes: Axes, x: Array, z: Array, bold: bool = False, **look: Any) -> None:
        # Markers on the frame are drawn whole, so those beyond it must be left out here.
        inside = self.shows(x, z)
        step = stride(int(inside.sum()), MOST_STATIONS)
        if bold and inside.sum() <= MOST_STATIONS / 4:
            look |= {"ms": look["ms"] + 2, "mec": "w", "mew": 0.4}
        axes.plot(
            x[inside][::step],
            z[inside][::step],
            linestyle="",
            clip_on=False,
            in_layout=False,
            zorder=5,
            **look,
        )
