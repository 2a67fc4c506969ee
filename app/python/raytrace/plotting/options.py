"""What a picture can be told, and the checks of it."""

import argparse
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

Limits = Sequence[float] | None

LIMITS = {
    "xlim": "x or offset",
    "ylim": "y, in 3-D",
    "zlim": "depth",
    "tlim": "time or residual, in seconds",
    "vlim": "velocity",
}
PAIRS = [*LIMITS, "camera"]  # the options that take two numbers
ONLY_IN_3D = ["view", "slice", "camera", "surfaces", "ylim"]
FOR_EVERY_PICTURE = ["what", "title", "width", "dpi"]


@dataclass(frozen=True)
class Options:
    """Read an option only where it takes effect: the user is warned of those that a picture never reads."""

    what: str | None
    shots: str | None
    phases: str | None
    of: str | None
    rays: int
    wavefronts: float | None
    against: str | None
    reduce: float | None
    field: str | None
    keep: str | None
    contours: float | None
    bin: float | None
    style: str | None
    gain: float
    clip: float
    view: str | None
    slice: str | None
    camera: Limits
    surfaces: str | None
    xlim: Limits
    ylim: Limits
    zlim: Limits
    tlim: Limits
    vlim: Limits
    exaggeration: float | None
    colormap: str | None
    title: str | None
    width: float
    dpi: float


def number(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError
    return value


def positive(text: str) -> float:
    if (value := number(text)) <= 0:
        raise argparse.ArgumentTypeError(f"{text} is not above 0")
    return value


def count(text: str) -> int:
    return 0 if number(text) == 0 else math.ceil(positive(text))


def add_content_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what to draw").add_argument
    add("--shots", metavar="LIST", help="such as 0,5,10-20, or all (default: a few, evenly spread)")
    add("--phases", metavar="NAMES", help="such as PP,PS (default: all)")
    add(
        "--of", choices=["rays", "arrivals"], help="paths, times: the fan, or (default) the rays to receivers"
    )
    add(
        "--rays",
        type=count,
        default=400,
        metavar="N",
        help="paths, tomogram: draw at most N (default: %(default)s)",
    )
    add("--wavefronts", type=positive, metavar="SECONDS", help="paths: add a wavefront every SECONDS")
    add(
        "--against",
        choices=["offset", "x", "y", "depth", "azimuth", "receiver"],
        help="times, picks, residuals, seismograms: the receivers' axis",
    )
    add(
        "--reduce",
        type=positive,
        metavar="VELOCITY",
        help="times, picks, seismograms: subtract offset / VELOCITY",
    )
    add(
        "--field",
        help="tables: t (default), angle, azimuth, spreading, amplitude, kmah, count; "
        "illumination: hits (default), length",
    )
    add("--keep", choices=["first", "strongest"], help="tables: which arrival")
    add("--contours", type=positive, metavar="SECONDS", help="tables: the time between contours")
    add("--bin", type=positive, metavar="LENGTH", help="fold: bin width (default: half the receiver spacing)")
    add(
        "--style",
        choices=["wiggles", "image"],
        help="seismograms (default: wiggles, up to 120 traces across)",
    )
    add("--gain", type=number, default=0, metavar="POWER", help="seismograms: multiply by time^POWER")
    add(
        "--clip",
        type=positive,
        default=85,
        metavar="PERCENT",
        help="seismograms: the percentile at full scale (default: 85)",
    )


def add_3d_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("a 3-D result").add_argument
    add(
        "--view", choices=["perspective", "map"], help="paths (default: perspective), model (default: slices)"
    )
    add(
        "--slice",
        metavar="PLANES",
        help="such as y=1500, or z=800,x,y: a bare letter goes through the shot, or the middle",
    )
    add(
        "--camera",
        type=number,
        nargs=2,
        metavar=("AZIMUTH", "ELEVATION"),
        help="perspective: where it is seen from, in degrees (default: 155 24)",
    )
    add("--surfaces", metavar="NAMES", help="perspective, map, fold: the layers' tops and reflectors to show")


def add_look_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how it looks").add_argument
    for name, axis in LIMITS.items():
        add(f"--{name}", type=number, nargs=2, metavar=("FROM", "TO"), help=f"the range of {axis}")
    add("--exaggeration", type=positive, metavar="FACTOR", help="vertical (default: 1, unless long and thin)")
    add("--colormap", metavar="NAME", help="one of matplotlib's")
    add("--title", metavar="TEXT")
    add("--width", type=positive, default=7.5, metavar="INCHES", help="default: %(default)s, two columns")
    add("--dpi", type=positive, default=200, help="default: %(default)s")


def add_options(parser: argparse.ArgumentParser, pictures: Sequence[str]) -> None:
    parser.add_argument(
        "--what",
        choices=pictures,
        help="default: tomogram for an inversion, else the first that the result holds of paths, picks, "
        "tables, times, model, seismograms and illumination",
    )
    add_content_options(parser)
    add_3d_options(parser)
    add_look_options(parser)


def watched(options: Options, read: set[str]) -> Options:
    """The same options, which add a name to `read` when its value is looked at."""

    class Watched(Options):
        def __getattribute__(self, name: str) -> Any:
            read.add(name)
            return super().__getattribute__(name)

    return Watched(**vars(options))


def unused(options: Options, read: set[str]) -> list[str]:
    """The flags that differ from their defaults, and that a picture never looked at."""
    parser = argparse.ArgumentParser()
    add_options(parser, [])
    given = [name for name, value in vars(options).items() if value != parser.get_default(name)]
    return [f"--{name}" for name in given if name not in read and name not in FOR_EVERY_PICTURE]


def options_from(parser: argparse.ArgumentParser, values: dict[str, Any]) -> Options:
    for name in LIMITS:
        if values[name] and values[name][0] >= values[name][1]:
            parser.error(f"argument --{name}: FROM must be less than TO")
    if values["view"] and values["slice"]:
        parser.error("argument --view: give either it or --slice")
    if values["camera"] and not 0 < values["camera"][1] < 90:
        parser.error("argument --camera: the elevation is between 0 and 90 degrees")
    if values["clip"] > 100:
        parser.error("argument --clip: a percentile is at most 100")
    if not 0 <= values["gain"] <= 10:
        parser.error("argument --gain: the power is from 0 to 10")
    if not (2 <= values["width"] <= 100 and 100 <= values["width"] * values["dpi"] <= 20000):
        parser.error("--width is from 2 to 100 inches, and with --dpi makes 100 to 20000 pixels")
    return Options(**values)
