"""raytrace invert finds known models, and says what it cannot find."""

import re
from pathlib import Path

import numpy as np
import pytest
import yaml
from numpy.testing import assert_allclose

from harness import (
    assert_fails,
    assert_identical,
    evenly,
    raytrace,
    trace,
    write_survey,
)
from inversions import (
    BOX,
    FIRST_BREAKS,
    SLOW_BODY,
    assert_descends_to_target,
    crosswell,
    invert,
    invert_arguments,
    picks_of,
)

BACKGROUND_VP = 40  # m/s: how much of the body's 200 may smear into the rock around it
FOUND_VP = 0.01  # a share: what noisy picks and smoothing leave of a start that is 5% or more off


def vp_at(result, x, z):
    return result["model/vp"][abs(result["model/x"] - x).argmin(), abs(result["model/z"] - z).argmin()]


@pytest.mark.usefixtures("backend")
@pytest.mark.parametrize(
    ("method", "start"), [("eikonal", 2000), ("eikonal", 600), ("eikonal", 3500), ("rays", 2000)]
)
def test_a_slow_body_is_found(method, start):
    result = invert(crosswell(start=start) | {"output": {"arrivals": {"method": method}}})
    assert_descends_to_target(result)
    assert 1790 < vp_at(result, 50, 80) < 1880  # 1800 in truth, and smoothing only weakens it
    assert_allclose(result["model/vp"][:, result["model/z"] > 140], 2000, atol=BACKGROUND_VP)
    assert result.log.count("iteration ") == len(result["inversion/chi2"]) - 1


@pytest.mark.usefixtures("backend")
def test_reflections_and_head_waves_find_each_layer_and_leave_the_water():
    def line(sand, rock):
        layers = [
            {"name": "water", "vp": 1500},
            {"name": "sand", "top": 100, "vp": sand},
            {"name": "rock", "top": 300, "vp": rock},
        ]
        return {
            "model": {"x": [0, 3000], "z": [0, 500], "layers": layers},
            "shots": {"x": evenly(0, 3000, 5), "z": 0},
            "receivers": {"x": evenly(100, 2900, 15), "z": 0},
            "phases": [
                {"name": "R", "events": [{"reflect": "rock"}]},
                {"name": "H", "events": [{"head": "rock"}]},
            ],
        }

    picks = picks_of(line(2000, 4000) | {"output": {"arrivals": True}}, 5e-4)
    result = invert(
        line(1900, 4300) | {"picks": picks, "invert": {"spacing": 500, "layers": ["sand", "rock"]}}
    )
    assert result["inversion/chi2"][-1] <= 1
    assert vp_at(result, 1500, 50) == 1500
    assert_allclose([vp_at(result, 1500, 200), vp_at(result, 1500, 305)], [2000, 4000], rtol=FOUND_VP)


@pytest.mark.usefixtures("backend")
def test_reflections_find_a_lateral_gradient_over_a_floating_reflector():
    def line(vp):
        return {
            "model": {
                "x": [0, 3000],
                "z": [0, 1000],
                "vp": vp,
                "reflectors": [{"name": "base", "depth": 800}],
            },
            "shots": {"x": evenly(0, 3000, 11), "z": 0},
            "receivers": {"offset": evenly(-1000, 1000, 9), "z": 0},
            "phases": [{"name": "R", "events": [{"reflect": "base"}]}],
        }

    picks = picks_of(line({"value": 2000, "gradient": {"x": 0.1}}) | {"output": {"arrivals": True}}, 5e-4)
    result = invert(line(2000) | {"picks": picks, "invert": {"spacing": 100}})
    assert_descends_to_target(result)
    mean = 1 / (1 / result["model/vp"][:, result["model/z"] <= 800]).mean(1)
    assert_allclose(mean, 2000 + 0.1 * result["model/x"], rtol=FOUND_VP)
    assert "not constrained" in result.log
    assert not result["illumination/hits"][:, result["illumination/z_edges"][:-1] > 800].any()


def test_only_picked_arrivals_light_up_the_model():
    model = {
        "x": [0, 1000],
        "z": [0, 600],
        "vp": {"value": 2000, "gradient": {"z": 1}},
        "reflectors": [{"name": "base", "depth": 500}],
    }
    picks = {
        "shot": 0,
        "receiver": [0, 0, 1, 2],
        "phase": ["R", "P", "P", "P"],
        "t": [0.45, 0.05, 0.25, 0.45],
        "error": 0.1,
    }
    result = invert(
        {
            "model": model,
            "shots": {"x": 0, "z": 0},
            "receivers": {"x": [100, 500, 900], "z": 0},
            "phases": [{"name": "P"}, {"name": "R", "events": [{"reflect": "base"}]}],
            "picks": picks,
        }
    )
    assert list(zip(result["arrivals/receiver"], result["arrivals/phase"], strict=True)) == [
        (0, 0),
        (0, 1),
        (1, 0),
        (2, 0),
    ]
    assert not result["illumination/hits"][
        np.ix_(result["illumination/x"] > 250, result["illumination/z"] > 200)
    ].any()


def test_constant_layers_are_found_without_losing_the_direct_wave():
    def line(soil, rock):
        layers = [{"name": "soil", "vp": soil}, {"name": "rock", "top": 10, "vp": rock}]
        return {
            "model": {"x": [0, 120], "z": [0, 30], "layers": layers},
            "shots": {"x": [0, 60, 120], "z": 0},
            "receivers": {"x": evenly(5, 115, 12), "z": 0},
            "phases": [
                {"name": event, "events": [{event: layer}]}
                for event, layer in (("turn", "soil"), ("head", "rock"), ("reflect", "rock"))
            ],
        }

    picks = picks_of(line(800, 2500) | {"output": {"arrivals": True}}, 2e-4, error=2.5e-4)
    result = invert(line(750, 2700) | {"picks": picks})
    assert result["inversion/chi2"][-1] <= 1
    assert not result["inversion/unmatched"].any()
    assert_allclose([vp_at(result, 60, 5), vp_at(result, 60, 11)], [800, 2500], rtol=FOUND_VP)


def gradient_line(depth):
    """Picks of 1000 + 20 z on a slope, whose deepest path turns near 60."""
    x = np.arange(0, 201, 20.0)
    stations = {"x": x.tolist(), "z": (-x / 100).tolist()}
    line = {"shots": stations, "receivers": stations}
    ground = {"top": "stations", "vp": {"value": 1000, "gradient": {"z": 20}, "at": "top"}}
    picks = picks_of(
        line | {"model": {"x": [0, 200], "z": [-2, 100], "layers": [ground]}, "output": FIRST_BREAKS}, 0, 5e-4
    )
    ground["vp"]["value"] = 1100
    return line | {"model": {"x": [0, 200], "z": [-2, depth], "layers": [ground]}, "picks": picks}


@pytest.mark.parametrize("depth", [30, 100])
def test_a_model_that_is_too_shallow_is_told(depth):
    assert ("deepen model.z" in invert(gradient_line(depth)).log) == (depth < 60)


def test_the_model_does_not_follow_other_stations():
    result = invert(gradient_line(100))
    survey = {"model": yaml.safe_load(result["survey"])["model"], "shots": {"x": 50, "z": 40}, "angles": 0}
    np.testing.assert_array_equal(trace(survey)["model/vp"], result["model/vp"])


def test_a_mispick_is_named():
    survey = crosswell(spacing=50, iterations=3)
    file = Path(survey["picks"]["file"])
    file.write_text(file.read_text() + "3,5,P,0.5\n")
    assert "the worst is row 256 of the residuals (shot 3, receiver 5)" in invert(survey).log


def test_bounds_are_for_the_inverted_layers():
    survey = crosswell(bounds=[1700, 2100], layers="rock", iterations=1)
    survey["model"] = BOX | {
        "layers": [{"name": "water", "vp": 1500}, {"name": "rock", "top": 2, "vp": 2000}]
    }
    assert "cut to the bounds" not in invert(survey).log


def test_a_start_that_cannot_exist_is_refused_for_its_own_fault():
    survey = crosswell(start={"value": 1000, "gradient": {"z": 10}}, bounds=[500, 1100])
    survey["model"]["vs"] = {"value": 500, "gradient": {"z": 5}}
    assert_fails(invert_arguments(survey, "out.h5"), "below vs")


def test_the_result_runs_again_from_another_folder_and_can_be_inverted_further():
    first = invert(crosswell(iterations=1))
    assert "raise invert.iterations" in first.log
    Path("elsewhere").mkdir()
    survey = write_survey(first["survey"], "elsewhere/final.yaml")
    again = trace(survey)
    assert "warning" not in again.log
    for name in ("residuals/t", "model/vp", "illumination/length"):
        np.testing.assert_array_equal(again[name], first[name])

    second = invert(survey, "--set", "invert.iterations=20")
    assert second["inversion/chi2"][0] == first["inversion/chi2"][-1]
    assert second["inversion/chi2"][-1] <= 1
    assert len(yaml.safe_load(second["survey"])["model"]["perturbation"]) == 2


def test_a_start_that_fits_is_left_as_it_is():
    result = invert(crosswell(error=0.01))
    assert len(result["inversion/chi2"]) == 1
    assert (result["model/vp"] == 2000).all()


@pytest.mark.parametrize(("start", "gradient"), [(2000, 0), (2500, -5)])
def test_bounds_hold_everywhere(start, gradient):
    result = invert(crosswell(start={"value": start, "gradient": {"z": gradient}}, bounds=[1900, 2010]))
    assert 1900 <= result["model/vp"].min() < 1901
    assert 2009 < result["model/vp"].max() <= 2010
    assert ("cut to the bounds" in result.log) == (start > 2000)
    assert result["inversion/chi2"][-1] < result["inversion/chi2"][0] / 10


def test_a_given_vs_stays_under_vp():
    survey = crosswell()
    survey["model"]["vs"] = 1700
    result = invert(survey)
    assert result["model/vp"].min() > 1700 * np.sqrt(4 / 3) * 0.999
    assert "times the given vs" in result.log


def test_more_smoothing_gives_a_flatter_model_and_a_worse_fit():
    weak, strong = (invert(crosswell(smoothing=weight, chi2=0.01, iterations=6)) for weight in (1e3, 1e7))
    assert np.ptp(strong["model/vp"]) < np.ptp(weak["model/vp"]) / 2
    assert strong["inversion/chi2"][-1] > 10 * weak["inversion/chi2"][-1]
    assert (strong["inversion/smoothing"][1:] == 1e7).all()


def test_errors_that_are_too_small_are_told():
    result = invert(crosswell(noise=5e-4, error=5e-5, spacing=25))
    assert "cannot be fitted to their errors" in result.log
    assert (np.diff(result["inversion/chi2"]) < 0).all()
    assert 60 < result["inversion/chi2"][-1] < 130  # 100 for the noise alone


def test_ground_with_no_rays_is_counted():
    survey = crosswell()
    survey["model"]["x"] = [0, 200]
    result = invert(survey)
    assert re.search(r"rays reach from x = 0 to 1[01]0 ", result.log)  # to within a node
    assert "% of the model is not constrained" in raytrace("info", result.path).stdout
    assert not result["illumination/hits"][result["illumination/x"] > 100].any()


def test_a_coarse_lattice_is_measured_and_warned_of():
    result = invert(crosswell(noise=5e-6, spacing=5) | {"trace": {"spacing": 20}})
    assert "invert again with trace.spacing: 10" in result.log


def test_threads_change_no_bit():
    stations = {"shots": {"x": 0, "z": evenly(5, 195, 70)}, "receivers": {"x": 100, "z": evenly(5, 195, 70)}}
    picks = picks_of(stations | {"model": BOX | {"vp": SLOW_BODY}, "output": FIRST_BREAKS}, 1e-4)
    survey = stations | {
        "model": BOX | {"vp": 2000},
        "picks": picks,
        "invert": {"spacing": 20, "iterations": 2},
        "trace": {"spacing": 4},
    }
    assert_identical(invert(survey, "--threads", "1"), invert(survey, "--threads", "3"))


@pytest.mark.parametrize(
    ("change", "phrases"),
    [
        ("picks=null", ["invert", "no observed times", "picks:"]),
        ("invert.spacing=0.01", ["invert.spacing", "past the limit of 250000"]),
        ("invert.bounds=[3000, 1000]", ["invert.bounds", "least and the greatest"]),
        ("invert.bounds=[1.5, 3]", ["invert.bounds", "units"]),
        ("invert.smoothing=0", ["invert.smoothing"]),
        ("invert.layers=[sand]", ["no layer is called 'sand'"]),
        ("invert.iteration=3", ["did you mean 'iterations'"]),
        ("phases=[{name: P, wave: S}]", ["travels as S"]),
        ("phases=[{name: P, events: [{reflect: surface}, {reflect: surface}]}]", ["no pick has an arrival"]),
    ],
)
def test_refusals(change, phrases):
    assert_fails(invert_arguments(crosswell(), "out.h5", "--set", change), *phrases)
