"""`check` shows the layers as it understood them."""

import re
from pathlib import Path

import numpy as np

from harness import raytrace, small_survey, write_survey

BOX = {"x": [0, 4000], "z": [0, 1500]}


def table(model, **sections):
    """The cells of each row, from the headings on."""
    text = raytrace("check", write_survey(small_survey(model=model, **sections))).stdout
    rows = [re.split(" {2,}", line[2:]) for line in text.splitlines() if line.startswith("# ")]
    return [row for row in rows if len(row) == 5]


def test_ranges_and_defaults_of_each_layer():
    valley = {"x": [0, 1000, 4000], "z": [200, 500, 200]}  # a parabola, deepest between its nodes
    layers = [
        {"name": "sea water", "vp": 1500, "vs": 0, "density": 2000},
        {"name": "sand", "top": valley, "vp": {"value": 1800, "gradient": {"z": 1}, "at": "top"}},
        {"name": "absent", "top": 1000, "vp": 9000},
        {"top": 1000, "vp": 4000, "vs": 2100},
    ]
    assert table(BOX | {"layers": layers}, shots={"x": 5, "z": 0}) == [
        ["layer", "top (m)", "vp (m/s)", "vs (m/s)", "density (kg/m3)"],
        ["sea water", "0", "1500", "0", "2000"],
        ["sand", "200 to 600", "1800 to 2600", "1039.23 to 1501.11 (default)", "2000 (default)"],
        ["absent", "1000", "no thickness", "-", "-"],
        ["layer4", "1000", "4000", "2100", "2000 (default)"],
    ]


def test_one_odd_node_of_a_grid_shows():
    values = np.full((41, 16), 2000.0)
    values[17, 9] = 2300
    np.save("v.npy", values)
    grid = {"file": "v.npy", "axes": ["x", "z"], "spacing": 100}
    assert table({"vp": grid, "vs": 900})[1] == ["layer1", "0", "2000 to 2300", "900", "2000 (default)"]


def test_a_spherical_earth_is_shown_unflattened():
    Path("ball.nd").write_text("0 6 3.5 2.7\n40 6 3.5 2.7\nmantle\n40 8 4.5 3.3\n6371 11 6 5\n")
    model = {"file": "ball.nd", "earth": "spherical", "x": [0, 3000], "z": [0, 40 + 6331 / 2]}
    assert table(model, units="km", trace=None)[1:] == [
        ["layer1", "0", "6", "3.5", "2700"],
        ["mantle (moho)", "40", "8 to 9.5", "4.5 to 5.25", "3300 to 4150"],
    ]


def test_a_file_without_densities_gets_the_default():
    Path("crust.nd").write_text("0 6 3.5\n40 6 3.5\n")
    assert table({"file": "crust.nd", "x": [0, 3000]}, units="km")[1][3:] == ["3.5", "2000 (default)"]
    Path("crust.nd").write_text("0 6 3.5 2\n40 6 3.5 2\n")
    assert table({"file": "crust.nd", "x": [0, 3000]}, units="km")[1][3:] == ["3.5", "2000"]


def test_a_table_without_vs_gets_the_default():
    Path("crust.csv").write_text("depth,vp,rho\n0,6,2700\n40,6,2700\n")
    assert table({"file": "crust.csv", "x": [0, 3000]}, units="km")[1][3:] == ["3.4641 (default)", "2700"]


def test_hundreds_of_layers_are_summed_up():
    layers = [{"top": 5 * i, "vp": 2000 + i} | ({"vs": 1200} if i < 100 else {}) for i in range(300)]
    rows = table(BOX | {"layers": layers})
    assert [row[0] for row in rows[10:13]] == ["layer10", "(280 more)", "layer291"] and len(rows) == 22
    assert rows[11][1:4] == ["50 to 1445", "2010 to 2289", "1200 to 1321.55 (some default)"]
