"""Error against time, for fixed steps and for error-controlled ones."""

from collections.abc import Iterator, Sequence

import numpy as np

from . import accuracy
from .bench import REFINEMENT, Bench, evenly, spread_over
from .model import Section
from .rays import FAN, fan_survey
from .report import Row

# Depth in km, vp and vs in km/s, and density: round figures for the earth.
GLOBE = """0 5.8 3.4 2.7
35 6.8 3.9 2.9
35 8.0 4.5 3.3
410 9.0 4.9 3.5
410 9.4 5.1 3.7
660 10.2 5.6 4.0
660 10.8 6.0 4.4
1500 12.2 6.7 4.9
2890 13.7 7.3 5.6
2890 8.0 0 9.9
4000 9.6 0 11.3
5150 10.3 0 12.2
5150 11.0 3.5 12.8
6371 11.3 3.7 13.1
"""


def compare(
    bench: Bench, case: str, survey: Section, steps: Sequence[float], tolerances: Sequence[float]
) -> Iterator[Row]:
    """Both are in double precision, and are measured against RK4 at a refinement of the shortest step."""

    def with_trace(**keys: float) -> Section:
        kept = {"max_time": survey["trace"]["max_time"], "precision": "double"}
        return survey | {"trace": kept | keys}

    x = bench.model.shot_x(bench.shots(cuda=100, per_thread=4))
    survey = survey | {"shots": {"x": x.tolist(), "z": 0}}
    rows = spread_over(FAN, accuracy.SAMPLED_ANGLES)  # of the first shot
    angles = np.linspace(survey["angles"]["from"], survey["angles"]["to"], FAN)[rows]
    sample = {"shots": {"x": x[0], "z": 0}, "angles": angles.tolist()}
    with bench.on_cpu(bench.options.threads).untimed(
        with_trace(step=min(steps) / REFINEMENT) | sample
    ) as reference:
        exact = accuracy.positions(reference["rays"])

    for key, unit, values in (("step", "s", steps), ("tolerance", "m", tolerances)):
        for value in values:
            with bench.timed(with_trace(**{key: value})) as (timing, result):
                error = accuracy.summary("ends", "m", accuracy.positions(result["rays"], rows) - exact)
                rays = len(result["rays/t"])
                note = f"{result.attrs['steps'].item() / rays:.0f} steps a ray"
            name = f"{case}: {key} {value:g} {unit}"
            yield Row(name, f"{len(x)} x {FAN} rays", rays, "rays", timing, [error], note)


def grid(bench: Bench) -> Iterator[Row]:
    yield from compare(bench, "steps-grid", fan_survey(bench, 1), (0.008, 0.002, 0.0005), (1, 1e-2, 1e-4))


def crust(bench: Bench) -> Iterator[Row]:
    """Thin, slow sediment with a steep gradient, over thick rock with little."""
    x = [-150e3, -50e3, 50e3, 150e3]
    layers = [
        {"vp": {"value": 1700, "gradient": {"z": 3}}},
        {"top": {"x": x, "z": [500, 300, 700, 400]}, "vp": {"value": 5600, "gradient": {"z": 0.04}}},
        {"top": {"x": x, "z": [17e3, 19e3, 18e3, 21e3]}, "vp": {"value": 6200, "gradient": {"z": 0.02}}},
        {"top": {"x": x, "z": [33e3, 35e3, 40e3, 42e3]}, "vp": {"value": 7600, "gradient": {"z": 0.01}}},
    ]
    survey = bench.survey(1, evenly(-18, 18, FAN), max_time=40)
    survey["model"] = {"x": [x[0], x[-1]], "z": [0, 60e3], "layers": layers}
    yield from compare(bench, "steps-crust", survey, (0.08, 0.02, 0.005), (1, 1e-2, 1e-4))


def globe(bench: Bench) -> Iterator[Row]:
    """P to all distances, through the core too."""
    file = bench.folder / "globe.nd"
    file.write_text(GLOBE)
    survey = bench.survey(1, evenly(0.1, 45, FAN), max_time=1400)
    survey["model"] = {"file": str(file), "earth": "spherical", "x": [0, 21e6]}
    yield from compare(bench, "steps-globe", survey, (2, 0.2, 0.02), (100, 1, 1e-2))
