"""Rays over the model: the fan of take-off angles, or the rays that reach receivers."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from itertools import islice, product

import numpy as np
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
    in_brief,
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

ShotPhase = tuple[int, int]
Rows = Callable[[int, int], Sequence[int]]  # of a shot and a phase


def choose_table(result: Reader, options: Options) -> str:
    if options.of == "arrivals" or (options.of is None and "arrival_paths" in result):
        result.need("arrival_paths", "put `arrivals: {paths: true}` under `output`")
        return "arrivals"
    result.need("paths", "choose another --what, or put `paths: true` under `output`")
    return "rays"


def rows_of(result: Reader, table: str, shot: int, phase: int) -> Sequence[int]:
    if cannot_start(result, shot, phase):
        return []
    if table == "rays":
        return result.fan(shot, phase)
    found = result.columns(table, result.rows(table, shot), ["phase", "angle"], MOST_ARRIVALS)
    # Thinned in the order of take-off, every branch keeps its share.
    order = found["angle"].argsort()
    return [int(row) for row in found["row"][order][found["phase"][order] == phase]]


def thin_shots(shots: list[int], phases: Sequence[int], rows: Rows, most: int) -> list[int]:
    """No more than can have a ray each. The rest are read only to replace those that have none."""
    if len(shots) <= most:
        return shots
    spread = thin_evenly(shots, most)
    in_turn = dict.fromkeys(spread + np.random.default_rng(0).permutation(shots).tolist())
    with_rays = (shot for shot in in_turn if any(rows(shot, phase) for phase in phases))
    chosen = sorted(islice(with_rays, most)) or spread
    log.info(f"drawing {len(chosen)} of the {len(shots)} shots ({in_brief(chosen)}), as --rays is {most}")
    return chosen


def first_rays(fans: Sequence[ShotPhase], most: int) -> set[ShotPhase]:
    """The fans that get a ray: the shots take turns, and each takes its phase that is least shown."""
    waiting: dict[int, list[int]] = {}
    for shot, phase in fans:
        waiting.setdefault(shot, []).append(phase)
    chosen: set[ShotPhase] = set()
    shown: Counter[int] = Counter()
    while turn := thin_evenly([shot for shot in waiting if waiting[shot]], most - len(chosen)):
        for shot in turn:
            phase = min(waiting[shot], key=shown.__getitem__)
            waiting[shot].remove(phase)
            shown[phase] += 1
            chosen.add((shot, phase))
    return chosen


def share_out(sizes: Mapping[ShotPhase, int], most: int) -> list[int]:
    """How many rays of each fan to draw: one of each while `most` allows, and the rest in proportion."""
    first = first_rays([fan for fan in sizes if sizes[fan]], most)
    ones = np.array([fan in first for fan in sizes], int)
    others = np.cumsum([0, *(list(sizes.values()) - ones)])
    # Rounding the running sum, and not each share, loses no ray.
    dealt = others * min(most - len(first), int(others[-1])) // max(1, others[-1])
    return [int(share) for share in ones + np.diff(dealt)]


def read(
    result: Reader, options: Options, table: str, fans: list[ShotPhase], rows: Rows
) -> list[list[Array]]:
    """The thinned paths of each fan."""
    sizes = {fan: len(rows(*fan)) for fan in fans}
    total = sum(sizes.values())
    if total == 0 and table == "arrivals":
        refuse_if_none_starts(result, fans)
        fan_too = ", or --of rays" if "paths" in result else ""
        raise InputError(f"these shots and phases have no arrivals: try other --shots or --phases{fan_too}")
    if absent := [fan for fan in fans if not sizes[fan] and cannot_start(result, *fan)]:
        result.warn(explain_no_start(result, absent))
    thin = thin_at_random if result.is_3d else thin_evenly
    shares = share_out(sizes, options.rays)
    if total > options.rays:
        log.info(f"drawing {options.rays} of their {total} rays; --rays draws more")
    samples = MOST_SAMPLES // max(1, sum(shares))  # of a ray
    return [
        result.paths(table, thin(rows(*fan), share), list(result.axes), samples * share)
        for fan, share in zip(fans, shares, strict=True)
    ]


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
    usual = min(3 if sparse else 1, options.rays)
    shots = choose_shots(result, options, usual, most=len(result.shots))
    if table == "arrivals":
        shots = with_arrivals(result, options, shots, phases)
    rows = cache(partial(rows_of, result, table))
    shots = thin_shots(shots, phases, rows, options.rays)
    fans = list(product(shots, phases))
    paths = read(result, options, table, fans, rows)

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
