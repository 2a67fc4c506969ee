"""Nulls and wrong units in the files of tops and reflectors."""

from pathlib import Path

import numpy as np
import pytest

from harness import assert_refused, trace
from scenes import box, job, layered, phase, points
from theory import assert_close
from tolerances import STRAIGHT_TIME

X = np.arange(0, 4001, 100)
EXTENT = {"x": (0, 4000), "z": (0, 2000)}
FILE = {"file": "horizon.csv"}
REFLECTOR = box(reflectors=[{"name": "it", "depth": FILE}], **EXTENT)
TOP = layered({"vp": 2000}, {"name": "it", "top": FILE, "vp": 3000}, **EXTENT)
NULLS = ["-999.25", "-999", "-9999", "-5000", "1e30", "-1e30", "NaN", "", "null"]


def write(depths, x=X, heading="z"):
    rows = (f"{at},{depth}\n" for at, depth in zip(x, depths, strict=True))
    Path("horizon.csv").write_text(f"x,{heading}\n" + "".join(rows))


def zero_offset(model, x=(500, 2000, 3500)):
    return job(model, points(x, 0), receivers={"offset": 0, "z": 0}, phases=[phase({"reflect": "it"})])


@pytest.mark.parametrize("null", NULLS)
@pytest.mark.parametrize(
    ("model", "remedy"), [(REFLECTOR, "one reflector for each piece"), (TOP, "fill it in")]
)
def test_a_gap_is_refused_at_its_line(model, remedy, null):
    write([null if 1500 < x < 2500 else 1000 for x in X])
    assert_refused(zero_offset(model), "horizon.csv:18", "from x = 1500 to 2500", remedy)


def test_a_null_elevation_is_no_depth_inside_the_model():
    write([-999.25 if x == 2000 else -1200 - x / 50 for x in X], heading="elevation")
    assert_refused(zero_offset(REFLECTOR), "horizon.csv:22", "null")


@pytest.mark.parametrize("null", NULLS)
def test_a_reflector_ends_where_its_depths_do(null):
    write([1000 if 1000 <= x <= 3000 else null for x in X])
    result = trace(zero_offset(REFLECTOR, [990, 1010, 2990, 3010]))
    assert "null beyond x = 1000 and 3000" in result.log
    assert result["arrivals/shot"].tolist() == [1, 2]
    assert_close(result["arrivals/t"], 1, STRAIGHT_TIME)


def test_a_horizon_of_nulls_is_refused():
    write([-999.25] * len(X))
    assert_refused(zero_offset(REFLECTOR), "horizon.csv", "under two depths")


@pytest.mark.parametrize("model", [REFLECTOR, TOP])
def test_a_horizon_may_pass_through_the_value_of_a_null(model):
    write(-979 - X / 100, heading="elevation")
    result = trace(zero_offset(model))
    assert "null" not in result.log
    assert_close(result["arrivals/t"], np.array([984, 999, 1014]) / np.hypot(1000, 10), STRAIGHT_TIME)


@pytest.mark.parametrize("model", [REFLECTOR, TOP])
def test_a_node_far_outside_the_model_is_refused_at_its_line(model):
    write([1e6 if x == 2000 else 1000 for x in X])
    assert_refused(zero_offset(model), "horizon.csv:22", "z = 1000000 at x = 2000", "check the units")


def test_a_reflector_in_the_wrong_unit_or_upside_down_draws_a_warning():
    survey = job(REFLECTOR, angles=0, output={})
    write([1, 1.1], x=[0, 4])
    assert "'it' spans only 4.00125 of the model's 4000" in trace(survey).log
    write([-1000, -1100], x=[0, 4000])
    assert "'it' lies wholly outside the model" in trace(survey).log
