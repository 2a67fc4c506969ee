"""Single rays against closed forms: where they end, how they are sampled, and what must not change them."""

import numpy as np
import pytest

from harness import assert_identical, evenly, raytrace, small_survey, trace
from scenes import box, graded, layered, parabola, phase, points
from theory import assert_close
from tolerances import CELL_LENGTH, FLOAT32_PLACE, FLOAT32_SHARE, FLOAT32_TIME

pytestmark = pytest.mark.usefixtures("backend")

# Shares of the model's width or of the slowness: float32 rounding, and the error of 4 ms steps.
ARC_SINGLE, ARC_DOUBLE = 2e-6, 1e-9
ARC_PLACE = 2e-3  # metres: several float32 roundings of a position of some km, and no more
GRAZING_PLACE = 5e-3  # metres: those and the error of 50 ms steps
LARGE_GRID_PLACE = 0.05  # metres: its nodes are float32, and their rounding makes slopes across 1 m cells
ORDER_SHARE = 0.1  # what the terms of higher order add to a ratio of errors
SAMPLE_TIME_SHARE = 2e-7  # the float32 roundings of the interval and of its multiple
# Seconds and metres. Fused operations round differently, and a rough model amplifies that.
BACKENDS_DIFFER = {
    "rays/t": 1e-5,
    "rays/x": 0.02,
    "arrivals/t": 1e-6,
    "tables/first/t": 1e-5,
    "illumination/length": 0.5,
}

precisions = pytest.mark.parametrize("precision", ["single", "double"])

ALL_FIELDS = ["t", "x", "z", "px", "pz"]
BUMPY = box({"formula": "1800 + 0.7*z + 90*sin(x/170)*cos(z/130)", "spacing": 20})
TWO_LAYERS = layered(
    {"name": "cover", "vp": graded(1500, 1)},
    {"name": "rock", "top": parabola(400, 1e-4, reach=2000), "vp": graded(2200, 2, at="top")},
    x=(0, 2000),
    z=(0, 1000),
)
rough_models = pytest.mark.parametrize("model", [BUMPY, TWO_LAYERS], ids=["grid", "layers"])


def shoot(model, shots, angles, paths=True, flags=(), **settings):
    survey = small_survey(model=model, shots=shots, angles=angles, output={"paths": paths, "model": False})
    survey["trace"] |= settings
    return trace(survey, *flags)


def arc(degrees, t, v0=1500, gradient=0.6):
    """The ray from the origin where v = v0 + gradient z. Its tan(angle / 2) grows as exp(gradient t)."""
    start = np.radians(degrees)
    p = np.sin(start) / v0
    angle = 2 * np.arctan(np.tan(start / 2) * np.exp(gradient * np.asarray(t, dtype=float)))
    return {
        "x": (np.cos(start) - np.cos(angle)) / (p * gradient),
        "z": (np.sin(angle) - np.sin(start)) / (p * gradient),
        "px": p + 0 * angle,
        "pz": p / np.tan(angle),
    }


def miss(result, shot=(0, 0)):
    """How far each ray of a gradient survey ends from its arc."""
    wanted = arc(result["rays/angle"], result["rays/t"])
    return np.hypot(result["rays/x"] - shot[0] - wanted["x"], result["rays/z"] - shot[1] - wanted["z"])


@pytest.mark.parametrize(("precision", "share"), [("single", ARC_SINGLE), ("double", ARC_DOUBLE)])
@pytest.mark.parametrize(("units", "metres"), [("m", 1), ("km", 1000), ("ft", 0.3048)])
def test_every_sample_in_a_gradient_lies_on_its_arc(precision, share, units, metres):
    model = box(graded(1500 / metres, 0.6), x=(-1000 / metres, 3000 / metres), z=(0, 1000 / metres))
    angles = [-70, -25, 10, 50, 75]
    paths = {"interval": 0.0017, "fields": ALL_FIELDS}
    result = shoot(model, points(0, 0), angles, paths, ["--set", f"units={units}"], precision=precision)
    assert list(result.statuses) == ["left", "bottom", "bottom", "right", "top"]
    for ray, angle in enumerate(angles):
        path = result.samples(ray)
        wanted = arc(angle, path["t"])
        for position, slowness in (("x", "px"), ("z", "pz")):
            assert_close(path[position] * metres, wanted[position], within=share * 4000)
            assert_close(path[slowness] / metres, wanted[slowness], within=share / 1500)
        assert [path[name][-1] for name in ALL_FIELDS] == [result[f"rays/{name}"][ray] for name in ALL_FIELDS]


def test_halving_the_step_divides_the_error_by_sixteen():
    model = box(graded(1500, 0.6), x=(0, 9000), z=(0, 9000))
    runs = [
        shoot(model, points(0, 0), [20, 35], False, step=step, max_time=2, precision="double")
        for step in (0.1, 0.05, 0.025)
    ]
    errors = np.array([miss(result) for result in runs])
    assert_close(errors[:-1] / errors[1:], np.full((2, 2), 16), share=ORDER_SHARE)
    assert [result.attrs["steps"] for result in runs] == [40, 80, 160]


def test_a_ray_of_most_of_a_million_steps_gathers_no_rounding_error():
    """On a GPU it is also put aside and taken up again, between launches."""
    model = box(graded(1500, 0.6), x=(0, 4000))
    result = shoot(model, points(0, 0), [55, 65], {"interval": 0.1}, step=2e-6, max_time=1.4)
    assert result.attrs["steps"] == 2 * 700_000
    assert miss(result).max() < ARC_PLACE
    path = result.samples(1)
    assert_close(path["t"], np.arange(15) / 10, within=FLOAT32_TIME)
    assert_close(path["x"], arc(65, path["t"])["x"], within=ARC_PLACE)


def test_map_coordinates_lose_nothing_in_single_precision():
    east, deep = 6_543_210.25, 100_000.5
    model = box(graded(1500, 0.6, at={"z": deep}), x=(east, east + 2000), z=(deep, deep + 1000))
    result = shoot(model, points(east + 500, deep), [-60, 5, 70])
    assert list(result.statuses) == ["left", "bottom", "right"]
    assert [result["rays/x"][0], result["rays/z"][1], result["rays/x"][2]] == [east, deep + 1000, east + 2000]
    assert miss(result, (east + 500, deep)).max() < ARC_PLACE


@precisions
def test_from_each_corner_a_ray_runs_along_an_edge_or_ends_at_once(precision):
    corners = points([0, 2000, 2000, 0], [0, 0, 1000, 1000])
    result = shoot(box(), corners, [0, 90, 180, 270], precision=precision)
    times = np.ravel([[0.5, 1, 0, 0], [0.5, 0, 0, 1], [0, 0, 0.5, 1], [0, 1, 0.5, 0]])
    assert_close(result["rays/t"], times, share=FLOAT32_SHARE)
    assert list(result.statuses) == ["bottom", "right", "top", "left"] * 4
    np.testing.assert_array_equal(result["rays/path_count"], times / 0.004 + 1)


@precisions
def test_a_ray_that_starts_outward_by_a_hair_ends_at_once(precision):
    for x, z, angle in [(0, 500, -1e-4), (2000, 500, 1e-4), (700, 0, 90.0001), (700, 1000, 89.9999)]:
        result = shoot(box(), points(x, z), [angle], precision=precision)
        assert (result["rays/t"][0], result["rays/path_count"][0]) == (0, 1), (x, z)


@precisions
def test_rays_stay_on_the_sides_of_a_grid_that_varies_with_depth_alone(precision):
    model = box({"formula": "1500*exp(z/1000)", "spacing": 7})
    result = shoot(model, points([0, 2000], 0), [0], precision=precision)
    assert list(result.statuses) == ["bottom", "bottom"]
    assert_close(result["rays/t"], np.full(2, (1 - np.exp(-1)) / 1.5), share=FLOAT32_SHARE)


@pytest.mark.parametrize(("overshoot", "status"), [(0.05, "bottom"), (-0.05, "top")])
def test_a_ray_that_grazes_the_bottom_within_one_step_ends_there(overshoot, status):
    """It would be outside for 16 ms, all within the step from 1.2 to 1.25 s."""
    angle = float(np.degrees(np.arcsin(1500 / (1500 + 0.6 * 700))))
    model = box(graded(1500, 0.6), x=(0, 5000), z=(0, 700 - overshoot))
    result = shoot(model, points(0, 0), [angle], step=0.05)
    assert list(result.statuses) == [status]
    assert miss(result)[0] < GRAZING_PLACE
    if status == "bottom":
        assert 1.2 < result["rays/t"][0] < 1.222


def test_a_step_far_longer_than_the_ray_is_exact_in_a_constant_medium():
    result = shoot(box(), points(500, 0), [-45, 0, 60], step=1e4, max_time=1e5)
    assert_close(result["rays/t"], [0.25 * 2**0.5, 0.5, 0.5 * 3**0.5], share=FLOAT32_SHARE)


@precisions
@pytest.mark.parametrize(
    ("max_time", "step", "interval", "count"),
    [
        (0.3, 0.1, 0.1, 4),
        (0.35, 0.01, 0.0007, 501),
        (0.4001, 0.003, 0.1, 6),
        (0.25, 7, 0.1, 4),
        (0.2, 0.01, 50, 2),
    ],
)
def test_samples_fall_on_the_interval_and_once_on_max_time(precision, max_time, step, interval, count):
    settings = {"max_time": max_time, "step": step, "precision": precision}
    result = shoot(box(), points(0, 0), [30], {"interval": interval}, **settings)
    assert list(result.statuses) == ["max_time"]
    assert result["rays/t"][0] == result["rays/t"].dtype.type(max_time)
    times = np.append(interval * np.arange(count - 1), max_time)
    assert_close(result["paths/t"], times, share=SAMPLE_TIME_SHARE)
    assert_close(result["paths/x"], 1000 * times, share=FLOAT32_SHARE)


@precisions
def test_an_end_that_falls_on_a_sample_is_stored_once(precision):
    model = box(1.5, x=(0.1, 4.3), z=(0.1, 1.3))
    flags = ["--set", "units=km"]
    result = shoot(model, points(1.1, [0.4, 0.7, 1]), [0, 180], flags=flags, step=0.005, precision=precision)
    assert list(result["rays/path_count"]) == [121, 41, 81, 81, 41, 121]


def test_only_the_fields_asked_for_are_stored():
    every = shoot(BUMPY, points(900, 0), [-30, 40], {"fields": ALL_FIELDS})
    some = shoot(BUMPY, points(900, 0), [-30, 40], {"fields": ["pz", "x"]})
    assert [name for name in ALL_FIELDS if f"paths/{name}" in some] == ["x", "pz"]
    for name in ("paths/x", "paths/pz", "rays/path_start"):
        np.testing.assert_array_equal(some[name], every[name])


def furthest_from(polyline, path):
    """The largest distance of a path's samples from a polyline."""
    corners, samples = (part["x"] + 1j * part["z"] for part in (polyline, path))
    offsets, sides = samples[:, None] - corners[:-1], np.diff(corners)
    return abs(offsets - sides * np.clip((offsets / sides).real, 0, 1)).min(axis=1).max()


@rough_models
@pytest.mark.parametrize("step", [0.002, 0.05])
def test_a_thinned_path_uses_its_tolerance_but_no_more(model, step):
    fan = (model, points(200, 100), evenly(5, 125, 7))
    dense = shoot(*fan, {"interval": 0.001}, step=step)
    for tolerance in (0.05, 5):
        thin = shoot(*fan, {"tolerance": tolerance}, step=step)
        worst = max(furthest_from(thin.samples(ray), dense.samples(ray)) for ray in range(7))
        assert tolerance / 2 < worst <= tolerance


def test_a_thinned_path_of_straight_legs_is_its_corners():
    model = layered({"name": "cover", "vp": 1500}, {"name": "rock", "top": 500, "vp": 3000})
    survey = small_survey(model=model, shots=points(0, 0), angles=[45], phases=[phase({"reflect": "rock"})])
    path = trace(survey | {"output": {"paths": {"tolerance": 1000}}}).samples(0)
    assert_close(path["x"] + 1j * path["z"], [0, 500 + 500j, 1000], within=FLOAT32_PLACE)


def test_a_grid_too_large_for_patches_traces_as_a_small_one():
    model = box({"formula": "1500 + 0.6*z", "spacing": 0.97})  # over 2^21 cells
    result = shoot(model, points(0, 0), evenly(5, 85, 9), False)
    assert set(result.statuses) == {"bottom", "right", "top"}
    assert miss(result).max() < LARGE_GRID_PLACE


@pytest.mark.parametrize("paths", [{"interval": 4e-5}, {"tolerance": 1e-5}], ids=["even", "thinned"])
def test_a_ray_longer_than_the_memory_is_stored_whole(paths):
    fan = (BUMPY, points(0, 0), [180, 60, 5, -90, 45], paths | {"fields": ALL_FIELDS})
    cramped = shoot(*fan, ["--memory", "64K"], precision="double")
    assert cramped["rays/path_count"].max() * 40 > 64 * 1024
    assert_identical(cramped, shoot(*fan, precision="double"))


def everything_in(model):
    mesh = {"x": evenly(0, 2000, 11), "z": evenly(0, 1000, 6)}
    return small_survey(
        model=model,
        shots=points([130, 1010, 1700], 20),
        receivers=points([310, 890, 1950], 700),
        angles=evenly(-83, 83, 37),
        output={"paths": {"interval": 0.01}, "arrivals": True}
        | dict.fromkeys(["tables", "illumination", "sensitivity"], mesh),
    )


@rough_models
def test_threads_and_memory_change_no_bit(model):
    alone = trace(everything_in(model), "--threads", 1)
    assert_identical(alone, trace(everything_in(model), "--threads", 5, "--memory", "100K"))


@rough_models
def test_a_ray_does_not_depend_on_its_neighbours(model):
    among = shoot(model, points(700, 0), evenly(-50, 50, 101))
    alone = shoot(model, points(700, 0), [17])
    for name, values in alone.samples(0).items():
        np.testing.assert_array_equal(values, among.samples(67)[name])


@rough_models
def test_the_gpu_and_every_instruction_set_agree_with_the_baseline(model, backend, monkeypatch):
    monkeypatch.setenv("RAYTRACE_SIMD", "baseline")
    baseline = trace(everything_in(model), "--backend", "cpu")
    offered = raytrace("devices").stdout.split("instruction sets:")[1].split()
    for instructions in offered if backend == "cpu" else ["baseline"]:
        monkeypatch.setenv("RAYTRACE_SIMD", instructions)
        other = trace(everything_in(model))
        assert other.attrs["backend"] == backend
        assert backend == "cuda" or instructions in other.log
        for name in ("rays/status", "arrivals/receiver", "tables/count"):
            np.testing.assert_array_equal(other[name], baseline[name], err_msg=name)
        for name, error in BACKENDS_DIFFER.items():
            np.testing.assert_allclose(other[name], baseline[name], rtol=0, atol=error, err_msg=name)


def test_coverage_by_a_ray_along_the_far_edges_stays_inside_the_model():
    cells = {"illumination": {"x": [1000, 2000, 3000], "z": [0, 1000, 2000]}}
    result = trace(small_survey(model=box(), shots=points(2000, 1000), angles=[180, -90], output=cells))
    assert_close(result["illumination/length"], [[2000, 0], [0, 0]], within=CELL_LENGTH)
