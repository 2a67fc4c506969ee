"""One step of traveltime tomography on crosswell.yaml.

    raytrace run crosswell.yaml -o observed.h5
    raytrace run crosswell.yaml --set model.vp=2000 -o start.h5
    python3 crosswell_inversion.py observed.h5 start.h5 tomogram.png

The sensitivity matrix G holds each ray's length in each cell, so a change of slowness ds changes the times
by G ds. LSQR finds the smoothest ds that explains what the starting model leaves unexplained.
"""

import sys
from typing import Any

import h5py
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.linalg import lsqr

Array = NDArray[Any]

START_VELOCITY = 2000  # m/s, as set for start.h5
SMOOTHING = 5  # m: the weight of a difference between neighbouring cells


def differences(count: int) -> Any:
    return sparse.eye(count - 1, count, 1) - sparse.eye(count - 1, count)


def invert(observed: h5py.File, start: h5py.File) -> Array:
    """The velocity (x, z) in each cell."""
    if any(
        not np.array_equal(observed["arrivals"][key], start["arrivals"][key]) for key in ("shot", "receiver")
    ):
        sys.exit("the two results must hold one arrival each for the same pairs of shot and receiver")
    delays = observed["arrivals/t"][:] - start["arrivals/t"][:]

    s = start["sensitivity"]
    nx, nz = len(s["x"]), len(s["z"])
    lengths = sparse.csr_matrix((s["data"][:], s["indices"][:], s["indptr"][:]), shape=(len(delays), nx * nz))
    along_x, along_z = (
        sparse.kron(differences(nx), sparse.eye(nz)),
        sparse.kron(sparse.eye(nx), differences(nz)),
    )

    system = sparse.vstack([lengths, SMOOTHING * along_x, SMOOTHING * along_z])
    change = lsqr(system, np.pad(delays, (0, system.shape[0] - len(delays))))[0]
    print(f"rms misfit: {1e3 * np.sqrt(np.mean(delays**2)):.3f} ms before,", end=" ")
    print(f"{1e3 * np.sqrt(np.mean((delays - lengths @ change) ** 2)):.3f} ms after")
    return np.asarray(1 / (1 / START_VELOCITY + change)).reshape(nx, nz)


def draw(observed: h5py.File, x: Array, z: Array, found: Array, name: str) -> None:
    model = observed["model"]
    true = (model["x"][:], model["z"][:], model["vp"][:])
    figure = Figure(figsize=(6, 3.8), constrained_layout=True)
    panels = figure.subplots(1, 2, sharey=True)
    for axes, title, (across, down, vp) in zip(
        panels, ("True", "Recovered"), (true, (x, z, found)), strict=True
    ):
        mesh = axes.pcolormesh(across, down, vp.T, vmin=true[2].min(), vmax=true[2].max(), cmap="viridis_r")
        axes.set(title=title, xlabel="x (m)", aspect=1, xlim=true[0][[0, -1]], ylim=true[1][[-1, 0]])
    panels[0].set_ylabel("Depth (m)")
    figure.colorbar(mesh, ax=panels, label="P velocity (m/s)")
    figure.savefig(name, dpi=150)


def main(observed_name: str, start_name: str, picture_name: str) -> None:
    with h5py.File(observed_name) as observed, h5py.File(start_name) as start:
        found = invert(observed, start)
        x, z = start["sensitivity/x"][:], start["sensitivity/z"][:]
        ix, iz = np.unravel_index(found.argmin(), found.shape)
        print(f"slowest cell: {found[ix, iz]:.0f} m/s at x = {x[ix]:.0f} m, z = {z[iz]:.0f} m")
        draw(observed, x, z, found, picture_name)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
