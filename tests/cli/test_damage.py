"""Every command says that a result is damaged or of a newer format, and none harms it."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

import raytrace as module
from harness import (
    Result,
    assert_fails,
    assert_identical,
    raytrace,
    run_arguments,
    trace,
    trace_shards,
    write_survey,
)
from raytrace import integrity
from storage import every_product

SHARDS = ["out.0-of-2.h5", "out.1-of-2.h5"]
VICTIM = Path(SHARDS[1])


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shards")
    survey = write_survey(every_product(), folder / "survey.yaml")
    trace_shards(survey, len(SHARDS), stem=folder / "out")
    return folder


@pytest.fixture(autouse=True)
def _copies(originals, tmp_path):
    shutil.copytree(originals, tmp_path, dirs_exist_ok=True)


def trace_victim(*flags):
    return run_arguments(Path("survey.yaml"), "out.h5", "--shard", "1/2", *flags)


def overwrite(at, data):
    with VICTIM.open("r+b") as file:
        file.seek(at)
        file.write(data)


def zero_values():
    with h5py.File(VICTIM) as file:
        at = file["paths/x"].id.get_chunk_info(0).byte_offset
    overwrite(at + 512, bytes(4))


def change_the_survey():
    overwrite(VICTIM.read_bytes().index(b"max_time: 2.5"), b"max_time: 3.5")


def zero_the_strings():
    """HDF5 1.10 never returns from reading this."""
    overwrite(VICTIM.read_bytes().index(b"GCOL") + 16, bytes(1000))


def zero_the_start():
    overwrite(0, bytes(4096))


def zero_the_end():
    overwrite(VICTIM.stat().st_size - 4096, bytes(4096))


def truncate():
    VICTIM.write_bytes(VICTIM.read_bytes()[:-5000])


def zero_everything():
    overwrite(0, bytes(VICTIM.stat().st_size))


def raise_the_format():
    with h5py.File(VICTIM, "r+") as file:
        file.attrs["format_version"] = 2
        del file["rays"], file.attrs["fingerprint"]


@pytest.mark.parametrize(
    ("harm", "phrase"),
    [
        (zero_values, "damaged result (/paths/x fails its checksum)"),
        (change_the_survey, "damaged result (its HDF5 structure"),
        (zero_the_strings, "damaged result (its HDF5 structure"),
        (zero_the_start, "damaged result (its HDF5 structure"),
        (zero_the_end, "damaged result (its end"),
        (truncate, "damaged result (truncated"),
        (zero_everything, "damaged"),
        (raise_the_format, "newer format"),
    ],
)
def test_every_command_says_so(harm, phrase):
    whole = Result(VICTIM)
    harm()
    left = VICTIM.read_bytes()
    assert_fails(trace_victim(), VICTIM.name, phrase, "--force")
    for line in (
        ["info", VICTIM],
        ["export", VICTIM, "--what", "rays", "-o", "rays.csv"],
        ["merge", *SHARDS, "-o", "all.h5"],
    ):
        assert_fails(line, VICTIM.name, phrase)
    with pytest.raises(module.InputError, match=f"^{VICTIM}") as refusal:
        module.open(VICTIM)
    assert phrase in str(refusal.value)
    assert VICTIM.read_bytes() == left

    raytrace(*trace_victim("--force"))
    assert_identical(Result(VICTIM), whole)


def test_values_changed_through_hdf5_are_read_with_a_warning_but_never_taken_for_a_runs_own():
    with h5py.File(VICTIM, "r+") as file:
        file["rays/t"][0] = 12.5
    phrase = f"{VICTIM}: damaged, or changed since it was written, in /rays/t;"
    export = ["export", VICTIM, "--what", "rays", "-o", "rays.csv"]
    for line in (["info", VICTIM], export, ["plot", VICTIM, "-o", "rays.png"]):
        assert f"warning: {phrase}" in raytrace(*line).stderr
    assert ",12.5," in Path("rays.csv").read_text().splitlines()[1]
    with pytest.warns(module.RaytraceWarning, match=phrase), module.open(VICTIM) as result:
        assert result["rays/t"][0] == 12.5

    merge = ["merge", *SHARDS, "-o", "all.h5"]
    for line in (trace_victim(), merge):
        assert_fails(line, phrase, "delete the attribute xxh3")
    with h5py.File(VICTIM, "r+") as file:
        del file["rays/t"].attrs["xxh3"]
    assert "nothing to do" in raytrace(*trace_victim()).stderr
    raytrace(*merge)
    assert 12.5 in Result("all.h5")["rays/t"]


def test_export_judges_its_options_before_it_reads_the_values():
    zero_values()
    assert_fails(["export", VICTIM, "-o", "rays.txt"], "the extension chooses")
    assert_fails(["export", VICTIM, "--table", "last/t", "-o", "t.rsf"], "no table last/t")


def test_plot_checks_unless_told_not_to():
    zero_values()
    assert_fails(["plot", VICTIM, "-o", "rays.png"], VICTIM.name, "damaged")
    raytrace("plot", VICTIM, "-o", "rays.png", "--no-verify")


def test_merge_does_not_take_a_damaged_result_for_done():
    raytrace("merge", *SHARDS, "-o", "all.h5")
    with h5py.File("all.h5", "r+") as file:
        file["rays/t"][0] = 0
    assert_fails(["merge", *SHARDS, "-o", "all.h5"], "all.h5: damaged", "--force")


def test_python_notices_a_wrong_bit_anywhere():
    whole = VICTIM.read_bytes()
    for at in [*range(0, len(whole), len(whole) // 40), *range(len(whole) - 64, len(whole))]:
        overwrite(at, bytes([whole[at] ^ 0x80]))
        with pytest.raises(module.InputError, match="damaged result"):
            module.open(VICTIM)
        overwrite(at, whole[at : at + 1])


@pytest.mark.parametrize("size", [8, 100, 1000])
def test_python_checks_in_pieces_of_any_size(monkeypatch, size):
    monkeypatch.setattr(integrity, "BYTES_AT_ONCE", size)
    with h5py.File(VICTIM) as file:
        table = file["tables/first/t"]
        pieces = list(integrity.pieces_of(table))
        assert max(piece.nbytes for piece in pieces) <= size
        assert f"{integrity.checksum_of(pieces):016x}" == table.attrs["xxh3"]


def without_checksums():
    """As older versions wrote it."""
    with h5py.File(VICTIM, "r+") as file:
        file.visititems(lambda _, item: item.attrs.__delitem__("xxh3") if "xxh3" in item.attrs else None)


def with_a_users_additions():
    with h5py.File(VICTIM, "r+") as file:
        file.attrs["comment"] = "line 7"
        file["picks"] = np.arange(5)


@pytest.mark.parametrize("change", [without_checksums, with_a_users_additions])
def test_what_is_not_damage(change):
    change()
    assert "nothing to do" in raytrace(*trace_victim()).stderr
    module.open(VICTIM).close()
    raytrace("merge", *SHARDS, "-o", "all.h5")
    assert_identical(Result("all.h5"), trace(Path("survey.yaml")))
