"""Exports hold what the result holds, as other programs read them."""

import os
from pathlib import Path

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from exports import Vtk, as_csv, as_rsf, as_segy
from harness import Result, assert_fails, raytrace, run_arguments, small_survey, trace, trace_for_module
from scenes import layered
from storage import every_product, failing_each, files_of, operations_of
from tolerances import FLOAT64_SHARE

SEGY_PLACE = 1e-4  # metres: the finest unit that SEG-Y's scalar gives a coordinate


GATHERS = {"seismograms": {"interval": 0.004, "duration": 1, "wavelet": {"ricker": 15}}}


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return trace_for_module(every_product(), tmp_path_factory)


def assert_same(cells, values):
    assert_array_equal(cells.astype(values.dtype), values.ravel())


@pytest.mark.parametrize(
    ("what", "owner", "row"), [("paths", "rays", "ray"), ("arrival_paths", "arrivals", "arrival")]
)
def test_csv_of_paths_loses_no_digit(result, what, owner, row):
    table = as_csv(result, what)
    counts = result[f"{owner}/path_count"]
    assert_same(table[row], np.repeat(np.arange(len(counts)), counts))
    for name in ("shot", "phase", "angle"):
        assert_same(table[name], np.repeat(result[f"{owner}/{name}"], counts))
    for name in "txz":
        assert_same(table[name], result[f"{what}/{name}"])


def test_csv_of_rays_and_arrivals_has_every_column(result):
    assert_array_equal(as_csv(result, "rays")["status"], result.statuses)
    table = as_csv(result, "arrivals")
    assert_array_equal(table["phase_name"], result["phases/name"][result["arrivals/phase"]])
    for name, values in result.arrivals().items():
        assert_same(table[name], values)


def test_csv_of_arrays_has_a_line_for_each_node(result):
    table = as_csv(result, "tables")
    names = ("shot", "phase", "x", "z")
    for name, values in zip(
        names, np.meshgrid(*(result[f"tables/{n}"] for n in names), indexing="ij"), strict=True
    ):
        assert_same(table[name], values)
    assert_same(table["strongest_angle"], result["tables/strongest/angle"])
    assert_same(as_csv(result, "seismograms")["data"], result["seismograms/data"])


def test_names_stay_text_in_a_spreadsheet():
    shots = [{"name": name, "x": 100, "z": 0} for name in ("=1+1", 'a,"b"', "Ölfeld")]
    table = as_csv(trace(small_survey(shots=shots, angles=0)), "rays")
    assert table["shot_name"].tolist() == ["'=1+1", 'a,"b"', "Ölfeld"]


@pytest.mark.parametrize(
    ("what", "paths", "owner"), [("paths", "paths", "rays"), ("arrivals", "arrival_paths", "arrivals")]
)
def test_vtk_reads_the_rays_as_lines(result, what, paths, owner):
    lines = Vtk(result, "--what", what)
    grid = lines.data
    x, z = result[f"{paths}/x"], result[f"{paths}/z"]
    assert_array_equal(lines.points, np.column_stack([x, 0 * x, -z]))
    assert_array_equal(lines.on_points("t"), result[f"{paths}/t"])
    assert_array_equal(lines.on_cells("shot"), result[f"{owner}/shot"])
    cells = range(grid.GetNumberOfCells())
    assert [grid.GetCell(i).GetNumberOfPoints() for i in cells] == result[f"{owner}/path_count"].tolist()
    assert {grid.GetCell(i).GetClassName() for i in cells} == {"vtkPolyLine"}


def test_vtkhdf_has_the_fixed_length_type_that_older_readers_need(result):
    raytrace("export", result.path, "-o", "out.hdf")
    with h5py.File("out.hdf") as file:
        grid = file["VTKHDF"]
        assert grid.attrs["Type"] == b"UnstructuredGrid" and grid.attrs.get_id("Type").dtype == "S16"
        assert_array_equal(np.diff(grid["Offsets"]), result["rays/path_count"])
        assert_array_equal(grid["Points"][:, 2], -result["paths/z"])


def test_rsf_has_depth_fastest_and_shots_by_position(result):
    header, values = as_rsf(result)
    axes = [[float(header[f"{key}{axis}"]) for key in "nod"] for axis in range(1, 5)]
    assert axes == [[4, 0, 500], [9, 0, 500], [2, 0, 1], [5, 1000, 500]]
    assert_array_equal(values, result["tables/first/t"].ravel())
    assert_array_equal(as_rsf(result, "--table", "count")[1], result["tables/count"].ravel())
    assert_array_equal(as_rsf(result, "--what", "seismograms")[1], result["seismograms/data"].ravel())


def test_rsf_numbers_uneven_shots_and_refuses_uneven_nodes():
    def tables(x):
        return trace(
            small_survey(shots={"x": [0, 10, 500], "z": 0}, output={"tables": {"x": x, "z": [0, 100]}})
        )

    header, _ = as_rsf(tables([0, 100, 200]))
    assert [header.get(key) for key in ("label3", "n3", "d3", "n4")] == ["shot", "3", "1", None]
    assert_fails(["export", tables([0, 100, 300]).path, "-o", "uneven.rsf"], "/tables/x", "evenly")


def test_segy_holds_the_gathers_and_their_geometry(result):
    traces, fields = as_segy(result)
    assert_array_equal(traces, result["seismograms/data"].reshape(25, -1))
    assert_array_equal(fields["FieldRecord"], np.repeat(range(1, 6), 5))
    assert_array_equal(fields["SourceX"], np.repeat(result["shots/x"], 5))
    assert_array_equal(fields["GroupX"], np.tile(result["receivers/x"], 5))
    assert_array_equal(fields["offset"], fields["GroupX"] - fields["SourceX"])
    assert set(fields["SourceDepth"]) == {50} and set(fields["ReceiverGroupElevation"]) == {-300}


@pytest.mark.parametrize(
    ("receivers", "midpoints", "numbers"),
    [
        ({"offset": [25, 50, 100]}, [1037.5, 1050, 1075], [3, 4, 6]),
        ({"x": [1100, 1075, 1050]}, [1062.5, 1050, 1037.5], [4, 3, 2]),
        ({"offset": 0}, [1025], [2]),
    ],
)
def test_segy_numbers_cdps_over_the_whole_survey(receivers, midpoints, numbers):
    survey = small_survey(shots={"x": [1000, 1025], "z": 0}, receivers=receivers | {"z": 0}, output=GATHERS)
    raytrace(*run_arguments(survey, "part.h5", "--shard", "1/2"))
    _, fields = as_segy(Result("part.1-of-2.h5"))
    assert_allclose(fields["CDP_X"], midpoints, rtol=FLOAT64_SHARE)
    assert fields["CDP"].tolist() == numbers


def test_segy_of_a_shard_in_kilometres_with_a_spread_on_a_slope():
    floor = {"name": "floor", "top": {"x": [0, 2], "z": [0.2, 0.4]}, "vp": 2}
    survey = small_survey(
        units="km",
        model=layered({"name": "sea", "vp": 1.5}, floor, x=(0, 2), z=(0, 1)),
        shots={"x": [0.1, 1.50025], "z": 0.01},
        receivers={"offset": [-0.5, 0.9], "z": {"interface": "floor"}},
        output=GATHERS,
    )
    raytrace(*run_arguments(survey, "part.h5", "--shard", "1/2"))
    _, fields = as_segy(Result("part.1-of-2.h5"))
    assert fields["FieldRecord"].tolist() == [2, 2] and fields["TraceIdentificationCode"].tolist() == [1, 2]
    assert_allclose(fields["GroupX"], [1000.25, 2400.25], atol=SEGY_PLACE)
    assert_allclose(fields["ReceiverGroupElevation"][0], -300.025, atol=SEGY_PLACE)


def test_an_interval_that_segy_cannot_hold_is_refused():
    output = {"seismograms": {"interval": 0.1, "duration": 2, "wavelet": {"ricker": 1}}}
    slow = trace(small_survey(receivers={"x": 2000, "z": 0}, output=output))
    assert_fails(["export", slow.path, "-o", "out.sgy"], "65535", ".rsf")


def test_what_cannot_be_exported_is_refused(result):
    plain = trace(small_survey(output={"paths": {"fields": ["t", "z"]}}), output="plain.hdf").path
    for arguments, phrase in [
        ([result.path, "-o", "out.xls"], ".csv, .hdf, .rsf, .sgy or .hdr"),
        ([result.path, "-o", "out.sgy", "--what", "tables"], ".csv, .hdf, .rsf or .hdr"),
        ([result.path, "-o", "out.rsf", "--table", "last/t"], "first/t"),
        ([result.path, "-o", plain], "holds a result"),
        ([plain, "-o", plain], "an input"),
        ([plain, "-o", "out.csv", "--what", "arrivals"], "output.arrivals"),
        ([plain, "-o", "out.hdf"], "output.paths.fields"),
        ([os.devnull, "-o", "out.csv"], "not a file"),
    ]:
        assert_fails(["export", *arguments], phrase)


@pytest.mark.parametrize("name", ["out.csv", "out.hdf", "out.rsf", "out.sgy"])
def test_any_failed_write_keeps_the_old_file(result, name):
    arguments = ["export", result.path, "-o", name]
    operations = operations_of(arguments)
    Path(name).write_text("old")
    before = files_of(name)
    for environment in failing_each("pwrite", operations):
        raytrace(*arguments, status=1, env=environment)
        assert files_of(name) == before and Path(name).read_text() == "old"
