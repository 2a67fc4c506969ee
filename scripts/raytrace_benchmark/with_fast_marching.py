"""python3 with_fast_marching.py MODULE JOB ANSWER makes tables with skfmm or eikonalfm, to second order."""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import map_coordinates

Array = NDArray[Any]
Solver = Callable[[Array], Array]


def with_skfmm(vp: Array, spacing: Array) -> Solver:
    """It starts from a contour, here a small circle or sphere in which the velocity is the shot's."""
    import skfmm

    lines = np.ix_(*(step * np.arange(count) for step, count in zip(spacing, vp.shape, strict=True)))
    radius = 1.5 * spacing.max()

    def solve(shot: Array) -> Array:
        distance = np.sqrt(sum((line - at) ** 2 for line, at in zip(lines, shot, strict=True)))
        at_shot = map_coordinates(vp, (shot / spacing)[:, None], order=1)[0]
        beyond = skfmm.travel_time(distance - radius, vp, dx=spacing, order=2)
        return np.asarray(np.where(distance < radius, distance / at_shot, beyond + radius / at_shot))

    return solve


def with_eikonalfm(vp: Array, spacing: Array) -> Solver:
    """It starts only from a node."""
    import eikonalfm

    def solve(shot: Array) -> Array:
        node = tuple(round(at) for at in shot / spacing)
        distance = eikonalfm.distance(vp.shape, spacing, node, indexing="ij")
        return np.asarray(distance * eikonalfm.factored_fast_marching(vp, node, spacing, 2))

    return solve


def main(module: str, job_file: str, answer: str) -> None:
    with np.load(job_file) as job:
        vp, extent, nodes, shots = (job[name] for name in ("vp", "extent", "nodes", "shots"))
    at_nodes = vp.astype(float)
    if vp.shape != tuple(nodes):
        places = (np.indices(nodes).T * ((np.array(vp.shape) - 1) / (nodes - 1))).T
        at_nodes = map_coordinates(at_nodes, places, order=1, mode="nearest")
    spacing = extent / (nodes - 1)
    if module == "skfmm":
        solve = with_skfmm(at_nodes, spacing)
    else:
        solve, shots = with_eikonalfm(at_nodes, spacing), spacing * np.round(shots / spacing)
    start = time.perf_counter()
    times = np.array([solve(shot) for shot in shots], "f4")
    np.savez(answer, times=times, shots=shots, seconds=time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
