"""Whatever stops a run, the same command ends in the data of an unbroken one."""

import os
import resource
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import (
    PROGRAM,
    STOPPED,
    Result,
    assert_fails,
    assert_identical,
    command,
    evenly,
    raytrace,
    run_arguments,
    small_survey,
    trace,
    write_survey,
)
from storage import OFTEN, Job, every_product, failing_each, faulty, files_of, operations_of, without_model


@pytest.fixture(scope="module")
def job(tmp_path_factory):
    return Job(tmp_path_factory.mktemp("job"), without_model(every_product()))


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGUSR1], ids=lambda n: n.name)
def test_a_repeated_signal_saves_the_work(job, number):
    job.break_off(number.value, at=1, status=STOPPED)
    assert "out.h5" not in files_of()
    assert job.finish().attrs["resumed_rays"] > 0


def test_a_signal_saves_work_that_no_checkpoint_has():
    survey = write_survey(
        small_survey(shots={"x": evenly(100, 3900, 40), "z": 0}, angles=evenly(-80, 80, 300))
    )
    arguments = run_arguments(survey, "out.h5", "--memory", "8M", "--checkpoint", "1000")
    raytrace(
        *arguments, status=STOPPED, env=faulty(fault=signal.SIGTERM.value, fault_call="pwrite", fault_at=40)
    )
    raytrace(*arguments)
    assert Result("out.h5").attrs["resumed_rays"] > 0
    assert_identical(Result("out.h5"), trace(survey))


def test_a_signal_before_any_work_leaves_nothing(job):
    job.break_off(signal.SIGTERM.value, call="flock", at=1, status=STOPPED)
    assert files_of() == []


@pytest.mark.parametrize(
    ("fault", "call", "share"),
    [
        ("full", "pwrite", 0.6),
        ("full", "pwrite", 1),
        ("error", "pwrite", 0.8),
        ("error", "fdatasync", 1),
        ("error", "rename", 1),
    ],
)
def test_a_failing_disk_keeps_the_saved_work_and_the_old_result(job, fault, call, share):
    old = trace(small_survey(), output="out.h5")
    at = round(share * job.operations.count(call))
    message = job.break_off(fault, "--force", "--quiet", call=call, at=at, status=1).stderr
    (error,) = (line for line in message.splitlines() if not line.startswith("warning"))
    assert error.startswith("out.h5: cannot write:")
    assert_identical(Result("out.h5"), old)
    assert job.finish("--force").attrs["resumed_rays"] > 0


def test_no_failed_write_goes_unnoticed():
    arguments = run_arguments(small_survey(output={"model": False}), "out.h5")
    operations = operations_of(arguments)
    Path("out.h5").unlink()
    for environment in failing_each("pwrite", operations):
        raytrace(*arguments, status=1, env=environment)
        assert not Path("out.h5").exists()


@pytest.mark.parametrize("limit", [0, 2000, 200_000])
def test_a_file_size_limit_is_an_error_not_a_crash(job, limit):
    if limit == 0 and b"__tsan_init" in PROGRAM.read_bytes():
        pytest.skip("the thread sanitizer writes a file of its own before main")
    failed = raytrace(
        *job.arguments(),
        status=1,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert "out.h5: cannot write: File too large" in failed.stderr
    job.finish()


def test_a_disk_that_really_fills_up(job):
    Path("disk").mkdir()
    private = ["unshare", "--map-root-user", "--mount", "sh", "-ec"]
    mount = f"mount -t tmpfs -o size={job.whole.path.stat().st_size // 2} none disk"
    if subprocess.run([*private, mount], capture_output=True, check=False).returncode != 0:
        pytest.skip("cannot mount a small file system")
    script = f'{mount}; cd disk; "$@" || echo $?; mount -o remount,size=50m .; "$@"; cp out.h5* ..'
    done = subprocess.run(
        [*private, script, "sh", *command(*job.arguments())], capture_output=True, text=True, check=True
    )
    assert done.stdout == "1\n" and "No space left on device" in done.stderr
    assert job.finish().attrs["resumed_rays"] > 0


@pytest.mark.parametrize("locks", [{}, {"fault_no_locks": 1}], ids=["locks", "no locks"])
def test_a_second_process_is_turned_away_until_the_first_is_dead(job, locks):
    pause = faulty(fault=signal.SIGSTOP.value, fault_call="rename", fault_at=2, **locks)
    with subprocess.Popen(command(*job.arguments()), env=pause, stderr=subprocess.DEVNULL) as first:
        try:
            os.waitpid(first.pid, os.WUNTRACED)
            second = raytrace(*job.arguments(), status=2, env=faulty(**locks))
        finally:
            first.kill()
    assert f"process {first.pid}" in second.stderr
    raytrace(*job.arguments(), env=faulty(**locks))
    assert job.finish().attrs["resumed_rays"] > 0


def zeroed(data):
    return bytes(len(data))


@pytest.mark.parametrize(
    ("name", "damage", "reason"),
    [
        ("partial", zeroed, "out.h5.partial is damaged"),
        ("partial", lambda data: data[:9000], "out.h5.partial is missing or truncated"),
        ("partial", None, "out.h5.partial is missing or truncated"),
        ("checkpoint", zeroed, "out.h5.checkpoint is damaged"),
        ("checkpoint", lambda data: data[:-1], "out.h5.checkpoint is damaged"),
        ("checkpoint", None, "an earlier run left no checkpoint"),
    ],
)
def test_damaged_saved_work_is_done_again_with_a_warning(job, name, damage, reason):
    job.break_off("kill")
    file = Path(f"out.h5.{name}")
    if damage:
        file.write_bytes(damage(file.read_bytes()))
    else:
        file.unlink()
    assert f"warning: out.h5: starting afresh, since {reason}" in raytrace(*job.arguments()).stderr
    assert job.finish().attrs["resumed_rays"] == 0


@contextmanager
def held_up(job, fault, **settings):
    """A run that gets no further than the sync for a later checkpoint. Yields it once it has saved work."""
    environment = faulty(fault=fault, fault_call="fdatasync", fault_at=3, **settings)
    with subprocess.Popen(
        command(*job.arguments()), env=environment, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            while not Path("out.h5.checkpoint").exists():
                assert run.poll() is None
                time.sleep(0.01)
            yield run
        finally:
            run.kill()


@pytest.mark.parametrize("locks", [{}, {"fault_no_locks": 1}], ids=["locks within a node", "no locks"])
def test_another_node_is_turned_away_until_the_first_is_dead(job, locks):
    elsewhere = faulty(fault_node="b", **locks)
    with held_up(job, "hang", fault_node="a", **locks) as first:
        second = raytrace(*job.arguments(), status=2, env=elsewhere)
    assert f"already being written by process {first.pid} on a" in second.stderr
    assert f"taking over from process {first.pid} on a" in raytrace(*job.arguments(), env=elsewhere).stderr
    assert job.finish().attrs["resumed_rays"] > 0


def test_a_suspended_run_that_was_taken_over_changes_nothing_when_it_wakes(job):
    with held_up(job, signal.SIGSTOP.value, fault_node="a") as first:
        os.waitpid(first.pid, os.WUNTRACED)
        killed = faulty(fault="kill", fault_call="rename", fault_at=2, fault_node="b")
        raytrace(*job.arguments(), status=-signal.SIGKILL, env=killed)
        before = {name: Path(name).read_bytes() for name in files_of()}
        first.send_signal(signal.SIGCONT)
        assert "another process has taken over" in first.communicate()[1] and first.returncode == 1
    assert {name: Path(name).read_bytes() for name in files_of()} == before
    raytrace(*job.arguments(), env=faulty(fault_node="b"))
    assert job.finish().attrs["resumed_rays"] > 0


def test_a_signal_ends_the_wait_for_another_node(job):
    Path("out.h5.lock").write_text("elsewhere 12 34\n")
    job.break_off(signal.SIGTERM.value, call="flock", at=1, status=STOPPED)
    assert files_of() == ["out.h5.lock"]


def test_saved_work_from_other_input_data_is_not_mixed_in():
    grid = {"file": "v.bin", "shape": {"x": 5, "z": 4}, "spacing": 1000}
    survey = write_survey(small_survey(model={"vp": grid}))
    np.full(20, 2000, "<f4").tofile("v.bin")
    raytrace(
        *run_arguments(survey, "out.h5", *OFTEN),
        status=-signal.SIGKILL,
        env=faulty(fault="kill", fault_call="fsync", fault_at=1),
    )
    assert "out.h5.checkpoint" in files_of()
    np.full(20, 2500, "<f4").tofile("v.bin")
    result = trace(survey, output="out.h5")
    assert "starting afresh" in result.log and result.attrs["resumed_rays"] == 0
    assert_identical(result, trace(survey))


def test_work_saved_for_a_replacement_outlives_a_run_of_the_old_survey(job):
    trace(small_survey(), output="out.h5")
    job.break_off("kill", "--force")
    assert "nothing to do" in trace(small_survey(), output="out.h5").log
    assert_fails(job.arguments(), "--force")
    assert job.finish("--force").attrs["resumed_rays"] > 0


def test_a_result_from_another_version_is_kept_with_a_warning():
    trace(small_survey(), output="out.h5")
    with h5py.File("out.h5", "r+") as file:
        file.attrs["version"] = "0.9.0"
    kept = trace(small_survey(), output="out.h5")
    assert kept.attrs["version"] == "0.9.0" and "warning" in kept.log and "--force" in kept.log
    assert trace(small_survey(), "--force", output="out.h5").attrs["version"] != "0.9.0"


def test_places_that_cannot_take_a_result_are_refused():
    grid = {"file": "v.bin", "shape": {"x": 5, "z": 4}, "spacing": 1000}
    survey = write_survey(small_survey(model={"vp": grid}))
    np.full(20, 2000, "<f4").tofile("v.bin")
    Path("folder").mkdir()
    os.mkfifo("pipe")
    cases = {
        "absent/out.h5": "create the folder",
        "folder": "a folder",
        "pipe": "not an ordinary file",
        survey: "an input",
        "v.bin": "an input",
    }
    for output, phrase in cases.items():
        assert_fails(run_arguments(survey, output, "--force"), str(output), phrase)
    Path("notes.txt").touch()
    assert_fails(run_arguments(survey, "notes.txt"), "not a raytrace result", "--force")


def test_a_link_goes_on_pointing_at_the_result():
    Path("scratch").mkdir()
    Path("out.h5").symlink_to("scratch/real.h5")
    trace(small_survey(), output="out.h5")
    assert Path("out.h5").is_symlink() and list(Path("scratch").iterdir()) == [Path("scratch/real.h5")]


def test_a_reader_of_the_old_result_is_not_disturbed():
    old = trace(small_survey(), output="out.h5")
    with h5py.File("out.h5") as reader:
        raytrace(*run_arguments(small_survey(angles=5), "out.h5", "--force"))
        np.testing.assert_array_equal(reader["paths/x"], old["paths/x"])
    assert len(Result("out.h5")["rays/t"]) == 2
