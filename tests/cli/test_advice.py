"""Each refusal's remedy, when followed, gives a survey that is accepted."""

from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import raytrace, write_survey

BOX = "{x: [0, 40], z: [0, 50], vp: 2000}"
NODES = [(x, z) for x in (0, 20, 40) for z in (0, 25, 50)]
FILES = {
    "sensors.txt": "#x y\n10 -1\n20 -2\n",
    "wide.txt": "a 10 1 7\nb 20 2 7\n",
    "both.csv": "x,depth,elevation\n10,1,-1\n",
    "stations.csv": "name,x,z\n101,10,0\n102,20,0\n",
    "pairs.csv": "shot,receiver\n0,101\n",
    "bare.txt": "0 1500\n30 1800\n50 1900\n",
    "sonic.csv": "depth,DT\n0,100\n50,90\n",
    "two.csv": "depth,vel,speed\n0,1500,1600\n50,1800,1900\n",
    "km.csv": "depth,vp\n0,1.5\n50,1.8\n",
    "nodes.csv": "x,z,vel,speed\n" + "".join(f"{x},{z},1500,1600\n" for x, z in NODES),
    "xyv.txt": "# x y v\n" + "".join(f"{x} {z} 1500\n" for x, z in NODES),
    "crust.model": "0 6 3\n1 6 3\n",
    "step.txt": "9000 9000 9000 100 100 100\n" * 5,
    "v.rsf": "n1=6 n2=5 d1=0.01 d2=0.01 title='a depth model' in=v.bin\n1 2 3 4\n",
    "crust.nd": "0 6 3\n1 6 3\n",
}


def field(keys):
    return f"model={{x: [0, 40], z: [0, 50], vp: {{{keys}}}}}"


# What is set, what the refusal advises, and what is set on that advice.
CASES = [
    ("shots={file: sensors.txt}", "a y that points up is `elevation`", "shots.columns=[x, elevation]"),
    ("shots={file: wide.txt}", "`columns: [name, x, z, skip, ...]`", "shots.columns=[name, x, z, skip]"),
    ("shots={file: both.csv}", "choose with `columns`", "shots.columns=[x, depth, skip]"),
    ("pairs={file: pairs.csv, by: name}", "by: {shot: index}", "pairs.by={shot: index}"),
    (field("file: bare.txt"), "`columns: [depth, vp]`", "model.vp.columns=[depth, vp]"),
    (field("file: sonic.csv"), "set `units` to", "model.vp.units=us/ft"),
    (field("file: two.csv"), "set `dataset`", "model.vp.dataset=speed"),
    (
        field("file: two.csv, dataset: vel, interpolation: spline"),
        "remove interpolation",
        "model.vp.interpolation=null",
    ),
    (field("file: nodes.csv"), "choose with `dataset`", "model.vp.dataset=speed"),
    (field("file: xyv.txt"), "`axes: [x, z]`", "model.vp.axes=[x, z]"),
    (field("file: v.h5, spacing: 10, units: km/s"), "`axes: [x, z]` if it has 6", "model.vp.axes=[x, z]"),
    (field("file: v.h5, axes: [x, z], units: km/s"), "`spacing: D`", "model.vp.spacing=10"),
    (field("file: v.h5, axes: [x, z], spacing: 10"), "s2/km2)\n", "model.vp.units=km/s"),
    (field("file: v.bin, spacing: 10"), "`shape: {x: NX, z: NZ}`", "model.vp.shape={x: 5, z: 6}"),
    (field("file: v.bin, spacing: 10, shape: {x: 7, z: 6}"), "5 x 6 would fit", "model.vp.shape.x=5"),
    (
        field("formula: '10 < z < 20 ? 3000 : 2000', spacing: 1"),
        "&&",
        "model.vp.formula='10 < z && z < 20 ? 3000 : 2000'",
    ),
    (field("file: v.rsf"), "add `spacing: D`", "model.vp.spacing=10"),
    (field("file: v.rsf, spacing: 5"), "check the grid's spacing", "model.vp.spacing=10"),
    (field("file: nodes.csv, dataset: vel, dtype: float32"), "remove it", "model.vp.dtype=null"),
    (
        field("file: step.txt, axes: [x, z], spacing: 10"),
        "use interpolation: bspline",
        "model.vp.interpolation=bspline",
    ),
    (field("file: step.txt, spacing: 10, axes: [x, z]"), "smooth: 20", "model.vp.smooth=20"),
    ("shots={x: 10, z: -1}", "use z: surface", "shots.z=surface"),
    ("shots={x: 50, z: 0}", "widen model.x", "model.x=[0, 50]"),
    ("model={file: km.csv, x: [0, 40]}", "in `columns`", "model.columns=[depth, vp (km/s)]"),
    ("model={file: bare.txt, x: [0, 40]}", "columns: [depth, vp", "model.columns=[depth, vp]"),
    ("model={file: crust.model, x: [0, 40]}", "format: rayinvr, tvel or nd", "model.format=nd"),
    ("model={file: crust.nd, x: [0, 40], radius: 6371000}", "add earth: spherical", "model.earth=spherical"),
    (
        "model={file: crust.nd, x: [0, 40], earth: spherical, radius: 6.371}",
        "last depth, 1000",
        "model.radius=1000",
    ),
]


@pytest.mark.parametrize(("setting", "advice", "remedy"), CASES, ids=[case[0] for case in CASES])
def test_following_the_advice_mends_the_survey(setting, advice, remedy):
    for name, text in FILES.items():
        Path(name).write_text(text)
    np.full(30, 1500, "f4").tofile("v.bin")
    with h5py.File("v.h5", "w") as file:
        file["vp"] = np.full((5, 6), 1.5)
    survey = write_survey(f"model: {BOX}\nshots: {{x: 10, z: 0}}\nreceivers: {{file: stations.csv}}\n")
    assert advice in raytrace("check", survey, "--set", setting, status=2).stderr
    raytrace("check", survey, "--set", setting, "--set", remedy)
