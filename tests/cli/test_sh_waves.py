"""SH in isotropic layers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import assert_refused, trace
from tolerances import AIMED_AMPLITUDE, SAMPLED_PEAK

SILENT = 1e-9  # 1/m: rounding, about 1e-6 of the peak along y


UPPER, LOWER = {"vp": 2000, "vs": 1000, "density": 2000}, {"vp": 3000, "vs": 1700, "density": 2400}


def survey_of(in_space, *events, receivers, **output):
    y = {"y": 0} if in_space else {}
    model = {"x": [-3000, 3000], "z": [0, 2000], "layers": [UPPER, {"name": "b", "top": 1000} | LOWER]}
    return {
        "model": model | ({"y": [-500, 500]} if in_space else {}),
        "shots": {"x": 0, "z": 100} | y,
        "receivers": receivers | y,
        "phases": [{"name": "it", "wave": "SH", "events": list(events)}],
        "output": {"arrivals": True} | output,
    }


@pytest.mark.parametrize("in_space", [False, True], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_a_reflection_has_the_sh_coefficient_before_and_past_the_critical_angle(in_space):
    x = np.array([-2500, -600, 0, 900, 2000])
    result = trace(survey_of(in_space, {"reflect": "b"}, receivers={"x": x.tolist(), "z": 100}))
    length = np.hypot(x, 1800)
    upper, lower = 2000 * 1000 * 1800 / length, 2400 * 1700 * np.sqrt(1 - (1.7 * x / length) ** 2 + 0j)
    got = result["arrivals/amplitude"] * np.exp(1j * np.radians(result["arrivals/phase_shift"]))
    assert_allclose(got, (upper - lower) / (upper + lower) / length, rtol=AIMED_AMPLITUDE)


@pytest.mark.parametrize("in_space", [False, True], ids=["2-D", "3-D"])
def test_sh_moves_the_ground_along_y_alone_up_and_down(in_space):
    def gather(component):
        settings = {"interval": 0.004, "duration": 2.2, "wavelet": {"ricker": 15}, "component": component}
        return trace(survey_of(in_space, receivers={"x": 500, "z": [0, 600, 1800]}, seismograms=settings))

    along_y = gather("y")
    assert_allclose(along_y["seismograms/data"][0].max(1), along_y["arrivals/amplitude"], rtol=SAMPLED_PEAK)
    assert abs(gather("z")["seismograms/data"]).max() < SILENT


def test_in_the_plane_sh_does_not_convert():
    assert_refused(
        survey_of(False, {"reflect": "b", "wave": "P"}, receivers={"x": 0, "z": 0}), "events[0].wave", "SH"
    )
