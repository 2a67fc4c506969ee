"""However a search is divided to fit in memory, and however finely a model is sampled, it finds the same."""

import re

import numpy as np
import pytest

from harness import assert_identical, evenly, raytrace, trace, write_survey
from scenes import box, graded, job, layered, phase, points
from theory import assert_close, time_in_gradient
from tolerances import AIMED_TIME, SPREADING_SHARE

LENS = box({"formula": "2000 + 0.5 * z - 600 * exp(-((x - 900)^2 + (z - 400)^2) / 200^2)", "spacing": 20})
NODES = {"x": evenly(0, 2000, 41), "z": evenly(0, 1000, 21)}
TWO_LAYERS = layered(
    {"name": "cover", "vp": graded(2000, 0.3)},
    {"name": "rock", "top": points([0, 700, 1400, 2000], [500, 350, 600, 450]), "vp": 3500},
    x=(0, 2000),
    z=(0, 1000),
)
PHASES = [
    phase(name="direct"),
    phase({"reflect": "rock"}, name="reflected"),
    phase({"head": "rock"}, name="head"),
]
SHOTS, RECEIVERS = points([100, 1000, 1900], 0), points(np.linspace(0, 2000, 300), 0)
EVERYTHING = {
    "arrivals": True,
    "tables": NODES | {"keep": ["first", "strongest"], "fields": ["t", "angle"], "fill": True},
}


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize(
    "survey",
    [
        job(TWO_LAYERS, SHOTS, receivers=RECEIVERS, phases=PHASES, output=EVERYTHING),
        job(LENS, SHOTS, output={"tables": NODES}, trace={"step": 0.0005, "ray_spacing": 4}),
    ],
    ids=["from the shot", "from wavefronts"],
)
def test_a_search_in_many_parts_changes_no_bit(survey):
    whole, parts = trace(survey, "--memory", "4G"), trace(survey, "--memory", "64K")
    assert_identical(parts, whole)
    assert parts.attrs["steps"] == whole.attrs["steps"]


@pytest.mark.usefixtures("backend")
def test_a_front_that_has_few_slots_for_its_rays_changes_no_bit():
    rock = {
        "name": "rock",
        "top": {"formula": "500 + 80 * sin(x / 300) * cos(y / 250)", "spacing": 50},
        "vp": 3500,
    }
    model = {"x": [0, 2000], "y": [0, 1500], "z": [0, 1000], "layers": [{"name": "cover", "vp": 2000}, rock]}
    survey = {
        "model": model,
        "shots": {"x": [400, 1100], "y": [300, 800], "z": 0},
        "receivers": {"x": evenly(100, 1900, 7), "y": evenly(100, 1400, 5), "z": 0, "grid": True},
        "phases": PHASES[:2],
        "output": {"arrivals": True, "tables": NODES | {"y": evenly(0, 1500, 7)}},
    }
    whole, parts = trace(survey, "--memory", "4G"), trace(survey, "--memory", "64K")
    assert len(whole["arrivals/t"]) >= 2 * 2 * 35
    assert_identical(parts, whole)


def test_a_table_larger_than_the_memory_is_made_in_strips():
    nodes = {"x": evenly(0, 2000, 2001), "z": evenly(0, 1000, 1001), "fill": True}
    survey = job(
        box(graded(2000, 0.5)),
        points(1500, 0),
        receivers=points(0, 0),
        output={"arrivals": True, "tables": nodes},
    )
    assert_identical(trace(survey, "--memory", "1M"), trace(survey))


def test_a_shot_with_more_arrivals_than_fit_is_searched_in_parts():
    output = {
        "tables": NODES,
        "seismograms": {"interval": 0.004, "duration": 0.02, "wavelet": {"ricker": 25}},
    }
    receivers = {"x": evenly(0, 2000, 9000), "z": 0}
    survey = job(TWO_LAYERS, points([100, 900], 0), receivers=receivers, phases=PHASES, output=output)
    whole, parts = trace(survey), trace(survey, "--memory", "1M")
    assert_identical(parts, whole)
    assert parts.attrs["steps"] == whole.attrs["steps"]
    assert re.findall(r"arrivals +\d.*", parts.log) == re.findall(r"arrivals +\d.*", whole.log) != []


def test_a_run_says_if_its_maps_need_more_than_the_memory():
    cells = {"x": evenly(0, 2000, 1001), "z": evenly(0, 1000, 1001)}
    survey = job(box(), angles=[30], output={"illumination": cells})
    setting = re.search(r"more than --memory allows; .* allow (\S+)", trace(survey, "--memory", "1M").log)[1]
    assert "warning" not in trace(survey, "--memory", setting).log


def test_a_finer_ray_spacing_loses_no_arrival():
    x = np.linspace(0, 5000, 5)
    survey = job(box(graded(1800, 0.6), x=(0, 5000), z=(0, 2000)), points(2500, 0), receivers=points(x, 1000))
    result = trace(survey | {"trace": {"ray_spacing": 1}})
    assert_close(
        result["arrivals/t"], time_in_gradient(np.hypot(x - 2500, 1000), 1800, 2400, 0.6), AIMED_TIME
    )


@pytest.mark.parametrize(("shape", "at"), [("spline", {}), ("spline", {"at": "top"}), ("linear", {})])
def test_a_horizon_costs_what_its_shape_does_however_it_is_sampled(shape, at):
    def search(count):
        x = np.linspace(-5000, 5000, count)
        np.savetxt("top.txt", np.c_[x, 1000 + 100 * np.sin(x / 800)], header="x z")
        rock = {"name": "rock", "top": {"file": "top.txt", "shape": shape}, "vp": graded(3000, 0.5, **at)}
        phases = [phase({"reflect": "rock"})]
        model = layered({"name": "cover", "vp": 2000}, rock)
        return trace(job(model, receivers=points([-900, 100, 1300], 0), phases=phases))

    coarse, fine = search(300), search(30000)
    assert fine.attrs["steps"] < 1.5 * coarse.attrs["steps"]
    if shape == "spline":
        assert_close(fine["arrivals/t"], coarse["arrivals/t"], AIMED_TIME)
        assert_close(fine["arrivals/amplitude"], coarse["arrivals/amplitude"], share=SPREADING_SHARE)


def test_check_expects_a_peak_that_follows_the_memory_allowed():
    def megabytes(*flags):
        survey = write_survey(job(LENS, SHOTS, receivers=RECEIVERS, trace={"ray_spacing": 1}))
        sizes = re.search(
            r"# expected peak memory: (\S+) MB .* take (\S+) MB", raytrace("check", survey, *flags).stdout
        )
        return float(sizes[1]) - float(sizes[2])

    mebibyte = 1.049  # MB, rounded up as the report's figures may be
    assert 30 < megabytes("--memory", "64M") <= 64 * mebibyte
    assert 150 < megabytes("--memory", "256M", "--threads", 3) <= 256 * mebibyte
