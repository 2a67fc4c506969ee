"""model.perturbation multiplies vp by the exponential of a B-spline."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import assert_refused, evenly, trace
from tolerances import AIMED_SHARE, FLOAT32_SHARE

EXTENT = {"x": [1000, 3000], "z": [0, 1000]}
LAYERS = [{"name": "sand", "vp": 2000}, {"name": "rock", "top": 500, "vp": 3000}]
FLAT = [[0.1, 0.1], [0.1, 0.1]]


def vertical_times(model, wave="P"):
    stations = {
        "shots": {"x": 2000, "z": 0},
        "receivers": {"x": 2000, "z": [400, 900]},
        "angles": evenly(-30, 30, 7),
    }
    survey = stations | {"model": EXTENT | model, "phases": [{"name": "direct", "wave": wave}]}
    return trace(survey)["arrivals/t"]


@pytest.mark.usefixtures("backend")
def test_linear_coefficients_give_an_exponential():
    change = {"values": [[0, 0.2, 0.4]] * 2, "spacing": {"x": 2000, "z": 500}}
    depths, rate = np.array([400, 900]), 0.4 / 1000
    assert_allclose(
        vertical_times({"vp": 2000, "perturbation": change}),
        (1 - np.exp(-rate * depths)) / (2000 * rate),
        rtol=AIMED_SHARE,
    )


def test_a_node_weighs_as_a_b_spline_and_a_grid_keeps_its_detail():
    values = np.zeros((5, 5))
    values[2, 2] = 0.09
    model = EXTENT | {"vp": {"formula": "2000 + 100*sin(x/40)*cos(z/30)", "spacing": 10}}
    change = {"values": values.tolist(), "spacing": {"x": 500, "z": 250}}
    before, after = (
        trace({"model": model | more, "shots": {"x": 2000, "z": 0}, "angles": 0})["model/vp"]
        for more in ({}, {"perturbation": change})
    )
    u = np.log(after / before)
    assert_allclose(u[::50, ::25], 0.09 * np.outer(*[np.array([0, 1, 4, 1, 0]) / 6] * 2), atol=FLOAT32_SHARE)


def test_only_the_named_layer_changes_and_a_list_adds_up():
    change = {"layer": "rock", "values": FLAT, "spacing": 2000}
    times = vertical_times({"layers": LAYERS, "perturbation": [change, change]})
    assert_allclose(times, [0.2, 0.25 + 400 / 3000 / np.exp(0.2)], rtol=AIMED_SHARE)


@pytest.mark.parametrize(("given", "vs"), [({}, 2000 * np.exp(0.1) / np.sqrt(3)), ({"vs": 1000}, 1000)])
def test_only_a_vs_that_is_left_out_follows(given, vs):
    model = {"vp": 2000, "perturbation": {"values": FLAT, "spacing": 2000}} | given
    assert_allclose(vertical_times(model, "S"), np.array([400, 900]) / vs, rtol=AIMED_SHARE)


@pytest.mark.parametrize(
    ("change", "phrase"),
    [
        ({"spacing": 1500}, "are needed from 1000 to 3000"),
        ({"values": [[2000, 2000], [2000, 2000]]}, "logarithms"),
        ({"values": [[0, 0]]}, "at least 2 x 2"),
        ({"values": [[-1, -1], [-1, -1]]}, "below vs"),
        ({"layer": "clay"}, "no layer is called 'clay'"),
    ],
)
def test_refusals(change, phrase):
    model = EXTENT | {"vp": 2000, "vs": 1000, "perturbation": {"values": FLAT, "spacing": 2000} | change}
    assert_refused({"model": model, "shots": {"x": 2000, "z": 0}}, "model.perturbation", phrase)
