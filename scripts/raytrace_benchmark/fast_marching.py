"""Hands a job of tables to a fast-marching package, in 2-D or 3-D."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from . import process
from .bench import Bench
from .model import Array
from .process import Timing


@dataclass(frozen=True)
class Tables:
    timing: Timing
    times: Array
    moved_shots: Array | None  # where a package that starts only from nodes has put the shots


def is_installed(module: str) -> bool:
    return process.can_import(module, "scipy")


def solve(
    bench: Bench, module: str, vp: Array, extent: Sequence[float], nodes: Sequence[int], shots: Array
) -> Tables:
    """`vp` and the tables' `nodes` both span `extent`. `shots` has a row of coordinates for each."""
    job, answer = bench.folder / "job.npz", bench.folder / "tables.npz"
    np.savez(job, vp=vp, extent=extent, nodes=nodes, shots=shots)
    timing = process.run_script("with_fast_marching.py", [module, job, answer], bench.folder)
    with np.load(answer) as saved:
        moved_shots = None if np.array_equal(saved["shots"], shots) else saved["shots"]
        return Tables(replace(timing, kernel_seconds=float(saved["seconds"])), saved["times"], moved_shots)
