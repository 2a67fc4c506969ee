"""Writes surveys and runs the program on them."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import h5py
import numpy as np

from . import process
from .model import Array, Model, Section
from .options import Options
from .process import Timing

STEP = 0.002  # s
REFINEMENT = 4  # a reference takes steps this many times shorter, which cuts RK4's error up to 256-fold


def evenly(first: float, last: float, count: int) -> Section:
    return {"from": first, "to": last, "count": count}


def spread_over(count: int, most: int) -> Array:
    """Up to `most` of the indices below `count`, the first and the last among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def refined(survey: Section) -> Section:
    """What errors are measured against: double precision and shorter steps."""
    return survey | {"trace": survey["trace"] | {"step": STEP / REFINEMENT, "precision": "double"}}


@dataclass(frozen=True)
class Bench:
    options: Options
    model: Model
    folder: Path
    scale: float = 1
    memory: str = "auto"

    def on_cpu(self, threads: int) -> "Bench":
        return replace(self, options=replace(self.options, backend="cpu", threads=threads))

    def scaled(self, shots: int) -> int:
        return max(1, round(shots * self.scale))

    def shots(self, cuda: int, per_thread: int) -> int:
        on_cpu = min(cuda, per_thread * self.options.threads)
        return self.scaled(cuda if self.options.backend == "cuda" else on_cpu)

    def survey(self, shots: int, angles: Section, max_time: float, **products: object) -> Section:
        x = self.model.shot_x(shots)
        return {
            "model": {"vp": self.model.vp},
            "shots": {"x": evenly(x[0], x[-1], shots) if shots > 1 else x[0], "z": 0},
            "angles": angles,
            "trace": {"max_time": max_time, "step": STEP},
            "output": {"paths": False, "model": False} | products,
        }

    def write_picks(self, shot: Array, receiver: Array, t: Array, error: float) -> Section:
        """Returns the survey's `picks`."""
        file = self.folder / "picks.csv"
        np.savetxt(
            file, np.column_stack([shot, receiver, t]), "%d,%d,%.6f", header="shot,receiver,t", comments=""
        )
        return {"file": str(file), "error": error}

    def _run(self, survey: Section, result: Path, command: str = "run") -> Timing:
        file = result.with_suffix(".yaml")
        file.write_text(json.dumps(survey, ensure_ascii=False), encoding="utf-8")  # JSON is YAML
        result.unlink(missing_ok=True)  # or the run would be charged for freeing it
        flags = ["--quiet", "--force", "--backend", self.options.backend, "--threads", self.options.threads]
        line = [self.options.program, command, file, "-o", result, *flags, "--memory", self.memory]
        timing = process.run(line, self.folder)
        if command == "invert":
            return timing  # its result has the kernels' time for the last model alone
        with h5py.File(result) as opened:
            return replace(timing, kernel_seconds=opened.attrs["trace_seconds"].item())

    @contextmanager
    def timed(self, survey: Section, command: str = "run") -> Iterator[tuple[Timing, h5py.File]]:
        """Results are large, so each is deleted when its `with` block ends."""
        result = self.folder / "timed.h5"
        try:
            timing = process.median_run(lambda: self._run(survey, result, command), self.options.repeats)
            with h5py.File(result) as opened:
                yield timing, opened
        finally:
            result.unlink(missing_ok=True)

    def untimed(self, survey: Section) -> h5py.File:
        result = self.folder / "untimed.h5"
        self._run(survey, result)
        return h5py.File(result)

    def reference(self, survey: Section) -> h5py.File:
        return self.on_cpu(self.options.threads).untimed(refined(survey))

    def smoothed_model(self) -> Array:
        """The grid (x, z) in m/s that the program traces, for its rivals to trace too."""
        with self.untimed(self.survey(1, evenly(-1, 1, 2), STEP, model=True)) as result:
            return np.asarray(result["model/vp"], dtype="f4")
