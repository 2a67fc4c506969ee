"""The measures of error. Each takes a sample of a timed run's own output and traces it again, better."""

from dataclasses import dataclass

import h5py
import numpy as np

from .bench import Bench, spread_over
from .model import Array, Section
from .process import Failure
from .report import Error

SAMPLED_SHOTS, SAMPLED_ANGLES = 4, 128
TABLE_SHOTS, TABLE_NODES = 2, 200
SWAPPED_SHOTS, SWAPPED_RECEIVERS = 50, 4  # each such receiver costs a search of its own


def summary(measure: str, unit: str, errors: Array) -> Error:
    """Rays in a rough model are chaotic, so the largest error says little without the median."""
    if errors.size == 0:
        raise Failure(f"nothing to compare for the error in {measure}")
    median, most, largest = np.percentile(np.abs(errors), [50, 99, 100]).tolist()
    return Error(measure, unit, {"median": median, "99%": most, "max": largest})


def positions(group: h5py.Group, rows: Array | slice = slice(None), prefix: str = "") -> Array:
    """x + iz, so that abs() is a length."""
    return np.asarray(group[f"{prefix}x"][rows].astype(float) + 1j * group[f"{prefix}z"][rows].astype(float))


@dataclass(frozen=True)
class RaySample:
    """Some rays of a survey: their rows in its result, and a survey of them alone."""

    rows: Array
    survey: Section


def sample_rays(bench: Bench, survey: Section, shots: int) -> RaySample:
    fan, phases = survey["angles"], len(survey.get("phases", ["P"]))
    some_shots, some_angles = spread_over(shots, SAMPLED_SHOTS), spread_over(fan["count"], SAMPLED_ANGLES)
    fans = np.add.outer(some_shots * phases, np.arange(phases))
    rows = np.add.outer(fans * fan["count"], some_angles)
    alone = {
        "shots": {"x": bench.model.shot_x(shots)[some_shots].tolist(), "z": 0},
        "angles": np.linspace(fan["from"], fan["to"], fan["count"])[some_angles].tolist(),
    }
    return RaySample(rows.ravel(), survey | alone)


def end_error(bench: Bench, sample: RaySample, result: h5py.File) -> Error:
    with bench.reference(sample.survey) as exact:
        return summary("ends", "m", positions(result["rays"], sample.rows) - positions(exact["rays"]))


def overshot_end_errors(bench: Bench, sample: RaySample, ends: Array) -> list[Error]:
    """For a tracer that stops at its first step past the edge; `ends` has rows of t, x, z, or of NaN.
    The second measure forgives the overshoot: it carries the exact ray straight on to the same time."""
    t, x, z = ends[sample.rows].T
    with bench.reference(sample.survey) as exact:
        miss = x + 1j * z - positions(exact["rays"])
        overshoot = (t - exact["rays/t"][:]) / positions(exact["rays"], prefix="p").conj()  # v = p / |p|^2
    known = np.isfinite(t)
    return [summary("ends", "m", miss[known]), summary("at equal times", "m", (miss - overshoot)[known])]


def paths_of(result: h5py.File, rows: Array | slice = slice(None)) -> list[tuple[Array, Array]]:
    """The times and positions along each ray."""
    samples = {name: result["paths"][name] for name in "txz"}  # held open, to keep their chunks cached
    starts, counts = result["rays/path_start"][rows], result["rays/path_count"][rows]
    slices = [slice(int(start), int(start) + int(count)) for start, count in zip(starts, counts, strict=True)]
    return [(samples["t"][part], positions(samples, part)) for part in slices]


def sample_error(bench: Bench, sample: RaySample, result: h5py.File) -> Error:
    with bench.reference(sample.survey) as exact:
        pairs = zip(paths_of(result, sample.rows), paths_of(exact), strict=True)
    errors = []
    for (_, ours), (_, true) in pairs:
        shared = min(len(ours), len(true)) - 1  # all but the last lie at multiples of the interval
        errors.append(ours[:shared] - true[:shared])
    return summary("samples", "m", np.concatenate(errors))


def distance_from_polyline(times: Array, points: Array, corner_times: Array, corners: Array) -> Array:
    """From each point to the segment that spans its time."""
    segment = np.searchsorted(corner_times[1:-1], times)
    offset, chord = points - corners[segment], np.diff(corners)[segment]
    along = np.divide(offset, chord, out=np.zeros_like(offset), where=chord != 0).real
    return np.asarray(np.abs(offset - np.clip(along, 0, 1) * chord))


def thinning_error(bench: Bench, sample: RaySample, result: h5py.File) -> Error:
    """Against every step of the same rays, on the same backend, so that only the thinning differs."""
    with bench.untimed(sample.survey | {"output": {"paths": True, "model": False}}) as dense:
        pairs = zip(paths_of(dense), paths_of(result, sample.rows), strict=True)
    errors = [distance_from_polyline(*every, *kept) for every, kept in pairs]
    return summary("from dense paths", "m", np.concatenate(errors))


def first_times(result: h5py.File) -> Array:
    """(shot, receiver), NaN where no ray arrives."""
    times = np.full((len(result["shots/x"]), len(result["receivers/x"])), np.nan)
    np.fmin.at(times, (result["arrivals/shot"][:], result["arrivals/receiver"][:]), result["arrivals/t"][:])
    return times


def time_errors(measure: str, times: Array, exact: Array) -> list[Error]:
    """A time that only one of the two has is counted, not dropped."""
    differences = 1e3 * (times - exact)
    unmatched = 100 * float(np.mean(np.isnan(times) != np.isnan(exact)))
    return [
        summary(measure, "ms", differences[np.isfinite(differences)]),
        Error("times", "%", {"unmatched": unmatched}),
    ]


def table_errors(bench: Bench, survey: Section, tables: Array, shot_x: Array, measure: str) -> list[Error]:
    """Against two-point rays to some nodes. `tables` is (shot, [phase,] x, z), in memory or on disk."""
    some_shots, (nx, nz) = spread_over(len(tables), TABLE_SHOTS), tables.shape[-2:]
    ix, iz = np.random.default_rng(1).integers(0, (nx, nz), (TABLE_NODES, 2)).T
    model = bench.model
    two_point = {
        "shots": {"x": shot_x[some_shots].tolist(), "z": 0},
        "receivers": {
            "x": (model.width * ix / (nx - 1)).tolist(),
            "z": (model.depth * iz / (nz - 1)).tolist(),
        },
        "output": {"arrivals": {"keep": "first"}, "model": False},
    }
    times = np.array([tables[shot].reshape(nx, nz)[ix, iz] for shot in some_shots])
    with bench.reference(survey | two_point) as exact:
        return time_errors(measure, times, first_times(exact))


def arrival_errors(bench: Bench, survey: Section, result: h5py.File) -> list[Error]:
    """How far rays miss their receivers, and how first arrivals change when shot and receiver swap."""
    shots, receivers = positions(result["shots"]), positions(result["receivers"])
    some_shots = spread_over(len(shots), SWAPPED_SHOTS)
    some_receivers = spread_over(len(receivers), SWAPPED_RECEIVERS + 2)[
        1:-1
    ]  # not those on the model's sides
    swapped = {
        name: [{"x": point.real, "z": point.imag} for point in points]
        for name, points in (("shots", receivers[some_receivers]), ("receivers", shots[some_shots]))
    }
    whole_circle = {key: value for key, value in survey.items() if key != "angles"}
    with bench.on_cpu(bench.options.threads).untimed(whole_circle | swapped) as back:
        forth = first_times(result)[np.ix_(some_shots, some_receivers)]
        reciprocity = time_errors("reciprocity", forth, first_times(back).T)
    return [summary("miss", "m", result["arrivals/miss"][:]), *reciprocity]
