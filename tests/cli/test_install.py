"""An installation traces and plots an example wherever it is moved, with no checkout beside it."""

import shutil
from pathlib import Path

import pytest

from harness import PROGRAM, call

TREE = PROGRAM.parent
pytestmark = pytest.mark.skipif(not (TREE / "CPackConfig.cmake").exists(), reason="not in a build tree")


def assert_works(prefix):
    before = sorted(prefix.rglob("*"))
    call(prefix / "bin/raytrace", "run", prefix / "share/raytrace/configs/survey.yaml")
    call(prefix / "bin/raytrace", "plot", "survey.h5", "-o", "rays.png")
    assert Path("rays.png").read_bytes().startswith(b"\x89PNG")
    assert sorted(prefix.rglob("*")) == before


def test_cmake_install(tmp_path):
    call("cmake", "--install", TREE, "--prefix", tmp_path / "first")
    assert_works(Path("first").rename(tmp_path / "moved here"))


def test_debian_package(tmp_path):
    if "TGZ;DEB" not in (TREE / "CPackConfig.cmake").read_text() or not shutil.which("dpkg-deb"):
        pytest.skip("not built against Debian's libraries")
    call("cpack", "--config", TREE / "CPackConfig.cmake", "-G", "DEB", "-B", tmp_path)
    (package,) = tmp_path.glob("raytrace_*.deb")
    assert "libhdf5" in call("dpkg-deb", "--field", package, "Depends").stdout
    call("dpkg-deb", "--extract", package, "root")
    assert_works(tmp_path / "root/usr")
