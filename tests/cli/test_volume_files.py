"""Volumes and surfaces as other programs save them."""

from itertools import permutations
from pathlib import Path

import h5py
import netCDF4
import numpy as np
import pytest
import scipy.io
from numpy.testing import assert_allclose

from harness import assert_refused, raytrace, trace, write_survey
from matlab import save_matlab_73
from tolerances import FLOAT32_GATHERED, FLOAT32_SHARE

NODES = {"x": 100.0 * np.arange(5), "y": 700 + 50.0 * np.arange(4), "z": 80.0 * np.arange(6)}
X, Y, Z = np.meshgrid(*NODES.values(), indexing="ij")
VP = 1500 + 0.5 * X + 0.2 * Y + Z
PLACED = {"spacing": {"x": 100, "y": 50, "z": 80}, "origin": {"y": 700}}
HORIZON = (100 + 0.25 * X + 0.1 * Y)[..., 0]


def survey_of(model):
    return {"model": model, "shots": {"x": 200, "y": 800, "z": 0}, "angles": 0, "azimuths": 0}


def volume(**keys):
    return survey_of({"vp": keys})


def indexed(axes, values=VP):
    return values.transpose(["xyz".index(axis) for axis in axes])


def assert_read(**keys):
    result = trace(volume(**keys))
    assert_allclose(result["model/vp"], VP, rtol=FLOAT32_SHARE)
    for axis, nodes in NODES.items():
        assert_allclose(result[f"model/{axis}"], nodes)
    return result


def write_netcdf(dimensions, variables, kind="NETCDF4", **options):
    """A dimension has coordinates and attributes; a variable has dimensions, values and attributes."""
    with netCDF4.Dataset("v.nc", "w", format=kind) as file:
        for name, (coordinates, _) in dimensions.items():
            file.createDimension(name, len(coordinates))
        axes = {name: ((name,), *described) for name, described in dimensions.items()}
        for name, (over, values, attributes) in (axes | variables).items():
            variable = file.createVariable(name, "f8", over, **(options if len(over) > 2 else {}))
            variable.setncatts(attributes)
            variable[:] = values


PLAIN = {axis: (nodes, {}) for axis, nodes in NODES.items()}


@pytest.mark.parametrize("axes", permutations("xyz"))
def test_numpy_volumes_in_c_and_fortran_order(axes):
    for layout in "CF":
        np.save("v.npy", indexed(axes).copy(layout))
        assert_read(file="v.npy", axes=list(axes), **PLACED)


def test_what_a_volume_leaves_open_is_asked_for():
    np.save("v.npy", VP)
    assert_refused(volume(file="v.npy", spacing=10), "model.vp.axes", "5 x 4 x 6")
    assert_refused(volume(file="v.npy", spacing=10, axes=["x", "z"]), "3 indices")
    assert_refused(volume(file="v.npy", spacing=10, axes=["x", "y", "y"]), "x, y and z in any order")
    assert_refused(volume(file="v.npy", spacing={"x": 9, "z": 9}, axes=list("xyz")), "spacing along y")
    assert_refused(volume(file="v.npy", spacing=9, axes=list("zyx"), shape={"x": 5}), "6 nodes along x")
    np.save("v.npy", VP[:, :1])
    assert_refused(volume(file="v.npy", axes=["x", "z"], **PLACED), "model.vp.spacing", "remove y")


def test_values_in_the_survey():
    assert_read(
        values=indexed("zxy").tolist(),
        axes=list("zxy"),
        coordinates={k: v.tolist() for k, v in NODES.items()},
    )
    ragged = VP.tolist()
    ragged[2].pop()
    assert_refused(
        volume(values=ragged, axes=list("xyz"), spacing=9), "values[2]", "first plane, which has 4"
    )


@pytest.mark.parametrize("compressed", [False, True])
def test_matlab_volumes(compressed):
    scipy.io.savemat("v.mat", {"topo": HORIZON, "vp": indexed("zxy")}, do_compression=compressed)
    assert_read(file="v.mat", axes=list("zxy"), **PLACED)
    save_matlab_73("v73.mat", {"vp": (indexed("zxy"), "double")})
    assert_read(file="v73.mat", axes=list("zxy"), **PLACED)


@pytest.mark.parametrize(
    ("kind", "options"), [("NETCDF3_CLASSIC", {}), ("NETCDF4", {"zlib": True, "chunksizes": (1, 4, 3, 2)})]
)
def test_a_netcdf_volume_goes_by_its_labels(kind, options):
    uneven = [5, 4, 3, 0]
    dimensions = {
        "time": ([0], {}),
        "level": (-NODES["z"][uneven], {"positive": "up"}),
        "northing": (NODES["y"][::-1], {}),
        "i": (NODES["x"] / 1000, {"units": "km"}),
    }
    values = indexed("zyx", VP[:, ::-1, uneven])[None] / 1000
    variables = {
        "vp": (tuple(dimensions), values, {"units": "km/s"}),
        "topo": (("i", "northing"), HORIZON, {}),
    }
    write_netcdf(dimensions, variables, kind, **options)
    assert_read(file="v.nc")


def test_dimensions_that_are_no_lengths_or_have_no_names():
    lines = {"iline": (np.arange(4), {}), "xline": (np.arange(5), {}), "depth": PLAIN["z"]}
    write_netcdf(lines, {"vp": (tuple(lines), indexed("yxz"), {})})
    assert_refused(volume(file="v.nc"), "line numbers")
    assert_read(file="v.nc", **PLACED)
    write_netcdf(dict(zip("abz", PLAIN.values(), strict=True)), {"vp": (tuple("abz"), VP, {})})
    assert_refused(volume(file="v.nc"), "which index is which")
    assert_read(file="v.nc", axes=list("xyz"))


def test_a_section_beside_a_volume_is_still_a_section():
    write_netcdf(PLAIN, {"cube": (tuple("xyz"), VP, {}), "line": (("x", "z"), VP[:, 0], {})})
    flat = trace({"model": {"vp": {"file": "v.nc"}}, "shots": {"x": 0, "z": 0}, "angles": 0})
    assert_allclose(flat["model/vp"], VP[:, 0])
    assert_read(file="v.nc", dataset="cube")
    assert_read(file="v.nc", axes=list("xyz"))


def test_an_hdf5_volume_of_many_chunks():
    values = np.random.default_rng(1).uniform(2000, 2100, (70, 45, 50)).astype("f4")
    with h5py.File("v.h5", "w") as file:
        file.create_dataset("model/vp", data=indexed("zxy", values), chunks=(7, 9, 11), compression="gzip")
        file.create_dataset("unwritten", (1500, 1500, 1500), "f4", chunks=True)
    keys = {"file": "v.h5", "axes": list("zxy"), "spacing": 20}
    assert_refused(volume(**keys), "set `dataset` to model/vp or unwritten")
    assert_refused(volume(**keys, dataset="unwritten"), "could hold")
    assert_allclose(trace(volume(**keys, dataset="model/vp"))["model/vp"], values, rtol=FLOAT32_SHARE)


def test_the_same_nodes_have_one_fingerprint_in_any_format():
    VP.tofile("v.bin")
    np.savetxt("v.csv", np.c_[Z.flat, Y.flat, X.flat, VP.flat], delimiter=",", header="z,y,x,vp", comments="")
    raw = assert_read(file="v.bin", dtype="float64", shape={"x": 5, "y": 4, "z": 6}, **PLACED)
    assert assert_read(file="v.csv").attrs["fingerprint"] == raw.attrs["fingerprint"]


def layered(top):
    box = {axis: [float(nodes[0]), float(nodes[-1])] for axis, nodes in NODES.items()}
    return survey_of(box | {"layers": [{"vp": 2000}, {"vp": 4000, "top": top}]})


def assert_horizon(**keys):
    """A ray is bent by the nodes of a dipping plane as it is by the plane itself."""
    plane = {"value": 100, "gradient": {"x": 0.25, "y": 0.1}}
    got, wanted = trace(layered(keys)), trace(layered(plane))
    for name in ("x", "y", "z", "t"):
        assert_allclose(got[f"rays/{name}"], wanted[f"rays/{name}"], rtol=FLOAT32_GATHERED)


def test_surfaces_as_arrays():
    placed = {"spacing": {"x": 100, "y": 50}, "origin": {"y": 700}}
    np.save("s.npy", -HORIZON.T / 0.3048)
    assert_refused(layered({"file": "s.npy"} | placed), "top.axes", "axes: [y, x]")
    assert_horizon(file="s.npy", axes=["y", "x"], units="ft", positive="up", **placed)
    assert_horizon(values=HORIZON.tolist(), axes=["x", "y"], **placed)
    elevation = (("y", "x"), -HORIZON.T / 1000, {"long_name": "Elevation of the top", "units": "km"})
    write_netcdf(PLAIN, {"vp": (tuple("xyz"), VP, {}), "base": elevation})
    assert_horizon(file="v.nc")


def test_surfaces_as_tables():
    rows = np.random.default_rng(1).permutation(np.c_[X[..., 0].flat, Y[..., 0].flat, HORIZON.flat])
    np.savetxt("s.xyz", rows)
    assert_horizon(file="s.xyz")
    lines = [f"7;{y};{x};{-z}".replace(".", ",") for x, y, z in rows]
    Path("s.csv").write_text("\n".join(["Top of the salt", "Line;Northing;Easting;Elevation (m)", *lines]))
    assert_horizon(file="s.csv")
    assert_horizon(file="s.csv", columns=["skip", "y", "x", "z"], positive="up")
    assert "elevations turned to depths" in raytrace("check", write_survey(layered({"file": "s.csv"}))).stderr
    np.savetxt("s.xyz", rows[1:])
    assert_refused(layered({"file": "s.xyz"}), "nan")
