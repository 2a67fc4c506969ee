"""Traveltime tables: contours of time over the model, or another field in colour."""

from itertools import product

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.ticker import MaxNLocator

from ..errors import InputError
from . import sheet, style
from .canvas import Canvas
from .options import Options
from .reader import Array, Reader
from .section import Section, window
from .selection import choose_phases, choose_shots, log

MOST_PANELS = 6
MOST_CONTOURS = 500
LABELS = {
    "t": "Time",
    "angle": "Take-off angle",
    "azimuth": "Take-off azimuth",
    "spreading": "Spreading",
    "amplitude": "Amplitude",
    "kmah": "Caustics",
    "count": "Arrivals",
}


def choose_dataset(result: Reader, options: Options) -> str:
    field = options.field or "t"
    if field not in LABELS:
        raise InputError(f"--field {field}: tables have {', '.join(LABELS)}")
    if field == "count":
        result.need("tables/count", "choose another --field, or give the tables `method: rays`")
        return "tables/count"
    keep = options.keep or ("first" if "tables/first" in result else "strongest")
    result.need(f"tables/{keep}", f"add {keep} to `output.tables.keep`")
    result.need(f"tables/{keep}/{field}", f"choose another --field, or add {field} to `output.tables.fields`")
    return f"tables/{keep}/{field}"


def label_of(result: Reader, name: str) -> str:
    units = result.units(name)
    return LABELS[name.split("/")[-1]] + ("" if units in ("", "1") else f" ({units})")


def contour_levels(times: Array, interval: float | None) -> Array:
    low, high = float(np.nanmin(times)), float(np.nanmax(times))
    if interval is None:
        return np.asarray(MaxNLocator(20, steps=[1, 2, 5, 10]).tick_values(low, high))
    if (high - low) / interval > MOST_CONTOURS:
        raise InputError(
            f"--contours {interval:g} makes over {MOST_CONTOURS} of them: times reach {high:.3g} s"
        )
    return interval * np.arange(np.floor(low / interval), np.ceil(high / interval) + 1)


def draw_contours(
    axes: Axes, section: Section, name: str, at: tuple[int, int], interval: float | None
) -> None:
    """Dashed where the time was filled in, not traced."""
    result = section.result
    x, z = section.nodes("tables")
    across, down = window(x, section.x), window(z, section.z)
    times = section.grid(name, at, across, down)
    if min(times.shape) < 2:
        raise InputError(f"--slice: the tables have a single line of nodes at {section.title}; give another")
    if np.isnan(times).all():
        log.info("a table is empty here: no ray of its phase reaches these nodes")
        return
    levels = contour_levels(times, interval)
    filled = np.zeros(times.shape, bool)
    if "tables/count" in result:
        filled = np.isfinite(times) & (section.grid("tables/count", at, across, down) == 0)
    for shown, dashes in ((~filled, "solid"), (filled, "dashed")):
        values = np.ma.masked_where(~shown | np.isnan(times), times).T
        if values.count():
            lines = axes.contour(
                x[across], z[down], values, levels, colors="k", linewidths=0.6, linestyles=dashes
            )
            labels = axes.clabel(lines, list(lines.levels)[::2], fmt="%g s", fontsize=6.5, inline_spacing=2)
            for label in labels:
                label.set_visible(bool(section.shows(*np.array(label.get_position()))))


def draw_amplitudes(axes: Axes, section: Section, name: str, at: tuple[int, int]) -> None:
    mesh = section.draw_nodes(axes, name, at, cmap=style.colormap(section.options, "viridis"))
    drawn: Array = np.ma.asarray(mesh.get_array()).filled(np.nan)
    values = drawn[drawn > 0]
    # Amplitudes grow without bound at the shot and at caustics, which must not stretch the scale.
    low, high = np.percentile(values, [1, 99.5]) if len(values) else (0.1, 1)
    mesh.set_norm(LogNorm(low, max(high, 10 * low)))
    # A logarithmic scale would leave 0 blank, like a node with no arrival.
    mesh.set_array(np.where(drawn == 0, low, drawn))
    section.add_bar(axes, mesh, label_of(section.result, name))
    section.draw_interfaces(axes)


def draw_profiles(canvas: Canvas, result: Reader, name: str, tables: dict[str, tuple[int, int]]) -> None:
    """A table with one row or column has no contours."""
    along = max(result.axes[::-1], key=lambda axis: len(result[f"tables/{axis}"]))
    nodes = result[f"tables/{along}"]
    (axes,) = canvas.add_panels([0.55])
    for index, at in enumerate(tables.values()):
        axes.plot(
            nodes, result.unread(name)[at].ravel(), ".-", color=style.colour(index), ms=2, linewidth=0.7
        )
    axes.set(
        xlabel=f"{'Depth' if along == 'z' else along} ({result.length_unit})", ylabel=label_of(result, name)
    )
    if name.endswith("/amplitude"):
        axes.set_yscale("log", nonpositive="clip")
    style.add_legend(axes, {title: style.swatch(style.colour(i)) for i, title in enumerate(tables)})


def sections_for(result: Reader, options: Options, shot: int, alone: bool) -> list[Section]:
    through = sheet.through_shot(result, options, shot, "tables")
    if not result.is_3d:
        return sheet.sections_of(result, options, through)
    flat = [axis for axis in "xyz" if len(result[f"tables/{axis}"]) == 1]
    return sheet.sections_of(result, options, through, flat[0] if flat else "z,y,x" if alone else "y")


def common_interval(panels: list[tuple[Section, tuple[int, int]]], name: str) -> float | None:
    """Between contours, so that those of crossing slices meet."""
    spans = []
    for section, at in panels:
        x, z = section.nodes("tables")
        times = section.grid(name, at, window(x, section.x), window(z, section.z))
        spans += [np.ptp(times[np.isfinite(times)])] if np.isfinite(times).any() else []
    if not any(spans):
        return None
    count = 20 if len(panels) == 1 else 14
    return float(np.diff(MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(0, max(spans)))[0])


def draw_field(axes: Axes, section: Section, name: str, at: tuple[int, int]) -> None:
    circular = name.endswith("/azimuth")
    colours = style.colormap(section.options, "twilight" if circular else "viridis")
    mesh = section.draw_nodes(axes, name, at, cmap=colours, clim=(0, 360) if circular else None)
    ticks = range(0, 361, 90) if circular else MaxNLocator(5, integer=name.endswith(("count", "kmah")))
    section.add_bar(axes, mesh, label_of(section.result, name), ticks=ticks)
    section.draw_interfaces(axes)


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    result.need("tables", "put `tables: {x: ..., z: ...}` under `output`")
    sheet.refuse_views(options, "a table")
    name = choose_dataset(result, options)
    pairs = list(product(choose_shots(result, options, 1, MOST_PANELS), choose_phases(result, options)))
    if len(pairs) > MOST_PANELS:
        log.info(
            f"drawing the first {MOST_PANELS} of {len(pairs)} tables; --shots and --phases choose others"
        )
    tables = {
        f"Shot {shot}, {result.phase_names[phase]}": (result.shots.index(shot), phase)
        for shot, phase in pairs[:MOST_PANELS]
    }
    if sum(count > 1 for count in result.unread(name).shape[2:]) < 2:
        draw_profiles(canvas, result, name, tables)
        return

    panels = [
        (section, at, title)
        for title, at in tables.items()
        for section in sections_for(result, options, result.shots[at[0]], len(tables) == 1)
    ]
    if len(panels) > MOST_PANELS:
        log.info(
            f"drawing the first {MOST_PANELS} of {len(panels)} slices; --shots and --phases choose others"
        )
    panels = panels[:MOST_PANELS]
    contoured = name.endswith("/t")
    interval = options.contours if contoured else None
    if result.is_3d and contoured and not interval:
        interval = common_interval([panel[:2] for panel in panels], name)
    framed = sheet.panels_of(canvas, [panel[0] for panel in panels])
    for (axes, section), (_, at, title) in zip(framed, panels, strict=True):
        section.warn_if_blind_to("tables")
        if contoured:
            section.draw_velocity(axes)
            draw_contours(axes, section, name, at, interval)
        else:
            (draw_amplitudes if name.endswith("/amplitude") else draw_field)(axes, section, name, at)
        section.draw_stations(axes, [result.shots[at[0]]])
        axes.set_title("; ".join(filter(None, [style.plain(title), section.title.replace("Depth", "depth")])))
