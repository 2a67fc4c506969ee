"""Random layered earths with stations in their most awkward places, and what must hold between those."""

from collections import Counter

import numpy as np
from scipy.interpolate import CubicSpline

from harness import trace
from scenes import graded, layered, phase, points

WIDTH, HEIGHT, LAYERS = 6000, 3000, 4
NODES = np.linspace(0, WIDTH, 5)
SAME_TIME = 2e-5  # seconds: a search may accept a ray that passes 3 cm from its receiver
SAME_RAY = [1e-6, 1e-5, 0.1]  # its time, and the degrees at which it leaves and arrives
SOLVER_SHARE, SOLVER_TIME = 2e-3, 1e-3  # the eikonal solver may be late by this share, plus these seconds
ON_TOP = 1e-6  # metres: above the rounding of a path's sample on a top, and below a station's least gap

PHASES = [
    phase(name="direct"),
    phase({"reflect": "layer2"}, name="reflected"),
    phase({"head": "layer2"}, name="head"),
    *(phase({"turn": f"layer{number}"}, name=f"turn{number}") for number in range(LAYERS)),
]
DIRECT, REFLECTED, HEAD, FIRST_TURN = range(4)


class Earth:
    """Four layers. Tops are flat, curved, or kinked and pinching out; rock is constant or graded, and not
    always faster than the layer above."""

    def __init__(self, seed):
        self.random = random = np.random.default_rng(seed)
        self.shape = ["flat", "spline", "linear", "linear"][seed % 4]
        relief = 0 if self.shape == "flat" else 1
        depth = relief * random.integers(2) * random.uniform(50, 200, len(NODES)).round()
        self.tops, self.rocks = [], []
        for number in range(LAYERS):
            self.tops.append(depth)
            speed = round(1800 + 450 * number + random.uniform(-500, 500))
            self.rocks.append(graded(speed, int(random.integers(2)) * round(random.uniform(0.05, 0.5), 2)))
            thinnest = -300 if self.shape == "linear" and number > 0 else 350
            thickness = random.uniform(thinnest, 600, len(NODES)).clip(0).round()
            depth = depth + (thickness if relief else thickness[0])

    def model(self, mirrored=False):
        shape = "spline" if self.shape == "spline" else "linear"
        layers = [
            {
                "name": f"layer{number}",
                "top": points(NODES, top[::-1] if mirrored else top) | {"shape": shape},
                "vp": vp,
            }
            for number, (top, vp) in enumerate(zip(self.tops, self.rocks, strict=True))
        ]
        return layered(*layers, x=(0, WIDTH), z=(0, HEIGHT))

    def depth(self, top, x):
        curved = self.shape == "spline"
        return CubicSpline(NODES, self.tops[top])(x) if curved else np.interp(x, NODES, self.tops[top])

    def stations(self, on_surface=3, buried=6):
        """Surface ones first. The others are on, just over and just under tops, half of them at nodes."""
        places = [(x, float(self.depth(0, x))) for x in self.random.uniform(0, WIDTH, on_surface).round()]
        for i in range(buried):
            x = self.random.choice(NODES[1:-1]) if i % 2 else round(self.random.uniform(0, WIDTH))
            off = [0, 0, 0, 1, -1][self.random.integers(5)] * 10 ** self.random.uniform(-4, -1)
            places.append((x, float(self.depth(self.random.integers(1, LAYERS), x)) + off))
        return np.array(list(dict.fromkeys(places)))


def search(model, places, phases=PHASES, **arrivals):
    stations = points(*places.T)
    survey = {"model": model, "shots": stations, "receivers": stations, "phases": phases}
    return trace(
        survey
        | {
            "trace": {"max_time": 7, "step": 0.01, "precision": "double"},
            "output": {"arrivals": arrivals or True},
        }
    )


def unmatched(times, others):
    """The rows of `times` that are left once each of `others` has been paired with one."""
    left, rows = list(others), []
    for row, time in enumerate(times):
        nearest = min(left, key=lambda other, time=time: abs(other - time), default=np.inf)
        if abs(nearest - time) <= SAME_TIME:
            left.remove(nearest)
        else:
            rows.append(row)
    return rows


def meets_again(earth, result, row, kind):
    """Whether a ray crosses the top of layer2 after its event there. Backward it would take the event at that
    crossing, so it is of the phase from one end only."""
    path = result.samples(row, of="arrivals")
    gap = path["z"] - earth.depth(2, path["x"])
    on = abs(gap) < ON_TOP
    if kind == REFLECTED:
        return len(set(path["t"][1:-1][on[1:-1]])) > 1
    side = np.sign(gap[~on])
    return bool((side[1:] != side[:-1]).any())


def faults_of(seed, on_surface=3):
    """Counts the arrivals of one earth, and lists each fault as (kind, shot, receiver, phase, time)."""
    earth = Earth(seed)
    places = earth.stations(on_surface)
    result = search(earth.model(), places, paths=True)
    mirror = search(earth.model(mirrored=True), places * [-1, 1] + [WIDTH, 0])
    least = search(earth.model(), places, PHASES[:1], method="eikonal")
    heading = np.degrees(np.arctan2(result["arrivals/px"], result["arrivals/pz"]))
    rays = np.c_[result["arrivals/t"], result["arrivals/angle"], heading]
    faults, counts = [], Counter()
    for shot, receiver, kind in np.ndindex(len(places), len(places), len(PHASES)):
        key = {"shot": shot, "receiver": receiver, "phase": kind}
        rows = np.flatnonzero(
            np.all([result[f"arrivals/{name}"] == value for name, value in key.items()], axis=0)
        )
        t, ray = result["arrivals/t"][rows], rays[rows]
        on_ground = max(shot, receiver) < on_surface
        found = {"mirror": unmatched(t, mirror.arrivals(**key)["t"])}
        found["twice"] = [i for i in range(1, len(t)) if (abs(ray[i] - ray[i - 1]) < SAME_RAY).all()]
        found["early"] = np.flatnonzero(
            t < least.arrivals(shot=shot, receiver=receiver)["t"] * (1 - SOLVER_SHARE) - SOLVER_TIME
        )
        if kind < FIRST_TURN or on_ground:
            lone = unmatched(t, result.arrivals(shot=receiver, receiver=shot, phase=kind)["t"])
            one_way = kind in (REFLECTED, HEAD)
            found["reciprocity"] = [
                i for i in lone if not (one_way and meets_again(earth, result, rows[i], kind))
            ]
        if kind == DIRECT and on_ground:
            pair = result.arrivals(shot=shot, receiver=receiver)
            turned = pair["t"][pair["phase"] >= FIRST_TURN]
            found["turn"] = unmatched(t, turned)
            faults += [("turn", shot, receiver, FIRST_TURN, turned[i]) for i in unmatched(turned, t)]
        for name, wrong in found.items():
            counts[name] += len(t)
            faults += [(name, shot, receiver, kind, t[i]) for i in wrong]
    return counts, faults
