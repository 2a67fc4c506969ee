"""The module's results in 3-D: the same in memory as in the program's file, labelled, and drawn."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import raytrace
from harness import trace
from scenes_3d import MESH, OBLIQUE, dipping, every_product, oblique_speed
from support import assert_same_data, run
from tolerances import FLOAT32_SHARE

CONSTANT_TIME = 1e-4  # seconds: bounds the solver's error in constant rock, which is float32 rounding


def test_every_3d_product_in_memory_is_the_programs(backend):
    ours, theirs = raytrace.run(every_product(), backend), raytrace.open(trace(every_product()).path)
    assert_same_data(ours, theirs)
    assert [ours.dataset(name).dims for name in ours] == [theirs.dataset(name).dims for name in theirs]
    np.testing.assert_array_equal(ours.attrs["extent"], theirs.attrs["extent"])


def test_to_map_is_a_matrix_in_memory_and_in_a_file():
    segyio = pytest.importorskip("segyio")
    segyio.tools.from_array("vp.sgy", np.full((4, 5, 6), 2000, "f4"), dt=50000)
    with segyio.open("vp.sgy", "r+") as file:
        for i in range(20):
            file.header[i].update(
                {181: 7000 + 80 * (i % 5) - 60 * (i // 5), 185: 9000 + 60 * (i % 5) + 80 * (i // 5)}
            )
    survey = {
        "model": {"vp": {"file": "vp.sgy"}},
        "shots": {"x": 10, "y": 10, "z": 0},
        "angles": 0,
        "azimuths": 0,
    }
    for result in (run(survey), run(survey, output="out.h5")):
        np.testing.assert_allclose(result.attrs["to_map"], [[0.8, -0.6, 7000], [0.6, 0.8, 9000]])


def test_xarray_selects_by_place_as_a_session_changes():
    session = raytrace.Session(dipping(model=OBLIQUE, output={"tables": MESH | {"method": "eikonal"}}), "cpu")
    vp = session.run().to_xarray("model").vp
    np.testing.assert_allclose(vp, oblique_speed(vp.x, vp.y, vp.z), rtol=FLOAT32_SHARE)
    session.set("model.vp", 2500)
    times = session.run().to_xarray("tables/first").t.sel(shot=1, phase=0)
    distance = np.sqrt((times.x - 2500) ** 2 + (times.y - 2400) ** 2 + times.z**2)
    np.testing.assert_allclose(times, distance / 2500, atol=CONSTANT_TIME)


def test_3d_pictures_go_into_the_users_axes():
    result, figure = run(dipping()), Figure()
    left, middle, right = figure.subplots(1, 3)
    assert result.plot("paths", left, camera=(200, 30), surfaces=["ramp"]) is left
    assert result.plot("model", [middle, right], slice=["y=2000", "z=300"]) == [middle, right]
    assert [middle.get_title(), right.get_title()] == ["y = 2000 m", "Depth 300 m"]
    figure.savefig("three.png", dpi=40)
    with pytest.raises(raytrace.InputError, match=r"^`slice` y=0 misses the model"):
        result.plot("model", left, slice="y=0")
