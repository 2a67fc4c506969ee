"""Reads the parts of a result that a picture needs, at a cost that does not grow with the file."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from .errors import Refusal

Array = NDArray[Any]

FORMAT_VERSION = 1
BLOCKS = 1000  # a long column is sampled in this many runs of rows


def stride(length: int, most: int) -> int:
    return max(1, -(-length // most))


def text_of(value: Any) -> str:
    item = np.asarray(value).item()
    return item.decode(errors="replace") if isinstance(item, bytes) else str(item)


class Result:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise Refusal(f"{path}: no such file")
        try:
            # With a chunk cache, each short slice would read its whole chunk of megabytes.
            self.file = h5py.File(path, "r", rdcc_nbytes=0, locking=False)
        except OSError as error:
            raise Refusal(
                f"{path} is not a result; give the file that `raytrace run` wrote ({error})"
            ) from None
        if "format_version" not in self.file.attrs or "rays/shot" not in self:
            raise Refusal(f"{path} is HDF5 but not a result; give the file that `raytrace run` wrote")
        if self.file.attrs["format_version"] > FORMAT_VERSION:
            raise Refusal(f"{path} has a newer format; plot it with the raytrace that wrote it")

    def __contains__(self, name: str) -> bool:
        return name in self.file

    def __getitem__(self, name: str) -> Array:
        return np.asarray(self.file[name][()])

    def need(self, name: str, remedy: str) -> None:
        if name not in self:
            raise Refusal(f"{self.path} holds no /{name}: {remedy} and run the survey again")

    def units(self, name: str) -> str:
        return text_of(self.file[name].attrs.get("units", ""))

    def names(self, name: str) -> list[str]:
        return [text_of(value) for value in self[name]]

    @cached_property
    def length_unit(self) -> str:
        return self.units("shots/x")

    @cached_property
    def phase_names(self) -> list[str]:
        return self.names("phases/name")

    @cached_property
    def shots(self) -> range:
        """The numbers of the shots that were traced: a shard has every Nth."""
        column = self.file["rays/shot"]
        if len(column) == 0:
            return range(0)
        first, last = int(column[0]), int(column[-1])
        second = int(column[self.rows("rays", first).stop]) if last > first else first + 1
        return range(first, last + 1, second - first)

    def shot_position(self, shot: int) -> tuple[float, float]:
        return float(self.file["shots/x"][shot]), float(self.file["shots/z"][shot])

    def receiver_positions(self, shot: int) -> tuple[Array, Array]:
        """A moving spread that follows an interface has NaN depths where it is outside the model."""
        if "receivers/x" in self:
            return self["receivers/x"], self["receivers/z"]
        z = self.file["spread/z"][shot] if "spread/z" in self else self["receivers/z"]
        return self.shot_position(shot)[0] + self["receivers/offset"], z

    def rows(self, table: str, shot: int) -> range:
        """A shot's rows in /rays or /arrivals. Both are sorted by shot, so bisection finds them."""
        column = self.file[f"{table}/shot"]
        return range(bisect_left(column, shot), bisect_left(column, shot + 1))

    def fan(self, shot: int, phase: int) -> range:
        """The rows of /rays for one shot and phase, in the order of the angles."""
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
            column = self.file[f"{table}/{name}"]
            found[name] = np.concatenate([column[run] for run in runs])
        return found

    def paths(self, table: str, rows: Sequence[int], fields: Sequence[str], most: int) -> list[Array]:
        """The paths of rows of /rays or /arrivals, each (sample, field), with about `most` samples in all."""
        group = self.file["paths" if table == "rays" else "arrival_paths"]
        columns = [group[name] for name in fields]
        starts, counts = self.file[f"{table}/path_start"], self.file[f"{table}/path_count"]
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
        dataset = self.file[name]
        depths = slice(z.start, z.stop)
        return np.array([dataset[(*at, ix, depths)][:: z.step].copy() for ix in range(dataset.shape[-2])[x]])
