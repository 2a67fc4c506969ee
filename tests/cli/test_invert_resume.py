"""An inversion goes on after a stop, but only from work that is its own."""

import signal
import subprocess
from pathlib import Path

import pytest

from harness import (
    STOPPED,
    Result,
    assert_fails,
    assert_identical,
    command,
    raytrace,
    trace,
    write_survey,
)
from inversions import crosswell, invert, invert_arguments


def stop_after_an_iteration(arguments, how):
    with subprocess.Popen(command(*arguments), stderr=subprocess.PIPE, text=True) as process:
        assert any(line.startswith("iteration 1") for line in process.stderr)
        process.send_signal(how)
        process.communicate()
    return process.returncode


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize(("how", "status"), [(signal.SIGTERM, STOPPED), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_inversion_goes_on_to_the_same_bits(how, status):
    survey = write_survey(crosswell(start=600, spacing=4))
    arguments = invert_arguments(survey, "out.h5")
    assert stop_after_an_iteration(arguments, how) == status
    log = raytrace(*arguments).stderr
    assert "going on from iteration" in log
    assert "start:" not in log
    assert list(Path().glob("out.*")) == [Path("out.h5")]
    assert_identical(Result("out.h5"), invert(survey))
    assert "nothing to do" in raytrace(*arguments).stderr


@pytest.mark.parametrize("fault", ["is damaged", "is from another survey"])
def test_saved_work_that_does_not_serve_is_dropped(fault):
    arguments = invert_arguments(crosswell(start=600, spacing=4), "out.h5")
    stop_after_an_iteration(arguments, signal.SIGTERM)
    saved = Path("out.h5.inversion")
    if fault == "is damaged":
        saved.write_bytes(saved.read_bytes()[:-100])
    log = raytrace(*arguments, "--set", f"invert.iterations={20 if fault == 'is damaged' else 1}").stderr
    assert f"starting afresh, since it {fault}" in log
    assert "start:" in log


def test_a_plain_run_is_not_taken_for_the_inversion():
    survey = write_survey(crosswell())
    assert "inversion/chi2" not in trace(survey, output="out.h5")
    assert_fails(invert_arguments(survey, "out.h5"), "already holds", "--force")
