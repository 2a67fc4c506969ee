"""What the tests of the module share. Importing this skips them where the extension was not built."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import raytrace
from harness import call, evenly, small_survey

if not find_spec("raytrace._core"):
    pytest.skip("the extension was not built; scripts/test builds it", allow_module_level=True)

X, Z = np.arange(0, 4001, 100.0), np.arange(0, 1501, 50.0)
VP = 1500 + 0.6 * Z + 0.02 * X[:, None]  # whole numbers, which every type holds exactly
GRID = {"axes": ["x", "z"], "spacing": {"x": 100, "z": 50}}

CELLS = {"x": evenly(0, 4000, 9), "z": evenly(0, 1500, 4)}
EVERYTHING = small_survey(
    model={
        "x": [0, 4000],
        "z": [0, 1500],
        "layers": [{"name": "cover", "vp": 2000}, {"name": "süd", "top": 600, "vp": 3000}],
    },
    receivers={"offset": evenly(100, 1200, 6), "z": 0},
    phases=[{"name": "P"}, {"name": "PP ✓", "events": [{"reflect": "süd"}]}],
    output={
        "paths": True,
        "arrivals": {"paths": True},
        "tables": CELLS | {"fill": True},
        "illumination": CELLS,
        "sensitivity": CELLS,
        "seismograms": {"interval": 0.004, "duration": 1.2, "wavelet": {"ricker": 15}},
    },
)
# Hours of work, so only a stop can end it.
ENDLESS = small_survey(
    shots={"x": evenly(1000, 3000, 20000), "z": 0},
    angles=evenly(-80, 80, 500),
    trace={"max_time": 3, "step": 1e-5},
    output={"paths": False},
)


def run(survey, **options):
    return raytrace.run(survey, "cpu", **options)


def assert_same_data(one, other):
    """Bit for bit. The surveys' texts may differ."""
    assert list(one) == list(other)
    for name in set(one) - {"survey"}:
        assert one[name].dtype == other[name].dtype, name
        np.testing.assert_array_equal(one[name], other[name], err_msg=name)


def python_line(code, *flags):
    """For a new interpreter that imports this same package."""
    start = f"import sys; sys.path.insert(0, {os.fspath(Path(raytrace.__file__).parents[1])!r})\n"
    return [sys.executable, *flags, "-c", start + code]


def in_new_python(code, *flags):
    return call(*python_line(code, *flags))
