"""What ten times the shots, receivers, nodes, layers, phases or picks cost, with all else held fixed."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .bench import Bench, evenly
from .model import Section
from .process import Timing
from .report import Row, megabytes, rounded

GROWTH = 10
MOST_TIME_RATIO = 12  # linear growth, with a fifth to spare
MEMORY = "256M"

WIDTH, BREADTH, DEPTH = 4000, 3000, 2000  # m
SLOWEST, FASTEST = 2000, 3500  # m/s, at the top and the bottom
SHOT_X = 1500
# Degrees. Off the deepest interface, the rays of the narrow fan all come back up. Those of the wide one meet
# the critical angles of the interfaces, or leave by the model's sides between them.
NARROW, WIDE = 6, 60


@dataclass(frozen=True)
class Job:
    """A survey, by the counts that it can grow in."""

    product: str = "arrivals"  # or "tables", or "rays" for end points alone
    method: str = "rays"
    is_3d: bool = False
    widest_angle: float = WIDE
    shots: int = 1
    receivers: int = 20
    table_nodes: int = 1000
    model_nodes: int = 0  # of a grid that takes the place of the layers
    layers: int = 4
    phases: int = 1
    picks: int = 0

    def __str__(self) -> str:
        what = "rays" if self.product == "rays" else f"{self.product} by {self.method}"
        return f"{3 if self.is_3d else 2}-D {what}{', narrow fan' if self.widest_angle == NARROW else ''}"

    def with_count(self, name: str, count: int) -> "Job":
        change: dict[str, Any] = {name: count}
        return replace(self, **change)

    @property
    def extent(self) -> dict[str, float]:
        return {"x": WIDTH, "y": BREADTH, "z": DEPTH} if self.is_3d else {"x": WIDTH, "z": DEPTH}

    def spacing_of(self, nodes: int) -> float:
        return float((np.prod(list(self.extent.values())) / nodes) ** (1 / len(self.extent)))

    def model(self) -> Section:
        box: Section = {axis: [0, length] for axis, length in self.extent.items()}
        if self.model_nodes:
            formula = f"{SLOWEST} + 0.6*z + 100*sin(x/500)*cos(z/400)"
            return box | {"vp": {"formula": formula, "spacing": self.spacing_of(self.model_nodes)}}
        shares = np.arange(self.layers) / self.layers
        return box | {"layers": [{"top": DEPTH * s, "vp": SLOWEST + (FASTEST - SLOWEST) * s} for s in shares]}

    def phase_list(self) -> list[Section]:
        """Reflections, from the deepest interface up and round again; but first breaks have no events."""
        if self.method == "eikonal" or self.model_nodes:
            return [{"name": f"P{i}"} for i in range(self.phases)]
        below = (self.layers - i % (self.layers - 1) for i in range(self.phases))
        return [{"name": f"R{i}", "events": [{"reflect": f"layer{layer}"}]} for i, layer in enumerate(below)]

    def line(self, first: float, last: float, count: int) -> Section:
        x = evenly(first, last, count) if count > 1 else first
        return {"x": x, "z": 0} | ({"y": BREADTH / 2} if self.is_3d else {})

    def survey(self) -> Section:
        output: Section = {"paths": False, "model": False}
        survey = {
            "model": self.model(),
            "shots": self.line(SHOT_X, WIDTH - SHOT_X, self.shots),
            "phases": self.phase_list(),
            "trace": {"max_time": 4},
            "output": output,
        }
        if self.method == "eikonal":
            survey["trace"] = {"spacing": 400 if self.is_3d else 20}
        else:
            count = 1000 if self.product == "rays" and not self.is_3d else 20
            survey["angles"] = evenly(0 if self.is_3d else -self.widest_angle, self.widest_angle, count)
        if self.product == "arrivals":
            survey["receivers"] = self.line(SHOT_X - 300, SHOT_X + 700, self.receivers)
            output["arrivals"] = {"method": self.method}
        if self.product == "tables":
            along = max(2, round(self.table_nodes ** (1 / len(self.extent))))
            nodes: Section = {axis: evenly(0, length, along) for axis, length in self.extent.items()}
            output["tables"] = nodes | {"method": self.method}
        return survey


# The count that grows, and the job at its lesser size, which takes a core a tenth of a second or so.
JOBS = [
    ("shots", Job(shots=3)),
    ("shots", Job("tables", "eikonal", shots=64)),
    ("receivers", Job(receivers=2000)),
    ("receivers", Job(is_3d=True, layers=2, receivers=1500)),
    ("receivers", Job(method="eikonal", receivers=10_000)),
    ("model_nodes", Job(model_nodes=100_000)),
    ("model_nodes", Job(is_3d=True, model_nodes=200_000)),
    ("table_nodes", Job("tables", table_nodes=1_000_000)),
    ("table_nodes", Job("tables", "eikonal", table_nodes=300_000)),
    ("layers", Job("rays", layers=100)),
    ("layers", Job("rays", is_3d=True, layers=100)),
    ("layers", Job(widest_angle=NARROW, layers=100)),
    ("layers", Job(layers=10)),
    ("layers", Job("tables", is_3d=True, widest_angle=NARROW, layers=10)),
    ("layers", Job("tables", is_3d=True, layers=2)),
    ("layers", Job("tables", "eikonal", layers=100)),
    ("layers", Job("tables", "eikonal", is_3d=True, layers=30)),
    ("phases", Job("rays", layers=30, phases=10)),
    ("phases", Job(phases=6)),
    ("phases", Job("tables", is_3d=True, layers=2, phases=2)),
    ("phases", Job(method="eikonal", receivers=200, phases=100)),
    ("picks", Job(method="eikonal", shots=100, receivers=2000, picks=20_000)),
]


def random_picks(bench: Bench, job: Job) -> Section:
    """Their times are all alike, as the cost of matching them does not depend on those."""
    pairs = np.random.default_rng(1).choice(job.shots * job.receivers, job.picks, replace=False)
    shot, receiver = divmod(pairs, job.receivers)
    return bench.write_picks(shot, receiver, np.full(job.picks, 0.5), error=0.01)


def timing_of(bench: Bench, job: Job) -> Timing:
    survey = job.survey() | ({"picks": random_picks(bench, job)} if job.picks else {})
    with bench.timed(survey) as (timing, _):
        return timing


def scaling(bench: Bench) -> Iterator[Row]:
    """Each runs once. A CPU has one thread and is judged by its own time, so other work matters little."""
    on_cpu = bench.options.backend == "cpu"
    bench = replace(bench.on_cpu(threads=1) if on_cpu else bench, memory=MEMORY)
    bench = replace(bench, options=replace(bench.options, repeats=1))
    for count, job in JOBS:
        least = max(2, bench.scaled(getattr(job, count)))
        few, many = (timing_of(bench, job.with_count(count, n)) for n in (least, GROWTH * least))
        ratio = many.cpu_seconds / few.cpu_seconds if on_cpu else many.seconds / few.seconds
        unit = count.replace("_", " ")
        note = (
            f"{rounded(ratio, 2)} times the {'CPU time' if on_cpu else 'time'} of {least}"
            f"{f', which is over {MOST_TIME_RATIO}' if ratio > MOST_TIME_RATIO else ''}; "
            f"those took {megabytes(few.peak_bytes or 0)}"
        )
        yield Row(
            f"scaling: {unit}, {job}", f"{GROWTH * least} {unit}", GROWTH * least, unit, many, note=note
        )
