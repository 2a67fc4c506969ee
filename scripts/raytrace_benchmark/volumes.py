"""The cases in 3-D that trace rays, in the benchmark's section bent into a volume."""

from collections.abc import Iterator

import numpy as np

from . import accuracy
from .bench import STEP, Bench, evenly, spread_over
from .model import Array, Section, midpoints, within_margins
from .rays import MAX_TIME, WIDEST_ANGLE, useful_steps
from .report import Error, Row

# In the section's width and spacing, so that Marmousi gives 10 x 8 x 3 km on nodes 25 m apart.
LENGTH, BREADTH, SPACING = 5 / 6, 2 / 3, 10 / 3
ANGLES, AZIMUTHS = 256, 64
SAMPLED_ANGLES, SAMPLED_AZIMUTHS = 16, 8
SOLVER_ERROR = 0.005  # s, at most. A ray is rightly later where the first break is no ray
GOLDEN = (5**0.5 - 1) / 2


def resampled(values: Array, places: Array) -> Array:
    """Along the first axis, by cubics through four nodes. Straight lines would leave kinks."""
    first = np.clip(np.floor(places).astype(int) - 1, 0, len(values) - 4)
    weights = [np.prod([(places - first - k) / (j - k) for k in range(4) if k != j], 0) for j in range(4)]
    return np.asarray(sum(weight[:, None] * values[first + j] for j, weight in enumerate(weights)))


def scattered_shots(count: int, length: float, breadth: float) -> Section:
    """On the surface, evenly over the map whatever their number: y goes by the golden ratio."""
    x = within_margins(length, midpoints(count))
    y = within_margins(breadth, (0.5 + GOLDEN * np.arange(count)) % 1)
    return {"x": x.tolist(), "y": y.tolist(), "z": 0}


def some_of(shots: Section, chosen: Array) -> Section:
    return shots | {axis: [shots[axis][i] for i in chosen] for axis in "xy"}


class BentVolume:
    """The smoothed section, slid along x by a curve in y, so that rays leave their planes."""

    def __init__(self, bench: Bench) -> None:
        model = bench.model
        self.spacing = SPACING * model.spacing
        sizes = (LENGTH * model.width, BREADTH * model.width, model.depth)
        x, y, z = (self.spacing * np.arange(int(size / self.spacing + 1e-6) + 1) for size in sizes)
        self.lines = {"x": x, "y": y, "z": z}
        self.file = bench.folder / "volume.f32"
        if self.file.exists():
            return
        section = resampled(bench.smoothed_model().T, z / model.spacing).T
        slides = 0.15 * y + 0.025 * model.width * (1 + np.sin(2 * np.pi * y / (5 / 12 * model.width)))
        planes = [resampled(section, (x + slide) / model.spacing).astype("<f4") for slide in slides]
        np.stack(planes, axis=1).tofile(self.file)

    def survey(self, shots: int, **products: object) -> Section:
        shape = {axis: len(line) for axis, line in self.lines.items()}
        vp = {"file": str(self.file), "shape": shape, "spacing": self.spacing, "interpolation": "bspline"}
        return {
            "model": {"vp": vp},
            "shots": scattered_shots(shots, self.lines["x"][-1], self.lines["y"][-1]),
            "trace": {"max_time": MAX_TIME, "step": STEP},
            "output": {"paths": False, "model": False} | products,
        }

    def every_other_node(self) -> Section:
        return {axis: evenly(0, line[::2][-1], len(line[::2])) for axis, line in self.lines.items()}


def ends3d(bench: Bench) -> Iterator[Row]:
    shots = bench.shots(cuda=256, per_thread=2)
    angles, azimuths = np.linspace(0, WIDEST_ANGLE, ANGLES), 360 * np.arange(AZIMUTHS) / AZIMUTHS
    survey = BentVolume(bench).survey(shots) | {"angles": angles.tolist(), "azimuths": azimuths.tolist()}
    some_shots = spread_over(shots, accuracy.SAMPLED_SHOTS)
    some_angles, some_azimuths = spread_over(ANGLES, SAMPLED_ANGLES), spread_over(AZIMUTHS, SAMPLED_AZIMUTHS)
    rows = np.ravel_multi_index(
        np.ix_(some_shots, some_azimuths, some_angles), (shots, AZIMUTHS, ANGLES)
    ).ravel()
    sample = survey | {
        "shots": some_of(survey["shots"], some_shots),
        "angles": angles[some_angles].tolist(),
        "azimuths": azimuths[some_azimuths].tolist(),
    }
    with bench.timed(survey) as (timing, result), bench.reference(sample) as exact:
        misses = [result[f"rays/{axis}"][rows] - exact[f"rays/{axis}"][:] for axis in "xyz"]
        error = accuracy.summary("ends", "m", np.linalg.norm(misses, axis=0))
        yield Row(
            "ends3d", f"{shots} x {ANGLES * AZIMUTHS} rays", useful_steps(result), "steps", timing, [error]
        )


def tables3d(bench: Bench) -> Iterator[Row]:
    """The eikonal solver is the check, as it shares nothing with the search but the model."""
    shots, volume = bench.shots(cuda=16, per_thread=1), BentVolume(bench)
    nodes = volume.every_other_node()
    survey = volume.survey(shots, tables=nodes)
    checked = spread_over(shots, accuracy.TABLE_SHOTS)
    by_solver = volume.survey(shots, tables=nodes | {"method": "eikonal"})
    by_solver |= {"shots": some_of(survey["shots"], checked), "trace": {"spacing": volume.spacing}}
    with bench.timed(survey) as (timing, result), bench.untimed(by_solver) as solved:
        times, counts = result["tables/first/t"][checked], result["tables/count"][checked]
        least = solved["tables/first/t"][:]
    errors = accuracy.time_errors("from least times", times, np.where(least < MAX_TIME, least, np.nan))
    sides = {"late": times > least + SOLVER_ERROR, "early": times < least - SOLVER_ERROR}
    shares = {side: 100 * float(np.mean(is_off)) for side, is_off in sides.items()}
    errors.append(Error(f"over {1e3 * SOLVER_ERROR:g} ms", "%", shares))
    size = " x ".join(map(str, [shots, *times.shape[-3:]]))
    several = 100 * np.mean(counts > 1)
    note = f"{timing.seconds / shots:.3g} s a table; {several:.2g}% of nodes with several arrivals"
    yield Row("tables3d", f"{size} nodes", shots, "tables", timing, errors, note)
