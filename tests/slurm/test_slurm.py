"""The job scripts on a real Slurm, and --shard auto under a real mpirun. `run`, beside this file, sets up."""

import os
import time
from pathlib import Path

import pytest

from harness import (
    PROGRAM,
    ROOT,
    TIMEOUT,
    Result,
    assert_identical,
    call,
    command,
    evenly,
    merge,
    raytrace,
    small_survey,
    trace,
    trace_for_module,
    write_survey,
)

SCRIPTS = ROOT / "scripts" / "slurm"
# No checkpoint comes by itself, so any work that is taken up was saved on the signal.
FLAGS = ["--backend", "cpu", "--checkpoint", "1000"]
SURVEY = small_survey(
    shots={"x": evenly(500, 3500, 60), "z": 0},
    angles=evenly(-80, 80, 200),
    trace={"max_time": 3, "step": 0.00002},
    output={"paths": {"interval": 0.1}, "illumination": {"x": evenly(0, 4000, 9), "z": evenly(0, 1500, 4)}},
)

pytestmark = pytest.mark.skipif(
    "RAYTRACE_SLURM_FOLDER" not in os.environ, reason="start with tests/slurm/run"
)


def logs():
    return "".join(file.read_text() for file in sorted(Path().glob("slurm-*.out")))


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline, logs()
        time.sleep(0.1)


def wait_for_some_work(shard):
    wait_until(Path(f"out.{shard}.h5.partial").exists)
    time.sleep(1.5)


def wait_for_empty_queue():
    wait_until(lambda: not call("squeue", "--noheader").stdout.strip())


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return trace_for_module(SURVEY, tmp_path_factory)


@pytest.fixture(autouse=True)
def _job_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RAYTRACE", str(PROGRAM))
    write_survey(SURVEY, "survey.yaml")


def submit_array():
    return call(SCRIPTS / "submit", "survey.yaml", "out.h5", 3, "--time=30", "--", *FLAGS).stdout.split()[0]


def assert_resumed_to(whole):
    wait_for_empty_queue()
    assert Path("out.h5").exists(), logs()
    merged = Result("out.h5")
    assert_identical(merged, whole)
    assert merged.attrs["resumed_rays"] > 0, logs()
    assert not list(Path().glob("*.h5.*"))


@pytest.mark.parametrize(
    "how", [["scancel", "--signal=USR1"], ["scontrol", "requeue"]], ids=["warned", "preempted"]
)
def test_an_array_with_a_task_requeued_midway_merges_to_one_run(whole, how):
    array = submit_array()
    wait_for_some_work("1-of-3")
    call(*how, f"{array}_1")
    assert_resumed_to(whole)


def test_a_cancelled_array_stays_cancelled_and_goes_on_when_submitted_again(whole):
    array = submit_array()
    wait_for_some_work("0-of-3")
    call("scancel", array)
    wait_for_empty_queue()
    assert not Path("out.0-of-3.h5").exists()
    submit_array()
    assert_resumed_to(whole)


def test_tasks_under_srun_take_a_shard_each_and_survive_a_requeue(whole):
    script = [SCRIPTS / "gpus.sbatch", "survey.yaml", "out.h5", *FLAGS]
    job = call("sbatch", "--parsable", "--ntasks=2", *script).stdout.strip()
    wait_for_some_work("1-of-2")
    call("scancel", "--signal=USR1", job)
    assert_resumed_to(whole)


@pytest.mark.parametrize(
    "options",
    [
        "--nodes=2 --gpus=2",  # no SLURM_NTASKS, and more GPUs than the merge's node has
        "--nodes=2 --ntasks-per-node=1 --gpus-per-node=1 --cpus-per-task=1",
        "--ntasks=2 --gpus-per-task=1",
        "--nodes=2 --gpus=2 --ntasks-per-gpu=1",
    ],
)
def test_any_way_of_asking_for_gpus_ends_in_a_merge(options):
    survey = write_survey(small_survey(), "small.yaml")
    call("sbatch", *options.split(), SCRIPTS / "gpus.sbatch", survey, "out.h5", *FLAGS)
    wait_for_empty_queue()
    assert Path("out.h5").exists() and Path("out.1-of-2.h5").exists(), logs()
    assert_identical(Result("out.h5"), trace(survey))


def test_a_slow_task_outlives_a_quick_one(whole):
    raytrace("run", "survey.yaml", "-o", "out.h5", "--shard", "0/2", *FLAGS)
    call("sbatch", "--ntasks=2", SCRIPTS / "gpus.sbatch", "survey.yaml", "out.h5", *FLAGS)
    wait_for_empty_queue()
    assert Path("out.h5").exists(), logs()
    assert_identical(Result("out.h5"), whole)
    assert Result("out.h5").attrs["resumed_rays"] == 0


def test_a_batch_shell_is_not_taken_for_srun():
    line = " ".join(command("run", "survey.yaml", "--shard", "auto"))
    call("sbatch", "--ntasks=2", "--wrap", f"{line}; echo status $?")
    wait_for_empty_queue()
    assert "status 2" in logs()


def test_ranks_under_mpirun_take_a_shard_each():
    survey = write_survey(small_survey(shots={"x": evenly(500, 3500, 7), "z": 0}))
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-n", 3]
    call(*launcher, *command("run", survey, "-o", "out.h5", "--shard", "auto", *FLAGS))
    assert_identical(merge([f"out.{k}-of-3.h5" for k in range(3)]), trace(survey))
