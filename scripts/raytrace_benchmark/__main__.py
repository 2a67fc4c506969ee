"""Runs the chosen cases one at a time, so that none disturbs another, and prints one table."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from . import (
    first_breaks,
    first_breaks_3d,
    module,
    peers,
    products,
    rays,
    report,
    scaling,
    steppers,
    tomography,
    volumes,
)
from .bench import Bench
from .model import prepare_model
from .options import parse
from .process import Failure
from .report import Row

Case = Callable[[Bench], Iterator[Row]]

OURS: dict[str, Case] = {
    "ends": rays.ends,
    "double": rays.double,
    "narrow": rays.narrow,
    "paths": rays.paths,
    "thinned": rays.thinned,
    "tables": products.tables,
    "eikonal": first_breaks.eikonal,
    "arrivals": products.arrivals,
    "tomography": tomography.tomography,
    "layers": rays.layers,
    "vti": rays.vti,
    "tti": rays.tti,
    "threads": rays.threads,
    "ends3d": volumes.ends3d,
    "tables3d": volumes.tables3d,
    "eikonal3d": first_breaks_3d.eikonal3d,
}
PEERS: dict[str, Case] = {
    "sfrays2": peers.sfrays2,
    "rayt2d": peers.rayt2d,
    "diffrax": peers.diffrax,
    "scikit-fmm": first_breaks.scikit_fmm,
    "eikonalfm": first_breaks.eikonalfm,
    "scikit-fmm3d": first_breaks_3d.scikit_fmm3d,
    "eikonalfm3d": first_breaks_3d.eikonalfm3d,
    "pygimli": tomography.pygimli,
}
AT_ONE_SCALE: dict[str, Case] = {
    "lattice": first_breaks.lattice,
    "scaling": scaling.scaling,
    "python": module.python,
    "field": tomography.field_line,
    "steps-grid": steppers.grid,
    "steps-crust": steppers.crust,
    "steps-globe": steppers.globe,
}
CASES = OURS | AT_ONE_SCALE | PEERS
# By backend, the case that is meant for the other one.
ONLY_IF_NAMED = {"cpu": "diffrax", "cuda": "threads"}


def rows_of(name: str, bench: Bench) -> Iterator[Row]:
    """A case that fails costs its own row and no other."""
    try:
        yield from CASES[name](bench)
    except (Failure, OSError) as failure:
        yield Row(name, note=f"failed: {failure}", failed=True)


def run_cases(bench: Bench) -> Iterator[Row]:
    options = bench.options
    for name in options.only or [name for name in CASES if name != ONLY_IF_NAMED[options.backend]]:
        for scale in options.scales if name in OURS else options.scales[:1]:
            for row in rows_of(name, replace(bench, scale=scale)):
                scaled = replace(row, scale=scale)
                print(report.line(scaled), file=sys.stderr, flush=True)
                yield scaled


def main() -> int:
    options = parse(list(CASES))
    try:
        with tempfile.TemporaryDirectory(prefix="raytrace-benchmark-", dir=options.folder) as scratch:
            folder = Path(scratch).resolve()
            bench = Bench(options, prepare_model(options, folder), folder)
            setting = report.describe_setting(options)
            bench.smoothed_model()  # a bad model or a missing GPU fails here, once; and caches warm up
            rows = list(run_cases(bench))
        print(report.markdown(setting, rows))
        if options.json:
            options.json.write_text(report.as_json(setting, rows))
    except (Failure, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return int(any(row.failed for row in rows))


if __name__ == "__main__":
    sys.exit(main())
