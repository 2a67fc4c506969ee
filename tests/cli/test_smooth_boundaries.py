"""`smooth` on tops, reflectors and rayinvr models."""

from pathlib import Path

import numpy as np
import pytest
from scipy.stats import norm

from harness import assert_identical, assert_refused, trace
from scenes import box, job, layered, phase, points, rayinvr_model
from theory import assert_close
from tolerances import ARRIVAL_TIME, STRAIGHT_TIME

CORNER_SHARE = 1e-4  # of the change of slope times sigma: a smoothed top is a spline with two knots a sigma
SMOOTHED_DEPTH = 0.01  # metres: that spline's error, for the tops here
SHUT = 1e-5  # metres: the rounding between tops that coincide, 1e-9 of the model's size
NORMAL_COEFFICIENT = 1e-7  # at normal incidence a miss hardly changes it, and a film would change it wholly
ON_SURFACE = 1e-5  # of the layer's thickness: the spline's error, and the rounding of a float32 path
LAYER_SPEED = 1e-3  # a share: the error of a velocity that is fitted between smoothed tops


RIDGE = {"x": [-5000, 0, 5000], "z": [2000, 1000, 2000], "shape": "linear"}
OFF_IT = [phase({"reflect": "it"})]


def ramp(x, sigma):
    """max(x, 0), convolved with a Gaussian."""
    return x * norm.cdf(x / sigma) + sigma * norm.pdf(x / sigma)


def as_top(top, **more):
    return layered({"vp": 2000}, {"name": "it", "top": top | more, "vp": 3000})


def as_reflector(depth, **more):
    return box(2000, (-5000, 5000), (0, 2500), reflectors=[{"name": "it", "depth": depth, **more}])


def drawn(model, group="interfaces", **more):
    result = trace(job(model, angles=0, output={}, **more))
    return result[f"model/{group}/x"], result[f"model/{group}/z"]


@pytest.mark.parametrize("sigma", [0.2, 30, 500])
@pytest.mark.parametrize(("model", "group"), [(as_top, "interfaces"), (as_reflector, "reflectors")])
def test_a_corner_is_convolved_with_a_gaussian(model, group, sigma):
    x, z = drawn(model(RIDGE, smooth=sigma), group)
    assert_close(z[-1], 1000 + 0.2 * (ramp(x, sigma) + ramp(-x, sigma)), CORNER_SHARE * 0.4 * sigma)


@pytest.mark.parametrize("sigma", [700, 3000, 1e6])
def test_the_ends_stay_and_each_wavelength_fades_as_in_diffusion(sigma):
    nodes = np.linspace(-1000, 3000, 401)
    depth = points(nodes, 1000 + 0.1 * nodes + 300 * np.sin(np.pi * (nodes + 1000) / 4000))
    x, (z,) = drawn(as_reflector(depth | {"smooth": sigma}), "reflectors")
    left = np.exp(-((np.pi * sigma / 4000) ** 2) / 2)
    wanted = 1000 + 0.1 * x + 300 * left * np.sin(np.pi * (x + 1000) / 4000)
    np.testing.assert_allclose(z, np.where(abs(x - 1000) <= 2000, wanted, np.nan), atol=SMOOTHED_DEPTH)


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("model", [as_top, as_reflector])
def test_a_rounded_corner_casts_no_shadow(model):
    receivers = points(np.linspace(-2000, 2000, 41), 0)
    sharp, smooth = (
        trace(job(model(RIDGE, smooth=sigma), receivers=receivers, phases=OFF_IT)) for sigma in (0, 100)
    )
    assert len(sharp["arrivals/t"]) < 41
    assert smooth["arrivals/receiver"].tolist() == list(range(41))
    assert_close(smooth["arrivals/t"][20], (1000 + 0.4 * ramp(0, 100)) / 1000, ARRIVAL_TIME)


def wedge(upper_smooth, lower_smooth):
    upper = {"x": [-5000, -2000, 0, 5000], "z": [900, 1200, 1000, 500], "shape": "linear"}
    lower = {"x": [-5000, -2000, 0, 5000], "z": [900, 1200, 1000, 2000], "shape": "linear"}
    return layered(
        {"vp": 2000},
        {"top": upper | {"smooth": upper_smooth}, "vp": 5000},
        {"name": "it", "top": lower | {"smooth": lower_smooth}, "vp": 3000},
    )


def test_tops_that_are_smoothed_alike_do_not_cross_and_a_pinch_out_stays_shut():
    x, (_, upper, lower) = drawn(wedge(100, 100))
    opened = np.clip(x / 200, 0, 1)
    assert_close(lower - upper, 0.3 * ramp(x, 100) * opened**2 * (3 - 2 * opened), SMOOTHED_DEPTH)
    assert (lower - upper).min() > -SHUT
    assert_close((lower - upper)[x <= 0], 0, SHUT)


def pinching(far_depth):
    """At 800 for x > 0."""
    return {"x": [-5000, 0, 5000], "z": [far_depth, 800, 800], "shape": "linear", "smooth": 100}


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize(
    "tops",
    [(pinching(300), 800), (800, pinching(1300)), (pinching(300), pinching(500), 800, pinching(1300))],
    ids=["onlap", "truncation", "three wedges"],
)
def test_beyond_its_tip_a_smoothed_wedge_leaves_no_film(tops):
    wedges = [{"top": top, "vp": 5000} for top in tops[:-1]]
    model = layered({"vp": 2000}, *wedges, {"name": "it", "top": tops[-1], "vp": 2200})
    shots = points(np.arange(5, 700, 50), 0)
    result = trace(job(model, shots, receivers={"offset": 0, "z": 0}, phases=OFF_IT))
    assert "lens" not in result.log
    flat = result["arrivals/bounce_x"] > 0
    assert result["arrivals/shot"][flat].tolist() == list(range(14))
    assert_close(result["arrivals/t"][flat], 0.8, STRAIGHT_TIME)
    assert_close(result["arrivals/coefficient"][flat], 200 / 4200, NORMAL_COEFFICIENT)

    # These cross at 30 degrees, which a film at 5000 m/s would not let them.
    below = points(np.arange(5, 400, 50) - 100 * np.tan(np.arcsin(0.55)), 900)
    through = trace(job(model, points(200 + 800 * np.tan(np.pi / 6), 0), receivers=below))
    assert set(through["arrivals/receiver"]) >= set(range(1, 8))


@pytest.mark.usefixtures("backend")
def test_the_tip_of_a_smoothed_wedge_is_no_corner():
    model = layered({"vp": 2000}, {"name": "it", "top": pinching(300), "vp": 2500})
    model["layers"].append({"top": 800, "vp": 3000})
    shots = points(np.linspace(-300, 300, 61), 0)
    result = trace(job(model, shots, receivers={"offset": 0, "z": 0}, phases=OFF_IT))
    assert set(result["arrivals/shot"]) == set(range(61))


def test_the_surface_keeps_its_shape_over_an_outcrop():
    surface = {"x": [-5000, 0, 5000], "z": [300, 800, 800], "shape": "linear", "smooth": 100}
    x, (ground, bedrock) = drawn(
        layered({"top": surface, "vp": 2000}, {"top": 800, "vp": 3000}), shots={"x": 0, "z": "surface"}
    )
    assert_close(ground, 800 - 0.1 * ramp(-x, 100), SMOOTHED_DEPTH)
    assert_close((bedrock - ground)[x >= 0], 0, SHUT)


def test_touching_tops_that_are_smoothed_differently_draw_a_warning_and_open_no_lens():
    valley = RIDGE | {"z": [1000, 2000, 1000]}
    model = layered({"vp": 2000}, {"top": valley | {"smooth": 200}, "vp": 5000}, {"top": valley, "vp": 3000})
    result = trace(job(model, angles=0, output={}))
    assert "layers[2].top: the tops of 'layer2' and 'layer3' touch at x = " in result.log
    assert "the same smooth" in result.log
    _, upper, lower = result["model/interfaces/z"]
    assert_close(upper, lower, SHUT)


def test_tops_that_smoothing_makes_cross_are_refused():
    assert_refused(job(wedge(0, 100), output={}), "layers[2].top", "the same smooth")


@pytest.mark.parametrize("smooth", [-1, 1e-3, 1e9, "much"])
def test_a_length_out_of_range_is_refused(smooth):
    assert_refused(job(as_top(RIDGE, smooth=smooth), output={}), "top.smooth")


def test_a_1d_earth_has_no_corners():
    Path("earth.nd").write_text("0 4 2 2.5\n10 5 3 2.5\n")
    assert_refused(job({"file": "earth.nd", "x": [0, 50], "smooth": 2}, output={}), "model.smooth", "remove")


@pytest.mark.usefixtures("backend")
def test_a_smoothed_rayinvr_layer_keeps_its_velocities_on_its_top_and_bottom():
    floor = {0: 2, 20: 6, 40: 3}
    layers = [({0: 0, 20: 1, 40: 0}, {40: 3}, {40: 5}), (floor, {40: 6}, {40: 0})]
    shots = {"x": [13.3, 19.1, 20, 22.2], "z": "surface"}
    survey = job(rayinvr_model(layers, {40: 10}) | {"smooth": 2}, shots, units="km", trace={}, angles=0)
    survey["output"] = {"paths": {"fields": ["x", "z", "px", "pz"], "interval": 0.0002}}
    result = trace(survey)
    for ray in range(4):
        path = result.samples(ray)
        top = path["x"] / 20 - 0.1 * ramp(path["x"] - 20, 2)
        bottom = 2 + 0.2 * path["x"] - 0.35 * ramp(path["x"] - 20, 2)
        share = (path["z"] - top) / (bottom - top)
        assert_close(share[0], 0, ON_SURFACE)
        inside = share < 0.999
        assert_close(1 / np.hypot(path["px"], path["pz"])[inside], 3 + 2 * share[inside], share=LAYER_SPEED)


@pytest.mark.usefixtures("backend")
def test_the_cusp_at_the_tip_of_a_smoothed_rayinvr_wedge_needs_no_tiny_step():
    top = {0: 2, 10: 3, 20: 2.5, 40: 2}
    layers = [({40: 0}, {40: 3}, {40: 3}), (top, {40: 4}, {40: 5}), (top | {40: 6}, {40: 6}, {40: 6})]
    model, stations = rayinvr_model(layers, {40: 10}), points(np.arange(12, 27), 0)
    survey = job(model, stations, units="km", receivers={"offset": 0.5, "z": 0}, trace={})
    survey["phases"] = [phase({"reflect": "layer3"})]
    sharp, smooth = (trace(survey | {"model": model | {"smooth": sigma}}) for sigma in (0, 1))
    assert smooth["arrivals/shot"].tolist() == list(range(15))
    assert smooth.attrs["steps"] < 30 * sharp.attrs["steps"]
    assert "missing" not in smooth.log
    assert_identical(sharp, trace(survey))
