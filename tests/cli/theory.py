"""Right answers that owe nothing to the program: closed forms, and plane-wave algebra solved numerically."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq


class Medium(NamedTuple):
    vp: float
    vs: float
    density: float

    def speed(self, wave):
        return self.vp if wave == "P" else self.vs

    def cosine(self, wave, p):
        return np.sqrt(complex(1 - (p * self.speed(wave)) ** 2))

    def flux(self, wave, p):
        """Energy through unit area of a flat interface, for unit displacement."""
        return self.density * self.speed(wave) * self.cosine(wave, p).real

    def layer(self, name, **more):
        return {"name": name, **self._asdict(), **more}


VACUUM = Medium(0, 0, 0)
WATER = Medium(1500, 0, 1000)
SHALE = Medium(2200, 1100, 2100)
SAND = Medium(3100, 1800, 2300)
GRANITE = Medium(5200, 3000, 2700)
DOWN, UP = 1, -1


def assert_close(got, wanted, within=0.0, share=0.0):
    """Unlike NumPy's, this fails on an empty result, on one of another shape, and on NaN."""
    assert np.size(got) > 0
    assert np.ndim(wanted) == 0 or np.shape(got) == np.shape(wanted), (got, wanted)
    np.testing.assert_allclose(got, wanted, atol=within, rtol=share, equal_nan=False)


def complex_amplitude(arrivals):
    return arrivals["amplitude"] * np.exp(1j * np.radians(arrivals["phase_shift"].astype(float)))


def roots(function, samples):
    values = np.array([function(sample) for sample in samples])
    changes = np.flatnonzero((values[:-1] < 0) != (values[1:] < 0))
    return np.array([brentq(function, samples[i], samples[i + 1], xtol=1e-18) for i in changes])


def ricker(t, frequency):
    a = (np.pi * frequency * t) ** 2
    return (1 - 2 * a) * np.exp(-a)


def time_in_gradient(distance, v1, v2, gradient):
    return np.arccosh(1 + (gradient * distance) ** 2 / (2 * v1 * v2)) / gradient


def delay_time(height, speed, refractor_speed):
    """What a head wave loses, against running in its refractor, by crossing that height of slower rock."""
    return height * np.sqrt(1 / speed**2 - 1 / refractor_speed**2)


def graded_leg(p, v1, v2, gradient):
    """Run and time of a ray from speed v1 down to v2, or to where it turns if that comes first."""
    cos1, cos2 = (np.sqrt(max(0, 1 - (p * v) ** 2)) for v in (v1, v2))
    v2 = min(v2, 1 / p)
    return np.array([(cos1 - cos2) / p, np.log(v2 / v1 * (1 + cos1) / (1 + cos2))]) / gradient


def polarisation(medium, wave, p, way):
    """(ux, uz) of a unit wave that travels toward +x, as Aki and Richards draw it."""
    sine, cosine = p * medium.speed(wave), medium.cosine(wave, p)
    return np.array([sine, way * cosine] if wave == "P" else [cosine, -way * sine])


def plane_wave(medium, wave, p, way):
    """Its ux, uz, and shear and normal traction."""
    ux, uz = polarisation(medium, wave, p, way)
    q = way * medium.cosine(wave, p) / medium.speed(wave)
    mu = medium.density * medium.vs**2
    lame = medium.density * medium.vp**2 - 2 * mu
    return np.array([ux, uz, mu * (q * ux + p * uz), lame * (p * ux + q * uz) + 2 * mu * q * uz])


def coefficient(here, beyond, p, incident, outgoing, reflected):
    """From the boundary conditions: solids are welded, fluids slip, and a vacuum holds nothing back."""
    sides = {UP: here, DOWN: beyond}
    waves = [(wave, way) for way, medium in sides.items() for wave in "PS" if medium.speed(wave)]
    holds = [here.vs > 0 and beyond.vs > 0, beyond.density > 0, here.vs > 0 or beyond.vs > 0, True]
    matrix = np.transpose([way * plane_wave(sides[way], wave, p, way)[holds] for wave, way in waves])
    solution = np.linalg.solve(matrix, plane_wave(here, incident, p, DOWN)[holds])
    return solution[waves.index((outgoing, UP if reflected else DOWN))]


def carried(here, beyond, p, incident, outgoing, reflected):
    """The coefficient scaled so that its square is the share of the energy."""
    ratio = (here if reflected else beyond).flux(outgoing, p) / here.flux(incident, p)
    return coefficient(here, beyond, p, incident, outgoing, reflected) * np.sqrt(ratio)


class FlatPhase:
    """A phase through flat, constant layers, by its legs: "Pv Sv S^ P^" goes down two layers and back."""

    def __init__(self, media, tops, legs, shot_depth=0, receiver_depth=0):
        self.media, self.tops = media, tops
        self.waves = [leg[0] for leg in legs.split()]
        self.ways = [DOWN if leg[1] == "v" else UP for leg in legs.split()]
        self.layers = [int(np.searchsorted(tops, shot_depth, side="right")) - 1]
        self.contacts = []  # (the layer whose top is met, whether the wave is reflected)
        for way, next_way in zip(self.ways, self.ways[1:], strict=False):
            self.contacts.append((self.layers[-1] + (way == DOWN), way != next_way))
            self.layers.append(self.layers[-1] + (way if way == next_way else 0))
        self.heights = abs(np.diff([shot_depth, *(tops[top] for top, _ in self.contacts), receiver_depth]))
        self.speeds = np.array([media[i].speed(w) for i, w in zip(self.layers, self.waves, strict=True)])

    def as_layers(self):
        layers = [medium.layer(f"layer{i}", top=self.tops[i]) for i, medium in enumerate(self.media)]
        del layers[0]["top"]
        return layers

    def as_phase(self, name):
        events = [
            {"reflect" if reflected else "transmit": f"layer{top}" if top else "surface", "wave": wave}
            for (top, reflected), wave in zip(self.contacts, self.waves[1:], strict=True)
        ]
        return {"name": name, "wave": self.waves[0]} | ({"events": events} if events else {})

    def offset(self, p):
        return np.sum(self.heights * np.tan(np.arcsin(p * self.speeds)))

    def product_of_contacts(self, p):
        product = 1
        for leg, (_, reflected) in enumerate(self.contacts):
            far = self.layers[leg] + self.ways[leg]
            media = self.media[self.layers[leg]], self.media[far] if far >= 0 else VACUUM
            product *= carried(*media, p, *self.waves[leg : leg + 2], reflected)
        return product

    def arrival(self, offset):
        p = brentq(lambda p: self.offset(p) - abs(offset), 0, (1 - 1e-12) / self.speeds.max(), xtol=1e-18)
        cosines = np.sqrt(1 - (p * self.speeds) ** 2)
        lengths = self.heights / cosines
        across, within = np.sum(lengths * self.speeds), np.sum(lengths * self.speeds / cosines**2)
        spreading = np.sqrt(across * within * cosines[0] * cosines[-1]) / self.speeds[0]
        first, last = self.media[self.layers[0]], self.media[self.layers[-1]]
        impedances = first.density * self.speeds[0] / (last.density * self.speeds[-1])
        motion = polarisation(last, self.waves[-1], p, self.ways[-1]).real
        return {
            "t": np.sum(lengths / self.speeds),
            "times": lengths / self.speeds,
            "spreading": spreading,
            "amplitude": self.product_of_contacts(p) * np.sqrt(impedances) / spreading,
            "x": motion[0] * (-1 if offset < 0 else 1),
            "z": motion[1],
        }

    def arrivals(self, offsets):
        each = [self.arrival(offset) for offset in offsets]
        return {key: np.array([arrival[key] for arrival in each]) for key in each[0]}


def gather(t, times, amplitudes, frequency, t_stars=0):
    """A trace for each pulse, by its Fourier integral under exp(-i w t)."""
    step = 1 / (8 * t[-1] + 100 / frequency)
    f = np.arange(step, 5 * frequency, step)
    t_stars = np.reshape(t_stars, (-1, 1))
    delays = np.reshape(times, (-1, 1)) - t_stars / np.pi * np.log(f / frequency)
    wavelet = 4 / np.sqrt(np.pi) * f**2 / frequency**3 * np.exp(-((f / frequency) ** 2))
    spectra = np.reshape(amplitudes, (-1, 1)) * wavelet * np.exp(np.pi * f * (2j * delays - t_stars))
    return step * (spectra @ np.exp(-2j * np.pi * np.outer(f, t))).real


class Triplication:
    """Surface-to-surface rays where the gradient steepens at 1000 m, which folds the wavefront."""

    layers = (
        {"name": "gentle", "vp": {"value": 2000, "gradient": {"z": 0.4}}},
        {"name": "steep", "top": 1000, "vp": {"value": 2400, "gradient": {"z": 2}, "at": "top"}},
    )

    @staticmethod
    def offset_and_time(p):
        upper = graded_leg(p, 2000, 2400, 0.4)
        return 2 * (upper + (graded_leg(p, 2400, np.inf, 2) if p * 2400 < 1 else 0))

    @classmethod
    def slope(cls, p):
        return (cls.offset_and_time(p * (1 + 1e-7))[0] - cls.offset_and_time(p * (1 - 1e-7))[0]) / (2e-7 * p)

    @classmethod
    def caustic_slowness(cls):
        return brentq(cls.slope, 1 / 6000, 1 / 2401, xtol=1e-18)

    @classmethod
    def arrivals(cls, offset):
        """By time. Between neighbours in `ends` the offset runs one way."""
        ends = [1 / 8000, cls.caustic_slowness(), 1 / 2400, 1 / 2000]
        p = roots(lambda p: cls.offset_and_time(p)[0] - offset, ends)
        p = np.array(sorted(p, key=lambda p: cls.offset_and_time(p)[1]))
        slopes = np.array([cls.slope(one) for one in p])
        return {
            "t": np.array([cls.offset_and_time(one)[1] for one in p]),
            "angle": np.degrees(np.arcsin(2000 * p)),
            "spreading": np.sqrt(offset * abs(slopes) / p * (1 - (2000 * p) ** 2)) / 2000,
            "kmah": (slopes > 0).astype(int),
        }


def first_break_in_beds(tops, speeds, depth, other_depth, offsets):
    """The least time between two depths in flat beds of constant speed: the direct ray or a head wave."""
    speeds, offsets = np.asarray(speeds, float), np.abs(np.asarray(offsets, float))
    tops, bases = np.asarray(tops, float), np.append(tops[1:], np.inf)

    def crossed(a, b):
        return np.clip(np.minimum(bases, max(a, b)) - np.maximum(tops, min(a, b)), 0, None)

    def by_way_of(thickness, fastest):
        """t = max over p of p x + tau(p), with p up to the slowness of the fastest bed that is touched."""
        p = np.sin(np.linspace(0, np.pi / 2, 4001)) / max(fastest, speeds[thickness > 0].max(initial=0))
        tau = np.sqrt(np.clip(speeds**-2 - p[:, None] ** 2, 0, None)) @ thickness
        return (np.multiply.outer(offsets, p) + tau).max(axis=-1)

    ways = []
    for bed, speed in enumerate(speeds):
        turn = np.clip(depth, tops[bed], bases[bed])
        ways.append(by_way_of(crossed(depth, turn) + crossed(turn, other_depth), speed))
    return np.min(ways, axis=0)
