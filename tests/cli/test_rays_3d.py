"""Rays in space against closed forms and invariants."""

import numpy as np
import pytest

from harness import assert_identical, evenly, trace
from scenes_3d import BOX, OBLIQUE, direction, oblique_speed, positions
from theory import assert_close
from tolerances import FLOAT32_SHARE, RAY_PLACE

pytestmark = pytest.mark.usefixtures("backend")

DOUBLE_PLACE = 1e-5  # metres: the error of 4 ms steps in float64
ORDER = 0.2  # what the terms of higher order add to the measured one
FOCUS_PLACE = 0.01  # metres: the bowl is a spline through samples of the sphere, 25 m apart
FLOAT32_SLOWNESS = 1e-9  # s/m: float32 rounding, 2e-6 of the slowness


SHOT = np.array([1700.0, 2300, 400])
GRADIENT = np.array([0.1, -0.2, 0.5])
FAN = {
    "shots": dict(zip("xyz", SHOT.tolist(), strict=True)),
    "angles": evenly(0, 180, 13),
    "azimuths": evenly(5, 335, 12),
    "output": {"paths": False},
}
AS_VOLUME = BOX | {"vp": {"formula": "2000 + 0.1*x - 0.2*y + 0.5*z", "spacing": 250}}


def on_arcs(heading, t):
    """In a linear velocity a ray is a circle in the plane of the gradient."""
    size = np.linalg.norm(GRADIENT)
    up = GRADIENT / size
    cosine = heading @ up
    across = heading - cosine[:, None] * up
    scale = oblique_speed(*SHOT) / size / (np.cosh(size * t) - cosine * np.sinh(size * t))
    along = scale - oblique_speed(*SHOT) / size
    return SHOT + (scale * np.sinh(size * t))[:, None] * across + along[:, None] * up


def headings(result):
    return direction(result["rays/angle"], result["rays/azimuth"])


@pytest.mark.parametrize("model", [OBLIQUE, AS_VOLUME], ids=["linear", "volume"])
@pytest.mark.parametrize(("precision", "within"), [("single", RAY_PLACE), ("double", DOUBLE_PLACE)])
def test_arcs_end_exactly_on_every_face(model, precision, within):
    result = trace(FAN | {"model": model, "trace": {"max_time": 4, "step": 0.004, "precision": precision}})
    ends = positions(result, "rays")
    assert_close(ends, on_arcs(headings(result), result["rays/t"]), within)
    faces = {"left": (0, 0), "right": (0, 4000), "front": (1, 1000), "back": (1, 4000)}
    for status, (axis, at) in (faces | {"top": (2, 0), "bottom": (2, 1500)}).items():
        assert_close(ends[result.statuses == status, axis], at)


def test_the_error_falls_as_the_fourth_power_of_the_step():
    def error(step):
        settings = {"max_time": 0.32, "step": step, "precision": "double"}
        result = trace(FAN | {"model": OBLIQUE, "angles": [30, 70], "trace": settings})
        return abs(positions(result, "rays") - on_arcs(headings(result), result["rays/t"])).max()

    assert_close(np.log2(error(0.04) / error(0.02)), 4, ORDER)


def test_samples_lie_on_the_arcs_and_thinned_ones_span_them():
    survey = FAN | {"model": OBLIQUE, "angles": [40, 80], "azimuths": [70, 200]}
    every = trace(survey | {"output": {"paths": {"interval": 0.01}}})
    thinned = trace(survey | {"output": {"paths": {"tolerance": 2}}})
    for row, heading in enumerate(headings(every)):
        t = every.samples(row)["t"]
        points, corners = (np.stack([r.samples(row)[a] for a in "xyz"], -1) for r in (every, thinned))
        assert_close(points, on_arcs(np.tile(heading, (len(t), 1)), t), RAY_PLACE)
        chords, offsets = np.diff(corners, axis=0), points[:, None] - corners[:-1]
        shares = np.clip((offsets * chords).sum(-1) / (chords**2).sum(-1), 0, 1)
        assert np.linalg.norm(offsets - shares[..., None] * chords, axis=-1).min(1).max() <= 2
        assert len(corners) < len(points) / 4


def test_a_sphere_sends_rays_from_its_centre_back_there():
    bowl = {"formula": "-2000 + sqrt(3400^2 - (x-2000)^2 - (y-2500)^2)", "spacing": 25}
    result = trace(
        FAN
        | {
            "model": BOX
            | {"z": [-2100, 1500], "layers": [{"vp": 2000}, {"name": "bowl", "top": bowl, "vp": 3000}]},
            "shots": {"x": 2000, "y": 2500, "z": -2000},
            "phases": [{"name": "back", "events": [{"reflect": "bowl"}]}],
            "angles": evenly(0, 24, 7),
            "trace": {"max_time": 3.4, "step": 0.02, "precision": "double"},
        }
    )
    assert_close(positions(result, "rays") - [2000, 2500, -2000], 0, FOCUS_PLACE)


def test_a_dipping_plane_keeps_the_slowness_along_it():
    top = {"value": 700, "gradient": {"x": 0.1, "y": -0.05}}
    model = BOX | {"layers": [{"vp": 2000}, {"top": top, "vp": 3000}]}
    result = trace(FAN | {"model": model, "angles": evenly(0, 30, 4)})
    assert set(result.statuses) == {"bottom"}
    slowness = np.stack([result[f"rays/p{axis}"] for axis in "xyz"], -1)
    assert_close(np.cross(slowness - headings(result) / 2000, [-0.1, 0.05, 1]), 0, FLOAT32_SLOWNESS)
    assert_close(np.linalg.norm(slowness, axis=1), 1 / 3000, share=FLOAT32_SHARE)


def test_a_ray_does_not_depend_on_its_fellows():
    lens = BOX | {
        "vp": {"formula": "2500 - 400*exp(-((x-2000)^2 + (y-2500)^2 + (z-800)^2)/3e5)", "spacing": 100}
    }
    whole, part = (trace(FAN | {"model": lens, "azimuths": some}) for some in (evenly(5, 335, 12), 65))
    assert_close(positions(whole, "rays")[whole["rays/azimuth"] == 65], positions(part, "rays"))
    assert_identical(whole, trace(FAN | {"model": lens}, "--threads", 1, "--memory", "16M"))
