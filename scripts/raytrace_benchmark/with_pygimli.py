"""python3 with_pygimli.py PICKS ERROR ANSWER inverts a .sgt file with pyGIMLi.

The mesh and the start suit a line of some 50 m, such as Koenigsee.
"""

import sys

import numpy as np
from pygimli.physics import traveltime


def main(picks: str, error: str, answer: str) -> None:
    data = traveltime.load(picks)
    data["err"] = np.full(data.size(), float(error))
    manager = traveltime.TravelTimeManager(data)
    manager.invert(secNodes=3, paraMaxCellSize=5.0, zWeight=0.2, vTop=500, vBottom=5000)
    residuals = np.asarray(data["t"]) - np.asarray(manager.inv.response)
    np.savez(answer, residuals=residuals, iterations=len(manager.inv.chi2History) - 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
