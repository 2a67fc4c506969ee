"""Labels the library's arrays as its file would."""

from posixpath import split
from typing import TYPE_CHECKING, Any

import numpy as np

from .result import Attributes, Dataset, Result

if TYPE_CHECKING:
    from ._core import _Contents


def result_from(contents: "_Contents") -> Result:
    columns, texts, attributes = contents
    datasets = {
        path: Dataset(values, tuple(dims), {"units": units, "long_name": meaning} | flag_labels(flags))
        for path, values, dims, units, meaning, flags in columns
    }
    for path, strings, dim in texts:
        datasets[path] = Dataset(np.array(strings, object), (dim,)) if dim else Dataset(strings[0], ())
    return Result(datasets, by_group(attributes))


def flag_labels(flags: list[str]) -> Attributes:
    if not flags:
        return {}
    return {"flag_values": np.arange(len(flags), dtype=np.uint8), "flag_meanings": " ".join(flags)}


def by_group(attributes: dict[str, Any]) -> dict[str, Attributes]:
    groups: dict[str, Attributes] = {}
    for path, value in attributes.items():
        group, name = split(path)
        groups.setdefault(group, {})[name] = np.array(value) if isinstance(value, list) else value
    return groups
