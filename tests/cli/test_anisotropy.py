"""Rays, arrivals and their amplitudes in transversely isotropic rock."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar

from christoffel import SHALE, SILT, plane_wave, straight_rays, straight_time, unit
from harness import evenly, trace
from tolerances import (
    AIMED_AMPLITUDE,
    AIMED_ANGLE,
    AIMED_SHARE,
    AIMING_GOAL,
    SPREADING_SHARE,
    TABLE_SPREADING,
)

FLOAT64_SLOWNESS = 1e-15  # s/m: float64 rounding, some 1e-12 of the slowness
STRAIGHT_END = 1e-8  # metres: steps are exact in constant rock, which leaves float64 rounding
QUICK_LAW_PLACE = 2e-3  # metres: the rounding of the quick law, which runs in float32
STEP_DRIFT = 1e-8  # the share by which the steps take a ray off its slowness surface
SAME_END = 1e-7  # metres: float64 rounding, between two laws that take the same steps
SAME_TIME = 1e-9  # a share: likewise, after aiming
SAME_ZERO = 1e-9  # degrees or 1/m: float64 rounding of a phase shift or an amplitude that may be 0
DIFFERENCED_AREA = 1e-4  # a share: the error of a tube's area by differences of rays 0.001 degrees apart
# Seconds, degrees and a share: the eikonal solver's errors in a head wave.
HEAD_TIME, HEAD_ANGLE, HEAD_SLOWNESS = 3e-4, 2, 0.04
POLARISATION = 1e-4  # of a unit vector, read from the peaks of float32 traces
SAME_PRESSURE = 1e-6  # 1/m, a thousandth of the peak: an epsilon of 1e-5 shifts the pulse a little
COVERAGE_SHARE = 2e-3  # the ray starts 1 m inside the next cell, which takes a few metres of its length
TABLE_SHARE = 2e-5  # of a node's time, which is interpolated across a ray tube


PLANE = {"x": [-2000, 2000], "z": [0, 3000]}
SPACE = PLANE | {"y": [-1000, 1000]}
ARRIVALS = {"arrivals": True}
DOUBLE = {"precision": "double"}
# Every field varies, and in the plane.
VARIED = {
    "vp": {"value": 2500, "gradient": {"x": 0.1, "z": 0.5}},
    "vs": {"value": 1400, "gradient": {"z": 0.25}},
    "epsilon": {"value": 0.15, "gradient": {"z": 3e-5}},
    "delta": {"value": 0.1, "gradient": {"x": 1e-5}},
    "gamma": {"value": 0.1, "gradient": {"z": 2e-5}},
    "tilt": {"value": 20, "gradient": {"x": 0.006, "z": 0.004}},
}


def phase(wave="P", *events):
    return [{"name": "it", "wave": wave, "events": list(events)}]


def stations(points, box):
    x, y, z = np.atleast_2d(points).T.tolist()
    return {"x": x, "z": z} | ({"y": y} if "y" in box else {})


def arrivals(box, model, shots, receivers, phases=None, **more):
    survey = {"model": box | model, "shots": stations(shots, box), "receivers": stations(receivers, box)}
    return trace(survey | {"phases": phases or phase(), "output": ARRIVALS} | more)


def vectors(result, group, prefix=""):
    return np.stack([result.data.get(f"{group}/{prefix}{a}", 0 * result[f"{group}/t"]) for a in "xyz"], -1)


@pytest.mark.parametrize("wave", ["P", "S", "SH"])
@pytest.mark.parametrize("box, azimuth", [(PLANE, 90), (PLANE, 270), (SPACE, 25)])
@pytest.mark.parametrize("steps", [{"step": 0.02}, {"tolerance": 1e-4}], ids=["fixed", "chosen"])
@pytest.mark.usefixtures("backend")
def test_rays_move_at_the_group_velocity(wave, box, azimuth, steps):
    rock = SHALE | {"tilt": 35, "tilt_azimuth": azimuth}
    survey = {"model": box | rock, "shots": stations([0, 0, 1500], box), "phases": phase(wave)}
    survey |= {"angles": evenly(3, 173, 9), "trace": {"max_time": 0.2} | DOUBLE | steps}
    result = trace(survey | ({"azimuths": [10, 250]} if box is SPACE else {}))
    azimuths = result.data.get("rays/azimuth", np.full(9, 90))
    waves = np.array([plane_wave(rock, wave, n) for n in unit(result["rays/angle"], azimuths).T])
    assert_allclose(vectors(result, "rays", "p"), waves[:, 0], atol=FLOAT64_SLOWNESS)
    assert_allclose(vectors(result, "rays"), [0, 0, 1500] + 0.2 * waves[:, 1], atol=STRAIGHT_END)


@pytest.mark.parametrize(
    "more", [{"epsilon": 0.2}, {"eta": {"value": 0.1, "gradient": {"z": 2e-5}}, "vs": 0}]
)
@pytest.mark.usefixtures("backend")
def test_the_quick_law_for_a_vertical_axis_gives_the_rays_of_the_general_one(more):
    grids = {
        "vp": {"formula": "2000 + 0.5*z + 150*sin(x/400)*sin(z/300)", "spacing": 50},
        "delta": {"formula": "0.05 + 0.05*sin(x/500 + z/700)", "spacing": 50},
    }
    survey = {"model": PLANE | grids | more, "shots": {"x": 0, "z": 1000}, "angles": evenly(-170, 170, 18)}
    single = trace(survey | {"trace": {"max_time": 0.3}})
    double = trace(survey | {"trace": {"max_time": 0.3} | DOUBLE})
    assert 0 < abs(vectors(single, "rays") - vectors(double, "rays")).max() < QUICK_LAW_PLACE
    assert double["rays/drift"].max() < STEP_DRIFT


@pytest.mark.parametrize("box", [PLANE, SPACE], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_with_no_anisotropy_the_law_gives_the_isotropic_results_to_rounding(box):
    def run(extra):
        top = {"x": [-2000, 0, 2000], "z": [900, 1100, 1000]}
        top = top if box is PLANE else {"formula": "1000 + 80*sin(x/900 + y/1500)", "spacing": 250}
        upper = {"vp": {"value": 2000, "gradient": {"z": 0.4}}, "vs": 1000} | extra
        layers = [upper, {"name": "base", "top": top, "vp": 4200, "vs": 2300, "density": 2500} | extra]
        phases = [{"name": "a"}, {"name": "b", "events": [{"reflect": "base", "wave": "S"}]}]
        phases.append({"name": "c", "wave": "SH", "events": [{"reflect": "base"}]})
        phases += [{"name": "d", "events": [{"head": "base"}]}] if box is PLANE else []
        receivers = [[-300, 100, 0], [1500, 300, 0], [200, -200, 1800]]
        return arrivals(
            box, {"layers": layers}, [-1500, 0, 0], receivers, phases, trace=DOUBLE | {"step": 0.01}
        )

    plain, general = run({}), run({"epsilon": 1e-18, "tilt": 33})
    assert (plain.statuses == general.statuses).all()
    assert_allclose(vectors(general, "rays"), vectors(plain, "rays"), atol=SAME_END)
    assert set(plain["arrivals/phase"]) == set(range(4 if box is PLANE else 3))
    assert_allclose(general["arrivals/t"], plain["arrivals/t"], rtol=SAME_TIME)
    for name in ("spreading", "amplitude", "phase_shift", "kmah"):
        assert_allclose(
            general[f"arrivals/{name}"], plain[f"arrivals/{name}"], rtol=AIMED_AMPLITUDE, atol=SAME_ZERO
        )


@pytest.mark.parametrize("box", [PLANE, SPACE], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_a_cusp_has_three_arrivals_and_its_reverse_branch_leads_by_a_quarter_period(box):
    rock = SHALE | {"tilt": 10}
    offsets = 900 * unit(np.array([20, 52, 85, -32])).T
    result = arrivals(box, rock, [0, 0, 500], np.add([0, 0, 500], offsets), phase("S"))
    for receiver, offset in enumerate(offsets):
        got, want = result.arrivals(receiver=receiver), straight_rays(rock, "S", offset)
        assert len(want) == [1, 3, 1, 3][receiver]
        assert_allclose(got["t"], [time for time, _ in want], rtol=AIMING_GOAL)
        assert list(got["kmah"]) == [-1, 0, 0][-len(want) :]
        assert_allclose(got["phase_shift"], -90 * got["kmah"], atol=SAME_ZERO)
        assert_allclose(got["amplitude"], 1 / got["spreading"])


@pytest.mark.parametrize(
    "wave, events", [("P", []), ("S", []), ("SH", []), ("P", [{"reflect": "b", "wave": "S"}])]
)
@pytest.mark.usefixtures("backend")
def test_spreading_is_the_width_of_the_tube_and_is_the_same_in_the_plane_and_in_space(wave, events):
    def model(top):
        return {"layers": [VARIED, {"name": "b", "top": top} | SILT | {"vp": 3600, "tilt": -40}]}

    in_space = model({"formula": "1400 + 0.05*x - 7.5e-5*x^2", "spacing": 250})
    shot, receiver = [-300, 0, 100], [500, 0, 300 if events else 2300]
    phases = phase(wave, *events)
    space = arrivals(SPACE, in_space, shot, receiver, phases).arrivals()
    angle, time, turn = space["angle"].item(), space["t"].item(), 1e-3
    survey = {"model": SPACE | in_space, "shots": stations(shot, SPACE), "phases": phases}
    survey |= {"angles": evenly(angle - turn, angle + turn, 3), "azimuths": evenly(90 - turn, 90 + turn, 3)}
    rays = trace(
        survey | {"trace": {"max_time": time} | DOUBLE, "output": {"paths": {"interval": time - 1e-5}}}
    )
    ends = vectors(rays, "rays").reshape(3, 3, 3)
    heading = ends[1, 1] - [rays.samples(4)[axis][-2] for axis in "xyz"]
    area = np.cross(ends[1, 2] - ends[1, 0], ends[2, 1] - ends[0, 1]) @ heading / np.linalg.norm(heading)
    assert_allclose(
        space["spreading"] ** 2,
        abs(area) / np.radians(2 * turn) ** 2 / np.sin(np.radians(angle)),
        DIFFERENCED_AREA,
    )

    x = np.linspace(-2000, 2000, 81)
    top = {"x": x.tolist(), "z": (1400 + 0.05 * x - 7.5e-5 * x**2).tolist(), "shape": "spline"}
    plane = arrivals(PLANE, model(top), shot, receiver, phases).arrivals()
    assert_allclose(plane["t"], space["t"], rtol=AIMED_SHARE)
    assert_allclose(plane["spreading"], space["spreading"], rtol=SPREADING_SHARE)


@pytest.mark.parametrize("box", [PLANE, SPACE], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_amplitudes_take_the_group_speeds_and_tables_have_them_too(box):
    nodes = {
        "x": [900, 1000],
        "z": [1700, 1800],
        "fields": ["t", "spreading", "amplitude"],
        "keep": ["strongest"],
    }
    output = ARRIVALS | {"tables": nodes | ({"y": [0, 100]} if box is SPACE else {})}
    shot, receiver = np.array([-500, 0, 200]), np.array([900, 0, 1700])
    result = arrivals(box, VARIED, shot, receiver, output=output)

    def speed(point, normal):
        rock = {
            k: f["value"] + sum(g * point["xyz".index(a)] for a, g in f["gradient"].items())
            for k, f in VARIED.items()
        }
        return np.linalg.norm(plane_wave(rock, "P", normal / np.linalg.norm(normal))[1])

    by_speeds = speed(shot, unit(result["arrivals/angle"][0])) / speed(
        receiver, vectors(result, "arrivals", "p")[0]
    )
    assert_allclose(
        result["arrivals/amplitude"], np.sqrt(by_speeds) / result["arrivals/spreading"], rtol=AIMED_SHARE
    )
    for field, within in (("t", TABLE_SHARE), ("spreading", TABLE_SPREADING), ("amplitude", TABLE_SPREADING)):
        assert_allclose(
            result[f"tables/strongest/{field}"].flat[0], result[f"arrivals/{field}"][0], rtol=within
        )


@pytest.mark.usefixtures("backend")
def test_a_conversion_off_a_dipping_plane_under_a_tilted_rock_obeys_fermat():
    rock = SILT | {"tilt": 30, "tilt_azimuth": 200}
    top = {"formula": "1500 + 0.2*x - 0.1*y", "spacing": 500}
    shot, receiver = np.array([-400, 100, 0]), np.array([700, -300, 0])
    layers = [rock, {"name": "b", "top": top, "vp": 4500}]
    result = arrivals(SPACE, {"layers": layers}, shot, receiver, phase("P", {"reflect": "b", "wave": "S"}))

    def time(place):
        bounce = np.r_[place, 1500 + 0.2 * place[0] - 0.1 * place[1]]
        return straight_time(rock, "P", bounce - shot) + straight_time(rock, "S", receiver - bounce)

    found = np.r_[result["arrivals/bounce_x"], result["arrivals/bounce_y"]]
    assert_allclose(result["arrivals/t"], [time(found)], rtol=AIMING_GOAL)
    assert min(time(found + step) for step in ([1, 0], [-1, 0], [0, 1], [0, -1])) > time(found)


@pytest.mark.parametrize("box", [PLANE, SPACE], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_the_incidence_is_that_of_the_slowness_and_not_of_the_ray(box):
    layers = [SHALE, {"name": "b", "top": 1000, "vp": 5000}]
    result = arrivals(box, {"layers": layers}, [-1000, 0, 0], [1000, 0, 0], phase("P", {"reflect": "b"}))
    normal = straight_rays(SHALE, "P", [1000, 0, 1000])[0][1]
    assert_allclose(result["arrivals/incidence"], [np.degrees(np.arccos(normal[2]))], atol=AIMED_ANGLE)


@pytest.mark.usefixtures("backend")
def test_a_head_wave_runs_at_the_group_speed_along_its_refractor():
    upper, lower = SILT | {"vp": 2000, "vs": 1100, "tilt": 25}, SHALE | {"vp": 4000, "vs": 2000, "tilt": -35}
    layers = [upper, {"name": "b", "top": {"x": [-2000, 2000], "z": [200, 600], "shape": "linear"}} | lower]
    ends = np.array([[-1700, 0, 0], [1500, 0, 0]])
    survey = {
        "model": PLANE | {"layers": layers},
        "shots": stations(ends, PLANE),
        "receivers": stations(ends, PLANE),
    }
    rays = trace(survey | {"phases": phase("P", {"head": "b"}), "output": ARRIVALS})

    def leg(end, sign):
        def time(x):
            foot = np.array([x, 0, 400 + 0.1 * x])
            return straight_time(upper, "P", foot - end) + sign * x * straight_time(lower, "P", [1, 0, 0.1])

        return minimize_scalar(time, bounds=(end[0] - 900, end[0] + 900), method="bounded").fun

    want = leg(ends[0], -1) + leg(ends[1], 1)
    assert_allclose(rays["arrivals/t"], [want, want], rtol=AIMING_GOAL)
    least = trace(survey | {"output": {"arrivals": {"method": "eikonal"}}})
    assert_allclose(least["arrivals/t"][1:3], want, atol=HEAD_TIME)
    assert_allclose(least["arrivals/angle"][1:3], rays["arrivals/angle"], atol=HEAD_ANGLE)
    assert_allclose(least["arrivals/px"][1:3], rays["arrivals/px"], rtol=HEAD_SLOWNESS)


@pytest.mark.parametrize(("box", "tilt"), [(PLANE, -35), (PLANE, 35), (SPACE, 35)])
@pytest.mark.usefixtures("backend")
def test_stations_on_boundaries_get_each_ray_once_though_its_slowness_points_across_them(box, tilt):
    rock = SILT | {"epsilon": 0.35, "tilt": tilt}
    layers = [rock, {"top": 600} | rock]
    points = np.array(
        [[-1500, 0, 0], [1400, 0, 0], [1300, 0, 40], [-1200, 0, 600], [1100, 0, 600], [900, 0, 560]]
    )
    result = arrivals(box, {"layers": layers}, points, points, trace={"max_time": 1.2})
    assert list(result["arrivals/receiver"]) == list(range(6)) * 6
    want = [straight_time(rock, "P", b - a) if (a != b).any() else 0 for a in points for b in points]
    assert_allclose(result["arrivals/t"], want, rtol=AIMED_SHARE)


@pytest.mark.parametrize("box", [PLANE, SPACE], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_a_ray_turns_where_it_is_level_and_not_where_its_slowness_is(box):
    rock = {
        "name": "a",
        "vp": {"value": 2000, "gradient": {"z": 0.3}},
        "epsilon": 0.3,
        "delta": 0.3,
        "tilt": 40,
    }
    phases = [{"name": "any"}, {"name": "turning", "events": [{"turn": "a"}]}]
    receivers = [[x, 0, z] for x in (-1500, 1500) for z in (0, 300, 480, 800)]
    result = arrivals(
        box, {"layers": [rock]}, [0, 0, 500], receivers, phases, output={"arrivals": {"paths": True}}
    )
    for row in np.flatnonzero(result["arrivals/phase"] == 0):
        depths = result.samples(row, "arrivals")["z"]
        turns = depths.max() > max(depths[0], depths[-1])
        assert len(result.arrivals(receiver=result["arrivals/receiver"][row], phase=1)["t"]) == turns
    assert 0 < (result["arrivals/phase"] == 1).sum() < (result["arrivals/phase"] == 0).sum() == len(receivers)


@pytest.mark.parametrize("box", [PLANE, SPACE], ids=["2-D", "3-D"])
@pytest.mark.usefixtures("backend")
def test_past_an_anisotropic_interface_amplitudes_are_nan_with_a_warning(box):
    layers = [{"vp": 2000}, {"name": "b", "top": 500, "vp": 2600}, {"name": "c", "top": 1000} | SILT]
    phases = [{"name": name, "events": [{"reflect": name}]} for name in "bc"] + [{"name": "down"}]
    nodes = {"x": [100, 200], "z": [800, 1300], "fields": ["t", "amplitude"], "keep": ["first", "strongest"]}
    output = ARRIVALS | {"tables": nodes | ({"y": [0, 100]} if box is SPACE else {})}
    output["seismograms"] = {"interval": 0.004, "duration": 1.2, "wavelet": {"ricker": 20}}
    result = arrivals(box, {"layers": layers}, [0, 0, 0], [300, 0, 0], phases, output=output)
    assert (
        list(np.isnan(result["arrivals/amplitude"]))
        == list(np.isnan(result["arrivals/phase_shift"]))
        == [0, 1, 0]
    )
    assert np.isfinite(result["arrivals/spreading"]).all() and np.isfinite(result["seismograms/data"]).all()
    assert (
        "1 arrivals have an amplitude and a phase_shift of NaN" in result.log
        and "tables/strongest" in result.log
    )
    assert np.isfinite(result["tables/first/t"][0, 2]).all()
    for name in ("first/amplitude", "strongest/t"):
        assert (np.isnan(result[f"tables/{name}"][0, 2]) == [False, True]).all()


@pytest.mark.parametrize("box, azimuth", [(PLANE, 90), (SPACE, 30)], ids=["2-D", "3-D"])
@pytest.mark.parametrize("wave", ["P", "S", "SH"])
def test_the_ground_moves_along_the_eigenvector(box, azimuth, wave):
    rock = SILT | {"tilt": -25, "tilt_azimuth": azimuth}
    time, normal = straight_rays(rock, wave, [600, 0, 800])[0]

    def peak(component):
        if box is PLANE and component == "y" and wave != "SH":
            return 0
        output = {"seismograms": {"interval": float(time) / 200, "duration": 0.8, "wavelet": {"ricker": 20}}}
        output["seismograms"]["component"] = component
        result = arrivals(box, rock, [0, 0, 500], [600, 0, 1300], phase(wave), output=output)
        return result["seismograms/data"][0, 0, 200] / result["arrivals/amplitude"][0]

    motion, want = np.array([peak(axis) for axis in "xyz"]), plane_wave(rock, wave, normal)[2]
    assert_allclose(motion, np.sign(motion @ want) * want, atol=POLARISATION)
    assert motion[{"P": 2, "S": 0, "SH": 1}[wave]] > 0


def test_pressure_in_rock_that_is_all_but_isotropic_is_the_isotropic_one():
    output = {
        "seismograms": {
            "interval": 0.002,
            "duration": 0.6,
            "wavelet": {"ricker": 20},
            "component": "pressure",
        }
    }
    rock = {"vp": 3000, "vs": 1700, "tilt": 20}
    gathers = [
        arrivals(PLANE, rock | {"epsilon": e}, [0, 0, 500], [600, 0, 1300], output=output) for e in (0, 1e-5)
    ]
    assert_allclose(*(gather["seismograms/data"] for gather in gathers), atol=SAME_PRESSURE)
    assert gathers[0]["seismograms/data"].max() > 9e-4


@pytest.mark.usefixtures("backend")
def test_coverage_follows_the_ray_and_not_its_slowness():
    rock = SHALE | {"tilt": 45}
    survey = {"model": PLANE | rock, "shots": {"x": 1, "z": 0}, "angles": 0}
    result = trace(survey | {"output": {"illumination": {"x": [-2000, 0, 2000], "z": [0, 3000]}}})
    group = plane_wave(rock, "P", unit(0))[1]
    assert group[0] < 0
    assert_allclose(
        result["illumination/length"].ravel()[0], 3000 * np.linalg.norm(group) / group[2], rtol=COVERAGE_SHARE
    )


def test_two_sv_waves_from_one_interface_draw_a_warning():
    def log(tilt):
        layers = [SHALE | {"tilt": tilt}, {"top": 1000, "vp": 4000}]
        return trace(
            {"model": PLANE | {"layers": layers}, "shots": {"x": 0, "z": 0}, "phases": phase("S")}
        ).log

    assert "two SV waves" in log(48) and "two SV waves" not in log(0)
