"""An xarray.DataArray as a field. The library reads its labels, as it does those of a netCDF file."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from .errors import InputError

REAL_KINDS = "iuf"


def grid_keys(field: Mapping[str, Any], path: str) -> dict[str, Any]:
    """A field whose `values` are a DataArray, with the labels as keys. The field's own keys prevail."""
    array = field["values"].squeeze()
    labels = [read_axis(array, dim, path) for dim in array.dims]
    axes = ["z" if label.vertical else "x" for label in labels]
    if "axes" in field:
        axes = [str(axis).lower() for axis in np.array(field["axes"], object).flat]
    elif sorted(axes) != ["x", "z"]:
        raise InputError(f"{path}: the DataArray's dimensions are {array.dims}; give a section named x and z")

    coordinates = coordinate_keys(dict(zip(axes, labels, strict=False)))
    stated = {"axes": axes, "coordinates": coordinates, "units": array.attrs.get("units")}
    return {key: value for key, value in stated.items() if value} | {**field, "values": unpacked(array)}


def coordinate_keys(labels: Mapping[str, _core.Axis]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for axis, label in labels.items():
        if positions := label.coordinates:
            keys[axis] = np.array(positions) * (-1 if label.upward and axis == "z" else 1)
            for key, value in (("units", label.units), ("resolution", label.resolution)):
                if value:
                    keys.setdefault(key, {})[axis] = value
    return keys


def read_axis(array: Any, dim: Any, path: str) -> _core.Axis:
    coordinate = array[dim]
    if coordinate.dtype.kind not in REAL_KINDS:
        raise InputError(f"{path}: the coordinate {dim} holds {coordinate.dtype}; give lengths, as numbers")
    positions = coordinate.to_numpy().astype(float).tolist() if dim in array.coords else []
    float32 = coordinate.dtype.kind == "f" and coordinate.dtype.itemsize <= 4
    return _core.read_axis(str(dim), attributes_of(coordinate), positions, float32)


def attributes_of(array: Any) -> _core.Attributes:
    texts: dict[str, str] = {}
    numbers: dict[str, float] = {}
    for name, value in array.attrs.items():
        items = np.array(value, object).ravel()
        if isinstance(value, str):
            texts[str(name)] = value
        elif len(items) == 1 and isinstance(items[0], Real):
            numbers[str(name)] = float(items[0])
    if "_FillValue" in numbers and array.dtype.kind == "f":  # a file holds it in the values' own type
        numbers["_FillValue"] = float(array.dtype.type(numbers["_FillValue"]))
    return _core.attributes_from(texts, numbers)


def unpacked(array: Any) -> NDArray[Any]:
    stored: NDArray[Any] = array.to_numpy()
    packing = _core.Packing(attributes_of(array))
    if stored.dtype.kind not in REAL_KINDS or not packing.changes_values:
        return stored
    values = np.array(stored, np.float64, order="C")
    packing.unpack(values)
    return values.astype(precision_of(stored), copy=False)


def precision_of(array: NDArray[Any]) -> type:
    """As from a file: only doubles stay double."""
    return np.float64 if array.dtype.kind == "f" and array.itemsize > 4 else np.float32
