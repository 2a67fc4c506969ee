"""Error-controlled steps, and the advice on a fixed one."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import assert_identical, assert_refused, evenly, raytrace, trace, write_survey
from tolerances import AIMED_AMPLITUDE, AIMED_PLACE, AIMING_GOAL, ARRIVAL_SHARE, FLOAT32_PLACE

FAINT_BODY_TIME = 5e-7  # seconds: the 1 mm that the run asks for, at 2000 m/s. The body adds 1.4e-5
ASKED_PLACE = 1e-4  # metres: the tolerance that the run asks for
ROUGH_MISS = 0.02  # metres: a search may accept a miss of 1.5 cm in ROUGH
T_STAR_SHARE = 1e-5  # between two steppers' integrals of 1/Q
ESTIMATE_SHARE = 0.3  # the warning estimates the error from a sample of the rays


V0, GRADIENT = 500, 2.0
STEEP = {"x": [0, 5000], "z": [0, 2000], "vp": {"value": V0, "gradient": {"z": GRADIENT}}}
DOUBLE = {"precision": "double"}
ROUGH = {
    "x": [0, 3000],
    "z": [0, 2000],
    "vp": {"formula": "2000 + 0.3*z + 250*sin(z/60)*sin(x/90)", "spacing": 10},
}
# A metre of soil sets RK4's step for all of this.
WEATHERED = {
    "x": [0, 4000],
    "z": [0, 1500],
    "layers": [
        {"vp": {"value": 300, "gradient": {"z": 150}}, "q": 20},
        {"top": 5, "vp": {"value": 1800, "gradient": {"z": 0.8}}, "q": {"value": 40, "gradient": {"z": 0.2}}},
    ],
}


def steps_of(result):
    return int(result.attrs["steps"])


@pytest.mark.parametrize("in_space", [False, True], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_samples_and_ends_are_within_the_tolerance_and_steps_grow_as_its_fourth_root(in_space):
    survey = {
        "model": STEEP,
        "shots": {"x": 0, "z": 0},
        "angles": evenly(15, 75, 7),
        "output": {"paths": {"interval": 0.01}},
    }
    if in_space:
        survey |= {"model": STEEP | {"y": [-1, 1]}, "shots": {"x": 0, "y": 0, "z": 0}, "azimuths": 90}
    steps = []
    for tolerance in (1e-2, 1e-6):
        result = trace(survey | {"trace": {"tolerance": tolerance} | DOUBLE})
        first = np.radians(np.repeat(result["rays/angle"], result["rays/path_count"].astype(int)))
        angle = 2 * np.arctan(np.tan(first / 2) * np.exp(GRADIENT * result["paths/t"]))
        radius = V0 / GRADIENT / np.sin(first)
        x, z = radius * (np.cos(first) - np.cos(angle)), radius * (np.sin(angle) - np.sin(first))
        assert np.hypot(result["paths/x"] - x, result["paths/z"] - z).max() < tolerance
        assert set(result.statuses) == {"top"}
        steps.append(steps_of(result))
    assert 7 < steps[1] / steps[0] < 13


@pytest.mark.parametrize("in_space", [False, True], ids=["2-D", "3-D"])
@pytest.mark.parametrize("depth", [707, 1234])
@pytest.mark.usefixtures("backend")
def test_no_step_passes_over_a_faint_small_body(in_space, depth):
    body = {"formula": f"1 / (5e-4 + 1e-6*exp(-((z - {depth})/8)^2))", "spacing": {"x": 1000, "z": 2}}
    survey = {
        "model": {"x": [0, 2000], "z": [0, 2000], "vp": body},
        "shots": {"x": 1000, "z": 0},
        "angles": 0,
    }
    if in_space:
        body["spacing"]["y"], survey["model"]["y"], survey["shots"]["y"] = 1000, [0, 2000], 1000
        survey["azimuths"] = 0
    result = trace(survey | {"trace": {"tolerance": 1e-3} | DOUBLE})
    assert_allclose(result["rays/t"], 1 + 8e-6 * np.sqrt(np.pi), atol=FAINT_BODY_TIME, rtol=0)
    assert steps_of(result) < 250  # half of what two cells a step would take


@pytest.mark.usefixtures("backend")
def test_hits_on_curved_and_thin_layers_are_those_of_short_fixed_steps():
    x = np.linspace(0, 4000, 201)
    bump = {"x": x.tolist(), "z": (700 - 60 * np.exp(-(((x - 1600) / 60) ** 2))).tolist()}
    layers = [
        {"vp": {"value": 1800, "gradient": {"z": 0.7}}},
        {"top": bump, "vp": 2500},
        {"top": 900, "vp": 900},
        {"top": 900.5, "vp": {"value": 2600, "gradient": {"z": 0.4}}},
        {"name": "base", "top": 1400, "vp": 5000},
    ]
    survey = {"model": {"x": [0, 4000], "z": [0, 1500], "layers": layers}, "shots": {"x": 900, "z": 0}}
    survey |= {"angles": evenly(-20, 55, 151), "phases": [{"name": "it", "events": [{"reflect": "base"}]}]}
    fixed, chosen = (
        trace(survey | {"trace": keys | DOUBLE}) for keys in ({"step": 2e-4}, {"tolerance": ASKED_PLACE})
    )
    assert (fixed.statuses == chosen.statuses).all()
    assert np.quantile(abs(fixed["rays/x"] - chosen["rays/x"]), 0.95) < ASKED_PLACE


@pytest.mark.usefixtures("backend")
def test_the_step_is_the_longest_and_the_precision_is_that_of_the_file():
    survey = {"model": STEEP | {"vp": 2000}, "shots": {"x": 0, "z": 0}, "angles": 0}
    free, held = (trace(survey | {"trace": {"tolerance": 0.01} | keys}) for keys in ({}, {"step": 0.01}))
    assert steps_of(free) < 10 and 100 <= steps_of(held) <= 102
    assert free["paths/z"].dtype == np.float32 and free["rays/t"] == 1
    assert_identical(free, trace(free["survey"]))


@pytest.mark.parametrize("in_space", [False, True], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_a_search_takes_short_steps_only_where_the_model_needs_them(in_space):
    y = {"y": 0} if in_space else {}
    survey = {"model": WEATHERED | ({"y": [-300, 300]} if in_space else {}), "shots": {"x": 200, "z": 2} | y}
    survey |= {"receivers": {"x": [900, 3000], "z": [400, 1000]} | y, "angles": evenly(0, 30, 3)}
    survey |= {"azimuths": [80, 100]} if in_space else {}
    survey |= {"output": {"paths": {"interval": 0.05}, "arrivals": {"paths": True}}}
    chosen, fixed = trace(survey), trace(survey | {"trace": {"step": 1.1e-4}})
    assert 5 * steps_of(chosen) < steps_of(fixed)
    assert len(chosen["arrivals/t"]) == 2
    for name, within in (
        ("t", AIMING_GOAL),
        ("spreading", ARRIVAL_SHARE),
        ("amplitude", ARRIVAL_SHARE),
        ("t_star", T_STAR_SHARE),
    ):
        assert_allclose(chosen[f"arrivals/{name}"], fixed[f"arrivals/{name}"], rtol=within)
    assert_allclose(
        [chosen.samples(row, "arrivals")["x"][-1] for row in (0, 1)], [900, 3000], atol=FLOAT32_PLACE
    )
    assert_identical(chosen, trace(chosen["survey"]))


@pytest.mark.usefixtures("backend")
def test_a_loose_tolerance_loses_no_head_wave_and_its_path_reaches_the_receiver():
    layers = [{"vp": {"value": 1500, "gradient": {"z": 1}}}, {"name": "b", "top": 2000, "vp": 4500}]
    survey = {"model": {"x": [0, 6000], "z": [0, 3000], "layers": layers}, "shots": {"x": 200, "z": 0}}
    survey |= {
        "receivers": {"x": [3700, 5700], "z": 0},
        "phases": [{"name": "it", "events": [{"head": "b"}]}],
    }
    result = trace(survey | {"trace": {"tolerance": 10}, "output": {"arrivals": {"paths": True}}})
    assert_allclose(
        [result.samples(row, "arrivals")["x"][-1] for row in (0, 1)], [3700, 5700], atol=AIMED_PLACE
    )


@pytest.mark.usefixtures("backend")
def test_in_a_rough_model_every_arrival_s_path_ends_at_its_receiver():
    survey = {
        "model": ROUGH,
        "shots": {"x": 100, "z": 0},
        "receivers": {"x": 2900, "z": evenly(100, 1900, 7)},
    }
    survey |= {
        "angles": [40, 90],
        "trace": {"tolerance": 0.1} | DOUBLE,
        "output": {"arrivals": {"paths": True}},
    }
    result = trace(survey)
    last = (result["arrivals/path_start"] + result["arrivals/path_count"] - 1).astype(int)
    depths = result["receivers/z"][result["arrivals/receiver"]]
    assert len(last) > 20 and "missing" not in result.log
    assert (
        np.hypot(result["arrival_paths/x"][last] - 2900, result["arrival_paths/z"][last] - depths).max()
        < ROUGH_MISS
    )


@pytest.mark.usefixtures("backend")
def test_spreading_is_right_along_the_straight_axis_of_a_waveguide():
    channel = {"formula": "2000 * (1 + ((z - 500)/500)^2 / 2)", "spacing": 100}
    survey = {"model": {"x": [0, 9000], "z": [0, 1000], "vp": channel}, "shots": {"x": 0, "z": 500}}
    survey |= {"receivers": {"x": 8500, "z": 500}, "angles": [89, 91], "trace": {"tolerance": 1}}
    result = trace(survey | {"output": {"arrivals": True}})
    assert_allclose(result["arrivals/spreading"] ** 2, [8500 * 500 * abs(np.sin(17))], rtol=AIMED_AMPLITUDE)
    assert list(result["arrivals/kmah"]) == [5]


@pytest.mark.usefixtures("backend")
def test_t_star_is_exact_over_a_step_in_which_q_grows_many_times():
    model = {"x": [0, 20000], "z": [0, 3000], "vp": 2000, "q": {"value": 10, "gradient": {"z": 0.3}}}
    survey = {"model": model, "shots": {"x": 200, "z": 0}, "receivers": {"x": 200, "z": 2900}}
    result = trace(survey | {"trace": {"tolerance": 1e-3}, "output": {"arrivals": True}})
    assert_allclose(result["arrivals/t_star"], [np.log(88) / 600], rtol=AIMING_GOAL)


def test_a_long_step_is_told_its_error_and_a_step_that_does():
    survey = {
        "model": ROUGH,
        "shots": {"x": 1500, "z": 0},
        "angles": evenly(-70, 70, 141),
        "output": {"paths": False},
    }

    def run(step):
        return trace(survey | {"trace": {"step": step, "max_time": 0.6} | DOUBLE})

    def error_of(result):
        return np.quantile(
            np.hypot(result["rays/x"] - exact["rays/x"], result["rays/z"] - exact["rays/z"]), 0.9
        )

    exact, coarse = run(5e-4), run(0.05)
    said = re.search(r"yaml:\d+: trace.step: .* ends (\S+) m or more .* step of (\S+) s or less", coarse.log)
    assert_allclose(float(said[1]), error_of(coarse), rtol=ESTIMATE_SHARE)
    advised = run(float(said[2]))
    assert "too long" not in advised.log and error_of(advised) < 0.3 < error_of(run(5 * float(said[2])))
    assert (
        said[0]
        in raytrace(
            "check", write_survey(survey | {"trace": {"step": 0.05, "max_time": 0.6} | DOUBLE})
        ).stderr
    )


def test_roughness_that_no_ray_meets_draws_no_warning():
    model = ROUGH | {"vp": {"formula": "2000 + 600*exp(-((x - 2900)^2 + (z - 1900)^2)/400)", "spacing": 10}}
    survey = {
        "model": model,
        "shots": {"x": 500, "z": 0},
        "angles": evenly(-30, 30, 61),
        "trace": {"step": 0.05},
    }
    assert "warning" not in trace(survey).log


@pytest.mark.parametrize("tolerance", [0, -1, 1e-12, 500, "fine"])
def test_a_tolerance_that_is_no_sensible_length_is_refused(tolerance):
    assert_refused(
        {"model": STEEP, "shots": {"x": 0, "z": 0}, "trace": {"tolerance": tolerance}}, "trace.tolerance"
    )
