"""Shot gathers, against Fourier synthesis and against the wave equation."""

import numpy as np
import pytest

from elastic_waves import TwoHalfSpaces
from harness import assert_identical, trace
from scenes import box, graded, job, layered, parabola, phase, points
from theory import (
    SAND,
    SHALE,
    WATER,
    FlatPhase,
    Medium,
    assert_close,
    complex_amplitude,
    gather,
    ricker,
)
from tolerances import SAMPLED_PEAK

pytestmark = pytest.mark.usefixtures("backend")

AXIS_TIME = 1e-7  # seconds: bounds the rounding of the time axis
UNIT_PULSE = 5e-4  # of the peak: allows an error of 5 microseconds, on the flank of a 15 Hz pulse
# 1/m, about a thousandth of the peak: bounds what the arrivals' errors do to a sample.
SUMMED_SAMPLE = 1e-6
COMPONENT_SAMPLE = 1e-7  # 1/m: allows an error of 2e-4 radians in the direction of motion, at the peak
ACROSS_SEABED = 3e-3  # of the peak: the receivers are 2 cm apart, which shifts the pulse
ATTENUATED_PULSE = 2e-4  # of the peak: twice what the manual promises for one pulse, and here are three
# A share and seconds: bounds on an attenuated pulse's error, in a ratio of spectra.
SPECTRUM_SHARE, SPECTRUM_DELAY = 2e-3, 2e-5
# Shares: what rays leave out of the amplitude and of the waveform.
FULL_WAVE_SCALE, FULL_WAVE_SHAPE = 0.04, 0.22


def recording(component="ray", interval=0.004, duration=2, frequency=15):
    wavelet = {"ricker": frequency}
    return {
        "seismograms": {
            "interval": interval,
            "duration": duration,
            "wavelet": wavelet,
            "component": component,
        }
    }


def test_the_wavelet_is_centred_between_samples_and_cut_off_by_the_ends_of_the_trace():
    x = np.array([0, 13.7, 1001.3, 2010])
    result = trace(job(box(x=(0, 2100)), receivers=points(x, 0), output=recording(duration=1)))
    t, data = result["seismograms/t"].astype(float), result["seismograms/data"]
    assert_close(t, 0.004 * np.arange(251), AXIS_TIME)
    assert data.shape == (1, 4, 251)
    assert not data[0, 0].any()  # the arrival at the shot has amplitude 0
    assert_close(data[0, 1:] * x[1:, None], ricker(t - x[1:, None] / 2000, 15), UNIT_PULSE)


@pytest.mark.parametrize("component", ["ray", "x", "z", "pressure"])
def test_components_of_p_and_s_waves_on_both_sides_of_the_shot(component):
    offsets, chains = [-1900, -400, 400, 1900], ["Pv", "Pv P^", "Pv S^", "Sv S^"]
    phases = [FlatPhase([SHALE, SAND], [0, 700], legs, 50, 200) for legs in chains]
    survey = job(layered(*phases[0].as_layers()), points(0, 50), receivers=points(offsets, 200))
    survey["phases"] = [one.as_phase(f"chain{i}") for i, one in enumerate(phases)]
    result = trace(survey | {"output": recording(component, duration=2.4)})
    t, wanted = result["seismograms/t"].astype(float), 0
    for one in phases:
        rays = one.arrivals(offsets)
        factor = (rays | {"ray": 1, "pressure": one.waves[-1] == "P"})[component]
        wanted += gather(t, rays["t"], rays["amplitude"] * factor, 15)
    assert_close(result["seismograms/data"][0], wanted, SUMMED_SAMPLE)


def test_a_diving_s_wave_moves_the_ground_across_its_ray():
    survey = job(box(4000, x=(-2000, 2000), vs=graded(1000, 1)), phases=[phase(wave="S")])
    survey["receivers"] = points([-1500, 1500], 0)
    traces = {c: trace(survey | {"output": recording(c)})["seismograms/data"][0] for c in ("ray", "x", "z")}
    # It leaves with motion (0.6, -0.8) toward +x, and has turned through twice 36.87 degrees when it arrives.
    assert_close(traces["ray"].max(axis=1), 1 / 1875, share=SAMPLED_PEAK)
    assert_close(traces["x"], [[0.6], [-0.6]] * traces["ray"], COMPONENT_SAMPLE)
    assert_close(traces["z"], -0.8 * traces["ray"], COMPONENT_SAMPLE)


def test_pressure_is_continuous_between_fluids():
    mud = Medium(1900, 0, 1700)
    model = layered(WATER.layer("water"), mud.layer("mud", top=600))
    survey = job(model, points(0, 100), receivers=points(300, [599.99, 600.01]), output=recording("pressure"))
    above, below = trace(survey | {"phases": [phase(), phase({"reflect": "mud"}, name="echo")]})[
        "seismograms/data"
    ][0]
    assert above.max() > 1.3 / np.hypot(300, 500)
    assert_close(above, below, ACROSS_SEABED * above.max())


def test_traces_are_the_sum_of_the_arrivals_with_their_caustics_and_attenuation():
    top = parabola(1500, -1 / 1000, 1500)
    model = layered(SHALE.layer("shale", q=60), SAND.layer("sand", top=top), x=(-1500, 1500))
    survey = job(model, points([-40, 90], 0), receivers={"offset": [60, 1450], "z": 0})
    survey["phases"] = [phase({"reflect": "sand"})]
    result = trace(survey | {"output": recording() | {"arrivals": True}})
    t, data = result["seismograms/t"].astype(float), result["seismograms/data"]
    assert result["seismograms/shot"].tolist() == [0, 1]
    assert not data[1, 1].any()  # outside the model
    for shot in (0, 1):
        got = result.arrivals(shot=shot, receiver=0)
        assert got["kmah"].tolist() == [0, 0, 1]
        wanted = gather(t, got["t"], complex_amplitude(got), 15, got["t_star"]).sum(axis=0)
        assert_close(data[shot, 0], wanted, ATTENUATED_PULSE * abs(wanted).max())


def test_attenuation_damps_every_frequency_and_leaves_the_peak_s_on_time():
    survey = job(box(), receivers=points(1600, 0), output=recording(duration=4, frequency=20))
    plain, damped = (
        trace(survey | {"model": model})["seismograms/data"][0, 0] for model in (box(), box(q=25))
    )
    f = np.array([8, 20, 35])
    kernel = np.exp(2j * np.pi * np.outer(f, 0.004 * np.arange(len(plain))))
    ratio, t_star = (kernel @ damped) / (kernel @ plain), 0.8 / 25
    assert_close(abs(ratio), np.exp(-np.pi * f * t_star), share=SPECTRUM_SHARE)
    assert_close(np.angle(ratio) / (2 * np.pi * f), -t_star / np.pi * np.log(f / 20), SPECTRUM_DELAY)


def test_head_waves_are_left_out_with_a_warning():
    survey = job(layered(SHALE.layer("shale"), SAND.layer("sand", top=300)), receivers=points(3000, 0))
    survey["output"] = recording()
    both = trace(survey | {"phases": [phase(), phase({"head": "sand"}, name="refraction")]})
    np.testing.assert_array_equal(both["seismograms/data"], trace(survey)["seismograms/data"])
    assert both["seismograms/data"].any()
    assert any(line.startswith("warning") and "head" in line for line in both.log.splitlines())


def test_threads_and_memory_do_not_change_a_gather():
    survey = job(box(graded(1500, 1), q=50), points([100, 900, 1700], 0), output=recording("z"))
    survey["receivers"] = points(np.linspace(0, 2000, 41), 300)
    assert_identical(trace(survey, "--threads", 1, "--memory", "64M"), trace(survey, "--threads", 3))


UPPER, LOWER = Medium(3000, 1700, 2000), Medium(3900, 2300, 2600)
R, Z = np.array([802.5, 1102.5, 802.5, 1102.5]), np.array([307.5, 307.5, 2107.5, 2107.5])
STEP, FIRST, LAST = 0.00125, 160, 900


@pytest.fixture(scope="module")
def full_waves():
    return TwoHalfSpaces(UPPER, LOWER, 1200, 2400, (-1650, 3375), 15).record(R, Z, 10, FIRST, LAST, STEP)


def test_a_gather_matches_the_elastic_wave_equation_with_no_fitted_scale(full_waves):
    model = layered(UPPER.layer("upper"), LOWER.layer("lower", top=1200))
    events = {
        "PP": {"reflect": "lower"},
        "PS": {"reflect": "lower", "wave": "S"},
        "Ps": {"transmit": "lower", "wave": "S"},
    }
    survey = job(
        model, receivers=points(R, Z), phases=[phase(), *(phase(e, name=n) for n, e in events.items())]
    )
    results = [
        trace(survey | {"output": recording(c, STEP, LAST * STEP, 10) | {"arrivals": True}}) for c in "xz"
    ]
    rays = np.array([result["seismograms/data"][0, :, FIRST:] for result in results])
    waves = np.array([full_waves[c] for c in "xz"])
    arrivals = results[0].arrivals()
    assert len(arrivals["t"]) == 10
    for receiver, time in zip(arrivals["receiver"], arrivals["t"], strict=True):
        window = abs(STEP * np.arange(FIRST, LAST + 1) - time) < 0.07
        ray, wave = rays[:, receiver, window], waves[:, receiver, window]
        # Paths are 3 to 11 wavelengths long. What rays leave out is a quarter cycle out of phase, so it
        # shows in the waveform far more than in the amplitude.
        assert_close(np.sum(ray * wave) / np.sum(ray * ray), 1, FULL_WAVE_SCALE)
        assert np.linalg.norm(ray - wave) < FULL_WAVE_SHAPE * np.linalg.norm(wave)
