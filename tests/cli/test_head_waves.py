"""Waves that run along a refractor."""

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.optimize import brentq

from harness import evenly, trace
from scenes import graded, job, layered, parabola, phase, points
from theory import GRANITE, SAND, SHALE, assert_close, delay_time, graded_leg
from tolerances import (
    AIMED_PLACE,
    AIMED_SHARE,
    AIMED_TIME,
    ARRIVAL_ANGLE,
    ARRIVAL_PLACE,
    ARRIVAL_SHARE,
    ARRIVAL_TIME,
    POLYLINE_LENGTH,
    TABLE_TIME,
)

pytestmark = pytest.mark.usefixtures("backend")

CURVED_TIME = 2e-5  # seconds: ARRIVAL_TIME, and as much again allowed for the run along the refractor
PATH_END = 2e-5  # a share: about ARRIVAL_PLACE in 3 km


HEAD = [phase({"head": "rock"})]


def refractor(top, vp=4000, cover=2000):
    return layered({"name": "cover", "vp": cover}, {"name": "rock", "top": top, "vp": vp})


def test_a_head_wave_begins_at_the_critical_distance_and_has_no_amplitude():
    begins = 1000 * np.tan(np.radians(30))
    x = np.array([-5000, -begins - 1, begins - 1, begins + 1, 3000])
    got = trace(job(refractor(500), receivers=points(x, 0), phases=HEAD)).arrivals()
    assert got["receiver"].tolist() == [0, 1, 3, 4]
    assert_close(got["t"], abs(x[got["receiver"]]) / 4000 + delay_time(1000, 2000, 4000), ARRIVAL_TIME)
    assert_close(got["angle"], [-30, -30, 30, 30], ARRIVAL_ANGLE)
    assert_close(got["px"], np.array([-1, -1, 1, 1]) / 4000, share=ARRIVAL_SHARE)
    assert np.isnan(got["amplitude"]).all()


def test_a_slower_layer_carries_none():
    assert len(trace(job(refractor(500, 1900), receivers=points(4000, 0), phases=HEAD))["arrivals/t"]) == 0


def test_under_several_layers_and_into_a_borehole():
    model = layered(SHALE.layer("shale"), SAND.layer("sand", top=300), GRANITE.layer("rock", top=800))
    phases = [*HEAD, phase({"head": "rock"}, wave="S", name="shear")]
    result = trace(job(model, receivers=points(4000, [0, 550, 1000]), phases=phases))
    for number, wave in enumerate("PS"):
        v1, v2, v3 = (medium.speed(wave) for medium in (SHALE, SAND, GRANITE))
        wanted = (
            4000 / v3 + delay_time(np.array([600, 300]), v1, v3) + delay_time(np.array([1000, 750]), v2, v3)
        )
        assert_close(result.arrivals(phase=number)["t"], wanted, ARRIVAL_TIME)


def test_under_a_gradient():
    run, time = graded_leg(1 / 4000, 1800, 2400, 1)
    result = trace(job(refractor(600, cover=graded(1800, 1)), receivers=points(-3500, 0), phases=HEAD))
    assert_close(result["arrivals/t"], [2 * time + (3500 - 2 * run) / 4000], ARRIVAL_TIME)


@pytest.mark.parametrize(
    ("slope", "curvature", "lateral"),
    [(0.1, 0, 0), (0, 1 / 15000, 0), (0, -1 / 30000, 0), (0, 0, 0.15)],
    ids=["dipping", "anticline", "syncline", "speeding up"],
)
def test_a_head_wave_follows_its_refractor_both_ways(slope, curvature, lateral):
    def slowness_along(x):
        return np.hypot(1, slope + curvature * x) / (4000 + lateral * x)

    def leg(station, x):
        return np.hypot(x - station, 800 + slope * x + curvature * x**2 / 2) / 2000

    def critical_point(station, way):
        def mismatch(x):
            return (leg(station, x + 1e-3) - leg(station, x - 1e-3)) / 2e-3 - way * slowness_along(x)

        return brentq(mismatch, station - 1500, station + 1500)

    enters, leaves = critical_point(-3000, 1), critical_point(2500, -1)
    wanted = leg(-3000, enters) + quad(slowness_along, enters, leaves)[0] + leg(2500, leaves)
    top = parabola(800, curvature)
    top["z"] = [z + slope * x for x, z in zip(top["x"], top["z"], strict=True)]
    model, ends = refractor(top, {"value": 4000, "gradient": {"x": lateral}}), points([-3000, 2500], 0)
    assert_close(
        trace(job(model, ends, receivers=ends, phases=HEAD))["arrivals/t"], [wanted, wanted], CURVED_TIME
    )


def test_its_path_and_its_row_of_the_tomography_matrix():
    output = {"arrivals": {"paths": True}, "sensitivity": {"x": [-5000, 5000], "z": [0, 499, 501]}}
    result = trace(job(refractor(500), receivers=points(3000, 0), phases=HEAD, output=output))
    path, run = result.samples(0, of="arrivals"), 500 * np.tan(np.radians(30))
    assert_close(path["z"], np.interp(path["x"], [0, run, 3000 - run, 3000], [0, 500, 500, 0]), ARRIVAL_PLACE)
    assert_close([path["x"][-1], path["t"][-1]], [3000, result["arrivals/t"][0]], share=PATH_END)
    slant = 2 / np.cos(np.radians(30))
    assert_close(result["sensitivity/data"], [499 * slant, 3000 - 2 * run + slant], POLYLINE_LENGTH)


def test_its_table():
    tables = {"x": evenly(-4000, 4000, 41), "z": [0, 200, 450, 700]}
    result = trace(job(refractor(500), phases=HEAD, output={"tables": tables}))
    x, z, t = abs(result["tables/x"][:, None]), result["tables/z"], result["tables/first/t"][0, 0]
    reached = (x > (1000 - z) * np.tan(np.radians(30))) & (z < 500)
    np.testing.assert_array_equal(np.isfinite(t), reached)
    assert_close(t[reached], (x / 4000 + delay_time(1000 - z, 2000, 4000))[reached], TABLE_TIME)


def test_under_a_faster_gradient_it_comes_and_goes_by_grazing_rays():
    run, time = graded_leg(1 / 3000, 2000, 3000, 1)
    model = refractor(1000, 2500, cover=graded(2000, 1))
    x = np.array([-1000, 2 * run - 3001, 2 * run - 2990, 3000, 5000])
    output = {"arrivals": {"paths": True}, "tables": {"x": x.tolist(), "z": [0, 1]}}
    result = trace(job(model, points(-3000, 0), receivers=points(x, 0), phases=HEAD, output=output))
    got = result.arrivals()
    assert got["receiver"].tolist() == [2, 3, 4]
    wanted = 2 * time + (x[2:] + 3000 - 2 * run) / 3000
    assert_close(got["t"], wanted, AIMED_TIME)
    assert_close(got["px"], 1 / 3000, share=AIMED_SHARE)
    assert_close(result["tables/first/t"][0, 0, 2:, 0], wanted, TABLE_TIME)
    assert result["tables/count"][0, 0, :, 0].tolist() == [0, 0, 1, 1, 1]
    path = result.samples(2, of="arrivals")
    assert_close([path["x"][-1], path["z"].max()], [5000, 1000], AIMED_PLACE)


def test_it_goes_round_the_crest_of_a_slow_body():
    """Straight to the tangent points, and between them along the body's top."""
    curvature = 1 / 4000
    touch = 3000 - np.sqrt(3000**2 + 2 * (500 - 1000) / curvature)
    along = quad(lambda x: np.hypot(1, curvature * x), -touch, touch)[0]
    wanted = (along + 2 * (3000 - touch) * np.hypot(1, curvature * touch)) / 2000
    ends = points([-3000, 3000], 1000)
    got = trace(job(refractor(parabola(500, curvature), 1500), ends, receivers=ends, phases=HEAD)).arrivals()
    assert_close(got["t"], [wanted, wanted], AIMED_TIME)


def test_it_passes_both_ways_from_where_one_side_is_the_faster_to_where_the_other_is():
    def below(x):
        return 3000 + 0.1 * x

    graze, time = graded_leg(1 / 3000, 2000, 3000, 1)
    leaves = brentq(lambda x: x + graded_leg(1 / below(x), 2000, 3000, 1)[0] - 4000, 1500, 4000)
    wanted = time + (4000 - graze) / 3000 + np.log(below(leaves) / 3000) / 0.1
    wanted += graded_leg(1 / below(leaves), 2000, 3000, 1)[1]
    model = refractor(1000, {"value": 3000, "gradient": {"x": 0.1}}, cover=graded(2000, 1))
    ends = points([-4000, 4000], 0)
    assert_close(
        trace(job(model, ends, receivers=ends, phases=HEAD))["arrivals/t"], [wanted, wanted], AIMED_TIME
    )


def test_a_grazing_wave_that_cuts_back_through_its_refractor_ends_as_its_reverse_does():
    top = points([-5000, -2500, 0, 2500, 5000], [500, 800, 450, 850, 500])
    stations = points([-4800, -3200, -1600, 0, 1600, 4800], 0)
    model = refractor(top, 2650, cover=graded(2000, 1))
    got = trace(job(model, stations, receivers=stations, phases=HEAD)).arrivals()
    back = np.lexsort((got["t"], got["shot"], got["receiver"]))
    assert got["shot"].tolist() == got["receiver"][back].tolist()
    assert_close(got["t"], got["t"][back], AIMED_TIME)
    assert np.count_nonzero((got["shot"] == 5) & (got["receiver"] == 1)) == 1


@pytest.mark.parametrize(
    ("cover", "needed"), [(2000, False), (graded(1400, 0.8), True)], ids=["critical", "grazing"]
)
def test_only_a_grazing_wave_needs_events_to_go_through_a_ridge_in_its_refractor(cover, needed):
    ridge = points([-5000, 500, 700, 900, 5000], [1000, 1000, 700, 1000, 1000]) | {"shape": "linear"}
    through = phase({"head": "rock"}, {"transmit": "rock"}, {"transmit": "rock"}, name="through")
    receivers = points(np.arange(1500, 5000, 250), 0)
    survey = job(
        refractor(ridge, 2100, cover), points(-4500, 0), receivers=receivers, phases=[*HEAD, through]
    )
    result = trace(survey)
    plain, named = (result.arrivals(phase=i)["t"] for i in range(2))
    assert len(named) > 0
    assert (abs(named[:, None] - plain) < AIMED_TIME).any(axis=1).tolist() == [not needed] * len(named)
