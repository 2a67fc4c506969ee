"""The picks that go into a picture, where their stations stand, and how well they are fitted."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D

from ..errors import InputError
from . import receiver_axis, style
from .options import Options
from .reader import Array, Reader
from .selection import choose_phases, choose_shots, in_brief
from .time_unit import TimeUnit

Picks = dict[str, Array]
Legend = list[tuple[str, Artist]]

COLUMNS = ["shot", "receiver", "group", "observed", "error", "t", "residual"]
UNMATCHED_LOOK: dict[str, Any] = {
    "marker": "x",
    "color": "k",
    "markersize": 4,
    "markeredgewidth": 0.8,
    "linestyle": "",
}
CHI2 = "\N{GREEK SMALL LETTER CHI}\N{SUPERSCRIPT TWO}"


def subset(picks: Picks, kept: Array) -> Picks:
    return {name: values[kept] for name, values in picks.items()}


def read(result: Reader, options: Options) -> Picks:
    """The picks that may be of the chosen phases. A shard also lists those of shots that it did not trace."""
    result.need("residuals", "give `picks: {file: FILE}`")
    picks = {name: result[f"residuals/{name}"] for name in COLUMNS}
    groups = np.flatnonzero(result["phases/in_group"][:, choose_phases(result, options)].any(axis=1))
    picks = subset(picks, np.isin(picks["group"], groups) & np.isin(picks["shot"], result.shots))
    if len(picks["shot"]) == 0:
        raise InputError(f"{result.name} holds no pick to draw: try other --phases, or the merged result")
    return picks


def shots_of(picks: Picks) -> list[int]:
    return [int(shot) for shot in np.unique(picks["shot"])]


def of_chosen_shots(result: Reader, options: Options, picks: Picks, usual: int, most: int) -> Picks:
    """With each one's place, offset and azimuth."""
    picked = shots_of(picks)
    shots = choose_shots(result, options, usual, most, among=picked)
    if not shots:
        raise InputError(f"--shots {options.shots}: these have no picks; shots {in_brief(picked)} do")
    picks = subset(picks, np.isin(picks["shot"], shots))
    receivers = result.pair_points(picks["shot"], picks["receiver"])
    return picks | receiver_axis.pairs_of(result, result.shot_points[picks["shot"]], receivers)


def unmatched(picks: Picks) -> Array:
    return np.asarray(np.isnan(picks["t"]))


def summary(picks: Picks) -> str:
    lost = unmatched(picks)
    text = f"{len(lost):,} pick{'' if len(lost) == 1 else 's'}, {lost.sum():,} with no arrival"
    if lost.all():
        return text
    residual, error = picks["residual"][~lost], picks["error"][~lost]
    rms, chi2 = np.sqrt(np.mean(residual**2)), float(np.mean((residual / error) ** 2))
    return f"{text}; RMS = {TimeUnit.suiting(rms).text(rms)}, {CHI2} = {style.rounded(chi2)}"


def group_name(result: Reader, group: int) -> str:
    names = [result.phase_names[phase] for phase in np.flatnonzero(result["phases/in_group"][group])]
    return "\nor ".join(
        map(style.plain, names if len(names) <= 3 else [names[0], f"{len(names) - 1} others"])
    )


def phase_legend(result: Reader, picks: Picks) -> Legend:
    groups = np.unique(picks["group"])
    if not 1 < len(groups) <= style.LEGEND_ENTRIES:
        return []
    return [(group_name(result, group), style.swatch(style.bright_colour(group), "o")) for group in groups]


def unmatched_legend(picks: Picks) -> Legend:
    return [("no arrival", Line2D([], [], **UNMATCHED_LOOK))] if unmatched(picks).any() else []
