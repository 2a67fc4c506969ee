"""Every picture, under its name in --what."""

from collections.abc import Callable

from ..errors import InputError
from . import (
    ava,
    fold,
    fold_map,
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
from .options import ONLY_IN_3D, Options, unused, watched
from .reader import Reader


def draw_fold(canvas: Canvas, result: Reader, options: Options) -> None:
    (fold_map if result.is_3d else fold).draw(canvas, result, options)


PICTURES: dict[str, Callable[[Canvas, Reader, Options], None]] = {
    "paths": paths.draw,
    "model": model.draw,
    "times": times.draw,
    "tables": tables.draw,
    "illumination": illumination.draw,
    "fold": draw_fold,
    "seismograms": seismograms.draw,
    "ava": ava.draw,
    "picks": picks.draw,
    "residuals": residuals.draw,
    "tomogram": tomogram.draw,
    "misfit": misfit.draw,
}


def usual_picture(result: Reader) -> str:
    """The first that the result has something for. If there is none, `paths` says what to store."""
    held = {
        "tomogram": "inversion" in result,
        "paths": "paths" in result or "arrival_paths" in result,
        "picks": "residuals" in result,
        "tables": "tables" in result,
        "times": times.has_points(result),
        "model": "model/vp" in result,
        "seismograms": "seismograms" in result,
        "illumination": "illumination" in result,
    }
    return next((what for what in held if held[what]), "paths")


def refuse_3d_options(result: Reader, options: Options) -> None:
    given = [f"--{name}" for name in ONLY_IN_3D if getattr(options, name) is not None]
    if options.against in ("y", "azimuth"):
        given.append(f"--against {options.against}")
    if given:
        raise InputError(f"{given[0]} is for a 3-D result, and {result.name} is 2-D: leave it out")


def draw(canvas: Canvas, result: Reader, options: Options) -> list[str]:
    """Returns the warnings."""
    if not result.is_3d:
        refuse_3d_options(result, options)
    what = options.what or usual_picture(result)
    read: set[str] = set()
    PICTURES[what](canvas, result, watched(options, read))
    if flags := unused(options, read):
        result.warn(f"this {what} picture makes no use of {', '.join(flags)}")
    return result.warnings
