"""The pictures: what they hold is checked on the figure itself."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from matplotlib.image import imread
from numpy.testing import assert_allclose, assert_array_equal

from harness import assert_fails, evenly, raytrace, small_survey, trace
from pictures import (
    CELLS,
    DEPTH,
    FLAT_REFLECTOR,
    ODD_NAME,
    VELOCITY,
    cells,
    drawn_lines,
    legend_of,
    panels,
    points,
    said,
)
from raytrace import result_file
from raytrace.plotting import command
from raytrace.plotting.reader import Reader
from tolerances import ARRIVAL_TIME, RAY_PLACE

THINNED_FRONT = 1  # metres: bounds the error of interpolating between a thinned ray's few samples
SAMPLE_TIME = 0.002  # seconds: a wiggle peaks on a sample, and this is their interval
DRAWN_INCIDENCE = 0.01  # degrees: bounds an arrival's error, and is far less than a picture shows
LABEL_SHARE = 0.01  # a label stands on a sample of its reflector, near the middle
DRAWN_SAMPLE = 1e-9  # 1/m: a floor for samples near 0, about 1e-6 of the peak


# In this time every shot has direct arrivals but the last, and only the first has reflections.
FAR_SHOTS = FLAT_REFLECTOR | {
    "shots": {"x": [200, 1600, 1650, 1700, 1750, 1800, 3900], "z": 0},
    "receivers": {"x": evenly(0, 500, 6), "z": 0},
    "trace": {"max_time": 0.7},
    "output": {"arrivals": {"paths": True}},
}


@pytest.fixture
def layered():
    return trace(FLAT_REFLECTOR)


@pytest.mark.parametrize("what", sorted(command.PICTURES.keys() - {"picks", "residuals", "misfit"}))
def test_every_picture_is_drawn(layered, what):
    assert command.main([str(layered.path), "--what", what, "--title", ODD_NAME, "-o", "picture.png"]) == 0
    pixels = imread("picture.png")
    assert pixels.shape[1] > 1000
    assert (pixels[..., :3] < 0.9).any(axis=-1).mean() > 0.01


@pytest.mark.parametrize(("name", "start"), [("a.PDF", b"%PDF"), ("a.svg", b"<?xml")])
def test_vector_formats(name, start):
    raytrace("plot", trace(small_survey()).path, "-o", name)
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("what", "sections"),
    [
        ("paths", {"output": {"paths": True, "tables": CELLS}}),
        ("tables", {"output": {"paths": False, "tables": CELLS}}),
        ("times", {"output": {"paths": False, "arrivals": True}, "receivers": {"x": 2000, "z": 0}}),
        ("times", {"output": {"paths": False}}),
        ("model", {"output": {"paths": False}, "trace": {"max_time": 0.1}}),
        (
            "illumination",
            {"output": {"paths": False, "model": False, "illumination": CELLS}, "trace": {"max_time": 0.1}},
        ),
    ],
)
def test_the_usual_picture_is_one_that_the_result_holds(what, sections, capsys):
    result = trace(small_survey(**sections))
    said(capsys, result)
    usual = imread("a.png")
    said(capsys, result, "--what", what)
    assert_array_equal(usual, imread("a.png"))


def test_rays_are_those_of_the_chosen_shot_with_depth_down():
    result = trace(small_survey(units="ft", output={"paths": True, "model": False}))
    (axes,) = panels(result.path, "--shots", 1)
    assert (axes.get_ylim(), axes.get_ylabel()) == ((1500, 0), "Depth (ft)")
    for row, line in zip(range(17, 34), drawn_lines(axes), strict=True):
        assert_array_equal(line.T, [result.samples(row)["x"], result.samples(row)["z"]])


def test_thinning_keeps_both_ends_of_the_fan_and_of_each_ray():
    result = trace(small_survey())
    lines = drawn_lines(panels(result.path, "--shots", 0, "--rays", 3)[0])
    assert_array_equal([line[-1, 0] for line in lines], result["rays/x"][[0, 8, 16]])
    (path,) = Reader(result_file.open(result.path)).paths("rays", [8], ["z"], most=10)
    assert (len(path) <= 11, path[0, 0], path[-1, 0]) == (True, 0, 1500)


def test_as_many_rays_are_drawn_as_were_asked_for(layered):
    for of in ("rays", "arrivals"):
        for most, *flags in (5, "--shots", "all"), (1,), (2, "--phases", "PP"), (13, "--shots", "all"):
            (axes,) = panels(layered.path, "--of", of, "--rays", most, *flags)
            assert len(drawn_lines(axes)) == most
    assert len(legend_of(panels(layered.path, "--shots", "all", "--rays", 5)[0])) == 2


def test_shots_with_no_rays_take_no_share():
    result = trace(FAR_SHOTS)
    held = (result["arrivals/phase"] == 1).sum()
    for most in 1, 2, held, 10**30:
        (axes,) = panels(result.path, "--shots", "all", "--phases", "PP", "--rays", most)
        assert len(drawn_lines(axes)) == min(most, held)


def test_each_listed_shot_has_a_ray_while_there_are_enough(layered, capsys):
    for most in 2, 3, 5:
        (axes,) = panels(layered.path, "--of", "rays", "--shots", "0,4", "--rays", most)
        assert {line[0, 0] for line in drawn_lines(axes)} == {1000, 1800}
        assert legend_of(axes)[-1] == "PP" and len(legend_of(axes)) == 2
    assert "2 of the 3 shots (0, 4), as --rays is 2" in said(capsys, layered, "--shots", "0,1,4", "--rays", 2)


def test_wavefronts_in_a_constant_medium_are_closed_circles():
    model = {"x": [0, 4000], "z": [0, 4000], "vp": VELOCITY}
    survey = small_survey(model=model, shots={"x": 2000, "z": 2000}, angles=None, trace={"max_time": 0.9})
    fronts = [line.get_xydata() for line in panels(trace(survey).path, "--wavefronts", 0.25)[0].lines[:3]]
    for front, radius in zip(fronts, (500, 1000, 1500), strict=True):
        assert_allclose(np.hypot(*(front - 2000).T), radius, atol=RAY_PLACE)
        assert_array_equal(front[0], front[-1])


def test_wavefronts_keep_time_along_thinned_straight_rays():
    result = trace(small_survey(angles=[-1e-3, 0, 1e-3], output={"paths": {"tolerance": 5}}))
    assert result["rays/path_count"].max() < 4
    front = panels(result.path, "--wavefronts", 0.4)[0].lines[0].get_ydata()
    assert_allclose(front, 1500 / 0.6 * np.expm1(0.6 * 0.4), atol=THINNED_FRONT)


def test_reduced_times_follow_the_hyperbola(layered):
    (line,) = panels(layered.path, "--what", "times", "--phases", "PP", "--reduce", 4000)[0].lines
    offset, time = line.get_data()
    assert_allclose(offset, np.arange(100, 1300, 100))
    assert_allclose(time, np.hypot(offset, 2 * DEPTH) / VELOCITY - offset / 4000, atol=ARRIVAL_TIME)


@pytest.mark.parametrize("what", ["times", "paths"])
def test_the_default_shot_gives_way_to_one_with_the_chosen_phases(what, capsys):
    result, flags = trace(FAR_SHOTS), ("--what", what, "--phases", "PP")
    assert "drawing shot 0 instead" in said(capsys, result, *flags)
    usual = imread("a.png")
    said(capsys, result, *flags, "--shots", 0)
    assert_array_equal(usual, imread("a.png"))
    assert "instead" not in said(capsys, result, "--what", what)
    assert "try other --shots" in said(capsys, result, *flags, "--shots", 3, status=2)


def test_a_well_is_drawn_against_depth():
    result = trace(small_survey(receivers={"x": 2000, "z": evenly(100, 900, 5)}))
    (axes,) = panels(result.path, "--what", "times")
    assert axes.yaxis_inverted()
    assert_array_equal(axes.lines[0].get_ydata(), result["receivers/z"])


def test_full_fold_is_half_the_spread_over_the_shot_spacing(layered):
    fold, edges, _ = panels(layered.path, "--what", "fold")[0].patches[0].get_data()
    assert (fold.max(), fold.sum(), edges[1] - edges[0]) == (1200 / 2 / 200, 6 * 12, 50)


def test_wiggles_swing_at_the_arrival_times(layered):
    lines = drawn_lines(panels(layered.path, "--what", "seismograms", "--tlim", 0.55, 1, "--clip", 100)[0])
    assert_allclose(
        lines[2][lines[2][:, 0].argmax(), 1], np.hypot(300, 2 * DEPTH) / VELOCITY, atol=SAMPLE_TIME
    )


def test_coefficients_are_drawn_against_incidence(layered):
    (line,) = panels(layered.path, "--what", "ava", "--shots", 2)[0].lines
    assert_allclose(
        line.get_xdata(), np.degrees(np.arctan(np.arange(100, 1300, 100) / 2 / DEPTH)), atol=DRAWN_INCIDENCE
    )
    assert_array_equal(line.get_ydata(), layered.arrivals(shot=2, phase=1)["coefficient"])


def test_reflections_with_no_coefficient_are_not_called_absent(capsys):
    shale = {"name": "shale", "top": 1000, "vp": 3500, "vs": 1800, "epsilon": 0.2, "delta": 0.1}
    model = FLAT_REFLECTOR["model"] | {"layers": [*FLAT_REFLECTOR["model"]["layers"], shale]}
    phases = [
        {"name": "PP", "events": [{"reflect": "base"}]},
        {"name": "deep", "events": [{"reflect": "shale"}]},
    ]
    result = trace(FLAT_REFLECTOR | {"model": model, "phases": phases, "output": {"arrivals": True}})
    refusal = said(capsys, result, "--what", "ava", "--phases", "deep", status=2)
    assert "anisotropic side" in refusal and "no reflected arrival" not in refusal
    assert "leaving out the reflections of deep that" in said(capsys, result, "--what", "ava")


@pytest.mark.parametrize("what", ["paths", "model", "tables", "illumination", "fold", "tomogram"])
def test_every_section_shows_a_reflector_between_its_tips(what):
    mirror = {"name": "mirror", "depth": {"x": [1500, 2500], "z": [300, 400]}}
    result = trace(FLAT_REFLECTOR | {"model": FLAT_REFLECTOR["model"] | {"reflectors": [mirror]}})
    axes = panels(result.path, "--what", what)[-1]
    drawn = points(axes, "reflector")
    (label,) = (text for text in axes.texts if text.get_text() == "mirror")
    assert_allclose(label.xy, [2000, 350], rtol=LABEL_SHARE)
    assert_allclose(drawn[np.isfinite(drawn[:, 1])][[0, -1]], [[1500, 300], [2500, 400]])


def test_amplitudes_have_a_logarithmic_scale():
    result = trace(small_survey(output={"tables": CELLS | {"fields": ["t", "amplitude"]}}))
    (mesh,) = panels(result.path, "--what", "tables", "--field", "amplitude", "--shots", 0)[0].collections
    amplitude = result["tables/first/amplitude"][0, 0].T
    assert_array_equal(cells(mesh)[1:], amplitude[1:])
    assert_allclose(mesh.norm(np.sqrt(np.prod(mesh.get_clim()))), 0.5)


def test_an_amplitude_of_zero_has_a_colour_and_no_arrival_has_none():
    converted = [{"name": "PS", "events": [{"reflect": "base", "wave": "S"}]}]
    output = {"tables": CELLS | {"fields": ["t", "amplitude"]}}
    result = trace(FLAT_REFLECTOR | {"phases": converted, "output": output})
    amplitude = result["tables/first/amplitude"][0, 0].T
    assert (amplitude == 0).any() and np.isnan(amplitude).any()
    (mesh,) = panels(result.path, "--what", "tables", "--field", "amplitude", "--shots", 0)[0].collections
    assert_array_equal(mesh.to_rgba(np.ma.masked_invalid(cells(mesh)))[..., 3] == 0, np.isnan(amplitude))


@pytest.mark.parametrize("wavelet", [{"ricker": 25}, {"ormsby": [5, 10, 30, 40]}], ids=["ricker", "ormsby"])
def test_a_wavelet_s_tails_do_not_set_the_scale(wavelet):
    output = {"seismograms": {"interval": 0.002, "duration": 3, "wavelet": wavelet}}
    result = trace(FLAT_REFLECTOR | {"phases": FLAT_REFLECTOR["phases"][1:], "output": output})
    (image,) = panels(result.path, "--what", "seismograms", "--shots", 0, "--style", "image")[0].collections
    peaks = abs(result["seismograms/data"][0]).max(axis=1)
    assert peaks.min() / 4 < image.get_clim()[1] < peaks.max()


def test_gathers_stand_side_by_side_on_one_scale():
    spread = {"receivers": {"x": evenly(2100, 2600, 6), "z": 0}, "phases": [{"name": "P"}]}
    result = trace(FLAT_REFLECTOR | spread)
    gathers = panels(
        result.path, "--what", "seismograms", "--shots", "0-5", "--style", "image", "--clip", 100
    )
    assert [axes.get_subplotspec().get_geometry()[:3] for axes in gathers] == [(2, 3, i) for i in range(6)]
    assert [bool(axes.get_ylabel()) for axes in gathers] == [True, False, False] * 2
    for axes, data in zip(gathers, result["seismograms/data"], strict=True):
        assert_allclose(cells(axes.collections[0]), data.T, atol=DRAWN_SAMPLE)
        assert_allclose(axes.collections[0].get_clim()[1], abs(result["seismograms/data"]).max())


def test_a_shard_keeps_the_surveys_shot_numbers():
    Path("survey.yaml").write_text(trace(FLAT_REFLECTOR)["survey"])
    raytrace("run", "survey.yaml", "--backend", "cpu", "--shard", "1/2", "-o", "part.h5")
    (axes,) = panels("part.1-of-2.h5", "--what", "tables", "--shots", 3, "--phases", "PP", "--field", "count")
    with h5py.File("part.1-of-2.h5") as file:
        assert_array_equal(axes.collections[0].get_array().ravel(), file["tables/count"][1, 1].T.ravel())
    assert_fails(["plot", "part.1-of-2.h5", "--shots", 2, "-o", "a.png"], "shots 1 to 5 in steps of 2")


def test_rays_that_leave_by_the_bottom_are_not_hidden_by_a_phase_that_is_left_out():
    result = trace(FLAT_REFLECTOR | {"angles": [0], "output": {"paths": True}})
    (line,) = panels(result.path, "--what", "times", "--of", "rays", "--phases", ODD_NAME)[0].lines
    assert_allclose(line.get_ydata(), DEPTH / VELOCITY + 900 / 3000, atol=ARRIVAL_TIME)
