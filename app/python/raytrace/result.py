"""What a survey gives, be it in memory or in a file."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from posixpath import basename, dirname, join
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    import xarray
    from matplotlib.axes import Axes

Attributes = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Dataset:
    """One array of a result, with its labels. `values[a:b]` reads only that part of a file."""

    values: Any
    dims: tuple[str, ...]
    attrs: Attributes = field(default_factory=dict)


class Result(Mapping[str, Any]):
    """Every dataset of a result as a NumPy array, under its path: `result["arrivals/t"]`.

    A file's datasets are read when first asked for. The file stays open until `close`, the end of a `with`
    block, or the end of the result.
    """

    # A Mapping compares its values, and arrays have no single answer to ==.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __init__(
        self,
        datasets: Mapping[str, Dataset],
        group_attrs: Mapping[str, Attributes],
        path: Path | None = None,
        close_file: Callable[[], None] | None = None,
    ) -> None:
        self.path = path
        """The file, or None for a result in memory."""
        self.attrs = group_attrs[""]
        """The root's attributes, such as `steps` and `length_unit`."""
        self._datasets = dict(sorted(datasets.items()))
        self._group_attrs = {
            group: group_attrs.get(group, {}) for name in datasets for group in groups_above(name)
        }
        self._read: dict[str, Any] = {}
        self._close_file = close_file
        self._closed = False

    def __getitem__(self, name: str) -> Any:
        name = key_of(name)
        if name not in self._read:
            values = self.dataset(name).values
            self._read[name] = values if isinstance(values, np.ndarray | str) else values[()]
        return self._read[name]

    def __contains__(self, name: object) -> bool:
        return key_of(name) in self._datasets

    def __iter__(self) -> Iterator[str]:
        return iter(self._datasets)

    def __len__(self) -> int:
        return len(self._datasets)

    def __repr__(self) -> str:
        lines = [f"<raytrace.Result in {self.path or 'memory'}>"]
        for group in self.groups:
            if names := self._names_in(group):
                lines.append(f"  {group}: {', '.join(map(basename, names))}")
        return "\n".join(lines)

    def __reduce__(self) -> tuple[Any, ...]:
        """An open file cannot be pickled, so its name goes instead, with what it must then hold."""
        if self.path is None:
            return Result, (self._datasets, self._group_attrs)
        from .result_file import identity_of, reopen

        return reopen, (self.path, identity_of(self))

    def __enter__(self) -> "Result":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the file, if there is one. Arrays that were read stay valid."""
        if self._close_file:
            self._close_file()
            self._closed = True

    @property
    def groups(self) -> list[str]:
        """The groups' paths, such as "rays" and "tables/first"."""
        return sorted(group for group in self._group_attrs if group)

    def dataset(self, name: str) -> Dataset:
        """A dataset with its dimensions and attributes, without reading it."""
        if name not in self:
            raise KeyError(self._why_no_dataset(key_of(name)))
        if self._closed:
            raise ValueError(f"{self.path} is closed; open it again to read {name}")
        return self._datasets[key_of(name)]

    def attrs_of(self, name: str) -> Attributes:
        """The attributes of a dataset or a group: `result.attrs_of("arrivals/t")["units"]`."""
        if key_of(name) in self._group_attrs:
            return self._group_attrs[key_of(name)]
        return self.dataset(name).attrs

    def to_xarray(self, group: str) -> "xarray.Dataset":
        """The datasets of one group, with their dimensions, coordinates and units."""
        import xarray

        group = key_of(group)
        if group not in self._group_attrs:
            raise KeyError(f"the result has no group {group}; its groups are {', '.join(self.groups)}")
        names = self._names_in(group)
        dims = [dim for name in names for dim in self.dataset(name).dims]
        # A coordinate is named as its dimension, and lies in the group or in the nearest one above.
        places = reversed([group, *groups_above(group)])
        axes = [join(place, dim) for place in places for dim in dims if join(place, dim) in self]
        variables = {
            basename(name): (self.dataset(name).dims, self[name], self.attrs_of(name))
            for name in axes + names
        }
        return xarray.Dataset(variables, attrs=self.attrs_of(group))

    def plot(self, what: str | None = None, ax: Any = None, **options: Any) -> "Axes | list[Axes]":
        """Draws a picture of `raytrace plot` and returns its axes, or a list of them for several panels.

        `what` is "paths", "model", "times", "tables", "illumination", "fold", "seismograms", "ava", "picks",
        "residuals", "tomogram" or "misfit". `ax` is the axes to draw in, or one for each panel; the default
        is a new pyplot figure. The default picture and the options are the command's:
        `result.plot("times", shots=[0, 5], reduce=8, xlim=(0, 300))`.
        """
        from .plotting.notebook import plot

        return plot(self, what, ax, options)

    def _names_in(self, group: str) -> list[str]:
        return [name for name in self if dirname(name) == group]

    def _why_no_dataset(self, name: str) -> str:
        if name in self._group_attrs:
            members = [member for member in self if name in groups_above(member)]
            return f"{name} is a group; ask for one of {', '.join(members)}, or use to_xarray"
        if name in self.attrs:
            return f"{name} is an attribute; ask for .attrs['{name}']"
        if dirname(name) and (fellows := self._names_in(dirname(name))):
            return f"the result has no {name}; it has {', '.join(fellows)}"
        return f"the result has no {name}; its groups, which `output` chooses, are {', '.join(self.groups)}"


def key_of(name: object) -> str:
    """The manual writes paths as HDF5 does, from a slash."""
    return str(name).strip("/")


def groups_above(name: str) -> list[str]:
    """From the nearest to the root, which is ""."""
    return [dirname(name), *groups_above(dirname(name))] if name else []
