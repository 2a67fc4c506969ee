"""Which shots and receivers a picture marks, and how."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .reader import Array, Reader
from .selection import thin_evenly

SHOT_COLOUR, RECEIVER_COLOUR = "#cc3311", "#0055aa"
MOST_STARS = 50
STAR: dict[str, Any] = {"marker": "*", "ms": 9, "mfc": "#ee3322", "mec": "k", "mew": 0.4}


def receivers(result: Reader, shots: Sequence[int]) -> list[Array]:
    """A moving spread is shown for a few of these shots. Else picks say which receivers count."""
    if "residuals" in result and not (result.spread_moves and shots):
        return [np.unique(result.pair_points(result["residuals/shot"], result["residuals/receiver"]), axis=0)]
    if "receivers/z" not in result:
        return []
    return [result.receiver_points(shot) for shot in (thin_evenly(shots, 5) if result.spread_moves else [0])]


def marks(result: Reader, shots: Sequence[int]) -> Iterator[tuple[Array, dict[str, Any]]]:
    """Points and their look: receivers as triangles, these shots as stars, and the others as dots."""
    for points in receivers(result, shots):
        yield points, {"marker": "v", "ms": 3, "mfc": RECEIVER_COLOUR, "mew": 0, "label": "_receiver"}
    # A file of picks may call every sensor both a shot and a receiver.
    used = np.unique(result["residuals/shot"]) if "residuals" in result else slice(None)
    yield result.shot_points[used], {"marker": "o", "ms": 2, "mfc": SHOT_COLOUR, "mew": 0, "label": "_shot"}
    if len(shots) <= MOST_STARS:
        yield result.shot_points[list(shots)], STAR


def draw_over_area(axes: Any, places: Array, look: dict[str, Any]) -> None:
    """Thinning would break the pattern of a patch, so many stations get small marks instead."""
    shrink = 1 if look is STAR else float(np.clip(np.sqrt(200 / max(len(places), 1)), 0.3, 1))
    look = look | {"ms": shrink * look["ms"], "rasterized": len(places) > 2000}
    axes.plot(*places.T, linestyle="", clip_on=False, in_layout=False, zorder=5, **look)
