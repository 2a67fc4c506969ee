"""Plane waves in transversely isotropic rock, from the eigenvectors of the whole 3 x 3 Christoffel matrix."""

import numpy as np
from scipy.optimize import brentq

SHALE = {"vp": 3094, "vs": 1510, "epsilon": 0.256, "delta": -0.05, "gamma": 0.2}  # its SV wavefront has cusps
SILT = {"vp": 3000, "vs": 1700, "epsilon": 0.2, "delta": 0.1, "gamma": 0.15}  # and this one's has none


def unit(angle, azimuth=90):
    angle, azimuth = np.radians(angle), np.radians(azimuth)
    return np.array([np.sin(angle) * np.sin(azimuth), np.sin(angle) * np.cos(azimuth), np.cos(angle)])


def axis_of(rock):
    return unit(rock.get("tilt", 0), rock.get("tilt_azimuth", 90))


def stiffness(rock):
    """c_ijkl over the density."""
    c33, c44 = rock["vp"] ** 2, rock["vs"] ** 2
    c11, c66 = c33 * (1 + 2 * rock.get("epsilon", 0)), c44 * (1 + 2 * rock.get("gamma", 0))
    c13 = np.sqrt((c33 - c44) * (c33 * (1 + 2 * rock.get("delta", 0)) - c44)) - c44
    along = np.outer(axis_of(rock), axis_of(rock))
    across = np.eye(3) - along

    def paired(a, b):
        return np.einsum("ij,kl->ijkl", a, b)

    def crossed(a, b):
        return np.einsum("ik,jl->ijkl", a, b) + np.einsum("il,jk->ijkl", a, b)

    return (
        (c11 - 2 * c66) * paired(across, across)
        + c66 * crossed(across, across)
        + c33 * paired(along, along)
        + c13 * (paired(across, along) + paired(along, across))
        + c44 * (crossed(across, along) + crossed(along, across))
    )


def plane_wave(rock, wave, normal):
    """(slowness, group velocity, polarisation) of the wave with this unit normal."""
    c = stiffness(rock)
    values, vectors = np.linalg.eigh(np.einsum("ijkl,j,l->ik", c, normal, normal))
    sh = np.argmax(abs(np.cross(axis_of(rock), normal) @ vectors[:, :2]))
    which = {"P": 2, "SH": sh, "S": 1 - sh}[wave]
    slowness, motion = normal / np.sqrt(values[which]), vectors[:, which]
    return slowness, np.einsum("ijkl,i,k,l->j", c, motion, motion, slowness), motion


def straight_rays(rock, wave, offset):
    """(time, normal) of every ray with this offset in constant rock, by time."""
    offset = np.asarray(offset, float)
    way = offset / np.linalg.norm(offset)
    aside = np.cross(np.cross(way, axis_of(rock)), way)
    aside /= np.linalg.norm(aside)

    def normal(turn):
        return np.cos(turn) * way + np.sin(turn) * aside

    def miss(turn):
        return plane_wave(rock, wave, normal(turn))[1] @ aside

    turns = np.linspace(-0.8, 0.81, 60)
    crossings = np.flatnonzero(np.diff(np.sign([miss(turn) for turn in turns])))
    normals = [normal(brentq(miss, turns[i], turns[i + 1], xtol=1e-13)) for i in crossings]
    return sorted(((plane_wave(rock, wave, n)[0] @ offset, n) for n in normals), key=lambda ray: ray[0])


def straight_time(rock, wave, offset):
    return straight_rays(rock, wave, offset)[0][0]
