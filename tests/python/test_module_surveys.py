"""Python's and NumPy's values in a survey mean what their YAML fellows do."""

import copy
import types
from pathlib import Path

import numpy as np
import pytest
import xarray as xr

import raytrace
from harness import assert_refused, small_survey, trace, write_survey
from support import GRID, VP, X, Z, assert_same_data, run
from tolerances import FLOAT64_SHARE

PACKING = 1 / 32  # m/s: half the step of values that are packed in sixteenths


def with_vp(field, **sections):
    return small_survey(model={"vp": field}, **sections)


def from_file(values):
    np.save("vp.npy", values)
    return run(with_vp(GRID | {"file": Path("vp.npy")}))


def field_of_a_record():
    records = np.zeros(VP.shape, [("flag", "u1"), ("vp", "f8")])
    records["vp"] = VP
    return records["vp"]


def section(**attrs):
    return xr.DataArray(VP, {"x": X, "z": Z}, ("x", "z"), attrs=attrs)


@pytest.mark.parametrize(
    "values",
    [
        VP,
        np.asfortranarray(VP),
        VP[::-1, ::-1].copy()[::-1, ::-1],
        np.repeat(VP, 3, axis=1)[:, ::3],
        np.broadcast_to(VP[0], VP.shape),
        field_of_a_record(),
        np.ma.masked_array(VP),
        *(VP.astype(dtype) for dtype in ("f2", "f4", ">f8", "i2", "u4", "i8")),
        VP.tolist(),
    ],
    ids=lambda values: f"{getattr(values, 'dtype', 'list')} {getattr(values, 'strides', '')}",
)
def test_an_array_is_the_model_that_its_file_is(values):
    stored = np.array(values, "f4" if getattr(values, "dtype", None) == "f2" else None)
    assert_same_data(run(with_vp(GRID | {"values": values})), from_file(stored))


@pytest.mark.parametrize(
    "field",
    [
        section(),
        section(units="m/s").T,
        section().isel(x=slice(None, None, -1), z=slice(None, None, -1)),
        section().expand_dims(time=[5]),
        section().rename(x="distance", z="depth").T,
        section().rename(z="elevation").assign_coords(elevation=-Z),
        section().assign_coords(z=("z", -Z, {"positive": "up"})),
        section().assign_coords(x=("x", (X / 1000).astype("f4"), {"units": "km"})),
        section(units="km/s").copy(data=VP / 1000),
        {"values": section(units="ft/s"), "units": "m/s"},
        {"values": section().rename(x="a", z="b"), "axes": np.array(["x", "z"])},
        {"values": xr.DataArray(VP.T, dims=("z", "x")), "spacing": GRID["spacing"]},
    ],
)
def test_a_data_array_is_placed_by_its_labels(field):
    expected, result = from_file(VP), run(with_vp(field))
    for name in ("model/x", "model/z", "model/vp"):
        np.testing.assert_allclose(result[name], expected[name], rtol=FLOAT64_SHARE, err_msg=name)


def stored(values, **attrs):
    return section(**attrs).copy(data=values)


def holed(values, mark):
    values[-1, -1] = mark
    return values


CROP = {"x": [0, 3000], "z": [0, 1000]}


@pytest.mark.parametrize(
    "field",
    [
        stored((4 * (VP - 1000)).astype("i2"), scale_factor=0.25, add_offset=np.array([1000.0])),
        stored(VP / 4, scale_factor=np.float32(4)),
        stored(holed(VP.astype("i4"), -2147483647), _FillValue=-2147483647),
        section().assign_coords(x=("x", (X / 100).astype("i2"), {"scale_factor": 100})),
    ],
)
def test_a_data_array_is_unpacked_as_its_file_is(field):
    field.to_dataset(name="vp").to_netcdf("vp.nc", engine="h5netcdf")
    result = run(small_survey(model=CROP | {"vp": field}))
    assert_same_data(result, run(small_survey(model=CROP | {"vp": {"file": "vp.nc"}})))
    np.testing.assert_array_equal(result["model/vp"], VP[:31, :21])


@pytest.mark.parametrize(
    "attribute", [{"_FillValue": 9999}, {"missing_value": [8888, 9999]}, {"valid_range": [1, 9000]}]
)
def test_a_missing_value_is_not_taken_for_a_velocity(attribute):
    with pytest.raises(raytrace.InputError, match=r"model\.vp.* nan"):
        run(with_vp(stored(holed(VP.copy(), 9999), **attribute)))


@pytest.mark.parametrize("decoded", [False, True])
def test_a_valid_range_holds_whether_or_not_xarray_has_unpacked_the_values(decoded):
    def field(values):
        packing = {
            "_Unsigned": "true",
            "scale_factor": 1 / 16,
            "valid_range": np.array([16, 65000], "u2").view("i2"),
        }
        packed = stored(np.round(values * 16).astype("u2").view("i2"), **packing)
        return xr.decode_cf(packed.to_dataset(name="vp"))["vp"] if decoded else packed

    np.testing.assert_allclose(run(with_vp(field(VP)))["model/vp"], VP, atol=PACKING)
    with pytest.raises(raytrace.InputError, match=r"model\.vp.* nan"):
        run(with_vp(field(holed(VP.copy(), 4090))))


def test_rounded_map_coordinates_stay_even():
    x = (6512345.67 + 12.7 * np.arange(len(X))).astype("f4")
    field, shots = section().assign_coords(x=x), {"x": 6512500, "z": 0}
    field.to_dataset(name="vp").to_netcdf("vp.nc", engine="h5netcdf")
    result = run(with_vp(field, shots=shots))
    np.testing.assert_array_equal(result["model/vp"], VP)
    assert_same_data(result, run(with_vp({"file": "vp.nc"}, shots=shots)))
    assert_same_data(result, raytrace.open(trace(result["survey"]).path))


def test_a_data_frame_is_a_map_of_its_columns():
    columns = {"name": ["a", "b"], "x": [1200.5, 1400], "z": [0, 10]}
    frame = xr.Dataset({name: ("row", values) for name, values in columns.items()}).to_dataframe()
    assert_same_data(run(small_survey(receivers=frame)), run(small_survey(receivers=columns)))


def test_uneven_coordinates_are_resampled_as_a_files_are():
    uneven = section().isel(z=[0, 1, 2, 4, 8, 16, 30])
    uneven.to_dataset(name="vp").to_netcdf("vp.nc", engine="h5netcdf")
    result = run(with_vp(uneven))
    assert_same_data(result, run(with_vp({"file": "vp.nc"})))
    np.testing.assert_allclose(result["model/vp"], VP)


@pytest.mark.parametrize(
    "x",
    [
        (1000, 2500),
        range(1000, 3000, 1500),
        np.array([1000, 2500], "u2"),
        np.array([2500, 1000], ">f4")[::-1],
        np.array([1000, 2500], np.longdouble),
        np.array([1000, 2500.0], object),
        [np.int64(1000), np.array(2500.0)],
        xr.DataArray([1000, 2500]),
        xr.DataArray([1000, 2500]).to_pandas(),
    ],
    ids=lambda x: type(x).__name__,
)
def test_lists_and_numbers_of_every_kind(x):
    survey = small_survey(shots={"x": x, "z": np.float32(0)}, output={"paths": np.False_, "model": True})
    expected = run(small_survey(output={"paths": False}))
    assert run(types.MappingProxyType(survey)).attrs["fingerprint"] == expected.attrs["fingerprint"]


@pytest.mark.parametrize("kind", [np.array, list, np.ndarray.tolist])
def test_no_digit_is_lost(kind):
    x = np.random.default_rng(1).uniform(1, 3999, 1500)
    result = run(small_survey(shots={"x": kind(x), "z": np.float32(0.1)}, angles=[0]))
    assert result["shots/x"].tolist() == x.tolist()
    assert float(result["shots/z"][0]) == float(np.float32(0.1))


def test_whole_numbers_serve_as_names():
    names = 2**60 + np.arange(1500)
    result = run(small_survey(shots={"x": np.arange(1500), "z": 0, "name": names}, angles=[0]))
    assert result["shots/name"].tolist() == list(map(str, names))
    assert result["shots/x"].tolist() == list(range(1500))


def test_text_stays_text():
    names = ["null", "007", "1e3", "a: [b] # c", "~", "Ørsted"]
    result = run(small_survey(phases=[{"name": name} for name in np.array(names)]))
    assert result["phases/name"].tolist() == names
    assert trace(result["survey"])["phases/name"].tolist() == names


def test_a_surveys_files_lie_beside_it_and_a_dicts_in_the_working_folder():
    Path("line").mkdir()
    np.save("line/vp.npy", VP)
    file = write_survey(with_vp(GRID | {"file": "vp.npy"}), "line/survey.yaml")
    expected = run(with_vp(GRID | {"file": Path("line/vp.npy")}))
    assert_same_data(run(file), expected)
    assert_same_data(run(str(file)), expected)


def test_the_callers_survey_is_left_alone():
    survey = with_vp(GRID | {"values": VP / 1000, "units": "km/s", "smooth": 200}, angles=np.arange(5))
    before = copy.deepcopy(survey)
    run(survey)
    np.testing.assert_equal(survey, before)


def test_a_refusal_has_the_programs_words():
    survey = small_survey(trace={"max_tme": 4})
    with pytest.raises(raytrace.InputError, match=r"^trace.*max_time") as refusal:
        run(survey)
    assert_refused(survey, str(refusal.value))


def itself():
    model = {"x": [0, 4000]}
    model["vp"] = [model, model]
    return model


@pytest.mark.parametrize(
    ("sections", "words"),
    [
        ({"model": itself()}, r"model\.vp\[0\].*contains itself"),
        ({"angles": {1, 2}}, "angles: a set"),
        ({"angles": range(10**12)}, "angles: .*past the limit"),
        ({"angles": np.broadcast_to(0.0, 10**12)}, "angles: .*past the limit"),
        ({"angles": np.array([])}, "angles is"),
        ({"angles": np.array([1j])}, "angles: complex128"),
        ({"angles": np.array([1], "m8[ns]")}, "angles: timedelta64"),
        ({"angles": np.array([True])}, r"angles\[0\] is 'true'"),
        ({"angles": np.zeros((2, 2))}, r"angles\[0\] is a list"),
        ({"angles": [0, float("nan")]}, r"angles\[1\].*finite"),
        ({"angles": np.ma.masked_equal([1, 2], 2)}, r"angles\[1\]"),
        ({"angles": [np.ma.masked]}, r"angles\[0\]"),
        ({"phases": [{"name": "\udc80"}]}, r"phases\[0\].name.*UTF-8"),
        ({"trace": {5: 1}}, "trace.*5"),
        ({"model": {"vp": GRID | {"values": np.ma.masked_greater(VP, 2000)}}}, "model.vp"),
        ({"model": {"vp": GRID | {"values": VP[0]}}}, "model.vp.*2-D"),
        ({"model": {"vp": VP}}, "model.vp: an array goes under values"),
        ({"model": {"vp": VP.astype(int)}}, "model.vp: an array goes under values"),
        ({"model": {"vp": section().to_dataset(name="v")}}, r"model.vp: .*pick a variable among \['v'\]"),
        ({"model": {"vp": section().assign_coords(x=X.astype(str))}}, "model.vp: the coordinate x"),
        ({"model": {"vp": {"values": VP, "spacing": 50}}}, "model.vp.*axes"),
        ({"model": {"vp": xr.DataArray(VP)}}, "model.vp.*dim_0.*x and z"),
        ({"model": {"vp": xr.DataArray(VP, dims=("x", "z"))}}, "model.vp.*spacing"),
        ({"model": {"vp": section(units="furlongs")}}, "model.vp.*furlongs"),
        ({"model": {"vp": section().assign_coords(z=("z", Z, {"units": "s"}))}}, "model.vp.*m, km or ft"),
    ],
)
def test_bad_values_are_refused_by_their_key(sections, words):
    with pytest.raises(raytrace.InputError, match=words):
        run(small_survey(**sections))


@pytest.mark.parametrize(("survey", "words"), [(None, "dict"), ([1], "dict"), ("absent.yaml", "absent.yaml")])
def test_what_is_no_survey_is_refused(survey, words):
    with pytest.raises(raytrace.InputError, match=words):
        run(survey)
