"""The result as other programs see it, and `info`."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from scipy.sparse import csr_matrix

from harness import Result, assert_fails, call, raytrace, run_arguments, small_survey, trace, write_survey
from scenes import box
from storage import every_product


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """A whole result, and a shard with no shots."""
    folder = tmp_path_factory.mktemp("result")
    survey = write_survey(every_product(), folder / "survey.yaml")
    raytrace(*run_arguments(survey, folder / "out.h5", "--shard", "5/6"))
    return trace(survey, output=folder / "out.h5"), Result(folder / "out.5-of-6.h5")


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_every_group_opens_in_xarray_with_named_dimensions(results, engine):
    for result in results:
        for group in {name.rpartition("/")[0] for name in result.data} - {""}:
            with xarray.open_dataset(result.path, group=group, engine=engine) as dataset:
                for name in (name for name in result.data if name.rpartition("/")[0] == group):
                    variable = dataset[name.rpartition("/")[2]]
                    assert " ".join(variable.dims) == variable.attrs["axes"]
                    assert name.endswith("/name") or variable.attrs["units"]
                    np.testing.assert_array_equal(variable.values, result[name])


def test_tables_hold_only_columns_of_equal_length(results):
    for group in ("rays/", "paths/", "arrivals/", "arrival_paths/"):
        assert len({values.shape for name, values in results[0].data.items() if name.startswith(group)}) == 1


@pytest.mark.skipif(not shutil.which("h5dump"), reason="no h5dump")
def test_h5dump_reads_everything(results):
    dump = call("h5dump", results[0].path)
    assert dump.stderr == "" and 'DATASET "indptr"' in dump.stdout


def test_the_sensitivity_matrix_loads_in_one_line(results):
    with h5py.File(results[0].path) as file:
        s = file["sensitivity"]
        matrix = csr_matrix((s["data"], s["indices"], s["indptr"]), shape=s.attrs["shape"])
    matrix.check_format()
    assert matrix.shape == (len(results[0]["arrivals/t"]), 8 * 3)


@pytest.mark.parametrize(
    ("origin", "precision", "types"),
    [(0, "single", ["f4", "f4"]), (6.7e6, "single", ["f8", "f4"]), (0, "double", ["f8", "f8"])],
)
def test_positions_are_as_wide_as_they_need_to_be(origin, precision, types):
    model = box(x=(origin, origin + 2000))
    result = trace(small_survey(model=model, shots={"x": origin + 5, "z": 0}, trace={"precision": precision}))
    assert [result["paths/x"].dtype, result["paths/z"].dtype] == types
    assert result.attrs["extent"].tolist() == [origin, origin + 2000, 0, 1000]


def test_info_counts_what_the_result_holds(results):
    result, empty = results
    text = raytrace("info", result.path).stdout
    for status, count in zip(*np.unique(result.statuses, return_counts=True), strict=True):
        assert f" {count} {status}" in text
    assert f"{len(result['paths/t'])} samples" in text and f"{result.attrs['steps']} steps" in text
    assert f"largest drift {result['rays/drift'].max():.2g}" in text
    assert "0 of 5" in raytrace("info", empty.path).stdout


def test_info_says_what_is_wrong_with_other_files(results):
    Path("cut.h5").write_bytes(results[0].path.read_bytes()[:20000])
    h5py.File("other.h5", "w").close()
    Path("running.h5.partial").touch()
    shutil.copy(results[0].path, "newer.h5")
    with h5py.File("newer.h5", "r+") as file:
        file.attrs["format_version"] = 2
    cases = {
        "cut.h5": "truncated",
        "other.h5": "not a finished",
        "running.h5": "not finished yet",
        "newer.h5": "format 2",
    }
    for name, phrase in cases.items():
        assert_fails(["info", name], name, phrase)


def test_one_of_a_thing_is_not_plural():
    survey = write_survey(small_survey(shots={"x": 1000, "z": 0}, angles=[30]))
    assert "# 1 ray (" in raytrace("check", survey).stdout
    result = trace(survey)
    assert "tracing 1 ray into" in result.log
    with h5py.File(result.path, "r+") as file:
        file.attrs.update(doubtful_shots=1, doubtful_pairs=2)
    notes = raytrace("info", result.path).stdout
    assert "missing for 1 shot\n" in notes and "missing for 2 pairs of" in notes
