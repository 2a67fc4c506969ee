"""The velocity model as it was traced."""

from matplotlib.figure import Figure

from .options import Options
from .result import Result
from .section import Section


def draw(figure: Figure, result: Result, options: Options) -> None:
    result.need("model/vp", "remove `model: false` from `output`")
    section = Section(result, options)
    (axes,) = section.add_panels(figure)
    section.draw_velocity(axes, pale=False)
    section.draw_stations(axes, [])
