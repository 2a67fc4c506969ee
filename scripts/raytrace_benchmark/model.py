"""The earth models: a grid, given or generated, and a stack of layers of the same extent."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .options import Options

Array = NDArray[Any]
Section = dict[str, Any]  # a survey, or a part of one

SMOOTHING = 100  # m


def within_margins(length: float, shares: Array) -> Array:
    """Places in the middle 80% of a side, for shares from 0 to 1. Nearer the edges, many rays soon leave."""
    return np.asarray(length * (0.1 + 0.8 * shares))


def midpoints(count: int) -> Array:
    """Of equal parts of the range from 0 to 1, so that few are as typical as many."""
    return np.asarray((np.arange(count) + 0.5) / count)


@dataclass(frozen=True)
class Model:
    vp: Section
    nx: int
    nz: int
    spacing: float

    @property
    def width(self) -> float:
        return (self.nx - 1) * self.spacing

    @property
    def depth(self) -> float:
        return (self.nz - 1) * self.spacing

    def shot_x(self, count: int) -> Array:
        return within_margins(self.width, midpoints(count))


def folded_beds(nx: int, nz: int, spacing: float) -> Array:
    """Velocity (x, z) in m/s: folded, faulted beds under water, which smooth to about Marmousi's range,
    gradients and curvatures."""
    random = np.random.default_rng(1)
    x, z = np.meshgrid(spacing * np.arange(nx), spacing * np.arange(nz), indexing="ij")
    burial = z / z.max()
    folds = sum(0.03 * length * np.sin(2 * np.pi * (x / length + random.random())) for length in (9e3, 2600))
    faults = sum(180 * (-1) ** n * (x - 0.6 * z > n * x.max() / 8) for n in range(1, 7))
    level = z + np.sqrt(burial) * (folds - faults)  # the depth at which a bed lay before it was moved
    bed = np.floor(level / 150).astype(int)
    contrast = random.uniform(-1, 1, np.ptp(bed) + 1)[bed - bed.min()]
    velocity = (1450 + 2700 * level / z.max()) * (1 + 0.42 * np.sqrt(burial) * contrast)
    return np.asarray(np.clip(velocity, 1500, 4700))


def prepare_model(options: Options, folder: Path) -> Model:
    nx, nz = options.shape
    if options.model:
        file, units = options.model.resolve(), options.units
    else:
        file, units = folder / "generated.f32", "m/s"
        folded_beds(nx, nz, options.spacing).astype("<f4").tofile(file)
    grid = {"file": str(file), "format": "raw", "shape": {"x": nx, "z": nz}, "spacing": options.spacing}
    return Model(grid | {"units": units, "smooth": SMOOTHING}, nx, nz, options.spacing)


def layered(model: Model, interfaces: int) -> Section:
    """The `model` and `phases` of a reflection survey: wavy spline tops, each with its primary."""
    x = np.linspace(0, model.width, 13)
    thickness = model.depth / (interfaces + 1)
    layers: list[Section] = []
    for number in range(interfaces + 1):
        vp = {"value": 1500 + 100 * number, "gradient": {"x": 0.01, "z": 0.4}}
        layers.append({"name": f"layer{number}", "vp": vp})
        if number > 0:
            z = thickness * (number + 0.3 * np.sin(5 * np.pi * x / model.width + 0.7 * number))
            layers[-1]["top"] = {"x": x.tolist(), "z": z.tolist()}
    return {
        "model": {"x": [0, model.width], "z": [0, model.depth], "layers": layers},
        "phases": [{"name": layer["name"], "events": [{"reflect": layer["name"]}]} for layer in layers[1:]],
    }
