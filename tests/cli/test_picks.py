"""Reading picks in every format, and the stations that come with them."""

from pathlib import Path

import numpy as np
import pytest

from harness import (
    assert_identical,
    assert_refused,
    raytrace,
    trace,
)
from picked_line import BOX, LINE, THREE_PHASES, TWO_LAYERS, head_time, misfit, picks, rows
from theory import assert_close
from tolerances import AIMED_TIME, FLOAT64_PLACE, SMOOTH_LATTICE_TIME

PRINTED_PICK = 1e-12  # seconds: one table gives its error as a percentage, to twelve digits
LAST_PLACES = 1e-15  # seconds: the float64 rounding of a product and a sum


EIKONAL = {"output": {"arrivals": {"method": "eikonal"}}}


@pytest.mark.parametrize(
    "text",
    [
        "Shot;Receiver;Time (ms);Error (ms)\r\nA;far;450,5;2\r\nB;near;200;4\r\n",
        "\ufeffLine 7\n\nt_ms\tgeophone\tsource\terr_s\n450.5\tfar\tA\t0.002\n200\tnear\tB\t0.004\n",
        "# shot receiver time sigma\n0 2 0.4505 2e-3\n1 0 0.2 4e-3\n",
        "shot,receiver,offset,t,error\n,,(m),(ms),(ms)\n0,2,900,450.5,2\n1.0,0.0,-400,200,4\n",
        "shot,receiver,t,error\n,,ms,s\n0,2,450.5,0.002\n1,0,200,0.004\n",
        "shot,receiver,traveltime/us,error (%)\nA,far,450500,0.443951165372\nB,near,200000,2\n",
    ],
)
def test_tables_as_people_save_them(text):
    result = trace(LINE | picks(text))
    assert_close(
        rows(result, "shot", "receiver", "observed", "error"),
        [(0, 2, 0.4505, 0.002), (1, 0, 0.2, 0.004)],
        PRINTED_PICK,
    )
    assert "warning" not in result.log


def test_errors_come_from_the_survey_before_the_file():
    table = "shot,receiver,t,error\nA,far,0.5,\nA,near,0.1,0\n"
    assert trace(LINE | picks(table, error=0.004))["residuals/error"].tolist() == [0.004, 0.004]
    both = trace(LINE | picks(table, error={"absolute": 0.001, "relative": 0.02}))
    assert_close(both["residuals/error"], [0.011, 0.003], LAST_PLACES)
    assert trace(LINE | picks("shot,receiver,t\nA,far,0.5\n"))["residuals/error"].tolist() == [0.001]


@pytest.mark.parametrize(
    ("row", "phrase"),
    [
        ("A,neer,0.1,0.01,P", "no receiver 'neer'"),
        (",far,0.1,0.01,P", "names no shot"),
        ("A,far,,0.01,P", "is empty"),
        ("A,far,nan,0.01,P", "finite"),
        ("A,far,-1,0.01,P", "no traveltime"),
        ("A,far,0.1,0,P", "greater than 0"),
        ("A,far,0.1,,P", "missing"),
        ("A,far,0.1,0.01,S", "no phase is called 'S'"),
        ("A,far,0.1,0.01,0", "phases: {0: NAME}"),
        ("A,far,0,1,0.01,P", "6 cells"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(row, phrase):
    table = f"shot,receiver,t,error,phase\nA,near,0.1,0.01,P\n{row}\nB,far,0.1,0.01,P\n"
    assert_refused(LINE | picks(table), "picks.csv:3", phrase)


@pytest.mark.parametrize("row", ["A near 0.O5", "A near n/a", "B near", "B near missing", "A far O.45"])
@pytest.mark.parametrize(
    ("above", "keys"),
    [("Line seven", {}), ("Line seven", {"columns": ["shot", "receiver", "t"]}), ("# shot receiver t", {})],
)
def test_a_bad_first_row_is_no_title(row, above, keys):
    table = f"{above}\n{row}\nB mid 0\nB far 0.2\n"
    assert_refused(LINE | picks(table, **keys), "picks.csv:2", "not a number")


def test_a_line_that_could_be_a_title_or_a_row_draws_a_warning():
    named = {"columns": ["shot", "receiver", "t"]}
    assert "picks.csv:1: taken for a title" in trace(LINE | picks("A near lost\nB far 0.2\n", **named)).log
    assert "warning" not in trace(LINE | picks("from to time\nB far 0.2\n", **named)).log
    Path("line.txt").write_text("g1 1OO\ng2 200\n")
    result = trace(LINE | {"receivers": {"file": "line.txt", "columns": ["name", "x"], "z": "surface"}})
    assert "line.txt:1: taken for a title" in result.log


def test_a_table_s_invalid_rows_are_no_picks():
    result = trace(
        LINE | picks("shot,receiver,t,valid\nA,near,,0\nA,mid,0.25,1\nA,far,9,False\nB,far,0.2,TRUE\n")
    )
    assert rows(result, "shot", "receiver", "observed") == [(0, 1, 0.25), (1, 2, 0.2)]
    assert "2 of its 4 rows have valid = 0" in result.log
    assert_refused(LINE | picks("shot,receiver,t,valid\nA,near,0.1,0\n"), "not valid")
    assert_refused(LINE | picks("shot,receiver,t,valid\nA,near,0.1,\n"), "picks.csv:2", "is empty")


@pytest.mark.parametrize("heading", ["phase_type", "wave"])
def test_other_headings_of_the_phase(heading):
    table = picks(f"shot,receiver,t,{heading}\nA,near,0.09,S\n")
    assert_refused(LINE | table, "picks.csv:2", "no phase is called 'S'")
    both = {"phases": [{"name": "P"}, {"name": "S", "wave": "S"}]}
    assert trace(LINE | both | table)["residuals/phase"].tolist() == [1]


def test_two_columns_of_times_are_not_chosen_between_in_silence():
    assert_refused(LINE | picks("shot,receiver,time,traveltime\nA,near,0.5,0.05\n"), "could each be")
    result = trace(LINE | picks("pick,shot,receiver,traveltime,delay\n1,A,near,0.05,0\n"))
    assert rows(result, "observed") == [(0.05,)] and "from column 'traveltime', not 'pick'" in result.log


def test_errors_larger_than_most_times_draw_a_warning():
    table = "shot,receiver,t (ms)\nA,near,50\nA,far,450\nB,far,200\nB,mid,0\n"
    assert "3 of 4 picks have an error larger than their time" in trace(LINE | picks(table, error=2)).log
    assert "warning" not in trace(LINE | picks(table, error=0.06)).log


def test_what_cannot_be_meant_is_refused():
    table = "shot,receiver,t\n0,1,0.1\n"
    assert_refused(LINE | picks(table) | {"pairs": {"file": "picks.csv"}}, "place of pairs")
    assert_refused({"model": BOX, "shots": LINE["shots"]} | picks(table), "add receivers")
    assert_refused(LINE | picks(table, error={"relative": 3}), "picks.error.relative", "0.03")
    assert_refused(LINE | picks(table, phases={1: "P"}), "no phase column")
    assert_refused(LINE | picks("shot,receiver,t (min)\n0,1,2\n"), "'min'")
    assert_refused(LINE | picks("shot,receiver,offset\n0,1,2\n"), "no time column")
    assert_refused(LINE | picks("shot,receiver,t,time\n0,1,2,2\n"), "could each be")
    assert_refused(LINE | picks("xs,xr,t\n0,1,2\n"), "no header that names")


def test_numbers_that_are_names_too_need_by():
    survey = LINE | {"receivers": {"x": [100, 500, 900], "z": 0, "name": ["1", "2", "3"]}}
    table = "shot,receiver,t\n0,1,0.1\n0,2,0.2\n"
    assert_refused(survey | picks(table), "by: index or by: name")
    assert trace(survey | picks(table, by="index"))["residuals/receiver"].tolist() == [1, 2]
    assert trace(survey | picks(table, by={"receiver": "name"}))["residuals/receiver"].tolist() == [0, 1]


@pytest.mark.parametrize("form", ["{}.0", "0{}"])
def test_names_that_are_numbers_may_be_written_otherwise(form):
    survey = LINE | {"shots": {"x": [0, 300, 600], "z": 0, "name": ["1", "2", "3"]}}
    one, two, three = map(form.format, (1, 2, 3))
    table = f"shot,receiver,t\n{one},far,0.4\n{two},far,0.3\n"
    assert_refused(survey | picks(table), "by: index or by: name")
    assert rows(trace(survey | picks(table, by="name")), "shot") == [(0,), (1,)]
    assert rows(trace(survey | picks(f"{table}{three},far,0.15\n")), "shot") == [(0,), (1,), (2,)]
    paired = trace(survey | {"pairs": picks(table)["picks"]})
    assert paired["arrivals/shot"].tolist() == [1, 2] and "read as indices" in paired.log


def test_an_export_s_names_say_what_its_numbers_are():
    shots = {"x": [0, 500], "z": 0, "name": ["1", "0"]}
    result = trace(LINE | {"shots": shots} | picks("shot,receiver,t\n0,far,0.45\n", by={"shot": "index"}))
    raytrace("export", result.path, "--what", "residuals", "-o", "residuals.csv")
    exported = LINE | {"picks": {"file": "residuals.csv"}}
    assert_identical(trace(exported | {"shots": shots}), result)
    assert_refused(exported | {"shots": shots | {"name": ["0", "1"]}}, "residuals.csv:2", "name of shot 1")


def test_doubtful_times_draw_warnings():
    late = trace(LINE | picks("shot,receiver,t\nA,far,450\nB,far,0\n"))
    assert "time (ms)" in late.log and "a time of 0" in late.log and "max_time: 680" in late["survey"]
    short = trace(LINE | picks("shot,receiver,t\nA,far,0.45\n") | {"trace": {"max_time": 0.3}})
    assert "before the latest pick" in short.log and misfit(short.path)["unmatched"] == 1


SLOPE = {"x": [-10, 110], "z": [-30, 40], "layers": [{"top": "stations", "vp": 1000}]}
SGT = "3 # sensors\n#x y\n0 20\n40 10\n100 16\n3 # picks\n#s g t\n1 2 0.04\n3 1 0.1\n1 3 0.11\n"


def sgt(text, **keys):
    return {"model": SLOPE} | picks(text, "line.sgt", **keys) | EIKONAL


def test_a_pygimli_file_gives_stations_and_topography(backend):
    result = trace(sgt(SGT))
    for group in ("shots", "receivers"):
        assert result[f"{group}/x"].tolist() == [0, 40, 100] and result[f"{group}/z"].tolist() == [
            -20,
            -10,
            -16,
        ]
    assert rows(result, "shot", "receiver", "observed") == [(0, 1, 0.04), (2, 0, 0.1), (0, 2, 0.11)]
    surface = np.interp(result["model/interfaces/x"], [0, 40, 100], [-20, -10, -16])
    assert_close(result["model/interfaces/z"][0], surface, FLOAT64_PLACE)
    # No wave crosses the air above the valley.
    down, up = np.hypot(40, 10) / 1000, np.hypot(60, 6) / 1000
    assert_close(result["residuals/t"], [down, down + up, down + up], SMOOTH_LATTICE_TIME)
    assert_identical(trace(result["survey"]), result)


@pytest.mark.parametrize(
    "text",
    [
        "3\n# x y z\n0 20 0\n40 10 0\n100 16 0\n4\n# g s err t valid \n"
        "2 1 0 4e-2 1\n0 0 0 nan 0\n1 3 0 0.1 1\n3 1 0 0.11 1\n0\n",
        "# Line 7\r\n3#\r\n#z\tx\ty\r\n20 0 5\r\n\r\n10 40 5 # ditch\r\n16 100 5\r\n3\r\n# picked twice\r\n"
        "#s g t/ms err/ms\r\n1 2 40 1\r\n3 1 100 1\r\n1 3 110 1\r\n2\r\n#x z\r\n-5 21\r\n105 3",
        "3\n0 20\n40 10\n100 16\n3\n1 2 0.04\n3 1 0.1\n1 3 0.11\n",
    ],
)
def test_pygimli_files_in_other_forms(text):
    assert_identical(trace(sgt(text)), trace(sgt(SGT)))


@pytest.mark.parametrize(
    ("old", "new", "phrases"),
    [
        ("3 1 0.1", "4 1 0.1", ["line.sgt:9", "no sensor '4'"]),
        ("3 1 0.1", "3 0 0.1", ["line.sgt:9", "from 1 to 3"]),
        ("3 1 0.1", "3 1", ["line.sgt:9", "2 cells"]),
        ("3 1 0.1", "3 1 0,1", ["line.sgt:9", "not a number"]),
        ("3 # picks", "2", ["line.sgt:10", "count of picks"]),
        ("3 # picks", "4", ["after 3 of its 4 picks"]),
        ("3 # sensors", "2", ["line.sgt:5", "count of sensors"]),
        ("3 # sensors", "99999999999", ["line.sgt:1", "limit"]),
        ("#x y\n0 20\n40 10\n100 16", "#x y z\n0 0 20\n40 1 10\n100 2 16", ["line.sgt:4", "2-D"]),
        ("#x y", "#x/mm y/mm", ["line.sgt:3", "in m"]),
        ("100 16", "120 16", ["line.sgt:5", "outside the model", "model.x"]),
    ],
)
def test_a_bad_pygimli_file_is_refused(old, new, phrases):
    assert_refused(sgt(SGT.replace(old, new)), *phrases)


def test_the_top_runs_through_the_surveys_own_stations():
    stations = {
        "shots": [{"x": 40, "z": [5, -10]}, {"x": 20, "z": "surface"}],
        "receivers": {"x": [100, 0], "z": [-16, -20]},
    }
    result = trace({"model": SLOPE} | stations | EIKONAL)
    assert_close(
        result["model/interfaces/z"][0],
        np.interp(result["model/interfaces/x"], [0, 40, 100], [-20, -10, -16]),
        FLOAT64_PLACE,
    )
    assert_close(result["shots/z"], [5, -10, -15], FLOAT64_PLACE)
    assert_refused({"model": SLOPE, "shots": {"x": 0, "z": "surface"}}, "no shot or receiver has a z")
    assert_refused({"model": SLOPE} | stations | {"receivers": {"offset": 5, "z": 0}}, "z: surface")
    second = SLOPE | {"layers": [{"vp": 500}, {"top": "stations", "vp": 1000}]}
    assert_refused({"model": second} | stations, "only the first layer")


def test_shots_in_holes_that_notch_the_top_draw_a_warning():
    def log(shot_x, shot_z):
        receivers = {"x": [0, 10, 20, 30], "z": [0, 2, 4, 6]}
        return trace(
            {"model": SLOPE, "shots": {"x": shot_x, "z": shot_z}, "receivers": receivers} | EIKONAL
        ).log

    assert "dips to reach 3 of the 3 shots" in log([5, 15, 25], [2, 4, 6])
    assert "warning" not in log([5, 15, 25], [1, 3.5, 4.8])  # rough ground
    assert "warning" not in log([10, 20], [5, 7])  # under receivers
    buried = "3\n#x y\n0 12\n20 9\n40 12\n2\n#s g t\n2 1 0.02\n2 3 0.02\n"
    assert "dips to reach 1 of the 1 shot between" in trace(sgt(buried)).log


TX = [(0.9, -1, 0, 0), (0.5, 0.2, 0.01, 1), (0, 0.46, 0.02, 2), (0.7, 0.3, 0.01, 9)]
TX += [(0, 1, 0, 0), (0.9, 0.31, 0.03, 1), (0.9, 1, 0, 0), (1, 0.05, 0.01, 1), (0, 0, 0, -1)]


def tx(lines, form="%10.3f%10.3f%10.3f%10d\n", **keys):
    codes = {"phases": {1: ["direct", "head"], 2: "echo"}} | keys
    return {"model": TWO_LAYERS, "phases": THREE_PHASES} | picks(
        "".join(form % line for line in lines), "tx.in", **codes
    )


@pytest.mark.parametrize("form", ["%10.3f%10.3f%10.3f%10d\n", "%10.8f%10.7f%10.8f%10d\r\n", "%g\t%g %g %d\n"])
def test_a_rayinvr_file_gives_stations_on_the_surface(form):
    result = trace(tx(TX, form))
    assert result["shots/x"].tolist() == [900, 0] and result["receivers/x"].tolist() == [
        0,
        500,
        700,
        900,
        1000,
    ]
    assert rows(result, "shot", "receiver", "phase", "error") == [
        (0, 1, 2, 0.01),
        (0, 0, 1, 0.02),
        (1, 3, 2, 0.03),
        (0, 4, 0, 0.01),
    ]
    assert_close(
        result["residuals/t"], [head_time(400), np.hypot(900, 200) / 2000, head_time(900), 0.05], AIMED_TIME
    )
    assert "1 is left out" in result.log
    assert_identical(trace(result["survey"]), result)


def test_a_files_stations_may_be_given_other_depths():
    result = trace(tx(TX) | {"shots": {"x": [900, 0], "z": 40}})
    assert_close(result["residuals/t"][1], np.hypot(900, 160) / 2000, AIMED_TIME)
    assert_refused(tx(TX) | {"shots": {"x": [0, 900], "z": 40}}, "shots", "same order")


def test_a_bad_rayinvr_file_is_refused():
    assert_refused(tx(TX[1:]), "tx.in:1", "no shot")
    assert_refused(tx([TX[0], (0.5, 0.2, 0.01, 0)]), "tx.in:2", "1 or -1")
    assert_refused(tx([TX[0], (1.5, 0.2, 0.01, 1)]), "tx.in:2", "outside the model")
    assert_refused(tx(TX, "%g %g %g %d 7\n"), "tx.in:1", "four")
    assert_refused(tx(TX, phases={3: "echo"}), "picks.phases", "1, 2, 9")
    assert_refused(tx(TX, phases={1: "eco"}), "picks.phases.1", "did you mean 'echo'")
    assert "cut short" in trace(tx(TX[:-1])).log
    assert "tx.in:10" in trace(tx(TX + TX)).log
