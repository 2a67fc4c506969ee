"""scripts/benchmark at a tiny size: its rows and its measures of error, never its timings."""

import json
import os
import re
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from harness import PROGRAM, ROOT, call, write_script
from raytrace_benchmark.accuracy import distance_from_polyline, time_errors
from tolerances import FLOAT32_GATHERED

SMALL_ERROR = 0.05  # metres or milliseconds: bounds the error of 99% of a case's rays or times
FINEST_ERROR = 0.01  # metres: bounds the median error of a stepper at its finest setting
VOLUME_ERROR = 0.1  # milliseconds: bounds a solver's worst error in the gradient volume


TINY = ["--shape", "61", "41", "--spacing", "20", "--scales", "0.01", "--repeats", "1", "--threads", "2"]


def benchmark(*arguments, status=0):
    line = [ROOT / "scripts/benchmark", "--program", PROGRAM, *TINY, "--json", "figures.json", *arguments]
    return call(*line, status=status, env=os.environ | {"RAYTRACE_PYTHON": sys.executable})


def saved_rows():
    return {row["case"]: row for row in json.loads(Path("figures.json").read_text())["rows"]}


def test_every_case_reports_a_small_error(backend):
    cases = [
        "ends",
        "double",
        "narrow",
        "paths",
        "thinned",
        "tables",
        "arrivals",
        "layers",
        "vti",
        "tti",
        "threads",
    ]
    table = benchmark("--backend", backend, "--only", *cases).stdout
    rows = saved_rows()
    assert sorted(rows) == sorted([*cases[:-1], "plain write", "threads: 1", "threads: 2"])
    assert all(f"\n| {case} |" in table and row["work"] > 0 for case, row in rows.items())
    assert list(Path().iterdir()) == [Path("figures.json")]

    errors = {
        (case, error["measure"]): error["values"] for case, row in rows.items() for error in row["errors"]
    }
    assert 0.5 < errors.pop(("thinned", "from dense paths"))["max"] <= 1
    assert errors.pop(("tables", "times")) == errors.pop(("arrivals", "times")) == {"unmatched": 0}
    assert {case for case, _ in errors} == set(rows) - {"thinned", "plain write"}
    for which, values in errors.items():
        assert 0 < values["99%"] < SMALL_ERROR, which


@pytest.mark.parametrize("case", ["steps-grid", "steps-crust", "steps-globe"])
def test_each_stepper_errs_less_as_it_is_refined(backend, case):
    benchmark("--backend", backend, "--only", case)
    errors = [row["errors"][0]["values"]["median"] for row in saved_rows().values()]
    for coarse, _, fine in (errors[:3], errors[3:]):
        assert fine < min(coarse, FINEST_ERROR)


def test_first_breaks_are_full_and_accurate_on_every_lattice(backend):
    benchmark("--backend", backend, "--only", "eikonal", "lattice", "--scales", "0.05")
    rows = saved_rows()
    assert list(rows) == ["eikonal", "lattice: coarse", "lattice: fine"]
    assert all("; 0% of nodes empty" in row["note"] for row in rows.values())
    assert all(0 < row["errors"][0]["values"]["99%"] < SMALL_ERROR for row in rows.values())  # ms
    assert "ten times the nodes" in rows["lattice: fine"]["note"]


@pytest.mark.parametrize(("case", "module"), [("scikit-fmm", "skfmm"), ("eikonalfm", "eikonalfm")])
def test_a_fast_marcher_is_given_the_same_job(case, module):
    benchmark("--only", case, "--scales", "0.1")
    row = saved_rows()[case]
    if find_spec(module):
        assert row["errors"][0]["values"]["median"] < 2  # ms: the time for a cell
    else:
        assert row["note"] == "not installed"


def test_rays_in_a_volume_are_accurate(backend):
    benchmark("--backend", backend, "--only", "ends3d", "tables3d")
    rows = saved_rows()
    assert 0 < rows["ends3d"]["errors"][0]["values"]["99%"] < SMALL_ERROR  # m
    times, lost, far_off = (error["values"] for error in rows["tables3d"]["errors"])
    assert far_off["early"] == 0
    assert 0 < times["median"] < 1  # ms, of the 30 that a cell takes
    assert lost["unmatched"] < 5  # %


def test_a_gradient_volume_is_within_a_tenth_of_a_millisecond(backend):
    benchmark("--backend", backend, "--only", "eikonal3d", "eikonalfm3d")
    ours, theirs = saved_rows().values()
    assert ours["size"] == "1 x 201 x 201 x 101 nodes"
    assert 0 < ours["errors"][0]["values"]["max"] < VOLUME_ERROR
    if find_spec("eikonalfm"):
        assert theirs["errors"][1]["values"]["max"] < VOLUME_ERROR  # from the node that it moves the shot to
    else:
        assert theirs["note"] == "not installed"


def test_tomography_comes_nearer_the_true_model(backend):
    benchmark("--backend", backend, "--only", "tomography", "--scales", "0.25")
    residuals, vp = (error["values"] for error in saved_rows()["tomography"]["errors"])
    assert 1.5 < residuals["RMS"] < 2.2  # ms; the noise is 2
    assert vp["end"] < vp["start"]


def test_a_field_line_is_inverted_from_its_file():
    x = np.arange(0, 25, 2.0)
    pairs = [(s, g) for s in (0, 6, 12) for g in range(len(x)) if g != s]
    rows = [f"{s + 1} {g + 1} {np.arcsinh(abs(x[s] - x[g]) / 8) / 50:.6f}" for s, g in pairs]  # 400 + 100 z
    Path("line.sgt").write_text(
        "\n".join([str(len(x)), "#x y", *(f"{at} 0" for at in x), str(len(rows)), "#s g t", *rows])
    )
    benchmark("--only", "field", "--picks", "line.sgt")
    row = saved_rows()["field"]
    assert row["work"] == len(rows)
    assert row["errors"][0]["values"]["RMS"] <= 0.5  # ms


def test_each_count_is_grown_tenfold(backend):
    benchmark("--backend", backend, "--only", "scaling")
    rows = saved_rows().values()
    counts = {"shots", "receivers", "model nodes", "table nodes", "layers", "phases", "picks"}
    assert {row["unit"] for row in rows} == counts
    for row in rows:
        assert re.match(rf"\S+ times the (CPU )?time of {row['work'] // 10}\b", row["note"])
        assert row["timing"]["peak_bytes"] > 0


def test_calls_from_python_are_counted():
    pytest.importorskip("raytrace._core")
    benchmark("--only", "python")
    row = saved_rows()["python"]
    assert row["work"] == 10
    assert re.fullmatch(
        r"median \S+ ms a call; resident \S+ MB after 1 calls and \S+ MB after 10", row["note"]
    )


def test_a_case_that_fails_spares_the_others(monkeypatch):
    write_script("bin/rayt2d", "echo out of order >&2; exit 3")
    monkeypatch.setenv("PATH", str(Path("bin").resolve()), prepend=os.pathsep)
    np.full((61, 41), 2, "f4").tofile("constant.f32")
    benchmark("--model", "constant.f32", "--only", "rayt2d", "narrow", "--threads", "1", status=1)
    rows = saved_rows()
    assert "status 3: out of order" in rows["rayt2d"]["note"]

    angles = np.radians(np.linspace(-80, 80, 256))
    lengths = np.minimum(600 / abs(np.sin(angles)), 800 / np.cos(angles))
    assert rows["narrow"]["work"] == pytest.approx(lengths.sum() / 2000 / 0.002, rel=FLOAT32_GATHERED)


def test_distance_is_to_the_segment_and_not_to_its_line():
    corners = np.array([0, 10, 10 + 10j])
    points = np.array([5 + 2j, -3 - 4j, 13 + 5j])
    distances = distance_from_polyline(np.array([0.5, 0.1, 1.5]), points, np.arange(3), corners)
    np.testing.assert_allclose(distances, [2, 5, 3])


def test_a_lost_arrival_is_counted():
    times, lost = time_errors("", np.array([1.002, np.nan, np.nan, 3]), np.array([1, 2, np.nan, 3]))
    assert times.values["max"] == pytest.approx(2)
    assert lost.values == {"unmatched": 25}
