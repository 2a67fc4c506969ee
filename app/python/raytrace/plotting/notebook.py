"""`Result.plot`: the command's pictures and options, in the user's own matplotlib style."""

import argparse
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any, NoReturn

import numpy as np
from matplotlib.axes import Axes

from ..errors import InputError, RaytraceWarning
from ..result import Result
from . import style
from .canvas import Canvas
from .options import PAIRS, Options, add_options, options_from
from .pictures import PICTURES, draw
from .reader import Reader

KEYWORDS = [field.name for field in fields(Options)]
FLAG = re.compile(rf"(?:argument |(?<!\S))--({'|'.join(KEYWORDS)})\b")


class KeywordParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def words_of(keywords: Mapping[str, Any]) -> Iterator[str]:
    """The command line that means the same, so that one parser checks both."""
    for name, value in keywords.items():
        if name not in KEYWORDS:
            raise TypeError(f"plot() has no option {name!r}; it has {', '.join(KEYWORDS)}")
        if value is None:
            continue
        items = [str(item) for item in (value if np.ndim(value) else [value])]
        if name not in PAIRS:
            yield f"--{name}={','.join(items)}"
        elif len(items) == 2:
            # The space keeps -1e-05 from looking like a flag.
            yield from (f"--{name}", *(f" {item}" for item in items))
        else:
            raise InputError(f"--{name}: give two numbers, such as (0, 100)")


def parse(keywords: Mapping[str, Any]) -> Options:
    parser = KeywordParser()
    add_options(parser, list(PICTURES))
    return options_from(parser, vars(parser.parse_args(list(words_of(keywords)))))


def with_keywords(message: str) -> str:
    return FLAG.sub(r"`\1`", message)


def draw_and_warn(canvas: Canvas, reader: Reader, options: Options) -> None:
    for warning in draw(canvas, reader, options):
        # The user's line is above this function, draw_in_..., plot and Result.plot.
        warnings.warn(with_keywords(warning), RaytraceWarning, stacklevel=5)


def draw_in_new_figure(reader: Reader, options: Options, dpi: float | None) -> list[Axes]:
    from matplotlib import pyplot  # whose figures a notebook shows; with `ax` no backend is needed

    figure = pyplot.figure(figsize=(options.width, options.width), dpi=dpi, constrained_layout=True)
    canvas = Canvas(figure)
    try:
        draw_and_warn(canvas, reader, options)
    except BaseException:
        pyplot.close(figure)
        raise
    if options.title:
        figure.suptitle(style.plain(options.title))
    return canvas.panels


def draw_in_axes(reader: Reader, options: Options, ax: Any) -> list[Axes]:
    panels = list(np.ravel(ax))
    if not panels or not all(isinstance(panel, Axes) for panel in panels):
        raise TypeError(f"ax must be matplotlib axes or a list of them, not {ax!r}")
    draw_and_warn(Canvas(panels), reader, options)
    if options.title:
        panels[0].set_title(style.plain(options.title))
    return panels


def plot(result: Result, what: str | None, ax: Any, keywords: Mapping[str, Any]) -> Axes | list[Axes]:
    try:
        reader, options = Reader(result), parse({"what": what, **keywords})
        if ax is None:
            panels = draw_in_new_figure(reader, options, options.dpi if keywords.get("dpi") else None)
        else:
            panels = draw_in_axes(reader, options, ax)
    except InputError as refusal:
        raise InputError(with_keywords(str(refusal))) from None
    return panels[0] if len(panels) == 1 else panels
