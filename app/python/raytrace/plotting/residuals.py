"""Residuals against offset, above a matrix of them by shot and receiver."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm

from . import pick_table, receiver_axis, residual_matrix, style
from .canvas import Canvas
from .options import Limits, Options
from .pick_table import Picks
from .reader import Array, Reader, Span
from .time_unit import TimeUnit

MOST_DOTS = 20_000
BINS = (200, 100)
MOST_MARKS = 500


def lay_out(result: Reader, options: Options, picks: Picks) -> tuple[Array, str, Limits]:
    """Each pick's place on the axis, with its label and range. Between wells the offset is vertical."""
    against = receiver_axis.choose(options, picks)
    if against == "depth" and not options.against:
        below = picks["z"] - result["shots/z"][picks["shot"]]
        return below, f"Receiver's depth below the shot ({result.length_unit})", options.zlim
    limits = receiver_axis.limits(options, against)
    return receiver_axis.position(against, picks), receiver_axis.label(against, result), limits


def draw_dots(axes: Axes, place: Array, picks: Picks) -> None:
    size = style.dot_size(len(place)) + 0.4
    for group in np.unique(picks["group"]):
        members = picks["group"] == group
        pair, colour = (place[members], picks["residual"][members]), style.bright_colour(group)
        axes.plot(*pair, "o", color=colour, ms=size, mew=0, rasterized=size < 2, label="_residuals")


def bin_edges(place: Array) -> Array:
    """Evenly spaced receivers fall equally into the bins, or they would show as stripes."""
    distinct = np.unique(place)
    step = float(np.median(np.diff(distinct))) if len(distinct) > 1 else 1
    width = step * max(1, np.ceil(np.ptp(distinct) / step / BINS[0]))
    return np.asarray(distinct[0] - step / 2 + width * np.arange((np.ptp(distinct) + step) // width + 2))


def draw_density(axes: Axes, place: Array, residual: Array, span: Span) -> None:
    """Too many dots would make one blot. Here a single pick still shows."""
    counts, x, y = np.histogram2d(place, residual, [bin_edges(place), np.linspace(*span, BINS[1] + 1)])
    norm = LogNorm(1, max(10, counts.max()))
    mesh = axes.pcolormesh(x, y, np.ma.masked_equal(counts.T, 0), norm=norm, rasterized=True)
    axes.use_sticky_edges = False
    style.add_colour_bar(axes, mesh, "Picks in the bin", format="%g")


def mark_unmatched(axes: Axes, place: Array) -> None:
    """They have no residual, and stand along the top. Marks that would coincide are drawn once."""
    if len(place) > MOST_MARKS:
        slots = np.round((place - place.min()) / (np.ptp(place) or 1) * MOST_MARKS)
        place = place[np.unique(slots, return_index=True)[1]]
    frame = axes.get_xaxis_transform()
    axes.plot(
        place, np.full(len(place), 0.97), transform=frame, label="_unmatched", **pick_table.UNMATCHED_LOOK
    )


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    count = len(result.shots)
    picks = pick_table.of_chosen_shots(result, options, pick_table.read(result, options), count, count)
    (place, place_label, limits), lost = lay_out(result, options, picks), pick_table.unmatched(picks)
    matched, error = pick_table.subset(picks, ~lost), float(np.median(picks["error"]))
    largest = 1.15 * np.abs(matched["residual"]).max(initial=error)
    span = (options.tlim[0], options.tlim[1]) if options.tlim else (-largest, largest)
    unit = TimeUnit.suiting((span[1] - span[0]) / 8)
    label = f"Picked \N{MINUS SIGN} predicted ({unit.name})"

    above, below = canvas.add_panels(
        [0.33, 0.45] if options.width > style.NARROW else [0.9, 0.9], share_x=False
    )
    if len(matched["t"]) > MOST_DOTS:
        draw_density(above, place[~lost], matched["residual"], span)
        for name, mark in pick_table.unmatched_legend(picks):
            above.legend([mark], [name], loc="lower right", handletextpad=0)
    else:
        draw_dots(above, place[~lost], matched)
        band = above.axhspan(-error, error, color="0.88", linewidth=0, zorder=0)
        legend = [
            *pick_table.phase_legend(result, matched),
            ("median error" if np.ptp(picks["error"]) else "error", band),
        ]
        style.add_side_legend(above, legend + pick_table.unmatched_legend(picks))
    mark_unmatched(above, place[lost])
    above.axhline(0, color="k", linewidth=0.5)
    unit.label_ticks(above.yaxis)
    above.set(
        xlabel=place_label,
        ylabel=label,
        xlim=limits,
        ylim=span,
    )
    style.set_long_title(above, pick_table.summary(picks))
    residual_matrix.draw(below, result, options, picks, unit, label)
