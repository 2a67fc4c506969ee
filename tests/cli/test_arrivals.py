"""Every ray that joins a shot to a receiver, once."""

from pathlib import Path

import numpy as np
import pytest

from harness import evenly, trace
from scenes import box, graded, job, layered, phase, points
from theory import Triplication, assert_close, time_in_gradient
from tolerances import ARRIVAL_ANGLE, ARRIVAL_PLACE, ARRIVAL_SHARE, ARRIVAL_TIME, FLOAT32_TIME

pytestmark = pytest.mark.usefixtures("backend")

NEAR_TIME = 5e-6  # seconds: about the time to the nearest receiver, a centimetre away
# Degrees and a share: half a metre from a caustic, a small miss moves both far.
CAUSTIC_ANGLE, CAUSTIC_SPREADING = 0.02, 0.03
QUARTER_TURNS = 0.5  # degrees: the shift is a whole number of quarter turns, which this tells apart
WAVEGUIDE_TIME = 3e-5  # seconds: bounds the error of a 20 m grid for the formula, over 11 km


FOLDED = layered(*Triplication.layers, x=(0, 7000), z=(0, 4000))


def listed(result, *fields):
    return list(zip(*(result[f"arrivals/{field}"].tolist() for field in fields), strict=True))


@pytest.mark.parametrize("precision", ["single", "double"])
def test_corners_edges_and_the_inside_all_reach_each_other_once(precision):
    x, z = (axis.ravel() for axis in np.meshgrid([0, 700, 2000], [0, 450, 1000]))
    settings = {"max_time": 2, "step": 0.004, "precision": precision}
    result = trace(job(box(), points(x, z), receivers=points(x, z), trace=settings))
    assert listed(result, "shot", "receiver") == [(i, j) for i in range(9) for j in range(9)]
    got, run, drop = result.arrivals(), (x - x[:, None]).ravel(), (z - z[:, None]).ravel()
    distance = np.hypot(run, drop)
    apart = distance > 0
    assert_close(got["t"], distance / 2000, ARRIVAL_TIME)
    assert_close(got["spreading"], distance, share=ARRIVAL_SHARE)
    assert_close(got["amplitude"][apart], 1 / distance[apart], share=ARRIVAL_SHARE)
    assert not got["amplitude"][~apart].any()
    direction = (drop + 1j * run)[apart] / distance[apart]
    assert_close(np.exp(1j * np.radians(got["angle"][apart])), direction, ARRIVAL_SHARE)
    assert_close(2000 * (got["pz"] + 1j * got["px"])[apart], direction, ARRIVAL_SHARE)
    assert got["miss"].max() < ARRIVAL_PLACE
    assert np.isnan(got["bounce_x"]).all()
    assert np.isnan(got["bounce_z"]).all()


def test_receivers_from_a_centimetre_to_kilometres_away_in_a_tilted_gradient():
    random = np.random.default_rng(5)
    offsets = np.geomspace(0.01, 2500, 60) * np.exp(2j * np.pi * random.random(60))
    model = box({"value": 2500, "gradient": {"x": 0.2, "z": 0.45}}, x=(-3000, 3000), z=(-3000, 3000))
    got = trace(job(model, receivers=points(offsets.real, offsets.imag))).arrivals()
    speeds = 2500 + 0.2 * offsets.real + 0.45 * offsets.imag
    assert_close(got["t"], time_in_gradient(abs(offsets), 2500, speeds, np.hypot(0.2, 0.45)), NEAR_TIME)
    assert_close(np.hypot(got["px"], got["pz"]), 1 / speeds, share=ARRIVAL_SHARE)


def test_map_coordinates_cost_no_accuracy():
    model = box(graded(1500, 0.7), x=(6_500_000, 6_504_000))
    x = np.array([10.25, 1234.5, 3000.75])
    got = trace(job(model, points(6_500_000.5, 0), receivers=points(6_500_000.5 + x, 0))).arrivals()
    assert_close(got["t"], time_in_gradient(x, 1500, 1500, 0.7), ARRIVAL_TIME)


@pytest.mark.parametrize("angles", [evenly(-180, 180, 5), evenly(-180, 180, 361), evenly(0, 360, 9), None])
def test_the_seam_of_the_circle_is_searched_once(angles):
    x = np.array([1000, 999, 1001, 996, 1000, 0])
    z = np.array([100, 100, 100, 100, 1000, 600])
    survey = job(box(), points(1000, 600), receivers=points(x, z)) | ({"angles": angles} if angles else {})
    assert_close(trace(survey)["arrivals/t"], np.hypot(x - 1000, z - 600) / 2000, ARRIVAL_TIME)


@pytest.mark.parametrize("angles", [[20, 45], evenly(45, 20, 6)])
def test_angles_bound_the_search_with_their_ends_included(angles):
    wanted = np.array([19.9, 20.1, 33, 45, 45.1])
    receivers = points(np.round(800 * np.tan(np.radians(wanted)), 6), 800)
    result = trace(job(box(), receivers=receivers, angles=angles))
    assert result["arrivals/receiver"].tolist() == [1, 2, 3]
    assert_close(result["arrivals/angle"], wanted[1:4], ARRIVAL_ANGLE)


def test_max_time_bounds_the_search():
    result = trace(
        job(box(), receivers=points([1000, 1001.5, 1003], 0), trace={"max_time": 0.501, "step": 0.004})
    )
    assert result["arrivals/receiver"].tolist() == [0, 1]


@pytest.mark.parametrize("fan", [7, 181])
def test_a_triplication_has_three_rows_right_up_to_its_caustic_and_its_cusp(fan):
    caustic, cusp = (Triplication.offset_and_time(p)[0] for p in (Triplication.caustic_slowness(), 1 / 2400))
    x = [2000, caustic - 0.5, caustic + 0.5, caustic + 20, 4500, 6000, cusp - 30, cusp + 5]
    result = trace(job(FOLDED, receivers=points(x, 0), angles=evenly(0, 90, fan)))
    assert np.bincount(result["arrivals/receiver"]).tolist() == [1, 1, 3, 3, 3, 3, 3, 1]
    for receiver, offset in enumerate(x):
        got, wanted = result.arrivals(receiver=receiver), Triplication.arrivals(offset)
        assert (np.diff(got["t"]) >= 0).all()
        mine, theirs = np.argsort(got["angle"]), np.argsort(wanted["angle"])
        assert_close(got["t"][mine], wanted["t"][theirs], ARRIVAL_TIME)
        assert_close(got["angle"][mine], wanted["angle"][theirs], CAUSTIC_ANGLE)
        assert_close(got["spreading"][mine], wanted["spreading"][theirs], share=CAUSTIC_SPREADING)
        assert got["kmah"][mine].tolist() == wanted["kmah"][theirs].tolist()
        assert_close(got["phase_shift"], -90.0 * got["kmah"], QUARTER_TURNS)


def test_keep_first_keeps_each_phase_s_earliest_row():
    survey = job(FOLDED, points([0, 7000], 0), receivers=points([1000, 4500, 6000], 0))
    survey["phases"] = [phase(), phase({"reflect": "steep"}, name="echo")]
    every, first = trace(survey), trace(survey | {"output": {"arrivals": {"keep": "first"}}})
    rows = listed(every, "shot", "receiver", "phase", "t")
    assert rows == sorted(rows)
    keys = listed(every, "shot", "receiver", "phase")
    earliest = [keys.index(key) for key in sorted(set(keys))]
    assert len(earliest) < len(keys)
    assert listed(first, "shot", "receiver", "phase") == sorted(set(keys))
    for field in ("t", "angle", "spreading"):
        assert_close(first[f"arrivals/{field}"], every[f"arrivals/{field}"][earliest], share=ARRIVAL_SHARE)


def test_a_slow_layer_casts_a_shadow_with_sharp_edges():
    model = layered({"name": "lid", "vp": graded(2000, 1)}, {"name": "slow", "top": 500, "vp": 1500})
    result = trace(job(model, receivers=points([-3001, -2999, 2999, 3001, 4500], 0)))
    assert result["arrivals/receiver"].tolist() == [1, 2]
    assert_close(result["arrivals/t"], time_in_gradient(2999, 2000, 2000, 1), ARRIVAL_TIME)
    assert "3 of 5 pairs have no arrival" in result.log


def test_a_ray_that_would_leave_the_model_and_come_back_is_no_arrival():
    result = trace(job(box(graded(3000, -1)), receivers=points(1500, [0, 380, 420])))
    assert result["arrivals/receiver"].tolist() == [2]  # the ray that leaves level is 402 m down by then


def test_a_waveguide_gives_every_one_of_many_rays():
    # Slowness squared is a parabola in z, so z = (pz0 / k) sin(k x / px) with k = 1 / (2000 * 1000).
    vp = {"formula": "2000/sqrt(1 - (z/1000)^2)", "spacing": 20}
    survey = job(box(vp, x=(0, 12000), z=(-800, 800)), receivers=points(11000, 0), angles=evenly(40, 140, 11))
    got = trace(survey).arrivals()
    sines = 11 / (np.pi * np.array([4, 4, 5, 5]))
    times = 5.5 * (1 + sines**2) / (2 * sines)
    assert_close(got["t"], np.sort([5.5, *times]), WAVEGUIDE_TIME)
    assert got["kmah"].tolist() == [3, 4, 4, 5, 5]


def test_a_moving_spread_drops_the_positions_outside_the_model():
    survey = job(box(), points([0, 1200, 2000], 100), receivers={"offset": [-1200, 0, 800], "z": 100})
    result = trace(survey)
    assert listed(result, "shot", "receiver") == [(0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (2, 0), (2, 1)]
    assert_close(result["arrivals/t"], [0, 0.4, 0.6, 0, 0.4, 0.6, 0], ARRIVAL_TIME)
    assert result["receivers/offset"].tolist() == [-1200, 0, 800]


def test_only_listed_pairs_are_searched():
    Path("pairs.csv").write_text("receiver,shot\n2,2\n0,2\n1,0\n")
    survey = job(box(), points(0, [0, 300, 900]), receivers=points(1200, [0, 500, 900]))
    result = trace(survey | {"pairs": {"file": "pairs.csv"}})
    assert listed(result, "shot", "receiver") == [(0, 1), (2, 0), (2, 2)]
    assert_close(result["arrivals/t"], [0.65, 0.75, 0.6], ARRIVAL_TIME)


def test_receivers_at_one_place_each_get_their_row():
    assert_close(
        trace(job(box(), receivers=points([600, 600, 600], 800)))["arrivals/t"], [0.5] * 3, ARRIVAL_TIME
    )


def test_receivers_bring_arrivals_and_paths_when_no_output_is_listed():
    result = trace({"model": box(), "shots": points(0, 0), "receivers": points(600, 800)})
    assert_close(result["arrivals/t"], [0.5], ARRIVAL_TIME)
    assert "paths/x" in result
    assert result["rays/angle"].tolist() == list(range(-179, 181))


def test_the_path_of_an_arrival_runs_from_its_shot_to_its_receiver():
    x, z = np.array([500, 1800, 100]), np.array([0, 700, 0])
    survey = job(box(graded(1500, 1)), points(100, 0), receivers=points(x, z))
    result = trace(survey | {"output": {"arrivals": {"paths": True}}})
    counts = result["arrivals/path_count"]
    assert result["arrivals/path_start"].tolist() == [0, counts[0], counts[0] + counts[1]]
    assert counts.sum() == len(result["arrival_paths/t"])
    assert counts[2] == 1
    for row in range(3):
        path = result.samples(row, of="arrivals")
        assert_close(
            [path["x"][0], path["z"][0], path["x"][-1], path["z"][-1]],
            [100, 0, x[row], z[row]],
            ARRIVAL_PLACE,
        )
        assert_close(path["t"][-1], result["arrivals/t"][row], FLOAT32_TIME)
        distance = np.hypot(path["x"] - 100, path["z"])
        assert_close(path["t"], time_in_gradient(distance, 1500, 1500 + path["z"], 1), ARRIVAL_TIME)
