"""A 3-D model that does not change along one axis is the 2-D model, whichever axis that is."""

from pathlib import Path

import numpy as np
import pytest

from harness import trace

IN_PLANE = 1e-6  # metres: only rounding could take a ray out of its plane
SAME_GRID = 1e-4  # metres: the same nodes, smoothed and fitted with different rounding
SAME_TOPS = 1e-3  # metres: the same tops and gradient, held as curves in 2-D and as grids in 3-D
RESAMPLED_PROFILE = 0.5  # metres: 3-D resamples a profile, which rounds its kinks


RAYS = {"angles": [5, 25, 45, 70], "trace": {"max_time": 1.5, "step": 0.002, "precision": "double"}}
ENDS_ONLY = {"output": {"paths": False, "model": False}}
SIDES = {"x": [0, 4000], "z": [0, 1500]}


def assert_same_rays(flat, solid, along, within, **more):
    """`solid` has along the axis `along` what `flat` has along x."""
    common = RAYS | ENDS_ONLY | more
    across = "y" if along == "x" else "x"
    section = trace(common | {"model": flat, "shots": {"x": 700, "z": "surface"}})
    shot = {along: 700, across: 333, "z": "surface"}
    volume = trace(common | {"model": solid, "shots": shot, "azimuths": 90 if along == "x" else 0})
    np.testing.assert_allclose(volume[f"rays/{along}"], section["rays/x"], rtol=0, atol=within)
    np.testing.assert_allclose(volume["rays/z"], section["rays/z"], rtol=0, atol=within)
    np.testing.assert_allclose(volume["rays/t"], section["rays/t"], rtol=0, atol=within / 1500)
    np.testing.assert_allclose(volume[f"rays/{across}"], 333, rtol=0, atol=IN_PLANE)


@pytest.mark.parametrize("along", "xy")
@pytest.mark.parametrize("interpolation", ["spline", "bspline"])
def test_a_smoothed_and_cropped_volume(along, interpolation):
    values = 1500 + 30 * np.arange(41) + np.random.default_rng(5).uniform(0, 600, (101, 41))
    np.save("section.npy", values)
    np.save("volume.npy", np.repeat(values[..., None], 30, 2))
    keys = {"spacing": 50, "smooth": 120, "interpolation": interpolation}
    flat = SIDES | {"vp": {"file": "section.npy", "axes": ["x", "z"]} | keys}
    axes = [along, "z", "y" if along == "x" else "x"]
    solid = {along: SIDES["x"], "z": SIDES["z"], "vp": {"file": "volume.npy", "axes": axes} | keys}
    assert_same_rays(flat, solid, along, SAME_GRID)


@pytest.mark.parametrize("along", "xy")
def test_topography_and_a_gradient_that_follows_a_curved_top(along):
    def layers(ground, rock):
        hung = {"value": 2600, "gradient": {"z": 0.9}, "at": "top"}
        return [{"top": ground, "vp": 2000}, {"name": "rock", "top": rock, "vp": hung}]

    nodes = np.linspace(0, 4000, 5)
    bowl = {"x": nodes.tolist(), "z": (600 - (nodes - 1800) ** 2 / 20_000).tolist()}
    flat = SIDES | {"layers": layers({"x": [0, 4000], "z": [100, 20]}, bowl)}
    formula = {"formula": f"600 - ({along} - 1800)^2/20000", "spacing": 250}
    solid = {"x": [0, 4000], "y": [0, 4000], "z": SIDES["z"]}
    solid["layers"] = layers({"value": 100, "gradient": {along: -0.02}}, formula)
    assert_same_rays(flat, solid, along, SAME_TOPS)


def test_a_flat_earth_whose_gradient_changes_within_its_layers():
    Path("earth.nd").write_text(
        "0 2 1 2\n0.3 2.4 1.2 2\n0.6 2.5 1.3 2\n0.6 3 1.7 2\n1 3.6 2 2\n1.5 3.8 2.1 2\n"
    )
    flat = {"file": "earth.nd", "x": [0, 4000]}
    assert_same_rays(
        flat, flat | {"y": [0, 1000]}, "x", RESAMPLED_PROFILE, trace=RAYS["trace"] | {"step": 0.0001}
    )
