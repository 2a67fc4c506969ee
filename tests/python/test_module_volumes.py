"""Volumes and surfaces from NumPy and xarray."""

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose

import raytrace
from support import run
from test_volume_files import HORIZON, NODES, PLACED, VP, indexed, layered, survey_of, volume
from tolerances import FLOAT32_GATHERED, FLOAT32_SHARE

CUBE = xr.DataArray(VP, NODES, tuple(NODES))
TOP = xr.DataArray(HORIZON, {axis: NODES[axis] for axis in "xy"}, ("x", "y"))


def assert_read(survey):
    result = run(survey)
    assert_allclose(result["model/vp"], VP, rtol=FLOAT32_SHARE)
    for axis, nodes in NODES.items():
        assert_allclose(result[f"model/{axis}"], nodes)


@pytest.mark.parametrize("axes", ["xyz", "zyx", "yzx"])
def test_a_view_of_any_strides_is_read_where_it_lies(axes):
    backwards = np.repeat(VP, 2, axis=1)[::-1].astype("f4")
    assert_read(volume(values=indexed(axes, backwards[::-1, ::2]), axes=list(axes), **PLACED))


def test_a_data_array_goes_by_its_labels():
    turned = CUBE.isel(y=slice(None, None, -1)).transpose("z", "x", "y").expand_dims("time") / 1000
    turned = turned.assign_coords(z=-NODES["z"], x=("x", NODES["x"] / 1000, {"units": "km"}))
    assert_read(survey_of({"vp": turned.rename(z="elevation", x="easting").assign_attrs(units="km/s")}))
    unnamed = CUBE.rename(x="a", y="b")
    with pytest.raises(raytrace.InputError, match="a volume named x, y and z"):
        run(survey_of({"vp": unnamed}))
    assert_read(volume(values=unnamed, axes=list("xyz")))
    numbered = CUBE.rename(x="xline", y="iline")
    with pytest.raises(raytrace.InputError, match="spacing"):
        run(survey_of({"vp": numbered}))
    assert_read(volume(values=numbered, **PLACED))


def test_a_data_array_as_a_surface():
    wanted = run(layered({"value": 100, "gradient": {"x": 0.25, "y": 0.1}}))["rays/t"]
    for top in (TOP.T, -TOP.rename("elevation"), {"values": -TOP.rename("topo"), "positive": "up"}):
        assert_allclose(run(layered(top))["rays/t"], wanted, rtol=FLOAT32_GATHERED)
    with pytest.raises(raytrace.InputError, match="may not be a depth"):
        run(layered(TOP.rename("topo")))
    session = raytrace.Session(layered(TOP + 50), "cpu")
    session.set("model.layers.1.top.values", -TOP.T.rename("height"))
    assert_allclose(session.run()["rays/t"], wanted, rtol=FLOAT32_GATHERED)
