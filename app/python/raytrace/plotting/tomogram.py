"""The model as far as rays constrain it: faded where none passes, with rays and stations."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Patch

from . import sheet, style
from .canvas import Canvas
from .options import Options
from .reader import Array, Reader
from .section import Section, window
from .selection import choose_phases, log, sample_arrivals, thin_at_random
from .stations import RECEIVER_COLOUR, SHOT_COLOUR

PIXELS = (1200, 800)
FADED = 0.22  # the opacity where no ray passes
MOST_ARRIVALS = 1_000_000  # looked through for the rays to draw
MOST_SAMPLES = 400_000


def interpolate(values: Array, nodes: tuple[Array, Array], places: tuple[Array, Array]) -> Array:
    """Bilinear in (x, z), and level beyond the nodes."""
    for known, wanted in zip(nodes, places, strict=True):
        values = np.array([np.interp(wanted, known, line) for line in values.T])
    return values


def velocities(section: Section, x: Array, z: Array) -> Array:
    """At these places, with NaN in the air. Node by node, a coarse model's ground would be a staircase."""
    nodes = section.nodes("model")
    across, down = window(nodes[0], section.x), window(nodes[1], section.z)
    vp = section.grid("model/vp", (), across, down).astype(float)
    upright = section.axis_names[1] == "z"
    if upright:
        highest = np.isfinite(vp).argmax(axis=1)[:, None]
        vp = np.take_along_axis(vp, np.maximum(np.arange(vp.shape[1]), highest), axis=1)
    vp = interpolate(vp, (nodes[0][across], nodes[1][down]), (x, z))
    if upright and "model/interfaces" in section.result:
        places, tops = section.curves("model/interfaces")
        vp[z < np.interp(x, places, tops[0])[:, None]] = np.nan
    return vp


def coverage(section: Section, x: Array, z: Array) -> Array:
    """1 in cells that a ray enters and 0 in the rest, blended over half a cell."""
    (x_edges, z_edges), centres = section.nodes("illumination", "_edges"), section.nodes("illumination")
    across, down = window(centres[0], section.x), window(centres[1], section.z)
    lit = section.grid("illumination/hits", (), across, down) > 0
    blend = interpolate(lit, (centres[0][across], centres[1][down]), (x, z))
    mapped = np.outer((x_edges[0] <= x) & (x <= x_edges[-1]), (z_edges[0] <= z) & (z <= z_edges[-1]))
    return np.asarray(np.clip(2 * blend - 0.5, 0, 1) * mapped)


def draw_model(axes: Axes, section: Section) -> bool:
    """Whether any of it is faded."""
    across, down = (section.result.extent[axis] for axis in section.axis_names)
    spans = np.clip(section.x, *across), np.clip(section.z, *down)
    x, z = (
        np.linspace(low, high, 2 * count + 1)[1::2] for (low, high), count in zip(spans, PIXELS, strict=True)
    )
    vp, lit = velocities(section, x, z), coverage(section, x, z)
    # What no ray has seen must not stretch the scale.
    seen = vp[(lit > 0.5) & np.isfinite(vp)]
    limits = section.options.vlim or ((seen.min(), seen.max()) if len(seen) else (None, None))
    image = axes.imshow(
        vp.T,
        alpha=FADED + (1 - FADED) * lit.T,
        cmap=style.colormap_under_black(section.options, "viridis_r", 0, 0.82),
        norm=Normalize(*limits),
        extent=(*spans[0], *spans[1][::-1]),
        origin="upper",
        aspect=section.exaggeration,
        interpolation="nearest",
    )
    section.add_velocity_bar(axes, image)
    return bool((np.isfinite(vp) & (lit == 0)).any())


def read_rays(result: Reader, options: Options) -> list[Array]:
    if not (all(f"arrival_paths/{field}" in result for field in result.axes) and options.rays):
        return []
    found, weight = sample_arrivals(result, options, ["phase"], MOST_ARRIVALS)
    rows = found["row"][np.isin(found["phase"], choose_phases(result, options))]
    if len(rows) > options.rays:
        log.info(f"drawing {options.rays} of {round(weight * len(rows))} rays; --rays draws more")
    return result.paths("arrivals", thin_at_random(list(rows), options.rays), list(result.axes), MOST_SAMPLES)


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    result.need("model/vp", "remove `model: false` from `output`")
    result.need("illumination", "put `illumination: {x: ..., z: ..., of: arrivals}` under `output`")
    sheet.refuse_views(options, "a tomogram")
    legend = {"shot": style.swatch(SHOT_COLOUR, "o")}
    if "receivers/x" in result or "residuals" in result:
        legend["receiver"] = style.swatch(RECEIVER_COLOUR, "v")
    sections = sheet.sections_of(result, options, sheet.best_lit(result, options))
    paths = read_rays(result, options)
    alpha = float(np.clip(3.5 / np.sqrt(len(paths) + 1), 0.05, 0.7))
    for axes, section in sheet.panels_of(canvas, sections):
        section.warn_if_blind_to("illumination")
        if draw_model(axes, section):
            legend["faded: no ray passes"] = Patch(
                color=axes.images[-1].get_cmap()(0.6), alpha=FADED, linewidth=0
            )
        if paths:
            section.draw_paths(axes, paths, 0, colors="k", linewidths=0.3, alpha=alpha)
        section.draw_interfaces(axes)
        section.draw_stations(axes, [], bold=True)
    sheet.add_legend(canvas, legend, sections)
