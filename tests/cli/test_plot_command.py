"""The command around the pictures: how it starts, what it refuses and what it warns of."""

import os
import re
import shutil
import sys
from pathlib import Path

import h5py
import pytest
from matplotlib.figure import Figure

from harness import PROGRAM, ROOT, assert_fails, call, evenly, raytrace, small_survey, trace, write_script
from pictures import (
    CELLS,
    FLAT_REFLECTOR,
    ODD_NAME,
    UNDER_WATER,
    legend_of,
    panels,
    said,
)
from raytrace import result_file
from raytrace.errors import RaytraceWarning
from raytrace.plotting import command


@pytest.fixture
def layered():
    return trace(FLAT_REFLECTOR)


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["--what", "paths"], "`paths: true`"),
        (["--what", "model"], "`model: false`"),
        (["--what", "tables"], "`tables: {"),
        (["--what", "illumination"], "`illumination: {"),
        (["--what", "fold"], "reflected phase"),
        (["--what", "seismograms"], "`seismograms`"),
        (["--what", "ava"], "reflected phase"),
        (["--what", "picks"], "`picks: {"),
        (["--what", "residuals"], "`picks: {"),
        (["--what", "tomogram"], "`model: false`"),
        (["--what", "misfit"], "`raytrace invert`"),
        (["--what", "paths", "--rays", "0"], "--what model"),
        (["--what", "times", "--shots", "7"], "shots 0 to 1"),
        (["--what", "times", "--shots", "first"], "0,5,10-20"),
        (["--what", "times", "--phases", "S"], "holds P"),
        (["-o", "a.jpg"], ".png, .pdf or .svg"),
        (["-o", "absent/a.png"], "folder that exists"),
    ],
)
def test_what_is_lacking_comes_with_its_remedy(flags, remedy, capsys):
    bare = trace(small_survey(output={"paths": False, "model": False}))
    assert command.main([str(bare.path), "-o", "a.png", *flags]) == 2
    assert remedy in capsys.readouterr().err
    assert not Path("a.png").exists()


def test_a_longer_time_is_advised_only_where_rays_ran_out_of_it(capsys):
    flags = "--what", "times", "--of", "rays"
    output = {"arrivals": {"method": "eikonal"}}
    eikonal = trace(
        small_survey(receivers={"x": 2000, "z": 0}, angles=None, trace={"spacing": 100}, output=output)
    )
    refusal = said(capsys, eikonal, *flags, status=2)
    assert "holds no fan" in refusal and "max_time" not in refusal
    assert "max_time" in said(capsys, trace(small_survey(trace={"max_time": 0.1})), *flags, status=2)
    fast = trace(FLAT_REFLECTOR | {"angles": [50, 55], "output": {"paths": True}})
    assert "max_time" not in said(capsys, fast, *flags, "--phases", ODD_NAME, status=2)


def test_a_wave_that_does_not_exist_at_the_shot_is_named_and_has_no_legend(capsys):
    result = trace(UNDER_WATER)
    for flags, status in (
        ("--of rays", 0),
        ("--of arrivals", 2),
        ("--what times", 2),
        ("--what times --of rays", 2),
    ):
        assert "no ray of S leaves" in said(capsys, result, "--phases", "S", *flags.split(), status=status)
    assert "no ray of" not in said(capsys, result, "--of", "rays", "--phases", "P,PP")
    assert panels(result.path, "--of", "rays", "--phases", "S")[0].get_legend() is None
    assert legend_of(panels(result.path, "--of", "rays")[0]) == ["P", "PP"]


@pytest.mark.parametrize(
    ("flags", "idle"),
    [
        ("--what times --reduce 3000 --xlim 0 900 --wavefronts 0.2 --field kmah", "--wavefronts, --field"),
        ("--what times --zlim 0 900 --rays 7", "--rays, --zlim"),
        ("--what tables --phases PP --field count --contours 0.1 --keep first", "--keep, --contours"),
        ("--what model --shots 1 --vlim 1000 4000", "--shots"),
        ("--what seismograms --phases PP --gain 1 --colormap gray", "--phases, --colormap"),
        ("--rays 9 --wavefronts 0.3 --exaggeration 2 --title a --width 6", None),
    ],
)
def test_options_with_no_effect_are_warned_of(layered, flags, idle, capsys):
    warnings = re.findall("warning: .* makes no use of (.*)", said(capsys, layered, *flags.split()))
    assert warnings == ([idle] if idle else [])


def test_python_is_warned_by_keyword_at_its_own_line(layered):
    with pytest.warns(RaytraceWarning, match="no use of `wavefronts`, `field`") as caught:
        result_file.open(layered.path).plot("times", Figure().subplots(), wavefronts=0.2, field="kmah")
    assert caught[0].filename == __file__


def test_every_warning_reaches_python_as_a_warning_and_not_in_the_log(caplog):
    result = result_file.open(trace(UNDER_WATER).path)
    with pytest.warns(RaytraceWarning) as caught:
        result.plot("paths", Figure().subplots(), of="rays", shots=2, field="kmah")
    absent, idle = (str(one.message) for one in caught if one.filename == __file__)
    assert absent.startswith("no ray of S leaves shot 2") and idle.endswith("no use of `field`")
    assert "no ray of" not in caplog.text


def test_a_view_may_be_smaller_than_a_cell_but_not_off_the_model(layered, capsys):
    start = [str(layered.path), "--what", "tables", "--phases", "PP", "-o", "a.png"]
    assert command.main([*start, "--xlim", "1510", "1510.01", "--zlim", "210", "210.01"]) == 0
    assert command.main([*start, "--xlim", "-9", "-1"]) == 2
    assert "from 0 to 4000" in capsys.readouterr().err


def test_a_section_beside_its_table_is_warned_of(capsys):
    result = trace(small_survey(output={"tables": CELLS | {"x": evenly(0, 2000, 21)}}))
    flags = "--what", "tables", "--xlim"
    assert "warning: --xlim shows none of /tables" in said(capsys, result, *flags, 3000, 4000)
    assert "shows none" not in said(capsys, result, *flags, 1900, 4000)


def test_other_files_are_not_results():
    Path("notes.h5").write_text("not HDF5")
    h5py.File("empty.h5", "w").close()
    for name in ("notes.h5", "empty.h5", "absent.h5"):
        assert_fails(["plot", name, "-o", "a.png"], name)


def test_a_python_that_cannot_plot_is_named(monkeypatch):
    write_script("bare/python3", "exit 1")
    monkeypatch.setenv("RAYTRACE_PYTHON", "bare/python3")
    assert_fails(["plot", "--help"], "bare/python3", "pip install h5py matplotlib")


def test_modules_in_the_working_folder_are_not_imported(monkeypatch):
    Path("h5py.py").write_text("raise SystemExit(9)")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    assert "--wavefronts" in raytrace("plot", "--help").stdout


def test_the_script_runs_by_itself():
    call(sys.executable, ROOT / "scripts/plot.py", trace(small_survey()).path, "-o", "a.png")
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")


def test_a_program_that_pip_installed_starts_the_script_beside_it():
    write_script("a venv/bin/raytrace-plot", 'echo "$@"; exit 3')
    program = Path(shutil.copy(PROGRAM, "a venv/bin")).resolve()
    assert call(program, "plot", "a.h5", status=3, env={}).stdout == "a.h5\n"
