"""Tables by the eikonal equation in a volume whose times are known: ours, and the fast marchers'."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from . import accuracy, fast_marching
from .bench import Bench, evenly, spread_over
from .model import Array
from .process import Timing
from .report import NOT_INSTALLED, Error, Row
from .volumes import scattered_shots

NODES, SPACING = (201, 201, 101), 20  # m
AT_SURFACE, GRADIENT = 2000, 0.5  # m/s, and 1/s with depth
EXTENT = [SPACING * (count - 1) for count in NODES]
OFF_NODE = (0.37, 0.21, 0.43)  # cells: a shot on a node would flatter every solver


def shot_places(count: int) -> Array:
    """Rows of x, y, z, each between nodes along all three. From the middle, no ray goes below the bottom."""
    shots = scattered_shots(count, NODES[0] / 2, NODES[1] / 2)
    nodes = np.column_stack([shots["x"], shots["y"], np.zeros(count)]).round()
    to_middle = np.array([NODES[0] // 4, NODES[1] // 4, 0])
    return np.asarray(SPACING * (nodes + (to_middle + OFF_NODE)))


def error_of(tables: Array, shots: Array, measure: str = "from the closed form") -> Error:
    """At every node, for a few shots. Rays are arcs of circles."""
    x, y, z = np.ix_(*(SPACING * np.arange(count) for count in NODES))
    height = AT_SURFACE / GRADIENT  # of the arcs' centres above the surface
    errors = []
    for shot in spread_over(len(shots), accuracy.TABLE_SHOTS):
        offset = np.hypot(x - shots[shot, 0], y - shots[shot, 1])
        start, end = height + shots[shot, 2], height + z
        exact = np.arccosh(1 + (offset**2 + (end - start) ** 2) / (2 * start * end)) / GRADIENT
        errors.append(1e3 * (tables[shot].reshape(NODES) - exact))
    return accuracy.summary(measure, "ms", np.array(errors))


def table_row(case: str, timing: Timing, tables: Array, shots: Array) -> Row:
    size = " x ".join(map(str, [len(shots), *NODES]))
    note = f"{timing.seconds / len(shots):.3g} s a table"
    return Row(case, f"{size} nodes", len(shots), "tables", timing, [error_of(tables, shots)], note)


def eikonal3d(bench: Bench) -> Iterator[Row]:
    shots = shot_places(bench.shots(cuda=32, per_thread=1))
    box = {axis: [0, size] for axis, size in zip("xyz", EXTENT, strict=True)}
    nodes = {axis: evenly(0, size, count) for axis, size, count in zip("xyz", EXTENT, NODES, strict=True)}
    survey = {
        "model": box | {"vp": {"value": AT_SURFACE, "gradient": {"z": GRADIENT}}},
        "shots": dict(zip("xyz", shots.T.tolist(), strict=True)),
        "trace": {"spacing": SPACING},
        "output": {"tables": nodes | {"method": "eikonal"}, "paths": False, "model": False},
    }
    with bench.timed(survey) as (timing, result):
        yield table_row("eikonal3d", timing, result["tables/first/t"], shots)


def fast_marcher(bench: Bench, case: str, module: str) -> Row:
    if not fast_marching.is_installed(module):
        return Row(case, note=NOT_INSTALLED)
    shots = shot_places(1)
    vp = np.broadcast_to(AT_SURFACE + GRADIENT * SPACING * np.arange(NODES[2]), NODES)
    tables = fast_marching.solve(bench, module, vp, EXTENT, NODES, shots)
    row = table_row(case, tables.timing, tables.times, shots)
    if tables.moved_shots is not None:
        row.errors.append(error_of(tables.times, tables.moved_shots, "from the moved shot"))
    return replace(row, note=f"one core; {row.note}")


def scikit_fmm3d(bench: Bench) -> Iterator[Row]:
    yield fast_marcher(bench, "scikit-fmm3d", "skfmm")


def eikonalfm3d(bench: Bench) -> Iterator[Row]:
    yield fast_marcher(bench, "eikonalfm3d", "eikonalfm")
