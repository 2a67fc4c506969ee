"""Reads the parts of a result that a picture needs, at a cost that does not grow with the file."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..result import Result

Array = NDArray[Any]
Span = tuple[float, float]

PATHS_OF = {"rays": "paths", "arrivals": "arrival_paths"}
ROUNDING = 1e-6  # of a length or a step: more than float32 loses, and far too little to see
BLOCKS = 1000  # a long column is sampled in this many runs of rows


def stride(length: int, most: int) -> int:
    return max(1, -(-length // most))


class Reader:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.name = result.path.name if result.path else "the result"
        self.attrs = result.attrs
        self.warnings: list[str] = []

    def warn(self, message: str) -> None:
        """Kept until the picture is drawn, as the command and Python each have their way to tell the user."""
        if message not in self.warnings:
            self.warnings.append(message)

    def __contains__(self, name: str) -> bool:
        return name in self.result or name in self.result.groups

    def __getitem__(self, name: str) -> Array:
        return np.asarray(self.result[name])

    def unread(self, name: str) -> Any:
        """A dataset of which only the slices that are asked for get read."""
        return self.result.dataset(name).values

    def need(self, name: str, remedy: str) -> None:
        if name not in self:
            raise InputError(f"{self.name} holds no /{name}: {remedy} and run the survey again")

    def units(self, name: str) -> str:
        return str(self.result.attrs_of(name).get("units", ""))

    def codes(self, name: str) -> dict[str, int]:
        """What a column of flags holds for each of its meanings."""
        flags = self.result.attrs_of(name)
        return dict(zip(flags["flag_meanings"].split(), flags["flag_values"], strict=True))

    @cached_property
    def length_unit(self) -> str:
        return self.units("shots/x")

    @cached_property
    def phase_names(self) -> list[str]:
        return list(self["phases/name"])

    @cached_property
    def shots(self) -> range:
        """The numbers of the shots that were traced: a shard has every Nth."""
        return range(
            int(self.attrs["shard_index"]), len(self.unread("shots/x")), int(self.attrs["shard_count"])
        )

    @cached_property
    def is_3d(self) -> bool:
        return "shots/y" in self

    @cached_property
    def extent(self) -> dict[str, Span]:
        """The model's, by axis."""
        ends = [(float(low), float(high)) for low, high in np.reshape(self.attrs["extent"], (-1, 2))]
        return dict(zip(self.axes, ends, strict=True))

    def reach(self, group: str, axis: str) -> Span:
        """From a group's first node to its last, or between the outer edges of its cells."""
        edges = f"{group}/{axis}_edges"
        places = self[edges if edges in self else f"{group}/{axis}"]
        return float(places[0]), float(places[-1])

    @property
    def axes(self) -> str:
        return "xyz" if self.is_3d else "xz"

    @property
    def has_fan(self) -> bool:
        """The eikonal solver traces none, and leaves /rays empty."""
        return len(self.unread("rays/t")) > 0

    def rays_ended(self, status: str) -> int:
        """How many of all the fans' rays have that status."""
        return int(self.result.attrs_of("rays").get(f"{status}_count", 0))

    @property
    def spread_moves(self) -> bool:
        return "receivers/z" in self and "receivers/x" not in self

    def _points(self, x: str, y: str, z: str) -> Array:
        return np.column_stack([self[x], self[y] if self.is_3d else np.zeros(len(self[x])), self[z]])

    @cached_property
    def shot_points(self) -> Array:
        """(shot, x or y or z). In 2-D y is 0, here and for receivers."""
        return self._points("shots/x", "shots/y", "shots/z")

    @cached_property
    def _listed_receivers(self) -> Array:
        if not self.spread_moves:
            return self._points("receivers/x", "receivers/y", "receivers/z")
        x = "receivers/offset_x" if self.is_3d else "receivers/offset"
        return self._points(x, "receivers/offset_y", "receivers/z")

    def receiver_points(self, shot: int) -> Array:
        """A moving spread that follows an interface has NaN depths where it is outside the model."""
        points: Array = self._listed_receivers + self.spread_moves * self.shot_points[shot] * [1, 1, 0]
        if "spread/z" in self:
            points[:, 2] = self.unread("spread/z")[shot]
        return points

    def pair_points(self, shots: Array, receivers: Array) -> Array:
        """Where the receiver of each of these pairs stands."""
        points: Array = self._listed_receivers[receivers]
        if self.spread_moves:
            points[:, :2] += self.shot_points[shots, :2]
        if "spread/z" in self:
            points[:, 2] = self["spread/z"][shots, receivers]
        return points

    def rows(self, table: str, shot: int) -> range:
        """A shot's rows in /rays or /arrivals. Both are sorted by shot, so bisection finds them."""
        column = self.unread(f"{table}/shot")
        return range(bisect_left(column, shot), bisect_left(column, shot + 1))

    def fan(self, shot: int, phase: int) -> range:
        """The rows of /rays for one shot and phase, in the order of the azimuths and then the angles."""
        rows = self.rows("rays", shot)
        count = len(rows) // len(self.phase_names)
        return rows[phase * count : (phase + 1) * count]

    def columns(self, table: str, rows: range, names: Sequence[str], most: int) -> dict[str, Array]:
        """Those rows of a table, or about `most` of them, with their numbers as "row".

        Runs of rows are quick to read, and unlike a stride they cannot fall into step with the phases.
        """
        runs = [slice(rows.start, rows.stop)]
        if len(rows) > most:
            length = max(1, most // BLOCKS)
            starts = np.linspace(rows.start, rows.stop - length, most // length).astype(np.int64)
            runs = [slice(start, start + length) for start in starts]
        found = {"row": np.concatenate([np.arange(run.start, run.stop) for run in runs])}
        for name in names:
            column = self.unread(f"{table}/{name}")
            found[name] = np.concatenate([column[run] for run in runs])
        return found

    def paths(self, table: str, rows: Sequence[int], fields: Sequence[str], most: int) -> list[Array]:
        """The paths of rows of /rays or /arrivals, each (sample, field), with about `most` samples in all."""
        columns = [self.unread(f"{PATHS_OF[table]}/{name}") for name in fields]
        starts, counts = self.unread(f"{table}/path_start"), self.unread(f"{table}/path_count")
        paths = []
        for row in rows:
            start, count = int(starts[row]), int(counts[row])
            step = stride(count, max(2, most // len(rows)))
            path = np.column_stack([column[start : start + count : step] for column in columns])
            if count and (count - 1) % step:
                path = np.vstack([path, [column[start + count - 1] for column in columns]])
            paths.append(path.astype(float))
        return paths

    def grid(self, name: str, at: tuple[int, ...], x: slice, z: slice) -> Array:
        """Part of a dataset whose last two axes are (x, z), read a column at a time."""
        dataset = self.unread(name)
        depths = slice(z.start, z.stop)
        return np.array([dataset[(*at, ix, depths)][:: z.step].copy() for ix in range(dataset.shape[-2])[x]])
