"""What a user might pick instead. Each is handed the model already smoothed, which spares it that time."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from . import accuracy, process, products
from .bench import STEP, Bench
from .model import Array
from .process import Timing
from .rays import FAN, MAX_TIME, WIDEST_ANGLE, fan_survey
from .report import NOT_INSTALLED, Row


def time_program(bench: Bench, program: str, settings: dict[str, object], stdin: Path) -> Timing:
    command = [Path(program).absolute(), *(f"{key}={value}" for key, value in settings.items())]
    return process.median_run(lambda: process.run(command, bench.folder, stdin), bench.options.repeats)


def ends_row(bench: Bench, case: str, timing: Timing, ends: Array, note: str) -> Row:
    """`ends` has a row of t, x, z for each ray of a `fan_survey`; t may be NaN if it ran out of time."""
    shots = len(ends) // FAN
    sample = accuracy.sample_rays(bench, fan_survey(bench, shots), shots)
    steps = float(np.nan_to_num(ends[:, 0], nan=MAX_TIME).sum(dtype=float)) / STEP
    errors = accuracy.overshot_end_errors(bench, sample, ends)
    return Row(case, f"{shots} x {FAN} rays", steps, "steps", timing, errors, note)


def write_rsf(header: Path, values: Array, spacing: float = 1) -> Path:
    data = header.with_suffix(".f32")
    values.astype("f4").tofile(data)
    n2, n1 = values.shape
    header.write_text(f'n1={n1} n2={n2} d1={spacing} d2={spacing} data_format="native_float" in="{data}"\n')
    return header


def run_sfrays2(bench: Bench, program: str, shots: int, flags: dict[str, object]) -> tuple[Timing, Array]:
    model = write_rsf(bench.folder / "model.rsf", bench.smoothed_model(), bench.model.spacing)
    places = np.column_stack([np.zeros(shots), bench.model.shot_x(shots)])
    fan = {"nr": FAN, "a0": 180 + WIDEST_ANGLE, "amax": 180 - WIDEST_ANGLE}  # its angle is 180 less ours
    files = {"shotfile": write_rsf(bench.folder / "shots.rsf", places).name, "--out": "escapes.f32"}
    settings = {"nt": round(MAX_TIME / STEP), "dt": STEP, "escvar": "y", "verb": "n"}
    timing = time_program(bench, program, {**fan, **files, **settings, **flags}, model)
    z, x, t, _ = np.fromfile(bench.folder / "escapes.f32", "f4").reshape(-1, 4).T
    t[t == 0] = np.nan  # for a ray that never leaves, it gives the start
    return timing, np.column_stack([t, x, z])


def sfrays2(bench: Bench) -> Iterator[Row]:
    program = shutil.which("sfrays2")
    if not program:
        yield Row("sfrays2", note=NOT_INSTALLED)
        return
    variants: Sequence[tuple[str, int, dict[str, object]]] = [
        ("sfrays2 sym=n order=0", 4, {"sym": "n", "order": 0}),
        ("sfrays2, cubic default", 1, {}),
    ]
    for case, shots, flags in variants:
        yield ends_row(bench, case, *run_sfrays2(bench, program, bench.scaled(shots), flags), "one core")


def rayt2d(bench: Bench) -> Iterator[Row]:
    """Its own step, ray spacing and eikonal fill, with the fan and aperture opened to cover the table."""
    program = shutil.which("rayt2d")
    if not program:
        yield Row("rayt2d", note=NOT_INSTALLED)
        return
    model, shots, step = bench.model, bench.scaled(32), 0.008
    nx, nz = products.TABLE_NX, products.TABLE_NZ
    velocities, x = bench.folder / "velocities.f32", model.shot_x(shots)
    bench.smoothed_model().tofile(velocities)
    inside = 1 - 1e-6  # it refuses a table that rounding puts past the model's edge
    settings: dict[str, object] = {
        **{"nx": model.nx, "nz": model.nz, "dx": model.spacing, "dz": model.spacing},
        **{
            "nxo": nx,
            "nzo": nz,
            "dxo": inside * model.width / (nx - 1),
            "dzo": inside * model.depth / (nz - 1),
        },
        **{"nxs": shots, "fxs": x[0], "dxs": x[1] - x[0] if shots > 1 else model.spacing},
        **{"dt": step, "nt": round(products.MAX_TIME / step) + 1, "tfile": "tables.f32"},
        **{"fa": -90, "da": 2, "na": 91, "amax": 180, "aperx": model.width},
    }
    timing = time_program(bench, program, settings, velocities)
    times = np.fromfile(bench.folder / "tables.f32", "f4").reshape(shots, nx, nz)
    row = products.table_row(bench, "rayt2d", timing, np.where(times <= products.MAX_TIME, times, np.nan))
    yield replace(row, note=f"one core; {row.note}")


def diffrax(bench: Bench) -> Iterator[Row]:
    """In a process of its own, which has let go of the GPU before anything else is timed."""
    if not process.can_import("diffrax", "scipy"):
        yield Row("diffrax", note=NOT_INSTALLED)
        return
    shots = bench.shots(cuda=250, per_thread=1)
    job, answer = bench.folder / "job.npz", bench.folder / "ends.npz"
    x, angle = np.meshgrid(
        bench.model.shot_x(shots), np.linspace(-WIDEST_ANGLE, WIDEST_ANGLE, FAN), indexing="ij"
    )
    vp, spacing = bench.smoothed_model(), bench.model.spacing
    np.savez(job, vp=vp, spacing=spacing, x=x.ravel(), angle=angle.ravel(), step=STEP, max_time=MAX_TIME)
    timing = process.run_script("with_diffrax.py", [bench.options.backend, job, answer], bench.folder)
    with np.load(answer) as saved:
        timing = replace(timing, kernel_seconds=float(saved["seconds"]))
        yield ends_row(bench, "diffrax", timing, saved["ends"], "the whole includes compiling")
