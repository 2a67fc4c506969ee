"""Grids as MATLAB, Fortran and the writers of netCDF and HDF5 save them."""

import struct
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose

from harness import assert_refused, small_survey, trace
from matlab import save_matlab_73
from tolerances import FLOAT32_ROUNDING, FLOAT32_SHARE

VP = 1500.0 + 100 * np.arange(5)[:, None] + 7 * np.arange(6)  # (x, z)
AS_IN_MATLAB = {"axes": ["z", "x"], "spacing": 10}
SHAPED = {"shape": {"x": 5, "z": 6}, "spacing": 10}


def survey_of(file, **keys):
    return small_survey(model={"vp": {"file": file} | keys}, shots={"x": 0, "z": 0}, angles=0)


def assert_read(file, **keys):
    result = trace(survey_of(file, **keys))
    assert_allclose(result["model/vp"], VP, rtol=FLOAT32_SHARE)
    assert_allclose(result["model/z"], 10 * np.arange(6))


@pytest.mark.parametrize("dtype", ["f8", "f4", "i2", "u2", "i4"])
@pytest.mark.parametrize("options", [{"format": "4"}, {}, {"do_compression": True}])
def test_matlab_arrays_of_each_version_and_type(options, dtype):
    scipy.io.savemat(
        "v.mat", {"title": "a model", "dx": 10, "x": np.arange(5), "vp": VP.T.astype(dtype)}, **options
    )
    assert_read("v.mat", **AS_IN_MATLAB)


@pytest.mark.parametrize("compressed", [False, True])
def test_matlab_variables_and_fields_are_chosen_by_name(compressed):
    content = {
        "vs": VP / 2,
        "mask": VP > 0,
        "wave": VP * 1j,
        "model": {"dx": 10, "rock": {"vp": VP[:, None, :]}},
    }
    scipy.io.savemat("model", content, do_compression=compressed, appendmat=False)
    assert_refused(survey_of("model", spacing=10), "set `dataset` to vs or model.rock.vp")
    assert_refused(survey_of("model", dataset="model.rock.vp", spacing=10), "the 5 x 6 array")
    assert_read("model", dataset="model.rock.vp", axes=["x", "z"], spacing=10)


@pytest.mark.parametrize("options", [{"format": "4"}, {}, {"do_compression": True}])
def test_a_large_matlab_array_is_read_whole_or_refused(options):
    vp = 2000 + np.random.default_rng(1).random((300, 400))
    scipy.io.savemat(
        "v.mat", {"vp": vp} if "format" in options else {"a": {"vp": vp, "vs": vp[0]}}, **options
    )
    assert_allclose(trace(survey_of("v.mat", **AS_IN_MATLAB))["model/vp"], vp.T, rtol=FLOAT32_ROUNDING)
    scipy.io.savemat("v.mat", {"vp": vp}, **options)
    Path("v.mat").write_bytes(Path("v.mat").read_bytes()[:-4000])
    assert_refused(survey_of("v.mat", **AS_IN_MATLAB), "v.mat", "cut short")


def test_damage_to_a_compressed_matlab_array_is_noticed():
    scipy.io.savemat("v.mat", {"vp": 2000 + np.random.default_rng(1).random((300, 400))}, do_compression=True)
    content = bytearray(Path("v.mat").read_bytes())
    content[len(content) // 2] ^= 0x10
    Path("v.mat").write_bytes(content)
    assert_refused(survey_of("v.mat", **AS_IN_MATLAB), "cannot be read as a MATLAB file")


def test_matlab_73_is_indexed_as_in_matlab():
    others = {"#refs#/a": (VP, "double"), "names": (VP.astype("u2"), "char")}
    save_matlab_73("v.mat", {"model/vp": (VP.T, "double")} | others)
    assert_refused(survey_of("v.mat", spacing=10), "the 6 x 5 array")
    for keys in ({}, {"dataset": "model.vp"}, {"dataset": "/model/vp"}):
        assert_read("v.mat", **keys, **AS_IN_MATLAB)
    assert_read("v.mat", format="hdf5", dataset="model/vp", axes=["x", "z"], spacing=10)


def test_text_and_raw_values_may_be_named_mat():
    np.savetxt("text.mat", VP.T)
    assert_read("text.mat", **AS_IN_MATLAB)
    VP.astype("f4").tofile("raw.mat")
    assert_read("raw.mat", **SHAPED)


def write_records(marker, *arrays):
    with Path("v.bin").open("wb") as file:
        for array in arrays:
            length = struct.pack(marker, array.nbytes)
            file.write(length + array.tobytes() + length)


@pytest.mark.parametrize("marker", ["<i", ">i", "<q", ">q"])
def test_fortran_records_tell_their_byte_order(marker):
    write_records(marker, VP.astype(marker[0] + "f4"))
    assert_read("v.bin", **SHAPED)
    write_records(marker, *VP.astype(marker[0] + "f8"))
    assert_refused(survey_of("v.bin", **SHAPED), "set `dtype: float64`")
    assert_read("v.bin", dtype="float64", **SHAPED)


def test_fortran_records_that_are_not_the_grid_are_refused():
    write_records("<i", np.array([5, 6], "i4"), VP.astype("f4"))
    assert_refused(survey_of("v.bin", **SHAPED), "2 Fortran records", "one record")
    write_records("<i", *VP.T.astype("f4"))
    assert_refused(survey_of("v.bin", **SHAPED), "6 Fortran records")


def write_netcdf(stored, kind="NETCDF3_CLASSIC", height=None, **attributes):
    """Returns the file, still open. `height` holds the attributes of a vertical coordinate that falls."""
    file = netCDF4.Dataset("v.nc", "w", format=kind)
    for name, positions in [
        ("x", 10.0 * np.arange(5)),
        ("level", (-10.0 if height else 10.0) * np.arange(6)),
    ]:
        file.createDimension(name, len(positions))
        file.createVariable(name, "f8", (name,))[:] = positions
    file["level"].setncatts(height or {"axis": "Z "})
    file.createVariable("vp", stored.dtype, ("x", "level"))[:] = stored
    file["vp"].setncatts(attributes)
    file.sync()
    return file


def holed(array, value):
    array[2, 3] = value
    return array


READERS = [("NETCDF3_CLASSIC", {}), ("NETCDF4", {}), ("NETCDF4", {"format": "hdf5"})]


@pytest.mark.parametrize(("kind", "keys"), READERS)
@pytest.mark.parametrize(
    ("stored", "attributes"),
    [
        (
            (VP * 32).astype("u2").view("i2"),
            {"_Unsigned": "true ", "scale_factor": 1 / 32, "valid_max": np.int16(-2)},
        ),
        ((VP - 1000).astype("i2"), {"add_offset": 1000.0, "valid_range": np.array([500, 935], "i2")}),
        ((VP * -10).astype("i2"), {"scale_factor": -0.1, "valid_range": np.array([1500, 1935], "f4")}),
        ((VP / 1000).astype("f4"), {"units": "km/s  ", "valid_min": 1.5, "valid_max": 1.935}),
        (VP, {"height": {"positive": "UP      ", "units": "m ", "valid_range": [0.0, 1.0]}}),
    ],
)
def test_cf_attributes_say_what_stored_numbers_mean(stored, attributes, kind, keys):
    write_netcdf(stored, kind, **attributes).close()
    assert_read("v.nc", **keys)


@pytest.mark.parametrize(("kind", "keys"), READERS)
@pytest.mark.parametrize(
    ("stored", "attributes"),
    [
        (holed(VP.copy(), 9999), {"valid_range": [1000.0, 8000.0]}),
        (holed(VP.copy(), 9999), {"valid_max": 8000.0}),
        (holed(VP.astype("i2"), 1), {"valid_min": np.int16(2), "scale_factor": 2.0}),
        (holed(VP.copy(), 9999), {"missing_value": [8888.0, 9999.0]}),
        (holed(VP.copy(), 9999), {"missing_value": "9999"}),
        (holed(VP.astype("f4"), 9999.9), {"missing_value": 9999.9}),
        (holed(VP.astype("i2"), -1), {"missing_value": np.int16(-1), "_Unsigned": "true"}),
    ],
)
def test_cf_attributes_mark_missing_values(stored, attributes, kind, keys):
    write_netcdf(stored, kind, **attributes).close()
    assert_refused(survey_of("v.nc", **keys), "x = 20, z = 30 is nan")


def test_files_that_another_program_holds_open():
    with write_netcdf(VP, "NETCDF4"):
        assert_read("v.nc")
    with h5py.File("v.h5", "w") as file:
        file["vp"] = VP.T
        file.flush()
        assert_read("v.h5", **AS_IN_MATLAB)
    with h5py.File("new.h5", "w", libver=("v110", "v110")) as file:
        file["vp"] = VP.T
        file.flush()
        assert_refused(survey_of("new.h5", **AS_IN_MATLAB), "close it in the program")
    assert_read("new.h5", **AS_IN_MATLAB)


@pytest.mark.parametrize("name", ["v.h5", "v.nc"])
def test_a_missing_filter_is_named(name, monkeypatch):
    monkeypatch.setenv("HDF5_PLUGIN_PATH", str(Path.cwd()))
    with h5py.File(name, "w") as file:
        file.create_dataset("vp", data=np.full((60, 50), 2000.0), compression="lzf")
    assert_refused(survey_of(name, **AS_IN_MATLAB), "filter 32000 (lzf)", "gzip", "HDF5_PLUGIN_PATH")
