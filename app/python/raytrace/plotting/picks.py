"""Picks with their error bars, under the curves that the model predicts."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgb

from . import pick_table, receiver_axis, style
from .canvas import Canvas
from .options import Options
from .pick_table import Picks
from .reader import Array, Reader
from .stations import MOST_STARS
from .time_unit import TimeUnit

USUAL_PICKS = 2000
USUAL_SHOTS = 16
USUAL_SHOTS_IN_3D = 3  # whose picks lie over each other
MOST_PICKS = 50_000
LINES_APART = 0.1  # of the spread's length: receivers farther apart across it are on different lines
LONG_GAP = 8  # usual receiver intervals, over which a curve would claim times that were never computed


def runs(values: Array, widest: float) -> list[Array]:
    """The indices that sort the values, split where they leave a wider gap."""
    order = np.argsort(values, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(values[order]) > widest) + 1)


def curves(picks: Picks, against: str) -> Iterator[Array]:
    """The rows that each curve joins: one shot and phase, along one line of receivers with no long gap."""
    place = receiver_axis.position(against, picks)
    across = picks["x" if against == "depth" else "z"]
    reach = max(np.ptp(place), np.abs(picks["offset"]).max())
    side = picks["offset"] < 0
    for gather in runs(2 * (picks["shot"] * (picks["group"].max() + 1.0) + picks["group"]) + side, 0):
        for line in runs(across[gather], LINES_APART * reach):
            rows = gather[line]
            steps = np.diff(np.unique(place[rows]))
            for run in runs(place[rows], LONG_GAP * np.median(steps) if len(steps) else 0):
                yield rows[run]


def draw_observed(axes: Axes, ends: Array, middles: Array, colour: str, size: float) -> None:
    rasterized = size < 2
    axes.add_collection(LineCollection(list(ends), colors=colour, linewidths=0.6, rasterized=rasterized))
    axes.plot(*middles.T, "o", color=colour, ms=size, mew=0, rasterized=rasterized, label="_observed")


def draw_predicted(axes: Axes, lines: list[Array], colour: str) -> None:
    """In a dark shade of the picks' colour, which tells whose curve it is where the fit is poor."""
    shade = [0.5 * part for part in to_rgb(colour)]
    joined = np.concatenate([np.vstack([line, [np.nan, np.nan]]) for line in lines])
    axes.plot(*joined.T, color=shade, linewidth=0.7, zorder=3, label="_predicted")
    # A time with no neighbour makes no line.
    timed = np.isfinite(joined).all(axis=1)
    alone = timed & ~np.roll(timed, 1) & ~np.roll(timed, -1)
    axes.plot(*joined[alone].T, "D", color=shade, ms=2.2, mew=0, zorder=3, label="_alone")


def draw_picks(axes: Axes, options: Options, picks: Picks, against: str, hues: Array, join: bool) -> None:
    place, delay = receiver_axis.position(against, picks), receiver_axis.delay(options, picks["offset"])

    def points(times: Array) -> Array:
        return np.column_stack([times - delay, place] if against == "depth" else [place, times - delay])

    observed, predicted = points(picks["observed"]), points(picks["t"])
    bars = np.stack([points(picks["observed"] + sign * picks["error"]) for sign in (-1, 1)], axis=1)
    joined = list(curves(picks, against) if join else np.arange(len(hues))[:, None])
    for hue in np.unique(hues):
        colour = style.bright_colour(hue)
        draw_observed(axes, bars[hues == hue], observed[hues == hue], colour, style.dot_size(len(hues)) + 0.7)
        draw_predicted(axes, [predicted[rows] for rows in joined if hues[rows[0]] == hue], colour)
    lost = observed[pick_table.unmatched(picks)]
    axes.plot(*lost.T, zorder=4, label="_unmatched", **pick_table.UNMATCHED_LOOK)


def mark_shots(axes: Axes, result: Reader, options: Options, against: str, colours: dict[int, str]) -> None:
    """On the edge from which time runs."""
    down = against == "depth"
    low, high = receiver_axis.limits(options, against) or (-np.inf, np.inf)
    frame = axes.get_yaxis_transform() if down else axes.get_xaxis_transform()
    for shot, colour in colours.items():
        place = result.shot_points[shot, ["x", "y", "depth"].index(against)]
        if low <= place <= high:
            at = (0, place) if down else (place, 0)
            axes.plot(*at, "*", transform=frame, ms=8, mfc=colour, mec="k", mew=0.4, clip_on=False, zorder=5)


def title(drawn: Picks, every: Picks) -> str:
    """Picks that are left out still count."""
    shots, total = pick_table.shots_of(drawn), len(pick_table.shots_of(every))
    which = f"Shot {shots[0]}" if len(shots) == 1 else f"These {len(shots)} shots"
    if len(shots) == total:
        return pick_table.summary(drawn)
    return f"All {total:,} shots: {pick_table.summary(every)}\n{which}: {pick_table.summary(drawn)}"


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    every = pick_table.read(result, options)
    total = len(pick_table.shots_of(every))
    each = len(every["shot"]) / total
    usual = max(1, min(int(USUAL_PICKS / each), USUAL_SHOTS if total <= USUAL_SHOTS else USUAL_SHOTS // 2))
    if result.is_3d:
        usual = min(usual, USUAL_SHOTS_IN_3D)
    picks = pick_table.of_chosen_shots(result, options, every, usual, max(1, int(MOST_PICKS / each)))
    shots = pick_table.shots_of(picks)
    against = receiver_axis.choose(options, picks)
    if against == "offset" and len(shots) > 1 and not options.against and not result.is_3d:
        against = "x"  # which keeps the shots apart

    (axes,) = canvas.add_panels([0.58 if options.width > style.NARROW else 1])
    by_phase = len(np.unique(picks["group"])) > 1
    hues = picks["group"] if by_phase else np.searchsorted(shots, picks["shot"]) % len(style.BRIGHT_COLOURS)
    # In 3-D, neighbours along the axis may lie far apart, and no curve goes through their times.
    draw_picks(axes, options, picks, against, hues, join=not result.is_3d)
    if against in ("x", "y", "depth") and len(shots) <= MOST_STARS:
        colours = {shot: "w" if by_phase else style.bright_colour(i) for i, shot in enumerate(shots)}
        mark_shots(axes, result, options, against, colours)
    unit = TimeUnit.suiting(np.abs(picks["observed"] - receiver_axis.delay(options, picks["offset"])).max())
    unit.label_ticks(axes.xaxis if against == "depth" else axes.yaxis)
    receiver_axis.frame(axes, result, options, against, unit.name)
    legend = pick_table.phase_legend(result, picks) or [("picked", style.swatch(style.bright_colour(0), "o"))]
    if result.is_3d and not by_phase and 1 < len(shots) <= len(style.BRIGHT_COLOURS):
        legend = [(f"shot {shot}", style.swatch(style.bright_colour(i), "o")) for i, shot in enumerate(shots)]
    style.add_side_legend(
        axes,
        [
            *legend,
            ("predicted", style.swatch("k", "D" if result.is_3d else "")),
            *pick_table.unmatched_legend(picks),
        ],
    )
    style.set_long_title(axes, title(picks, every))
