"""Tables from rays in space, against closed forms, arrivals and the eikonal solver."""

import numpy as np
import pytest

from harness import assert_refused, evenly, trace
from scenes_3d import BOX, OBLIQUE, direction, oblique_speed, points
from theory import assert_close, time_in_gradient
from tolerances import TABLE_SPREADING, WIDE_TUBE_TIME

pytestmark = pytest.mark.usefixtures("backend")

CONSTANT_TIME = 2e-6  # seconds: the error of interpolating a spherical wavefront, in float32
EDGE_TIME = 1e-5  # seconds: the same in tubes that the model's edges cut
SMOOTH_TIME = 2e-5  # seconds: the same in a gradient or after a plane reflection
NODE_DIRECTION = 2e-3  # of a unit vector: the error of interpolating take-off directions across a tube
CAUSTIC_SPREADING = 25  # metres, 2% of the ray's length: absolute, as the spreading goes through 0
SOLVER_TIME = 1e-3  # seconds: the eikonal solver's error behind the lens, on the coarse lattice of 3-D


SHOT = np.array([1700.0, 2300, 400])
WHOLE = {"x": evenly(0, 4000, 41), "y": evenly(1000, 4000, 31), "z": evenly(0, 1500, 16)}
LENS = BOX | {
    "vp": {"formula": "2000 - 600*exp(-((x-1700)^2 + (y-2300)^2 + (z-400)^2)/200^2)", "spacing": 40}
}


def test_constant_rock_has_one_exact_arrival_at_every_node():
    """The shot is on a node, and many nodes lie on rays, on faces of cells and on the model's edges."""
    tables = WHOLE | {"fields": ["t", "angle", "azimuth", "amplitude"]}
    result = trace({"model": BOX | {"vp": 2000}, "shots": points(SHOT), "output": {"tables": tables}})
    offsets = result.nodes("tables") - SHOT
    distance = np.linalg.norm(offsets, axis=-1)
    first = {field: result[f"tables/first/{field}"][0, 0] for field in tables["fields"]}
    away = distance > 0
    assert_close(result["tables/count"], 1)
    assert_close(first["t"], distance / 2000, CONSTANT_TIME)
    assert_close(first["amplitude"][away], 1 / distance[away], share=TABLE_SPREADING)
    assert_close(
        direction(first["angle"], first["azimuth"])[away],
        offsets[away] / distance[away, None],
        NODE_DIRECTION,
    )


@pytest.mark.parametrize(
    ("size", "shot"),
    [((4000, 3000, 2000), (130, 70, 0)), ((100, 100, 3000), (30, 50, 0)), ((6000, 300, 300), (0, 0, 0))],
)
def test_rays_that_run_along_the_edges_of_the_box_leave_no_hole(size, shot):
    box = {axis: [0, side] for axis, side in zip("xyz", size, strict=True)}
    mesh = {axis: evenly(*ends, 21) for axis, ends in box.items()}
    result = trace({"model": box | {"vp": 2000}, "shots": points(shot), "output": {"tables": mesh}})
    assert_close(result["tables/count"], 1)
    assert_close(
        result["tables/first/t"][0, 0],
        np.linalg.norm(result.nodes("tables") - shot, axis=-1) / 2000,
        EDGE_TIME,
    )


def test_nodes_on_an_interface_have_the_wave_that_runs_under_it():
    model = BOX | {"layers": [{"vp": 2000}, {"top": 1000, "vp": 3200}]}
    result = trace(
        {"model": model, "shots": points(SHOT), "output": {"tables": WHOLE | {"z": [1000, 1000.5]}}}
    )
    offset = np.linalg.norm((result.nodes("tables") - SHOT)[:, :, 0, :2], axis=-1)
    sine = 2000 / 3200
    critical = 600 * sine / np.sqrt(1 - sine**2)
    wanted = np.hypot(np.minimum(offset, critical), 600) / 2000 + np.maximum(offset - critical, 0) / 3200
    assert_close(result["tables/count"], 1)
    assert_close(result["tables/first/t"][0, 0, :, :, 0], wanted, WIDE_TUBE_TIME)


def test_times_in_a_gradient():
    inner = {"x": evenly(500, 3500, 31), "y": evenly(1500, 3500, 21), "z": evenly(0, 900, 10)}
    result = trace({"model": OBLIQUE, "shots": points(SHOT), "output": {"tables": inner}})
    at = result.nodes("tables")
    speeds = oblique_speed(*np.moveaxis(at, -1, 0))
    wanted = time_in_gradient(np.linalg.norm(at - SHOT, axis=-1), oblique_speed(*SHOT), speeds, np.sqrt(0.3))
    assert_close(result["tables/first/t"][0, 0], wanted, SMOOTH_TIME)
    assert_close(result["tables/count"], 1)


def test_a_reflection_fills_its_layer_and_no_more():
    top = {"value": 900, "gradient": {"x": 0.05}}
    model = BOX | {"layers": [{"vp": 2000}, {"name": "base", "top": top, "vp": 3000}]}
    inner = WHOLE | {"x": evenly(510, 3510, 31)}
    phases = [{"name": "PP", "events": [{"reflect": "base"}]}]
    result = trace({"model": model, "shots": points(SHOT), "phases": phases, "output": {"tables": inner}})
    at, normal = result.nodes("tables"), np.array([-0.05, 0, 1]) / np.hypot(0.05, 1)
    image = SHOT + 2 * (900 * normal[2] - SHOT @ normal) * normal
    above = at[..., 2] < 900 + 0.05 * at[..., 0]
    assert_close(result["tables/count"][0, 0], above)
    assert_close(
        result["tables/first/t"][0, 0][above], np.linalg.norm(at - image, axis=-1)[above] / 2000, SMOOTH_TIME
    )


def test_behind_a_lens_nodes_agree_with_receivers_and_the_least_time():
    mesh = {"x": evenly(1630, 1810, 7), "y": evenly(2250, 2370, 5), "z": [1200, 1450]}
    survey = {
        "model": LENS,
        "shots": points([1700, 2300, 0]),
        "angles": [0, 40],
        "trace": {"ray_spacing": 25},
    }
    tables = mesh | {"keep": ["first", "strongest"], "fields": ["t", "spreading"]}
    result = trace(
        survey | {"receivers": mesh | {"grid": True}, "output": {"arrivals": True, "tables": tables}}
    )
    pairs = [result.arrivals(receiver=i) for i in range(70)]
    counts = np.array([len(pair["t"]) for pair in pairs])
    alike = result["tables/count"].ravel() == counts
    assert (counts == 3).sum() > 10
    assert alike.mean() > 0.95  # but within a ray spacing of the caustic
    assert_close(result["tables/first/t"].ravel(), [pair["t"][0] for pair in pairs], WIDE_TUBE_TIME)
    spreading = [pair["spreading"][0] for pair in pairs]
    assert_close(result["tables/first/spreading"].ravel(), spreading, CAUSTIC_SPREADING)
    strongest = np.array([pair["t"][pair["amplitude"].argmax()] for pair in pairs])
    assert (abs(result["tables/strongest/t"].ravel() - strongest) < WIDE_TUBE_TIME).mean() > 0.9
    least = trace(survey | {"output": {"tables": mesh | {"method": "eikonal"}}})
    assert_close(result["tables/first/t"], least["tables/first/t"], SOLVER_TIME)


def test_a_table_past_the_limit_is_refused_with_its_size():
    huge = {axis: evenly(1000, 1500, 1000) for axis in "xyz"}
    survey = {"model": OBLIQUE, "shots": points(SHOT), "output": {"tables": huge}}
    assert_refused(survey, "1000 x 1000 x 1000", "coarser")
