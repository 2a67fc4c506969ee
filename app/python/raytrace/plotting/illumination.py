"""How well rays cover each cell. Cells that none enters stay white."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.ticker import LogLocator

from ..errors import InputError
from . import sheet, style
from .canvas import Canvas
from .options import Options
from .reader import Reader
from .section import Section, window


def draw_cells(axes: Axes, section: Section, field: str, label: str) -> None:
    x, z = section.nodes("illumination", "_edges")
    across, down = window(x[:-1], section.x), window(z[:-1], section.z)
    values = section.grid(f"illumination/{field}", (), across, down).astype(float)
    lit = values[values > 0]
    # A ray that clips a corner must not stretch the scale.
    low, high = (np.percentile(lit, 1), lit.max()) if len(lit) else (1, 10)

    mesh = section.draw_grid(
        axes,
        np.append(x[:-1][across], x[: across.stop + 1][-1]),
        np.append(z[:-1][down], z[: down.stop + 1][-1]),
        np.where(values > 0, values, np.nan),
        cmap=style.colormap(section.options, "viridis"),
        norm=LogNorm(low, max(high, 10 * low)),
    )
    steps = [1.0, 2.0, 5.0] if high < 1000 * low else [1.0]
    section.add_bar(axes, mesh, label, format="%g", ticks=LogLocator(subs=steps))


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    result.need("illumination", "put `illumination: {x: ..., z: ...}` under `output`")
    labels = {"hits": "Rays through the cell", "length": f"Ray length in the cell ({result.length_unit})"}
    field = options.field or "hits"
    if field not in labels:
        raise InputError(f"--field {field}: illumination has {', '.join(labels)}")

    sheet.refuse_views(options, "illumination")
    sections = sheet.sections_of(result, options, sheet.best_lit(result, options))
    for axes, section in sheet.panels_of(canvas, sections):
        section.warn_if_blind_to("illumination")
        draw_cells(axes, section, field, labels[field])
        section.draw_interfaces(axes)
        section.draw_stations(axes, [])
