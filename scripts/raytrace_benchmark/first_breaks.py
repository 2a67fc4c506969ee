"""The cases that solve the eikonal equation: ours, and the fast marchers that a user might pick instead."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from . import fast_marching, products
from .bench import Bench
from .model import Section
from .report import NOT_INSTALLED, Row, rounded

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
    if not fast_marching.is_installed(module):
        return Row(case, note=NOT_INSTALLED)
    model, nodes = bench.model, (products.TABLE_NX, products.TABLE_NZ)
    x = model.shot_x(bench.scaled(SHOTS_A_CORE))
    shots = np.column_stack([x, np.zeros_like(x)])
    tables = fast_marching.solve(
        bench, module, bench.smoothed_model(), (model.width, model.depth), nodes, shots
    )
    row = products.table_row(bench, case, tables.timing, tables.times)
    if tables.moved_shots is not None:
        error, _ = products.table_errors(
            bench, tables.times, tables.moved_shots[:, 0], "from the moved shots"
        )
        row.errors.append(error)
    return replace(row, note=f"one core; {row.note}")


def scikit_fmm(bench: Bench) -> Iterator[Row]:
    yield fast_marcher(bench, "scikit-fmm", "skfmm")


def eikonalfm(bench: Bench) -> Iterator[Row]:
    yield fast_marcher(bench, "eikonalfm", "eikonalfm")
