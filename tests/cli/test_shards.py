"""Shards are results of their own, and merge to the result of one run."""

import os
import resource
import shutil
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import (
    STOPPED,
    Result,
    assert_fails,
    assert_identical,
    evenly,
    raytrace,
    run_arguments,
    small_survey,
    trace,
    trace_shards,
    write_survey,
)
from storage import every_product, faulty, files_of


def attributes(path):
    """Of every group and dataset, but for timings and references to dimensions."""
    found = {}
    with h5py.File(path) as file:
        names = ["/"]
        file.visit(names.append)
        for name in names:
            attrs = file[name].attrs
            kept = [key for key in attrs if not key.endswith(("_LIST", "_seconds"))]
            found[name] = {key: np.asarray(attrs[key]).tolist() for key in kept}
    return found


@pytest.mark.parametrize(("shots", "count"), [(5, 2), (2, 3)])
def test_every_product_merges_to_the_result_of_one_run(backend, shots, count):
    survey = write_survey(every_product(shots))
    raytrace("merge", *reversed(trace_shards(survey, count)), "-o", "out.h5")
    whole = trace(survey)
    assert all(
        np.nansum(np.abs(whole[name])) > 0 for name in whole.data if name.endswith(("/t", "/data", "/length"))
    )
    assert_identical(Result("out.h5"), whole)
    assert attributes("out.h5") == attributes(whole.path)
    assert "nothing to do" in trace(survey, output="out.h5").log


def test_a_shard_keeps_the_surveys_shot_numbers():
    raytrace(*run_arguments(every_product(), "out.h5", "--shard", "1/2"))
    shard = Result("out.1-of-2.h5")
    for group in ("rays", "arrivals", "tables", "seismograms"):
        assert np.unique(shard[f"{group}/shot"]).tolist() == [1, 3]
    assert len(shard["shots/x"]) == 5
    assert "2 of 5 (shard 1/2)" in raytrace("info", shard.path).stdout


def test_more_shards_than_open_files():
    survey = write_survey(small_survey(shots={"x": evenly(100, 3900, 45), "z": 0}))
    shards = trace_shards(survey, 20)
    raytrace(
        "merge",
        *shards,
        "-o",
        "out.h5",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16)),
    )
    assert_identical(Result("out.h5"), trace(survey))


def test_merge_names_every_shard_that_is_wrong():
    ours = trace_shards(small_survey(), 5)
    foreign = trace_shards(small_survey(angles=3), 5, stem="other")[1]
    halves = trace_shards(small_survey(), 2)

    def refused(files, *phrases):
        assert_fails(["merge", *files, "-o", "out.h5"], *phrases)

    refused([ours[0], ours[2]], "out.1-of-5.h5", "out.4-of-5.h5", "--array=1,3-4")
    refused([*ours, ours[3]], "shard 3/5 is repeated")
    refused([foreign, ours[0], *ours[2:]], f"{foreign} is foreign", "shard 1/5 is missing")
    refused([*ours, halves[0]], f"{halves[0]} is foreign")
    refused([*ours[:4], "absent.h5"], "absent.h5: no such file", "shard 4/5 is missing")
    assert_fails(["merge", *ours, "-o", ours[0], "--force"], "an input")
    with h5py.File(ours[0], "r+") as file:
        file["rays/shot"][3] = 1
    refused(ours, ours[0], "damaged")
    with h5py.File(ours[2], "r+") as file:
        file.attrs["version"] = "0.9.0"
    refused(ours, f"{ours[2]} is foreign", "0.9.0")
    os.truncate(ours[1], 5000)
    refused(ours, f"{ours[1]}: damaged", "truncated")


def test_merge_replaces_another_result_only_on_request():
    shards = trace_shards(small_survey(), 2)
    shutil.copy(shards[0], "out.h5")
    assert_fails(["merge", *shards, "-o", "out.h5"], "--force")
    raytrace("merge", *shards, "-o", "out.h5", "--force")
    assert "nothing to do" in raytrace("merge", *shards, "-o", "out.h5").stderr


@pytest.mark.parametrize(
    ("fault", "status"), [("kill", -signal.SIGKILL), ("full", 1), (signal.SIGTERM.value, STOPPED)]
)
def test_a_broken_merge_leaves_no_result_and_can_be_run_again(fault, status):
    line = ["merge", *trace_shards(small_survey(), 2), "-o", "all.h5"]
    raytrace(*line, status=status, env=faulty(fault=fault, fault_call="pwrite", fault_at=1))
    assert not Path("all.h5").exists()
    raytrace(*line)
    assert files_of("all.h5") == ["all.h5"]


@pytest.mark.parametrize(
    "variables",
    [
        {"SLURM_PROCID": "1", "SLURM_STEP_NUM_TASKS": "4"},
        {"PMI_RANK": "1", "PMI_SIZE": "4"},
        {
            "OMPI_COMM_WORLD_RANK": "1",
            "OMPI_COMM_WORLD_SIZE": "4",
            "SLURM_PROCID": "0",
            "SLURM_STEP_NUM_TASKS": "2",
        },
    ],
    ids=["srun", "MPICH", "Open MPI inside Slurm"],
)
def test_shard_auto_follows_the_launcher(variables):
    raytrace(*run_arguments(small_survey(), "out.h5", "--shard", "auto"), env=os.environ | variables)
    assert files_of("out.") == ["out.1-of-4.h5"]


def test_shard_auto_is_refused_in_a_batch_shell(monkeypatch):
    monkeypatch.setenv("SLURM_PROCID", "0")
    monkeypatch.setenv("SLURM_NTASKS", "4")
    assert_fails(run_arguments(small_survey(), "out.h5", "--shard", "auto"), "srun")
