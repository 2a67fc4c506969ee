"""What is made of least times: angles, paths, the matrix and `fill`; and what is refused or warned of."""

import re

import numpy as np
import pytest
from scipy.sparse import csr_matrix

from harness import (
    assert_identical,
    assert_refused,
    evenly,
    merge,
    raytrace,
    trace,
    trace_shards,
    write_survey,
)
from scenes import box, graded, layered, phase, points
from theory import assert_close, first_break_in_beds, time_in_gradient
from tolerances import (
    CELL_LENGTH,
    FLOAT32_GATHERED,
    FLOAT32_PLACE,
    FLOAT32_SHARE,
    LATTICE_TIME,
    SMOOTH_LATTICE_TIME,
)

PATH_ANGLE = 0.2  # degrees: the error of a direction that comes from the slope of the lattice's times
STEEP_ANGLE = 0.5  # degrees: the same where the velocity changes by up to a quarter across a cell
EMERGING_ANGLE = 1  # degrees: the same in the cells that curved ground cuts
PATH_SLOWNESS = 1e-2  # a share: what PATH_ANGLE makes of px at 30 degrees, with a margin
HEAD_PATH = 20  # metres: a path rounds the corners of a head wave over a cell or two
SUMMED_TIME = 5e-4  # seconds: between the time along that path and the lattice's
VALLEY_PATH = 1  # metres, under a cell: how far a path strays from the straight way round a tip
THINNING = 2  # metres: the tolerance that the test asks of a thinned path
CONSTANT_TIME = 1e-5  # seconds: the solver is exact in constant rock, but for its float32 rounding
SAME_WAVE_TIME = 1e-3  # seconds: above either method's error, and below what a head wave gains
BACKEND_ANGLE = 0.1  # degrees: the backends round differently, and an angle comes from differences of times


REFRACTOR = layered({"vp": 2000}, {"name": "rock", "top": 500, "vp": 4000}, x=(0, 10000), z=(0, 1000))
GRADIENT = box(graded(1500, 0.8), x=(-2000, 2000), z=(0, 2000))
NODES = {"x": evenly(0, 10000, 21), "z": evenly(0, 1000, 5)}


def first_breaks(model, shots, receivers, arrivals=None, **products):
    output = {"model": False, "arrivals": {"method": "eikonal"} | (arrivals or {})} | products
    return {"model": model, "shots": shots, "receivers": receivers, "output": output}


def tabulated(model=REFRACTOR, **keys):
    return {"model": model, "shots": points(1000, 0), "output": {"tables": NODES | keys}}


def arc_angles(x, z, shot_depth):
    """Degrees from straight down at both ends of a ray in GRADIENT, from x = 0."""
    centre = (x**2 + (z + 1875) ** 2 - (shot_depth + 1875) ** 2) / (2 * x)
    ends = [(shot_depth, centre), (z, centre - x)]
    return [np.sign(x) * np.degrees(np.arctan2(depth + 1875, ahead * np.sign(x))) for depth, ahead in ends]


@pytest.mark.usefixtures("backend")
class TestProducts:
    @pytest.mark.parametrize("shots", [1, 6], ids=["from the shot", "from the receivers"])
    def test_a_row_has_the_ray_s_time_and_directions_but_no_amplitude(self, shots):
        x, z = np.array([-1900, -333, 45, 1500.0]), np.array([0, 17, 600, 1500.0])
        model = GRADIENT | {"q": 50}
        got = trace(first_breaks(model, points(0, [303] * shots), points(x, z))).arrivals(shot=0)
        leaving, arriving = arc_angles(x, z, 303)
        assert_close(
            got["t"], time_in_gradient(np.hypot(x, z - 303), 1742.4, 1500 + 0.8 * z, 0.8), SMOOTH_LATTICE_TIME
        )
        assert_close(got["angle"], leaving, PATH_ANGLE)
        assert_close(np.degrees(np.arctan2(got["px"], got["pz"])), arriving, PATH_ANGLE)
        assert_close(np.hypot(got["px"], got["pz"]), 1 / (1500 + 0.8 * z), share=FLOAT32_SHARE)
        assert_close(got["t_star"], got["t"] / 50, share=FLOAT32_SHARE)
        assert all(
            np.isnan(got[name]).all() for name in ("amplitude", "phase_shift", "spreading", "bounce_x")
        )

    @pytest.mark.parametrize("speeds", [(2000, 3500), (3500, 2000)])
    def test_a_station_on_an_interface_is_on_the_same_side_as_for_rays(self, speeds):
        dipping = {"name": "rock", "top": {"x": [0, 4000], "z": [900, 1300]}, "vp": speeds[1]}
        model = layered({"vp": speeds[0]}, dipping, x=(0, 4000), z=(0, 2000))
        on_it, above = {"x": 1503.3, "z": {"interface": "rock"}}, points([1203, 1610, 2050], [40, 100, 10])
        degrees = 3  # one beside an interface, which refraction doubles; the two sides differ by up to 25
        for survey in (first_breaks(model, on_it, above), first_breaks(model, above, on_it)):
            got, rays = trace(survey).arrivals(), trace(survey | {"output": {"arrivals": True}}).arrivals()
            assert_close(got["angle"], rays["angle"], degrees)
            assert_close([got["px"], got["pz"]], [rays["px"], rays["pz"]], np.radians(degrees) / speeds[1])

    def test_a_head_wave_emerges_at_the_critical_angle_all_along_curved_ground(self):
        ground = {"x": [0, 200, 400, 600, 800, 1000], "z": [50, 30, 60, 70, 40, 50]}
        rock = {"top": {"x": [0, 1000], "z": [100, 140]}, "vp": 2500}
        model = layered({"top": ground, "vp": 600}, rock, x=(0, 1000), z=(0, 400))
        line = {"x": {"from": 300.3, "step": 2.5, "count": 270}, "z": "surface"}
        got = trace(first_breaks(model, points(0, "surface"), line)).arrivals()
        wanted = 180 - np.degrees(np.arcsin(600 / 2500) + np.arctan(0.04))
        assert_close(np.degrees(np.arctan2(got["px"], got["pz"])), wanted, EMERGING_ANGLE)

    @pytest.mark.parametrize("spacing", [0.3, 1.2])
    def test_a_head_wave_leaves_by_snell_s_law_through_a_steep_gradient(self, spacing):
        model = layered({"vp": graded(300, 60)}, {"top": 20, "vp": 3000}, x=(0, 300), z=(0, 100))
        survey = first_breaks(model, points(0, 0), points(290, 0)) | {"trace": {"spacing": spacing}}
        assert_close(trace(survey)["arrivals/angle"], np.degrees(np.arcsin(300 / 3000)), STEEP_ANGLE)

    def test_a_table_of_take_off_angles(self):
        tables = {"x": [-1900, -333.3, 45, 1500], "z": [0, 17, 600, 1500], "fields": ["t", "angle"]}
        result = trace(
            {"model": GRADIENT, "shots": points(0, 303), "output": {"tables": tables | {"method": "eikonal"}}}
        )
        x, z = np.meshgrid(tables["x"], tables["z"], indexing="ij")
        assert_close(result["tables/first/angle"][0, 0], arc_angles(x, z, 303)[0], PATH_ANGLE)
        assert "tables/count" not in result
        assert len(result["rays/t"]) == 0

    @pytest.mark.parametrize("shots", [1, 5], ids=["from the shot", "from the receivers"])
    def test_a_head_wave_s_path_runs_in_the_refractor(self, shots):
        x = np.array([1000, 2200, 6000, 9000.0])
        cells = {"x": evenly(0, 10000, 21), "z": [0, 500, 1000]}
        products = {"sensitivity": cells, "illumination": cells | {"of": "arrivals"}}
        result = trace(
            first_breaks(REFRACTOR, points([1000] * shots, 0), points(x, 0), {"paths": True}, **products)
        )
        got = result.arrivals(shot=0)
        assert_close(got["t"], first_break_in_beds([0, 500], [2000, 4000], 0, 0, x - 1000), LATTICE_TIME)
        assert_close(got["angle"], [0, 90, 30, 30], PATH_ANGLE)
        assert_close(got["px"][1:], [1 / 2000, 1 / 4000, 1 / 4000], share=PATH_SLOWNESS)

        matrix = csr_matrix(
            tuple(result[f"sensitivity/{part}"] for part in ("data", "indices", "indptr")), (4 * shots, 40)
        )
        in_layers = matrix.toarray().reshape(-1, 20, 2).sum(axis=1)
        slant, run = 2000 / np.sqrt(3), x[2:] - 1000 - 1000 / np.sqrt(3)
        assert_close(in_layers[:4], [[0, 0], [1200, 0], [slant, run[0]], [slant, run[1]]], HEAD_PATH)
        assert_close(in_layers @ [1 / 2000, 1 / 4000], result["arrivals/t"], SUMMED_TIME)
        assert_close(result["illumination/length"].ravel(), matrix.toarray().sum(axis=0), CELL_LENGTH)

        assert result["arrivals/path_count"][0] == 1
        path = result.samples(3, of="arrivals")
        assert_close(
            [path[name][[0, -1]] for name in "txz"], [[0, got["t"][3]], [1000, 9000], [0, 0]], FLOAT32_PLACE
        )
        assert (np.diff(path["t"]) >= 0).all()
        assert_close(path["z"], np.minimum(500, np.sqrt(3) * (4000 - abs(path["x"] - 5000))), HEAD_PATH)

    def test_paths_go_round_a_valley_however_they_are_sampled(self):
        ground = {"x": [0, 400, 503, 600, 1000], "z": [0, 0, 150, 0, 0], "shape": "linear"}
        model = layered({"top": ground, "vp": 1000}, x=(0, 1000), z=(0, 400))

        def path(sampling):
            survey = first_breaks(model, points(300, 0), points(900, 0), {"paths": True}, paths=sampling)
            return trace(survey).samples(0, of="arrivals")

        thinned = path({"tolerance": THINNING})
        assert_close([thinned["x"], thinned["z"]], [[300, 503, 900], [0, 150, 0]], THINNING)
        even = path({"interval": 0.1, "fields": ["t", "x", "z", "px", "pz"]})
        assert set(np.round(0.1 * np.arange(7), 6)) <= set(np.round(even["t"], 6))
        assert_close(even["z"], np.interp(even["x"], [300, 503, 900], [0, 150, 0]), VALLEY_PATH)
        assert even["z"].max() > 149
        assert_close(np.hypot(even["px"], even["pz"]), 1e-3, share=FLOAT32_GATHERED)

    @pytest.mark.parametrize("seed", [2, 24, 33])
    def test_paths_get_past_faults_and_pinch_outs(self, seed):
        random = np.random.default_rng(seed)
        x = np.sort(random.uniform(0, 1000, random.integers(4, 30)))
        x = np.sort(np.r_[0, x, x[::3] + 10 ** random.uniform(-3, 0.5, len(x[::3])), 1010])
        z = np.sort(random.uniform(0, 400, (4, len(x))), axis=0)
        z[0] *= 0.3
        z[2] = np.where(random.random(len(x)) < 0.3, z[1], z[2])
        speeds = random.uniform(400, 5000, 4)
        beds = [
            {"top": {"x": x.tolist(), "z": top.tolist(), "shape": "linear"}, "vp": float(vp)}
            for top, vp in zip(z, speeds, strict=True)
        ]
        stations = {"x": random.uniform(0, 1000, 12).tolist(), "z": "surface"}
        survey = first_breaks(layered(*beds, x=(0, 1000), z=(0, 450)), stations, stations)
        result = trace(survey | {"trace": {"spacing": 4}})
        assert "could not be followed" not in result.log
        times = result["arrivals/t"].reshape(12, 12)
        assert_close(times, times.T, 4 / speeds.min())  # a cell's time, as these spikes are thinner than one

    def test_a_pair_that_the_wave_cannot_join_has_no_row_and_is_counted(self):
        sea = layered({"vp": 1500, "vs": 0}, {"top": 300, "vp": 3000, "vs": 1500}, x=(0, 2000), z=(0, 1000))
        survey = first_breaks(sea, points(1000, 800), points(1000, [100, 300]))
        result = trace(survey | {"phases": [phase(wave="S")]})
        assert result["arrivals/receiver"].tolist() == [1]
        assert_close(result["arrivals/t"], 500 / 1500, CONSTANT_TIME)
        assert "1 of 2 pairs have no arrival" in raytrace("info", result.path).stdout

    def test_fill_keeps_a_ray_s_time_only_where_it_is_the_least(self):
        bare, filled, least = (
            trace(tabulated(**way))["tables/first/t"] for way in ({}, {"fill": True}, {"method": "eikonal"})
        )
        late = ~(bare < least + SAME_WAVE_TIME)
        assert np.nanmax(bare - least) > 1.5
        np.testing.assert_array_equal(filled, np.where(late, least, bare))

    def test_either_method_may_make_either_product(self):
        rays = first_breaks(REFRACTOR, points(1000, 0), points(9000, 0), {"method": "rays"})
        rays["output"]["tables"] = NODES | {"method": "eikonal"}
        eikonal = first_breaks(REFRACTOR, points(1000, 0), points(9000, 0), tables=NODES)
        head_wave = 2 + np.sqrt(3) / 4
        for survey, wanted in ((rays, [4, head_wave]), (eikonal, [head_wave, 4])):
            result = trace(survey)
            assert_close(
                [*result["arrivals/t"], result["tables/first/t"][0, 0, 18, 0]], wanted, SAME_WAVE_TIME
            )


def busy_survey(tables):
    """Enough shots for lanes and a remainder, in a model with cut cells."""
    top = {"x": [0, 900, 2000], "z": [300, 520, 410]}
    model = layered({"vp": graded(1500, 1)}, {"top": top, "vp": 3500}, x=(0, 2000), z=(0, 1000))
    cells = {"x": evenly(0, 2000, 9), "z": evenly(0, 1000, 5)}
    products = {"sensitivity": cells, "illumination": cells | {"of": "arrivals"}}
    if tables:
        products["tables"] = cells | {"method": "eikonal", "fields": ["t", "angle"]}
    shots, receivers = points(np.linspace(10, 1990, 37), 5), points(np.linspace(0, 2000, 19), 700)
    survey = first_breaks(model, shots, receivers, {"paths": True}, **products)
    return write_survey(survey | {"phases": [phase(), phase(wave="S", name="S")], "trace": {"spacing": 20}})


@pytest.mark.parametrize("tables", [True, False], ids=["from the shots", "from the receivers"])
def test_a_shot_does_not_depend_on_its_batch_its_shard_or_the_memory(backend, tables):
    survey = busy_survey(tables)
    whole = trace(survey, "--threads", 1)
    assert len(whole["arrivals/t"]) == 37 * 19 * 2
    assert_identical(trace(survey, "--threads", 3, "--memory", "1M"), whole)
    assert_identical(merge(trace_shards(survey, 3)), whole)


def test_the_backends_agree(backend):
    survey = busy_survey(tables=True)
    ours, cpu = trace(survey), trace(survey, "--backend", "cpu")
    for name in ("tables/first/t", "arrivals/t"):
        assert_close(ours[name], cpu[name], share=FLOAT32_SHARE)
    assert_close(ours["arrivals/angle"], cpu["arrivals/angle"], BACKEND_ANGLE)


def test_the_side_with_fewer_stations_is_solved_for():
    few, many = points([500, 9000], 0), points(np.linspace(0, 10000, 40), 900)
    results = [trace(first_breaks(REFRACTOR, *sides), "--verbose") for sides in ((few, many), (many, few))]
    for result in results:
        assert sum(map(int, re.findall(r"(\d+) sources settled", result.log))) == 2
    forth, back = (result["arrivals/t"] for result in results)
    np.testing.assert_array_equal(forth.reshape(2, 40), back.reshape(40, 2).T)


def test_the_default_spacing_is_logged_and_the_resolved_survey_is_the_same_survey():
    result = trace(tabulated(method="eikonal"))
    assert "trace.spacing: 10 m, chosen from the model" in result.log
    assert "warning" not in result.log
    assert "nothing to do" in trace(result["survey"], output=result.path).log


@pytest.mark.parametrize(("spacing", "flags"), [(0.5, ()), (1e-9, ()), (10, ("--memory", "1M"))])
def test_a_lattice_that_is_too_large_is_refused_with_a_spacing_that_fits(spacing, flags):
    survey = tabulated(method="eikonal")
    message = assert_refused(
        survey | {"trace": {"spacing": spacing}}, ".yaml:", "trace.spacing", "--memory", flags=flags
    )
    fitting = float(re.search(r"use a spacing of (\S+) or more", message)[1])
    assert_refused(survey | {"trace": {"spacing": 0.9 * fitting}}, "trace.spacing", flags=flags)
    if flags:
        trace(survey | {"trace": {"spacing": fitting}}, *flags)
        trace(survey | {"trace": {"spacing": spacing}}, "--memory", re.search(r"--memory (\S+)", message)[1])


def test_fill_works_in_any_memory_on_its_own_lattice():
    assert np.isfinite(trace(tabulated(fill=True), "--memory", "64K")["tables/first/t"]).all()


def test_what_needs_rays_is_refused():
    echo = {"phases": [phase({"reflect": "rock"}, name="echo")]}
    assert_refused(tabulated(method="eikonal") | echo, "output.tables.method", "'echo'", "method: rays")
    assert_refused(tabulated(method="eikonal", keep="strongest"), "output.tables.keep", "method: rays")
    assert_refused(tabulated(method="eikonal", fields=["t", "kmah"]), "output.tables.fields", "kmah")
    gather = {"interval": 0.004, "wavelet": {"ricker": 10}}
    survey = first_breaks(REFRACTOR, points(0, 0), points(9, 0), seismograms=gather)
    assert_refused(survey, "output.seismograms", "amplitudes")


RIPPLES = box({"formula": "2000 + 500*sin(x/20)", "spacing": 5}, x=(0, 10000))
WEATHERED = layered({"vp": graded(300, 60)}, {"top": 20, "vp": 3000}, x=(0, 50000), z=(0, 5000))
SOIL = layered({"vp": 400}, {"top": 3, "vp": 1600}, x=(0, 10000), z=(0, 1000))


@pytest.mark.parametrize(
    ("model", "settings"),
    [(RIPPLES, {"spacing": 100}), (REFRACTOR, {"spacing": 1e9}), (WEATHERED, {}), (SOIL, {"spacing": 10})],
    ids=["a grid", "constant layers", "the default, where cost coarsens it", "a shallow refractor"],
)
def test_a_spacing_that_misses_the_model_s_detail_draws_a_warning_with_one_that_does_not(model, settings):
    def warnings(settings):
        return raytrace(
            "check", write_survey(tabulated(model, method="eikonal") | {"trace": settings})
        ).stderr

    advised = re.search(r"misses detail.*use (\S+) or less", warnings(settings))[1]
    assert "warning" not in warnings({"spacing": float(advised)})


def test_check_refuses_a_lattice_past_the_limits():
    survey = write_survey(tabulated(method="eikonal") | {"trace": {"spacing": 0.01}})
    done = raytrace("check", survey, status=2)
    assert "past the limits" in done.stderr
    assert done.stdout == ""


def test_first_rays_say_when_an_earlier_wave_may_exist():
    lens = box({"formula": "2500 - 900*exp(-((x-2000)^2 + (z-300)^2)/200^2)", "spacing": 25}, x=(0, 10000))
    channel = box({"formula": "2000 + (z - 300)^2/1000", "spacing": 25}, x=(0, 10000))
    compacted = box({"formula": "sqrt(2000^2 + 3000*z)", "spacing": 25}, x=(0, 10000))
    linear = box(graded(2000, 0.1), x=(0, 10000))
    slope = layered({"top": {"x": [0, 10000], "z": [-10, -90]}, "vp": 2000}, x=(0, 10000), z=(-100, 1000))
    for model, doubtful in (
        (REFRACTOR, True),
        (lens, True),
        (channel, True),
        (compacted, False),
        (linear, False),
        (slope, False),
    ):
        assert ("method: eikonal or fill: true" in trace(tabulated(model)).log) == doubtful
        rays = first_breaks(model, points(1000, 300), points(4000, 310), {"method": "rays", "keep": "first"})
        assert ("arrivals method: eikonal" in trace(rays).log) == doubtful
    assert "eikonal" not in trace(tabulated(fill=True)).log
    assert "eikonal" not in trace(tabulated() | {"phases": [phase({"reflect": "rock"})]}).log
