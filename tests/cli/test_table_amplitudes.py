"""Amplitude as a field of tables: against closed forms, and against arrivals at the same places."""

from pathlib import Path

import numpy as np
import pytest

from harness import assert_identical, evenly, merge, raytrace, trace, trace_shards
from scenes import box, graded, job, layered, parabola, phase, points
from theory import GRANITE, SAND, SHALE, WATER, FlatPhase, Triplication, assert_close, time_in_gradient

pytestmark = pytest.mark.usefixtures("backend")

BOTH = {"keep": ["first", "strongest"], "fields": ["t", "amplitude"]}
# Spreading and coefficient are linear across a tube, and the coefficient may change by 4% across one.
SHARE = 0.01
SPREADING_ONLY = 2e-3  # a share: the error across a tube in which no coefficient changes
# Of the largest amplitude: where a coefficient passes through 0, only an absolute error has a meaning.
NULL_SHARE = 1e-3


def tables(x, z, **options):
    return {"tables": points(x, z) | BOTH | options}


def assert_tables_match_arrivals(survey, x, z):
    """Puts a receiver on every node. Returns the result."""
    at = [axis.ravel() for axis in np.meshgrid(x, z, indexing="ij")]
    result = trace(survey | {"receivers": points(*at), "output": tables(x, z) | {"arrivals": True}})
    for index in np.ndindex(result["tables/count"].shape[:2]):
        found = [result.arrivals(shot=index[0], phase=index[1], receiver=i) for i in range(at[0].size)]
        sizes = [rows["amplitude"] if len(rows["t"]) else [np.nan] for rows in found]
        assert np.isfinite([size[0] for size in sizes]).sum() >= 5
        for kept, wanted in [("first", [s[0] for s in sizes]), ("strongest", [max(s) for s in sizes])]:
            got = result[f"tables/{kept}/amplitude"][index].ravel()
            np.testing.assert_allclose(got, wanted, rtol=SHARE, err_msg=f"{kept} {index}")
    return result


def test_in_a_gradient_with_a_density_that_changes_between_the_rays():
    density = {"formula": "2200 + 400*sin(x/9)*cos(z/7)", "spacing": 2}
    model = box(graded(1500, 0.8), x=(0, 800), z=(0, 500), density=density)
    x, z = np.meshgrid([0, 100, 334, 800], [0, 18, 300, 400], indexing="ij")
    result = trace(job(model, points(100, 300), output=tables(x[:, 0], z[0])))
    v = 1500 + 0.8 * z
    impedance = v * (2200 + 400 * np.sin(x / 9) * np.cos(z / 7))
    spreading = v * np.sinh(0.8 * time_in_gradient(np.hypot(x - 100, z - 300), 1740, v, 0.8)) / 0.8
    spreading[1, 2] = np.inf  # the shot, whose arrival has amplitude 0
    for kept in BOTH["keep"]:
        assert_close(
            result[f"tables/{kept}/amplitude"][0, 0],
            np.sqrt(impedance[1, 2] / impedance) / spreading,
            share=SPREADING_ONLY,
        )
    assert result.dataset_attrs["tables/first/amplitude"]["units"] in ("1/m", b"1/m")


@pytest.mark.parametrize(
    ("legs", "depth"), [("Pv P^", 200), ("Pv S^", 200), ("Sv S^", 200), ("Pv Pv", 1100), ("Pv Sv S^ P^", 0)]
)
def test_flat_layers_through_their_critical_angles(legs, depth):
    flat = FlatPhase([SHALE, SAND, GRANITE], [0, 700, 1500], legs, 50, depth)
    offsets = np.arange(15, 3000, 10)
    survey = job(layered(*flat.as_layers()), points(0, 50), phases=[flat.as_phase("chain")])
    got = trace(survey | {"output": tables(offsets, [depth], keep="first")})["tables/first/amplitude"][
        0, 0, :, 0
    ]
    wanted = abs(flat.arrivals(offsets)["amplitude"])
    assert_close(got, wanted, NULL_SHARE * wanted.max(), SHARE)


def test_curved_layers_with_gradients_reflections_and_conversions():
    sand = SAND.layer("sand", top=parabola(900, 1 / 8000, 1500)) | {
        "vp": graded(2700, 0.4),
        "density": graded(2100, 0.2),
    }
    model = layered(SHALE.layer("shale") | {"vp": graded(2000, 0.3)}, sand, x=(-1500, 1500), z=(0, 2000))
    events = [{"reflect": "sand"}, {"reflect": "sand", "wave": "S"}, {"transmit": "sand", "wave": "S"}]
    phases = [phase(), phase(wave="S", name="shear"), *(phase(e, name=f"e{i}") for i, e in enumerate(events))]
    survey = job(model, points([-410, 130], [0, 260]), phases=phases)
    assert_tables_match_arrivals(survey, np.linspace(-700, 700, 8), [0, 500, 1300, 1900])


def test_a_conversion_s_change_of_polarity_between_two_first_rays_is_a_zero():
    slope = float(np.tan(np.radians(11)))  # the ray at -11 degrees meets the top square on
    top = {"x": [-1500, 1500], "z": [900 - 1500 * slope, 900 + 1500 * slope]}
    model = layered(SHALE.layer("shale"), SAND.layer("sand", top=top), x=(-1500, 1500))
    survey = job(model, phases=[phase({"reflect": "sand", "wave": "S"})])
    assert_tables_match_arrivals(survey, [-30, -8, -2, 3, 10, 25], [0])


@pytest.mark.parametrize("coefficient", [0.2, -0.5])
def test_a_floating_reflector_s_coefficient_scales_its_image_source(coefficient):
    model = box(reflectors=[{"name": "bcu", "depth": 600, "coefficient": coefficient}])
    x, z = np.meshgrid([0, 480, 1300, 2000], [0, 250, 590], indexing="ij")
    result = trace(
        job(model, points(500, 0), phases=[phase({"reflect": "bcu"})], output=tables(x[:, 0], z[0]))
    )
    for kept in BOTH["keep"]:
        got = result[f"tables/{kept}/amplitude"][0, 0]
        assert_close(got, abs(coefficient) / np.hypot(x - 500, z - 1200), share=SPREADING_ONLY)


def test_shots_and_nodes_on_an_interface():
    model = layered(WATER.layer("sea"), SHALE.layer("floor", top=500), x=(-1500, 1500), z=(0, 1500))
    assert_tables_match_arrivals(job(model, points(0, 500)), [-700, -80, 130, 900], [0, 300, 490, 800])
    assert_tables_match_arrivals(job(model, points(0, 100)), [-300, -40, 0, 130, 250], [499.9, 500, 500.1])


def test_first_and_strongest_take_their_own_branch():
    survey = job(layered(*Triplication.layers, x=(0, 7000), z=(0, 4000)))
    result = assert_tables_match_arrivals(survey, [2500, 4300, 4500, 5500, 6900], [10])
    assert (result["tables/strongest/amplitude"] > 1.2 * result["tables/first/amplitude"]).any()


def test_in_a_uniform_sphere_it_is_one_over_the_chord():
    Path("earth.tvel").write_text("P\nS\n0 6 3.5 3\n3000 6 3.5 3\n")
    model = {"file": "earth.tvel", "x": [0, 9000], "earth": "spherical", "radius": 6371}
    x, z = np.meshgrid([500, 3000, 8000], [0, 700, 2000], indexing="ij")
    result = trace({"units": "km", "model": model, "shots": points(0, 100), "output": tables(x[:, 0], z[0])})
    chord = abs((6371 - z) * np.exp(1j * x / 6371) - 6271)
    assert_close(result["tables/first/amplitude"][0, 0], 1 / chord, share=SPREADING_ONLY)


def test_an_earth_table_gives_each_node_the_rock_of_its_own_layer():
    rows = "0 5 3 2.5\n20 6 3.4 2.9\n20 6.6 3.8 3\n40 6.8 3.9 3.6\n60 7.6 4.2 3.3\n100 8 4.5 3.9\n"
    Path("earth.tvel").write_text("P\nS\n" + rows)
    survey = {"units": "km", "model": {"file": "earth.tvel", "x": [0, 200]}, "shots": points(50, 45)}
    assert_tables_match_arrivals(survey, [30, 55, 70], [5, 19, 21, 39, 50, 61, 90])


def test_head_waves_and_the_solver_s_times_have_none():
    model = layered(SHALE.layer("shale"), SAND.layer("sand", top=300), x=(0, 4000), z=(0, 1000))
    x = np.array([200, 900, 2500, 3900])
    survey = job(model, phases=[phase(), phase({"head": "sand"}, name="head")])
    result = trace(survey | {"output": tables(x, [0], fill=True)})
    t, first = result["tables/first/t"][0, :, :, 0], result["tables/first/amplitude"][0, :, :, 0]
    assert (t[0, 2:] < x[2:] / 2200 - 0.05).all() and np.isfinite(t[1, 2:]).all()
    assert_close(first[0, :2], 1 / x[:2], share=SPREADING_ONLY)
    assert np.isnan(first[0, 2:]).all() and np.isnan(first[1]).all()
    assert_close(result["tables/strongest/amplitude"][0, 0, :, 0], 1 / x, share=SPREADING_ONLY)

    solved = trace(
        {"model": model, "shots": points(0, 0), "output": tables(x, [0], keep="first", method="eikonal")}
    )
    assert np.isnan(solved["tables/first/amplitude"]).all() and np.isfinite(solved["tables/first/t"]).all()
    assert "all NaN" in solved.log


def test_fill_keeps_the_rays_where_fronts_focus_and_the_solver_is_early():
    formula = "1800 + 0.5*z + 1500*exp(-((x - 5500)/900)^2 - ((z - 2200)/1000)^2)"
    cloud = "600*exp(-((x - 2600)/450)^2 - ((z - 1000)/300)^2)"
    model = box({"formula": f"{formula} - {cloud}", "spacing": 25}, x=(0, 8000), z=(0, 3000))
    survey = {"model": model, "shots": points([4000, 7000], 0)}
    bare, filled, solved = (
        trace(survey | {"output": tables(evenly(2200, 2400, 6), evenly(720, 1240, 14), keep="first", **way)})
        for way in ({}, {"fill": True}, {"method": "eikonal"})
    )
    assert (bare["tables/first/t"] - solved["tables/first/t"]).max() > 1e-3
    for field in ("t", "amplitude"):
        np.testing.assert_array_equal(filled[f"tables/first/{field}"], bare[f"tables/first/{field}"])


def test_memory_threads_and_shards_change_nothing():
    model = layered(SHALE.layer("shale"), SAND.layer("sand", top=400), x=(0, 2000), z=(0, 1000))
    nodes = {"x": evenly(0, 2000, 401), "z": evenly(0, 1000, 301), "fill": True}
    survey = job(model, points([100, 900, 1700], [0, 400, 700]), output={"tables": nodes | BOTH})
    survey["phases"] = [phase(), phase(wave="S", name="shear")]
    whole = trace(survey, "--threads", 3)
    assert_identical(whole, merge(trace_shards(survey, 2, "--memory", "4M", "--threads", 1)))

    raytrace("export", whole.path, "-o", "a.rsf", "--table", "strongest/amplitude")
    np.testing.assert_array_equal(np.fromfile("a.rsf@", "f4"), whole["tables/strongest/amplitude"].ravel())
