"""A result in memory, a file that the module wrote and a file of the program's are one and the same thing."""

import copy
import gc
import pickle
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray as xr

import harness
import raytrace
from harness import small_survey, trace
from support import EVERYTHING, assert_same_data, run
from tolerances import FLOAT32_SHARE

NODE_TIME = 1e-5  # seconds: the error of interpolating across a ray tube in constant rock


@pytest.fixture(params=["memory", "file"])
def result(request):
    return run(EVERYTHING, output="out.h5" if request.param == "file" else None)


@pytest.mark.parametrize("precision", ["single", "double"])
def test_the_data_are_the_programs(backend, precision):
    survey = EVERYTHING | {"trace": EVERYTHING["trace"] | {"precision": precision}}
    program = trace(survey)
    opened = raytrace.open(program.path)
    for name in opened:
        np.testing.assert_array_equal(opened[name], program[name], err_msg=name)
    assert [name for name in program.data if name not in opened and program[name].size] == []
    for ours in (raytrace.run(survey, backend), raytrace.run(survey, backend, output="ours.h5")):
        assert_same_data(ours, opened)
        assert ours["survey"] == opened["survey"]


def test_first_breaks_are_the_programs_and_follow_a_changed_model(backend):
    survey = small_survey() | {"receivers": {"x": 300, "z": [20, 80]}}
    survey |= {"model": {"x": [0, 900], "z": [0, 400], "vp": 2000}, "shots": {"x": 100, "z": 5}}
    survey["output"] = {"arrivals": {"method": "eikonal", "paths": True}}
    session = raytrace.Session(survey, backend)
    before = session.run()
    assert_same_data(before, raytrace.open(trace(survey).path))
    session.set("model.vp", 4000)
    np.testing.assert_allclose(session.run()["arrivals/t"], before["arrivals/t"] / 2, rtol=FLOAT32_SHARE)


def test_wavelets_and_table_amplitudes_are_the_programs(backend):
    t = np.arange(-40, 41) * 0.002
    np.savetxt("w.txt", np.c_[t, np.exp(-((t / 0.02) ** 2)) * np.sin(150 * t)])
    output = copy.deepcopy(EVERYTHING["output"])
    output["tables"] |= {"keep": ["first", "strongest"], "fields": ["t", "amplitude"]}
    session = raytrace.Session(EVERYTHING | {"output": output}, backend)
    for plain, python in [
        ({"ormsby": [5, 10, 40, 60]}, {"ormsby": np.array([5, 10, 40, 60])}),
        ({"file": "w.txt"}, {"file": Path("w.txt")}),
    ]:
        output["seismograms"]["wavelet"] = plain
        session.set("output.seismograms.wavelet", python)
        ours = session.run()
        assert_same_data(ours, raytrace.open(trace(EVERYTHING | {"output": output}).path))
        assert ours["seismograms/data"].any() and np.nanmax(ours["tables/strongest/amplitude"]) > 0


def test_labels_are_the_same_in_memory_and_in_a_file():
    memory, file = run(EVERYTHING), run(EVERYTHING, output=Path("out.h5"))
    assert (memory.path, file.path) == (None, Path("out.h5").resolve())
    assert memory.groups == file.groups
    memory.attrs["trace_seconds"] = file.attrs["trace_seconds"]
    for name in ["", *memory.groups, *memory]:
        ours, theirs = memory.attrs_of(name), file.attrs_of(name)
        np.testing.assert_equal(ours, theirs, err_msg=name)
        assert {key: type(ours[key]) for key in ours} == {key: type(theirs[key]) for key in theirs}
    assert [memory.dataset(name).dims for name in memory] == [file.dataset(name).dims for name in file]


def test_text_is_str(result):
    assert result["phases/name"].tolist() == ["P", "PP ✓"]
    assert "süd" in result["survey"]
    assert (result.attrs["backend"], result.attrs_of("/rays/t")["units"]) == ("cpu", "s")


def test_each_group_is_what_xarray_reads_from_the_file(result):
    path = trace(EVERYTHING).path
    for group in result.groups:
        with xr.open_dataset(path, group=group, engine="h5netcdf", decode_timedelta=False) as theirs:
            ours = result.to_xarray(group)
            assert set(ours.data_vars) == set(theirs.data_vars)
            for name in theirs.variables:
                assert (ours[name].dims, ours[name].attrs.get("units")) == (
                    theirs[name].dims,
                    theirs[name].attrs.get("units"),
                )
                np.testing.assert_array_equal(ours[name], theirs[name])


def test_a_table_has_the_coordinates_of_the_group_above(result):
    table = result.to_xarray("tables/first")["t"]
    assert table["z"].values.tolist() == [0, 500, 1000, 1500]
    assert table["x"].units == "m"
    assert table.sel(shot=1, phase=0, x=2500, z=500) == pytest.approx(500 / 2000, abs=NODE_TIME)


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("rays/time", "it has rays/angle, "),
        ("tables/first", "tables/first/t, or use to_xarray"),
        ("steps", r"attrs\['steps'\]"),
        ("residuals/t", "groups.*arrivals"),
    ],
)
def test_a_wrong_name_is_answered_with_the_right_ones(name, hint):
    result = run(EVERYTHING)
    assert name not in result
    with pytest.raises(KeyError, match=hint):
        result[name]


def test_printing_lists_the_datasets_without_their_values(result):
    assert "\n  tables/first: t" in repr(result)
    assert len(repr(result)) < 1500


def test_arrays_outlive_their_result():
    expected = trace(small_survey())["paths/x"]
    kept = run(small_survey())["paths/x"]
    gc.collect()
    run(EVERYTHING)
    np.testing.assert_array_equal(kept, expected)


def test_a_result_passes_between_processes(result):
    assert_same_data(pickle.loads(pickle.dumps(result)), result)


def test_a_copy_never_becomes_another_result():
    first = run(small_survey(), output="out.h5")
    pickled = pickle.dumps(first)
    run(small_survey(angles=[0]), output="out.h5", force=True)
    for revive in (lambda: pickle.loads(pickled), lambda: copy.copy(first)):
        with pytest.raises(raytrace.InputError, match="now holds another result"):
            revive()


def test_no_arrivals_give_empty_arrays():
    survey = small_survey(receivers={"x": 3900, "z": 1400}, trace={"max_time": 0.1})
    result = run(survey)
    assert result["arrivals/t"].shape == (0,)
    assert_same_data(result, raytrace.open(trace(survey).path))


def test_a_file_can_be_opened_by_others_and_replaced_while_it_is_open():
    first = run(small_survey(), output="out.h5")
    with h5py.File("out.h5") as file:
        times = file["rays/t"][:]
    second = run(small_survey(angles=[0]), output="out.h5", force=True)
    assert len(second["rays/t"]) == 2
    np.testing.assert_array_equal(first["rays/t"], times)


def test_a_closed_file_keeps_what_was_read():
    with raytrace.open(trace(small_survey()).path) as result:
        assert result.dataset("rays/angle").values[:2].tolist() == [-80, -70]
        times = result["rays/t"]
    assert result["rays/t"] is times
    with pytest.raises(ValueError, match="closed; open it again"):
        result["rays/x"]


def test_other_files_are_refused_by_name():
    Path("notes.h5").write_text("not HDF5")
    h5py.File("empty.h5", "w").close()
    for name in ("notes.h5", "empty.h5", "absent.h5", "."):
        with pytest.raises(raytrace.InputError, match=f"^{name}"):
            raytrace.open(name)


def test_the_version_is_the_programs():
    assert harness.raytrace("--version").stdout.split() == ["raytrace", raytrace.__version__]
