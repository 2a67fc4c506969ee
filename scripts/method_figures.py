"""Draws the figures of docs/method.md into the working folder. They are sketches, made with NumPy alone."""

from collections.abc import Callable

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle
from numpy.typing import NDArray

Array = NDArray[np.float64]
Point = tuple[float, float]
RAY, FRONT, MARK, FAINT = "#1f4e79", "#2e8b57", "#c0392b", "#999999"


def sketch(axes: Axes, title: str = "") -> Axes:
    axes.set_aspect("equal")
    axes.invert_yaxis()
    axes.axis("off")
    axes.set_title(title, fontsize=10)
    return axes


def arrow(axes: Axes, start: Point, end: Point, colour: str = RAY, style: str = "->") -> None:
    shaft = {"arrowstyle": style, "color": colour, "shrinkA": 0, "shrinkB": 0}
    axes.annotate("", end, start, arrowprops=shaft, annotation_clip=False)


def circular_ray(degrees: float, time: Array) -> Array:
    """x, z and the direction's two parts, from the origin, where v = 1 + z / 2."""
    first = np.radians(degrees)
    now = 2 * np.arctan(np.tan(first / 2) * np.exp(time / 2))
    radius = 2 / np.sin(first)
    x, z = radius * (np.cos(first) - np.cos(now)), radius * (np.sin(now) - np.sin(first))
    return np.array([x, z, np.sin(now), np.cos(now)])


def wavefront(low: float, high: float, time: float) -> Array:
    return np.hstack([circular_ray(angle, np.array([time])) for angle in np.linspace(low, high, 30)])


def tube() -> Figure:
    figure, axes = plt.subplots(figsize=(6.4, 3))
    for angle in (42, 54):
        axes.plot(*circular_ray(angle, np.linspace(0, 2.2, 99))[:2], color=RAY)
    axes.plot(*wavefront(36, 60, 1.0)[:2], color=FRONT)
    axes.plot(*wavefront(42, 54, 1.0)[:2], color=FRONT, linewidth=3)
    x, z = circular_ray(42, np.array([1.5]))[:2, 0]
    ahead_x, ahead_z, ex, ez = circular_ray(42, np.array([1.85]))[:, 0]
    foot = (ahead_x, ahead_z)
    receiver = (foot[0] + 0.27 * ez, foot[1] - 0.27 * ex)
    arrow(axes, (x, z), foot, MARK)
    arrow(axes, foot, receiver, MARK)
    axes.plot([0, x], [0, z], "o", color=RAY)
    axes.plot(*receiver, "v", color=MARK)
    labels = {
        "shot": (0.06, -0.01),
        r"$Q\,\Delta\gamma$": (1.05, 0.61),
        "wavefront": (1.12, 0.33),
        "$s$": (x + 0.2, z + 0.16),
        "$n$": (foot[0] + 0.07, foot[1] - 0.08),
        "receiver": (receiver[0] + 0.07, receiver[1] + 0.02),
        r"$\gamma$": (2.68, 0.98),
        r"$\gamma + \Delta\gamma$": (2.48, 0.27),
    }
    for text, place in labels.items():
        axes.text(*place, text)
    sketch(axes)
    return figure


def lens_rays(degrees: Array) -> Array:
    """x and z of rays through a slow lens, down to z = 3, by small steps in z."""
    x, angle, path = np.zeros_like(degrees), np.radians(degrees), []
    for z in np.arange(0, 3.001, 0.005):
        path.append([x, np.full_like(x, z)])
        slowing = 0.25 * np.exp(-(x**2 + (z - 1) ** 2) / 0.16)
        across = slowing * (x - (z - 1) * np.tan(angle)) / 0.08 / (1 - slowing)
        x, angle = x + 0.005 * np.tan(angle), angle - 0.005 * across
    return np.array(path)


def fold() -> Figure:
    figure, (left, right) = plt.subplots(1, 2, figsize=(8, 3.4))
    degrees, receiver = np.linspace(-32, 32, 1601), 0.15
    rays = lens_rays(degrees)
    hits = np.flatnonzero(np.diff(np.sign(rays[-1, 0] - receiver)))
    left.add_patch(Circle((0, 1), 0.45, color="#dde6f0"))
    left.plot(rays[:, 0, ::50], rays[:, 1, ::50], color=FAINT, linewidth=0.6)
    left.plot(rays[:, 0, hits], rays[:, 1, hits], color=MARK)
    left.plot(receiver, 3, "^", color=MARK)
    sketch(left)
    right.plot(degrees, rays[-1, 0], color=RAY)
    right.axhline(receiver, color=MARK, linewidth=0.8)
    right.plot(degrees[hits], rays[-1, 0, hits], "o", color=MARK)
    right.text(-31, receiver + 0.06, "receiver", color=MARK)
    right.set(xlabel=r"take-off angle $\gamma$, degrees", ylabel="x at the bottom")
    return figure


def front_between(axes: Axes, x: Array, z: Array) -> None:
    """A wavefront, its chord, and the rays at its ends."""
    axes.plot(x, z, color=FRONT)
    axes.plot(x[[0, -1]], z[[0, -1]], "--", color=MARK)
    for end in (0, -1):
        along = np.array([np.gradient(x)[end], np.gradient(z)[end]])
        nx, nz = 0.5 * np.array([-along[1], along[0]]) / np.hypot(*along)
        arrow(axes, (x[end] - nx, z[end] - nz), (x[end] + nx, z[end] + nz))


def tests() -> Figure:
    figure, panels = plt.subplots(1, 5, figsize=(10, 2.3))
    u = np.linspace(-1, 1, 199)
    front_between(panels[0], 0.9 * u, -0.06 * u**2)
    front_between(panels[1], 0.6 * np.sin(0.7 * u), 0.6 * np.cos(0.7 * u) - 0.5)
    w = 1.25 * u  # a swallowtail, which has a cusp at each caustic
    front_between(panels[2], 1.1 * (w**3 - 1.1 * w), 0.55 * (0.75 * w**4 - 0.55 * w**2) - 0.35)

    panels[3].plot(u, 0.5 - 0.7 * u**2, color="black")
    panels[3].plot([-0.6, 0.6], [0.25, 0.25], "--", color=MARK)
    for side in (-1, 1):
        arrow(panels[3], (0.45 * side, -0.7), (0.6 * side, 0.25))

    panels[4].plot([-1, 0, 1], [0.55, 0.2, 0.55], color="black")
    for side in (-1, 1):
        arrow(panels[4], (0.06 * side, -0.7), (0.1 * side, 0.23), style="-")
        arrow(panels[4], (0.1 * side, 0.23), (0.75 * side, -0.5))

    for axes, title in zip(panels, ["width", "angle", "fold", "ends", "demarcation"], strict=True):
        axes.set(xlim=(-1.05, 1.05), ylim=(-0.75, 0.65))
        sketch(axes, title)
    return figure


def aiming() -> Figure:
    figure, (left, right) = plt.subplots(1, 2, figsize=(8, 2.9))
    u = np.linspace(0, 1, 200)
    left.plot(u, 3 * (u - 0.35) * (u - 0.7) * (1 + 0.3 * u), color=RAY)
    left.plot([0, 1], [0.735, 0.76], "s", color=RAY)
    left.plot([0.35, 0.7], [0, 0], "o", color=MARK)
    left.set_title("Both rays pass on one side, yet two between them hit", fontsize=10)

    def aside(share: Array) -> Array:
        return np.array(0.62 - 0.35 * share - 1.1 * share**3)

    right.plot(u, aside(u), color=RAY)
    trial = np.array(0.4)
    for number in "123":
        following = trial + aside(trial) / (0.35 + 3.3 * trial**2)
        right.plot([trial, trial, following], [0, aside(trial), 0], color=MARK, linewidth=0.9)
        right.text(float(trial), float(aside(trial)) + (0.05 if number == "1" else -0.17), number, color=MARK)
        trial = following
    right.set_title(r"Each trial turns the ray by $n/Q$", fontsize=10)
    for axes in (left, right):
        axes.axhline(0, color=FAINT, linewidth=0.8)
        axes.set(xticks=[0, 1], xticklabels=["ray a", "ray b"], yticks=[0], xlabel=r"$\gamma$", ylabel="$n$")
    return figure


def cells() -> Figure:
    figure, axes = plt.subplots(figsize=(6.4, 2.8))
    a, b = (circular_ray(angle, np.arange(0, 2.2, 0.3))[:2] for angle in (42, 54))
    strip = np.stack([a, b], axis=2).reshape(2, -1)
    axes.fill(*strip[:, 9:12], color="#f5d5d0")
    axes.plot(*strip, color=FRONT, linewidth=0.8)
    for ray in (a, b):
        axes.plot(*ray, "o-", color=RAY, markersize=4)
    x, z = np.meshgrid(np.arange(0, 3, 0.2), np.arange(0, 1.3, 0.2))
    axes.plot(x, z, "+", color=FAINT, markersize=4)
    sketch(axes)
    return figure


def main() -> None:
    drawings: list[Callable[[], Figure]] = [tube, fold, tests, aiming, cells]
    for draw in drawings:
        draw().savefig(f"method-{draw.__name__}.png", dpi=120, bbox_inches="tight")


if __name__ == "__main__":
    main()
