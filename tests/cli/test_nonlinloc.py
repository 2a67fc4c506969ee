"""NonLinLoc time grids, read as NonLinLoc reads them, hold the times of closed forms."""

import resource
import signal
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
import pytest

from harness import STOPPED, assert_fails, evenly, raytrace, run_arguments, trace
from scenes import box, graded
from storage import failing_each, faulty, operations_of
from theory import assert_close, time_in_gradient

TABLE_ERROR = 1e-3  # seconds: above the tables' own error, and far below the time across a cell
HEADER_ROUNDING = 1e-9  # km: headers have twelve digits
P_AND_S = [{"name": "P"}, {"name": "S", "wave": "S"}]


@dataclass
class Grid:
    kind: str
    label: str
    station: list
    nodes: list  # x, y and z, each with the shape of the times
    times: np.ndarray

    @property
    def distance(self):
        """From the station to each node, along the surface."""
        return self.nodes[1] if self.kind == "TIME2D" else np.abs(self.nodes[0] - self.station[0])

    @property
    def straight_path(self):
        return np.hypot(self.distance, self.nodes[2] - self.station[2])


def read_grid(name):
    grid, station, transform = (line.split() for line in Path(f"{name}.time.hdr").read_text().splitlines())
    assert grid[10:] == ["FLOAT"] and transform == ["TRANSFORM", "NONE"]
    shape = [int(word) for word in grid[:3]]
    axes = [float(grid[3 + i]) + float(grid[6 + i]) * np.arange(shape[i]) for i in range(3)]
    times = np.fromfile(f"{name}.time.buf", "f4").reshape(shape)
    position = [float(word) for word in station[1:]]
    return Grid(grid[9], station[0], position, np.meshgrid(*axes, indexing="ij"), times)


def crust(shots=None, phases=None, **tables):
    """A half-space in km, with vp 5 and vs 3."""
    return {
        "units": "km",
        "model": box(5, x=(0, 20), z=(-1, 9), vs=3),
        "shots": shots or {"x": 0, "z": 0.25, "name": "A"},
        "phases": phases or [{"name": "P"}],
        "output": {"tables": {"x": evenly(0, 20, 11), "z": evenly(0, 8, 9), "fill": True} | tables},
    }


def named(*names):
    return [{"x": 0, "z": 0.25} | ({"name": name} if name else {}) for name in names]


def export(result, *flags, **options):
    return raytrace("export", result.path, "-o", "out.hdr", *flags, **options).stderr


def written():
    return {path.name: path.read_bytes() for path in sorted(Path().glob("out.*"))}


def pairs_of(*stems):
    return sorted(f"out.{stem}.time.{end}" for stem in stems for end in ("buf", "hdr"))


@pytest.mark.parametrize(("units", "km"), [("km", 1), ("m", 1000), ("ft", 1000 / 0.3048)])
@pytest.mark.parametrize("precision", ["single", "double"])
def test_a_table_that_starts_at_its_shot_has_distance_in_km(units, km, precision):
    survey = {
        "units": units,
        "model": box(graded(4 * km, 0.1), x=(0, 40 * km), z=(-2 * km, 20 * km)),
        "shots": {"x": 7 * km, "z": -0.39 * km, "name": "RC01"},
        "trace": {"precision": precision},
        "output": {"tables": {"x": evenly(7 * km, 37 * km, 16), "z": evenly(-km, 9 * km, 21), "fill": True}},
    }
    log = export(trace(survey), "--what", "tables")
    assert "1 time grid, out.*.time.hdr" in log and "line 2" in log and log.count("warning") == 1
    assert list(written()) == pairs_of("P.RC01")
    grid = read_grid("out.P.RC01")
    assert (grid.kind, grid.label, grid.times.shape) == ("TIME2D", "RC01", (1, 16, 21))
    assert grid.station == [7, 0, -0.39]
    assert_close(grid.distance[0, :, 0], np.linspace(0, 30, 16), HEADER_ROUNDING)
    assert_close(grid.nodes[2][0, 0], np.linspace(-1, 9, 21), HEADER_ROUNDING)
    exact = time_in_gradient(grid.straight_path, 4 - 0.039, 4 + 0.1 * grid.nodes[2], 0.1)
    assert_close(grid.times, exact, TABLE_ERROR)


def test_any_other_table_is_a_slab_about_the_plane():
    shots = {"x": [2, 11, 0.5], "z": [0.25, 3.5, 1.5]}
    assert "does not start at 2 of the 3 shots" in export(trace(crust(shots, P_AND_S, x=evenly(2, 20, 10))))
    for shot, kind in enumerate(["TIME2D", "TIME", "TIME"]):
        for phase, speed in [("P", 5), ("S", 3)]:
            grid = read_grid(f"out.{phase}.{shot}")
            assert (grid.kind, grid.label) == (kind, str(shot))
            assert grid.station == [shots["x"][shot], 0, shots["z"][shot]]
            assert_close(grid.times, grid.straight_path / speed, TABLE_ERROR)
    assert read_grid("out.P.1").nodes[1][0, :, 0].tolist() == [-1, 1]


def test_shards_write_the_grids_of_the_whole_survey():
    survey = crust([{"x": 0, "z": 1}, {"x": 0, "z": 2, "name": "AK.Öl..Z"}, {"x": 4, "z": 3}], P_AND_S)
    export(trace(survey))
    whole = written()
    assert list(whole) == pairs_of(*(f"{phase}.{shot}" for phase in "PS" for shot in (0, "AK.Öl..Z", 2)))
    for name in whole:
        Path(name).unlink()
    for shard in range(4):  # the last has no shots
        raytrace(*run_arguments(survey, "part.h5", "--shard", f"{shard}/4"))
        raytrace("export", f"part.{shard}-of-4.h5", "-o", "out.hdr")
    assert written() == whole


def test_times_need_neither_counts_nor_rays():
    result = trace(crust())
    export(result)
    whole = written()
    with h5py.File(result.path, "r+") as file:
        del file["tables/count"], file["rays"]
    export(result)
    assert written() == whole


def test_empty_nodes_are_negative():
    assert "22 of the 121 nodes" in export(trace(crust(z=evenly(-3, 7, 11))))
    grid = read_grid("out.P.A")
    assert_close(grid.times, np.where(grid.nodes[2] < -1, -1, grid.straight_path / 5), TABLE_ERROR)


def test_a_sphere_has_km_along_its_surface_and_true_depths():
    radius = 6371
    Path("ball.nd").write_text(f"0 8 4 3\n{radius} 8 4 3\n")
    model = {"file": "ball.nd", "earth": "spherical", "x": [0, 2000], "z": [0, 600]}
    survey = crust(x=evenly(0, 1500, 7), z=evenly(100, 400, 4)) | {"model": model}
    assert "TRANS GLOBAL" in export(trace(survey))
    grid = read_grid("out.P.A")
    node = (radius - grid.nodes[2]) * np.exp(1j * grid.distance / radius)
    table_share = 1e-4  # a flat earth would differ by a hundred times this
    assert_close(grid.times, np.abs(node - (radius - grid.station[2])) / 8, share=table_share)


def test_only_a_table_of_times_can_be_chosen():
    result = trace(crust(keep=["first", "strongest"], fields=["t", "angle"]))
    assert "/tables/first/t" in export(result)
    assert "/tables/strongest/t" in export(result, "--table", "strongest/t")
    for table in ("first/angle", "count"):
        assert_fails(["export", result.path, "-o", "a.hdr", "--table", table], "first/t or strongest/t")
    assert_fails(["export", result.path, "-o", "a.hdr", "--what", "rays"], "holds tables")
    angles = trace(crust(fields=["angle"], fill=False))
    assert_fails(["export", angles.path, "-o", "a.hdr"], "output.tables.fields")


@pytest.mark.parametrize("axis", "xz")
def test_uneven_nodes_are_refused(axis):
    result = trace(crust(**{axis: [0, 1, 3]}))
    assert_fails(["export", result.path, "-o", "out.hdr"], "NonLinLoc", f"output.tables.{axis} a step")


@pytest.mark.parametrize(
    ("shots", "phase", "fault"),
    [
        (["A", "up/B"], "S", "shot 1, as it holds '/'"),
        (["A", "Mt Hood"], "S", "blank"),
        (["A", "DEFAULT"], "S", "reserved"),
        (["A", "B", "A"], "S", "shot 2, as it is also that of shot 0"),
        (["1", None], "S", "shot 1, as it is also that of shot 0"),
        (["A", "é" * 32], "S", "63 bytes"),
        (["A"], "S wave", "phase 1, as it holds a blank"),
        (["A"], "P/S", "'/'"),
        (["a.b", "b"], "P.a", "'.'"),
        (["A"], "S" * 32, "31 bytes"),
    ],
)
def test_names_that_cannot_serve_are_refused_even_in_another_shard(shots, phase, fault):
    survey = crust(named(*shots), [{"name": "P"}, {"name": phase}])
    raytrace(*run_arguments(survey, "part.h5", "--shard", "0/3"))
    assert_fails(["export", "part.0-of-3.h5", "-o", "out.hdr"], "part.0-of-3.h5", fault, "rename")


@pytest.mark.parametrize(
    ("shots", "phases"), [(["Ab", "aB"], ["P"]), (["\u00d6l", "o\u0308l"], ["P"]), (["A"], ["P", "p"])]
)
def test_names_that_differ_only_in_case_draw_a_warning(shots, phases):
    log = export(trace(crust(named(*shots), [{"name": name} for name in phases])))
    assert "differ only in case" in log
    assert sorted(written()) == pairs_of(*(f"{phase}.{shot}" for phase in phases for shot in shots))


def test_the_longest_names_serve_unless_the_root_is_long_too():
    result = trace(crust(named("A", "B" * 63), [{"name": "P" * 31}]))
    export(result)
    assert read_grid(f"out.{'P' * 31}.{'B' * 63}").label == "B" * 63
    assert_fails(["export", result.path, "-o", "r" * 140 + ".hdr"], "shorter root")


@pytest.mark.parametrize("end", ["hdr", "buf"])
def test_no_grid_is_written_if_one_would_replace_a_result(end):
    survey = crust(named("A", "B"))
    last = trace(survey, output=f"out.P.B.time.{end}").path
    other = trace(survey).path
    assert_fails(["export", last, "-o", "out.hdr"], "an input")
    assert_fails(["export", other, "-o", "out.hdr"], "holds a result")
    last.unlink()
    last.mkdir()
    assert_fails(["export", other, "-o", "out.hdr"], "a folder")


def test_there_may_be_more_grids_than_open_files():
    most_open = 32
    result = trace(crust({"x": 0, "z": evenly(0, 5, 2 * most_open)}, x=[0, 1], z=[0, 1]))
    export(result, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (most_open, most_open)))
    assert len(written()) == 4 * most_open


def test_a_stop_leaves_whole_grids():
    result = trace(crust(named("A", "B", "C")))
    export(result, status=STOPPED, env=faulty(fault=int(signal.SIGTERM), fault_call="rename", fault_at=1))
    assert list(written()) == pairs_of("P.A")


def test_a_failure_never_pairs_a_header_with_other_values():
    older, newer = (trace(crust(named("A", "B"), z=evenly(0, 8, count))) for count in (9, 5))
    operations = operations_of(["export", newer.path, "-o", "out.hdr"])
    for environment in failing_each("pwrite", operations) + failing_each("rename", operations):
        export(older)
        export(newer, status=1, env=environment)
        assert set(written()) <= set(pairs_of("P.A", "P.B"))
        for header in Path().glob("out.*.hdr"):
            grid = read_grid(header.name.removesuffix(".time.hdr"))
            assert_close(grid.times, grid.straight_path / 5, TABLE_ERROR)
