"""The eikonal solver in 3-D, against closed forms, reciprocity and the 2-D solver."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from harness import assert_identical, assert_refused, evenly, trace
from scenes_3d import direction, points
from theory import assert_close, first_break_in_beds, time_in_gradient
from tolerances import CELL_LENGTH, FLOAT32_GATHERED, FLOAT32_PLACE, WIDE_TUBE_TIME

BOX = {"x": [0, 1000], "y": [0, 800], "z": [0, 400]}
GRADIENT = np.array([0.2, -0.3, 0.9])
OBLIQUE = BOX | {"vp": {"value": 2000, "gradient": dict(zip("xyz", GRADIENT.tolist(), strict=True))}}
SHOT = np.array([413.0, 337, 62])
ARRIVALS = {"arrivals": {"method": "eikonal"}}
OF_A_CELL = 0.05  # of the time across a cell: the error of a head wave, and what `fill` allows the solver
MEETING_FRONTS = 1 / 3  # of the time across a cell: the error where two fronts meet in one
CURVED_CELL = 0.1  # of the time across a cell: the error where curved tops cut the cells
GRADIENT_TIME = 2e-5  # seconds: the solver's error in OBLIQUE at a spacing of 20 m
DEFAULT_TIME = 5e-6  # seconds: the same at the default spacing
PATH_ANGLE = 0.5  # degrees: the error of a direction that comes from the slope of the lattice's times
PATH_DIRECTION = 0.01  # about the same, as a part of a unit vector
HEAD_ANGLE = 3  # degrees: the same for a head wave
CELL_SLOWNESS = 2e-3  # a share of the time: the test takes each cell's slowness at its centre
SAMPLED_GROUND = 0.01  # metres: the ground is a spline through samples of its formula
SEABED_SHARE = 1e-4  # of the time: the solver's error in constant rock whose top cuts the cells


def scattered(count, low, high, seed=0):
    return np.random.default_rng(seed).uniform(low, high, (count, 3))


def job(model, shots, receivers, spacing, output=ARRIVALS, **more):
    survey = {"model": model, "shots": points(shots), "trace": {"spacing": spacing}, "output": output} | more
    return survey if receivers is None else survey | {"receivers": points(receivers)}


def speed(at):
    return 2000 + at @ GRADIENT


def arc_time(at):
    return time_in_gradient(
        np.linalg.norm(at - SHOT, axis=-1), speed(SHOT), speed(at), np.linalg.norm(GRADIENT)
    )


def unit(vectors):
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


def arc_start(start, end):
    chord = end - start
    across = GRADIENT - unit(chord) * (unit(chord) @ GRADIENT)[..., None]
    bend = np.linalg.norm(chord, axis=-1) / (speed(start) + speed(end))
    return unit(unit(chord) + bend[..., None] * across)


def degrees_between(one, other):
    return np.degrees(np.linalg.norm(unit(one) - unit(other), axis=-1))


def test_tables_in_a_gradient_with_the_shot_between_nodes(backend):
    mesh = {"x": evenly(100, 900, 9), "y": evenly(100, 700, 8), "z": evenly(0, 300, 5)}
    tables = mesh | {"method": "eikonal", "fields": ["t", "angle", "azimuth"]}
    result = trace(job(OBLIQUE, SHOT, None, 20, {"tables": tables}))
    at = result.nodes("tables")
    assert_close(result["tables/first/t"][0, 0], arc_time(at), GRADIENT_TIME)
    leaving = direction(result["tables/first/angle"][0, 0], result["tables/first/azimuth"][0, 0])
    assert degrees_between(leaving, arc_start(SHOT, at)).max() < PATH_ANGLE


def test_arrivals_of_both_waves_with_all_that_is_made_of_their_paths(backend):
    receivers = scattered(12, [100, 100, 0], [900, 700, 300])
    mesh = {"x": evenly(0, 1000, 26), "y": evenly(0, 800, 21), "z": evenly(0, 400, 41)}
    output = {
        "arrivals": {"method": "eikonal", "paths": True},
        "sensitivity": mesh,
        "illumination": mesh | {"of": "arrivals"},
    }
    phases = [{"name": "P"}, {"name": "S", "wave": "S"}]
    result = trace(job(OBLIQUE | {"q": 50}, SHOT, receivers, 20, output, phases=phases))
    p, s = result.arrivals(phase=0), result.arrivals(phase=1)
    assert_close(p["t"], arc_time(receivers), GRADIENT_TIME)
    assert_close(s["t"], np.sqrt(3) * p["t"], share=FLOAT32_GATHERED)
    assert_close(p["t_star"], p["t"] / 50, share=FLOAT32_GATHERED)
    assert degrees_between(direction(p["angle"], p["azimuth"]), arc_start(SHOT, receivers)).max() < PATH_ANGLE
    slowness = np.stack([p["px"], p["py"], p["pz"]], -1)
    assert_close(slowness * speed(receivers)[:, None], -arc_start(receivers, SHOT), PATH_DIRECTION)

    is_p = result["arrivals/phase"] == 0
    path = result.samples(np.flatnonzero(is_p)[3], of="arrivals")
    along = np.stack([path[axis] for axis in "xyz"], -1)
    assert_close(along[[0, -1]], [SHOT, receivers[3]], FLOAT32_PLACE)
    assert_close(path["t"], arc_time(along), GRADIENT_TIME)

    centres = result.nodes("sensitivity")
    parts = tuple(result[f"sensitivity/{name}"] for name in ("data", "indices", "indptr"))
    matrix = csr_matrix(parts, shape=(24, centres.size // 3))
    assert_close((matrix @ (1 / speed(centres)).ravel())[is_p], p["t"], share=CELL_SLOWNESS)
    assert_close(result["illumination/length"].ravel(), np.asarray(matrix.sum(0)).ravel(), CELL_LENGTH)


def test_a_volume_with_finer_or_coarser_nodes_than_the_lattice():
    receivers = scattered(8, [100, 100, 0], [900, 700, 300])
    for spacing in ({"x": 100, "y": 100, "z": 4}, 50):
        model = BOX | {"vp": {"formula": "2000 + 0.2*x - 0.3*y + 0.9*z", "spacing": spacing}}
        assert_close(trace(job(model, SHOT, receivers, 20))["arrivals/t"], arc_time(receivers), GRADIENT_TIME)


def beds(tops, speeds, **keys):
    return BOX | {"layers": [{"top": top, "vp": vp} for top, vp in zip(tops, speeds, strict=True)]} | keys


@pytest.mark.parametrize(
    ("tops", "speeds"),
    [
        ([0, 67], [1000, 2500]),
        ([0, 80], [1000, 2500]),
        ([0, 11], [600, 2000]),
        ([0, 63, 66], [1500, 4000, 1200]),
    ],
    ids=["between rows", "on a row", "beside the shot", "a thin bed"],
)
def test_head_waves_under_flat_beds(backend, tops, speeds):
    shot, receivers = np.array([113.0, 137, 0]), scattered(40, [0, 0, 0], [1000, 800, 0])
    result = trace(job(beds(tops, speeds), shot, receivers, 20))
    exact = first_break_in_beds(tops, speeds, 0, 0, np.linalg.norm(receivers - shot, axis=1))
    assert_close(result["arrivals/t"], exact, OF_A_CELL * 20 / speeds[0])
    assert "could not be followed" not in result.log


def test_a_head_wave_under_a_dipping_plane(backend):
    slope, v1, v2 = np.array([0.12, -0.07]), 1200, 3000
    top = {"value": 110, "gradient": {"x": 0.12, "y": -0.07}}
    shot, receivers = np.array([153.0, 197, 0]), scattered(40, [100, 100, 0], [900, 700, 30])
    result = trace(job(beds([0, top], [v1, v2]), shot, receivers, 20))

    normal = unit(np.array([*-slope, 1]))
    above = [(110 + at[..., :2] @ slope - at[..., 2]) * normal[2] for at in (shot, receivers)]
    along = receivers - shot - ((receivers - shot) @ normal)[:, None] * normal
    critical = np.arcsin(v1 / v2)
    head = np.linalg.norm(along, axis=1) / v2 + sum(above) * np.cos(critical) / v1
    direct = np.linalg.norm(receivers - shot, axis=1) / v1
    cells_off = abs(result["arrivals/t"] - np.minimum(head, direct)) / (20 / v1)
    assert (cells_off < np.where(abs(head - direct) < 20 / v1, MEETING_FRONTS, OF_A_CELL)).all()
    led = head < direct - 0.01
    leaving = np.sin(critical) * unit(along) + np.cos(critical) * normal
    assert led.sum() > 15
    assert (
        degrees_between(direction(result["arrivals/angle"], result["arrivals/azimuth"]), leaving)[led].max()
        < HEAD_ANGLE
    )


def test_a_wave_goes_under_a_valley_and_not_across_it(backend):
    """The valley is a trough along a diagonal of the map, so unrolling it makes the path straight."""
    across, along = np.array([0.8, -0.6, 0]), np.array([0.6, 0.8, 0])
    surface = {"formula": "150*exp(-((0.8*(x-500) - 0.6*(y-400))/120)^2)", "spacing": 10}
    lengthwise = np.linspace(-150, 150, 7)
    shot = np.array([500, 400, 10]) - 300 * across
    receivers = np.array([500, 400, 10]) + 300 * across + lengthwise[:, None] * along
    tables = {"x": [500], "y": [400], "z": [140, 160], "method": "eikonal"}
    result = trace(job(beds([surface], [2000]), shot, receivers, 12.5, ARRIVALS | {"tables": tables}))

    u = np.linspace(-300, 0, 3001)
    floor = 150 * np.exp(-((u / 120) ** 2))
    touch = np.argmax((floor[1:] - 10) / (u[1:] + 300)) + 1
    half = np.hypot(u[touch] + 300, floor[touch] - 10) + np.hypot(np.diff(u), np.diff(floor))[touch:].sum()
    assert_close(result["arrivals/t"], np.hypot(2 * half, lengthwise) / 2000, CURVED_CELL * 12.5 / 2000)
    assert np.isnan(result["tables/first/t"].ravel()).tolist() == [True, False]


RUGGED = BOX | {
    "layers": [
        {"top": {"formula": "30 + 25*sin(x/130)*cos(y/170)", "spacing": 20}, "vp": 1200},
        {"top": {"formula": "max(30 + 25*sin(x/130)*cos(y/170), 0.2*x - 20)", "spacing": 20}, "vp": 1900},
        {
            "top": {"formula": "450 - 310*exp(-((x-450)^2 + (y-400)^2)/200^2)", "spacing": 20},
            "vp": {"value": 3000, "gradient": {"z": 1}},
        },
    ]
}


def test_times_are_reciprocal_among_hills_a_pinch_out_and_a_dome(backend):
    stations = points(scattered(8, [0, 0, 60], [1000, 800, 400]))
    survey = {"model": RUGGED, "shots": stations, "receivers": stations, "trace": {"spacing": 25}}
    result = trace(survey | {"output": ARRIVALS})
    times = result["arrivals/t"].reshape(8, 8)
    assert_close(times, times.T, CURVED_CELL * 25 / 1200)
    assert "could not be followed" not in result.log


def test_a_table_has_a_time_everywhere_in_the_ground_whatever_the_threads():
    mesh = {"x": evenly(0, 1000, 24), "y": evenly(0, 800, 18), "z": evenly(0, 400, 30), "method": "eikonal"}
    shots = {"x": [100, 500, 750, 1000], "y": [0, 420, 300, 800], "z": "surface"}
    survey = {"model": RUGGED, "shots": shots, "trace": {"spacing": 40}, "output": {"tables": mesh}}
    result = trace(survey, "--threads", 1)
    x, y, z = np.moveaxis(result.nodes("tables"), -1, 0)
    below = z - (30 + 25 * np.sin(x / 130) * np.cos(y / 170))
    times = result["tables/first/t"][:, 0]
    assert np.isfinite(times[:, below > SAMPLED_GROUND]).all()
    assert np.isnan(times[:, below < -SAMPLED_GROUND]).all()
    assert_identical(result, trace(survey, "--threads", 4))


def test_a_model_that_does_not_change_along_y_gives_the_times_of_2d(backend):
    x = np.linspace(0, 1000, 51)
    lower = {"vp": {"value": 2500, "gradient": {"z": 1.5}}}
    receivers = {"x": evenly(20, 980, 13), "z": 15}
    section = [{"vp": 1300}, lower | {"top": {"x": x.tolist(), "z": (110 + 40 * np.sin(x / 140)).tolist()}}]
    flat = {"model": {"x": [0, 1000], "z": [0, 400], "layers": section}, "trace": {"spacing": 2}}
    flat = trace(flat | {"shots": {"x": 133, "z": 0}, "receivers": receivers, "output": ARRIVALS})
    layers = [{"vp": 1300}, lower | {"top": {"formula": "110 + 40*sin(x/140)", "spacing": 20}}]
    solid = {"model": BOX | {"y": [0, 100], "layers": layers}, "trace": {"spacing": 10}, "output": ARRIVALS}
    solid = trace(solid | {"shots": {"x": 133, "y": 47, "z": 0}, "receivers": receivers | {"y": 47}})
    assert_close(solid["arrivals/t"], flat["arrivals/t"], OF_A_CELL * 10 / 1300)


def test_fill_gives_head_waves_their_nodes_and_leaves_rays_the_rest(backend):
    tops, speeds = [0, 67], [1000, 2500]
    shot = np.array([113.0, 137, 20])
    mesh = {"x": evenly(30, 930, 10), "y": evenly(30, 730, 8), "z": [5, 40], "fields": ["t", "amplitude"]}
    result = trace(job(beds(tops, speeds), shot, None, 20, {"tables": mesh | {"fill": True}}))
    at, times = result.nodes("tables"), result["tables/first/t"][0, 0]
    direct = np.linalg.norm(at - shot, axis=-1) / speeds[0]
    offset, legs = np.linalg.norm((at - shot)[..., :2], axis=-1), 2 * tops[1] - shot[2] - at[..., 2]
    critical = np.arcsin(speeds[0] / speeds[1])
    head = np.where(
        offset > legs * np.tan(critical), offset / speeds[1] + legs * np.cos(critical) / speeds[0], np.inf
    )
    a_cell = 20 / speeds[0]
    led, straight = head < direct - a_cell, direct < head - a_cell
    assert led.sum() > 100
    assert straight.sum() > 5
    assert_close(times[led], head[led], OF_A_CELL * a_cell)
    assert_close(times[straight], direct[straight], WIDE_TUBE_TIME)
    amplitude = result["tables/first/amplitude"][0, 0]
    assert np.isnan(amplitude[led]).all()
    assert np.isfinite(amplitude[straight]).all()


def test_s_waves_keep_out_of_the_sea():
    sea = BOX | {"layers": [{"vp": 1500, "vs": 0}, {"top": 93, "vp": 3000, "vs": 1600}]}
    shot, receivers = np.array([200, 300, 93]), np.array([[800, 500, 93], [700, 100, 300], [500, 400, 50]])
    result = trace(job(sea, shot, receivers, 40, phases=[{"name": "S", "wave": "S"}]))
    assert result["arrivals/receiver"].tolist() == [0, 1]
    assert_close(
        result["arrivals/t"], np.linalg.norm(receivers[:2] - shot, axis=1) / 1600, share=SEABED_SHARE
    )


def test_the_default_spacing_is_accurate_and_draws_no_warning():
    receivers = scattered(8, [100, 100, 0], [900, 700, 300])
    result = trace(
        {"model": OBLIQUE, "shots": points(SHOT), "receivers": points(receivers), "output": ARRIVALS}
    )
    assert "chosen from the model" in result.log
    assert "warning" not in result.log
    assert_close(result["arrivals/t"], arc_time(receivers), DEFAULT_TIME)


def test_a_lattice_too_large_is_refused_with_its_size_and_a_remedy():
    assert_refused(
        job(OBLIQUE, SHOT, SHOT, 4),
        "251 x 201 x 101 nodes",
        "use a spacing of",
        "--memory",
        flags=["--memory", "32M"],
    )
    assert_refused(
        job(OBLIQUE, SHOT, SHOT, 0.1), "10001 x 8001 x 4001 nodes", "past the limits", "use a spacing of"
    )
