"""Draws a picture as `raytrace plot` does, and reads back what it holds."""

import numpy as np
from matplotlib.collections import LineCollection

from raytrace import result_file
from raytrace.plotting import command

ODD_NAME = r"_P $\bad$"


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
