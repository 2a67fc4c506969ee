"""SPS files, as shots, receivers and pairs."""

from pathlib import Path

import numpy as np
import pytest

from harness import assert_refused, trace
from scenes_3d import positions
from tolerances import FLOAT64_SHARE

CONSTANT_TIME = 1e-5  # seconds: the solver is exact in constant rock, but for its float32 rounding


MODEL = {"x": [500_000, 501_000], "y": [6_000_000, 6_000_800], "z": [-100, 200], "vp": 2000}
SHOTS = [(7, 12.5, 1, 15, 500_300.5, 6_000_200.5, 62.5), (7, 12.5, 2, 8, 500_310, 6_000_200, 62)]
RECEIVERS = [
    (line, point, 1, 0, 500_000 + 100 * point, 6_000_000 + line, 50 + point)
    for line in (300, 100)
    for point in range(1, 6)
]
# Shot index, channels, receiver line, first and last point. The second runs backward and skips every other.
RELATIONS = [(1, (1, 3), 300, 2, 4), (1, (4, 6), 100, 5, 1), (2, (1, 1), 100, 2, 2)]
PAIRS = [(0, 1), (0, 2), (0, 3), (0, 5), (0, 7), (0, 9), (1, 6)]


def point_record(kind, revision, line, point, index, depth, east, north, elevation):
    if revision == "2.1":
        start = f"{kind}{line:10.2f}{point:10.2f}  {index}G1   0{depth:4.1f}   0 0   0.0"
    else:
        start = f"{kind}{line:<16}{point:8}{index}G1   0{depth:4.1f}   0 0 0.0"
    return f"{start}{east:9.1f}{north:10.1f}{elevation:6.1f}121235959"


def relation_record(revision, index, channels, line, first, last):
    if revision == "2.1":
        spread = f"{line:10.2f}{first:10.2f}{last:10.2f}1"
        return f"X     1       111{7:10.2f}{12.5:10.2f}{index}{channels[0]:5}{channels[1]:5}1{spread}"
    return f"X     1   111{7:<16}{12.5:8}{index}{channels[0]:4}{channels[1]:4}1{line:<16}{first:8}{last:8}1"


def sps_survey(revision="2.1", header=(), newline="\n", relations=RELATIONS):
    records = {
        "shots": [point_record("S", revision, *row) for row in SHOTS],
        "receivers": [point_record("R", revision, *row) for row in RECEIVERS],
        "pairs": [relation_record(revision, *row) for row in relations],
    }
    for key, lines in records.items():
        Path(f"{key}.txt").write_bytes(newline.join([*header, *lines, ""]).encode())
    files = {key: {"file": f"{key}.txt"} for key in records}
    return files | {"model": MODEL, "output": {"arrivals": {"method": "eikonal"}}, "trace": {"spacing": 50}}


@pytest.mark.parametrize(
    ("revision", "header", "newline"),
    [
        ("2.1", ["H00 SPS format version number    SPS 2.1"], "\n"),
        ("2.1", [], "\r\n"),
        ("0", [], "\n"),
        ("0", ["H00 SPS format version num.     SPS001,02.12.93;", "C a comment", ""], "\r\n"),
    ],
)
def test_sps_gives_points_and_pairs(revision, header, newline):
    result = trace(sps_survey(revision, header, newline))
    shots, receivers = positions(result, "shots"), positions(result, "receivers")
    for found, rows in [(shots, SHOTS), (receivers, RECEIVERS)]:
        np.testing.assert_array_equal(
            found, [(east, north, depth - top) for *_, depth, east, north, top in rows]
        )
    assert list(result["shots/name"]) == ["7:12.5", "7:12.5/2"]
    assert list(zip(result["arrivals/shot"], result["arrivals/receiver"], strict=True)) == PAIRS
    distances = [np.linalg.norm(shots[shot] - receivers[receiver]) for shot, receiver in PAIRS]
    np.testing.assert_allclose(result["arrivals/t"], np.array(distances) / 2000, atol=CONSTANT_TIME)


def test_sps_in_feet():
    survey = sps_survey(header=["H201Factor to metre             0.30480061;"])
    metric = {axis: (0.3048 * np.array(MODEL[axis])).tolist() for axis in "xyz"}
    shot = np.array([500_300.5, 6_000_200.5, 15 - 62.5])
    np.testing.assert_allclose(
        positions(trace(survey | {"model": MODEL | metric}), "shots")[0],
        0.30480061 * shot,
        rtol=FLOAT64_SHARE,
    )
    np.testing.assert_array_equal(positions(trace(survey | {"units": "ft"}), "shots")[0], shot)


def test_bad_sps_is_refused_with_its_line():
    assert_refused(
        sps_survey(relations=[*RELATIONS, (1, (1, 6), 300, 1, 6)]), "pairs.txt:4", "line 300, point 6"
    )
    assert_refused(sps_survey(relations=[(3, (1, 1), 300, 1, 1)]), "pairs.txt:1", "no shot", "index 3")
    survey = sps_survey()
    assert_refused(survey | {"shots": {"file": "pairs.txt"}}, "no S records")
    assert_refused(survey | {"pairs": {"file": "shots.txt"}}, "no X records")
    assert_refused(survey | {"shots": {"x": 500_001, "y": 6_000_001, "z": 0}}, "as an SPS file too")
    assert_refused(survey | {"model": {"x": [0, 9], "z": [0, 9], "vp": 2000}}, "SPS", "model.y")
    assert_refused(
        survey | {"model": MODEL | {"y": [6_000_150, 6_000_800]}}, "receivers.txt:6", "100:1", "model.y"
    )
    Path("shots.txt").write_text(Path("shots.txt").read_text()[:-40])
    assert_refused(survey, "shots.txt:2", "easting")
