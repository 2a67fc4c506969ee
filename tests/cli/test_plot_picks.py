"""The pictures of picks and of an inversion, checked on the figure itself."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from harness import evenly, raytrace, small_survey, trace, write_survey
from pictures import ODD_NAME, cells, drawn_lines, legend_of, panels, points
from raytrace.plotting import command, residual_matrix, residuals, tomogram
from tolerances import AIMED_TIME, FLOAT32_PLACE, STRAIGHT_TIME

PIXEL_VP = 4  # m/s: a pixel has the velocity of its centre, and this is 0.4 m of the gradient


VELOCITY, DEPTH, ERROR = 2000, 30, 0.0005
SHOTS, RECEIVERS = np.array([0, 45, 100]), np.arange(10, 100, 10)
LINE = small_survey(
    model={
        "x": [0, 100],
        "z": [0, 50],
        "layers": [{"vp": VELOCITY}, {"name": "base", "top": DEPTH, "vp": 3000}],
    },
    shots={"x": SHOTS.tolist(), "z": 5},
    receivers={"x": RECEIVERS.tolist(), "z": 5},
    phases=[{"name": ODD_NAME}, {"name": "PP", "events": [{"reflect": "base"}]}],
    angles=evenly(-100, 100, 5),
    trace={"max_time": 0.0425},  # too short for the longest offsets
    output={"arrivals": True},
)


def with_picks(survey, shot, receiver, phase, observed):
    columns = {"shot": shot, "receiver": receiver, "phase": phase, "t": observed, "error": ERROR}
    return survey | {"picks": {name: np.asarray(values).tolist() for name, values in columns.items()}}


def direct_picks():
    """Shot 0 is picked 1 ms late and shot 1 2 ms early, in no order. Shot 2 has no picks."""
    shot, receiver = np.divmod(np.random.default_rng(0).permutation(18), 9)
    observed = abs(RECEIVERS[receiver] - SHOTS[shot]) / VELOCITY + np.array([0.001, -0.002])[shot]
    return with_picks(LINE, shot, receiver, ODD_NAME, observed)


@pytest.fixture
def direct():
    return trace(direct_picks()).path


@pytest.fixture
def two_phases():
    """One pair of shot 1, whose reflection is 3 ms early."""
    observed = np.array([5, np.hypot(5, 2 * (DEPTH - 5))]) / VELOCITY + [0.001, -0.003]
    return trace(with_picks(LINE, 1, 4, [ODD_NAME, "PP"], observed)).path


def test_picks_have_error_bars_and_lie_off_their_reduced_curve_by_the_residual(direct):
    (axes,) = panels(direct, "--what", "picks", "--shots", 0, "--reduce", 4000)
    offset, time = points(axes, "observed").T
    assert_allclose(time, offset / 4000 + 0.001, atol=STRAIGHT_TIME)
    assert_allclose(np.array(drawn_lines(axes))[..., 1], time[:, None] + [-ERROR, ERROR])
    assert_allclose(points(axes, "predicted")[:8], np.c_[RECEIVERS, RECEIVERS / 4000][:8], atol=AIMED_TIME)
    assert axes.get_ylabel().endswith("4000 m/s (ms)")
    assert axes.yaxis.get_major_formatter()(0.015) == "15"


def test_a_pick_with_no_arrival_is_marked_and_counted_even_if_its_shot_is_left_out(direct):
    (axes,) = panels(direct, "--what", "picks")
    assert len(points(axes, "observed")) == 18
    assert_allclose(points(axes, "unmatched"), [[90, 0.046]])
    assert "no arrival" in legend_of(axes)
    whole, drawn = panels(direct, "--what", "picks", "--shots", 1)[0].get_title().splitlines()
    assert whole.startswith("All 2 shots: 18 picks, 1 with no arrival")
    assert drawn == "Shot 1: 9 picks, 0 with no arrival; RMS = 2 ms, χ² = 16"


def test_a_curve_does_not_cross_its_shot(direct):
    offsets = points(panels(direct, "--what", "picks", "--shots", 1)[0], "predicted")[:, 0]
    pieces = np.split(offsets, np.flatnonzero(np.isnan(offsets)) + 1)[:-1]
    assert sorted(piece[:-1].tolist() for piece in pieces) == [[-35, -25, -15, -5], [5, 15, 25, 35, 45]]


def test_phases_are_named_and_a_lone_prediction_shows(two_phases):
    (axes,) = panels(two_phases, "--what", "picks")
    assert legend_of(axes) == [r" _P \$\bad\$", "PP", "predicted"]
    assert_allclose(
        points(axes, "observed")[:, 1] - points(axes, "alone")[:, 1], [0.001, -0.003], atol=AIMED_TIME
    )
    assert len(points(panels(two_phases, "--what", "picks", "--phases", "PP")[0], "observed")) == 1


def test_a_pick_of_several_phases_belongs_to_each():
    survey = with_picks(LINE, 0, [0, 8, 1], [1, 1, 2], [0.005, 0.045, 0.03])
    survey["picks"]["phases"] = {1: [ODD_NAME, "PP"], 2: ODD_NAME}
    result = trace(survey).path
    assert any(label.endswith("\nor PP") for label in legend_of(panels(result, "--what", "picks")[0]))
    title = panels(result, "--what", "picks", "--phases", "PP")[0].get_title()
    assert title.startswith("2 picks, 1 with no arrival")


def test_a_shard_shows_only_its_own_picks():
    raytrace("run", write_survey(direct_picks()), "--backend", "cpu", "--shard", "1/2", "-o", "part.h5")
    assert panels("part.1-of-2.h5", "--what", "picks")[0].get_title().startswith("9 picks, 0 with no arrival")


def test_receivers_that_move_with_each_shot_are_binned_by_place():
    line = LINE | {"receivers": {"x": evenly(20, 80, 60), "z": 5}}
    result = trace(with_picks(line, np.arange(60) % 3, range(60), ODD_NAME, [0.02] * 60))
    below = panels(result.path, "--what", "residuals")[1]
    assert (below.get_xlabel(), below.get_xlim()) == ("Receiver's x (m)", (20, 80))
    assert_allclose(cells(below.collections[0]), result["residuals/residual"].reshape(20, 3).T)


def test_each_well_has_a_curve_of_its_own_against_depth():
    wells = LINE | {"receivers": {"x": [30, 30, 60, 60], "z": [10, 20, 12, 22]}}
    result = trace(with_picks(wells, 0, range(4), ODD_NAME, [0.02] * 4)).path
    (axes,) = panels(result, "--what", "picks", "--against", "depth")
    assert axes.yaxis_inverted()
    assert_array_equal(points(axes, "predicted")[:, 1], [10, 20, np.nan, 12, 22, np.nan])


def test_a_section_shows_the_stations_that_have_picks_even_in_a_moving_spread():
    moving = LINE | {"receivers": {"offset": [5, 10, 15], "z": 5}}
    (axes,) = panels(trace(with_picks(moving, [0, 1], [2, 0], ODD_NAME, [0.01] * 2)).path, "--what", "model")
    assert [points(axes, kind)[:, 0].tolist() for kind in ("shot", "receiver")] == [[0, 45], [15, 50]]


def test_residuals_by_offset_and_by_station(direct):
    above, below = panels(direct, "--what", "residuals")
    offset, residual = points(above, "residuals").T
    assert_allclose(residual, np.where(offset % 10 == 0, 0.001, -0.002), atol=AIMED_TIME)
    assert points(above, "unmatched")[:, 0].tolist() == [90]
    assert above.get_title() == "18 picks, 1 with no arrival; RMS = 1.61 ms, χ² = 10.4"
    matrix, holes = below.collections
    assert_allclose(cells(matrix), [[0.001] * 8 + [np.nan], [-0.002] * 9], atol=AIMED_TIME)
    assert_allclose(matrix.get_clim(), [-0.002, 0.002], atol=AIMED_TIME)
    assert np.argwhere(cells(holes) == 1).tolist() == [[0, 8]]


def test_a_cell_shows_its_worst_pick_under_the_surveys_numbers(two_phases):
    below = panels(two_phases, "--what", "residuals")[1]
    assert_allclose(cells(below.collections[0]), [[-0.003]], atol=AIMED_TIME)
    assert [axis.get_major_formatter()(0) for axis in (below.yaxis, below.xaxis)] == ["1", "4"]


def test_many_picks_are_binned_and_none_is_lost(direct, monkeypatch):
    monkeypatch.setattr(residuals, "MOST_DOTS", 10)
    monkeypatch.setattr(residual_matrix, "MOST_COLUMNS", 3)
    above, below = panels(direct, "--what", "residuals")
    assert (np.nansum(cells(above.collections[0])), len(points(above, "unmatched"))) == (17, 1)
    assert np.argwhere(cells(below.collections[1]) == 1).tolist() == [[0, 2]]


@pytest.mark.parametrize("what", ["picks", "residuals"])
def test_picks_that_all_lack_an_arrival_are_still_drawn(what):
    result = trace(with_picks(LINE, 0, 8, ODD_NAME, [0.045])).path
    axes = panels(result, "--what", what)[0]
    assert (axes.get_title(), len(points(axes, "unmatched"))) == ("1 pick, 1 with no arrival", 1)
    assert command.main([str(result), "--what", what, "-o", "a.svg"]) == 0


def test_shots_with_no_picks_are_refused_with_those_that_have_some(direct, capsys):
    assert command.main([str(direct), "--what", "picks", "--shots", "2", "-o", "a.png"]) == 2
    assert "shots 0, 1 do" in capsys.readouterr().err


@pytest.fixture
def inverted():
    """Rays in the upper 30 m of a slope, whose velocity is linear in depth."""
    layer = {"top": {"x": [0, 100], "z": [0, 10]}, "vp": {"value": 1000, "gradient": {"z": 10}}}
    cells = {"x": evenly(0, 100, 21), "z": evenly(0, 60, 13), "of": "arrivals"}
    survey = small_survey(
        model={"x": [0, 100], "z": [0, 60], "layers": [layer]},
        shots={"x": 0, "z": [5, 15]},
        receivers={"x": 100, "z": [12, 15, 18]},
        angles=None,
        trace=None,
        output={"arrivals": {"method": "eikonal", "paths": True}, "illumination": cells},
    )
    result = trace(survey)
    with h5py.File(result.path, "r+") as file:
        history = {"rms": [0.004, 0.002, 0.0011], "chi2": [16, 4, 1.21], "unmatched": [2, 0, 0]}
        for name, values in history.items():
            file[f"inversion/{name}"] = values
        file["inversion"].attrs["target_chi2"] = 1.5
    return result


def pixel(image, values, x, z):
    left, right, bottom, top = image.get_extent()
    return values[
        int((z - top) / (bottom - top) * len(values)), int((x - left) / (right - left) * len(values.T))
    ]


def test_an_inversion_is_drawn_as_a_model_that_fades_beyond_its_rays(inverted):
    (axes,) = panels(inverted.path)
    (image,) = axes.images
    assert [pixel(image, image.get_alpha(), 50, z) for z in (20, 50)] == [1, tomogram.FADED]
    vp = np.ma.filled(image.get_array(), np.nan)
    assert_allclose([pixel(image, vp, 50, z) for z in (4.8, 5.2, 50)], [np.nan, 1052, 1500], atol=PIXEL_VP)
    assert image.get_clim()[1] < 1350  # the faded part goes on to 1600
    assert_allclose(
        [line[-1] for line in drawn_lines(axes)], [[100, 12], [100, 15], [100, 18]] * 2, atol=FLOAT32_PLACE
    )


def test_a_tomogram_takes_fewer_rays_or_none_and_a_scale(inverted):
    assert [len(drawn_lines(panels(inverted.path, "--rays", count)[0])) for count in (4, 0)] == [4, 0]
    assert panels(inverted.path, "--vlim", 900, 2000)[0].images[0].get_clim() == (900, 2000)


def test_misfit_by_iteration_with_its_target(inverted):
    left, right = panels(inverted.path, "--what", "misfit")
    assert_array_equal(left.lines[0].get_xydata(), [[0, 0.004], [1, 0.002], [2, 0.0011]])
    assert [list(line.get_ydata()) for line in right.lines] == [[16, 4, 1.21], [1.5, 1.5]]
    assert (left.get_title(), right.get_yscale()) == ("RMS from 4 ms to 1.1 ms", "log")
    assert "2 at first, 0 at last" in left.texts[0].get_text()


@pytest.mark.parametrize("what", ["tomogram", "misfit"])
def test_an_inversions_pictures_are_saved(inverted, what):
    assert command.main([str(inverted.path), "--what", what, "--title", ODD_NAME, "-o", "a.pdf"]) == 0
    assert 5000 < Path("a.pdf").stat().st_size < 500_000
