"""The cases that solve the eikonal equation: ours, and the fast marchers that a user might pick instead."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from . import process, products
from .bench import Bench
from .model import Section
from .peers import NOT_INSTALLED
from .report import Row, rounded

SHOTS_A_CORE = 64
COARSE_CELLS = 600  # across the model: a little finer than the default in smoothed Marmousi


def survey(bench: Bench, shots: int, **trace: float) -> Section:
    of_rays = products.table_survey(bench, shots)
    output = of_rays["output"] | {"tables": of_rays["output"]["tables"] | {"method": "eikonal"}}
    return {"model": of_rays["model"], "shots": of_rays["shots"], "trace": trace, "output": output}


def solved(bench: Bench, case: str, shots: int, **trace: float) -> Row:
    with bench.timed(survey(bench, shots, **trace)) as (timing, result):
        return products.table_row(bench, case, timing, result["tables/first/t"])


def eikonal(bench: Bench) -> Iterator[Row]:
    yield solved(bench, "eikonal", bench.shots(cuda=1000, per_thread=SHOTS_A_CORE))


def lattice(bench: Bench) -> Iterator[Row]:
    """The same tables from ten times the nodes."""
    shots, spacing = bench.shots(cuda=256, per_thread=SHOTS_A_CORE), bench.model.width / COARSE_CELLS
    coarse = solved(bench, "lattice: coarse", shots, spacing=spacing)
    yield coarse
    fine = solved(bench, "lattice: fine", shots, spacing=spacing / 10**0.5)
    assert coarse.kernel_rate and fine.kernel_rate
    cost = rounded(coarse.kernel_rate / fine.kernel_rate, 3)
    yield replace(fine, note=f"{fine.note}; ten times the nodes, {cost} times the time in kernels")


def fast_marcher(bench: Bench, case: str, module: str) -> Row:
    if not (find_spec(module) and find_spec("scipy")):
        return Row(case, note=NOT_INSTALLED)
    model, job, answer = bench.model, bench.folder / "job.npz", bench.folder / "tables.npz"
    shot_x, nodes = model.shot_x(bench.scaled(SHOTS_A_CORE)), (products.TABLE_NX, products.TABLE_NZ)
    shots = np.column_stack([shot_x, 0 * shot_x])
    np.savez(job, vp=bench.smoothed_model(), extent=(model.width, model.depth), nodes=nodes, shots=shots)
    script = Path(__file__).with_name("with_fast_marching.py")
    timing = process.run([sys.executable, script, module, job, answer], bench.folder)
    with np.load(answer) as saved:
        times, seconds, solved_x = saved["times"], float(saved["seconds"]), saved["shots"][:, 0]
    row = products.table_row(bench, case, replace(timing, kernel_seconds=seconds), times)
    moved = not np.array_equal(solved_x, shot_x)
    forgiving = products.table_errors(bench, times, solved_x, "from the moved shots")[:1] if moved else []
    return replace(row, errors=row.errors + forgiving, note=f"one core; {row.note}")


def scikit_fmm(bench: Bench) -> Iterator[Row]:
    yield fast_marcher(bench, "scikit-fmm", "skfmm")


def eikonalfm(bench: Bench) -> Iterator[Row]:
    yield fast_marcher(bench, "eikonalfm", "eikonalfm")
