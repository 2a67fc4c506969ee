"""The messages that the manual quotes are the program's, and the tables that it shows are read."""

from pathlib import Path

import h5py
import numpy as np

from harness import assert_fails, raytrace, small_survey, trace, trace_shards, write_survey
from manual import block_starting
from theory import assert_close
from tolerances import FLOAT32_ROUNDING

LAST_PLACES = 1e-15  # a share: a few roundings to float64


FOOT = 0.3048  # m


def test_the_log_of_reading_a_grid():
    np.broadcast_to(np.linspace(1.028, 4.7, 401), (1601, 401)).astype("<f4").tofile("marmousi.f32")
    vp = {"file": "marmousi.f32", "shape": {"x": 1601, "z": 401}, "spacing": 7.5, "units": "km/s"}
    log = raytrace("check", write_survey(small_survey(model={"vp": vp}))).stderr
    assert block_starting("vp: read") in log.replace(f"{Path.cwd()}/", "")


def test_the_refusal_to_merge():
    first, _, last = trace_shards(small_survey(), 3)
    assert_fails(["merge", first, last, "-o", "out.h5"], block_starting("cannot merge"))


def test_the_refusal_of_a_damaged_result():
    with h5py.File(trace(small_survey(), output="out.h5").path) as file:
        at = file["paths/x"].id.get_chunk_info(0).byte_offset
    content = bytearray(Path("out.h5").read_bytes())
    content[at] ^= 1
    Path("out.h5").write_bytes(content)
    assert_fails(["info", "out.h5"], block_starting("out.h5: damaged"))


def test_the_table_of_points():
    Path("shots.csv").write_text(block_starting("Shots, line 7"))
    result = trace(small_survey(shots={"file": "shots.csv"}))
    assert result["shots/name"].tolist() == ["S1", "S2"]
    assert_close([result["shots/x"], result["shots/z"]], [[100.5, 2000], [0, 12.25]], share=LAST_PLACES)


def test_the_table_of_a_surface():
    Path("top.csv").write_text(block_starting("Easting,").replace("...", "0,250,-2950\n250,250,-2975"))
    layers = [{"vp": 2000}, {"name": "rock", "top": {"file": "top.csv"}, "vp": 3000}]
    model = {"x": [0, 250], "y": [0, 250], "z": [0, 1000], "layers": layers}
    shots = {"x": [0, 250], "y": 0, "z": {"interface": "rock"}}
    result = trace({"model": model, "shots": shots, "angles": 0, "azimuths": 0})
    assert_close(
        result["shots/z"], [2950 * FOOT, 2975 * FOOT], share=FLOAT32_ROUNDING
    )  # a grid may be float32
