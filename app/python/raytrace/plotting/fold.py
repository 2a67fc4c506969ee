"""Fold: how many arrivals reflect in each bin along a horizon, above a section that shows where."""

import numpy as np
from matplotlib.artist import Artist

from ..errors import InputError
from . import style
from .canvas import Canvas
from .options import Options
from .reader import Array, Reader, Span, stride
from .section import TALLEST, Section
from .selection import choose_reflections, log

MOST_ROWS = 20_000_000
MOST_BINS = 2000
MOST_DOTS = 20_000


def bin_edges(result: Reader, span: Span, width: float | None) -> Array:
    """Bins are centred on a midpoint, so that a flat reflector's points never fall on their edges."""
    x = np.unique(result.receiver_points(0)[:, 0])
    length = span[1] - span[0]
    if width is None:
        width = float(np.median(np.diff(x))) / 2 if len(x) > 1 else length / 100
        width *= np.ceil(length / width / MOST_BINS)
    if length / width > 100 * MOST_BINS:
        raise InputError(f"--bin {width:g} makes over {100 * MOST_BINS} bins: the line is {length:g} long")
    anchor = (result.shot_points[0, 0] + x[0] + width) / 2
    first, last = np.floor((span[0] - anchor) / width), np.ceil((span[1] - anchor) / width)
    return np.asarray(anchor + width * np.arange(first, last + 1))


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    result.need("arrivals", "give `receivers` and a reflected phase, put `arrivals: true` under `output`")
    points, weight = choose_reflections(result, options, ["bounce_z"], MOST_ROWS)
    if weight > 1:
        log.info(f"estimating the fold from one arrival in {weight:.3g}")
    # The two panels share their x axis, so the section may not be narrower than the figure.
    section = Section(result, options, tallest=TALLEST)
    edges = bin_edges(result, section.x, options.bin)

    above, below = canvas.add_panels([0.22, section.height])
    section.frame(below)
    above.set_box_aspect(0.22)
    below.set_anchor("N")
    section.draw_velocity(below)
    legend: dict[str, Artist] = {}
    for phase in np.unique(points["phase"]):
        x, z = (points[name][points["phase"] == phase] for name in ("bounce_x", "bounce_z"))
        colour = style.colour(phase)
        above.stairs(weight * np.histogram(x, edges)[0], edges, color=colour, linewidth=0.8)
        step = stride(len(x), MOST_DOTS)
        below.plot(x[::step], z[::step], "o", color=colour, markersize=2, markeredgewidth=0, rasterized=True)
        legend[result.phase_names[phase]] = style.swatch(colour)
    above.set(
        ylabel=f"Fold in {edges[1] - edges[0]:.4g} {result.length_unit} bins", xlim=section.x, ylim=(0, None)
    )
    style.add_legend(above, legend)
    section.draw_stations(below, [])
