"""Checks that every #include points down the order of the folders, and that the library names no flag.

Usage: python layering.py ROOT
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# What each folder may include directly. It may also include whatever those may.
USES = {
    "base": [],
    "math": ["base"],
    "physics": ["math"],
    "kernels": ["physics"],
    "model": ["physics"],
    "formats": ["model"],
    "survey": ["model"],
    "input": ["survey", "formats"],
    "result": ["survey"],
    "run": ["result", "kernels"],
    "search": ["run"],
    "products": ["search"],
    "invert": ["result"],
    "cpu": ["kernels"],
    "store": ["result"],
    "export": ["store"],
    "cuda": ["kernels"],
    "session": ["input", "products", "invert", "cpu", "cuda", "store"],
    "app": ["session", "export"],
}

# Code that nvcc compiles takes plain views. No chain of includes may lead from it to these.
DEVICE_FOLDERS = {"kernels", "cuda"}
HOST_ONLY = re.compile(r"(model|formats|survey|input|yaml-cpp|spdlog)/|hdf5|H5")

INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)[>"]', re.MULTILINE)
# Comments and characters are matched too, so that a quote in one starts no string.
STRING = re.compile(r"""//.*|'(?:\\.|[^'\\])'|"((?:\\.|[^"\\\n])*)\"""")
FLAG = re.compile(r"(?<![^\s(`'])(?:--[a-z][a-z-]*|-[a-z]\b)")
SLURM_FLAGS = {"--array", "--gpus"}  # the same from every front end
SOURCE_SUFFIXES = {".cpp", ".hpp", ".cu", ".cuh"}


def folders_below(folder: str) -> set[str]:
    return {folder}.union(*map(folders_below, USES[folder]))


def folder_of(file: Path, root: Path) -> str:
    parts = file.relative_to(root).parts
    return parts[1] if parts[0] == "src" else parts[0]


def includes(file: Path, root: Path) -> Iterator[tuple[str, Path | None]]:
    """Each name that a file includes, with the project's file of that name if there is one."""
    for name in INCLUDE.findall(file.read_text(encoding="utf-8")):
        places = (base / name for base in (file.parent, root / "src", root))
        yield name, next((place.resolve() for place in places if place.is_file()), None)


def route_to_host_code(file: Path, root: Path, seen: set[Path]) -> list[str]:
    """A chain of includes from the file to something host-only; empty if there is none."""
    seen.add(file)
    for name, header in includes(file, root):
        if HOST_ONLY.match(name):
            return [name]
        if header and header not in seen and (route := route_to_host_code(header, root, seen)):
            return [name, *route]
    return []


def flags_in(file: Path) -> list[str]:
    strings = STRING.findall(file.read_text(encoding="utf-8"))
    return [flag for string in strings for flag in FLAG.findall(string) if flag not in SLURM_FLAGS]


def faults(file: Path, root: Path) -> Iterator[str]:
    folder = folder_of(file, root)
    if folder not in USES:
        yield f"the folder {folder} has no place in {Path(__file__).name}"
        return
    for name, header in includes(file, root):
        if header and folder_of(header, root) not in folders_below(folder):
            yield f"{folder} may not include {name}"
    if folder in DEVICE_FOLDERS and (route := route_to_host_code(file, root, set())):
        yield f"device code reaches host-only code: {' -> '.join(route)}"
    for flag in flags_in(file) if folder != "app" else []:
        yield f"a string names the flag {flag}; leave its spelling to the front end, with a Setting"


def main(root: Path) -> int:
    files = [file for top in ("src", "cuda", "app") for file in sorted((root / top).rglob("*"))]
    found = [
        f"{file.relative_to(root)}: {fault}"
        for file in files
        if file.suffix in SOURCE_SUFFIXES
        for fault in faults(file, root)
    ]
    print("\n".join(found) or "every include points down")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
