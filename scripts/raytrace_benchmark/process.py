"""Times whole processes, and a plain write."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

ENOUGH_SECONDS = 3  # a job is not repeated once it has had this long


class Failure(Exception):
    """A program failed, or left nothing to measure."""


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_bytes: int | None = None
    kernel_seconds: float | None = None
    cpu_seconds: float = 0


def run(command: Sequence[object], folder: Path, stdin: Path = Path(os.devnull)) -> Timing:
    report = folder / "stopwatch.txt"
    words = [sys.executable, "-I", "-S", Path(__file__).with_name("stopwatch.py"), report, *command]
    with stdin.open("rb") as source, (folder / "stdout.txt").open("wb") as sink:
        finished = subprocess.run(
            list(map(str, words)), cwd=folder, stdin=source, stdout=sink, stderr=subprocess.PIPE, check=False
        )
    seconds, cpu_seconds, kibibytes, status = report.read_text().split()
    if finished.returncode or int(status):
        last_words = " ".join(finished.stderr.decode(errors="replace").strip().splitlines()[-2:])
        raise Failure(f"{Path(str(command[0])).name} ended with status {status}: {last_words}")
    return Timing(float(seconds), 1024 * int(kibibytes), cpu_seconds=float(cpu_seconds))


def run_script(name: str, arguments: Sequence[object], folder: Path) -> Timing:
    """One of this package's scripts, in a Python of its own."""
    return run([sys.executable, Path(__file__).with_name(name), *arguments], folder)


def can_import(*modules: str) -> bool:
    return all(map(find_spec, modules))


def median_run(job: Callable[[], Timing], repeats: int) -> Timing:
    """The run of median length; of two, the slower."""
    runs = [job()]
    while len(runs) < repeats and sum(run.seconds for run in runs) < ENOUGH_SECONDS:
        runs.append(job())
    return sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]


def plain_write(size: int, folder: Path) -> Timing:
    block = memoryview(os.urandom(4 << 20))  # a file system may compress zeros
    path = folder / "plain"
    try:
        start = time.perf_counter()
        with path.open("wb", buffering=0) as file:
            while size > 0:
                size -= file.write(block[:size])
            os.fsync(file.fileno())
        return Timing(time.perf_counter() - start)
    finally:
        path.unlink(missing_ok=True)
