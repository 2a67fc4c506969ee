"""Which shots, phases and rays go into a picture."""

import logging
import re
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from ..errors import InputError
from .options import Options
from .reader import Array, Reader

T = TypeVar("T")

NAMED_SHOTS = 8  # in a message
SEARCHED_ROWS = 1_000_000  # of /arrivals, read at a time

log = logging.getLogger("raytrace.plot")


def thin_evenly(items: Sequence[T], most: int) -> list[T]:
    """At most that many items, evenly spread, with both ends; a single one is the middle."""
    if len(items) <= most:
        return list(items)
    if most <= 1:
        return [items[len(items) // 2]] * most
    return [items[round(i * (len(items) - 1) / (most - 1))] for i in range(most)]


def thin_at_random(items: Sequence[T], most: int) -> list[T]:
    """The same for items that are rows of a grid, with which an even stride would fall into step."""
    if len(items) <= most:
        return list(items)
    return [items[i] for i in np.sort(np.random.default_rng(0).choice(len(items), most, replace=False))]


def in_brief(shots: Sequence[int]) -> str:
    return ", ".join(map(str, shots[:NAMED_SHOTS])) + (", ..." if len(shots) > NAMED_SHOTS else "")


def listed_shots(result: Reader, listing: str) -> list[int]:
    held = result.shots
    chosen: set[int] = set()
    for part in listing.split(","):
        match = re.fullmatch(r"\s*(\d{1,18})(?:\s*-\s*(\d{1,18}))?\s*", part)
        if not match:
            raise InputError(f"--shots {listing}: give numbers and ranges such as 0,5,10-20, or all")
        first, last = int(match[1]), int(match[2] or match[1])
        found = [shot for shot in range(first, min(last, held[-1]) + 1) if shot in held]
        if not found:
            steps = f" in steps of {held.step}" if held.step > 1 else ""
            raise InputError(f"--shots {part}: {result.name} holds shots {held[0]} to {held[-1]}{steps}")
        chosen.update(found)
    return sorted(chosen)


def choose_shots(
    result: Reader, options: Options, usual: int, most: int, among: Sequence[int] | None = None
) -> list[int]:
    """Those asked for, thinned to `most`; else `usual` of them, away from the ends of the line."""
    held = result.shots if among is None else among
    if not held:
        raise InputError(f"{result.name} is a shard with no shots: plot another, or the merged result")
    if options.shots is None:
        count = min(usual, len(held))
        chosen = [held[(2 * i + 1) * len(held) // (2 * count)] for i in range(count)]
        if count < len(held):
            log.info(f"drawing {count} of {len(held)} shots, as with --shots {','.join(map(str, chosen))}")
        return chosen
    asked = held if options.shots == "all" else listed_shots(result, options.shots)
    if among is not None:
        asked = sorted(set(asked) & set(among))
    chosen = thin_evenly(asked, most)
    if len(asked) > most:
        log.info(f"drawing {most} of the {len(asked)} shots, evenly spread: {in_brief(chosen)}")
    return chosen


def shot_with_arrivals(result: Reader, rows: range, phases: Sequence[int]) -> int | None:
    """One that has arrivals of these phases among these rows, and is near the middle of those that do."""
    blocks = [rows[start : start + SEARCHED_ROWS] for start in range(0, len(rows), SEARCHED_ROWS)]
    for block in sorted(blocks, key=lambda block: abs(block.start + block.stop - rows.start - rows.stop)):
        found = np.flatnonzero(np.isin(result.unread("arrivals/phase")[block.start : block.stop], phases))
        if len(found):
            return int(result.unread("arrivals/shot")[block[found[len(found) // 2]]])
    return None


def with_arrivals(result: Reader, options: Options, shots: list[int], phases: Sequence[int]) -> list[int]:
    """These shots, or another if they were the default and have no arrival of these phases."""
    own = (shot_with_arrivals(result, result.rows("arrivals", shot), phases) for shot in shots)
    if options.shots is not None or any(shot is not None for shot in own):
        return shots
    other = shot_with_arrivals(result, range(len(result.unread("arrivals/t"))), phases)
    if other is None:
        return shots
    log.info(f"that choice has no arrivals of these phases: drawing shot {other} instead")
    return [other]


def choose_phases(result: Reader, options: Options) -> list[int]:
    known = result.phase_names
    if options.phases is None:
        return list(range(len(known)))
    asked = [options.phases] if options.phases in known else options.phases.split(",")
    for name in asked:
        if name.strip() not in known:
            raise InputError(f"--phases {name}: {result.name} holds {', '.join(known)}")
    return sorted({known.index(name.strip()) for name in asked})


def sample_arrivals(
    result: Reader, options: Options, names: Sequence[str], most: int
) -> tuple[dict[str, Array], float]:
    """Columns of the chosen shots' arrivals, by default of all, and how many arrivals each row stands for."""
    if options.shots in (None, "all"):
        runs = [range(len(result.unread("arrivals/t")))]
    else:
        runs = [result.rows("arrivals", shot) for shot in choose_shots(result, options, 1, len(result.shots))]
    parts = [result.columns("arrivals", rows, names, max(1, most // len(runs))) for rows in runs]
    found = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return found, sum(map(len, runs)) / max(1, len(found["row"]))


def choose_reflections(
    result: Reader, options: Options, names: Sequence[str], most: int
) -> tuple[dict[str, Array], float]:
    """The same, for the arrivals of the chosen phases that were reflected, with `bounce_x` and `phase`."""
    found, weight = sample_arrivals(result, options, ["bounce_x", "phase", *names], most)
    kept = np.isfinite(found["bounce_x"]) & np.isin(found["phase"], choose_phases(result, options))
    if not kept.any():
        raise InputError(
            f"{result.name} holds no reflected arrival of these shots and phases: {options.what} needs a "
            "phase such as `{name: PP, events: [{reflect: LAYER}]}`"
        )
    return {name: values[kept] for name, values in found.items()}, weight


def cannot_start(result: Reader, shot: int, phase: int) -> bool:
    """Whether the phase's first wave does not exist at the shot, as S does not in water."""
    fan = result.fan(shot, phase)
    if not fan:
        return False
    status, t = result.unread("rays/status"), result.unread("rays/t")
    critical = result.codes("rays/status")["critical"]
    # The first ray nearly always settles it, which spares reading the fan.
    return all(
        ((status[fan.start : stop] == critical) & (t[fan.start : stop] == 0)).all()
        for stop in (fan.start + 1, fan.stop)
    )


def explain_no_start(result: Reader, fans: Sequence[tuple[int, int]]) -> str:
    """For fans that `cannot_start`."""
    names = ", ".join(result.phase_names[phase] for phase in sorted({phase for _, phase in fans}))
    shots = sorted({shot for shot, _ in fans})
    where = f"shot {shots[0]}" if len(shots) == 1 else f"{len(shots)} of these shots"
    return f"no ray of {names} leaves {where}, where its wave does not exist (a fluid has no S wave)"


def refuse_if_none_starts(result: Reader, fans: Sequence[tuple[int, int]]) -> None:
    if all(cannot_start(result, *fan) for fan in fans):
        raise InputError(f"{explain_no_start(result, fans)}: try other --shots or --phases")
