"""Wherever a run or an inversion is killed, and however often, it ends in the data of an unbroken one.

RAYTRACE_KILL_POINTS sets the number of points at which each job is killed.
"""

import itertools
import os
import random
import signal
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import scenes_3d
from harness import Result, assert_identical
from storage import Job, every_product, without_model

WAKING_OPERATIONS = 40  # by then a run has taken up its saved work, and saved more


def tomography(stations, box):
    """Picks along straight rays, late where they pass low down, so that several iterations are needed."""
    shots, receivers = (np.transpose(list(stations[kind].values())) for kind in ("shots", "receivers"))
    shot, receiver = np.indices((len(shots), len(receivers))).reshape(2, -1)
    speed = 2000 - (shots[shot, -1] + receivers[receiver, -1])
    t = np.linalg.norm(shots[shot] - receivers[receiver], axis=1) / speed
    picks = {"shot": shot.tolist(), "receiver": receiver.tolist(), "t": t.tolist(), "error": 1e-5}
    return stations | {
        "model": box | {"vp": 1500},
        "picks": picks,
        "invert": {"spacing": 25, "iterations": 3},
        "trace": {"spacing": 10},
    }


DEPTHS = [10, 35, 60, 85]
IN_A_PLANE = {"shots": {"x": [0] * 4, "z": DEPTHS}, "receivers": {"x": [100] * 4, "z": DEPTHS}}
IN_SPACE = {
    "shots": {"x": [0] * 4, "y": [5, 45, 15, 35], "z": DEPTHS},
    "receivers": {"x": [100] * 4, "y": [40, 10, 30, 20], "z": DEPTHS},
}
BOX = {"x": [0, 100], "z": [0, 100]}

# The command, the survey, and the usual number of points.
JOBS = {
    "run": ("run", without_model(every_product()), 12),
    "run-3d": ("run", without_model(scenes_3d.every_product()), 4),
    "first-breaks-3d": ("run", without_model(scenes_3d.first_breaks()), 4),
    "invert": ("invert", tomography(IN_A_PLANE, BOX), 8),
    "invert-3d": ("invert", tomography(IN_SPACE, BOX | {"y": [0, 50]}), 4),
}
CASES = [
    (name, seed)
    for name, (_, _, usual) in JOBS.items()
    for seed in range(int(os.environ.get("RAYTRACE_KILL_POINTS", usual)))
]


@pytest.fixture(scope="module")
def job_named(tmp_path_factory):
    @cache
    def make(name):
        command, survey, _ = JOBS[name]
        return Job(tmp_path_factory.mktemp(name), survey, command)

    return make


def kill_points(operations):
    """Every operation's number once, drawn in turn from start-up, the end, checkpoints and writes."""
    numbers = range(1, len(operations) + 1)
    parts = [numbers[:12], numbers[-8:], [n for n in numbers if operations[n - 1] != "pwrite"], numbers]
    chance = random.Random(4)
    draws = itertools.zip_longest(*(chance.sample(part, len(part)) for part in parts))
    return list(dict.fromkeys(n for draw in draws for n in draw if n))


def is_saved(kind):
    return Path(f"out.h5.{kind}").exists() and not Path("out.h5").exists()


@pytest.mark.parametrize(("name", "seed"), CASES)
def test_kill_9_at_any_point_loses_nothing(job_named, name, seed):
    job, chance = job_named(name), random.Random(seed)
    points = kill_points(job.operations)
    assert job.command == "run" or len(job.whole["inversion/chi2"]) > 2
    job.break_off("kill", call="", at=points[seed % len(points)], status=-signal.SIGKILL)
    if Path("out.h5").exists():
        assert_identical(Result("out.h5"), job.whole)
    while chance.random() < 0.5:
        job.break_off("kill", call="", at=chance.randint(1, WAKING_OPERATIONS))

    has_checkpoint, has_iterations = is_saved("checkpoint"), is_saved("inversion")
    result = job.finish()
    assert ("going on from iteration" in result.log) == has_iterations
    if has_checkpoint:
        assert "starting afresh" not in result.log
        assert result.attrs["resumed_rays"] > 0 or len(result["rays/t"]) == 0
