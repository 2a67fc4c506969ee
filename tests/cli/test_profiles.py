"""Tables of depth and LAS well logs, as fields and as 1-D earths."""

from pathlib import Path

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from harness import assert_identical, assert_refused, raytrace, trace, write_survey
from scenes import box, graded, job, layered, phase, points
from theory import assert_close, time_in_gradient
from tolerances import AIMED_AMPLITUDE, ARRIVAL_TIME

PLUMB_TIME = 1e-6  # seconds: the error of a float64 ray's steps down a profile, kinks included


DEPTHS = np.array([100.0, 300, 400, 800])
VP = np.array([1600.0, 2000, 3200, 2500])
FOOT = 0.3048


def vertical_time(depths, speeds, top, bottom):
    z = np.linspace(top, bottom, 200_001)
    return np.mean(1 / np.interp((z[1:] + z[:-1]) / 2, depths, speeds)) * (bottom - top)


def plumb(model, wave="P", **sections):
    """One ray, straight down."""
    survey = {
        "model": model,
        "shots": points(500, model.get("z", [0])[0]),
        "angles": 0,
        "output": {"paths": False},
    }
    return survey | {"phases": [phase(wave=wave)], "trace": {"precision": "double"}} | sections


def with_file(name, text, **keys):
    Path(name).write_text(text)
    return {"file": name} | keys


def table(header, *columns, separator=","):
    return header + "\n" + "".join(separator.join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


def las(curves, *columns, version="2.0", wrap=False, null=-999.25):
    rows = [[f"{value:.10g}" for value in np.nan_to_num(row, nan=null)] for row in zip(*columns, strict=True)]
    lines = ["# a log", "~Version", f"VERS. {version} : LAS", f"WRAP. {'YES' if wrap else 'NO'} : wrapped?"]
    lines += ["DLM . COMMA : delimiter"] * (version == "3.0")
    lines += ["~Well", f"STOP.M {rows[-1][0]} : last", f"NULL. {null} : none", "DATE. 1.2.99 12:30 : logged"]
    if version == "3.0":
        lines += ["~Core_Definition", "CORT.M : top", "~Core_Data | Core_Definition", "545.5"]
    lines += ["~Log_Definition" if version == "3.0" else "~Curve Information"]
    lines += [f" {curve}  60 520 32 00: a curve" for curve in curves]
    lines += ["~Log_Data | Log_Definition" if version == "3.0" else "~A  DEPTH  LOGS"]
    lines += [("," if version == "3.0" else "\n" if wrap else "  ").join(row) for row in rows]
    return "\n".join(lines) + "\n"


def with_nulls(null):
    return [50, 100, 200, 300, 400, 800, 900], [null, 1600, null, 2000, 3200, 2500, null]


GAPPY = [np.array(column, float) for column in with_nulls(np.nan)]
PROFILES = {
    "plain": ("p.csv", table("depth,vp", DEPTHS, VP), {}),
    "units": ("p.csv", table("Well 7\nVp [km/s];TVD (ft)", VP / 1000, DEPTHS / FOOT, separator=";"), {}),
    "comment": ("p.dat", table("4\n# z velocity", DEPTHS, VP, separator=" "), {}),
    "comment of three": ("p.dat", table("# depth(m) GR(API) vp", DEPTHS, DEPTHS, VP, separator=" "), {}),
    "elevation": ("p.csv", table("elevation,v", -DEPTHS[::-1], VP[::-1]), {}),
    "columns": ("p.txt", table("", VP, DEPTHS, separator="\t"), {"columns": ["vp", "depth"]}),
    "dataset": ("p.csv", table("z,a,b", DEPTHS, 2 * VP, VP / 1000), {"dataset": "b", "units": "km/s"}),
    "sonic": ("p.csv", table("DEPT,GR,DT (us/m)", DEPTHS, DEPTHS, 1e6 / VP), {}),
    **{
        f"null {null}": ("p.csv", table("depth,vp", *with_nulls(null)), {})
        for null in ("", "NaN", "NA", -999.25)
    },
    "LAS in feet": ("p.las", las(["DEPT.F", "DT  .US/F"], GAPPY[0] / FOOT, 1e6 * FOOT / GAPPY[1]), {}),
    "LAS 1.2 upward": (
        "p.LAS",
        las(["DEPT.M", "AC.USEC/M"], DEPTHS[::-1], 1e6 / VP[::-1], version="1.2"),
        {},
    ),
    "LAS wrapped": (
        "p.txt",
        las(["DEPT.M", "GR.GAPI", "DTC.US/M"], GAPPY[0], GAPPY[0], 1e6 / GAPPY[1], wrap=True),
        {},
    ),
    "LAS 3.0": ("p.las", las(["DEPT.M", "VP.M/S"], *GAPPY, version="3.0", null=9999), {}),
    "LAS deviated": ("p.las", las(["DEPT.M", "TVD.M", "DTCO.us/m"], 2 * DEPTHS, DEPTHS, 1e6 / VP), {}),
}


@pytest.mark.parametrize("kind", PROFILES)
def test_a_field_is_linear_between_rows_and_level_beyond_them(kind):
    name, text, keys = PROFILES[kind]
    result = trace(plumb(box(with_file(name, text, **keys))))
    assert_close(result["rays/t"], [vertical_time(DEPTHS, VP, 0, 1000)], PLUMB_TIME)
    assert "warning" not in result.log


def test_a_straight_profile_is_a_gradient(backend):
    field = with_file("p.csv", "depth,vp\n0,1800\n700,2220\n2000,3000\n")
    x = np.array([100, 900, 1900])
    assert_close(
        trace(job(box(field), receivers=points(x, 0)))["arrivals/t"],
        time_in_gradient(x, 1800, 1800, 0.6),
        ARRIVAL_TIME,
    )


def test_a_log_serves_vp_vs_and_density():
    curves = ["DEPT.M", "DTS.US/M", "DT.US/M", "RHOB.G/C3"]
    log = with_file("w.las", las(curves, [0, 1000], [1000, 1000], [400, 400], [2.3, 2.3]))

    def reflections(**rock):
        model = layered({"vp": 2000}, {"name": "b", "top": 500, **rock}, z=(0, 1000))
        return trace(job(model, receivers=points([0, 600], 0), phases=[phase({"reflect": "b"})]))[
            "arrivals/amplitude"
        ]

    assert_close(
        reflections(vp=log, vs=log, density=log),
        reflections(vp=2500, vs=1000, density=2300),
        share=AIMED_AMPLITUDE,
    )


def test_a_profile_keeps_its_depths_in_a_dipping_layer():
    field = with_file("p.csv", table("depth,vp", DEPTHS, VP))
    model = layered(
        {"vp": 1500}, {"top": points([0, 1000], [200, 500]), "vp": field}, x=(0, 1000), z=(0, 1000)
    )
    result = trace(plumb(model, shots=points(500, 360)))
    assert_close(result["rays/t"], [vertical_time(DEPTHS, VP, 360, 1000)], PLUMB_TIME)


def test_smoothing_acts_on_slowness_and_feels_the_rows_outside_the_model():
    z = np.arange(-1000, 2000, 0.05)
    smooth = 1 / gaussian_filter1d(1 / np.interp(z, DEPTHS, VP), 20 / 0.05)
    field = with_file("p.csv", table("depth,vp", DEPTHS, VP), smooth=20)
    result = trace(plumb(box(field, z=(310, 410))))
    assert_close(result["rays/t"], [vertical_time(z, smooth, 310, 410)], PLUMB_TIME)


def test_the_resolved_survey_runs_again_and_a_changed_log_is_noticed():
    survey = write_survey(plumb(box(with_file("p.csv", table("depth,vp", DEPTHS, VP)))))
    first = trace(survey, output="a.h5")
    assert_identical(first, trace(first["survey"]))
    Path("p.csv").write_text(table("depth,vp", DEPTHS, VP + 1))
    raytrace("run", survey, "-o", "a.h5", status=2)


@pytest.mark.parametrize(
    ("name", "text", "phrase"),
    [
        ("p.csv", "depth,vp\n0,2000\n500,2000\n500,3000\n", "the step at z = 500"),
        ("p.csv", "z,vp\n0,2000\n-500,3000\n", "sign of its depths"),
        ("p.las", las(["DEPT.M", "VP.M/S"], DEPTHS, VP).removesuffix("800  2500\n"), "STOP is 800"),
    ],
)
def test_doubtful_profiles_draw_a_warning(name, text, phrase):
    log = raytrace("check", write_survey(plumb(box(with_file(name, text))))).stderr
    assert any(line.startswith("warning") and phrase in line for line in log.splitlines()), log


@pytest.mark.parametrize(
    ("name", "text", "phrase"),
    [
        ("p.csv", "depth,vp\n0,2000\n900,2100\n500,2200\n", "p.csv:4: the depths turn back"),
        ("p.csv", "depth,vp\n0,2000\n900,0\n", "p.csv:3: vp is 0"),
        ("p.csv", "depth,vp\n0,2000\n900,2OOO\n", "p.csv:3: column 2"),
        ("p.csv", "depth,vs\n0,2000\n900,2100\n", "no column named 'vp'"),
        ("p.csv", "depth,vp\n0,2\n900,3\n", "set `units`"),
        ("p.csv", "depth,DT\n0,90\n900,80\n", "slowness with no unit"),
        ("p.csv", "depth,y,vp\n0,1,2000\n900,2,2100\n", "p.csv:3: y is 2"),
        ("p.las", las(["TIME.S", "DT.US/M"], [0, 1], [400, 400]), "'TIME' is in 's'"),
        ("p.las", las(["DEPT.M", "DT.US/M", "DTC.US/M"], [0, 1], [400, 400], [300, 300]), "'DT' and 'DTC'"),
        ("p.las", las(["DEPT.M", "DT.US/M"], [0, 1], [np.nan, np.nan]), "null in every row"),
        ("p.las", las(["DEPT.M", "GR.API", "DT.US/M"], [0, 1], [400, 400]), "has 2 values"),
        ("p.las", las(["DEPT.M", "DT.US/M"], [0, 1], [400, 400], wrap=True) + "2\n", "has 1 value,"),
        ("p.las", "~V\nVERS. 2.0 :\n", "no ~Curve section"),
    ],
)
def test_bad_profiles_are_refused(name, text, phrase):
    assert_refused(plumb(box(with_file(name, text))), name, phrase)


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        (
            "depth,vp,vs,rho\n0,2000,1000,2100\n500,2500,1200,2200\nmantle\n500,4000,2200,2600\n900,4000,2200,2600\n",
            {},
        ),
        (
            "Depth (km);Density (g/cc);Vp (km/s);Vs (km/s)\n"
            "0,9;2,6;4;2,2\n0,5;2,6;4;2,2\nMoho\n0,5;2,2;2,5;1,2\n0,25;;;1,1\n0;2,1;2;1\n",
            {},
        ),
        (
            "0 2000 1000 2100\n500 2500 1200 2200\nmoho\n500 4000 2200 2600\n900 4000 2200 2600\n",
            {"columns": ["z", "vp", "vs", "density"]},
        ),
    ],
)
def test_a_table_is_a_1d_earth_like_an_nd_file(text, keys):
    def arrivals(model):
        phases = [phase({"reflect": "moho"}, name="PP"), phase({"reflect": "moho", "wave": "S"}, name="PS")]
        return trace(job(model | {"x": [0, 2000]}, receivers=points(400, 0), phases=phases)).arrivals()

    got = arrivals(with_file("m.txt", text, **keys))
    wanted = arrivals(with_file("m.nd", "0 2 1 2.1\n0.5 2.5 1.2 2.2\nmantle\n0.5 4 2.2 2.6\n0.9 4 2.2 2.6\n"))
    assert len(got["t"]) == 2
    for name in ("t", "amplitude"):
        assert_close(got[name], wanted[name], share=AIMED_AMPLITUDE)


@pytest.mark.parametrize(
    "title",
    [
        "Depth model",
        "Velocity model in depth",
        "# depth velocity model",
        "# offset depth vp",
        "# y z vp",
        "# range(m) depth(m) vp(m/s)",
    ],
)
@pytest.mark.parametrize("separator", [" ", ","])
def test_a_grid_whose_title_speaks_of_depth_is_no_profile(title, separator):
    nodes = table(title, [0, 0, 900, 900], [0, 500, 0, 500], [2000, 2100, 2200, 2300], separator=separator)
    assert trace(plumb({"vp": with_file("v.txt", nodes)}))["model/vp"].tolist() == [
        [2000, 2100],
        [2200, 2300],
    ]


def test_a_table_without_vs_has_the_default():
    model = with_file("m.csv", "depth,vp,rho\n0,2000,\n1000,3000,\n", x=[0, 1000])
    result = trace(plumb(model, wave="S"))
    assert_close(result["rays/t"], trace(plumb(box(graded(2000, 1)), wave="S"))["rays/t"], PLUMB_TIME)
    assert "vp/sqrt(3)" in result.log


def test_a_1d_earth_in_the_wrong_unit_is_mended_with_columns():
    model = with_file("m.csv", "depth,vp\n0,2\n1000,2\n", x=[0, 1000])
    assert_refused(plumb(model), "model.file", "`columns`")
    assert_close(trace(plumb(model | {"columns": ["depth", "vp (km/s)"]}))["rays/t"], [0.5], PLUMB_TIME)


def test_vs_may_equal_vp_as_in_taup():
    model = with_file("m.nd", "0 2 2\n0.5 2 2\nmoho\n0.5 3 3\n1 3 3\n", x=[0, 2000])
    result = trace(job(model, receivers=points([0, 750], 0), phases=[phase({"reflect": "moho"})]))
    assert_close(result["arrivals/t"], [0.5, 0.625], ARRIVAL_TIME)
    assert np.isfinite(result["arrivals/amplitude"]).all()
    assert "m.nd:1: vs equals vp" in result.log


@pytest.mark.parametrize("title", ["# shot depth", "# y z", "% position depth"])
def test_points_under_a_comment_that_names_only_depth_are_x_and_z(title):
    result = trace(plumb(box(2000), shots=with_file("s.txt", title + "\n100 5\n300 7\n")))
    assert result["shots/x"].tolist() == [100, 300] and result["shots/z"].tolist() == [5, 7]
    assert "s.txt:1: taken for a title" in result.log
    assert_refused(plumb(box(2000), shots=with_file("s.txt", "# lon depth\n100 5\n300 7\n")), "no x column")
