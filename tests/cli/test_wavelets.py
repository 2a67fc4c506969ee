"""Ormsby wavelets and wavelets from a file."""

from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import (
    as_text,
    assert_fails,
    assert_identical,
    assert_refused,
    raytrace,
    run_arguments,
    trace,
    write_survey,
)
from scenes import box, job, layered, parabola, phase, points
from theory import SAND, SHALE, assert_close, complex_amplitude, ricker

FILE = {"file": "w.csv"}
CORNERS = [5, 10, 40, 60]
DRAWN = 2e-5  # of the peak: what the manual promises
ALIASED = 2e-3  # of the peak: the causal wavelet's onset has that much past 125 Hz
RESAMPLED = 1e-4  # of the peak: the error of a spline through uneven samples, (170 step)^4 / 384
TWO_GATHERS = 2e-4  # of the peak: twice what the manual promises for an attenuated Ricker pulse
PEAK_FREQUENCY = 1e-3  # Hz: a file's is estimated from its samples


def recording(wavelet, interval=0.002, duration=1):
    return {"seismograms": {"interval": interval, "duration": duration, "wavelet": wavelet}}


def direct_wave(wavelet, **more):
    return job(box(), receivers=points(1001, 0), output=recording(wavelet, **more))


def drawn(wavelet, **more):
    """The time from the arrival, the trace over the arrival's amplitude, and the log."""
    result = trace(direct_wave(wavelet, **more))
    data = result["seismograms/data"][0, 0] / result["arrivals/amplitude"]
    return result["seismograms/t"] - result["arrivals/t"], data, result.log


def save(t, values, header="t,amplitude", delimiter=","):
    np.savetxt("w.csv", np.c_[t, values], delimiter=delimiter, header=header, comments="")


def causal(t):
    return np.where(t > 0, (t / 0.03) ** 4 * np.exp(4 - abs(t) / 0.0075) * np.sin(170 * t), 0)


def folded_reflection(wavelet):
    """With caustics and attenuation at the near receiver, and a post-critical wave at the far one."""
    top = parabola(1500, -1 / 1000, 1500)
    model = layered(SHALE.layer("shale", q=60), SAND.layer("sand", top=top), x=(-1500, 1500))
    sections = {"receivers": points([20, 1000], [0, 700]), "phases": [phase({"reflect": "sand"})]}
    return trace(job(model, points(-40, 0), output=recording(wavelet, 0.004, 2), **sections))


@pytest.mark.usefixtures("backend")
def test_an_ormsby_wavelet_is_four_squared_sincs():
    lag, data, log = drawn({"ormsby": CORNERS})
    a, b, c, d = (f**2 * np.sinc(f * lag) ** 2 for f in CORNERS)
    assert_close(data, ((d - c) / 20 - (b - a) / 5) / 85, DRAWN)
    assert "warning" not in log


@pytest.mark.usefixtures("backend")
def test_an_ormsby_gather_is_the_sum_of_its_arrivals_spectra():
    result = folded_reflection({"ormsby": CORNERS})
    assert 1 in result["arrivals/kmah"]
    step = 0.01
    f = np.arange(5, 60, step)
    kernel = np.exp(-2j * np.pi * np.outer(f, result["seismograms/t"]))
    for receiver, data in enumerate(result["seismograms/data"][0]):
        got = result.arrivals(receiver=receiver)
        t, t_star = got["t"][:, None], got["t_star"][:, None]
        spectra = np.exp(np.pi * f * (2j * (t - t_star / np.pi * np.log(f / 25)) - t_star))
        spectrum = complex_amplitude(got) @ spectra * np.interp(f, CORNERS, [0, 1, 1, 0]) / 85
        assert_close(data, 2 * step * (spectrum @ kernel).real, DRAWN * got["amplitude"].sum())


@pytest.mark.usefixtures("backend")
def test_a_ricker_in_a_file_makes_the_ricker_s_gather():
    t = np.arange(-25, 40) * 0.004
    save(t, -3 * ricker(t, 20))
    wanted = -3 * folded_reflection({"ricker": 20})["seismograms/data"]
    assert_close(folded_reflection(FILE)["seismograms/data"], wanted, TWO_GATHERS * abs(wanted).max())


@pytest.mark.parametrize(
    ("t", "within"),
    [
        (np.arange(0, 0.25, 0.0005), DRAWN),
        (np.arange(0, 0.25, 0.004), ALIASED),
        (0.25 * np.linspace(0, 1, 150) ** 1.5, RESAMPLED),
    ],
    ids=["fine", "coarse", "uneven"],
)
def test_a_causal_wavelet_starts_at_the_arrival(t, within):
    save(t, causal(t))
    lag, data, log = drawn(FILE, interval=0.001)
    assert_close(data, causal(lag), within)
    assert "warning" not in log


@pytest.mark.parametrize(
    ("header", "scale", "delimiter", "more"),
    [
        ("Time (ms);Amplitude", 1e3, ";", {}),
        ("twt_ms\tSource 3", 1e3, "\t", {}),
        ("# t[µs] amp", 1e6, " ", {}),
        ("ms,value", 1e3, ",", {}),
        ("Far field\ntime,amplitude\n(msec),(bar m)", 1e3, ",", {}),
        ("time,amplitude\nms,Pa", 1e3, ",", {}),
        ("", 1, " ", {}),
        ("", 1e3, " ", {"columns": ["t (ms)", "amplitude"]}),
    ],
)
def test_tables_as_people_save_them(header, scale, delimiter, more):
    t = np.arange(0, 0.25, 0.001)
    save(scale * t, causal(t), header, delimiter)
    lag, data, _ = drawn(FILE | more)
    assert_close(data, causal(lag), DRAWN)


def test_columns_are_found_by_name():
    t = np.arange(0, 0.25, 0.001)
    save(np.c_[np.arange(len(t)), causal(t)], t, "sample,amplitude,time")
    lag, data, _ = drawn(FILE)
    assert_close(data, causal(lag), DRAWN)


def test_aliasing_cut_ends_and_coarse_rows_draw_warnings():
    assert "reaches 60 Hz; use 0.00833 s or less" in drawn({"ormsby": CORNERS}, interval=0.01)[2]
    t = np.arange(-50, 51) * 0.002
    save(t, ricker(t, 20))
    assert "aliases" in drawn(FILE, interval=0.011)[2]
    assert "warning" not in drawn(FILE, interval=0.0095)[2]
    save(t[:60], ricker(t[:60], 20))
    assert "w.csv:61: the wavelet ends at 43% of its peak" in drawn(FILE)[2]
    save(t[::5], ricker(t[::5], 20))
    assert "rings" in drawn(FILE)[2]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("t,amplitude\n0,0\n0.01,1\n0.01,0\n", ["w.csv:4", "line 3"]),
        ("t,amplitude\n0,0\n0.01,nan\n0.02,0\n", ["w.csv:3", "finite"]),
        ("t,amplitude\n0,0\n0.01,\n0.02,0\n", ["w.csv:3", "empty"]),
        ("t,amplitude\n0,0\n0.01,0\n0.02,0\n", ["every amplitude"]),
        ("t,amplitude\n0,0\n0.01,1\n", ["at least 3 rows"]),
        ("t,amplitude\n0,0\n0.01,1e300\n0.02,0\n", ["scale the column"]),
        ("t,amplitude\n0,0\n0.01,1\n0.01000001,1\n0.02,0\n", ["w.csv:4", "remove one"]),
        ("t,amplitude\n-40,0\n0,1\n40,0\n", ["t (ms)"]),
        ("t (min),amplitude\n0,0\n1,1\n2,0\n", ["'min'", "s or ms"]),
        ("frequency,amplitude\n0,0\n1,1\n2,0\n", ["no t column"]),
        ("0\n1\n-1\n0\n", ["one column"]),
        ("0 0 0\n0.1 1 2\n0.2 0 0\n", ["columns: [t, amplitude, skip]"]),
        ("".join(f"{i}e-5,1\n" for i in range(100_001)), ["limit of 100000"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_a_bad_table_is_refused(text, phrases):
    Path("w.csv").write_text(text)
    Path("s.yaml").write_text(
        "model: {x: [0, 2000], z: [0, 1000], vp: 2000}\nshots: {x: 0, z: 0}\nreceivers: {x: 900, z: 0}\n"
        "output: {seismograms: {interval: 0.002, wavelet: {file: w.csv}}}\n"
    )
    assert_refused(Path("s.yaml"), "s.yaml:4", "output.seismograms.wavelet", *phrases)


@pytest.mark.parametrize(
    ("wavelet", "remedy"),
    [
        ({}, "give one of"),
        ({"ricker": 20, "ormsby": CORNERS}, "give one of"),
        ({"ricker": 20, "columns": ["t"]}, "goes with file"),
        ({"ormsby": [5, 10, 40]}, "four frequencies"),
        ({"ormsby": [10, 5, 40, 60]}, "F1 < F2"),
        ({"ormsby": [5, 10, 40, 40]}, "F3 < F4"),
        ({"ormsby": [5, 5.000001, 40, 60]}, "widen the ramps"),
        (FILE, "w.csv"),
    ],
)
def test_a_bad_wavelet_is_refused(wavelet, remedy):
    assert_refused(write_survey(direct_wave(wavelet)), "output.seismograms.wavelet", remedy)


def test_the_result_names_its_wavelet_and_runs_again():
    t = np.arange(-50, 51) * 0.002
    save(t, ricker(t, 20))
    for wavelet, name, frequency in [
        ({"ricker": 15}, "Ricker wavelet of 15 Hz", 15),
        ({"ormsby": CORNERS}, "Ormsby wavelet of 5-10-40-60 Hz", 25),
        (FILE, "Wavelet from a file, of about 20 Hz", 20),
    ]:
        result = trace(direct_wave(wavelet))
        with h5py.File(result.path) as file:
            assert as_text(file["seismograms"].attrs["wavelet"]) == name
            assert_close(file["seismograms"].attrs["peak_frequency"], frequency, PEAK_FREQUENCY)
        raytrace("export", result.path, "-o", f"{frequency}.sgy")
        assert name.upper() in Path(f"{frequency}.sgy").read_bytes()[:3200].decode("cp037")
        Path(f"{frequency}").mkdir()
        again = write_survey(str(result["survey"]), f"{frequency}/again.yaml")
        assert_identical(result, trace(again, "--threads", 1))


def test_the_fingerprint_follows_the_numbers_and_the_file_is_an_input():
    t = np.arange(-50, 51) * 0.002
    prints = []
    for frequency, delimiter in [(20, ","), (20, ";"), (21, ",")]:
        save(t, ricker(t, frequency), delimiter=delimiter)
        prints.append(trace(direct_wave(FILE)).attrs["fingerprint"])
    assert prints[0] == prints[1] != prints[2]
    assert_fails(run_arguments(direct_wave(FILE), "w.csv", "--force"), "input")
