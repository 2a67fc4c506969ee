"""What the manual's fragments leave to the reader: data files, and the rest of a survey."""

from pathlib import Path

import numpy as np

from harness import small_survey

SHOT_IN_3D = {"x": 100, "y": 100, "z": 0}
SMALL_VOLUME = {"x": 12, "y": 11, "z": 10}


def marmousi(name):
    """A gradient, in the file's shape and unit."""
    np.broadcast_to(1.5 + 0.0075 * np.arange(401), (1601, 401)).astype("<f4").tofile(name)


def tilts(name):
    """SEG-Y with IEEE floats: 41 traces 100 m apart, of 151 samples 10 m apart."""
    binary = np.zeros(200, ">i2")
    binary[[8, 10, 12, 27]] = 10_000, 151, 5, 1  # interval, samples, format, metres
    traces = np.zeros(41, [("header", ">i4", 60), ("values", ">f4", 151)])
    traces["header"][:, 45] = 100 * np.arange(41)  # the CDP's x
    traces["values"] = 0.3
    Path(name).write_bytes(b" " * 3200 + binary.tobytes() + traces.tobytes())


def volume(name):
    np.full(list(SMALL_VOLUME.values()), 2000, ">f4").tofile(name)


def record(text):
    return lambda name: Path(name).write_text(f"{text}\n")


FILES = {
    "marmousi.f32": marmousi,
    "vp_marmousi_bi": marmousi,
    "theta.sgy": tilts,
    "salt.f32": volume,
    "line.sps": record("S      7.00     12.00  1G1   0 0.0   0 0   0.0    100.0     100.0   0.0121235959"),
    "line.rps": record("R    100.00      1.00  1G1   0 0.0   0 0   0.0    300.0     200.0   0.0121235959"),
    "line.xps": record("X     1       111      7.00     12.001    1    11    100.00      1.00      1.001"),
}


def supply_files(text):
    """Writes those that a block names."""
    for name, write in FILES.items():
        if name in text:
            write(name)


def survey_around(fragment):
    """A whole survey, of which the fragment is some sections, or some keys of the model."""
    if "shots" in fragment:
        return {"model": {"x": [0, 500], "y": [0, 400], "z": [0, 300], "vp": 2000}} | fragment
    if "y" in fragment.get("vp", {}).get("shape", {}):  # a real volume would take hundreds of megabytes
        return {"model": {"vp": fragment["vp"] | {"shape": SMALL_VOLUME}}, "shots": SHOT_IN_3D}
    return small_survey(model=small_survey()["model"] | {"epsilon": 0.1} | fragment)
