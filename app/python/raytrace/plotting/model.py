"""The velocity model as it was traced."""

from .canvas import Canvas
from .options import Options
from .reader import Reader
from .section import Section


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    result.need("model/vp", "remove `model: false` from `output`")
    section = Section(result, options)
    (axes,) = section.add_panels(canvas)
    section.draw_velocity(axes, pale=False)
    section.draw_stations(axes, [])
