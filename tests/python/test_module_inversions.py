"""raytrace.invert is the program's inversion."""

import numpy as np
import pytest

import harness
import raytrace
from support import assert_same_data

BOX = {"x": [0, 100], "z": [0, 100]}
DEPTHS = [float(z) for z in range(5, 100, 10)]
WELLS = {"shots": {"x": 0, "z": DEPTHS}, "receivers": {"x": 100, "z": DEPTHS}}


@pytest.fixture
def survey():
    change = {"values": 0.1 * np.outer(np.hanning(7), np.hanning(7)), "spacing": 100 / 6}
    truth = raytrace.run(
        WELLS
        | {"model": BOX | {"vp": 2000, "perturbation": change}, "output": {"arrivals": {"method": "eikonal"}}}
    )
    picks = {key: truth[f"arrivals/{key}"].tolist() for key in ("shot", "receiver", "t")}
    return WELLS | {"model": BOX | {"vp": 2000}, "picks": picks | {"error": 1e-4}}


def test_memory_file_and_program_agree_bit_for_bit(survey, backend):
    harness.raytrace("invert", harness.write_survey(survey), "-o", "program.h5", "--backend", backend)
    expected = raytrace.open("program.h5")
    assert expected["inversion/chi2"][-1] <= 1 < expected["inversion/chi2"][0]
    for result in (raytrace.invert(survey, backend), raytrace.invert(survey, backend, output="module.h5")):
        assert_same_data(result, expected)
        assert result.to_xarray("inversion")["rms"].dims == ("iteration",)


def test_a_session_keeps_its_own_model(survey):
    session = raytrace.Session(survey, "cpu")
    before = session.survey
    session.set("invert.iterations", 1)
    with pytest.warns(raytrace.RaytraceWarning, match="not fitted"):
        assert len(session.invert()["inversion/chi2"]) == 2
    session.set("invert", None)
    assert session.survey == before


def test_a_survey_without_picks_is_refused():
    with pytest.raises(raytrace.InputError, match="no observed times"):
        raytrace.invert(WELLS | {"model": BOX | {"vp": 2000}})
