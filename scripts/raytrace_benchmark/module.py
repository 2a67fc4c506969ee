"""The cost of a call from Python, and whether memory grows with the calls."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from . import process
from .bench import Bench
from .report import NOT_INSTALLED, Row, megabytes

SURVEY = Path(__file__).parents[2] / "configs" / "survey.yaml"
CALLS = 1000


def python(bench: Bench) -> Iterator[Row]:
    """In a process of its own, so that the memory is the module's alone."""
    options, calls, answer = bench.options, max(10, bench.scaled(CALLS)), bench.folder / "calls.json"
    arguments = [options.program.parent / "python", SURVEY, options.backend, options.threads, calls, answer]
    timing = process.run_script("with_module.py", arguments, bench.folder)
    if not answer.exists():
        yield Row("python", note=NOT_INSTALLED)
        return
    found = json.loads(answer.read_text())
    note = (
        f"median {1e3 * found['median_seconds']:.3g} ms a call; resident {megabytes(found['early_bytes'])} "
        f"after {calls // 10} calls and {megabytes(found['last_bytes'])} after {calls}"
    )
    yield Row("python", SURVEY.name, calls, "calls", replace(timing, seconds=found["seconds"]), note=note)
