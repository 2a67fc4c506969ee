"""Where layers are most awkward: outcrops, wedge tips, rays along interfaces, and random models."""

from pathlib import Path

import numpy as np
import pytest

from harness import trace
from scenes import broken_line, graded, job, layered, phase, points
from theory import assert_close
from tolerances import AIMED_TIME, ARRIVAL_TIME, RAY_PLACE, WIDE_TUBE_TIME

pytestmark = pytest.mark.usefixtures("backend")

CHANNEL_TIME = 1e-4  # seconds: a ray weaves about the floor, through faster rock, and comes a little early
RECIPROCAL_TIME = 2 * ARRIVAL_TIME  # each way has its own miss


# The rock reaches the ground from x = 1000 to 3000.
OUTCROP = layered(
    {"name": "soil", "vp": 1500},
    {"name": "rock", "top": broken_line([0, 1000, 3000, 4000], [300, 0, 0, 300]), "vp": 3000},
    x=(0, 4000),
)


def test_a_shot_on_an_outcrop_sends_nothing_through_the_layer_that_is_not_there():
    times = trace(job(OUTCROP, points(2000, 0), receivers=points([500, 3500], 0)))["arrivals/t"]
    assert len(times) >= 2
    assert times.max() <= 1000 / 3000 + 500 / 1500 + AIMED_TIME


def test_a_ray_along_the_ground_does_not_tunnel_through_an_outcrop():
    result = trace(job(OUTCROP, receivers=points([500, 3500], 0), angles=[90]))
    assert list(result["arrivals/receiver"]) == [0]
    assert_close(result["rays/x"], [1000], within=RAY_PLACE)


@pytest.mark.parametrize("gap", [0, 777])
def test_a_head_wave_has_the_speed_of_what_lies_below_it_up_to_each_wedge_tip(gap):
    """The middle layer is missing over `gap`, where the wave runs in the basement."""
    tips = sorted({2000, 2000 + gap})
    model = layered(
        {"name": "cover", "vp": 1500},
        {"name": "middle", "top": 300, "vp": 2500},
        {
            "name": "basement",
            "top": broken_line([0, *tips, 4000], [600, *[300] * len(tips), 600]),
            "vp": 5000,
        },
        x=(0, 4000),
    )
    survey = job(model, receivers=points(4000, 0), phases=[phase({"head": "middle"})])
    result = trace(survey, "--set", "trace.step=0.02")
    assert_close(
        result["arrivals/t"], [(4000 - gap) / 2500 + gap / 5000 + 600 * 0.8 / 1500], within=ARRIVAL_TIME
    )


@pytest.mark.parametrize("precision", ["single", "double"])
def test_a_ray_runs_along_the_floor_of_a_channel_made_of_two_layers(precision):
    model = layered(
        {"name": "upper", "vp": graded(2000, -1)},
        {"name": "lower", "top": 500, "vp": graded(1500, 1, at="top")},
        x=(0, 3000),
    )
    survey = job(model, points(0, 500), angles=[90, 89.9999, 89.99, 90.01], output={"paths": False})
    result = trace(survey, "--set", f"trace.precision={precision}")
    assert set(result.statuses) == {"right"}
    assert_close(result["rays/t"], np.full(4, 2), within=CHANNEL_TIME)


@pytest.mark.parametrize("dip", [0, 0.16])
def test_stations_on_a_plane_interface_are_joined_once_along_it(dip):
    rock = {"name": "rock", "top": broken_line([0, 4000], [300, 300 + 4000 * dip]), "vp": 2500}
    x = np.array([0, 333, 4000])
    stations = {"x": x.tolist(), "z": {"interface": "rock"}}
    result = trace(
        job(layered({"name": "soil", "vp": 1500}, rock, x=(0, 4000)), stations, receivers=stations)
    )
    assert_close(
        result["arrivals/t"], abs(x[:, None] - x).ravel() * np.hypot(1, dip) / 2500, within=AIMED_TIME
    )


@pytest.mark.parametrize("gradient", [0.01, 0.003, 0.001])
def test_a_weak_gradient_under_an_interface_returns_its_diving_wave(gradient):
    """All these rays leave the shot within a thousandth of a degree of the critical one."""
    rock = {"name": "rock", "top": 500, "vp": graded(2500, gradient, at="top")}
    chord = np.array([50, 150, 450, 1250, 2250, 3750, 5000])
    grazing = np.arctan(gradient * chord / (2 * 2500))
    above = np.arcsin(0.6 * np.cos(grazing))
    x = chord + 1000 * np.tan(above)
    diving = 1000 / (1500 * np.cos(above)) + 2 / gradient * np.arcsinh(np.tan(grazing))
    output = {"arrivals": True, "tables": points(x, [0])}
    model = layered({"name": "soil", "vp": 1500}, rock, x=(0, 6000))
    result = trace(job(model, receivers=points(x, 0), output=output))
    both = np.sort([x / 1500, diving], axis=0)
    assert_close(result["arrivals/t"], both.T.ravel(), within=AIMED_TIME)
    assert_close(result["tables/first/t"].ravel(), both[0], within=WIDE_TUBE_TIME)


def test_rays_fan_out_through_a_thin_fast_layer_to_every_offset():
    model = layered(
        {"name": "cover", "vp": 1500},
        {"name": "stringer", "top": 500, "vp": 5000},
        {"name": "rock", "top": 500.5, "vp": 2000},
        x=(0, 6000),
    )
    within = np.array([1, 30, 300, 1000, 2500, 5000])
    p = within / np.hypot(within, 0.5) / 5000
    depth, velocity = np.array([[500], [299.5]]), np.array([[1500], [2000]])
    lengths = depth / np.sqrt(1 - (p * velocity) ** 2)
    x = within + (lengths * p * velocity).sum(axis=0)
    times = np.hypot(within, 0.5) / 5000 + (lengths / velocity).sum(axis=0)
    result = trace(
        job(model, receivers=points(x, 800), output={"arrivals": True, "tables": points(x, [800])})
    )
    assert_close(result["arrivals/t"], times, within=AIMED_TIME)
    assert_close(result["tables/first/t"].ravel(), times, within=WIDE_TUBE_TIME)


def test_no_offset_is_lost_where_rays_begin_to_turn_in_a_gentler_gradient():
    """There the offset grows as the root of the angle, which Newton's method alone overshoots."""
    Path("bend.tvel").write_text("P\nS\n0 6 3 3\n100 8 4 3\n400 9.5 5 3\n")
    x = 2 * np.sqrt(8**2 - 6**2) / 0.02 + np.linspace(-20, 40, 241)
    model = {"file": "bend.tvel", "x": [0, 5000], "z": [0, 400]}
    result = trace(job(model, receivers=points(x, 0), units="km", trace={"max_time": 150}))
    assert list(result["arrivals/receiver"]) == list(range(241))


def random_earth(random, shape):
    """Rough ground and three rough interfaces. Straight-sided layers pinch out here and there."""
    x = np.linspace(0, 6000, 6)
    depth = random.uniform(0, 200, 6).round()
    layers = []
    for number in range(4):
        vp = graded(1600 + 450 * number + random.uniform(-300, 300), random.uniform(0.1, 0.6))
        top = {"x": x.tolist(), "z": depth.tolist(), "shape": shape}
        layers.append({"name": f"layer{number}", "top": top, "vp": vp})
        thinnest = -200 if shape == "linear" and number > 0 else 350
        depth = depth + random.uniform(thinnest, 600, 6).clip(0).round()
    return layered(*layers, x=(0, 6000))


@pytest.mark.parametrize("shape", ["spline", "linear"])
@pytest.mark.parametrize("seed", range(2))
def test_random_earths_are_reciprocal_and_trap_no_ray(shape, seed):
    stations = {"x": [0, 1700, 3100, 6000], "z": "surface"}
    phases = [
        phase(name="direct"),
        phase({"reflect": "layer1"}, name="reflected"),
        phase({"head": "layer2"}, name="head"),
    ]
    model = random_earth(np.random.default_rng(seed), shape)
    result = trace(job(model, stations, receivers=stations, phases=phases), "--set", "trace.step=0.01")
    assert not {"corner", "unstable"} & set(result.statuses)
    assert set(result["arrivals/phase"]) == {0, 1, 2}
    for one, other, kind in np.ndindex(4, 4, 3):
        there = result.arrivals(shot=one, receiver=other, phase=kind)
        back = result.arrivals(shot=other, receiver=one, phase=kind)
        assert there["t"] == pytest.approx(back["t"], abs=RECIPROCAL_TIME), (one, other, kind)
        assert len(set(zip(there["t"].round(5), there["angle"].round(3), strict=True))) == len(there["t"])
