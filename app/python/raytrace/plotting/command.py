"""`raytrace plot`: reads the command line, saves the picture, and turns failures into exit statuses."""

import argparse
import logging
import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from matplotlib.figure import Figure

from .. import result_file
from ..errors import InputError
from ..result import Result
from . import style
from .canvas import Canvas
from .options import Options, add_options, options_from
from .pictures import PICTURES, draw
from .reader import Reader
from .selection import log

EXAMPLES = """examples:
  raytrace plot survey.h5 -o rays.png
  raytrace plot survey.h5 --shots 0,24 --wavefronts 0.2 -o fronts.pdf
  raytrace plot crust.h5 --what times --reduce 8 -o times.svg
  raytrace plot marine.h5 --what seismograms --shots 5,10,15 -o gathers.png
  raytrace plot line.h5 --what picks --reduce 6 -o picks.pdf
  raytrace plot inverted.h5 --rays 0 --vlim 500 4000 -o tomogram.png
  raytrace plot salt.h5 --camera 200 30 -o perspective.png
  raytrace plot salt.h5 --what tables --slice y=2000,z=1200 -o slices.png"""

# Without a date, the same result gives the same file.
METADATA: dict[str, dict[str, None]] = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}


def parse(arguments: Sequence[str] | None) -> tuple[Path, Path, bool, Options]:
    """The result, the picture's file, whether to verify the result, and the options."""
    parser = argparse.ArgumentParser(
        prog="raytrace plot",
        usage="raytrace plot RESULT -o FILE [--what PICTURE] [OPTION]...",
        description="Draw a result. Lengths and velocities are in the survey's units.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "result", type=Path, metavar="RESULT", help="a file written by raytrace run, invert or merge"
    )
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", required=True, help=".png, .pdf or .svg")
    parser.add_argument(
        "--no-verify", dest="verify", action="store_false", help="do not read the whole result to check it"
    )
    add_options(parser, list(PICTURES))
    values = vars(parser.parse_args(arguments))
    return values.pop("result"), values.pop("output"), values.pop("verify"), options_from(parser, values)


def format_of(output: Path) -> str:
    return output.suffix[1:].lower()


def check_destination(output: Path, source: Path) -> None:
    if format_of(output) not in METADATA:
        raise InputError(f"-o {output}: end the name in .png, .pdf or .svg")
    if output.is_dir() or not output.parent.is_dir() or not os.access(output.parent, os.W_OK):
        raise InputError(f"-o {output}: give a file in a folder that exists and that you may write to")
    if output.exists() and output.samefile(source):
        raise InputError(f"-o {output} is the result itself: give another name")


def make_figure(result: Result, options: Options) -> Figure:
    figure = Figure(figsize=(options.width, options.width), constrained_layout=True)
    for warning in draw(Canvas(figure), Reader(result), options):
        log.warning(f"warning: {warning}")
    if options.title:
        figure.suptitle(style.plain(options.title))
    return figure


def save(figure: Figure, output: Path, dpi: float) -> None:
    """An older picture is replaced only by a whole one."""
    kind = format_of(output)
    partial = output.with_name(f".raytrace-plot-{os.getpid()}")
    try:
        figure.savefig(partial, format=kind, dpi=dpi, bbox_inches="tight", metadata=METADATA[kind])
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def log_on_stderr() -> Iterator[None]:
    handler, level = logging.StreamHandler(sys.stderr), log.level
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: log.warning(f"warning: {message}")
            yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


def main(arguments: Sequence[str] | None = None) -> int:
    source, output, verify, options = parse(arguments)
    try:
        with log_on_stderr(), style.for_print(), result_file.open(source, verify=verify) as result:
            check_destination(output, source)
            save(make_figure(result, options), output, options.dpi)
    except InputError as refusal:
        print(f"error: {refusal}", file=sys.stderr)
        return 2
    except OSError as failure:
        print(f"error: cannot draw {source} into {output}: {failure}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    print(f"wrote {output}", file=sys.stderr)
    return 0
