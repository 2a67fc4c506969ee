"""The cases that invert picks: many made in the model, and a field line beside pyGIMLi."""

from collections.abc import Iterator

import h5py
import numpy as np

from . import process
from .bench import Bench, evenly
from .model import Array, Section
from .process import Timing
from .products import RECEIVERS
from .report import NOT_INSTALLED, Error, Row, rounded

ITERATIONS = 10
NOISE = 0.002  # s
FIELD_ERROR = 0.0005  # s
FIELD_BOUNDS = [100, 6000]  # m/s
NO_PICKS = "needs --picks"


def residual_error(rms: float) -> Error:
    return Error("residuals", "ms", {"RMS": 1e3 * rms}, digits=3)


def make_picks(bench: Bench, stations: Section) -> Section:
    """First breaks in the model, on the solver's default lattice, with noise."""
    truth = {"model": {"vp": bench.model.vp}, "output": {"arrivals": {"method": "eikonal"}, "model": False}}
    with bench.untimed(truth | stations) as result:
        shot, receiver, t = (result["arrivals"][name][:] for name in ("shot", "receiver", "t"))
    noisy = abs(t + np.random.default_rng(1).normal(0, NOISE, len(t)))
    return bench.write_picks(shot, receiver, noisy, error=NOISE)


def model_error(bench: Bench, result: h5py.File, start: Section) -> Error:
    """Over the top third, which rays from the surface cover."""
    x, z, found = (result["model"][name][:] for name in ("x", "z", "vp"))
    nodes = [np.round(axis / bench.model.spacing).astype(int) for axis in (x, z)]
    true, shallow = bench.smoothed_model()[np.ix_(*nodes)], z <= bench.model.depth / 3
    models = {"start": start["value"] + start["gradient"]["z"] * z, "end": found}
    shares = {name: np.sqrt(np.mean((vp / true - 1)[:, shallow] ** 2)) for name, vp in models.items()}
    return Error("vp of the top third", "%", {name: 100 * float(share) for name, share in shares.items()})


def tomography(bench: Bench) -> Iterator[Row]:
    """From a constant gradient. The target is out of reach, so that every iteration is made."""
    model, shots = bench.model, bench.shots(cuda=100, per_thread=8)
    x = model.shot_x(shots)
    stations = {
        "shots": {"x": x.tolist(), "z": 0},
        "receivers": {"x": evenly(0, model.width, RECEIVERS), "z": 0},
    }
    start = {"value": 1500, "gradient": {"z": 0.8}}
    survey = stations | {
        "model": {"x": [0, model.width], "z": [0, model.depth], "vp": start},
        "picks": make_picks(bench, stations),
        "invert": {"iterations": ITERATIONS, "chi2": 0.5},
    }
    with bench.timed(survey, "invert") as (timing, result):
        rms, chi2 = result["inversion/rms"][:], result["inversion/chi2"][:]
        errors = [residual_error(rms[-1]), model_error(bench, result, start)]
    note = f"{len(rms) - 1} iterations; chi2 from {rounded(chi2[0], 3)} to {rounded(chi2[-1], 3)}"
    yield Row("tomography", f"{shots} x {RECEIVERS} picks", shots * RECEIVERS, "picks", timing, errors, note)


def field_row(case: str, timing: Timing, picks: int, rms: float, iterations: int) -> Row:
    note = f"{timing.cpu_seconds:.2f} s of CPU time; {iterations} iterations"
    return Row(case, f"{picks} picks", picks, "picks", timing, [residual_error(rms)], note)


def receivers_of(bench: Bench, picks: Section) -> tuple[Array, Array]:
    """x and z. The program reads the file, in a model large enough to hold any field line."""
    model = {"x": [-1e4, 1e4], "z": [-1e4, 1e4], "vp": 1000}
    with bench.untimed(
        {"model": model, "picks": picks, "output": {"arrivals": {"method": "eikonal"}}}
    ) as result:
        return result["receivers/x"][:], result["receivers/z"][:]


def field_line(bench: Bench) -> Iterator[Row]:
    """On one core. The model reaches a third of the line's length below it, as pyGIMLi's does."""
    if not bench.options.picks:
        yield Row("field", note=NO_PICKS)
        return
    picks = {"file": str(bench.options.picks.resolve()), "error": FIELD_ERROR}
    bench = bench.on_cpu(threads=1)
    x, z = receivers_of(bench, picks)
    margin, vp = np.ptp(x) / 40, {"value": 500, "gradient": {"z": 200}, "at": "top"}
    extent = {"x": [x.min() - margin, x.max() + margin], "z": [z.min(), z.max() + np.ptp(x) / 3]}
    model = extent | {"layers": [{"top": "stations", "vp": vp}]}
    survey = {"model": model, "picks": picks, "invert": {"bounds": FIELD_BOUNDS}}
    with bench.timed(survey, "invert") as (timing, result):
        rms = result["inversion/rms"][:]
        yield field_row("field", timing, len(result["residuals/t"]), rms[-1], len(rms) - 1)


def pygimli(bench: Bench) -> Iterator[Row]:
    if not bench.options.picks or not process.can_import("pygimli"):
        yield Row("pygimli", note=NOT_INSTALLED if bench.options.picks else NO_PICKS)
        return
    answer = bench.folder / "residuals.npz"
    timing = process.run_script(
        "with_pygimli.py", [bench.options.picks.resolve(), FIELD_ERROR, answer], bench.folder
    )
    with np.load(answer) as saved:
        residuals, iterations = saved["residuals"], int(saved["iterations"])
    yield field_row("pygimli", timing, len(residuals), float(np.sqrt(np.mean(residuals**2))), iterations)
