"""raytrace invert finds known models in 3-D."""

from pathlib import Path

import numpy as np
import pytest

from harness import assert_fails, assert_identical, evenly, trace
from inversions import FIRST_BREAKS, assert_descends_to_target, invert, invert_arguments, picks_of
from theory import assert_close

RERUN_TIME = 1e-7  # seconds: the same model read again, to the float32 rounding of times under 0.1 s
# Shares of vp: what noisy picks and smoothing leave of starts that are 12%, 17% and 10% off.
FOUND_COVER, FOUND_ROCK, FOUND_BY_REFLECTIONS = 0.03, 0.05, 0.005


BOX = {"x": [0, 100], "y": [0, 120], "z": [0, 80]}
STATIONS = {
    "shots": {"x": [0, 100], "y": [0, 120], "z": evenly(10, 70, 3), "grid": True},
    "receivers": {"x": evenly(10, 90, 4), "y": evenly(10, 110, 4), "z": [0, 80], "grid": True},
}
BODY = np.array([40, 75, 35])
SLOW_BODY = {"formula": "2000 - 200*exp(-((x-40)^2 + (y-75)^2 + (z-35)^2)/25^2)", "spacing": 5}


def around_a_slow_body(**settings):
    picks = picks_of(STATIONS | {"model": BOX | {"vp": SLOW_BODY}, "output": FIRST_BREAKS}, 5e-5)
    return STATIONS | {"model": BOX | {"vp": 2000}, "picks": picks, "invert": {"spacing": 12} | settings}


def assert_finds_the_body(result):
    assert_descends_to_target(result)
    vp = result["model/vp"]
    assert np.linalg.norm(result.nodes("model").reshape(-1, 3)[vp.argmin()] - BODY) < 12  # a node's spacing
    assert 1790 < vp.min() < 1900  # 1800 in truth, and smoothing only weakens it


@pytest.mark.usefixtures("backend")
def test_a_slow_body_is_found_and_its_survey_runs_again():
    result = invert(around_a_slow_body())
    assert_finds_the_body(result)
    Path("final.yaml").write_text(str(result["survey"]))
    assert_close(trace(Path("final.yaml"))["residuals/t"], result["residuals/t"], RERUN_TIME)


def test_nodes_too_many_to_factor_find_the_same_body():
    result = invert(around_a_slow_body(spacing=5))  # 21 x 25 x 17 nodes
    assert_finds_the_body(result)


@pytest.mark.usefixtures("backend")
def test_head_waves_under_hills_find_the_speed_of_each_layer():
    def ground(cover, rock):
        hills = {"formula": "8 + 5*sin(x/30)*cos(y/40)", "spacing": 5}
        floor = {"value": 25, "gradient": {"x": 0.05, "y": -0.03}}
        return BOX | {"z": [0, 50], "layers": [{"top": hills, "vp": cover}, {"top": floor, "vp": rock}]}

    survey = {
        "shots": {"x": [5, 95], "y": [5, 115], "z": "surface", "grid": True},
        "receivers": {"x": evenly(15, 85, 5), "y": evenly(15, 105, 5), "z": "surface", "grid": True},
        "trace": {"spacing": 6},
    }
    picks = picks_of(survey | {"model": ground(800, 2400), "output": FIRST_BREAKS}, 1e-4)
    result = invert(survey | {"model": ground(900, 2000), "picks": picks, "invert": {"spacing": 25}})
    assert result["inversion/chi2"][-1] <= 1
    depth = result.nodes("model")[..., 2]
    assert_close(result["model/vp"][(depth > 14) & (depth < 20)], 800, share=FOUND_COVER)
    assert_close(result["model/vp"][(depth > 31) & (depth < 40)], 2400, share=FOUND_ROCK)


@pytest.mark.usefixtures("backend")
def test_reflections_find_the_speed_over_a_known_reflector():
    def ground(vp):
        base = {"name": "base", "depth": {"value": 60, "gradient": {"y": 0.05}}}
        return BOX | {"vp": vp, "reflectors": [base]}

    survey = {
        "shots": {"x": [30, 70], "y": [40, 80], "z": 0, "grid": True},
        "receivers": {"x": evenly(20, 80, 4), "y": evenly(25, 95, 4), "z": 0, "grid": True},
        "phases": [{"name": "base", "events": [{"reflect": "base"}]}],
        "angles": evenly(0, 45, 10),
    }
    picks = picks_of(survey | {"model": ground(2000), "output": {"arrivals": True}}, 2e-5, error=4e-5)
    result = invert(survey | {"model": ground(2200), "picks": picks, "invert": {"spacing": 30}})
    assert result["inversion/chi2"][-1] <= 1
    assert np.isfinite(result["residuals/t"]).sum() == 64
    is_lit = (abs(result.nodes("model") - [50, 60, 30]) < 25).all(-1)
    assert_close(result["model/vp"][is_lit], 2000, share=FOUND_BY_REFLECTIONS)


def test_the_model_does_not_depend_on_the_threads():
    survey = around_a_slow_body(iterations=2) | {"trace": {"spacing": 6}}
    assert_identical(invert(survey, "--threads", 1), invert(survey, "--threads", 3))


@pytest.mark.parametrize(
    ("spacing", "phrase"), [(0.1, "past the limit of 250000"), ({"x": 10, "z": 5}, "give x, y and z")]
)
def test_nodes_that_cannot_be_had_are_refused(spacing, phrase):
    assert_fails(invert_arguments(around_a_slow_body(spacing=spacing), "out.h5"), "invert.spacing", phrase)
