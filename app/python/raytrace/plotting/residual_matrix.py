"""Residuals by shot and receiver, where a bad shot shows as a row and a bad receiver as a column."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import ListedColormap
from matplotlib.ticker import FuncFormatter, MaxNLocator

from . import pick_table, receiver_axis, style
from .options import Options
from .pick_table import Picks
from .reader import Array, Reader, stride
from .time_unit import TimeUnit

MOST_ROWS, MOST_COLUMNS = 250, 500  # each keeps a few pixels, so that none vanishes
NO_PICK = "0.8"


def cells_by_number(axis: Axis, stations: Array, most: int) -> tuple[Array, Array]:
    """Each pick's cell and the cells' edges, along an axis of the stations that have picks."""
    numbers, ranks = np.unique(stations, return_inverse=True)

    def tick(rank: float, _: int) -> str:
        return str(numbers[round(rank)]) if 0 <= round(rank) < len(numbers) else ""

    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axis.set_major_formatter(FuncFormatter(tick))
    step = stride(len(numbers), most)
    return ranks // step, np.append(np.arange(0, len(numbers), step), len(numbers)) - 0.5


def cells_by_place(place: Array, shots: int) -> tuple[Array, Array]:
    count = int(np.clip(len(np.unique(place)) // shots, 20, MOST_COLUMNS))
    edges = np.histogram_bin_edges(place, count)
    return np.digitize(place, edges[1:-1]), edges


def receiver_cells(axes: Axes, result: Reader, picks: Picks) -> tuple[Array, Array]:
    """Where each shot has receivers of its own, their numbers would line nothing up."""
    shots, receivers = len(np.unique(picks["shot"])), len(np.unique(picks["receiver"]))
    if shots > 2 and 2 * receivers > len(picks["receiver"]) > 50:
        against = "offset" if result.is_3d else "x"
        if receiver_axis.is_well(picks["x"], picks["y"], picks["z"]):
            against = "depth"
        axes.set_xlabel(f"Receiver's {against} ({result.length_unit})")
        return cells_by_place(receiver_axis.position(against, picks), shots)
    axes.set_xlabel("Receiver")
    return cells_by_number(axes.xaxis, picks["receiver"], MOST_COLUMNS)


def worst_by_cell(cells: Array, residual: Array, count: int) -> Array:
    """A mean would let early and late picks cancel."""
    order = np.argsort(-np.abs(residual))
    filled, first = np.unique(cells[order], return_index=True)
    worst = np.full(count, np.nan)
    worst[filled] = residual[order[first]]
    return worst


def key(cells: Array, count: int, lost: Array) -> str:
    filled = len(np.unique(cells))
    notes = {
        "grey: no pick": filled < count,
        "black: no arrival": lost.any(),
        "a cell shows the worst of its picks": filled < len(cells),
    }
    return "; ".join(note for note, applies in notes.items() if applies).capitalize()


def draw(axes: Axes, result: Reader, options: Options, picks: Picks, unit: TimeUnit, label: str) -> None:
    rows, y = cells_by_number(axes.yaxis, picks["shot"], MOST_ROWS)
    columns, x = receiver_cells(axes, result, picks)
    shape = len(y) - 1, len(x) - 1
    cells, lost = np.ravel_multi_index((rows, columns), shape), pick_table.unmatched(picks)
    worst = worst_by_cell(cells[~lost], picks["residual"][~lost], shape[0] * shape[1]).reshape(shape)
    sizes = np.abs(worst[np.isfinite(worst)])
    # A few wild picks must not pale the rest, nor a fit far within the errors look bad.
    full = max(np.percentile(sizes, 99) if len(sizes) else 0, np.median(picks["error"]))
    if options.tlim:
        full = max(map(abs, options.tlim))

    colours = style.colormap_under_black(options, "RdBu_r", 0.08, 0.92)
    mesh = axes.pcolormesh(
        x, y, np.ma.masked_invalid(worst), cmap=colours, clim=(-full, full), rasterized=True
    )
    bar = style.add_colour_bar(axes, mesh, label, extend="both" if (sizes > full).any() else "neither")
    unit.label_ticks(bar.ax.yaxis)
    if lost.any():
        holes = np.full(shape, np.nan)
        holes[rows[lost], columns[lost]] = 1
        axes.pcolormesh(x, y, np.ma.masked_invalid(holes), cmap=ListedColormap(["k"]), rasterized=True)
    axes.set(facecolor=NO_PICK, ylabel="Shot", ylim=(y[-1], y[0]))
    style.set_long_title(axes, key(cells, worst.size, lost))
