"""The eikonal solver's times, against closed forms and invariants."""

import math
from pathlib import Path

import numpy as np
import pytest

from harness import evenly, trace
from scenes import box, graded, layered, phase, points
from theory import assert_close, first_break_in_beds, time_in_gradient
from tolerances import FLOAT32_GATHERED, LATTICE_TIME

pytestmark = pytest.mark.usefixtures("backend")

FINEST_RMS = 1e-5  # seconds: the error on the finest lattice of a convergence test
HEAD_TIME = 6e-4  # seconds: the error at the default spacing where a head wave meets another front
CROSSOVER_SHARE = 1.5e-2  # the same, as a share of the short times beside the shot
FILL_ALLOWANCE = 0.05  # of a cell's time: what `fill` allows the solver
MUD_SHARE = 2e-3  # the error where the velocity triples in the first metre
THIN_BEDS_TIME = 5e-4  # seconds: the error with several beds in a cell, a fifth of the time across one
SHADOW_TIME = 3e-4  # seconds: the error of a wave that leaves an edge or a wedge's tip
VALLEY_TIME = 2e-3  # seconds: the error behind a sharp valley floor, a fraction of a cell's time
# Seconds and a share: the default spacing aims at 1e-4 of the time across the model.
SPHERE_TIME, SPHERE_SHARE = 0.02, 1e-4


LENS = {"formula": "2500 + 0.5*z - 1200*exp(-((x-1000)^2 + (z-500)^2)/200^2)", "spacing": 20}


def least_times(model, shots, x, z, spacing=None, phases=None, **way):
    """The nodes' x and z, and the times by shot, phase, x and z."""
    survey = {"model": model, "shots": shots, "phases": phases or [phase()]}
    survey["trace"] = {"spacing": spacing} if spacing else {}
    survey["output"] = {"model": False, "tables": {"x": x, "z": z} | (way or {"method": "eikonal"})}
    result = trace(survey)
    return *np.meshgrid(result["tables/x"], result["tables/z"], indexing="ij"), result["tables/first/t"]


def beds(tops, speeds, **extent):
    layers = [{"vp": speed} | ({"top": top} if top else {}) for top, speed in zip(tops, speeds, strict=True)]
    return layered(*layers, **extent)


def in_beds(tops, speeds, shot, x, z):
    return np.transpose(
        [first_break_in_beds(tops, speeds, shot[1], depth, x[:, 0] - shot[0]) for depth in z[0]]
    )


def orders(errors):
    return np.log2(np.divide(errors[:-1], errors[1:]))


def test_constant_rock_is_exact_wherever_the_shot_lies():
    shots = [(0, 0), (733.3, 277.7), (2000, 503), (1000, 500)]
    x, z, t = least_times(box(), points(*np.transpose(shots)), evenly(0, 2000, 38), evenly(0, 1000, 24), 50)
    assert_close(t[:, 0], [np.hypot(x - sx, z - sz) / 2000 for sx, sz in shots], share=FLOAT32_GATHERED)


def test_second_order_with_the_shot_between_nodes():
    errors = []
    for spacing in (160, 80, 40, 20):  # finer, and float32 bounds the error
        shot = 1920 + 0.37 * spacing, 320 + 0.71 * spacing
        model = box(graded(1500, 0.9), x=(0, 4000), z=(0, 2400))
        x, z, t = least_times(model, points(*shot), evenly(0, 4000, 44), evenly(0, 1600, 20), spacing)
        wanted = time_in_gradient(
            np.hypot(x - shot[0], z - shot[1]), 1500 + 0.9 * shot[1], 1500 + 0.9 * z, 0.9
        )
        errors.append(np.sqrt(np.mean((t[0, 0] - wanted) ** 2)))
    assert (orders(errors) > 1.7).all(), errors
    assert errors[-1] < FINEST_RMS


@pytest.mark.parametrize("dip", [0, 12])
def test_second_order_across_an_interface(dip):
    cosine, sine = math.cos(math.radians(dip)), math.sin(math.radians(dip))
    top = {"x": [0, 2000], "z": [411.1, 411.1 + 2000 * sine / cosine]}
    model = layered({"vp": 3000}, {"top": top, "vp": 2000}, x=(0, 2000), z=(0, 1600))
    errors = []
    for spacing in (40, 20, 10, 5):
        x, z, t = least_times(model, points(903, 107), evenly(400, 1600, 14), evenly(900, 1500, 8), spacing)
        along, below = (x - 903) * cosine + (z - 107) * sine, (z - 411.1) * cosine - x * sine
        height = 903 * sine - (107 - 411.1) * cosine
        wanted = np.vectorize(first_break_in_beds, excluded=(0, 1))(
            [0, height], [3000, 2000], 0, height + below, along
        )
        errors.append(np.sqrt(np.mean((t[0, 0] - wanted) ** 2)))
    assert orders(errors).mean() > 1.7, errors
    assert errors[-1] < FINEST_RMS


@pytest.mark.parametrize("way", [{"method": "eikonal"}, {"fill": True}], ids=["eikonal", "fill"])
@pytest.mark.parametrize(
    ("tops", "speeds", "depth"),
    [
        ([0, 500], [2000, 4000], 0),
        ([0, 3], [1500, 4000], 0),  # the shot is within a cell of the refractor
        ([0, 403], [2000, 4000], 403),  # and on it
        ([0, 403, 403.5], [2000, 5000, 2000], 0),  # a bed far thinner than a cell
        ([0, 200, 311, 800], [2000, 4500, 2500, 5000], 520),  # head waves above the shot and below
    ],
)
def test_head_waves_in_flat_beds(way, tops, speeds, depth):
    model = beds(tops, speeds, x=(0, 8000), z=(0, 1000))
    x, z, t = least_times(model, points(7, depth), evenly(0, 8000, 98), evenly(0, 1000, 44), **way)
    assert_close(t[0, 0], in_beds(tops, speeds, (7, depth), x, z), HEAD_TIME)


def test_the_default_resolves_the_crossover_over_thin_weathering():
    tops, speeds = [0, 20], [500, 2500]
    model = beds(tops, speeds, x=(0, 10000), z=(0, 200))
    x, z, t = least_times(model, points(5003, 0), evenly(5005, 5100, 191), [0, 1])
    assert_close(t[0, 0], in_beds(tops, speeds, (5003, 0), x, z), share=CROSSOVER_SHARE)


def test_a_crossover_within_a_cell_of_the_shot_is_not_cut_off():
    tops, speeds = [0, 3], [300, 2000]
    model = beds(tops, speeds, x=(0, 1000), z=(0, 100))
    x, z, t = least_times(model, points(500, 0), evenly(500.5, 510, 20), [0], 10)
    # Interpolation would be 20% of a cell's time early.
    assert_close(t[0, 0], in_beds(tops, speeds, (500, 0), x, z), FILL_ALLOWANCE * 10 / 300)


def test_the_default_resolves_s_waves_in_the_softest_mud():
    model = box(1600, x=(0, 100), z=(0, 25)) | {"vs": graded(10, 20)}
    x, _, t = least_times(model, points(30.3, 0), [32.3, 40.3, 70.3], [0], phases=[phase(wave="S")])
    assert_close(t[0, 0], time_in_gradient(x - 30.3, 10, 10, 20), share=MUD_SHARE)


def test_a_well_log_of_beds_thinner_than_a_cell():
    random = np.random.default_rng(3)
    tops = np.append(0, np.sort(random.uniform(0, 500, 150))).round(2).tolist()
    speeds = (2000 + 2 * np.array(tops) + random.uniform(-400, 400, 151)).round().tolist()
    model = beds(tops, speeds, x=(0, 1000), z=(0, 500))
    x, z, t = least_times(model, points(100, 130), evenly(0, 1000, 11), evenly(0, 500, 3), 5)
    assert_close(t[0, 0], in_beds(tops, speeds, (100, 130), x, z), THIN_BEDS_TIME)


def test_the_wave_creeps_along_the_bottom_edge_into_a_shadow():
    model = box(graded(1500, 1.5), x=(0, 8000), z=(0, 2000))
    x, z, t = least_times(model, points(0, 0), evenly(0, 8000, 98), evenly(0, 2000, 44))
    speeds = np.array([np.full_like(z, 1500), 1500 + 1.5 * z])
    creep = x - np.sqrt(4500**2 - speeds**2).sum(axis=0) / 1.5
    in_shadow = np.arccosh(4500 / speeds).sum(axis=0) / 1.5 + creep / 4500
    assert_close(
        t[0, 0], np.where(creep > 0, in_shadow, time_in_gradient(np.hypot(x, z), *speeds, 1.5)), SHADOW_TIME
    )


@pytest.mark.parametrize("far_side", [4000, 3003.01], ids=["valley", "cliff"])
def test_the_wave_goes_under_a_valley_and_the_air_stays_empty(far_side):
    ground = {"x": [0, 3003, far_side, 8000], "z": [10, 1200, 10, 10], "shape": "linear"}
    model = layered({"top": ground, "vp": 2000}, x=(0, 8000), z=(0, 2000))
    x, z, t = least_times(model, points(0, "surface"), evenly(0, 8000, 98), evenly(0, 2000, 44))
    air = z < np.interp(x, ground["x"], ground["z"])
    in_sight = (z - 10) * 3003 >= 1190 * x
    wanted = (
        np.where(in_sight, np.hypot(x, z - 10), np.hypot(3003, 1190) + np.hypot(x - 3003, z - 1200)) / 2000
    )
    np.testing.assert_array_equal(np.isnan(t[0, 0]), air)
    assert_close(t[0, 0][~air], wanted[~air], VALLEY_TIME)


@pytest.mark.parametrize(("width", "depth"), [(3, 300), (5, 50), (12, 200)])
def test_a_shot_on_the_rim_of_a_crevasse_does_not_reach_across_it(width, depth):
    near, far = 2502 - width / 2, 2502 + width / 2
    ground = {"x": [0, near, 2502, far, 5000], "z": [0, 0, depth, 0, 0], "shape": "linear"}
    model = layered({"top": ground, "vp": 2000}, x=(0, 5000), z=(0, 1000))
    x, _, t = least_times(model, points(near, 0), [far, 2520, 3000], [0])
    wanted = (np.hypot(width / 2, depth) + np.hypot(x - 2502, depth)) / 2000
    assert_close(t[0, 0], wanted, 5 / 2000)  # a cell's time, behind a tip that is sharper than one


def test_a_fast_wedge_ends_where_it_pinches_out():
    base = {"x": [0, 1003, 3000], "z": [500, 300, 300], "shape": "linear"}
    model = layered(
        {"vp": 2000}, {"top": 300, "vp": 5000}, {"top": base, "vp": 2000}, x=(0, 3000), z=(0, 600)
    )
    x, _, t = least_times(model, points(0, 300), evenly(1500, 3000, 4), [300])
    assert_close(t[0, 0], 1003 / 5000 + (x - 1003) / 2000, SHADOW_TIME)


def test_s_waves_do_not_enter_or_cross_a_fluid():
    layers = {"vp": 2000, "vs": 1000}, {"top": 700, "vp": 1500, "vs": 0}, {"top": 701, "vp": 3000}
    shots, depths = points(100, [50, 700.5]), [0, 333, 700, 700.5, 701, 900]
    model = layered(*layers, x=(0, 4000), z=(0, 1000))
    x, z, t = least_times(model, shots, evenly(0, 4000, 9), depths, phases=[phase(wave="S")])
    assert_close(t[0, 0, :, :3], np.hypot(x - 100, z - 50)[:, :3] / 1000, LATTICE_TIME)
    assert np.isnan(t[0, 0, :, 3:]).all()
    assert np.isnan(t[1]).all()


def test_nodes_outside_the_model_are_empty():
    _, _, t = least_times(box(), points(0, 0), [-1, 0, 2000, 2001], [-1, 0, 1001])
    np.testing.assert_array_equal(np.argwhere(np.isfinite(t[0, 0])), [[1, 1], [2, 1]])


def test_a_sphere_has_straight_chords():
    Path("ball.nd").write_text("0 8 4.5 3\n6371 8 4.5 3\n")
    model = {"file": "ball.nd", "earth": "spherical", "x": [0, 3000], "z": [0, 600]}
    tables = {"x": evenly(0, 3000, 7), "z": [0, 100], "method": "eikonal"}
    result = trace({"units": "km", "model": model, "shots": points(0, 0), "output": {"tables": tables}})
    x, r = result["tables/x"][:, None], 6371 - result["tables/z"]
    assert_close(result["tables/first/t"][0, 0], abs(6371 - r * np.exp(1j * x / 6371)) / 8, SPHERE_TIME)


def test_s_waves_cross_a_whole_earth_though_flattening_makes_its_centre_fast():
    Path("ball.nd").write_text("0 5 2 3\n6371 5 2 3\n")
    model = {"file": "ball.nd", "earth": "spherical", "x": [0, 13000]}
    tables = {"x": [3000, 12000], "z": [0], "method": "eikonal"}
    survey = {"units": "km", "model": model, "shots": points(0, 0), "phases": [phase(wave="S")]}
    result = trace(survey | {"output": {"tables": tables}})
    chords = 2 * 6371 * np.sin(result["tables/x"] / (2 * 6371))
    assert_close(result["tables/first/t"][0, 0, :, 0], chords / 2, share=SPHERE_SHARE)
    assert "warning" not in result.log


@pytest.mark.parametrize("seed", range(3))
def test_times_are_reciprocal_among_lenses_hills_and_folded_beds(seed):
    random = np.random.default_rng(seed)
    knots = np.linspace(0, 2000, 9)
    tops = [
        {"x": knots.tolist(), "z": (mean + random.uniform(-60, 60, 9)).tolist()} for mean in (100, 330, 750)
    ]
    layers = [{"top": top, "vp": vp} for top, vp in zip(tops, (1200, LENS, graded(3000, 1)), strict=True)]
    stations = points(random.uniform(0, 2000, 8), random.uniform(200, 1000, 8))
    survey = {"model": layered(*layers, x=(0, 2000), z=(0, 1000)), "shots": stations, "receivers": stations}
    t = trace(survey | {"output": {"arrivals": {"method": "eikonal"}}})["arrivals/t"].reshape(8, 8)
    assert_close(t, t.T, LATTICE_TIME)
    assert (
        t[:, :, None] + t[None] > t[:, None] - LATTICE_TIME
    ).all()  # no detour by a third station is quicker
    assert not np.diag(t).any()


def test_rays_and_the_solver_agree_behind_a_lens():
    arguments = box(LENS), points(930, 0), evenly(0, 2000, 41), evenly(0, 1000, 21)
    assert_close(least_times(*arguments)[2], least_times(*arguments, method="rays")[2], LATTICE_TIME)
