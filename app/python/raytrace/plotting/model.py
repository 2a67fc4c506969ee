"""The velocity model as it was traced."""

from . import perspective, sheet
from .canvas import Canvas
from .options import Options
from .reader import Reader


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    result.need("model/vp", "remove `model: false` from `output`")
    if options.view == "perspective" or (not (options.view or options.slice) and options.camera):
        perspective.draw(canvas, result, options)
        return
    sections = sheet.sections_of(result, options, sheet.through_middle(result, options))
    for axes, section in sheet.panels_of(canvas, sections):
        section.draw_velocity(axes, pale=False)
        section.draw_stations(axes, [])
