"""Tables, first breaks and tomography in transversely isotropic rock."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from christoffel import SHALE, SILT, straight_rays, straight_time
from harness import Result, assert_identical, assert_refused, evenly, raytrace, trace, write_survey
from tolerances import LATTICE_TIME, WIDE_TUBE_TIME

CUSP_TIME = 3e-4  # seconds: bounds the error of interpolating across a tube where the wavefront folds
LATTICE_TIME_3D = 6e-4  # seconds: the solver's error through an interface, at the 25 m that 3-D can afford
SAME_SOLVER_TIME = 3e-5  # seconds: between the solver's two laws, each with its own error on the lattice
FOUND_VP = 0.005  # a share: what a smoothed inversion leaves of a start that is about 10% off


PLANE = {"x": [0, 3000], "z": [0, 2000]}
SPACE = {"x": [0, 1500], "y": [0, 1000], "z": [0, 1000]}
SHOT = np.array([411, 303, 207])


def survey_of(box, model, wave="P", **table):
    nodes = {
        axis: evenly(*box[axis], count) for axis, count in zip("xzy", (5, 4, 3), strict=True) if axis in box
    }
    shot = {axis: int(at) for axis, at in zip("xyz", SHOT, strict=True) if axis in box}
    phases = [{"name": "it", "wave": wave}]
    return {"model": box | model, "shots": shot, "phases": phases, "output": {"tables": nodes | table}}


def offsets_of(result):
    y = result.data.get("tables/y", SHOT[1:2])
    return (
        np.stack(np.meshgrid(result["tables/x"], y, result["tables/z"], indexing="ij"), -1).reshape(-1, 3)
        - SHOT
    )


@pytest.mark.parametrize("method, within", [("rays", WIDE_TUBE_TIME), ("eikonal", LATTICE_TIME)])
@pytest.mark.parametrize("wave, rock", [("P", SHALE), ("S", SILT), ("SH", SHALE)])
@pytest.mark.parametrize("box, azimuth", [(PLANE, 90), (SPACE, 215)], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_tables_in_a_tilted_rock(method, within, wave, rock, box, azimuth):
    rock = rock | {"tilt": 50, "tilt_azimuth": azimuth}
    spacing = {"spacing": 15} if method == "eikonal" else {}
    result = trace(survey_of(box, rock, wave, method=method) | {"trace": spacing})
    want = [straight_time(rock, wave, offset) for offset in offsets_of(result)]
    assert_allclose(result["tables/first/t"].ravel(), want, atol=within, rtol=0)


@pytest.mark.parametrize("box", [PLANE, SPACE], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_tables_count_the_sheets_of_a_cusp(box):
    rock = SHALE | {"tilt": 15}
    result = trace(survey_of(box, rock, "S"))
    rays = [straight_rays(rock, "S", offset) for offset in offsets_of(result)]
    counts = np.array([len(found) for found in rays])
    assert (counts == 3).any() and (result["tables/count"].ravel() == counts).mean() > 0.9
    same = result["tables/count"].ravel() == counts
    assert_allclose(
        result["tables/first/t"].ravel()[same],
        np.array([found[0][0] for found in rays])[same],
        atol=CUSP_TIME,
    )


@pytest.mark.parametrize("output", [{"method": "eikonal"}, {"fill": True}])
def test_the_solver_refuses_a_wavefront_with_cusps(output):
    assert_refused(survey_of(PLANE, SHALE, "S", **output), "cusps", "x = 0")


@pytest.mark.parametrize("box", [PLANE, SPACE], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_the_solver_and_rays_agree_through_a_dipping_interface(box):
    top = {"x": [0, 3000], "z": [500, 1100]} if box is PLANE else {"formula": "500 + 0.2*x", "spacing": 250}
    upper = {"vp": {"value": 3000, "gradient": {"z": 0.3}}, "eta": 0.15, "delta": 0.05}
    upper["tilt"] = {"value": -20, "gradient": {"x": 0.02}}
    model = {"layers": [upper, {"top": top} | SILT | {"vp": 2600, "vs": 1400, "tilt": 60}]}
    rays = trace(survey_of(box, model))["tables/first/t"]
    least = trace(
        survey_of(box, model, method="eikonal") | {"trace": {"spacing": 10 if box is PLANE else 25}}
    )
    assert np.isfinite(rays).mean() > 0.9
    assert np.nanmax(abs(least["tables/first/t"] - rays)) < (
        LATTICE_TIME if box is PLANE else LATTICE_TIME_3D
    )


@pytest.mark.usefixtures("backend")
def test_with_no_anisotropy_the_solver_gives_the_isotropic_times():
    rock = {"vp": {"value": 1800, "gradient": {"x": 0.2, "z": 0.9}}}
    plain, general = (
        trace(survey_of(PLANE, rock | more, method="eikonal")) for more in ({}, {"delta": 1e-12})
    )
    assert_allclose(general["tables/first/t"], plain["tables/first/t"], atol=SAME_SOLVER_TIME)


@pytest.mark.usefixtures("backend")
def test_a_shot_s_times_do_not_depend_on_the_shots_beside_it():
    survey = survey_of(PLANE, SHALE | {"tilt": 30}, method="eikonal") | {"trace": {"spacing": 40}}
    alone = trace(survey)
    among = trace(survey | {"shots": {"x": [411, 800, 1200, 1700, 2900], "z": 207}}, "--threads", 1)
    np.testing.assert_array_equal(among["tables/first/t"][0], alone["tables/first/t"][0])
    assert_identical(alone, trace(alone["survey"]))


@pytest.mark.parametrize("method", ["rays", "eikonal"])
def test_an_inversion_finds_vp_under_a_fixed_anisotropy(method):
    rock = {"x": [0, 400], "z": [0, 600], "vs": 1400, "epsilon": 0.2, "delta": 0.05, "tilt": 20}
    wells = {"shots": {"x": 0, "z": evenly(30, 570, 7)}, "receivers": {"x": 400, "z": evenly(30, 570, 7)}}
    truth = trace(
        {"model": rock | {"vp": {"value": 2800, "gradient": {"z": 0.6}}}, "output": {"arrivals": True}}
        | wells
    )
    picks = {key: truth[f"arrivals/{key}"].tolist() for key in ("shot", "receiver")}
    picks |= {"t": truth["arrivals/t"].tolist(), "error": 2e-5}
    survey = {"model": rock | {"vp": 2700}, "picks": picks, "invert": {"spacing": 150}} | wells
    raytrace("invert", write_survey(survey | {"output": {"arrivals": {"method": method}}}), "-o", "out.h5")
    result = Result("out.h5")
    middle = result["model/vp"][len(result["model/x"]) // 2]
    inside = abs(result["model/z"] - 300) < 230
    assert_allclose(middle[inside], 2800 + 0.6 * result["model/z"][inside], rtol=FOUND_VP)
    assert "epsilon: 0.2" in result["survey"]
