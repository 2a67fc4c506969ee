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
        self.panels = stack(self.place, heights, share_x) if isinstance(self.place, Figure) else self.place
        if len(self.panels) != len(heights):
            raise InputError(f"`ax`: give as many axes as this picture has panels, which is {len(heights)}")
        return self.panels


def stack(figure: Figure, heights: Sequence[float], share_x: bool) -> list[Axes]:
    figure.set_figheight((figure.get_figwidth() - 1.4) * sum(heights) + 0.35 * len(heights) + 0.7)
    grid = figure.subplots(
        len(heights), squeeze=False, sharex=share_x, gridspec_kw={"height_ratios": heights}
    )
    return list(grid[:, 0])
