"""Each example in configs/ shows what its comment says it does."""

import re
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from harness import ROOT, call, trace
from pictures import legend_of, panels

ARC_END = 0.05  # metres: bounds the error of float32 rays at the example's step, over some km
FASTEST_DIP = 2  # degrees: the fastest direction is known only to the nearest receiver
BODY_PLACE = 10  # metres: the slowest place is known only to a cell of the tomogram
SMOOTHED_VP = 2e-3  # a share: what the example's smoothing of slowness does to a gradient
# Shares: the slopes of the ground and of the refractor shift an apparent velocity.
DIRECT_SLOPE, HEAD_SLOPE = 0.01, 0.25


CONFIGS = ROOT / "configs"


def test_survey_rays_return_as_arcs():
    result = trace(CONFIGS / "survey.yaml")
    assert len(result["rays/t"]) == 48 * 18
    back = result.statuses == "top"
    offset = result["rays/x"] - result["shots/x"][result["rays/shot"]]
    assert back.sum() > 100
    assert_allclose(
        offset[back], 2 * 1500 / 0.6 / np.tan(np.radians(result["rays/angle"][back])), atol=ARC_END
    )


def test_lens_triplicates():
    arrivals = trace(CONFIGS / "lens.yaml").arrivals()
    assert set(np.bincount(arrivals["receiver"])) >= {1, 3}
    assert set(arrivals["kmah"]) == {0, 1}


def test_shale_has_cusps_and_is_fastest_down_its_beds():
    result = trace(CONFIGS / "shale.yaml")
    assert [np.bincount(result.arrivals(phase=phase)["receiver"]).max() for phase in range(3)] == [1, 3, 1]
    assert "SV, reverse branch" in legend_of(panels(result.path, "--what", "times")[0])
    p = result.arrivals(phase=0)
    below = result["receivers/z"][p["receiver"]] - 1500
    assert_allclose(
        np.degrees(np.arctan2(below, 1200))[np.argmax(np.hypot(below, 1200) / p["t"])], 20, atol=FASTEST_DIP
    )


def test_waveguide_traps_its_rays():
    result = trace(CONFIGS / "waveguide.yaml")
    assert set(result.statuses) == {"right"}


def test_crosswell_inversion_finds_the_slow_body():
    observed = trace(CONFIGS / "crosswell.yaml").path
    start = trace(CONFIGS / "crosswell.yaml", "--set", "model.vp=2000").path
    line = [sys.executable, CONFIGS / "crosswell_inversion.py", observed, start, "tomogram.png"]
    report = call(*line).stdout
    before, after, velocity, x, z = map(float, re.findall(r"[\d.]+", report))
    assert after < before / 10
    assert 1890 < velocity < 1950  # 1900 in truth, and smoothing only weakens it
    assert_allclose([x, z], [120, 130], atol=BODY_PLACE)


def test_marmousi_takes_a_file_of_that_layout(tmp_path):
    vp = np.broadcast_to(1.5 + 0.001 * 7.5 * np.arange(401), (1601, 401))
    vp.astype("<f4").tofile("stand-in.f32")
    result = trace(CONFIGS / "marmousi.yaml", "--set", f"model.vp.file={tmp_path / 'stand-in.f32'}")
    assert (result["model/x"][-1], result["model/z"][-1]) == (12000, 3000)
    assert_allclose(result["model/vp"][:, 200], 3000, rtol=SMOOTHED_VP)


def test_tables_are_full_and_the_strongest_is_at_times_later():
    result = trace(CONFIGS / "tables.yaml")
    assert np.isfinite(result["tables/first/t"]).all()
    lateness = result["tables/strongest/t"] - result["tables/first/t"]
    assert np.nanmin(lateness) == 0
    assert np.nanmax(lateness) > 0.01


def test_marine_syncline_makes_a_bow_tie():
    result = trace(CONFIGS / "marine.yaml")
    assert set(result["arrivals/phase"]) == {0, 1, 2}
    assert np.bincount(result.arrivals(shot=12, phase=1)["receiver"]).max() == 3


def test_crust_has_the_head_wave_first_at_long_range():
    result = trace(CONFIGS / "crust.yaml")
    assert set(result["arrivals/phase"]) == {0, 1, 2, 3}
    far = result.arrivals(shot=0, receiver=90)
    assert result["phases/name"][far["phase"][far["t"].argmin()]] == "Pn"


def test_refraction_curves_have_the_slopes_of_the_three_layers():
    result = trace(CONFIGS / "refraction.yaml")
    assert len(result["arrivals/t"]) == 5 * 97
    apparent_velocity = 2.5 / np.diff(result.arrivals(shot=0)["t"])
    # Past the direct wave, the slopes of the ground and of the bedrock shift them.
    assert_allclose(apparent_velocity[0], 500, rtol=DIRECT_SLOPE)
    assert_allclose(apparent_velocity[12], 1600, rtol=HEAD_SLOPE)
    assert apparent_velocity[30] > 3500


def test_refraction_tomography_fits_its_own_picks(monkeypatch):
    module = pytest.importorskip("raytrace._core")
    monkeypatch.setenv("PYTHONPATH", str(Path(module.__file__).parents[1]))
    line = [sys.executable, CONFIGS / "refraction_tomography.py", "valley.png"]
    report = call(*line).stdout
    before, after, _ = map(float, re.findall(r"\b[\d.]+", report))
    assert before > 50 * after
    assert 0.8 < after <= 1
    assert Path("valley.png").stat().st_size > 0


def test_vsp_has_waves_going_down_and_up():
    result = trace(CONFIGS / "vsp.yaml")
    assert (result.arrivals(phase=0, receiver=40)["pz"] > 0).tolist() == [True]
    for phase in (1, 2, 3):
        assert (result.arrivals(phase=phase, receiver=10)["pz"] < 0).tolist() == [True]
