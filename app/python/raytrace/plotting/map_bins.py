"""The bins of a 3-D survey: a grid along its lines of stations, as in its SEG-Y export."""

from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from . import receiver_axis
from .reader import Array, Reader

MOST_BINS = 4_000_000
USUAL_MOST = 600  # along each side
LOOSE_BINS = 40  # across the points, where stations lie in no lines that would suggest a size
SKID, GAP = 0.25, 1.5  # of the usual step: less is a station beside its line, more the way to the next line
AGREEMENT = 0.8  # that of directions scattered by 10 degrees


def steps_of(points: Array) -> Array:
    """From each station to the next, as x + iy."""
    steps = np.diff(points[:, 0] + 1j * points[:, 1])
    return np.asarray(steps[steps != 0])


def line_direction(steps: Array) -> complex | None:
    """Within 45 degrees of +x; None if the stations do not lie in lines."""
    if not len(steps):
        return None
    steps = steps[np.abs(steps) <= GAP * np.median(np.abs(steps))]
    mean = np.mean((steps / np.abs(steps)) ** 4)  # the same for all four ways along a grid
    return complex(np.exp(1j * np.round(np.angle(mean) / 4, 9))) if abs(mean) > AGREEMENT else None


def natural_width(result: Reader, direction: complex) -> float | None:
    """The least usual step of the midpoint that way."""
    moves = []
    for points, share in (
        (result.receiver_points(0), 0.5),
        (result.shot_points, 1 if result.spread_moves else 0.5),
    ):
        steps = steps_of(points)
        parts = np.abs((steps / direction).real)
        if len(steps) and len(parts := parts[parts > SKID * np.median(np.abs(steps))]):
            moves.append(share * float(np.median(parts)))
    return min(moves, default=None)


@dataclass(frozen=True)
class MapBins:
    direction: complex
    edges: list[Array]  # along that direction, and across

    @staticmethod
    def around(result: Reader, x: Array, y: Array, width: float | None) -> "MapBins":
        """Bins are centred on a midpoint, so that a flat reflector's points never fall on their edges."""
        receivers = result.receiver_points(0)
        lines = None
        if not receiver_axis.is_well(*receivers.T):
            lines = line_direction(steps_of(receivers if len(receivers) > 1 else result.shot_points))
        direction = lines or 1
        places = (x + 1j * y) / direction
        anchor = complex(*(result.shot_points[0] + receivers[0])[:2] / 2) / direction
        natural = [natural_width(result, direction * turn) if lines else None for turn in (1, 1j)]
        longer = max(np.ptp(places.real), np.ptp(places.imag)) or np.ptp(result.extent["x"])
        widths = []
        for own, other in (natural, natural[::-1]):
            usual = own or other or float(f"{longer / LOOSE_BINS:.1g}")
            widths.append(width or usual * np.ceil(longer / usual / USUAL_MOST))
        if np.prod(np.ptp([places.real, places.imag], axis=1) / widths + 1) > MOST_BINS:
            raise InputError(f"--bin {width:g} makes over {MOST_BINS} bins: the points span {longer:g}")
        edges = []
        for along, centre, step in zip(
            (places.real, places.imag), (anchor.real, anchor.imag), widths, strict=True
        ):
            first, last = np.floor((np.array([along.min(), along.max()]) - centre) / step + 0.5)
            edges.append(centre + step * (np.arange(first, last + 2) - 0.5))
        return MapBins(direction, edges)

    @property
    def corners(self) -> Array:
        """(along, across), as x + iy."""
        return np.asarray((self.edges[0][:, None] + 1j * self.edges[1]) * self.direction)

    def count(self, x: Array, y: Array) -> Array:
        places = (x + 1j * y) / self.direction
        along, across = (
            np.clip(at, e[0], e[-1]) for at, e in zip((places.real, places.imag), self.edges, strict=True)
        )
        return np.asarray(np.histogram2d(along, across, self.edges)[0])
