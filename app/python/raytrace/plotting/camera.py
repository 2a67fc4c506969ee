"""A box in perspective, on ordinary axes: the projection, and the box's edges, ticks and labels."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from .options import Options
from .reader import ROUNDING, Array, Reader
from .section import view_along

USUAL_CAMERA = (155, 24)  # degrees: from the south-south-east, so that x runs to the right
DISTANCE = 3.5  # of the eye, in diagonals of the box: near enough to tell front from back
FLATTEST = 0.25  # the box's height over its longer side, below which depth is stretched
STRETCHED = 0.35  # about what that ratio then becomes

# Lengths in the picture, in diagonals of the box.
MARGIN = 0.01
TICK_LENGTH = 0.008
LABEL_ROOM = 0.025  # between the ticks of axes that meet
END_ON = 0.08  # a shorter edge has no room for labels
LINE, DIGIT = 1 / 16, 1 / 50  # what a tick's label takes down an edge, and each of its digits along one

# Lengths in points.
LABEL_GAP = 5.25  # from an edge to its ticks' labels
NAME_GAP = 16  # from an edge to the middle of its name, besides the size of those labels
DIGIT_WIDTH, DIGIT_HEIGHT = 5, 8


class Camera:
    def __init__(self, result: Reader, options: Options) -> None:
        self.unit = result.length_unit
        spans = [np.clip(view_along(result, options, axis), *result.extent[axis]) for axis in "xyz"]
        self.box = np.array(spans)  # (axis, low or high)
        sides = np.ptp(self.box, axis=1)
        natural = sides[2] / sides[:2].max()
        self.exaggeration = options.exaggeration or (1 if natural >= FLATTEST else round(STRETCHED / natural))
        self.scale = np.array([1, 1, -self.exaggeration]) / np.linalg.norm(sides * [1, 1, self.exaggeration])
        azimuth, elevation = np.radians(options.camera or USUAL_CAMERA)
        level = np.array([np.sin(azimuth), np.cos(azimuth), 0])
        self.toward = np.cos(elevation) * level + [0, 0, np.sin(elevation)]  # the eye, with z upward
        self.right = np.cross([0, 0, 1], level)
        self.up = np.cross(self.toward, self.right)
        self.eye = self.box.mean(axis=1) + DISTANCE * self.toward / self.scale
        self.corners = np.array(list(product(*self.box)))
        self.labelled: list[Array] = []  # the places in the picture that have a tick

    def project(self, points: Array) -> Array:
        """From (..., x or y or z) to (..., right or up)."""
        scene = (points - self.box.mean(axis=1)) * self.scale
        nearness = DISTANCE / (DISTANCE - scene @ self.toward)
        return np.stack([scene @ self.right * nearness, scene @ self.up * nearness], axis=-1)

    def holds(self, points: Array) -> Array:
        slack = ROUNDING * np.ptp(self.box, axis=1)
        return np.asarray(
            ((points >= self.box[:, 0] - slack) & (points <= self.box[:, 1] + slack)).all(axis=-1)
        )

    def is_behind(self, axis: int, side: int) -> bool:
        """Whether that face of the box is seen from inside."""
        return bool((self.eye[axis] > self.box[axis, side]) != bool(side))

    @property
    def height(self) -> float:
        """Of the picture, as a fraction of its width."""
        width, height = np.ptp(self.project(self.corners), axis=0)
        return float(height / width)

    def frame(self, axes: Axes) -> None:
        outline = self.project(self.corners)
        low, high = outline.min(axis=0) - MARGIN, outline.max(axis=0) + MARGIN
        axes.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=1)
        axes.set_axis_off()
        for axis in (2, 0, 1):
            others = [other for other in range(3) if other != axis]
            edges = []
            for sides in product((0, 1), repeat=2):
                ends = np.empty((2, 3))
                ends[:, axis], ends[:, others] = self.box[axis], self.box[others, sides]
                behind = sum(map(self.is_behind, others, sides))
                # Far edges go under the rays and surfaces, and near ones over them.
                look: dict[str, Any] = {"color": "0.25" if behind else "0.55", "zorder": 1.1 if behind else 4}
                axes.plot(*self.project(ends).T, linewidth=0.5, **look)
                edges.append(ends)
            # Depths go down the left, and the others along the lowest edge.
            self._label(axes, axis, min(edges, key=lambda ends: self.project(ends)[:, int(axis < 2)].mean()))

    def _label(self, axes: Axes, axis: int, ends: Array) -> None:
        start, end = self.project(ends)
        length = float(np.hypot(*(end - start)))
        if length < END_ON:
            return
        along, taken = (end - start) / length, list(self.labelled)
        out = np.array([along[1], -along[0]])
        out *= np.sign(out @ (start + end))
        digits = len(f"{np.abs(ends[:, axis]).max():.0f}")
        count = int(np.clip(length / (LINE if axis == 2 else DIGIT * (digits + 1)), 3, 7))
        look: dict[str, Any] = {"textcoords": "offset points", "fontsize": "small", "annotation_clip": False}
        look |= {"ha": "right" if out[0] < -0.5 else "left" if out[0] > 0.5 else "center"}
        look |= {"va": "top" if out[1] < -0.5 else "center"}
        for value in MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(*self.box[axis]):
            point = np.where(np.arange(3) == axis, value, ends[0])
            at = self.project(point)
            # Two axes that meet would both label their corner.
            if self.holds(point) and all(np.hypot(*(at - other)) > LABEL_ROOM for other in taken):
                self.labelled.append(at)
                axes.plot(
                    *np.transpose([at, at + TICK_LENGTH * out]), color="0.25", linewidth=0.5, clip_on=False
                )
                # Adding 0 turns -0 into 0.
                axes.annotate(f"{value + 0:.10g}", tuple(at), tuple(LABEL_GAP * out), **look)
        name = f"{['x', 'y', 'Depth'][axis]} ({self.unit})"
        if axis == 2 and self.exaggeration != 1:
            name += f", stretched {self.exaggeration:.3g} times"
        room = NAME_GAP + abs(out[0]) * DIGIT_WIDTH * digits + abs(out[1]) * DIGIT_HEIGHT
        tilt = (np.degrees(np.arctan2(along[1], along[0])) + 90) % 180 - 90 if axis < 2 else 90
        look |= {"ha": "center", "va": "center", "fontsize": "medium", "rotation": tilt}
        axes.annotate(name, tuple((start + end) / 2), tuple(room * out), **look)
