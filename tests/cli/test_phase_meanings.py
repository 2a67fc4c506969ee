"""What `turn` keeps, rays through a sphere's centre, and the warnings about phases and missing arrivals."""

import re
from pathlib import Path

import numpy as np
import pytest

from harness import evenly, raytrace, trace, write_survey
from scenes import box, graded, job, layered, phase, points
from theory import SAND, SHALE, assert_close
from tolerances import AIMED_ANGLE, AIMED_TIME, SPREADING_SHARE

BALL_TIME = 1e-3  # seconds: bounds the error of a ray through the centre, at under 1e-6 of its time
BALL_TABLE_TIME = 1e-2  # seconds: a node's time is also interpolated across a ray tube
BALL_LENGTH = 1e-3  # a share: lengths in cells follow a polyline in the flattened earth


EARTH = """0 6 3.5 2.7
30 6 3.5 2.7
30 8 4.5 3.3
2900 13 7 5
2900 8 0 10
5150 10 0 12
5150 11 3.5 13
6371 11 3.5 13
"""


def warnings_of(model, one):
    survey = {"units": "km", "model": model, "shots": points(0, 0), "phases": [one]}
    return [
        line
        for line in raytrace("check", write_survey(survey)).stderr.splitlines()
        if line.startswith("warning")
    ]


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("gradient", [0, 0.1])
def test_under_a_dipping_top_a_ray_turns_without_being_horizontal(gradient):
    rock = {"name": "rock", "top": points([-5000, 0, 5000], [300, 500, 1500]), "vp": graded(4000, gradient)}
    model, ends = layered({"name": "cover", "vp": graded(2000, gradient)}, rock), points([-3000, 4000], 0)
    phases = [phase(), phase({"turn": "cover"}, name="shallow"), phase({"turn": "rock"}, name="deep")]
    result = trace(job(model, ends, receivers=ends, phases=phases))
    for shot in range(2):
        every, shallow, deep = (result.arrivals(shot=shot, receiver=1 - shot, phase=i)["t"] for i in range(3))
        assert len(shallow) == len(deep) == 1
        assert_close(np.r_[deep, shallow], every, AIMED_TIME)


@pytest.mark.usefixtures("backend")
def test_a_ray_that_only_rises_from_a_buried_shot_has_not_turned():
    survey = job(
        box(graded(2000, 1), x=(0, 5000), z=(0, 3000)), points(0, 500), phases=[phase({"turn": "layer1"})]
    )
    assert trace(survey | {"receivers": points([100, 4000], 0)})["arrivals/receiver"].tolist() == [1]


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize("side", [1, -1])
def test_rays_cross_the_centre_of_a_ball_on_its_chords(side):
    Path("ball.tvel").write_text("P\nS\n0 8 4.5 3\n6371 8 4.5 3\n")
    arcs = np.radians([179, 179.9, 179.99, 180])
    model = {"file": "ball.tvel", "earth": "spherical", "x": sorted([0, side * 20100])}
    survey = job(
        model, receivers=points(side * 6371 * arcs, 0), units="km", angles=[0, side], trace={"max_time": 1700}
    )
    tables, cells = points(sorted(side * 6371 * arcs[:3]), [0]), points(model["x"], [0, 3000, 6371])
    result = trace(survey | {"output": {"tables": tables, "sensitivity": cells}})
    got, chords = result.arrivals(), 2 * 6371 * np.sin(arcs / 2)
    assert_close(got["t"], chords / 8, BALL_TIME)
    assert_close(got["angle"], side * (90 - np.degrees(arcs) / 2), AIMED_ANGLE)
    assert_close(got["spreading"], chords, share=SPREADING_SHARE)
    assert got["kmah"].tolist() == [0] * 4
    assert_close(result["tables/first/t"].ravel()[::side], chords[:3] / 8, BALL_TABLE_TIME)
    lengths = result["sensitivity/data"].reshape(4, 2)
    assert_close(lengths[:, 0], np.full(4, 2 * 3000), share=BALL_LENGTH)
    assert_close(lengths.sum(axis=1), chords, share=BALL_LENGTH)


@pytest.mark.parametrize(
    ("name", "wave", "events", "lack"),
    [
        ("PcP", "P", [{"reflect": "cmb"}], None),
        ("PcP", "P", [{"reflect": "moho"}], "reflect: cmb"),
        ("ScP", "S", [{"reflect": "cmb"}], "wave: P"),
        ("ScS", "P", [{"reflect": "cmb"}], "wave: S"),
        ("PKIKP", "P", [], "turn: inner-core"),
        ("PKIKP", "P", [{"turn": "inner-core"}], None),
        ("PKP", "P", [{"transmit": "cmb"}], "turn: outer-core"),
        ("PKiKP", "P", [{"reflect": "icb"}], None),
        (
            "SKS",
            "S",
            [{"transmit": "cmb", "wave": "P"}, {"turn": "cmb"}, {"transmit": "cmb", "wave": "S"}],
            None,
        ),
        ("PmP", "P", [], "reflect: moho"),
        ("Pn", "P", [], "head: moho"),
        ("Pg", "P", [], "crust"),
        ("Pg", "P", [{"turn": "layer1"}], None),
        ("pP", "P", [], "reflect"),
        ("PS", "P", [{"reflect": "moho", "wave": "S"}], None),
        ("P", "S", [], "wave: P"),
        ("PPP", "P", [{"reflect": "surface"}], "each two of its legs"),
        ("pP", "P", [{"reflect": "cmb"}], "reflect: surface"),
        ("PKKP", "P", [{"turn": "outer-core"}], "reflect: cmb"),
        ("PKJKP", "P", [{"turn": "inner-core"}], "wave: S"),
        ("PcPPcP", "P", [{"reflect": "cmb"}], "2 times"),
        ("ScS", "S", [{"reflect": "cmb"}, {"reflect": "surface"}, {"reflect": "cmb"}], "only once"),
        ("Pdiff", "P", [{"turn": "mantle"}], "head: cmb"),
        ("Pick", "S", [], None),
    ],
)
def test_a_standard_name_must_fit_its_events(name, wave, events, lack):
    Path("earth.nd").write_text(EARTH)
    warnings = warnings_of({"file": "earth.nd", "x": [0, 1000]}, phase(*events, wave=wave, name=name))
    assert [lack in line and name in line for line in warnings] == ([] if lack is None else [True])


@pytest.mark.parametrize("action", ["reflect", "head"])
def test_an_interface_with_no_contrast_draws_a_warning(action):
    def warnings(**change):
        same = {"vp": graded(2, 0.5)}
        model = layered(
            {"name": "a"} | same, {"name": "marker", "top": 1} | same | change, x=(0, 5), z=(0, 2)
        )
        return warnings_of(model, phase({action: "marker"}))

    assert ["both sides of 'marker'" in line for line in warnings()] == [True]
    assert warnings(vp=3) == []


@pytest.mark.usefixtures("backend")
def test_the_shadow_of_a_low_velocity_zone_raises_no_alarm():
    Path("lvz.nd").write_text("0 4 2.2 2.5\n10 5 2.8 2.5\n20 4.5 2.5 2.5\n40 7 3.9 2.5\n")
    output = {"arrivals": True, "tables": points([100, 200], [0, 5])}
    survey = job({"file": "lvz.nd", "x": [0, 300]}, receivers=points(np.arange(5, 300, 10), 0), units="km")
    result = trace(survey | {"trace": {"max_time": 200}, "output": output})
    assert result.attrs["unresolved_tubes"] == 0
    assert "missing" not in result.log


@pytest.mark.usefixtures("backend")
def test_layers_raise_no_alarm():
    model = layered(
        SHALE.layer("shale"), SAND.layer("rock", top=points([-5000, 0, 2000, 5000], [900, 900, 1200, 800]))
    )
    assert "missing" not in trace(job(model, receivers=points(np.arange(-5000, 5001, 250), 0))).log


@pytest.mark.usefixtures("backend")
def test_the_warning_names_the_receivers_that_rays_along_a_ridge_of_velocity_do_not_reach():
    """Rays follow the ridge for any distance, but those past 4 km leave within the angle's last digit."""
    ridge = {"formula": "2000 + 1000 * exp(-((z - 300) / 100)^2)", "spacing": {"x": 4000, "z": 5}}
    x = np.arange(500, 12000, 500)
    survey = job(box(ridge, x=(0, 12000), z=(0, 600)), {"x": 0, "z": 0, "name": "A"}, receivers=points(x, 0))
    result = trace(survey | {"angles": [0, 60], "trace": {"max_time": 6}})
    first, last = map(
        int,
        re.search(
            r"shot 0 \(A\): arrivals may be missing at receivers (\d+) to (\d+)\n", result.log
        ).groups(),
    )
    reached = set(result["arrivals/receiver"])
    assert set(range(min(reached), len(x))) - reached <= set(range(first, last + 1))
    assert max(reached) - 2 <= first
    assert (result["arrivals/receiver"] < first).sum() == len([i for i in reached if i < first])
    assert f"1 shot and {last - first + 1} pairs" in result.log


@pytest.mark.usefixtures("backend")
def test_where_only_the_gradient_jumps_the_side_below_counts_as_the_faster():
    """Else rounding would pick a side for each ray."""
    upper = {"value": 2000, "gradient": {"x": 0.03, "z": 0.7}}
    lower = {"value": 2000 + 0.7 * 600, "gradient": {"x": 0.03, "z": 0.1}, "at": "top"}
    model = layered({"name": "cover", "vp": upper}, {"name": "rock", "top": 600, "vp": lower})
    result = trace(
        job(model, phases=[phase({"head": "rock"})], angles=evenly(-40, 40, 81), output={"paths": False})
    )
    assert set(result.statuses) == {"subcritical"}


def test_check_shows_which_interfaces_it_took_for_the_great_discontinuities():
    Path("earth.nd").write_text(EARTH)
    survey = {"units": "km", "model": {"file": "earth.nd", "x": [0, 1000]}, "shots": points(0, 0)}
    rows = re.findall(r"# layer\d \((\w+)\) +(\d+)", raytrace("check", write_survey(survey)).stdout)
    assert rows == [("moho", "30"), ("cmb", "2900"), ("icb", "5150")]
