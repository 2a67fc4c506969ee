"""The sections that a picture is drawn in: a 2-D model's own, or slices of a 3-D one with a common scale."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..errors import InputError
from . import style
from .canvas import Canvas
from .options import Options
from .reader import Array, Reader, stride
from .section import TALLEST, Section, view_along, warn_out_of_view
from .slices import Map, Slice

MOST_SLICES = 6
# Where a slice across an axis goes. Asked only when needed, so that limits with no effect stay unread.
Place = Callable[[str], float]


def middle_of(result: Reader, options: Options, axis: str, group: str | None = None) -> float:
    """Of what is in view, or the group's node that is nearest to the middle of those in view."""
    low, high = np.clip(view_along(result, options, axis), *result.extent[axis])
    if not group:
        return float(low + high) / 2
    first, last = result.reach(group, axis)
    if high < first or low > last:
        warn_out_of_view(result, group, axis)
    middle = float(np.clip((first, last), low, high).mean())
    node = nearest(result[f"{group}/{axis}"], middle)
    # A narrow view may lie between two nodes.
    return node if low <= node <= high else float(np.clip(middle, first, last))


def through_middle(result: Reader, options: Options) -> Place:
    return partial(middle_of, result, options)


def through_shot(result: Reader, options: Options, shot: int, group: str | None = None) -> Place:
    """For upright slices: the shot, or as near as the group reaches; if that is out of view, the middle."""

    def place(axis: str) -> float:
        at = result.shot_points[shot]["xyz".index(axis)]
        if group:
            at = np.clip(at, *result.reach(group, axis))
        low, high = view_along(result, options, axis)
        return float(at) if axis != "z" and low <= at <= high else middle_of(result, options, axis, group)

    return place


def nearest(nodes: Array, at: float) -> float:
    return float(nodes[np.abs(nodes - at).argmin()])


def best_lit(result: Reader, options: Options) -> Place:
    """The cell at the middle of those that rays enter."""
    centre = {}
    if result.is_3d:
        hits = result.unread("illumination/hits")
        steps = [slice(None, None, stride(count, 200)) for count in hits.shape]
        lit = np.nonzero(hits[tuple(steps)])
        for axis, step, cells in zip("xyz", steps, lit, strict=True):
            if len(cells):
                centre[axis] = float(result[f"illumination/{axis}"][step][int(np.median(cells))])

    def place(axis: str) -> float:
        if axis in centre and getattr(options, f"{axis}lim") is None:
            return centre[axis]
        return middle_of(result, options, axis, "illumination")

    return place


def parse_slice(result: Reader, options: Options, text: str, through: Place) -> Slice:
    axis, given, value = (part.strip() for part in text.partition("="))
    try:
        low, high = result.extent[axis]
        asked = float(value) if given else None
    except (KeyError, ValueError):
        raise InputError(f"--slice {text}: give x, y or z, alone or as in y=1500") from None
    if asked is not None and not low <= asked <= high:
        raise InputError(f"--slice {text} misses the model, which reaches from {low:.10g} to {high:.10g}")
    return Slice(result, options, axis, through(axis) if asked is None else asked)


def sections_of(result: Reader, options: Options, through: Place, usual: str = "z,y,x") -> list[Section]:
    if not result.is_3d:
        return [Section(result, options)]
    if options.view == "map":
        return [Map(result, options)]
    planes = (usual if options.slice is None else options.slice).split(",")
    if len(planes) > MOST_SLICES:
        raise InputError(f"--slice {options.slice}: give at most {MOST_SLICES} planes")
    return [parse_slice(result, options, plane, through) for plane in planes]


def refuse_views(options: Options, picture: str) -> None:
    if options.view:
        raise InputError(f"--view is for paths and model; {picture} is drawn in slices, as with --slice z")


def lay_out(canvas: Canvas, slices: Sequence[Slice]) -> list[Axes]:
    heights = [min(one.height, 1 if one.normal == "z" else TALLEST) for one in slices]
    if [one.normal for one in slices] == ["z", "y", "x"]:
        slices[2].exaggeration = slices[1].exaggeration
        return canvas.add_map_and_sections(1, slices[0].height, slices[1].height)
    if len(slices) == 1:
        return canvas.add_panels([min(heights[0], TALLEST)])
    if len(slices) <= 3 and sum(heights) <= 1.1:
        return canvas.add_panels([height + 0.05 for height in heights], share_x=False)
    return canvas.add_rows(len(slices), 2, 0.43 * max(heights) + 0.05)


def add_common_bar(canvas: Canvas, slices: Sequence[Slice]) -> None:
    panels = canvas.panels
    bars = [bar for one in slices for bar in one.bars]
    if not bars:
        return
    (first, label, settings), scales = bars[0], [colours for colours, _, _ in bars]
    drawn = [
        colours for colours in scales if np.ma.masked_invalid(np.ma.asarray(colours.get_array())).count()
    ] or scales
    limits = np.array([colours.get_clim() for colours in drawn], float)
    if np.isfinite(limits).all():
        for colours in scales:
            colours.set_clim(limits.min(), limits.max())
    if len(panels) == 1:
        style.add_colour_bar(panels[0], first, label, max(1, slices[0].height / TALLEST), **settings)
        return
    if len(panels) == 2 and not canvas.is_leftmost(panels[1]):
        style.add_colour_bar(panels[1], first, label, 2, **settings)
        return
    if canvas.spare:
        settings = settings | {"cax": canvas.spare.inset_axes((0, 0, 0.04 + 0.01 / slices[0].height, 1))}
    else:
        settings = settings | {"ax": panels, "aspect": 30, "pad": 0.02}
    bar = panels[0].figure.colorbar(first, label=label, **settings)
    bar.minorticks_off()


def add_legend(canvas: Canvas, entries: Mapping[str, Artist], sections: Sequence[Section]) -> None:
    if canvas.spare and 1 < len(entries) <= style.LEGEND_ENTRIES:
        labels = list(map(style.plain, entries))
        canvas.spare.legend(
            list(entries.values()), labels, loc="lower right", handlelength=1.4
        ).set_in_layout(False)
    else:
        style.add_legend(canvas.panels[0], entries, titled=bool(sections[0].title))


def panels_of(canvas: Canvas, sections: Sequence[Section]) -> Iterator[tuple[Axes, Section]]:
    """Each section with its framed axes. The colour bar of slices is added when the last has been drawn."""
    slices = [section for section in sections if isinstance(section, Slice)]
    if not slices:
        yield from zip(sections[0].add_panels(canvas, len(sections)), sections, strict=True)
        return
    panels = lay_out(canvas, slices)
    for axes, one in zip(panels, slices, strict=True):
        one.frame(axes)
        axes.set_title(one.title)
        yield axes, one
    add_common_bar(canvas, slices)
