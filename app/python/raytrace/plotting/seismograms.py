"""Shot gathers side by side on one scale, as wiggles or images, with time down."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.ticker import MaxNLocator

from ..errors import InputError
from . import receiver_axis, style
from .canvas import Canvas
from .options import Options
from .reader import ROUNDING, Array, Reader, stride
from .section import cell_edges
from .selection import choose_shots, log, thin_evenly

MOST_PANELS = 12
MOST_COLUMNS = 4
MOST_WIGGLES = 120  # across the picture
MOST_TRACES = 1500  # likewise
MOST_SAMPLES = 4000
CROWDED = 0.2  # of their mean distance: closer traces would hide each other
TAILS = 1e-2  # of a trace's peak: a band-limited wavelet rings below this for many periods
SILENCE = 1e-4  # of the loudest samples: a trace under this holds only the tails of arrivals out of view


@dataclass(frozen=True)
class Gather:
    label: str
    places: Array  # rising
    times: Array
    traces: Array  # (place, time)
    ticks: Array | None = None  # what each place stands for, if the traces are only sorted by it


def usual_axis(result: Reader, options: Options, pairs: receiver_axis.Pairs) -> str:
    """A patch goes line by line, as it is recorded. A single line in 3-D goes by its place on the map."""
    against = receiver_axis.choose(options, pairs)
    if options.against or against == "depth" or not result.is_3d:
        return against
    steps = {axis: np.diff(pairs[axis]) for axis in "xy"}
    along = max("xy", key=lambda axis: float(np.ptp(pairs[axis])))
    return along if (steps[along] > 0).all() or (steps[along] < 0).all() else "receiver"


def place_receivers(result: Reader, options: Options, shot: int) -> tuple[str, Array, Array]:
    """The axis, each receiver's place on it, and each one's offset."""
    points = result.receiver_points(shot)
    pairs = receiver_axis.pairs_of(result, result.shot_points[shot], points)
    pairs["receiver"] = np.arange(len(points), dtype=float)
    against = usual_axis(result, options, pairs)
    places = receiver_axis.position(against, pairs)
    may_repeat = result.is_3d and options.against
    if np.isnan(places).any() or (len(np.unique(places)) < len(places) and not may_repeat):
        against = "receiver"
    return against, receiver_axis.position(against, pairs), pairs["offset"]


def peaks(trace: Array, step: int) -> Array:
    """The largest of every `step` samples: plain decimation would lose short wavelets."""
    blocks = np.pad(trace, (0, -len(trace) % step)).reshape(-1, step)
    return np.asarray(blocks[np.arange(len(blocks)), np.abs(blocks).argmax(axis=1)])


def read(result: Reader, options: Options, shot: int, most: int) -> Gather:
    against, places, offset = place_receivers(result, options, shot)
    low, high = receiver_axis.limits(options, against) or (-np.inf, np.inf)
    in_view = [int(i) for i in np.argsort(places, kind="stable") if low <= places[i] <= high]
    receivers = thin_evenly(in_view, most)

    recorded = result["seismograms/t"]
    interval = recorded[1] - recorded[0] if len(recorded) > 1 else 1
    first, last = options.tlim or (0, recorded[-1])
    delays = receiver_axis.delay(options, offset)
    first, last = max(first, -delays.max()), min(last, recorded[-1])
    times = interval * np.arange(np.ceil(first / interval), np.floor(last / interval + ROUNDING) + 1)
    if not receivers or len(times) < 2:
        raise InputError(
            "under two samples are in view: widen --xlim, --zlim or --tlim, or the survey's `duration`"
        )

    step = stride(len(times), MOST_SAMPLES)
    data, row, gain = result.unread("seismograms/data"), result.shots.index(shot), recorded**options.gain
    traces = [
        peaks(np.interp(times + delays[i], recorded, gain * data[row, i], left=0, right=0), step)
        for i in receivers
    ]
    label, places = receiver_axis.label(against, result), places[receivers]
    gaps = np.diff(places)
    if result.is_3d and options.against and len(gaps) and gaps.min() <= CROWDED * gaps.mean():
        ranks = np.arange(len(places), dtype=float)
        return Gather(f"{label}, in order", ranks, times[::step], np.array(traces), places)
    return Gather(label, places, times[::step], np.array(traces))


def full_scale(gathers: Sequence[Array], percentile: float) -> float:
    """Most of a synthetic gather is silence, or the tails of wavelets, and neither must count."""
    loud = []
    for traces in gathers:
        sizes = np.where(np.isfinite(traces), np.abs(traces), 0)
        loud.append(sizes[sizes > TAILS * sizes.max(axis=-1, keepdims=True)])
    sizes = np.concatenate(loud)
    if not len(sizes):
        log.info("the gathers are silent: no arrival falls in them")
        return 1
    return float(np.percentile(sizes[sizes > SILENCE * np.percentile(sizes, 99.9)], percentile))


def draw_wiggles(axes: Axes, gather: Gather, scale: float) -> None:
    shown = thin_evenly(range(len(gather.places)), 4 * MOST_WIGGLES)
    places, times = gather.places[shown], gather.times
    spacing = float(np.median(np.diff(places))) if len(places) > 1 else 1
    swings = spacing * np.clip(1.5 * gather.traces[shown] / scale, -2, 2)
    lines, lobes = [], []
    for place, swing in zip(places, swings, strict=True):
        lines.append(np.column_stack([place + swing, times]))
        lobe = np.column_stack([place + np.maximum(swing, 0), times])
        lobes.append(np.vstack([[place, times[0]], lobe, [place, times[-1]]]))
    axes.add_collection(PolyCollection(lobes, facecolors="k", linewidths=0))
    axes.add_collection(LineCollection(lines, colors="k", linewidths=0.25))
    axes.set_xlim(places[0] - 2 * spacing, places[-1] + 2 * spacing)


def draw_image(axes: Axes, gather: Gather, scale: float, options: Options) -> ScalarMappable:
    places, times = gather.places, gather.times
    margin = (places[-1] - places[0]) / (2 * len(places)) or 0.5
    edges = cell_edges(places, places[-1] + margin)
    edges[0] -= margin
    colours = style.colormap(options, "RdBu_r")
    mesh = axes.pcolormesh(
        edges, cell_edges(times, times[-1]), gather.traces.T, cmap=colours, rasterized=True
    )
    mesh.set_clim(-scale, scale)
    return mesh


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    result.need("seismograms", "give `receivers`, put `seismograms` under `output`")
    shots = choose_shots(result, options, usual=1, most=MOST_PANELS)
    rows = stride(len(shots), MOST_COLUMNS)
    columns = stride(len(shots), rows)
    gathers = [read(result, options, shot, MOST_TRACES // columns) for shot in shots]
    scale = full_scale([gather.traces for gather in gathers], options.clip)
    few = columns * max(len(gather.places) for gather in gathers) <= MOST_WIGGLES
    times = max(gather.times[-1] for gather in gathers), min(gather.times[0] for gather in gathers)

    panels = canvas.add_rows(len(shots), columns, 0.7 if rows == 1 else 0.4)
    for index, (axes, shot, gather) in enumerate(zip(panels, shots, gathers, strict=True)):
        if options.style == "wiggles" or (few and not options.style):
            draw_wiggles(axes, gather, scale)
        else:
            mesh = draw_image(axes, gather, scale, options)
            if index == columns - 1:
                gained = f" \N{MULTIPLICATION SIGN} time^{options.gain:g}" if options.gain else ""
                style.add_colour_bar(axes, mesh, f"Amplitude{gained}", columns)
        axes.set(xlabel=gather.label, ylim=times, title=f"Shot {shot}")
        if columns > 1:
            axes.xaxis.set_major_locator(MaxNLocator(12 // columns, steps=[1, 2, 5, 10]))
        if gather.ticks is not None:
            decimals = max(0, 2 - int(np.floor(np.log10(np.ptp(gather.ticks) or 1))))
            ranks = thin_evenly(range(len(gather.ticks)), 8 // columns + 1)
            axes.set_xticks(ranks, [f"{gather.ticks[rank]:.{decimals}f}" for rank in ranks])
        if canvas.is_leftmost(axes):
            axes.set_ylabel(receiver_axis.time_label(result, options))
        else:
            axes.tick_params(labelleft=False)
