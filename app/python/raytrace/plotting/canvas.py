"""Where a picture goes: into a figure that is sized to suit it, or into axes that the user has laid out."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..errors import InputError


class Canvas:
    def __init__(self, place: Figure | list[Axes]) -> None:
        self.place = place
        self.panels: list[Axes] = []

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

    def add_map_and_sections(self, map_height: float, heights: Sequence[float]) -> list[Axes]:
        """A map with sections in a column to its right. Each height is a fraction of the panel's width."""
        place, count = self.place, 1 + len(heights)
        return self._take(flank(place, map_height, heights) if isinstance(place, Figure) else place, count)

    def is_leftmost(self, axes: Axes) -> bool:
        """Whether no other panel stands to the left, to carry a vertical axis that they share."""
        left, bottom = axes.get_position().min
        corners = [panel.get_position().min for panel in self.panels]
        return not any(x < left and abs(y - bottom) < 1e-6 for x, y in corners)

    def _take(self, panels: list[Axes], count: int) -> list[Axes]:
        if len(panels) != count:
            raise InputError(f"`ax`: give as many axes as this picture has panels, which is {count}")
        self.panels = panels
        return panels


def fit_height(figure: Figure, heights: Sequence[float]) -> None:
    figure.set_figheight((figure.get_figwidth() - 1.4) * sum(heights) + 0.35 * len(heights) + 0.7)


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


def flank(figure: Figure, map_height: float, heights: Sequence[float]) -> list[Axes]:
    """The map gets the share of the width that makes it as tall as the column, within reason."""
    width = figure.get_figwidth() - 2.3  # inches, less the labels of two columns and a colour bar
    between = 0.75 * (len(heights) - 1) / max(width, 1)  # a section's labels and the next one's title
    share = min(max((sum(heights) + between) / (map_height + sum(heights)), 0.35), 0.6)
    tallest = max(share * map_height, (1 - share) * sum(heights) + between)
    figure.set_figheight(max(width, 1) * min(tallest, 1.2) + 0.85)
    grid = figure.add_gridspec(len(heights), 2, width_ratios=[share, 1 - share], height_ratios=heights)
    return [figure.add_subplot(place) for place in (grid[:, 0], *(grid[i, 1] for i in range(len(heights))))]
