"""Pictures of 3-D results: what they hold is checked on the figure itself."""

import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib.collections import QuadMesh
from matplotlib.image import imread
from numpy.testing import assert_allclose, assert_array_equal

from harness import evenly, small_survey, trace, trace_for_module
from pictures import cells, drawn_lines, legend_of, panels, points, said
from raytrace import result_file
from raytrace.plotting import command
from raytrace.plotting.camera import Camera
from raytrace.plotting.reader import Reader
from scenes_3d import DEPTH, MESH, OBLIQUE, VELOCITY, dipping, every_product, flat_reflector, oblique_speed
from tolerances import ARRIVAL_TIME, FLOAT32_SHARE

PROJECTED_ZERO = 1e-12  # of the scene's size: the float64 rounding of a projection
DRAWN_END = 1e-6  # of the scene's size: the rounding of a position that was stored as float32
DRAWN_AZIMUTH = 0.1  # degrees: the test turns each by 0.057, so that 0 does not wrap to 360


@pytest.fixture(scope="module")
def layered(tmp_path_factory):
    return trace_for_module(every_product(), tmp_path_factory)


@pytest.fixture(scope="module")
def picked(tmp_path_factory):
    picks = {"shot": [0, 0, 1], "receiver": [0, 11, 4], "phase": "P", "t": [0.16, 0.52, 0.17]}
    return trace_for_module(flat_reflector(picks=picks), tmp_path_factory)


@pytest.fixture(scope="module")
def rays(tmp_path_factory):
    return trace_for_module(dipping(), tmp_path_factory)


def mesh_of(axes):
    return next(item for item in axes.collections if isinstance(item, QuadMesh))


def camera_of(result, *flags):
    options = command.parse([str(result.path), "-o", "unused.png", *map(str, flags)])[3]
    return Camera(Reader(result_file.open(result.path)), options)


@pytest.mark.parametrize("what", sorted(command.PICTURES.keys() - {"misfit", "times"}))
def test_every_picture_is_drawn_in_3d(layered, picked, what):
    """The few dots of `times` have too little ink to tell by, so their values are tested below."""
    result = picked if what in ("picks", "residuals") else layered
    assert command.main([str(result.path), "--what", what, "--dpi", "40", "-o", "picture.png"]) == 0
    assert imread("picture.png").std() > 0.05


@pytest.mark.parametrize("name", ["picture.pdf", "picture.svg"])
def test_a_perspective_goes_into_vector_files(rays, name):
    assert command.main([str(rays.path), "--dpi", "40", "-o", name]) == 0
    assert b"image" in Path(name).read_bytes().lower()


@pytest.mark.parametrize(
    ("azimuth", "rightward", "away"), [(180, [1, 0, 0], [0, 1, 0]), (90, [0, 1, 0], [-1, 0, 0])]
)
def test_the_camera_shows_no_mirror_image(rays, azimuth, rightward, away):
    steps = np.array([rightward, away, [0, 0, 1]])
    right, far, deep = camera_of(rays, "--camera", azimuth, 30).project([2000, 2500, 750] + 100 * steps)
    assert right[0] > 0 and far[1] > 0 and deep[1] < 0
    assert_allclose([right[1], far[0], deep[0]], 0, atol=PROJECTED_ZERO)


def test_rays_in_perspective_end_where_they_do_and_pass_behind_surfaces(rays):
    (axes,) = panels(rays.path, "--shots", 0)
    assert legend_of(axes) == ["shot 0", "sill", "ramp"]
    drawn = np.concatenate(drawn_lines(axes))
    ends = np.column_stack([rays[f"rays/{axis}"][:6] for axis in "xyz"])
    misses = np.linalg.norm(camera_of(rays).project(ends)[:, None] - drawn, axis=-1).min(axis=1)
    assert misses.max() < DRAWN_END
    orders = [item.get_zorder() for item in axes.collections if item.get_label() == "_surface"]
    lines = [
        item.get_zorder() for item in axes.collections if item.get_label() == "_ray" and item.get_segments()
    ]
    assert len(orders) == 2 and min(lines) < min(orders) < max(orders) < max(lines)


def test_rays_on_the_map_leave_at_their_azimuths(rays):
    (axes,) = panels(rays.path, "--view", "map", "--shots", 1, "--surfaces", "none")
    east, north = np.array([line[1] - line[0] for line in drawn_lines(axes)]).T
    assert_allclose(
        np.degrees(np.arctan2(east, north) + 1e-3) % 360, [0, 0, 90, 90, 200, 200], atol=DRAWN_AZIMUTH
    )
    assert axes.get_ylim() == (1000, 4000)


@pytest.mark.parametrize(("normal", "at"), [("x", 1234), ("y", 3456), ("z", 777)])
def test_a_slice_between_nodes_has_the_velocities_of_its_plane(normal, at):
    result = trace(dipping(model=OBLIQUE))
    (axes,) = panels(result.path, "--what", "model", "--slice", f"{normal}={at}")
    across, down = "xyz".replace(normal, "")
    place = {normal: at, across: result[f"model/{across}"], down: result[f"model/{down}"][:, None]}
    assert_allclose(cells(mesh_of(axes)), oblique_speed(**place), rtol=FLOAT32_SHARE)
    assert axes.get_xlabel() == f"{across} (m)" and str(at) in axes.get_title()


def test_three_slices_share_a_scale_and_cut_the_surfaces(rays):
    level, along_x, along_y = panels(rays.path, "--what", "model", "--slice", "z=100,y=2000,x=1000")[:3]
    assert [mesh_of(axes).get_clim() for axes in (level, along_x, along_y)] == [(2000, 3000)] * 3
    x, z = along_x.lines[1].get_xydata().T
    assert_allclose(z, np.minimum(600 + 0.4 * x, 1500))
    assert_allclose(points(along_y, "reflector")[:, 1], 900)
    assert (len(points(level, "shot")), len(points(along_x, "shot")), len(points(along_y, "shot"))) == (
        3,
        1,
        0,
    )


def test_a_slice_of_illumination_is_the_cells_that_it_cuts(rays):
    (axes,) = panels(rays.path, "--what", "illumination", "--slice", "y=2250")
    hits = rays["illumination/hits"][:, 2]
    assert hits.any()
    assert_array_equal(np.nan_to_num(cells(mesh_of(axes))), hits.T)


def test_a_table_is_cut_through_its_shot_or_in_its_own_plane(layered):
    flags = "--what", "tables", "--shots", 1, "--phases", "P"
    titles = [axes.get_title() for axes in panels(layered.path, *flags)[1:3]]
    assert titles == ["Shot 1, P; y = 2400 m", "Shot 1, P; x = 1700 m"]
    coarse = {"trace": {"spacing": 100}}
    level = trace(dipping(output={"tables": MESH | {"z": 200, "method": "eikonal"}}) | coarse)
    assert [axes.get_title() for axes in panels(level.path, *flags)] == ["Shot 1, P; depth 200 m"]
    well = trace(dipping(output={"tables": MESH | {"x": 10, "y": 1500, "method": "eikonal"}}) | coarse)
    assert_array_equal(panels(well.path, *flags)[0].lines[0].get_ydata(), well["tables/first/t"][1].ravel())


@pytest.mark.parametrize(
    ("what", "view", "at"),
    [
        ("tables", (2500, 3500), 3000),
        ("tables", (2100, 2200), 2150),
        ("paths", (2500, 3500), 3000),
        ("paths", (0, 2000), 1700),
    ],
)
def test_a_slice_leaves_its_shot_to_stay_in_view(layered, what, view, at):
    flags = "--what", what, "--shots", 1, "--phases", "P", "--slice", "x", "--xlim", *view
    assert panels(layered.path, *flags)[0].get_title().endswith(f"x = {at} m")


@pytest.fixture(scope="module")
def partly_covered(tmp_path_factory):
    part = MESH | {"y": evenly(1000, 2500, 4)}
    output = {"tables": part | {"method": "eikonal"}, "illumination": part}
    return trace_for_module(dipping(output=output, trace={"spacing": 150}), tmp_path_factory)


@pytest.mark.parametrize("what", ["tables", "illumination", "tomogram"])
@pytest.mark.parametrize(
    ("flags", "count"),
    [
        ("--ylim 3000 4000", 1),
        ("--ylim 3000 4000 --slice y", 1),
        ("--ylim 2500 4000 --slice z=100", 1),
        ("--ylim 2400 4000", 0),
    ],
)
def test_a_view_beside_the_grid_is_warned_of_once(partly_covered, what, flags, count, capsys):
    group = "tables" if what == "tables" else "illumination"
    warning = f"warning: --ylim shows none of /{group}, which reaches from 1000 to 2500"
    assert said(capsys, partly_covered, "--what", what, *flags.split()).count(warning) == count


def test_a_slice_stays_in_a_view_of_the_outer_half_of_a_cell(partly_covered):
    flags = "--what", "illumination", "--slice", "y", "--ylim", 2400, 4000
    assert panels(partly_covered.path, *flags)[0].get_title() == "y = 2450 m"


def test_the_fold_of_a_flat_reflector_counts_midpoints(layered):
    mesh = mesh_of(panels(layered.path, "--what", "fold")[0])
    expected = np.zeros((5, 4))
    expected[:4, :3] += 1
    expected[1:, 1:] += 1
    assert_array_equal(np.nan_to_num(cells(mesh)), expected)
    assert_allclose(mesh.get_coordinates()[[0, -1], [0, -1]], [[1600, 1975], [2100, 2575]])
    assert np.nansum(cells(mesh_of(panels(layered.path, "--what", "fold", "--bin", 370)[0]))) == 24


def test_times_lie_on_the_hyperbola_of_the_horizontal_offset(layered):
    flags = "--what", "times", "--phases", "PP", "--shots", 0
    offset, time = panels(layered.path, *flags)[0].lines[0].get_data()
    assert_allclose(time, np.hypot(offset, 2 * DEPTH) / VELOCITY, atol=ARRIVAL_TIME)
    azimuth, _ = panels(layered.path, *flags, "--against", "azimuth")[0].lines[0].get_data()
    assert_allclose(azimuth[[0, -1]], np.degrees(np.arctan2([300, 900], [-100, 500])))


def test_a_patch_is_gathered_by_receiver_or_sorted_by_offset(layered):
    flags = "--what", "seismograms", "--shots", 0
    assert panels(layered.path, *flags)[0].get_xlabel() == "Receiver"
    (axes,) = panels(layered.path, *flags, "--against", "offset", "--style", "image", "--tlim", 0.58, 1.2)
    peaks = np.abs(cells(mesh_of(axes))).argmax(axis=0)
    assert axes.get_xlabel().startswith("Offset") and peaks[0] < peaks[-1] and (np.diff(peaks) >= -1).all()


def test_picks_stand_at_their_horizontal_offsets(picked):
    (axes,) = panels(picked.path, "--what", "picks")
    assert_allclose(points(axes, "observed")[:, 0], np.hypot([300, 900, 300], [100, 500, 100]))
    assert_allclose(points(axes, "alone")[:, 1], points(axes, "observed")[:, 0] / VELOCITY, atol=ARRIVAL_TIME)


def test_a_moving_spread_is_drawn_about_its_shot():
    receivers = {"offset": {"x": evenly(100, 300, 3), "y": -50}, "z": 0}
    (axes,) = panels(trace(dipping(receivers=receivers)).path, "--view", "map", "--shots", 2)
    assert_array_equal(points(axes, "receiver"), [[3100, 2950], [3200, 2950], [3300, 2950]])


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        (["--slice", "w=3"], "x, y or z"),
        (["--slice", "y=north"], "x, y or z"),
        (["--slice", "y=500"], "from 1000 to 4000"),
        (["--slice", "y=nan"], "from 1000 to 4000"),
        (["--surfaces", "moho"], "ramp, sill"),
        (["--wavefronts", "0.1"], "--what tables"),
        (["--what", "illumination", "--view", "map"], "--slice z"),
        (["--what", "times", "--against", "receiver"], "needs arrivals"),
        (["--ylim", "0", "900"], "from 1000 to 4000"),
    ],
)
def test_what_cannot_be_drawn_in_3d_comes_with_its_remedy(rays, flags, remedy, capsys):
    assert command.main([str(rays.path), "-o", "a.png", *flags]) == 2
    assert remedy in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "idle"),
    [
        ("--what times --slice z=3", "--slice"),
        ("--what model --slice z --camera 10 20 --exaggeration 2", "--camera, --exaggeration"),
        ("--what tomogram --slice y --rays 5", "--rays"),
    ],
)
def test_options_with_no_effect_in_3d_are_warned_of(rays, flags, idle, capsys):
    assert f"makes no use of {idle}\n" in said(capsys, rays, *flags.split())


@pytest.mark.parametrize(
    ("flags", "idle"),
    [
        ("--what model --view map --zlim 0 300", "--zlim"),
        ("--what model --slice z=300 --zlim 0 500", "--zlim"),
        ("--what paths --view map --xlim 0 3000 --zlim 0 300", "--zlim"),
        ("--what tables --slice x=500 --xlim 0 900 --zlim 0 900", "--xlim"),
        ("--what illumination --slice y=2000 --ylim 1000 3000", "--ylim"),
        ("--what model --slice z --zlim 0 500", None),
        ("--what model --slice z=300,y=2000 --zlim 0 500", None),
    ],
)
def test_a_limit_is_of_use_only_if_it_frames_or_places_a_slice(layered, flags, idle, capsys):
    warnings = re.findall("makes no use of (.*)", said(capsys, layered, *flags.split()))
    assert warnings == ([idle] if idle else [])


def test_a_2d_result_refuses_the_options_of_3d(capsys):
    assert command.main([str(trace(small_survey()).path), "--slice", "y", "-o", "a.png"]) == 2
    assert "--slice is for a 3-D result" in capsys.readouterr().err
