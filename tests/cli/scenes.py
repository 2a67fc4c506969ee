"""Short ways to write the parts of a survey."""

from pathlib import Path

import numpy as np


def box(vp=2000, x=(0, 2000), z=(0, 1000), **more):
    return {"x": list(x), "z": list(z), "vp": vp, **more}


def layered(*layers, x=(-5000, 5000), z=(0, 2500)):
    return {"x": list(x), "z": list(z), "layers": list(layers)}


def graded(value, gradient, **more):
    return {"value": value, "gradient": {"z": gradient}, **more}


def parabola(depth, curvature, reach=5000):
    """A top at depth + curvature x^2 / 2, which a spline through three nodes is."""
    return {"x": [-reach, 0, reach], "z": [depth + curvature * x**2 / 2 for x in (-reach, 0, reach)]}


def points(x, z):
    return {"x": np.asarray(x).tolist(), "z": np.asarray(z).tolist()}


def broken_line(x, z):
    return points(x, z) | {"shape": "linear"}


def phase(*events, wave="P", name="one"):
    return {"name": name, "wave": wave} | ({"events": list(events)} if events else {})


def job(model, shots=None, **sections):
    """A survey for arrivals, from one shot at the origin unless told otherwise."""
    defaults = {"trace": {"max_time": 8, "step": 0.004}, "output": {"arrivals": {"keep": "all"}}}
    return {"model": model, "shots": shots or points(0, 0)} | defaults | sections


def rayinvr_model(layers, bottom):
    """Writes v.in. Each layer is its top, upper velocity and lower velocity; each of those is {x: value}."""

    def group(number, nodes):
        return [
            f"{number:2d} " + "".join(f"{x:7.2f}" for x in nodes),
            " 0 " + "".join(f"{value:7.2f}" for value in nodes.values()),
            "   " + f"{0:7d}" * len(nodes),
        ]

    lines = [line for i, layer in enumerate(layers) for nodes in layer for line in group(i + 1, nodes)]
    Path("v.in").write_text("\n".join(lines + group(len(layers) + 1, bottom)[:2]) + "\n")
    return {"file": "v.in", "format": "rayinvr"}
