"""Runs the built program as a user does. Every test starts in an empty folder of its own.

RAYTRACE names the program (default build/raytrace). A survey is a dict, text, bytes, or the Path of a file.
Runs use the CPU unless the test takes the `backend` fixture, which repeats it on the GPU.
"""

import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import yaml

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("RAYTRACE", ROOT / "build" / "raytrace")).resolve()
TIMEOUT = 300  # seconds: a guard against hangs, not a test of speed
STOPPED = 75  # the exit status after a signal, with the work saved

current_backend = "cpu"


def evenly(first, last, count):
    return {"from": first, "to": last, "count": count}


def small_survey(**sections):
    """Two shots over a linear gradient. Each argument replaces a section; None removes it."""
    base = {
        "model": {"x": [0, 4000], "z": [0, 1500], "vp": {"value": 1500, "gradient": {"z": 0.6}}},
        "shots": {"x": [1000, 2500], "z": 0},
        "angles": evenly(-80, 80, 17),
        "trace": {"max_time": 3, "step": 0.004},
    }
    return {key: value for key, value in (base | sections).items() if value is not None}


def unused_name(stem, suffix):
    number = 0
    while any(Path().glob(f"{stem}{number}.*")):
        number += 1
    return Path(f"{stem}{number}{suffix}")


def write_survey(survey, name=None):
    """The survey's file: the one given, or a new one in the working folder."""
    if isinstance(survey, Path):
        return survey
    if isinstance(survey, dict):
        survey = yaml.safe_dump(survey, sort_keys=False)
    file = Path(name) if name else unused_name("survey", ".yaml")
    file.write_bytes(survey.encode() if isinstance(survey, str) else survey)
    return file


def write_script(name, body):
    """An executable shell script, to stand in for a tool."""
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(f"#!/bin/sh\n{body}\n")
    Path(name).chmod(0o755)


def command(*arguments):
    """A command line for subprocess.Popen."""
    return [str(word) for word in (PROGRAM, *arguments)]


def run_arguments(survey, output, *flags):
    backend = () if "--backend" in flags else ("--backend", current_backend)
    return ["run", write_survey(survey), "-o", output, *backend, *flags]


def call(*line, status=0, **options):
    """Runs any program and checks its exit status, unless that is None. Options go to subprocess.run."""
    settings = {"capture_output": True, "text": True, "errors": "replace", "timeout": TIMEOUT} | options
    finished = subprocess.run(list(map(str, line)), check=False, **settings)
    assert status in (None, finished.returncode), (
        f"{finished.args} exited with {finished.returncode}\n{finished.stderr}"
    )
    return finished


def raytrace(*arguments, **options):
    return call(PROGRAM, *arguments, **options)


def trace(survey, *flags, output=None):
    """Runs a survey and returns its Result, with what the program said as `log`."""
    output = output or unused_name("result", ".h5")
    return Result(output, log=raytrace(*run_arguments(survey, output, *flags)).stderr)


def trace_for_module(survey, tmp_path_factory):
    """For a fixture that outlives a test's own folder."""
    folder = tmp_path_factory.mktemp("result")
    return trace(write_survey(survey, folder / "survey.yaml"), output=folder / "result.h5")


def trace_shards(survey, count, *flags, stem="out"):
    """Returns the shards' files."""
    survey = write_survey(survey)
    for k in range(count):
        raytrace(*run_arguments(survey, f"{stem}.h5", "--shard", f"{k}/{count}", *flags))
    return [f"{stem}.{k}-of-{count}.h5" for k in range(count)]


def merge(shards, output="merged.h5"):
    return Result(output, log=raytrace("merge", *shards, "-o", output).stderr)


def assert_fails(arguments, *phrases, status=2):
    """The command fails, says each phrase, and leaves the folder's listing as it was. Returns the message."""
    before = sorted(Path().iterdir())
    message = raytrace(*arguments, status=status).stderr
    for phrase in phrases:
        assert phrase in message, f"{phrase!r} is missing from:\n{message}"
    assert sorted(Path().iterdir()) == before
    return message


def assert_refused(survey, *phrases, flags=()):
    return assert_fails(run_arguments(survey, unused_name("result", ".h5"), *flags), *phrases)


def assert_identical(one, other):
    """Two results hold the same datasets, bit for bit; their /survey texts may differ."""
    assert sorted(one.data) == sorted(other.data)
    for name in sorted(set(one.data) - {"survey"}):
        assert one[name].dtype == other[name].dtype, name
        np.testing.assert_array_equal(one[name], other[name], err_msg=name)


def as_text(value):
    value = np.asarray(value).item()
    return value.decode() if isinstance(value, bytes) else value


class Result:
    """A whole result file in memory: result["rays/t"], result.attrs["steps"]. Strings come as str."""

    def __init__(self, path, log=""):
        self.path = Path(path)
        self.log = log
        self.data = {}
        self.dataset_attrs = {}
        with h5py.File(path, "r") as file:
            self.attrs = {key: as_text(v) if np.size(v) == 1 else v for key, v in file.attrs.items()}
            file.visititems(self._load)

    def _load(self, name, item):
        if isinstance(item, h5py.Dataset):
            self.data[name] = (item.asstr("utf-8") if h5py.check_string_dtype(item.dtype) else item)[()]
            self.dataset_attrs[name] = {k: item.attrs[k] for k in item.attrs if not k.endswith("_LIST")}

    def __getitem__(self, name):
        return self.data[name]

    def __contains__(self, name):
        return name in self.data

    @property
    def statuses(self):
        """Why each ray ended, by name."""
        flags = self.dataset_attrs["rays/status"]
        meaning = dict(zip(flags["flag_values"], as_text(flags["flag_meanings"]).split(), strict=True))
        return np.array([meaning[code] for code in self["rays/status"]], dtype=str)

    def samples(self, row, of="rays"):
        """The path of one row of /rays or /arrivals, as {field: float64 array}."""
        prefix = "paths/" if of == "rays" else "arrival_paths/"
        start, count = (int(self[f"{of}/{name}"][row]) for name in ("path_start", "path_count"))
        return {name: values[start : start + count].astype(float) for name, values in self._under(prefix)}

    def arrivals(self, **wanted):
        """The arrivals that match, such as arrivals(shot=0, receiver=3), as {field: array}."""
        chosen = np.ones(len(self["arrivals/t"]), dtype=bool)
        for name, value in wanted.items():
            chosen &= self[f"arrivals/{name}"] == value
        return {name: values[chosen] for name, values in self._under("arrivals/")}

    def nodes(self, group):
        """The places of a 3-D group's values, with x, y and z along the last axis."""
        return np.stack(np.meshgrid(*(self[f"{group}/{axis}"] for axis in "xyz"), indexing="ij"), -1)

    def _under(self, prefix):
        return [(name.removeprefix(prefix), v) for name, v in self.data.items() if name.startswith(prefix)]
