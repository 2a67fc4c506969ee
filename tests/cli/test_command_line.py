"""The command line itself: help, bad flags, what goes to which stream, and where the result goes."""

import contextlib
import os
import pty
import re
import signal
import struct
import subprocess
from pathlib import Path

import pytest

from harness import (
    STOPPED,
    Result,
    assert_fails,
    assert_refused,
    command,
    evenly,
    raytrace,
    run_arguments,
    small_survey,
    trace,
    write_survey,
)

COMMANDS = ["run", "invert", "check", "info", "devices", "merge", "export"]


def test_help_lists_every_command_with_examples():
    text = raytrace("--help").stdout
    assert all(re.search(rf"^\s+{name}\s", text, re.MULTILINE) for name in [*COMMANDS, "plot"])
    assert "raytrace run survey.yaml" in text


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_s_help_has_an_example(name):
    assert re.search(rf"Example:\s+raytrace {name}", raytrace(name, "--help").stdout)


def test_the_version_is_the_one_that_results_record():
    assert raytrace("--version").stdout.split() == ["raytrace", trace(small_survey()).attrs["version"]]


@pytest.mark.parametrize(
    ("arguments", "phrase"),
    [
        ([], "raytrace [OPTIONS] [SUBCOMMAND]"),
        (["trace"], "trace"),
        (["run"], "SURVEY"),
        (["run", "absent.yaml"], "absent.yaml"),
    ],
)
def test_an_incomplete_command_is_refused(arguments, phrase):
    assert_fails(arguments, phrase)


@pytest.mark.parametrize(
    "flags",
    [
        ["--thread", "2"],
        ["--threads", "0"],
        ["--threads", "1.5"],
        ["--memory", "lots"],
        ["--memory", "nan"],
        ["--memory", "256"],
        ["--checkpoint", "-1"],
        ["--backend", "gpu"],
        ["--device", "-1"],
        ["--device", "0", "--backend", "cpu"],
        ["--shard", "2/2"],
        ["--shard", ""],  # an unset shell variable must not make every task trace every shot
        ["--set", "trace.step"],
        ["--quiet", "--verbose"],
    ],
    ids=" ".join,
)
def test_a_bad_flag_is_refused_by_name(flags):
    assert_refused(small_survey(), flags[0], flags=flags)


def test_an_unknown_instruction_set_is_refused(monkeypatch):
    monkeypatch.setenv("RAYTRACE_SIMD", "mmx")
    assert_refused(small_survey(), "RAYTRACE_SIMD", "mmx")


def test_with_no_gpu_auto_says_why_it_took_the_cpu_and_cuda_fails(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert re.search(r"backend: cpu.*, as ", trace(small_survey(), "--backend", "auto").log)
    assert_fails(run_arguments(small_survey(), "gpu.h5", "--backend", "cuda"), "--backend cpu", status=1)


def test_run_speaks_on_stderr_and_the_reports_on_stdout():
    survey = write_survey(small_survey())
    run = raytrace(*run_arguments(survey, "out.h5"))
    assert (run.stdout, "out.h5" in run.stderr) == ("", True)
    assert "max_time" in raytrace("check", survey).stdout
    assert "drift" in raytrace("info", "out.h5").stdout
    assert "baseline" in raytrace("devices").stdout


def test_quiet_keeps_only_warnings_and_verbose_says_more():
    assert trace(small_survey(), "--quiet").log == ""
    assert "trace.step" in trace(small_survey(), "--quiet", "--set", "trace.step=1").log
    assert trace(small_survey(), "--verbose").log.count("\n") > trace(small_survey()).log.count("\n")


def test_the_result_goes_to_the_flag_else_the_survey_s_file_else_the_survey_s_name():
    Path("line").mkdir()
    plain = write_survey(small_survey(), "line/north.v2.yaml")
    naming = write_survey(small_survey(output={"file": "named.h5"}), "line/south.yaml")
    for arguments in ([plain], [naming], [naming, "-o", "flagged.h5"]):
        raytrace("run", *arguments, "--backend", "cpu")
    assert {str(file) for file in Path().rglob("*.h5")} == {"north.v2.h5", "line/named.h5", "flagged.h5"}


def test_sets_apply_in_order_on_either_side_of_the_survey():
    survey = write_survey(small_survey())
    raytrace("run", "--set", "angles=[1, 2]", survey, "--set", "angles=[5, 6, 7]", "-o", "out.h5")
    assert list(Result("out.h5")["rays/angle"]) == [5, 6, 7] * 2


def test_a_terminal_gets_a_bar_that_is_wiped_before_the_next_message():
    endless = small_survey(angles=evenly(-80, 80, 10_000_000), output={"paths": False})
    screen, terminal = pty.openpty()
    arguments = run_arguments(endless, "out.h5", "--threads", 1)
    shown = b""
    with subprocess.Popen(command(*arguments), stderr=terminal) as process:
        os.close(terminal)
        with contextlib.suppress(OSError):  # reading fails once the program has closed the terminal
            while b" left" not in shown:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            while more := os.read(screen, 4096):
                shown += more
    os.close(screen)
    assert process.returncode == STOPPED
    assert re.search(rb"\r\[[# ]+\] \d+% of 20000000 rays, \S+/s, \d+:\d\d:\d\d left", shown)
    assert re.search(rb"left\x1b\[K\r\x1b\[K\w", shown)


def test_the_data_file_of_an_rsf_model_is_never_overwritten():
    Path("v.rsf").write_text("n1=4 n2=4 d1=1000 d2=1000 in=v.bin")
    Path("v.bin").write_bytes(struct.pack("<16f", *[2000] * 16))
    survey = write_survey(small_survey(model={"vp": {"file": "v.rsf"}}))
    assert_fails(["run", survey, "-o", "v.bin", "--force"], "v.bin")
