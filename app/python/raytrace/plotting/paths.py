"""Rays over the model: the fan of take-off angles, or the rays that reach receivers."""

from collections.abc import Sequence
from itertools import product

from matplotlib.artist import Artist
from matplotlib.collections import LineCollection

from ..errors import InputError
from . import style, wavefronts
from .canvas import Canvas
from .options import Options
from .reader import Array, Reader
from .section import Section
from .selection import choose_phases, choose_shots, log, spread

MOST_SAMPLES = 2_000_000
MOST_ARRIVALS = 100_000  # of one shot, looked through for the rays to draw


def choose_table(result: Reader, options: Options) -> str:
    if options.of == "arrivals" or (options.of is None and "arrival_paths" in result):
        result.need("arrival_paths", "put `arrivals: {paths: true}` under `output`")
        return "arrivals"
    result.need("paths", "choose another --what, or put `paths: true` under `output`")
    return "rays"


def rows_of(result: Reader, table: str, shot: int, phase: int) -> Sequence[int]:
    if table == "rays":
        return result.fan(shot, phase)
    found = result.columns(table, result.rows(table, shot), ["phase", "angle"], MOST_ARRIVALS)
    # Thinned in the order of take-off, every branch keeps its share.
    order = found["angle"].argsort()
    return [int(row) for row in found["row"][order][found["phase"][order] == phase]]


def read(result: Reader, options: Options, table: str, fans: list[tuple[int, int]]) -> list[list[Array]]:
    """The thinned paths of each (shot, phase)."""
    every = [rows_of(result, table, *fan) for fan in fans]
    total = sum(map(len, every))
    if total == 0:
        raise InputError(
            "these shots and phases have no arrivals: try other --shots or --phases, or --of rays"
        )
    chosen = [spread(rows, len(rows) * options.rays // total) for rows in every]
    if total > options.rays:
        log.info(f"drawing {sum(map(len, chosen))} of their {total} rays; --rays draws more")
    return [result.paths(table, rows, ["x", "z"], MOST_SAMPLES // len(fans)) for rows in chosen]


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    if options.rays == 0:
        raise InputError("--rays 0 leaves no path to draw: give more, or choose --what model")
    table = choose_table(result, options)
    for field in "xz":
        group = "paths" if table == "rays" else "arrival_paths"
        result.need(f"{group}/{field}", "list x and z in `output.paths.fields`")
    phases = choose_phases(result, options)
    sparse = len(phases) == 1 and not options.wavefronts
    shots = choose_shots(result, options, usual=3 if sparse else 1, most=options.rays)
    fans = list(product(shots, phases))
    paths = read(result, options, table, fans)

    section = Section(result, options)
    (axes,) = section.add_panels(canvas)
    section.draw_velocity(axes)
    width = 0.6 if sum(map(len, paths)) < 150 else 0.35
    by_shot = len(phases) == 1 and len(shots) <= len(style.COLOURS)
    legend: dict[str, Artist] = {}
    for (shot, phase), fan in zip(fans, paths, strict=True):
        colour = style.colour(shots.index(shot) if by_shot else phase)
        axes.add_collection(LineCollection(fan, colors=colour, linewidths=width), autolim=False)
        if fan:
            legend[f"shot {shot}" if by_shot else result.phase_names[phase]] = style.swatch(colour)
    if options.wavefronts:
        wavefronts.draw(axes, result, fans, options.wavefronts)
    section.draw_stations(axes, shots)
    style.add_legend(axes, legend)
