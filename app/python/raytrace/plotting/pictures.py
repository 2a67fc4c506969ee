"""Every picture, under its name in --what."""

from collections.abc import Callable

from . import (
    ava,
    fold,
    illumination,
    misfit,
    model,
    paths,
    picks,
    residuals,
    seismograms,
    tables,
    times,
    tomogram,
)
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
    "ava": ava.draw,
    "picks": picks.draw,
    "residuals": residuals.draw,
    "tomogram": tomogram.draw,
    "misfit": misfit.draw,
}


def usual_picture(result: Reader) -> str:
    if "inversion" in result:
        return "tomogram"
    has_paths = "paths" in result or "arrival_paths" in result
    return "picks" if "residuals" in result and not has_paths else "paths"


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    PICTURES[options.what or usual_picture(result)](canvas, result, options)
