"""Chooses the picture, saves it, and turns failures into exit statuses."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from . import fold, illumination, model, paths, seismograms, style, tables, times
from .errors import Refusal
from .options import Options, parse
from .result import Result
from .selection import note

PICTURES: dict[str, Callable[[Figure, Result, Options], None]] = {
    "paths": paths.draw,
    "model": model.draw,
    "times": times.draw,
    "tables": tables.draw,
    "illumination": illumination.draw,
    "fold": fold.draw,
    "seismograms": seismograms.draw,
}

# Without a date, the same result gives the same file.
METADATA: dict[str, dict[str, None]] = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


def format_of(output: Path) -> str:
    return output.suffix[1:].lower()


def check_destination(options: Options) -> None:
    output = options.output
    if format_of(output) not in METADATA:
        raise Refusal(f"-o {output}: end the name in .png, .pdf or .svg")
    if output.is_dir() or not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        raise Refusal(f"-o {output}: give a file in a folder that exists and that you may write to")
    if output.exists() and output.samefile(options.result):
        raise Refusal(f"-o {output} is the result itself: give another name")


def make_figure(result: Result, options: Options) -> Figure:
    style.apply()
    figure = Figure(figsize=(options.width, options.width), constrained_layout=True)
    PICTURES[options.what](figure, result, options)
    if options.title:
        figure.suptitle(style.plain(options.title))
    return figure


def save(figure: Figure, options: Options) -> None:
    """An older picture is replaced only by a whole one."""
    kind = format_of(options.output)
    partial = options.output.with_name(f".raytrace-plot-{os.getpid()}")
    try:
        figure.savefig(partial, format=kind, dpi=options.dpi, bbox_inches="tight", metadata=METADATA[kind])
        partial.replace(options.output)
    finally:
        partial.unlink(missing_ok=True)


def main(arguments: Sequence[str]) -> int:
    options = parse(arguments, list(PICTURES))
    try:
        result = Result(options.result)
        check_destination(options)
        save(make_figure(result, options), options)
    except Refusal as refusal:
        note(f"error: {refusal}")
        return 2
    except OSError as failure:
        note(f"error: cannot draw {options.result} into {options.output}: {failure}")
        return 1
    except KeyboardInterrupt:
        return 130
    note(f"wrote {options.output}")
    return 0
