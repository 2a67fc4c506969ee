"""Surveys to draw, and ways to draw them as `raytrace plot` does and read back what they hold."""

import numpy as np
from matplotlib.collections import LineCollection

from harness import evenly, small_survey
from raytrace import result_file
from raytrace.plotting import command

ODD_NAME = r"_P $\bad$"
VELOCITY, DEPTH = 2000, 600
CELLS = {"x": evenly(0, 4000, 41), "z": evenly(0, 1500, 16)}
FLAT_REFLECTOR = small_survey(
    model={
        "x": [0, 4000],
        "z": [0, 1500],
        "layers": [{"name": "cover", "vp": VELOCITY}, {"name": "base", "top": DEPTH, "vp": 3000}],
    },
    shots={"x": evenly(1000, 2000, 6), "z": 0},
    receivers={"offset": evenly(100, 1200, 12), "z": 0},
    phases=[{"name": ODD_NAME}, {"name": "PP", "events": [{"reflect": "base"}]}],
    angles=evenly(-90, 90, 37),
    output={
        "paths": True,
        "arrivals": {"paths": True},
        "tables": CELLS,
        "illumination": CELLS,
        "seismograms": {"interval": 0.002, "duration": 1.2, "wavelet": {"ricker": 25}},
    },
)


UNDER_WATER = FLAT_REFLECTOR | {
    "model": FLAT_REFLECTOR["model"]
    | {"layers": [{"name": "water", "vp": 1500, "vs": 0}, {"name": "base", "top": DEPTH, "vp": 3000}]},
    "phases": [{"name": "P"}, {"name": "S", "wave": "S"}, {"name": "PP", "events": [{"reflect": "base"}]}],
    "output": {"paths": True, "arrivals": {"paths": True}},
}


def said(capsys, result, *flags, status=0):
    """What the command prints."""
    assert command.main([str(result.path), "--dpi", "20", "-o", "a.png", *map(str, flags)]) == status
    return capsys.readouterr().err


def panels(result, *flags):
    source, _, _, options = command.parse([str(result), "-o", "unused.png", *map(str, flags)])
    figure = command.make_figure(result_file.open(source), options)
    return figure.axes


def drawn_lines(axes):
    return [
        line for item in axes.collections if isinstance(item, LineCollection) for line in item.get_segments()
    ]


def points(axes, kind):
    """(point, x or y) of all the lines with that label."""
    return np.concatenate([line.get_xydata() for line in axes.lines if line.get_label() == f"_{kind}"])


def legend_of(axes):
    return [text.get_text() for text in axes.get_legend().get_texts()]


def cells(mesh):
    """(row, column), with NaN where nothing is drawn."""
    rows, columns, _ = mesh.get_coordinates().shape
    return np.ma.filled(mesh.get_array(), np.nan).reshape(rows - 1, columns - 1)
