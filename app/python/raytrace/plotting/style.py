"""Fonts, colours and labels that all the pictures share."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.lines import Line2D
from matplotlib.transforms import ScaledTranslation

from ..errors import InputError
from .options import Options

# Dark enough to stand out from a pale model, and distinct to colour-blind readers.
COLOURS = ["#1a1a1a", "#cc3311", "#0055aa", "#117733", "#aa3377", "#dd7700", "#0099aa", "#774411"]
# For picks, which lie under black curves.
BRIGHT_COLOURS = [
    *("#0077bb", "#ee7733", "#009988", "#cc3311", "#aa4499", "#999933", "#33bbee"),
    *("#ee3377", "#332288", "#ddaa33", "#117733", "#882255", "#999999", "#774411"),
]
LEGEND_ENTRIES = 16
NARROW = 4.5  # inches, as a journal's single column is
LETTERS_PER_INCH = 14  # of a legend
SWATCH_LETTERS = 6  # the room that a legend's swatch and its gaps take
TITLE_HEIGHT = 0.2  # inches
BAR_WIDTH = 0.02  # of a colour bar, as a fraction of a panel that spans the figure

SETTINGS: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.titlelocation": "left",
    "axes.linewidth": 0.6,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-5, 8),
    "xtick.major.width": 0.6,
    "ytick.major.width": 0.6,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals turn away Type 3 fonts
    "svg.fonttype": "none",  # text stays editable
    "svg.hashsalt": "raytrace",
}


@contextmanager
def for_print() -> Iterator[None]:
    """The same look whatever the user's matplotlibrc says."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(SETTINGS)
        yield


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def bright_colour(index: int) -> str:
    return BRIGHT_COLOURS[index % len(BRIGHT_COLOURS)]


def dot_size(count: int) -> float:
    """In points: the more dots, the smaller, so that they stay apart."""
    return 3 if count < 300 else 1.8 if count < 5000 else 1


def dot_look(count: int) -> dict[str, Any]:
    """The smallest dots are so many that they would swell a vector file."""
    size = dot_size(count)
    return {"markersize": size, "markeredgewidth": 0, "rasterized": size == 1}


def rounded(value: float) -> str:
    """Three digits, with no exponent for thousands."""
    return f"{value:,.0f}" if 100 <= value < 1e7 else f"{value:.3g}"


def add_grid(axes: Axes) -> None:
    axes.grid(linewidth=0.3, color="0.85")
    axes.set_axisbelow(True)


def plain(text: str) -> str:
    """A user's text, safe from mathtext and from the rule that hides legend labels that start with _."""
    text = "".join(letter if letter.isprintable() else " " for letter in text).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text


def colormap(options: Options, default: str) -> Colormap:
    name = options.colormap or default
    if name not in matplotlib.colormaps:
        raise InputError(
            f"--colormap {name}: matplotlib has no such map; try viridis, cividis, magma or gray"
        )
    return matplotlib.colormaps[name]


def colormap_under_black(options: Options, default: str, first: float, last: float) -> Colormap:
    """The default is cut to the part that black lines stand out from."""
    colours = colormap(options, default)
    return colours if options.colormap else ListedColormap(colours(np.linspace(first, last, 255)))


def add_colour_bar(
    axes: Axes, colours: ScalarMappable, label: str, columns: float = 1, **settings: Any
) -> Colorbar:
    """Of the same thickness, however many such panels would fit side by side."""
    width = BAR_WIDTH * columns
    bar = axes.figure.colorbar(
        colours, cax=axes.inset_axes((1 + width, 0, width, 1)), label=label, **settings
    )
    bar.minorticks_off()
    if bar.solids:
        bar.solids.set_rasterized(True)
    return bar


def swatch(colour: str, marker: str = "") -> Artist:
    return Line2D([], [], color=colour, marker=marker, markersize=4, linestyle="" if marker else "-")


def add_legend(axes: Axes, entries: Mapping[str, Artist], least: int = 2, titled: bool = False) -> None:
    """Above the axes, where it hides nothing."""
    if least <= len(entries) <= LEGEND_ENTRIES:
        labels = [plain(label) for label in entries]
        room = LETTERS_PER_INCH * axes.bbox.width / axes.figure.dpi  # in letters
        columns = max(1, int(room / (SWATCH_LETTERS + max(map(len, labels)))))
        place: dict[str, Any] = {"loc": "lower right", "bbox_to_anchor": (1, 1.01), "borderaxespad": 0.1}
        if titled:
            above_title = ScaledTranslation(0, TITLE_HEIGHT, axes.figure.dpi_scale_trans)
            place["bbox_transform"] = axes.transAxes + above_title
        axes.legend(
            list(entries.values()), labels, ncol=columns, handlelength=1.4, columnspacing=1.2, **place
        )


def add_side_legend(axes: Axes, entries: Sequence[tuple[str, Artist]]) -> None:
    """To the right of the axes, which leaves room above them for a title. The labels must be `plain`."""
    labels, handles = zip(*entries, strict=True)
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1.01, 1), "borderaxespad": 0}
    axes.legend(handles, labels, handlelength=1.2, handletextpad=0.5, **place)


def set_long_title(axes: Axes, text: str) -> None:
    """Over narrow axes each clause takes a line."""
    narrow = axes.bbox.width / axes.figure.dpi < NARROW
    axes.set_title(text.replace("; ", "\n") if narrow else text)
