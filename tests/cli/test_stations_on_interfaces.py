"""Shots, receivers, nodes and cells on interfaces, kinks and pinch-outs.

RAYTRACE_RANDOM_EARTHS sets the number of random earths.
"""

import os

import numpy as np
import pytest

import junctions
from harness import evenly, trace
from scenes import box, broken_line, graded, job, layered, phase, points
from theory import GRANITE, SAND, SHALE, WATER, assert_close, complex_amplitude, delay_time
from tolerances import (
    AIMED_SHARE,
    AIMED_TIME,
    ARRIVAL_SHARE,
    ARRIVAL_TIME,
    FLOAT32_TIME,
    STRAIGHT_TIME,
    TABLE_SPREADING,
)

pytestmark = pytest.mark.usefixtures("backend")

HEAD_TABLE_TIME = 1e-5  # seconds: the error of interpolating a plane wavefront, in float32
JUST_UNDER = 1e-4  # a share: what moving a station by 2 mm changes, with a margin
SHIFTED_PULSE = 1e-3  # of the peak: what a few microseconds do on the flank of a 25 Hz pulse
SAME_GATHER = 1e-4  # of the peak: the same waves, each aimed for another phase
NULL_AMPLITUDE = 1e-9  # 1/m: for an amplitude near 0, where a share means nothing
GRAZING_BOUNCE = 0.1  # metres: a ray that grazes the ground moves its bounce by many times its miss


SEA = layered(WATER.layer("water"), SAND.layer("rock", top=500))
FAST_BED = layered(GRANITE.layer("bed"), SAND.layer("rock", top=500))
HEAD = [phase({"head": "rock"})]
GATHER = {"seismograms": {"interval": 0.002, "duration": 3, "wavelet": {"ricker": 25}}}


@pytest.mark.parametrize("seed", range(int(os.environ.get("RAYTRACE_RANDOM_EARTHS", "3"))))
def test_random_earths_keep_every_symmetry(seed):
    counts, faults = junctions.faults_of(seed)
    assert min(counts.values()) > 0
    assert faults == []


@pytest.mark.parametrize(
    ("model", "slow", "fast", "off"),
    [(SEA, 1500, 3100, 200), (FAST_BED, 3100, 5200, 800)],
    ids=["below", "above"],
)
def test_a_head_wave_runs_on_the_faster_side_and_serves_stations_on_it(model, slow, fast, off):
    shots, receivers = (
        points(-2000, [500, off]),
        points([2000, 2000, 5000, 2000], [500, off, 500, 1000 - off]),
    )
    got = trace(job(model, shots, receivers=receivers, phases=HEAD)).arrivals()
    assert got["receiver"].tolist() == [0, 1, 2] * 2
    heights = np.array([0, 300, 0, 300, 600, 300])
    assert_close(
        got["t"], np.array([4000, 4000, 7000] * 2) / fast + delay_time(heights, slow, fast), AIMED_TIME
    )
    assert_close(got["px"], np.full(6, 1 / fast), share=AIMED_SHARE)
    # Both ends are reported as they are in the layer below.
    assert_close(np.sin(np.radians(got["angle"][:3])), np.full(3, 3100 / fast), share=AIMED_SHARE)
    assert_close(np.hypot(got["px"], got["pz"])[[0, 2, 3, 5]], np.full(4, 1 / 3100), share=AIMED_SHARE)


def test_a_wide_critical_angle_leaves_no_gap_along_the_refractor():
    x = np.linspace(2000, 4900, 300)
    model = layered({"name": "cover", "vp": 2850}, {"name": "rock", "top": 500, "vp": 3000})
    for z in (499.7, 500):
        got = trace(job(model, receivers=points(x, z), phases=HEAD))["arrivals/t"]
        assert_close(got, x / 3000 + delay_time(1000 - z, 2850, 3000), AIMED_TIME)


def test_a_head_wave_changes_sides_where_the_other_becomes_the_faster():
    rising = {"value": 3000, "gradient": {"x": 0.1}}
    model = layered({"name": "cover", "vp": 3000}, {"name": "rock", "top": 500, "vp": rising})
    ends = points([-4000, 4000], 500)
    got = trace(job(model, ends, receivers=ends, phases=HEAD))["arrivals/t"]
    assert_close(got, np.full(2, 4000 / 3000 + np.log(3400 / 3000) / 0.1), ARRIVAL_TIME)


def test_a_head_wave_serves_stations_on_an_outcrop_and_a_shear_wave_those_on_the_seabed():
    rock = {"name": "rock", "top": broken_line([-5000, 0, 5000], [500, 0, 0]), "vp": 3000}
    ends = {"x": [-3000, 2000], "z": {"interface": "rock"}}
    outcrop = trace(job(layered({"name": "soil", "vp": 1500}, rock), ends, receivers=ends, phases=HEAD))
    assert_close(outcrop["arrivals/t"], np.full(2, (np.hypot(3000, 300) + 2000) / 3000), AIMED_TIME)
    seabed = trace(job(SEA, ends, receivers=ends, phases=[phase({"head": "rock"}, wave="S")]))
    assert_close(seabed["arrivals/t"], np.full(2, 5000 / SAND.vs), AIMED_TIME)


@pytest.mark.parametrize(("model", "slow", "fast", "z"), [(SEA, 1500, 3100, 0), (FAST_BED, 3100, 5200, 1000)])
def test_a_head_wave_is_in_the_cells_of_its_fast_side_and_at_the_nodes_on_its_refractor(model, slow, fast, z):
    x = np.array([1000, 2000, 3000])
    output = {"sensitivity": {"x": [-5000, 5000], "z": [0, 500, 1000]}, "tables": points(x, [500])}
    result = trace(job(model, points(0, [z, 500]), receivers=points(4000, z), phases=HEAD, output=output))
    slowness = 1 / np.array([slow, fast] if z == 0 else [fast, slow])
    assert result["sensitivity/indices"].tolist() == [0, 1, 0, 1]
    assert_close(result["sensitivity/data"].reshape(2, 2) @ slowness, result["arrivals/t"], FLOAT32_TIME)
    assert_close(
        result["tables/first/t"][:, 0, :, 0],
        x / fast + delay_time(np.array([[500], [0]]), slow, fast),
        HEAD_TABLE_TIME,
    )
    assert (result["tables/count"] == 1).all()


@pytest.mark.parametrize("under", [1e-4, 1e-3, 1e-2])
def test_just_under_an_interface_one_ray_is_one_row_from_either_end(under):
    ends = points([0, 3000], [0, 500 + under])
    got = trace(job(SEA, ends, receivers=ends)).arrivals()
    assert_close(got["t"], [0, *[3000 / 3100 + delay_time(500, 1500, 3100)] * 2, 0], AIMED_TIME)


@pytest.mark.parametrize("over", [1e-4, 1e-2])
def test_just_over_an_interface_there_is_a_reflection_at_either_end(over):
    ends = points([0, 3000], [0, 500 - over])
    result = trace(job(SEA, ends, receivers=ends, phases=[phase({"reflect": "rock"})]))
    for shot in range(2):
        assert_close(
            result.arrivals(shot=shot, receiver=1 - shot)["t"],
            [np.hypot(3000, 500 + over) / 1500],
            AIMED_TIME,
        )


@pytest.mark.parametrize(
    "one",
    [
        phase(),
        phase(wave="S"),
        phase({"transmit": "rock", "wave": "S"}),
        phase({"transmit": "rock", "wave": "P"}, wave="S"),
    ],
    ids=["P", "S", "PS", "SP"],
)
@pytest.mark.parametrize("dip", [0, 0.1])
def test_short_of_the_critical_angle_a_station_on_an_interface_is_as_one_just_under_it(one, dip):
    model = layered(
        SHALE.layer("shale"),
        SAND.layer("rock", top=broken_line([-5000, 5000], [900 - 5000 * dip, 900 + 5000 * dip])),
    )
    on, far = points(0, [900, 900.002]), points([-120, 200], 100)
    output = {"seismograms": GATHER["seismograms"] | {"component": "x"}}
    for shots, receivers, key in [(on, far, "shot"), (far, on, "receiver")]:
        result = trace(job(model, shots, receivers=receivers, phases=[one], output=output))
        there, under = (result.arrivals(**{key: i}) for i in range(2))
        assert len(there["t"]) == 2
        for name in ("t", "angle", "px", "pz", "spreading"):
            assert_close(there[name], under[name], share=JUST_UNDER)
        assert_close(abs(complex_amplitude(there) / complex_amplitude(under) - 1), [0, 0], JUST_UNDER)
        traces = np.moveaxis(result["seismograms/data"], int(key == "receiver"), 0)
        assert_close(traces[0], traces[1], SHIFTED_PULSE * abs(traces).max())


def test_tables_from_a_shot_on_an_interface_agree_with_its_arrivals():
    model = layered(
        {"name": "cover", "vp": 2000}, {"name": "rock", "top": 500, "vp": graded(3000, 1, at="top")}
    )
    nodes = points([100, 300, 1500, 2000, 3000, 4000], 280)
    tables = nodes | {"z": [280], "keep": ["strongest"], "fields": ["t", "angle", "spreading"]}
    result = trace(job(model, points(0, 500), receivers=nodes, output={"arrivals": True, "tables": tables}))
    for node in range(6):
        rows = result.arrivals(receiver=node)
        assert result["tables/count"][0, 0, node, 0] == len(rows["t"])
        for name in ("t", "angle", "spreading"):
            assert_close(
                result[f"tables/strongest/{name}"][0, 0, node],
                [rows[name][rows["amplitude"].argmax()]],
                share=TABLE_SPREADING,
            )


@pytest.mark.parametrize("depths", [[2000, 1000, 2000], [500, 1500, 500]], ids=["ridge", "valley"])
def test_a_station_on_a_kink_is_symmetric_and_reciprocal(depths):
    model = layered(SHALE.layer("shale"), SAND.layer("rock", top=broken_line([-5000, 0, 5000], depths)))
    ground, kink = points([-4000, -700, -20, 0, 20, 700, 4000], 0), points(0, depths[1])
    down, up = trace(job(model, ground, receivers=kink)), trace(job(model, kink, receivers=ground))
    for i, x in enumerate(ground["x"]):
        there, mirrored, back = down.arrivals(shot=i), down.arrivals(shot=6 - i), up.arrivals(receiver=i)
        assert_close(there["t"][-1], np.hypot(x, depths[1]) / SHALE.vp, AIMED_TIME)
        assert_close(mirrored["amplitude"], there["amplitude"], NULL_AMPLITUDE, share=ARRIVAL_SHARE)
        weight = SAND.density * SAND.vp**2 / (SHALE.density * SHALE.vp**2)
        assert_close(back["amplitude"], there["amplitude"] * weight, NULL_AMPLITUDE, share=ARRIVAL_SHARE)


def test_a_grazing_multiple_bounces_once_halfway():
    x = np.linspace(20, 4000, 60)
    model = box(graded(1500, 0.02), x=(0, 5000))
    result = trace(job(model, receivers=points(x, 0), phases=[phase({"reflect": "surface"})]))
    assert_close(result["arrivals/bounce_x"], x / 2, GRAZING_BOUNCE)


def test_a_seismogram_has_each_wave_once_however_many_phases_name_it():
    wedge = (
        SAND.layer("sand", top=1000),
        GRANITE.layer("rock", top=broken_line([-5000, 3000, 5000], [1000, 1000, 1400])),
    )
    model = layered(SHALE.layer("shale", vp=graded(2200, 0.3)), *wedge)

    def gather(*phases):
        survey = job(model, receivers=points([300, 900], 0), phases=list(phases), output=GATHER)
        return trace(survey)["seismograms/data"]

    direct, base = phase(name="direct"), phase({"reflect": "rock"}, name="base")
    twice = gather(
        direct, phase({"turn": "shale"}, name="diving"), phase({"reflect": "sand"}, name="top"), base
    )
    assert_close(twice, gather(direct, base), SAME_GATHER * abs(twice).max())


def test_two_multiples_of_one_time_and_angle_are_two_waves():
    model = layered(WATER.layer("water"), SHALE.layer("shale", top=300), SAND.layer("rock", top=900))

    def gather(*orders):
        phases = [phase(*({"reflect": name} for name in order), name=order[0]) for order in orders]
        return trace(job(model, receivers=points(500, 0), phases=phases, output=GATHER))["seismograms/data"]

    peg_leg = ["shale", "surface", "rock"]
    one = gather(peg_leg)
    assert_close(gather(peg_leg, peg_leg[::-1]), 2 * one, SHIFTED_PULSE * abs(one).max())


def test_a_limited_fan_from_the_seabed_keeps_to_its_angles():
    receivers = points(np.linspace(-3000, 3000, 25), 100)
    whole = trace(job(SEA, points(0, 500), receivers=receivers)).arrivals()
    limited = trace(job(SEA, points(0, 500), receivers=receivers, angles=evenly(100, 200, 2))).arrivals()
    wanted = (whole["angle"] % 360 >= 100) & (whole["angle"] % 360 <= 200)
    assert 0 < wanted.sum() < 25
    assert_close(limited["t"], whole["t"][wanted], AIMED_TIME)


@pytest.mark.parametrize(
    ("seed", "x", "faster"), [(104, [2735, 2983], 1), (119, [2967, 3000], 2)], ids=["flat", "corner"]
)
def test_a_station_on_a_grazed_refractor_has_its_head_wave_once(seed, x, faster):
    earth = junctions.Earth(seed)
    places = np.c_[x, earth.depth(2, x)]
    got = junctions.search(earth.model(), places, [junctions.PHASES[junctions.HEAD]]).arrivals()
    assert got["shot"].tolist() == [0, 1]
    rock = earth.rocks[faster]
    speed = rock["value"] + rock["gradient"]["z"] * places[:, 1].mean()
    assert_close(got["t"], np.linalg.norm(places[1] - places[0]) / speed, STRAIGHT_TIME)
