"""Rays over the model: the fan of take-off angles, or the rays that reach receivers."""

from collections.abc import Sequence
from itertools import product

from matplotlib.artist import Artist

from ..errors import InputError
from . import perspective, sheet, style, wavefronts
from .canvas import Canvas
from .options import Options
from .reader import PATHS_OF, Array, Reader
from .selection import (
    cannot_start,
    choose_phases,
    choose_shots,
    explain_no_start,
    log,
    refuse_if_none_starts,
    thin_at_random,
    thin_evenly,
    with_arrivals,
)
from .slices import Slice

MOST_SAMPLES = 2_000_000
FAR = 0.2  # the opacity of rays away from a slice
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


def share_out(sizes: Sequence[int], most: int) -> list[int]:
    """How many rays of each fan to draw: in proportion, but one of even the smallest while `most` allows."""
    total = sum(sizes)
    shares = [max(1, size * min(most, total) // total) if size else 0 for size in sizes]
    for _ in range(sum(shares) - most):
        shares[max(reversed(range(len(shares))), key=shares.__getitem__)] -= 1
    return shares


def read(result: Reader, options: Options, table: str, fans: list[tuple[int, int]]) -> list[list[Array]]:
    """The thinned paths of each (shot, phase)."""
    absent = [fan for fan in fans if cannot_start(result, *fan)]
    every = [[] if fan in absent else rows_of(result, table, *fan) for fan in fans]
    total = sum(map(len, every))
    if total == 0 and table == "arrivals":
        refuse_if_none_starts(result, fans)
        fan_too = ", or --of rays" if "paths" in result else ""
        raise InputError(f"these shots and phases have no arrivals: try other --shots or --phases{fan_too}")
    if absent:
        result.warn(explain_no_start(result, absent))
    thin = thin_at_random if result.is_3d else thin_evenly
    shares = share_out([len(rows) for rows in every], options.rays)
    chosen = [thin(rows, share) for rows, share in zip(every, shares, strict=True)]
    if total > options.rays:
        log.info(f"drawing {sum(map(len, chosen))} of their {total} rays; --rays draws more")
    return [result.paths(table, rows, list(result.axes), MOST_SAMPLES // len(fans)) for rows in chosen]


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    if options.rays == 0:
        raise InputError("--rays 0 leaves no path to draw: give more, or choose --what model")
    table = choose_table(result, options)
    if options.wavefronts and result.is_3d:
        raise InputError("--wavefronts is for a 2-D result: in 3-D, the contours of --what tables show them")
    for field in result.axes:
        result.need(
            f"{PATHS_OF[table]}/{field}", f"list {', '.join(result.axes[:-1])} and z in `output.paths.fields`"
        )
    phases = choose_phases(result, options)
    sparse = len(phases) == 1 and not options.wavefronts and not result.is_3d
    most = max(1, options.rays // len(phases))  # so that each shot can show each phase
    shots = choose_shots(result, options, usual=min(3 if sparse else 1, most), most=most)
    if table == "arrivals":
        shots = with_arrivals(result, options, shots, phases)
    fans = list(product(shots, phases))
    paths = read(result, options, table, fans)

    width = 0.6 if sum(map(len, paths)) < 150 else 0.35
    by_shot = len(phases) == 1 and len(shots) <= len(style.COLOURS)
    legend: dict[str, Artist] = {}
    drawn: list[perspective.Fan] = []
    for (shot, phase), fan in zip(fans, paths, strict=True):
        colour = style.colour(shots.index(shot) if by_shot else phase)
        drawn.append((fan, {"colors": colour, "linewidths": width}))
        if fan:
            legend[f"shot {shot}" if by_shot else result.phase_names[phase]] = style.swatch(colour)
    if result.is_3d and options.view != "map" and options.slice is None:
        perspective.draw(canvas, result, options, drawn, shots, legend)
        return

    sections = sheet.sections_of(result, options, sheet.through_shot(result, options, shots[len(shots) // 2]))
    for axes, section in sheet.panels_of(canvas, sections):
        section.draw_velocity(axes)
        for lines, look in drawn:
            section.draw_paths(axes, lines, FAR, **look)
        if options.wavefronts:
            wavefronts.draw(axes, result, fans, options.wavefronts)
        if isinstance(section, Slice):
            section.marks_all = True  # as the rays are projected
        section.draw_stations(axes, shots)
    if options.slice:
        log.info("rays are projected onto each slice, and are pale away from it")
    sheet.add_legend(canvas, legend, sections)
