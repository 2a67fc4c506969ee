"""Small 3-D surveys, no two of whose axes are alike."""

import numpy as np

from harness import evenly

VELOCITY, DEPTH = 2000, 600
MESH = {"x": evenly(0, 4000, 9), "y": evenly(1000, 4000, 6), "z": evenly(0, 1500, 4)}
BOX = {"x": [0, 4000], "y": [1000, 4000], "z": [0, 1500]}
GATHERS = {"seismograms": {"interval": 0.008, "duration": 1.2, "wavelet": {"ricker": 10}}}
OBLIQUE = BOX | {
    "vp": {"value": 2000, "gradient": {"x": 0.1, "y": -0.2, "z": 0.5}, "at": dict.fromkeys("xyz", 0)}
}


def oblique_speed(x, y, z):
    return 2000 + 0.1 * x - 0.2 * y + 0.5 * z


def direction(angle, azimuth):
    angle, azimuth = np.radians(np.broadcast_arrays(angle, azimuth), dtype=float)
    return np.stack([np.sin(angle) * np.sin(azimuth), np.sin(angle) * np.cos(azimuth), np.cos(angle)], -1)


def positions(result, group):
    return np.stack([result[f"{group}/{axis}"] for axis in "xyz"], -1).astype(float)


def points(array):
    return dict(zip("xyz", np.atleast_2d(array).T.tolist(), strict=True))


def flat_reflector(**sections):
    """Two shots and a patch of 4 x 3 receivers over a level interface."""
    return {
        "model": BOX
        | {"layers": [{"name": "cover", "vp": VELOCITY}, {"name": "base", "top": DEPTH, "vp": 3000}]},
        "shots": {"x": [1500, 1700], "y": [2100, 2400], "z": 0},
        "receivers": {"x": evenly(1800, 2400, 4), "y": evenly(2000, 2600, 3), "z": 0, "grid": True},
        "phases": [{"name": "P"}, {"name": "PP", "events": [{"reflect": "base"}]}],
        "angles": evenly(0, 90, 7),
        "azimuths": evenly(0, 300, 6),
        "trace": {"max_time": 1.2, "step": 0.02},
    } | sections


def every_product(**sections):
    output = GATHERS | {
        "paths": {"interval": 0.1},
        "arrivals": {"paths": True},
        "tables": MESH | {"fields": ["t", "azimuth"]},
        "illumination": dict(MESH),
        "sensitivity": dict(MESH),
    }
    return flat_reflector(output=output) | sections


def dipping(**sections):
    """Rays alone, under a top that leaves by the bottom edge and a reflector that crosses it."""
    top = {"value": 500, "gradient": {"x": 0.4, "y": 0.1}, "at": {"x": 0, "y": 1000}}
    layers = [{"name": "cover", "vp": VELOCITY}, {"name": "ramp", "top": top, "vp": 3000}]
    return {
        "model": BOX | {"layers": layers, "reflectors": [{"name": "sill", "depth": 900}]},
        "shots": {"x": [1500, 2500, 3000], "y": [2100, 2400, 3000], "z": 0},
        "angles": [20, 50],
        "azimuths": [0, 90, 200],
        "output": {"paths": {"interval": 0.1}, "illumination": dict(MESH)},
    } | sections


def first_breaks():
    """Every product of the eikonal solver, for a moving spread on a dipping top."""
    return dipping(
        receivers={"offset": {"x": [300, -500], "y": [400, -200]}, "z": {"interface": "ramp"}},
        trace={"spacing": 150},
        output={
            "paths": True,
            "arrivals": {"method": "eikonal", "paths": True},
            "tables": MESH | {"method": "eikonal"},
            "illumination": MESH | {"of": "arrivals"},
            "sensitivity": dict(MESH),
        },
    )
