import sys

import pytest

pytest.register_assert_rewrite("harness", "inversions", "storage")

import harness  # noqa: E402 (after the line above, so that its assertions explain themselves)

# The package that was built with the program, else one that is installed, else its pure Python part.
sys.path.insert(0, str(harness.PROGRAM.parent / "python"))
sys.path.append(str(harness.ROOT / "app" / "python"))


@pytest.fixture(autouse=True)
def _scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def has_gpu():
    return any(line.startswith("cuda ") for line in harness.raytrace("devices").stdout.splitlines())


@pytest.fixture(params=["cpu", "cuda"])
def backend(request, monkeypatch):
    """Repeats a test on each backend: every run that the harness starts in it uses that one."""
    if request.param == "cuda" and not request.getfixturevalue("has_gpu"):
        pytest.skip("no CUDA device")
    monkeypatch.setattr(harness, "current_backend", request.param)
    return request.param
