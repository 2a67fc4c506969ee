"""Traveltime tables, illumination and the tomography matrix."""

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from harness import evenly, trace
from scenes import box, graded, job, layered, phase, points
from theory import Triplication, assert_close, time_in_gradient
from tolerances import CELL_LENGTH, LATTICE_TIME, POLYLINE_LENGTH, TABLE_SPREADING, TABLE_TIME

pytestmark = pytest.mark.usefixtures("backend")

# Degrees: bounds on the error of interpolating across a tube of curved rays, and of straight ones.
NODE_ANGLE, STRAIGHT_ANGLE = 0.1, 0.05
# Seconds, degrees and a share: the same where the wavefront folds.
FOLD_TIME, FOLD_ANGLE, FOLD_SPREADING = 2e-4, 0.2, 0.03
LENS_TIME = 3e-4  # seconds: the same beside the caustics of a lens
CREEP_TIME = 5e-4  # seconds: the eikonal solver's error in a wave that creeps along the bottom edge
VALLEY_TIME = 3e-3  # seconds: its error behind a sharp valley floor
# Metres: the error of straight rays' lengths in a cell, from their misses and rounding.
STRAIGHT_LENGTH = 0.05


EVERYTHING = {"keep": ["first", "strongest"], "fields": ["t", "angle", "spreading", "kmah"]}


def tabulate(model, x, z, shots=None, sections=None, **options):
    return trace(job(model, shots, output={"tables": {"x": x, "z": z, **options}}) | (sections or {}))


def nodes(result):
    return np.meshgrid(result["tables/x"].astype(float), result["tables/z"].astype(float), indexing="ij")


def test_nodes_on_rays_edges_corners_and_the_shot_count_once():
    shots = points([0, 1000, 2000, 730], [0, 500, 400, 1000])
    result = tabulate(box(), evenly(0, 2000, 21), evenly(0, 1000, 11), shots)
    x, z = nodes(result)
    assert result["tables/shot"].tolist() == [0, 1, 2, 3]
    assert "tables/strongest/t" not in result
    assert "tables/first/angle" not in result
    for shot, (sx, sz) in enumerate(zip(shots["x"], shots["z"], strict=True)):
        assert_close(result["tables/first/t"][shot, 0], np.hypot(x - sx, z - sz) / 2000, TABLE_TIME)
    assert (result["tables/count"] == 1).all()


@pytest.mark.parametrize("top", [600.7, 600.3])  # float32 makes the first deeper, and the second shallower
def test_nodes_on_a_flat_surface_below_the_top_edge_are_reached(top):
    model = {"x": [0, 1000], "z": [0, 1000], "layers": [{"name": "rock", "top": top, "vp": 2000}]}
    result = tabulate(model, evenly(0, 1000, 11), [top, 800], points(500, 900))
    x, z = nodes(result)
    assert_close(result["tables/first/t"][0, 0], np.hypot(x - 500, z - 900) / 2000, TABLE_TIME)


def test_every_field_at_uneven_nodes_in_a_gradient():
    model = box(graded(1500, 0.8), x=(-2000, 2000), z=(0, 2000))
    result = tabulate(model, [-1900, -333.3, 45, 60, 1500], [0, 17, 600, 1500], points(0, 300), **EVERYTHING)
    x, z = nodes(result)
    t = time_in_gradient(np.hypot(x, z - 300), 1740, 1500 + 0.8 * z, 0.8)
    centre = (x**2 + (z + 1875) ** 2 - 2175**2) / (2 * x)  # of the circle that the ray follows
    for kept in ("first", "strongest"):
        got = {field: result[f"tables/{kept}/{field}"][0, 0] for field in EVERYTHING["fields"]}
        assert_close(got["t"], t, TABLE_TIME)
        assert_close(got["angle"], np.sign(x) * np.degrees(np.arctan2(2175, centre * np.sign(x))), NODE_ANGLE)
        assert_close(got["spreading"], (1500 + 0.8 * z) * np.sinh(0.8 * t) / 0.8, share=TABLE_SPREADING)
        assert not got["kmah"].any()


def test_take_off_angles_are_not_averaged_across_the_seam_of_the_circle():
    result = tabulate(box(), [995, 999, 1001, 1005], [0, 300], points(1000, 900), fields=["t", "angle"])
    x, z = nodes(result)
    assert_close(
        result["tables/first/angle"][0, 0], np.degrees(np.arctan2(x - 1000, z - 900)), STRAIGHT_ANGLE
    )


def test_first_and_strongest_pick_their_branches_of_a_triplication():
    offsets = [2500, 4100, 4500, 5500, 6900]
    result = tabulate(layered(*Triplication.layers, x=(0, 7000), z=(0, 4000)), offsets, [0, 10], **EVERYTHING)
    assert result["tables/count"][0, 0, :, 0].tolist() == [1, 3, 3, 3, 1]
    for node, offset in enumerate(offsets):
        rays = Triplication.arrivals(offset)
        for kept, ray in [("first", 0), ("strongest", rays["spreading"].argmin())]:
            got = {field: result[f"tables/{kept}/{field}"][0, 0, node, 0] for field in EVERYTHING["fields"]}
            assert_close(got["t"], rays["t"][ray], FOLD_TIME)
            assert_close(got["angle"], rays["angle"][ray], FOLD_ANGLE)
            assert_close(got["spreading"], rays["spreading"][ray], share=FOLD_SPREADING)
            assert got["kmah"] == rays["kmah"][ray]


def test_tables_agree_with_arrivals_behind_a_lens():
    model = box({"formula": "2500 - 700*exp(-((x-1000)^2 + (z-500)^2)/250^2)", "spacing": 20}, z=(0, 2000))
    x = np.linspace(10, 1990, 34)
    output = {"arrivals": True, "tables": {"x": x.tolist(), "z": [1900, 1950]}}
    result = trace(job(model, points(930, 0), receivers=points(x, 1900), output=output))
    counts = np.bincount(result["arrivals/receiver"])
    assert set(counts) == {1, 3}
    assert (result["tables/count"][0, 0, :, 0] != counts).sum() <= 2  # a node may be beside either caustic
    assert_close(
        result["tables/first/t"][0, 0, :, 0],
        [result.arrivals(receiver=i)["t"][0] for i in range(34)],
        LENS_TIME,
    )


def test_nodes_beyond_the_angles_or_max_time_are_empty():
    limits = {"angles": evenly(-20, 50, 8), "trace": {"max_time": 0.41, "step": 0.004}}
    result = tabulate(box(), evenly(25, 1975, 40), evenly(25, 975, 20), points(1000, 0), limits)
    x, z = nodes(result)
    angle = np.degrees(np.arctan2(x - 1000, z))
    reached = (angle > -20) & (angle < 50) & (np.hypot(x - 1000, z) < 820)
    np.testing.assert_array_equal(result["tables/count"][0, 0], reached)
    np.testing.assert_array_equal(np.isfinite(result["tables/first/t"][0, 0]), reached)


def test_fill_completes_first_times_and_changes_nothing_else():
    model, x, z = box(graded(1500, 1.5), x=(0, 6000)), evenly(0, 6000, 61), evenly(0, 1000, 11)
    bare, filled = (tabulate(model, x, z, fill=fill, **EVERYTHING) for fill in (False, True))
    shadow = bare["tables/count"] == 0
    assert 0.3 < shadow.mean() < 0.7
    for name in bare.data.keys() - {"survey", "tables/first/t"}:
        np.testing.assert_array_equal(bare[name], filled[name], err_msg=name)
    np.testing.assert_array_equal(np.isnan(bare["tables/first/t"]), shadow)
    np.testing.assert_array_equal(filled["tables/first/t"][~shadow], bare["tables/first/t"][~shadow])

    x, z = nodes(filled)
    speeds = np.array([np.full_like(z, 1500), 1500 + 1.5 * z])
    creep = x - np.sqrt(3000**2 - speeds**2).sum(axis=0) / 1.5
    wanted = np.arccosh(3000 / speeds).sum(axis=0) / 1.5 + creep / 3000
    assert_close(filled["tables/first/t"][shadow], wanted[shadow[0, 0]], CREEP_TIME)


def test_fill_goes_round_a_valley_and_leaves_the_air_empty():
    ground = {"x": [0, 1000, 2000, 4000], "z": [0, 600, 0, 0], "shape": "linear"}
    model = layered({"name": "rock", "top": ground, "vp": 2000}, x=(0, 4000), z=(0, 1000))
    result = tabulate(model, [1000, 3000, 4000], [0, 300], fill=True)
    x, z = nodes(result)
    t = result["tables/first/t"][0, 0]
    assert np.isnan(t[0]).all()
    assert not result["tables/count"].any()
    assert_close(t[1:], (np.hypot(1000, 600) + np.hypot(x - 1000, z - 600)[1:]) / 2000, VALLEY_TIME)


def test_fill_uses_each_phase_s_own_wave():
    sections = {"angles": [-5, 5], "phases": [phase(), phase(wave="S", name="shear")]}
    result = tabulate(box(vs=800), [0, 1500], [0, 700], points(500, 0), sections, fill=True)
    x, z = nodes(result)
    assert_close(result["tables/first/t"][0], [np.hypot(x - 500, z) / v for v in (2000, 800)], LATTICE_TIME)


EDGES = {"x": [150, 300, 340, 900, 1700], "z": [100, 250, 600, 610, 950]}


def lengths_in_cells(start, end):
    """Of a straight segment, in the cells of EDGES."""
    spans = [
        np.sort([(np.array(EDGES[axis]) - a)[part] / (b - a) for part in (np.s_[:-1], np.s_[1:])], axis=0)
        for axis, a, b in zip("xz", start, end, strict=True)
    ]
    enters = np.maximum(np.maximum.outer(spans[0][0], spans[1][0]), 0)
    leaves = np.minimum(np.minimum.outer(spans[0][1], spans[1][1]), 1)
    return np.maximum(leaves - enters, 0) * np.hypot(*np.subtract(end, start))


def matrix_of(result, cells):
    parts = (result[f"sensitivity/{part}"] for part in ("data", "indices", "indptr"))
    return csr_matrix(tuple(parts), shape=(len(result["arrivals/t"]), cells))


def test_illumination_by_rays_in_uneven_cells_that_cover_part_of_the_model():
    angles = np.arange(-173, 180, 11)
    result = trace(job(box(), points(500, 400), angles=angles.tolist(), output={"illumination": EDGES}))
    ends = np.transpose([500 + 3000 * np.sin(np.radians(angles)), 400 + 3000 * np.cos(np.radians(angles))])
    lengths = np.array([lengths_in_cells((500, 400), end) for end in ends])
    assert_close(result["illumination/length"], lengths.sum(axis=0), STRAIGHT_LENGTH)
    np.testing.assert_array_equal(result["illumination/hits"], (lengths > 0).sum(axis=0))


def test_a_ray_that_comes_back_to_a_cell_enters_it_again():
    cells = {"x": [0, 4000], "z": [0, 200, 1000]}
    result = trace(job(box(graded(1500, 1), x=(0, 4000)), angles=45, output={"illumination": cells}))
    assert result["illumination/hits"].tolist() == [[2, 1]]
    radius = 1500 * np.sqrt(2)
    deep = 2 * radius * np.arccos(1700 / radius)
    assert_close(result["illumination/length"], [[radius * np.pi / 2 - deep, deep]], POLYLINE_LENGTH)


def test_sensitivity_and_illumination_follow_the_arrivals():
    shots, receivers = [(20, 130), (1990, 880)], [(1800, 20), (320, 700), (100, 990)]
    output = {"arrivals": True, "sensitivity": EDGES, "illumination": EDGES | {"of": "arrivals"}}
    result = trace(
        job(box(), points(*np.transpose(shots)), receivers=points(*np.transpose(receivers)), output=output)
    )
    lengths = np.array([lengths_in_cells(shot, receiver) for shot in shots for receiver in receivers])
    matrix = matrix_of(result, 16)
    assert matrix.has_canonical_format
    assert_close(matrix.toarray(), lengths.reshape(6, 16), STRAIGHT_LENGTH)
    assert_close(result["illumination/length"], lengths.sum(axis=0), POLYLINE_LENGTH)
    np.testing.assert_array_equal(result["illumination/hits"], (lengths > 0).sum(axis=0))


def test_a_cell_crossed_twice_has_one_entry_and_a_ray_of_no_length_none():
    model = layered({"name": "cover", "vp": 2000}, {"name": "rock", "top": 800, "vp": 3000})
    output = {"arrivals": True, "sensitivity": {"x": [-100, 100], "z": [0, 300, 800, 1000]}}
    phases = [phase(), phase({"reflect": "rock"}, name="echo")]
    result = trace(job(model, receivers=points(0, 0), phases=phases, output=output))
    matrix = matrix_of(result, 3)
    assert matrix.has_canonical_format
    assert matrix.indptr[1] == 0
    assert_close(matrix.toarray(), [[0, 0, 0], [600, 1000, 0]], CELL_LENGTH)


def test_a_ray_along_the_edge_between_cells_is_counted_once():
    cells = {"x": evenly(0, 2000, 5), "z": evenly(0, 1000, 3)}
    stations = [0, 500, 1000]
    result = trace(
        job(
            box(),
            points(0, stations),
            receivers=points(2000, stations),
            output={"arrivals": True, "sensitivity": cells},
        )
    )
    assert_close(matrix_of(result, 8) @ np.ones(8), 2000 * result["arrivals/t"], STRAIGHT_LENGTH)
