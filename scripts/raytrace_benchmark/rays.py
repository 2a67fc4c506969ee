"""The cases that shoot fans of rays."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import h5py

from . import accuracy, process
from .bench import STEP, Bench, evenly
from .model import Section, layered
from .report import Error, Row, megabytes

FAN = 4096
WIDEST_ANGLE = 80  # degrees
MAX_TIME = 4  # s

Measure = Callable[[Bench, accuracy.RaySample, h5py.File], Error]


def fan_survey(bench: Bench, shots: int, fan: int = FAN, **products: object) -> Section:
    return bench.survey(shots, evenly(-WIDEST_ANGLE, WIDEST_ANGLE, fan), MAX_TIME, **products)


def useful_steps(result: h5py.File) -> float:
    """Traveltime over the step. The file's own count would also credit steps that were taken twice."""
    times, block = result["rays/t"], 1 << 24
    return sum(float(times[at : at + block].sum(dtype=float)) for at in range(0, len(times), block)) / STEP


def row_and_bytes(bench: Bench, case: str, survey: Section, measure: Measure) -> tuple[Row, int]:
    """Times a survey. The bytes are those of its result."""
    with bench.timed(survey) as (timing, result):
        shots = len(result["shots/x"])
        size = f"{shots} x {len(result['rays/t']) // shots} rays"
        error = measure(bench, accuracy.sample_rays(bench, survey, shots), result)
        written = Path(result.filename).stat().st_size
        note = f"{megabytes(written)} written"
        return Row(case, size, useful_steps(result), "steps", timing, [error], note), written


def trace(bench: Bench, case: str, survey: Section, measure: Measure = accuracy.end_error) -> Row:
    return row_and_bytes(bench, case, survey, measure)[0]


def ends(bench: Bench) -> Iterator[Row]:
    yield trace(bench, "ends", fan_survey(bench, bench.shots(cuda=1000, per_thread=8)))


def double(bench: Bench) -> Iterator[Row]:
    survey = fan_survey(bench, bench.shots(cuda=1000, per_thread=4))
    survey["trace"]["precision"] = "double"
    yield trace(bench, "double", survey)


def narrow(bench: Bench) -> Iterator[Row]:
    yield trace(bench, "narrow", fan_survey(bench, bench.shots(cuda=16000, per_thread=96), fan=256))


def paths(bench: Bench) -> Iterator[Row]:
    survey = fan_survey(bench, bench.shots(cuda=16, per_thread=2), paths={"interval": STEP})
    row, written = row_and_bytes(bench, "paths", survey, accuracy.sample_error)
    timing = process.median_run(lambda: process.plain_write(written, bench.folder), bench.options.repeats)
    plain = Row("plain write", megabytes(written), written / 1e9, "GB", timing, note="with fsync")
    streamed = replace(row, work=plain.work, unit=plain.unit)
    yield replace(streamed, note=f"{streamed.speed_over(plain):.2f} of the plain write's rate")
    yield plain


def thinned(bench: Bench) -> Iterator[Row]:
    survey = fan_survey(bench, bench.shots(cuda=200, per_thread=2), paths={"tolerance": 1})
    yield trace(bench, "thinned", survey, accuracy.thinning_error)


def layers(bench: Bench) -> Iterator[Row]:
    """The fan is narrower than the others', so that most rays come back from their reflectors."""
    survey = bench.survey(bench.shots(cuda=100, per_thread=1), evenly(-30, 30, FAN), MAX_TIME)
    yield trace(bench, "layers", survey | layered(bench.model, interfaces=10))


def anisotropic_survey(bench: Bench, shots: int, **more: object) -> Section:
    survey = fan_survey(bench, shots)
    survey["model"] |= {"vs": 0, "epsilon": {"value": 0.05, "gradient": {"z": 5e-5}}, "delta": 0.05} | more
    return survey


def vti(bench: Bench) -> Iterator[Row]:
    yield trace(bench, "vti", anisotropic_survey(bench, bench.shots(cuda=1000, per_thread=4)))


def tti(bench: Bench) -> Iterator[Row]:
    tilt = {"value": -20, "gradient": {"x": 40 / bench.model.width}}
    yield trace(bench, "tti", anisotropic_survey(bench, bench.shots(cuda=100, per_thread=1), tilt=tilt))


def threads(bench: Bench) -> Iterator[Row]:
    """Each thread gets the same work, so that start-up weighs the same in both rows."""
    rows = []
    for count in sorted({1, bench.options.threads}):
        survey = fan_survey(bench, count * bench.scaled(8))
        rows.append(trace(bench.on_cpu(count), f"threads: {count}", survey))
        yield replace(rows[-1], note=f"{rows[-1].speed_over(rows[0]):.1f} times one thread's rate")
