"""Where a picture goes: into a figure that is sized to suit it, or into axes that the user has laid out."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import InputError
from .reader import ROUNDING


class Canvas:
    def __init__(self, place: Figure | list[Axes]) -> None:
        self.place = place
        self.panels: list[Axes] = []
        self.spare: Axes | None = None  # a blank corner, with room for a colour bar

    def add_panels(self, heights: Sequence[float], share_x: bool = True) -> list[Axes]:
        """Axes one above another. Heights are fractions of the panels' width."""
        place = self.place
        return self._take(
            stack(place, heights, share_x) if isinstance(place, Figure) else place, len(heights)
        )

    def add_rows(self, count: int, columns: int, height: float) -> list[Axes]:
        """Axes side by side, in reading order. A row's height is a fraction of its width."""
        place = self.place
        return self._take(tile(place, count, columns, height) if isinstance(place, Figure) else place, count)

    def add_map_and_sections(self, width: float, breadth: float, height: float) -> list[Axes]:
        """A map, a section along x below it, and one along y beside that. The three lengths are to scale."""
        if not isinstance(self.place, Figure):
            return self._take(self.place, 3)
        *panels, self.spare = fold_out(self.place, width, breadth, height)
        return self._take(panels, 3)

    def is_leftmost(self, axes: Axes) -> bool:
        """Whether no other panel stands to the left, to carry a vertical axis that they share."""
        left, bottom = axes.get_position().min
        corners = [panel.get_position().min for panel in self.panels]
        return not any(x < left and abs(y - bottom) < ROUNDING for x, y in corners)

    def _take(self, panels: list[Axes], count: int) -> list[Axes]:
        if len(panels) != count:
            raise InputError(f"`ax`: give as many axes as this picture has panels, which is {count}")
        self.panels = panels
        return panels


def fit_height(figure: Figure, heights: Sequence[float]) -> None:
    beside, between, above_and_below = 1.4, 0.35, 0.7  # inches that labels, colour bars and titles take
    panels = (figure.get_figwidth() - beside) * sum(heights)
    figure.set_figheight(panels + between * len(heights) + above_and_below)


def stack(figure: Figure, heights: Sequence[float], share_x: bool) -> list[Axes]:
    fit_height(figure, heights)
    grid = figure.subplots(
        len(heights), squeeze=False, sharex=share_x, gridspec_kw={"height_ratios": heights}
    )
    return list(grid[:, 0])


def tile(figure: Figure, count: int, columns: int, height: float) -> list[Axes]:
    rows = -(-count // columns)
    fit_height(figure, [height] * rows)
    grid = figure.add_gridspec(rows, columns)
    return [figure.add_subplot(grid[divmod(index, columns)]) for index in range(count)]


def fold_out(figure: Figure, width: float, breadth: float, height: float) -> list[Axes]:
    """The last axes are the blank ones beside the map."""
    beside, above_and_below = 1.5, 1.1  # inches that the labels of two columns and two rows take
    tallest = 1.3  # the panels' height over their width: about a page's
    across = max(figure.get_figwidth() - beside, 1)
    figure.set_figheight(across * min((breadth + height) / (width + breadth), tallest) + above_and_below)
    grid = figure.add_gridspec(2, 2, width_ratios=[width, breadth], height_ratios=[breadth, height])
    panels = [figure.add_subplot(grid[place]) for place in ((0, 0), (1, 0), (1, 1), (0, 1))]
    panels[-1].set_axis_off()
    return panels
