"""Exports of 3-D results, as other programs read them."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from exports import Vtk, as_csv, as_rsf, as_segy
from harness import (
    Result,
    assert_fails,
    merge,
    raytrace,
    run_arguments,
    small_survey,
    trace,
    trace_for_module,
    trace_shards,
)
from scenes_3d import GATHERS, MESH, OBLIQUE, dipping, every_product, flat_reflector, oblique_speed
from tolerances import FLOAT32_SHARE, FLOAT64_PLACE

FITTED_MAP = 0.05  # metres: the map is fitted to headers that are rounded to a centimetre
EXPORTED_MAP = 0.02  # metres: the way back undoes the fit, which leaves the rounding of the new headers


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return trace_for_module(every_product(), tmp_path_factory)


def test_csv_of_paths_has_y_and_the_azimuth():
    result = trace(dipping())
    table = as_csv(result, "paths")
    assert list(table)[-6:] == ["angle", "azimuth", "t", "x", "y", "z"]
    assert_array_equal(table["y"].astype("f4"), result["paths/y"])
    assert_array_equal(
        table["azimuth"].astype(float), np.repeat(result["rays/azimuth"], result["rays/path_count"])
    )
    assert_array_equal(as_csv(result, "rays")["status"], result.statuses)


def test_csv_of_arrivals_and_tables(result):
    table = as_csv(result, "arrivals")
    for name in ("azimuth", "py", "bounce_y"):
        assert_array_equal(table[name].astype(float), result[f"arrivals/{name}"])
    table = as_csv(result, "tables")
    assert_array_equal(table["first_t"].astype("f4"), result["tables/first/t"].ravel())
    assert_array_equal(table["y"][:24].astype(float), np.repeat(result["tables/y"], 4))


def test_csv_of_tables_that_have_no_count():
    result = trace(small_survey(output={"tables": {"x": [0, 500], "z": [0, 100], "method": "eikonal"}}))
    assert_array_equal(as_csv(result, "tables")["first_t"].astype("f4"), result["tables/first/t"].ravel())


def test_vtk_lines_lie_in_space():
    result = trace(dipping())
    lines = Vtk(result)
    assert_array_equal(
        lines.points, np.column_stack([result[f"paths/{axis}"] for axis in "xyz"]) * [1, 1, -1]
    )
    assert_array_equal(lines.on_cells("azimuth"), result["rays/azimuth"])
    flat = trace(dipping(output={"paths": {"fields": ["x", "z"]}}))
    assert_fails(["export", flat.path, "-o", "flat.hdf"], "x, y and z", "output.paths.fields")


def test_vtk_volume_has_each_velocity_at_its_place():
    volume = Vtk(trace(dipping(model=OBLIQUE)), "--what", "model")
    x, y, height = volume.points.T
    assert_allclose(volume.data.GetBounds(), [0, 4000, 1000, 4000, -1500, 0], atol=FLOAT64_PLACE)
    assert_allclose(volume.on_points("vp"), oblique_speed(x, y, -height), rtol=FLOAT32_SHARE)


def test_vtk_volume_larger_than_a_slab():
    values = np.random.default_rng(0).uniform(2000, 2001, (170, 165, 160)).astype("f4")
    np.save("vp.npy", values)
    field = {"file": "vp.npy", "axes": ["x", "y", "z"], "spacing": 25, "interpolation": "bspline"}
    result = trace(dipping(model={"vp": field}, angles=0, azimuths=0, output={"paths": False}))
    raytrace("export", result.path, "--what", "model", "-o", "out.hdf")
    with h5py.File("out.hdf") as file:
        assert_array_equal(file["VTKHDF/PointData/vp"], result["model/vp"].T[::-1])


def test_vtk_volume_of_a_2d_model_is_a_thin_slab():
    volume = Vtk(trace(small_survey()), "--what", "model")
    assert_allclose(volume.data.GetBounds(), [0, 4000, 0, 0.4, -1500, 0], atol=FLOAT64_PLACE)
    assert_allclose(volume.on_points("vp"), 1500 - 0.6 * volume.points[:, 2], rtol=FLOAT32_SHARE)


def test_vtk_surfaces_stop_at_the_models_bottom():
    surfaces = Vtk(trace(dipping()), "--what", "surfaces")
    corners = surfaces.as_array(surfaces.data.GetCells().GetConnectivityArray()).reshape(-1, 4)
    x, y, height = surfaces.points[corners[surfaces.on_cells("interface") == 1]].T
    assert_allclose(-height, np.minimum(500 + 0.4 * x + 0.1 * (y - 1000), 1500))
    assert 2500 <= x.max() < 2600
    x, y, height = surfaces.points[corners[surfaces.on_cells("reflector") == 0]].T
    assert_allclose(height, -900)
    assert_allclose((np.ptp(x, axis=0) * np.ptp(y, axis=0)).sum(), 4000 * 3000)
    assert_array_equal(surfaces.on_points("depth"), -surfaces.points[:, 2])


def test_vtk_illumination_lies_at_the_cells_centres():
    result = trace(dipping())
    cells = Vtk(result, "--what", "illumination")
    assert_allclose(cells.data.GetBounds(), [250, 3750, 1300, 3700, -1250, -250])
    for name in ("hits", "length"):
        assert_array_equal(
            cells.on_points(name), result[f"illumination/{name}"][cells.nodes_in(result, "illumination")]
        )


def test_vtk_has_a_table_for_each_shot_and_phase(result):
    tables = Vtk(result, "--what", "tables", "--table", "first/azimuth")
    assert tables.data.GetPointData().GetNumberOfArrays() == 4
    expected = result["tables/first/azimuth"][1, 0][tables.nodes_in(result, "tables")]
    assert np.isfinite(expected).any()
    assert_array_equal(tables.on_points("azimuth_shot1_phase0"), expected)


def test_rsf_labels_its_axes_and_numbers_stations_off_a_line(result):
    def axes(result, *flags):
        words, _ = as_rsf(result, *flags)
        return [
            (words[f"label{i}"], int(words[f"n{i}"]), float(words[f"d{i}"]))
            for i in range(1, 7)
            if f"n{i}" in words
        ]

    assert axes(result) == [("z", 4, 500), ("y", 6, 600), ("x", 9, 500), ("phase", 2, 1), ("shot", 2, 1)]
    assert_array_equal(np.fromfile("out.rsf@", "f4"), result["tables/first/t"].ravel())
    line = trace(flat_reflector(shots={"x": 1500, "y": [2000, 2250], "z": 0}, output=GATHERS))
    assert axes(line, "--what", "seismograms")[1:] == [("receiver", 12, 1), ("shot y", 2, 250)]


def test_a_model_in_rsf_is_read_back_as_it_was():
    first = trace(dipping(model=OBLIQUE))
    raytrace("export", first.path, "--what", "model", "-o", "vp.rsf")
    again = trace(dipping(model={"vp": {"file": "vp.rsf"}}))
    assert_array_equal(again.attrs["extent"], first.attrs["extent"])
    assert_allclose(again["model/vp"], first["model/vp"], rtol=FLOAT32_SHARE)


def test_nonlinloc_grids_are_whole_volumes_in_km():
    shots = {"x": [0, 1700], "y": [2100, 2400], "z": 30}
    result = trace(dipping(model=OBLIQUE, shots=shots, output={"tables": MESH | {"method": "eikonal"}}))
    assert "warning" not in raytrace("export", result.path, "-o", "grid.hdr").stderr
    for shot, station in enumerate(["0 0 2.1 0.03", "1 1.7 2.4 0.03"]):
        lines = [" ".join(line.split()) for line in Path(f"grid.P.{shot}.time.hdr").read_text().splitlines()]
        assert lines == ["9 6 4 0 1 0 0.5 0.6 0.5 TIME FLOAT", station, "TRANSFORM NONE"]
        assert_array_equal(
            np.fromfile(f"grid.P.{shot}.time.buf", "f4"), result["tables/first/t"][shot].ravel()
        )


def read_segy(result):
    """The traces, and their headers with each place as x + iy."""
    traces, fields = as_segy(result)
    return traces, fields | {
        name: fields[f"{name}X"] + 1j * fields[f"{name}Y"] for name in ("Source", "Group", "CDP_")
    }


def places(result, group):
    return result[f"{group}/x"] + 1j * result[f"{group}/y"]


def test_segy_has_both_coordinates_and_bins_on_the_map(result):
    traces, fields = read_segy(result)
    assert_array_equal(traces, result["seismograms/data"].reshape(24, -1))
    assert_array_equal(fields["Source"], np.repeat(places(result, "shots"), 12))
    assert_array_equal(fields["Group"], np.tile(places(result, "receivers"), 2))
    assert_array_equal(fields["CDP_"], (fields["Source"] + fields["Group"]) / 2)
    assert_array_equal(fields["offset"], np.round(np.abs(fields["Group"] - fields["Source"])))
    assert_array_equal(fields["CROSSLINE_3D"], 1 + (fields["CDP_"].real - 1650) / 100)
    assert_array_equal(fields["INLINE_3D"], 1 + (fields["CDP_"].imag - 2050) / 150)
    assert_array_equal(fields["CDP"], 5 * (fields["INLINE_3D"] - 1) + fields["CROSSLINE_3D"])


def test_segy_bins_turn_with_the_lines_and_shards_agree():
    turn = np.exp(0.4j)
    receivers = (np.arange(5) * 50 + 200j * np.arange(2)[:, None]).ravel() * turn + 2000 + 2000j
    shots = np.arange(4) * 100j * turn + 2000 + 2000j
    points = {
        name: {"x": at.real.tolist(), "y": at.imag.tolist(), "z": 0}
        for name, at in [("shots", shots), ("receivers", receivers)]
    }
    raytrace(*run_arguments(flat_reflector(output=GATHERS, **points), "part.h5", "--shard", "1/2"))
    _, fields = read_segy(Result("part.1-of-2.h5"))
    assert_array_equal(fields["CROSSLINE_3D"], np.tile(range(1, 6), 4))
    assert_array_equal(fields["INLINE_3D"], np.repeat([2, 4, 4, 6], 5))


def test_segy_of_a_moving_spread_marks_receivers_beyond_the_back_dead():
    receivers = {"offset": {"x": [100, 100], "y": [0, 1700]}, "z": 0}
    _, fields = read_segy(trace(flat_reflector(receivers=receivers, output=GATHERS)))
    assert_array_equal(fields["Group"], [1600 + 2100j, 1600 + 3800j, 1800 + 2400j, 1800 + 4100j])
    assert fields["TraceIdentificationCode"].tolist() == [1, 1, 1, 2]


@pytest.mark.parametrize(("units", "metres"), [("m", 1), ("km", 1000)])
def test_segy_goes_back_to_the_map_of_the_velocity_volume(units, metres):
    segyio = pytest.importorskip("segyio")
    corner, along = 431000 + 6475000j, 250 * np.exp(0.5j)
    segyio.tools.from_array("vp.sgy", np.full((5, 7, 11), 2000, "f4"), dt=50000)
    with segyio.open("vp.sgy", "r+") as file:
        for i in range(35):
            at = 100 * (corner + along * (i % 7 - 1j * (i // 7)))  # a mirror image
            file.header[i].update({181: round(at.real), 185: round(at.imag), 71: -100})
    shot, receivers = corner + along * (2 - 1j), corner + along * np.array([3 - 2j, 4 - 3j])
    survey = {
        "units": units,
        "model": {"vp": {"file": "vp.sgy", "units": "m/s"}},
        "shots": {"x": float(shot.real), "y": float(shot.imag), "z": 0, "frame": "map"},
        "receivers": {
            "x": receivers.real.tolist(),
            "y": receivers.imag.tolist(),
            "z": 100 / metres,
            "frame": "map",
        },
        "output": GATHERS,
    }
    result = merge(trace_shards(survey, 1))
    assert_allclose(
        result.attrs["to_map"] @ [500 / metres, 250 / metres, 1],
        [shot.real, shot.imag],
        rtol=0,
        atol=FITTED_MAP,
    )
    _, fields = read_segy(result)
    assert_allclose([fields["Source"], fields["Group"]], [[shot, shot], receivers], rtol=0, atol=EXPORTED_MAP)
    assert fields["offset"].tolist() == [354, 707]


def test_what_cannot_be_exported_in_3d_is_refused():
    uneven = MESH | {"y": [1000, 1100, 1200, 4000]}
    smooth = trace(dipping(model=OBLIQUE, output={"illumination": uneven})).path
    bare, flat = trace(dipping(output={"model": False})).path, trace(small_survey()).path
    for arguments, phrase in [
        ([smooth, "--what", "surfaces", "-o", "out.hdf"], "model.layers or model.reflectors"),
        ([smooth, "--what", "illumination", "-o", "out.hdf"], "/illumination/y is not evenly spaced"),
        ([smooth, "--what", "model", "-o", "out.csv"], ".hdf or .rsf"),
        ([bare, "--what", "surfaces", "-o", "out.hdf"], "output.model: true"),
        ([flat, "--what", "surfaces", "-o", "out.hdf"], "3-D"),
    ]:
        assert_fails(["export", *arguments], phrase)
