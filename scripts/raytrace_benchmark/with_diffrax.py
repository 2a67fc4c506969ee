"""python3 with_diffrax.py cpu|cuda JOB.npz ENDS.npz traces a job's rays with diffrax: the same spline,
equations and RK4 step as ours, in float32."""

import os
import sys
import time
from typing import Any

import diffrax
import jax
import jax.numpy as jnp
import numpy as np
from scipy.interpolate import CubicSpline

State = tuple[jax.Array, ...]  # x, z, px, pz


class ClassicalRungeKutta(diffrax.AbstractERK):  # type: ignore[misc]
    """diffrax's own methods of this order or more take six stages or more."""

    tableau = diffrax.ButcherTableau(
        c=np.array([1 / 2, 1 / 2, 1]),
        a_lower=(np.array([1 / 2]), np.array([0, 1 / 2]), np.array([0.0, 0, 1])),
        b_sol=np.array([1 / 6, 1 / 3, 1 / 3, 1 / 6]),
        b_error=np.zeros(4),
    )
    interpolation_cls = diffrax.ThirdOrderHermitePolynomialInterpolation.from_k

    def order(self, terms: object) -> int:
        return 4


class Spline:
    """The not-a-knot bicubic spline through a grid, as uniform B-splines."""

    def __init__(self, values: Any, spacing: float) -> None:
        self.shape, self.spacing = values.shape, spacing
        for axis, count in enumerate(self.shape):
            curve, knots = CubicSpline(np.arange(count), values, axis=axis), np.arange(-1, count + 1)
            values = curve(knots) - curve(knots, 2) / 6
        self.coefficients = jnp.asarray(values.ravel(), "float32")

    def locate(self, position: jax.Array, axis: int) -> tuple[jax.Array, jax.Array]:
        nodes = position / self.spacing
        cell = jnp.clip(nodes.astype(int), 0, self.shape[axis] - 2)
        return cell, nodes - cell

    def __call__(self, x: jax.Array, z: jax.Array) -> State:
        """The value and its derivatives by x and z."""
        (ix, u), (iz, w) = self.locate(x, 0), self.locate(z, 1)
        starts = [(ix + column) * (self.shape[1] + 2) + iz for column in range(4)]
        columns = [cubic(w, *(self.coefficients[start + row] for row in range(4))) for start in starts]
        values, slopes = zip(*columns, strict=True)
        value, by_x = cubic(u, *values)
        return value, by_x / self.spacing, cubic(u, *slopes)[0] / self.spacing

    def excludes(self, x: jax.Array, z: jax.Array) -> jax.Array:
        width, depth = ((count - 1) * self.spacing for count in self.shape)
        return (jnp.minimum(x, width - x) < 0) | (jnp.minimum(z, depth - z) < 0)


def cubic(u: jax.Array, *coefficients: jax.Array) -> State:
    """The value and slope, at u in [0, 1], of the B-spline segment with four coefficients."""
    a, b, c, d = coefficients
    linear, square, cube = (c - a) / 2, (a + c) / 2 - b, (d - a) / 6 + (b - c) / 2
    return b + square / 3 + u * (linear + u * (square + u * cube)), linear + u * (2 * square + 3 * u * cube)


def trace(velocity: Spline, step: float, max_time: float, x: jax.Array, angle: jax.Array) -> jax.Array:
    def slope(t: jax.Array, y: State, args: None) -> State:
        v, by_x, by_z = velocity(*y[:2])
        px, pz = y[2:]
        bend = -v * (px * px + pz * pz)
        return v * v * px, v * v * pz, bend * by_x, bend * by_z

    z = jnp.zeros_like(x)
    slowness = 1 / velocity(x, z)[0]
    solution = diffrax.diffeqsolve(
        diffrax.ODETerm(slope),
        ClassicalRungeKutta(),
        t0=0,
        t1=max_time,
        dt0=step,
        y0=(x, z, slowness * jnp.sin(angle), slowness * jnp.cos(angle)),
        event=diffrax.Event(lambda t, y, args, **_: velocity.excludes(*y[:2])),
        adjoint=diffrax.ForwardMode(),  # the plain loop, without checkpoints for a gradient
        max_steps=round(max_time / step) + 1,
        throw=False,
    )
    return jnp.concatenate([solution.ts, *solution.ys[:2]])


def main(platform: str, job_file: str, ends_file: str) -> None:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # read when the first array is made
    jax.config.update("jax_platforms", platform)  # fail, rather than fall back to the CPU
    job = np.load(job_file)
    velocity = Spline(job["vp"], float(job["spacing"]))
    step, max_time = float(job["step"]), float(job["max_time"])
    starts = jnp.asarray(job["x"], "float32"), jnp.asarray(np.radians(job["angle"]), "float32")
    every_ray = jax.jit(jax.vmap(lambda x, angle: trace(velocity, step, max_time, x, angle)))
    compiled = every_ray.lower(*starts).compile()
    start = time.perf_counter()
    ends = compiled(*starts).block_until_ready()
    np.savez(ends_file, seconds=time.perf_counter() - start, ends=ends)


if __name__ == "__main__":
    main(*sys.argv[1:])
