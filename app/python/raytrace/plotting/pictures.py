"""Every picture, under its name in --what."""

from collections.abc import Callable

from . import fold, illumination, model, paths, seismograms, tables, times
from .canvas import Canvas
from .options import Options
from .reader import Reader

PICTURES: dict[str, Callable[[Canvas, Reader, Options], None]] = {
    "paths": paths.draw,
    "model": model.draw,
    "times": times.draw,
    "tables": tables.draw,
    "illumination": illumination.draw,
    "fold": fold.draw,
    "seismograms": seismograms.draw,
}
