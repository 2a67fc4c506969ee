"""Traveltime against offset, x or depth, coloured by phase or branch."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
from matplotlib.artist import Artist

from ..errors import InputError
from . import receiver_axis, style
from .canvas import Canvas
from .options import Options
from .reader import Array, Reader
from .selection import choose_phases, choose_shots, refuse_if_none_starts, with_arrivals

MOST_POINTS = 200_000
MOST_SHOTS = 200
EDGES = [["top"], ["bottom"], ["left", "right", "front", "back"]]  # statuses of rays, the preferred first

Points = dict[str, Array]


def arrivals_of(result: Reader, shot: int, most: int) -> Points:
    found = result.columns(
        "arrivals", result.rows("arrivals", shot), ["t", "phase", "kmah", "receiver"], most
    )
    return found | {"end": result.receiver_points(shot)[found["receiver"]]}


def ray_ends_of(result: Reader, shot: int, phases: Sequence[int], most: int) -> Points:
    """Rays of these phases that came back to the top or, where none did, that left by another edge."""
    found = result.columns("rays", result.rows("rays", shot), ["t", "phase", "status", *result.axes], most)
    found["end"] = np.column_stack([found["x"], found.get("y", 0 * found["x"]), found["z"]])
    code = result.codes("rays/status")
    wanted = np.isin(found["phase"], phases) & (found["t"] > 0)
    for edges in EDGES:
        kept = np.isin(found["status"], [code[edge] for edge in edges if edge in code]) & wanted
        if kept.any():
            break
    return {name: values[kept] for name, values in found.items()} | {"kmah": np.zeros(kept.sum(), int)}


def has_points(result: Reader) -> bool:
    """Whether any shot has something to draw when --of is not given."""
    if "arrivals" in result:
        return len(result.unread("arrivals/t")) > 0
    return any(result.rays_ended(edge) for edges in EDGES for edge in edges)


def read(result: Reader, options: Options) -> Points:
    of_arrivals = options.of == "arrivals" or (options.of is None and "arrivals" in result)
    if of_arrivals:
        result.need("arrivals", "give `receivers`, put `arrivals: true` under `output`")
    elif not result.has_fan:
        instead = "leave out --of rays" if "arrivals" in result else "choose another --what"
        raise InputError(
            f"{result.name} holds no fan of rays, as `method: eikonal` traces none: {instead}, "
            "or give `angles` and run the survey again"
        )
    elif options.against == "receiver":
        raise InputError("--against receiver needs arrivals, and these are the ends of rays: choose another")
    shots = choose_shots(result, options, usual=1, most=MOST_SHOTS)
    phases, most = choose_phases(result, options), MOST_POINTS // len(shots)
    if of_arrivals:
        shots = with_arrivals(result, options, shots, phases)
    parts = []
    for shot in shots:
        part = arrivals_of(result, shot, most) if of_arrivals else ray_ends_of(result, shot, phases, most)
        parts.append(part | receiver_axis.pairs_of(result, result.shot_points[shot], part["end"]))
    points = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    kept = np.isin(points["phase"], phases)
    if not kept.any():
        refuse_if_none_starts(result, list(product(shots, phases)))
        goal = "a receiver" if of_arrivals else "an edge"
        longer = ", or a longer `trace.max_time`" if result.rays_ended("max_time") else ""
        raise InputError(f"no ray reaches {goal}: try other --shots or --phases{longer}")
    return {name: values[kept] for name, values in points.items()}


def branches(result: Reader, points: Points) -> Iterator[tuple[str, str, str, Array]]:
    """Label, colour, marker and members. A new branch starts at each caustic; a cusp's has a kmah of -1."""
    phases = np.unique(points["phase"])
    caustics = np.clip(points["kmah"], -1, 3)
    for phase in phases:
        for count in np.unique(caustics[points["phase"] == phase]):
            passed = ["", ", 1 caustic", ", 2 caustics", ", 3 or more caustics", ", reverse branch"][count]
            members = (points["phase"] == phase) & (caustics == count)
            colour = style.colour(phase if len(phases) > 1 else count % 5)
            yield result.phase_names[phase] + passed, colour, "o^sDv"[count], members


def draw(canvas: Canvas, result: Reader, options: Options) -> None:
    points = read(result, options)
    against = receiver_axis.choose(options, points)
    place = receiver_axis.position(against, points)
    time = points["t"] - receiver_axis.delay(options, points["offset"])

    (axes,) = canvas.add_panels([0.55])
    legend: dict[str, Artist] = {}
    look = style.dot_look(len(time))
    for label, colour, marker, members in branches(result, points):
        pair = (time[members], place[members]) if against == "depth" else (place[members], time[members])
        axes.plot(*pair, marker, color=colour, **look)
        legend[label] = style.swatch(colour, marker)
    receiver_axis.frame(axes, result, options, against)
    style.add_legend(axes, legend)
