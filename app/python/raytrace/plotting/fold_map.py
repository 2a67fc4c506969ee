"""Fold in 3-D: how many arrivals reflect in each bin of the map, with the reflector's contours."""

import numpy as np
from matplotlib.ticker import MaxNLocator

from . import sheet, style, surfaces
from .canvas import Canvas
from .fold import MOST_ROWS
from .map_bins import MapBins
from .options import Options
from .reader import Array, Reader, stride
from .selection import choose_reflections, log
from .slices import Map
from .surfaces import Surface

MOST_PANELS = 4
ON_SURFACE = 0.01  # of the model's height: the stored surfaces are chords of the true ones


def surface_under(result: Reader, x: Array, y: Array, z: Array) -> list[Surface]:
    """The one that most of these points lie on, if any."""
    step = stride(len(x), 1000)

    def distance(surface: Surface) -> float:
        return float(
            np.median(np.nan_to_num(abs(surface.depth_at(x[::step], y[::step]) - z[::step]), nan=np.inf))
        )

    closest = sorted(surfaces.read(result), key=distance)[:1]
    return [surface for surface in closest if distance(surface) < ON_SURFACE * np.ptp(result.extent["z"])]


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    result.need("arrivals", "give `receivers` and a reflected phase, put `arrivals: true` under `output`")
    points, weight = choose_reflections(result, options, ["bounce_y", "bounce_z"], MOST_ROWS)
    if weight > 1:
        log.info(f"estimating the fold from one arrival in {weight:.3g}")
    phases = np.unique(points["phase"])
    if len(phases) > MOST_PANELS:
        log.info(f"drawing the first {MOST_PANELS} of {len(phases)} phases; --phases chooses others")
    phases = phases[:MOST_PANELS]
    bins = MapBins.around(result, points["bounce_x"], points["bounce_y"], options.bin)
    size = " \N{MULTIPLICATION SIGN} ".join(f"{edges[1] - edges[0]:.4g}" for edges in bins.edges)

    framed = sheet.panels_of(canvas, [Map(result, options) for _ in phases])
    for (axes, section), phase in zip(framed, phases, strict=True):
        x, y, z = (points[f"bounce_{axis}"][points["phase"] == phase] for axis in "xyz")
        fold = np.ma.masked_equal(weight * bins.count(x, y), 0)
        # A focus must not pale the rest.
        most = max(2, np.ceil(np.percentile(fold.compressed(), 99.5)))
        colours = style.colormap_under_black(options, "viridis_r", 0, 0.85)
        corners = bins.corners
        mesh = axes.pcolormesh(
            corners.real, corners.imag, fold, cmap=colours, clim=(1, most), rasterized=True
        )
        label = f"Fold in {size} {result.length_unit} bins"
        beyond = "max" if fold.max() > most or len(phases) > 1 else "neither"
        section.add_bar(axes, mesh, label, ticks=MaxNLocator(6, integer=True), extend=beyond)
        shown = surfaces.choose(result, options) if options.surfaces else surface_under(result, x, y, z)
        contoured = [surface for surface in shown if len(surface.levels())]
        for surface in contoured:
            surface.draw_contours(axes, "0.2")
        section.draw_stations(axes, [])
        names = " and ".join(surface.name for surface in contoured)
        axes.set_title(
            style.plain(result.phase_names[phase] + (f", with depths of {names}" if names else ""))
        )
