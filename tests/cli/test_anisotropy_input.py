"""Anisotropy from users' files, and rock that cannot be."""

from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from numpy.testing import assert_allclose

from christoffel import SHALE
from harness import assert_refused, evenly, raytrace, trace, write_survey
from tolerances import FLOAT64_PLACE, FLOAT64_SHARE

SAMPLED_FIELD = 1e-3  # metres at a ray's end, between a linear field and its samples, which may be float32
SAME_FIELD = 1e-6  # metres at a ray's end, between fields that along the ray are all but identical
DOME_SYMMETRY = 0.01  # metres: a square grid holds a round dome only to the error of its spline


X = Z = np.linspace(0, 2000, 21)
ROCK = {"x": [0, 2000], "z": [0, 2000], "vp": 2500, "epsilon": 0.2, "delta": 0.1}


def survey_of(model):
    shot = {"x": 700, "z": 800} | ({"y": 900} if "y" in model else {})
    rays = {"angles": evenly(10, 170, 5)} | ({"azimuths": [20, 130, 250]} if "y" in model else {})
    return {"model": model, "shots": shot, "trace": {"max_time": 0.2, "precision": "double"}} | rays


def ends(model):
    result = trace(survey_of(model))
    assert "warning" not in result.log
    return np.array([result[f"rays/{axis}"] for axis in "xyz" if f"rays/{axis}" in result])


def saved(form, key, values, unit=""):
    """A field of values that vary with depth alone."""
    grid = np.tile(values, (len(X), 1))
    heading = f"{key} ({unit})" if unit else key
    if form == "npy":
        np.save("f.npy", grid)
        return {"file": "f.npy", "spacing": 100, "axes": ["x", "z"]}
    if form == "raw":
        grid.astype("<f4").tofile("f.bin")
        return {"file": "f.bin", "shape": {"x": 21, "z": 21}, "spacing": 100}
    if form == "hdf5":
        with h5py.File("f.h5", "w") as file:
            file[key] = grid
        return {"file": "f.h5", "spacing": 100, "axes": ["x", "z"]}
    if form == "netcdf":
        xarray.DataArray(grid, {"x": X, "z": Z}, name=key, attrs={"units": unit or "none"}).to_netcdf("f.nc")
        return {"file": "f.nc"}
    if form == "nodes":
        rows = [f"{x},{z},2500,{value}" for x in X for z, value in zip(Z, values, strict=True)]
        Path("f.csv").write_text("\n".join([f"x,z,vp,{heading}", *rows]))
        return {"file": "f.csv"}
    rows = [f"{z} 2500 {value}" for z, value in zip(Z, values, strict=True)]
    if form == "profile":
        Path("f.csv").write_text("\n".join([f"depth,vp,{heading}", *(row.replace(" ", ",") for row in rows)]))
        return {"file": "f.csv"}
    curves = f"~V\nVERS. 2.0 :\nWRAP. NO :\n~C\nDEPT.M :\nVP.M/S :\n{key.upper()}.{unit} :\n~A"
    Path("f.las").write_text("\n".join([curves, *rows]))
    return {"file": "f.las"}


@pytest.mark.parametrize("form", ["npy", "raw", "hdf5", "netcdf", "nodes", "profile", "las"])
def test_a_parameter_of_either_sign_comes_from_any_file(form):
    want = ends(ROCK | {"delta": {"value": -0.1, "gradient": {"z": 1e-4}}})
    assert_allclose(ends(ROCK | {"delta": saved(form, "delta", -0.1 + 1e-4 * Z)}), want, atol=SAMPLED_FIELD)


@pytest.mark.parametrize(
    "form, stated", [("npy", False), ("netcdf", True), ("nodes", True), ("profile", True)]
)
def test_tilts_may_be_radians_of_the_other_sign(form, stated):
    field = (
        saved(form, "tilt", np.radians(20 - 0.03 * Z), "rad")
        | {"scale": -1}
        | ({} if stated else {"units": "rad"})
    )
    assert_allclose(
        ends(ROCK | {"tilt": field}),
        ends(ROCK | {"tilt": {"value": -20, "gradient": {"z": 0.03}}}),
        atol=SAMPLED_FIELD,
    )


def test_tilts_that_look_like_radians_draw_a_warning():
    assert "may be radians" in trace(survey_of(ROCK | {"tilt": saved("npy", "tilt", 3e-4 * Z)})).log


def test_percent_must_be_said():
    field = saved("npy", "epsilon", 20 + 0 * Z)
    assert_refused(survey_of(ROCK | {"epsilon": field}), "model.epsilon", "units: percent")
    assert_allclose(ends(ROCK | {"epsilon": field | {"units": "percent"}}), ends(ROCK), atol=SAME_FIELD)


@pytest.mark.parametrize("form", ["npy", "profile"])
def test_a_tilt_that_passes_the_horizontal_is_not_swung_back_through_the_vertical(form):
    wrapped = (70 + 0.025 * Z + 90) % 180 - 90
    want = ends(ROCK | {"tilt": {"value": 70, "gradient": {"z": 0.025}}})
    assert_allclose(ends(ROCK | {"tilt": saved(form, "tilt", wrapped)}), want, atol=SAMPLED_FIELD)


def test_an_azimuth_may_pass_through_north():
    space = ROCK | {"y": [0, 2000], "tilt": 40}
    np.save("a.npy", np.tile((340 + 0.025 * Z) % 360, (21, 21, 1)))
    got = ends(space | {"tilt_azimuth": {"file": "a.npy", "spacing": 100, "axes": ["x", "y", "z"]}})
    assert_allclose(
        got, ends(space | {"tilt_azimuth": {"value": 340, "gradient": {"z": 0.025}}}), atol=SAMPLED_FIELD
    )


def test_over_a_dome_the_azimuth_winds_and_the_rays_keep_its_symmetry():
    x, y, _ = np.meshgrid(X - 1000, X - 1000, Z, indexing="ij")
    np.save("tilt.npy", np.degrees(np.arctan(np.hypot(x, y) / 1500)))
    np.save("azimuth.npy", np.degrees(np.arctan2(x, y)))
    layout = {"spacing": 100, "axes": ["x", "y", "z"]}
    model = ROCK | {"tilt": {"file": "tilt.npy"} | layout, "tilt_azimuth": {"file": "azimuth.npy"} | layout}
    survey = survey_of(model) | {
        "shots": {"x": 1000, "y": 1000, "z": 300},
        "angles": 50,
        "azimuths": [0, 77, 180, 300],
    }
    result = trace(survey)
    assert "warning" not in result.log
    assert (
        np.ptp(result["rays/z"]) < DOME_SYMMETRY
        and np.ptp(np.hypot(result["rays/x"] - 1000, result["rays/y"] - 1000)) < DOME_SYMMETRY
    )


def test_a_sharp_turn_of_a_coarse_azimuth_leaves_a_fine_tilt_as_it_is():
    def with_corner(turn):
        azimuths = np.full((9, 9, 9), 40.0)
        azimuths[-1, -1, -1] += turn
        np.save("a.npy", azimuths)
        field = {"file": "a.npy", "spacing": 250, "axes": ["x", "y", "z"], "interpolation": "bspline"}
        tilt = {"formula": "30*sin(z/80)", "spacing": {"x": 1000, "y": 1000, "z": 10}}
        return ends(ROCK | {"y": [0, 2000], "tilt": tilt, "tilt_azimuth": field})

    assert_allclose(with_corner(35), with_corner(0), atol=SAME_FIELD)


def test_eta_stands_in_for_epsilon():
    without = {key: value for key, value in ROCK.items() if key != "epsilon"}
    assert_allclose(
        ends(without | {"eta": 0.1 / 1.2, "tilt": 9}), ends(ROCK | {"tilt": 9}), atol=FLOAT64_PLACE
    )


def test_the_acoustic_approximation_takes_an_epsilon_under_delta_and_has_no_s_wave():
    rock = ROCK | {"vs": 0, "epsilon": 0, "delta": 0.2}
    assert trace(survey_of(rock))["rays/drift"].max() < FLOAT64_SHARE
    result = trace(survey_of(rock | {"epsilon": 0.3}) | {"phases": [{"name": "S", "wave": "S"}]})
    assert set(result.statuses) == {"critical"} and "drift above" not in result.log


@pytest.mark.parametrize(
    "change, phrases",
    [
        ({"delta": -0.45}, ["model.delta", "must be over -0.38"]),
        ({"delta": {"value": 0, "gradient": {"z": 1e-3}}}, ["model.delta", "z = 1000", "must lie between"]),
        ({"epsilon": {"value": 0.2, "gradient": {"x": -1e-3}}}, ["epsilon", "x = "]),
        ({"gamma": 2.8}, ["model.gamma", "as fast as P"]),
        ({"gamma": -0.5}, ["model.gamma", "over -0.5"]),
        ({"epsilon": 25}, ["model.epsilon", "20%"]),
        ({"eta": 0.1}, ["model.eta", "epsilon"]),
        ({"tilt": 30, "tilt_azimuth": 45}, ["model.tilt_azimuth", "90 or 270"]),
        (
            {"tilt": {"values": [[0, 0], [0, -999.25]], "spacing": 2000, "axes": ["x", "z"]}},
            ["model.tilt", "-999.25"],
        ),
        ({"vp": {"values": [[3000, 3000], [3000, 3000]], "spacing": 2000, "scale": 2}}, ["model.vp.scale"]),
    ],
)
def test_what_no_rock_has_is_refused_with_its_place(change, phrases):
    assert_refused(survey_of(ROCK | SHALE | change), *phrases)


def test_one_unstable_node_of_a_volume_is_found():
    delta = np.zeros((101, 101, 101))
    delta[93, 5, 7] = -0.45
    np.save("d.npy", delta)
    field = {"file": "d.npy", "spacing": 20, "axes": ["x", "y", "z"]}
    assert_refused(survey_of(ROCK | {"delta": field}), "x = 1860, y = 100, z = 140")


def test_check_lists_each_layer_s_anisotropy():
    layers = [{"vp": 2000}, {"name": "shale", "top": 500} | SHALE]
    text = raytrace(
        "check", write_survey(survey_of({"x": [0, 2000], "z": [0, 2000], "layers": layers}))
    ).stdout
    assert next(line for line in text.splitlines() if line.startswith("# shale")).split()[-3:] == [
        "0.256",
        "-0.05",
        "0.2",
    ]
