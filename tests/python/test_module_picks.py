"""Picks as arrays, residuals in memory, and what a session keeps of them."""

from pathlib import Path

import numpy as np
import pytest
import yaml

import raytrace
from harness import evenly
from support import assert_same_data, run
from tolerances import FLOAT32_TIME

CHI2_SHARE = 1e-4  # what FLOAT32_TIME makes of the squares of residuals of 0.02 s


LINE = {
    "model": {"x": [0, 1000], "z": [0, 400], "vp": 2000},
    "shots": {"x": [0, 500], "z": 0, "name": ["A", "B, 2"]},
    "receivers": {"x": evenly(100, 900, 5), "z": 0},
    "phases": [{"name": "P"}, {"name": "S", "wave": "S"}],
    "output": {"arrivals": {"method": "eikonal"}},
}


def test_the_arrivals_of_one_run_are_picks_for_the_next():
    truth = run(LINE)
    picks = {key: truth[f"arrivals/{key}"][::-1] for key in ("shot", "receiver", "phase", "t")}
    survey = LINE | {"model": LINE["model"] | {"vp": 2500}, "picks": picks | {"error": np.full(20, 0.01)}}
    result = run(survey)
    np.testing.assert_allclose(result["residuals/residual"], 0.2 * picks["t"], atol=FLOAT32_TIME)
    table = result.to_xarray("residuals")
    assert table.t.dims == ("pick",) and table.residual.units == "s"
    assert table.chi2 == pytest.approx(np.mean((20 * picks["t"]) ** 2), rel=CHI2_SHARE)
    with run(survey, output="out.h5") as saved:
        assert_same_data(saved, result)
        assert saved.attrs_of("residuals") == result.attrs_of("residuals")
    assert_same_data(run(yaml.safe_load(result["survey"])), result)


def test_long_arrays_are_read_in_place_and_left_out_of_the_resolved_survey():
    count = 100_000
    receivers = np.arange(count) % 5
    result = run(LINE | {"picks": {"shot": "A", "receiver": receivers, "phase": "P", "t": np.ones(count)}})
    np.testing.assert_allclose(result["residuals/t"], 0.05 + 0.1 * receivers, atol=FLOAT32_TIME)
    assert len(result["survey"]) < 2000
    with pytest.raises(raytrace.InputError, match="too large to be written"):
        run(yaml.safe_load(result["survey"]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"t": np.array([0.1, np.nan])}, "picks.t: at index 1"),
        ({"t": np.array([0.1, -0.1])}, "picks.t: at index 1"),
        ({"receiver": np.array([0, 5])}, "picks.receiver: at index 1: there is no receiver '5'"),
        ({"receiver": np.array([0, 0.5])}, "no receiver '0.5'"),
        ({"shot": np.array([0, 0, 1])}, "picks.shot: it has 3 values, and t has 2"),
        ({"t": np.ones((2, 1))}, "2 dimensions"),
        ({"error": np.array([0.1, 0])}, "picks.error: at index 1"),
        ({"phase": np.array([0, 2])}, "no phase is called"),
    ],
)
def test_bad_arrays_are_refused(change, message):
    with pytest.raises(raytrace.InputError, match=message):
        run(LINE | {"picks": {"shot": [0, 1], "receiver": [0, 1], "t": [0.1, 0.2]} | change})


def test_a_session_parses_picks_once_and_follows_every_change():
    Path("line.sgt").write_text("2\n#x z\n0 0\n600 0\n1\n#s g t\n1 2 0.4\n")
    model = {"x": [0, 1000], "z": [-50, 400], "layers": [{"top": "stations", "vp": 2000}]}
    session = raytrace.Session(
        {"model": model, "picks": {"file": "line.sgt"}, "output": LINE["output"]}, "cpu"
    )
    Path("line.sgt").unlink()
    for key, value in [("model.layers.0.vp", 3000), ("model.x", [-10, 700]), ("picks.error", 0.1)]:
        session.set(key, value)
    assert session.run().attrs_of("residuals")["chi2"] == pytest.approx(4, rel=CHI2_SHARE)

    Path("other.sgt").write_text("2\n#x z\n0 30\n600 30\n1\n#s g t\n1 2 0.5\n")
    session.set("picks.file", "other.sgt")
    result = session.run()
    assert result["residuals/observed"].tolist() == [0.5] and (result["model/interfaces/z"] == -30).all()


def test_a_session_looks_picks_up_again_when_their_stations_or_phases_change():
    session = raytrace.Session(
        LINE | {"picks": {"shot": ["B, 2"], "receiver": [4], "phase": "S", "t": [1]}}, "cpu"
    )
    session.set("shots.name", ["B, 2", "A"])
    session.set("phases", LINE["phases"][::-1])
    result = session.run()
    assert (result["residuals/shot"][0], result["residuals/phase"][0]) == (0, 0)
    assert_same_data(run(yaml.safe_load(result["survey"])), result)
