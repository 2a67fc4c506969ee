"""The scripts, with stand-ins for the package manager, CMake and srun, and the layering check."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from harness import (
    PROGRAM,
    ROOT,
    Result,
    assert_identical,
    call,
    small_survey,
    trace,
    write_script,
    write_survey,
)


@pytest.fixture
def machine(monkeypatch):
    """Runs a script of a copied checkout on a machine that lacks libhdf5-dev. Returns its log and calls."""
    shutil.copytree(ROOT / "scripts", "a checkout/scripts")
    calls = Path("calls").resolve()
    for tool in ("apt-get", "cmake", "ninja", "c++"):
        write_script(f"bin/{tool}", f'echo {tool} "$@" >> "{calls}"')
    write_script("bin/dpkg-query", 'case "$*" in *libhdf5-dev) exit 1 ;; *) echo installed ;; esac')
    write_script("a checkout/build/raytrace", f'echo raytrace "$@" in "$PWD" >> "{calls}"')
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
    monkeypatch.setenv("RAYTRACE_PYTHON", sys.executable)
    for name in ("CONDA_PREFIX", "CXX", "RAYTRACE_INSTALL"):
        monkeypatch.delenv(name, raising=False)

    def run(script, *arguments, user):
        write_script("bin/id", f"echo {user}")
        done = call(f"a checkout/scripts/{script}", *arguments)
        return done.stderr, calls.read_text().splitlines()

    return run


def test_root_is_told_what_is_installed(machine):
    said, calls = machine("build", user=0)
    assert "Installing with apt-get: libhdf5-dev\n" in said
    assert calls[1].startswith("apt-get install")
    assert calls[1].endswith("recommends libhdf5-dev")
    assert calls[2] == "cmake --preset default"


def test_others_are_given_the_command(machine):
    said, calls = machine("build", user=1000)
    assert "sudo apt-get install --no-install-recommends libhdf5-dev\n" in said
    assert not any(line.startswith("apt-get") for line in calls)


def test_an_existing_tree_keeps_its_generator(machine):
    Path("a checkout/build/CMakeCache.txt").touch()
    _, calls = machine("build", user=1000)
    assert calls[0].startswith("cmake -S . -B build")


def test_run_traces_in_the_callers_folder(machine):
    _, calls = machine("run", "mine.yaml", "--force", user=1000)
    assert calls[-1] == f"raytrace run mine.yaml --force in {Path.cwd()}"


def test_force_replaces_old_shards_but_not_those_finished_before_a_requeue(monkeypatch):
    write_script(
        "bin/srun",
        'while [ "${1#--}" != "$1" ]; do shift; done; SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 exec "$@"',
    )
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
    Path("out.0-of-1.h5").write_text("an old shard")
    survey = write_survey(small_survey())

    def start(restarts):
        job = {"RAYTRACE": str(PROGRAM), "SLURM_NTASKS": "1", "SLURM_RESTART_COUNT": str(restarts)}
        line = [ROOT / "scripts/slurm/gpus.sbatch", survey, "out.h5", "--force"]
        return call(*line, env=os.environ | job).stderr

    assert "nothing to do" not in start(0)
    assert "out.0-of-1.h5 already holds this survey's result; nothing to do" in start(1)
    assert_identical(Result("out.h5"), trace(survey))


def check_layering(status):
    return call(sys.executable, ROOT / "scripts/checks/layering.py", ".", status=status)


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"src/formats/a.cpp": '"model/m.hpp"', "src/model/m.hpp": "<vector>"}, None),
        (
            {"src/model/m.hpp": '"formats/a.hpp"', "src/formats/a.hpp": "<vector>"},
            "model may not include formats/a.hpp",
        ),
        (
            {"src/cpu/c.cpp": '"../formats/a.hpp"', "src/formats/a.hpp": "<vector>"},
            "cpu may not include ../formats/a.hpp",
        ),
        (
            {"cuda/k.cu": '"base/b.hpp"', "src/base/b.hpp": "<spdlog/spdlog.h>"},
            "base/b.hpp -> spdlog/spdlog.h",
        ),
        ({"src/new/n.hpp": "<vector>"}, "has no place"),
    ],
)
def test_layering_check(files, complaint):
    for name, included in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(f"#include {included}\n")
    finished = check_layering(status=1 if complaint else 0)
    assert (complaint or "every include points down") in finished.stdout


def test_the_layering_check_keeps_flags_out_of_the_library():
    code = """char c = '"'; // "--no"\nf("use -o", "(--force)", "x - z, 2-d, sbatch --array=1");"""
    for name in ("src/store/s.cpp", "app/a.cpp"):
        Path(name).parent.mkdir(parents=True)
        Path(name).write_text(code)
    finished = check_layering(status=1)
    assert [fault.split(";")[0] for fault in finished.stdout.splitlines()] == [
        f"src/store/s.cpp: a string names the flag {flag}" for flag in ("-o", "--force")
    ]
