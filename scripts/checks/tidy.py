"""Runs clang-tidy on one generated file a folder: python tidy.py CLANG_TIDY BUILD_TREE [FOLDER]...

Nearly all of clang-tidy's time goes into the standard headers. Including a folder's sources in one file
pays for them once. Sources whose file-local names clash there are set apart and checked in a second file.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Folder:
    sources: list[Path] = field(default_factory=list)
    flags: list[tuple[str, ...]] = field(default_factory=list)


def parsing_flags(command: str) -> list[tuple[str, ...]]:
    """The flags that decide what the compiler sees, each with its argument."""
    words = shlex.split(command)
    return [
        tuple(words[i : i + 2]) if word == "-isystem" else (word,)
        for i, word in enumerate(words)
        if word.startswith(("-D", "-I", "-isystem", "-std", "-m"))
    ]


def sources_in(compiled: Path, build: Path) -> list[Path]:
    """The C++ file itself, or those that it gathers if CMake made it for a unity build."""
    if compiled.is_relative_to(build):
        names = re.findall(r'#include "(.*\.cpp)"', compiled.read_text(encoding="utf-8"))
        return [(compiled.parent / name).resolve() for name in names]
    return [compiled] if compiled.suffix == ".cpp" else []


def is_ours(source: Path) -> bool:
    """The build also compiles nanobind's sources."""
    return any(source.is_relative_to(ROOT / top) for top in ("app", "cuda", "src", "tests"))


def folders_of(build: Path) -> dict[Path, Folder]:
    """A source that is compiled once for each instruction set is checked with the first one's flags."""
    folders: dict[Path, Folder] = defaultdict(Folder)
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        for source in filter(is_ours, sources_in(Path(entry["file"]).resolve(), build)):
            folder = folders[Path(*source.parent.relative_to(ROOT).parts[:2])]  # with its subfolders
            if source not in folder.sources:
                folder.sources.append(source)
                folder.flags += [flag for flag in parsing_flags(entry["command"]) if flag not in folder.flags]
    # Only clang builds the fuzzers, so they borrow the flags of the tests of the same parsers.
    fuzz, flags = Path("tests/fuzz"), folders[Path("tests/formats")].flags
    folders[fuzz] = Folder(sorted((ROOT / fuzz).glob("*.cpp")), [*flags, ('-DFUZZ_TARGET="raw"',)])
    return folders


def complaints(clang_tidy: str, sources: list[Path], flags: list[str]) -> str:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as whole:
        whole.writelines(f'#include "{source}"  // NOLINT\n' for source in sources)
        whole.flush()
        command = [clang_tidy, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", whole.name, "--", *flags]
        finished = subprocess.run(command, capture_output=True, text=True, check=False)
    errors = [line for line in finished.stdout.splitlines() if line.endswith("[clang-diagnostic-error]")]
    clashing = [source for source in sources[1:] if any(line.startswith(f"{source}:") for line in errors)]
    if clashing:
        print(f"checking apart, which is slower: {errors[0]}", flush=True)
        others = [source for source in sources if source not in clashing]
        return complaints(clang_tidy, others, flags) + complaints(clang_tidy, clashing, flags)
    return f"{finished.stdout}{finished.stderr}\n" if finished.returncode else ""


def passes(clang_tidy: str, name: Path, folder: Folder) -> bool:
    found = complaints(clang_tidy, folder.sources, [word for flag in folder.flags for word in flag])
    print(f"{name}:\n{found}" if found else f"{name}: clean", flush=True)
    return not found


def main(clang_tidy: str, build: str, *only: str) -> int:
    folders = folders_of(Path(build).resolve())
    names = [Path(name) for name in only] or sorted(folders, key=lambda name: -len(folders[name].sources))
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        outcomes = list(pool.map(lambda name: passes(clang_tidy, name, folders[name]), names))
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
