"""The elastic wave equation about a vertical axis, by fourth-order staggered finite differences."""

import numpy as np

SLOPE = np.float32([1 / 24, -9 / 8, 9 / 8, -1 / 24])
MIDDLE = np.float32([-1 / 16, 9 / 16, 9 / 16, -1 / 16])


def along_r(field, weights, on_axis):
    """Fields with nodes on the axis are odd in r, and go to the half nodes. The others are even."""
    ghosts = -field[1:2] if on_axis else field[1::-1]
    padded = np.concatenate([ghosts, field, np.zeros_like(field[:2])])
    return sum(weight * padded[i : i + len(field)] for i, weight in enumerate(weights))


def along_z(field, weights, at_whole_nodes):
    padded = np.pad(field, ((0, 0), (1, 2) if at_whole_nodes else (2, 1)))
    return sum(weight * padded[:, i : i + field.shape[1]] for i, weight in enumerate(weights))


class TwoHalfSpaces:
    """An explosion at r = z = 0, above a flat contact. Nothing absorbs: the edges must be too far to matter.

    Normal stresses are at half nodes in r and z; ur is half a cell nearer the axis, uz half a cell higher.
    """

    def __init__(self, upper, lower, contact, reach, depths, spacing):
        self.upper, self.h = upper, spacing
        self.r = spacing * np.arange(round(reach / spacing))[:, None]
        self.z = spacing * np.arange(round(depths[0] / spacing), round(depths[1] / spacing))[None]

        def blend(z, of):
            share = np.clip((z - contact) / spacing + 0.5, 0, 1)
            return np.float32((1 - share) * of(upper) + share * of(lower))

        centres = self.z + spacing / 2
        self.mu = blend(centres, lambda medium: medium.density * medium.vs**2)
        self.lame = blend(centres, lambda medium: medium.density * medium.vp**2) - 2 * self.mu
        self.shear_mu = 1 / blend(self.z, lambda medium: 1 / (medium.density * medium.vs**2))
        self.masses = [blend(z, lambda medium: medium.density) * spacing**2 for z in (centres, self.z)]
        cells = np.arange(len(self.r), dtype=np.float32)[:, None]
        self.per_r, self.per_half_r = (cells > 0) / np.maximum(cells, 1), 1 / (cells + 0.5)

    def outgoing_wave(self, t, frequency):
        """The exact field before it meets the contact; far away, ricker(t - distance / vp) / distance."""

        def radial(r, z):
            distance = np.hypot(r, z)
            lag = t - distance / self.upper.vp
            a = (np.pi * frequency * lag) ** 2
            size = np.exp(-a) * ((1 - 2 * a) / distance + self.upper.vp * lag / distance**2)
            return np.where(a < 40, size / distance, 0)

        half = self.h / 2
        ur, uz = self.r * radial(self.r, self.z + half), self.z * radial(self.r + half, self.z)
        # Far too faint to see, this keeps the arithmetic off subnormal numbers, which are slow.
        hum = 1e-15 * np.random.default_rng(0).random(ur.shape)
        return np.float32([ur + hum * (self.r > 0), uz + hum])

    def acceleration(self, ur, uz):
        err, ezz = along_r(ur, SLOPE, True), along_z(uz, SLOPE, True)
        hoop = along_r(ur, MIDDLE, True) * self.per_half_r
        pressure = self.lame * (err + ezz + hoop)
        srz = self.shear_mu * (along_z(ur, SLOPE, False) + along_r(uz, SLOPE, False))
        force_r = along_r(pressure + 2 * self.mu * err, SLOPE, False) + along_z(srz, SLOPE, True)
        force_r += along_r(2 * self.mu * (err - hoop), MIDDLE, False) * self.per_r
        force_z = along_z(pressure + 2 * self.mu * ezz, SLOPE, False) + along_r(srz, SLOPE, True)
        force_z += along_r(srz, MIDDLE, True) * self.per_half_r
        return np.array([force_r / self.masses[0], force_z / self.masses[1]])

    def record(self, r, z, frequency, first, last, step):
        """{"x": ur, "z": uz} by receiver, for steps `first` to `last`. Receivers must lie at half nodes."""
        i, j = (r // self.h).astype(int), ((z - self.z[0, 0]) // self.h).astype(int)
        before, now = (self.outgoing_wave(n * step, frequency) for n in (first - 1, first))
        samples = []
        for _ in range(first, last + 1):
            ur = sum(weight * now[0, i + k - 1, j] for k, weight in enumerate(MIDDLE))
            uz = sum(weight * now[1, i, j + k - 1] for k, weight in enumerate(MIDDLE))
            samples.append([ur, uz])
            before, now = now, 2 * now - before + np.float32(step**2) * self.acceleration(*now)
        return dict(zip("xz", np.transpose(samples, (1, 2, 0)), strict=True))
