"""The command line."""

import argparse
import math
import os
import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Options:
    program: Path
    backend: str
    threads: int
    only: Sequence[str]
    repeats: int
    scales: Sequence[float]
    folder: Path
    json: Path | None
    picks: Path | None
    model: Path | None
    shape: Sequence[int]
    spacing: float
    units: str


def positive(kind: type[int] | type[float]) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not 0 < kind(text) < math.inf:
            raise argparse.ArgumentTypeError(f"{text} is not a positive number")
        return kind(text)

    return number


def program(text: str) -> Path:
    found = shutil.which(text)
    if not found:
        raise argparse.ArgumentTypeError(f"{text} is not a program; scripts/build makes build/raytrace")
    return Path(found).resolve()


def make_parser(cases: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="scripts/benchmark", description="Measures speed, memory and error; see docs/performance.md."
    )
    built = os.environ.get("RAYTRACE", str(Path(__file__).parents[2] / "build" / "raytrace"))
    count, real = positive(int), positive(float)
    add = parser.add_argument
    add("--program", type=program, default=built, help="default $RAYTRACE, else build/raytrace")
    add("--backend", choices=["cpu", "cuda"], default="cpu", help="default cpu")
    add("--threads", type=count, default=len(os.sched_getaffinity(0)), metavar="N", help="default all cores")
    add("--only", nargs="+", choices=cases, default=[], metavar="CASE", help=", ".join(cases))
    add("--repeats", type=count, default=3, metavar="N", help="runs to take the median of; default 3")
    add("--scales", nargs="+", type=real, default=[1, 10], metavar="S", help="of the shots; default 1 10")
    add("--folder", type=Path, default=Path(), help="on the disk to be measured; default the working folder")
    add("--json", type=Path, metavar="FILE", help="save the figures here too")
    add("--picks", type=Path, metavar="FILE", help="a .sgt file, for the cases field and pygimli")

    add = parser.add_argument_group("model", "The defaults are those of Marmousi.").add_argument
    add("--model", type=Path, metavar="FILE", help="raw float32, depth fastest; default a generated one")
    add("--shape", nargs=2, type=count, default=[1601, 401], metavar=("NX", "NZ"), help="default 1601 401")
    add("--spacing", type=real, default=7.5, metavar="METRES", help="default 7.5")
    add("--units", choices=["m/s", "km/s", "ft/s"], default="km/s", help="of FILE's values; default km/s")
    return parser


def parse(cases: Sequence[str]) -> Options:
    parser = make_parser(cases)
    options = Options(**vars(parser.parse_args()))
    for flag, file in (("--model", options.model), ("--picks", options.picks)):
        if file and not file.is_file():
            parser.error(f"{flag} {file}: no such file")
    if not options.folder.is_dir():
        parser.error(f"--folder {options.folder}: no such folder")
    if options.json and (options.json.is_dir() or not options.json.parent.is_dir()):
        parser.error(f"--json {options.json}: give a file in a folder that exists")
    return options
