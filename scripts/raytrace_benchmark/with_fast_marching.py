"""python3 with_fast_marching.py MODULE JOB ANSWER makes tables with skfmm or eikonalfm, to second order."""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import map_coordinates

Array = NDArray[Any]
Solver = Callable[[float], Array]


def with_skfmm(vp: Array, spacing: Array) -> Solver:
    """It starts from a contour, here a small circle in which the velocity is taken to be the shot's."""
    import skfmm

    x, z = np.indices(vp.shape) * spacing[:, None, None]
    radius = 1.5 * spacing.max()

    def solve(shot_x: float) -> Array:
        distance, at_shot = np.hypot(x - shot_x, z), np.interp(shot_x, x[:, 0], vp[:, 0])
        beyond = skfmm.travel_time(distance - radius, vp, dx=spacing, order=2)
        return np.asarray(np.where(distance < radius, distance / at_shot, beyond + radius / at_shot))

    return solve


def with_eikonalfm(vp: Array, spacing: Array) -> Solver:
    """It starts only from a node."""
    import eikonalfm

    def solve(shot_x: float) -> Array:
        node = (round(shot_x / spacing[0]), 0)
        distance = eikonalfm.distance(vp.shape, spacing, node, indexing="ij")
        return np.asarray(distance * eikonalfm.factored_fast_marching(vp, node, spacing, 2))

    return solve


def main(module: str, job_file: str, answer: str) -> None:
    with np.load(job_file) as job:
        vp, extent, nodes, shots = (job[name] for name in ("vp", "extent", "nodes", "shot_x"))
    places = np.indices(nodes) * ((np.array(vp.shape) - 1) / (nodes - 1))[:, None, None]
    at_nodes = map_coordinates(vp.astype(float), places, order=1, mode="nearest")
    spacing = extent / (nodes - 1)
    if module == "skfmm":
        solve = with_skfmm(at_nodes, spacing)
    else:
        solve, shots = with_eikonalfm(at_nodes, spacing), spacing[0] * np.round(shots / spacing[0])
    start = time.perf_counter()
    times = np.array([solve(x) for x in shots], "f4")
    np.savez(answer, times=times, shot_x=shots, seconds=time.perf_counter() - start)


if __name__ == "__main__":
    main(*sys.argv[1:])
