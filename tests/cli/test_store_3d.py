"""A 3-D result's layout, and that shards, merging and resuming lose nothing of it."""

import signal

import h5py
import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

from harness import (
    Result,
    assert_identical,
    merge,
    raytrace,
    run_arguments,
    trace,
    trace_shards,
    write_survey,
)
from scenes_3d import OBLIQUE, dipping, every_product, first_breaks
from storage import OFTEN, faulty

FIRST_BREAKS = first_breaks()
each_survey = pytest.mark.parametrize("survey", [every_product(), FIRST_BREAKS], ids=["rays", "eikonal"])


@each_survey
def test_shards_merge_to_the_result_of_one_run(backend, survey):
    survey = write_survey(survey)
    merged, whole = merge(trace_shards(survey, 3)), trace(survey)
    assert all(
        np.nansum(np.abs(whole[name])) > 0 for name in whole.data if name.endswith(("/t", "/data", "/length"))
    )
    assert_identical(merged, whole)
    assert_array_equal(merged.attrs["extent"], [0, 4000, 1000, 4000, 0, 1500])


@each_survey
def test_a_killed_run_goes_on_to_the_same_result(survey):
    arguments = run_arguments(write_survey(survey), "out.h5", *OFTEN)
    raytrace(*arguments, status=-signal.SIGKILL, env=faulty(fault="kill", fault_call="rename", fault_at=2))
    raytrace(*arguments)
    assert Result("out.h5").attrs["resumed_rays"] > 0
    assert_identical(Result("out.h5"), trace(survey))


def test_xarray_finds_the_axes_of_every_group():
    path = trace(FIRST_BREAKS).path
    for group, name, axes in [
        ("model", "vp", "x y z"),
        ("model/interfaces", "z", "interface interface_x interface_y"),
        ("model/reflectors", "z", "reflector reflector_x reflector_y"),
        ("tables/first", "t", "shot phase x y z"),
        ("illumination", "hits", "x y z"),
        ("receivers", "offset_y", "receiver"),
    ]:
        with xr.open_dataset(path, group=group, engine="h5netcdf") as found:
            assert " ".join(found[name].dims) == axes
            assert np.isfinite(found[name].values).any()


def test_a_reflector_ends_at_its_files_edges_and_is_stored_on_them():
    np.save("sill.npy", 800 + 10.0 * np.arange(5)[:, None] + np.zeros(4))
    depth = {"file": "sill.npy", "axes": ["x", "y"], "spacing": 210, "origin": {"x": 1010, "y": 2020}}
    result = trace(dipping(model=OBLIQUE | {"reflectors": [{"name": "sill", "depth": depth}]}))
    x, y = np.meshgrid(result["model/reflectors/x"], result["model/reflectors/y"], indexing="ij")
    (z,) = result["model/reflectors/z"]
    there = np.isfinite(z)
    assert_allclose(
        [x[there].min(), x[there].max(), y[there].min(), y[there].max()], [1010, 1850, 2020, 2650]
    )
    assert_allclose(z[there], 800 + (x[there] - 1010) / 21)
    table = raytrace("check", write_survey(result["survey"])).stdout
    assert "sill 1010 to 1850 2020 to 2650 800 to 840 1" in " ".join(table.split())


def test_check_and_info_count_in_three_dimensions():
    survey = write_survey(FIRST_BREAKS)
    checked = raytrace("check", survey).stdout
    assert "# 18 rays (shots: 3, phases: 1, angles: 2, azimuths: 3)" in checked
    assert "# lattice: 28 x 21 x 11 nodes" in checked
    result = trace(survey)
    path, rows = result.path, len(result["arrivals/t"])
    with h5py.File(path, "r+") as file:
        file["arrivals"].attrs["late_pairs"] = 5
    text = " ".join(raytrace("info", path).stdout.split())
    for phrase in ("tables shot 3, phase 1, x 9, y 6, z 4", f"sensitivity {rows} x 120", "late pairs 5"):
        assert phrase in text
