"""A short line, picks for it, and their residuals."""

from pathlib import Path

import h5py

from theory import delay_time

BOX = {"x": [0, 1000], "z": [0, 400], "vp": 2000}
LINE = {
    "model": BOX,
    "shots": {"x": [0, 500], "z": 0, "name": ["A", "B"]},
    "receivers": {"x": [100, 500, 900], "z": 0, "name": ["near", "mid", "far"]},
}
TWO_LAYERS = {
    "x": [0, 1000],
    "z": [0, 400],
    "layers": [{"name": "cover", "vp": 2000}, {"name": "rock", "top": 100, "vp": 4000}],
}
THREE_PHASES = [
    {"name": "direct", "events": [{"turn": "cover"}]},
    {"name": "echo", "events": [{"reflect": "rock"}]},
    {"name": "head", "events": [{"head": "rock"}]},
]


def picks(text, name="picks.csv", **keys):
    Path(name).write_bytes(text.encode())
    return {"picks": {"file": name, **keys}}


def misfit(path):
    with h5py.File(path) as file:
        return dict(file["residuals"].attrs)


def rows(result, *names):
    return list(zip(*(result[f"residuals/{name}"].tolist() for name in names), strict=True))


def head_time(offset):
    return offset / 4000 + delay_time(200, 2000, 4000)
