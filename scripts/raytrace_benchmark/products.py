"""The cases that search for arrivals."""

from collections.abc import Iterator

import numpy as np

from . import accuracy
from .bench import Bench, evenly, spread_over
from .model import Array, Section
from .process import Timing
from .report import Error, Row

TABLE_NX, TABLE_NZ = 401, 101
RECEIVERS = 500
COUNTED_SHOTS = 20  # whose empty nodes are counted
MAX_TIME = 6  # s

# The search refines the fan by itself; more angles would only add rows to /rays.
DOWNWARD = evenly(-90, 90, 19)


def table_survey(bench: Bench, shots: int) -> Section:
    nodes = {"x": evenly(0, bench.model.width, TABLE_NX), "z": evenly(0, bench.model.depth, TABLE_NZ)}
    return bench.survey(shots, DOWNWARD, MAX_TIME, tables=nodes)


def table_errors(bench: Bench, times: Array, shot_x: Array, measure: str) -> list[Error]:
    return accuracy.table_errors(bench, table_survey(bench, len(times)), times, shot_x, measure)


def table_row(bench: Bench, case: str, timing: Timing, times: Array) -> Row:
    shots = len(times)
    errors = table_errors(bench, times, bench.model.shot_x(shots), "from two-point times")
    empty = np.mean([np.isnan(times[shot]).mean() for shot in spread_over(shots, COUNTED_SHOTS)])
    note = f"{1e3 * timing.seconds / shots:.3g} ms a table; {100 * empty:.2g}% of nodes empty"
    return Row(case, f"{shots} x {TABLE_NX} x {TABLE_NZ} nodes", shots, "tables", timing, errors, note)


def tables(bench: Bench) -> Iterator[Row]:
    with bench.timed(table_survey(bench, bench.shots(cuda=1000, per_thread=6))) as (timing, result):
        yield table_row(bench, "tables", timing, result["tables/first/t"])


def arrivals(bench: Bench) -> Iterator[Row]:
    shots, model = bench.shots(cuda=100, per_thread=1), bench.model
    survey = bench.survey(shots, DOWNWARD, MAX_TIME, arrivals=True)
    survey["receivers"] = {"x": evenly(0, model.width, RECEIVERS), "z": model.depth / 2}
    with bench.timed(survey) as (timing, result):
        count, errors = len(result["arrivals/t"]), accuracy.arrival_errors(bench, survey, result)
        note = f"{count} arrivals; {np.isnan(accuracy.first_times(result)).sum()} pairs with none"
    yield Row("arrivals", f"{shots} x {RECEIVERS} pairs", count, "arrivals", timing, errors, note)
