"""Amplitude against angle: the coefficient of each arrival's first reflection, by phase."""

import numpy as np
from matplotlib.artist import Artist

from ..errors import InputError
from . import style
from .canvas import Canvas
from .options import Options
from .reader import Array, Reader
from .selection import choose_reflections, log

MOST_POINTS = 200_000


def with_coefficients(result: Reader, points: dict[str, Array]) -> dict[str, Array]:
    known = np.isfinite(points["coefficient"])
    if not known.all():
        names = ", ".join(result.phase_names[phase] for phase in np.unique(points["phase"][~known]))
        reason = "none is computed at an interface with an anisotropic side"
        if not known.any():
            raise InputError(
                f"the reflections of {names} in {result.name} have no coefficient, as {reason}: "
                "--what times and --what fold draw them"
            )
        log.info(f"leaving out the reflections of {names} that have no coefficient: {reason}")
    return {name: values[known] for name, values in points.items()}


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    result.need(
        "arrivals/coefficient", "give `receivers` and a reflected phase, put `arrivals: true` under `output`"
    )
    points, weight = choose_reflections(result, options, ["coefficient", "incidence"], MOST_POINTS)
    points = with_coefficients(result, points)
    if weight > 1:
        log.info(f"drawing one arrival in {weight:.3g}")

    (axes,) = canvas.add_panels([0.55])
    legend: dict[str, Artist] = {}
    look = style.dot_look(len(points["phase"]))
    for phase in np.unique(points["phase"]):
        pair = (points[name][points["phase"] == phase] for name in ("incidence", "coefficient"))
        colour = style.colour(phase)
        axes.plot(*pair, "o", color=colour, **look)
        legend[result.phase_names[phase]] = style.swatch(colour, "o")
    axes.set(
        xlabel="Angle of incidence (degrees)",
        ylabel="Modulus of the reflection coefficient",
        xlim=options.xlim or (0, None),
        ylim=(0, 1.06 * points["coefficient"].max() or 1),
    )
    if len(legend) == 1:
        axes.set_title(style.plain(*legend))
    style.add_grid(axes)
    style.add_legend(axes, legend)
