"""Result.plot. What the pictures hold is tested with the command, in tests/cli/test_plot.py."""

import io

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import raytrace
from raytrace.plotting.pictures import PICTURES
from support import EVERYTHING, in_new_python, run


@pytest.fixture(scope="module")
def result():
    return run(EVERYTHING)


@pytest.fixture(autouse=True)
def _no_windows():
    pyplot.switch_backend("agg")
    yield
    pyplot.close("all")


def pixels(axes):
    saved = io.BytesIO()
    np.ravel(axes)[0].figure.savefig(saved, format="rgba", dpi=40)
    return np.frombuffer(saved.getvalue(), np.uint8)


@pytest.mark.parametrize("what", sorted(PICTURES.keys() - {"picks", "residuals", "misfit"}))
def test_memory_and_file_give_the_same_picture(result, what):
    before = dict(matplotlib.rcParams)
    drawn = pixels(result.plot(what))
    np.testing.assert_array_equal(drawn, pixels(run(EVERYTHING, output="out.h5").plot(what)))
    assert (drawn < 230).mean() > 0.01
    assert dict(matplotlib.rcParams) == before


def test_picks_are_the_usual_picture_of_a_result_that_has_them_and_no_paths():
    picks = {"shot": 0, "receiver": [0, 1], "phase": "P", "t": [0.051, 0.161]}
    fitted = run(
        EVERYTHING | {"picks": picks, "angles": [0, 100], "output": {"arrivals": True, "paths": False}}
    )
    assert fitted.plot().get_title() == "2 picks, 0 with no arrival; RMS = 1 ms, χ² = 1"
    assert [axes.get_xlabel() for axes in fitted.plot("residuals")] == ["Offset (m)", "Receiver"]


def test_the_users_axes_are_drawn_in_and_their_figure_keeps_its_size(result):
    figure = Figure(figsize=(5, 4))
    left, right = figure.subplots(1, 2)
    options = {"shots": np.arange(2), "phases": ["PP ✓"], "xlim": (-1e-5, 900), "reduce": None, "title": "-a"}
    assert result.plot("times", left, **options) is left
    assert (left.get_xlim(), left.get_title(), len(left.lines[0].get_xdata())) == ((-1e-5, 900), "-a", 12)
    assert (list(figure.get_size_inches()), right.has_data(), pyplot.get_fignums()) == ([5, 4], False, [])


def test_several_panels_take_and_give_a_list(result):
    assert [isinstance(panel, Axes) for panel in result.plot("fold")] == [True, True]
    panels = Figure().subplots(2)
    assert result.plot("fold", panels) == list(panels)
    assert panels[0].get_xlim() == panels[1].get_xlim()
    with pytest.raises(raytrace.InputError, match=r"`ax`.*which is 2"):
        result.plot("fold", panels[0])


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"what": "rays"}, raytrace.InputError, "^`what`.*paths"),
        ({"shots": 7}, raytrace.InputError, "^`shots` 7: the result holds shots 0 to 1"),
        ({"rays": -1}, raytrace.InputError, "^`rays`: -1 is not above 0"),
        ({"xlim": 5}, raytrace.InputError, "^`xlim`: give two numbers"),
        ({"colour": "red"}, TypeError, "colour.*colormap"),
        ({"ax": "left"}, TypeError, "matplotlib axes"),
    ],
)
def test_a_refusal_names_the_keyword_and_leaves_no_figure(result, options, error, words):
    with pytest.raises(error, match=words):
        result.plot(**options)
    assert pyplot.get_fignums() == []


def test_the_users_backend_stays():
    done = in_new_python(
        "import matplotlib, raytrace; matplotlib.use('svg')\n"
        f"raytrace.run({EVERYTHING}, 'cpu').plot(); print(matplotlib.get_backend())"
    )
    assert done.stdout == "svg\n"
