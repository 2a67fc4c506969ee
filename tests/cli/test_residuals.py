"""Residuals against closed forms, and through shards, kills and exports."""

import csv
import signal
from pathlib import Path

import numpy as np
import pytest

from harness import (
    Result,
    assert_fails,
    assert_identical,
    evenly,
    merge,
    raytrace,
    run_arguments,
    trace,
    trace_shards,
    write_survey,
)
from picked_line import BOX, LINE, THREE_PHASES, TWO_LAYERS, head_time, misfit, picks, rows
from storage import OFTEN, faulty, operations_of
from theory import assert_close, time_in_gradient
from tolerances import AIMED_TIME, SMOOTH_LATTICE_TIME, STRAIGHT_TIME

CONSTANT_TIME = 1e-6  # seconds: both methods are exact in constant rock, but for aiming and float32 rounding
MISFIT_SHARE = 1e-3  # what such an error makes of residuals of some milliseconds


each_method = pytest.mark.parametrize("method", ["rays", "eikonal"])


@each_method
def test_residuals_keep_the_order_repeats_and_zero_offsets(backend, method):
    table = "shot,receiver,t,error\nB,far,0.21,0.01\nA,near,0.049,0.001\nB,mid,0,0.002\nB,far,0.18,0.02\n"
    result = trace(LINE | picks(table) | {"output": {"arrivals": {"method": method}}})
    assert rows(result, "shot", "receiver") == [(1, 2), (0, 0), (1, 1), (1, 2)]
    assert_close(result["residuals/t"], [0.2, 0.05, 0, 0.2], CONSTANT_TIME)
    assert_close(result["residuals/residual"], [0.01, -0.001, 0, -0.02], CONSTANT_TIME)
    wanted = {"rms": np.sqrt(5.01e-4 / 4), "chi2": 0.75, "matched": 4, "unmatched": 0}
    assert misfit(result.path) == pytest.approx(wanted, rel=MISFIT_SHARE)
    assert len(result["arrivals/t"]) == 3 and "paths/x" not in result and "warning" not in result.log
    assert "rms 11.19 ms, chi2 0.75; 0 of 4 picks" in result.log


def test_a_pick_with_no_arrival_is_kept_counted_and_warned_of():
    shallow = {"x": [0, 1000], "z": [0, 20], "vp": {"value": 2000, "gradient": {"z": 2}}}
    result = trace(LINE | {"model": shallow} | picks("shot receiver t\n0 2 0.4\n0 0 0.06\n"))
    near = time_in_gradient(100, 2000, 2000, 2)
    assert np.isnan(result["residuals/t"][0]) and np.isnan(result["residuals/residual"][0])
    wanted = {"rms": 0.06 - near, "chi2": (60 - 1000 * near) ** 2, "matched": 1, "unmatched": 1}
    assert misfit(result.path) == pytest.approx(wanted, rel=MISFIT_SHARE)
    assert "warning: 1 of 2 picks have no arrival" in result.log and "method: eikonal" in result.log
    assert "1 of 2 picks have no arrival" in raytrace("info", result.path).stdout
    none = misfit(trace(LINE | {"model": shallow} | picks("shot receiver t\n0 2 0.4\n")).path)
    assert np.isnan(none["rms"]) and np.isnan(none["chi2"]) and none["unmatched"] == 1


@each_method
def test_a_moving_spread_that_leaves_the_model(method):
    spread = {"receivers": {"offset": [-100, 600], "z": 0}, "output": {"arrivals": {"method": method}}}
    result = trace(LINE | spread | picks("shot,receiver,t\n0,0,0.1\n0,1,0.1\n1,0,0.1\n1,1,0.1\n"))
    assert np.isnan(result["residuals/t"]).tolist() == [True, False, False, True]
    assert_close(result["residuals/t"][1:3], [0.3, 0.05], CONSTANT_TIME)


def test_a_pick_is_compared_with_the_earliest_of_its_phases():
    survey = LINE | {"model": TWO_LAYERS, "phases": THREE_PHASES}
    table = "shot,receiver,phase,t\nA,far,echo,1\nA,far,first break,1\nA,near,first break,1\nA,near,07,1\n"
    result = trace(survey | picks(table, phases={"first break": ["head", "direct"], 7: "head"}))
    assert result["residuals/phase"].tolist() == [1, 2, 0, 2]
    assert_close(result["residuals/t"][:3], [np.hypot(900, 200) / 2000, head_time(900), 0.05], AIMED_TIME)
    assert np.isnan(result["residuals/t"][3])
    assert result["phases/in_group"][result["residuals/group"]].tolist() == [
        [0, 1, 0],
        [1, 0, 1],
        [1, 0, 1],
        [0, 0, 1],
    ]
    assert_identical(trace(result["survey"]), result)

    unnamed = "shot,receiver,t\nA,far,1\nA,near,1\n"
    assert trace(survey | picks(unnamed))["residuals/phase"].tolist() == [2, 0]
    assert trace(survey | picks(unnamed, phase="echo"))["residuals/phase"].tolist() == [1, 1]


def scattered(method):
    """Picks in no order, of all but two of seven shots, and some with no arrival."""
    chance = np.random.default_rng(1)
    table = np.c_[chance.choice([0, 1, 3, 4, 6], 60), chance.integers(0, 9, 60), chance.uniform(0.1, 0.4, 60)]
    np.savetxt("picks.txt", table, "%d %d %.6f", header="shot receiver t")
    return {
        "model": BOX | {"vp": {"value": 2000, "gradient": {"z": 2}}},
        "shots": {"x": evenly(0, 1000, 7), "z": 0},
        "receivers": {"offset": evenly(-400, 400, 9), "z": 0},
        "picks": {"file": "picks.txt"},
        "output": {"model": False, "arrivals": {"method": method}},
    }


@each_method
def test_shards_merge_to_the_residuals_of_one_run(backend, method):
    survey = write_survey(scattered(method))
    whole = trace(survey)
    offsets = np.abs(whole["receivers/offset"][whole["residuals/receiver"]])
    timed = np.isfinite(whole["residuals/t"])
    assert 0 < timed.sum() < 60
    assert_close(
        whole["residuals/t"][timed], time_in_gradient(offsets[timed], 2000, 2000, 2), SMOOTH_LATTICE_TIME
    )
    shards = trace_shards(survey, 3)
    for k, shard in enumerate(shards):
        own = whole["residuals/shot"] % 3 == k
        np.testing.assert_array_equal(
            Result(shard)["residuals/t"], np.where(own, whole["residuals/t"], np.nan)
        )
        assert misfit(shard)["unmatched"] == (own & ~timed).sum()
    merged = merge(shards)
    assert_identical(merged, whole)
    assert misfit(merged.path) == misfit(whole.path)


@each_method
def test_a_killed_run_ends_in_the_same_residuals(method):
    survey = write_survey(scattered(method))
    operations = operations_of(run_arguments(survey, "whole.h5", *OFTEN))
    last_write = len(operations) - operations[::-1].index("pwrite")
    for point in (len(operations) // 2, last_write - 3, last_write):
        arguments = run_arguments(survey, f"out{point}.h5", *OFTEN)
        raytrace(*arguments, status=-signal.SIGKILL, env=faulty(fault="kill", fault_call="", fault_at=point))
        assert "afresh" not in raytrace(*arguments).stderr or point < last_write
        assert_identical(Result(f"out{point}.h5"), Result("whole.h5"))
        assert misfit(f"out{point}.h5") == misfit("whole.h5")


def test_a_changed_pick_is_another_survey():
    trace(LINE | picks("shot,receiver,t\nA,far,0.5\n"), output="out.h5")
    assert "nothing to do" in trace(LINE | picks("shot;receiver;t (ms)\n0;2;500\n"), output="out.h5").log
    assert_fails(run_arguments(LINE | picks("shot,receiver,t\nA,far,0.6\n"), "out.h5"), "--force")


def test_exports_serve_as_picks():
    survey = LINE | {"model": TWO_LAYERS, "phases": THREE_PHASES}
    result = trace(survey | picks("shot,receiver,phase,t\nB,far,echo,0.25\nA,near,head,0.1\n"))
    assert "# 2 picks of 2 pairs" in raytrace("check", write_survey(result["survey"])).stdout
    raytrace("export", result.path, "--what", "residuals", "-o", "residuals.csv")
    first, second = csv.DictReader(Path("residuals.csv").read_text().splitlines())
    assert (first["shot_name"], first["phase_name"], first["observed"]) == ("B", "echo", "0.25")
    assert float(first["residual"]) == result["residuals/residual"][0] and second["t"] == "nan"
    assert_identical(trace(survey | {"picks": {"file": "residuals.csv"}}), result)

    plain = trace(survey | {"output": {"arrivals": True}})
    assert_fails(["export", plain.path, "--what", "residuals", "-o", "none.csv"], "with picks in the survey")
    raytrace("export", plain.path, "--what", "arrivals", "-o", "arrivals.csv")
    assert misfit(trace(survey | {"picks": {"file": "arrivals.csv"}}).path)["rms"] < STRAIGHT_TIME
