"""python3 with_module.py FOLDER SURVEY BACKEND THREADS CALLS ANSWER traces a survey again and again.

The module is the one in FOLDER, else one that is installed. With neither, no ANSWER is written.
"""

import json
import os
import statistics
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def measure(survey: str, backend: Any, threads: int, calls: int) -> dict[str, float]:
    import raytrace

    seconds, resident = [], []
    for _ in range(calls):
        start = time.perf_counter()
        raytrace.run(survey, backend, threads)
        seconds.append(time.perf_counter() - start)
        resident.append(resident_bytes())
    return {
        "seconds": sum(seconds),
        "median_seconds": statistics.median(seconds),
        "early_bytes": resident[calls // 10 - 1],  # by then the allocator has settled
        "last_bytes": resident[-1],
    }


def main(folder: str, survey: str, backend: str, threads: str, calls: str, answer: str) -> None:
    sys.path[0] = folder
    if find_spec("raytrace"):
        Path(answer).write_text(json.dumps(measure(survey, backend, int(threads), int(calls))))


if __name__ == "__main__":
    main(*sys.argv[1:])
