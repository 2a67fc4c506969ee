"""An xarray.DataArray as a field or a surface. The library reads its labels as it does a netCDF file's."""

from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from .errors import InputError

REAL_KINDS = "iuf"
PACKING_KEYS = ("scale_factor", "add_offset", "_Unsigned")
SURFACE_KEYS = ("top", "depth")
WANTED = {
    "xz": "a section named x and z",
    "xyz": "a volume named x, y and z",
    "xy": "a surface named x and y",
}


def grid_keys(field: Mapping[str, Any], path: str) -> dict[str, Any]:
    """A field whose `values` are a DataArray, with the labels as keys. The field's own keys prevail."""
    array = field["values"].squeeze()
    labels = [read_axis(array, dim, path) for dim in array.dims]
    is_surface = path.removesuffix(".values").rpartition(".")[2] in SURFACE_KEYS
    directions = "xy" if is_surface else "xz" if array.ndim == len("xz") else "xyz"
    axes = list(_core.axes_order(labels, directions)) if array.ndim == len(directions) else []
    if "axes" in field:
        axes = [str(axis).lower() for axis in np.array(field["axes"], object).flat]
    elif not axes:
        raise InputError(f"{path}: the DataArray's dimensions are {array.dims}; give {WANTED[directions]}")

    placed = zip(axes, labels, strict=False)
    lengths = {axis: label for axis, label in placed if directions == "xz" or not label.numbers_lines}
    stated = {"axes": axes, "coordinates": coordinate_keys(lengths), "units": array.attrs.get("units")}
    if is_surface and "positive" not in field:
        stated["positive"] = positive_of(array, path)
    return {key: value for key, value in stated.items() if value} | {**field, "values": unpacked(array)}


def positive_of(surface: Any, path: str) -> str:
    upward = _core.holds_elevations(str(surface.name or ""), attributes_of(surface.attrs, surface.dtype))
    if upward is None:
        raise InputError(
            f"{path}: '{surface.name}' may not be a depth; add `positive: up` beside `values` if it is an "
            "elevation, or `positive: down`"
        )
    return "up" if upward else "down"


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
    return _core.read_axis(str(dim), attributes_of(coordinate.attrs, coordinate.dtype), positions)


def attributes_of(attrs: Mapping[Any, Any], dtype: np.dtype[Any]) -> _core.Attributes:
    texts: dict[str, str] = {}
    numbers: dict[str, tuple[list[float], bool]] = {}
    for name, value in attrs.items():
        items = np.array(value, object).ravel()
        if isinstance(value, str):
            texts[str(name)] = value
        elif all(isinstance(item, Real) for item in items):
            floating = not all(isinstance(item, Integral) for item in items)
            numbers[str(name)] = ([float(item) for item in items], floating)
    return _core.attributes_from(texts, numbers, dtype.kind, dtype.itemsize)


def packing_of(array: Any) -> _core.Packing:
    """When xarray unpacks a file's values, it leaves their valid range in the file's own numbers."""
    undone = {key: array.encoding[key] for key in PACKING_KEYS if key in array.encoding}
    if not undone or any(key in array.attrs for key in PACKING_KEYS):
        return _core.Packing(attributes_of(array.attrs, array.dtype))
    stored_type = np.dtype(array.encoding.get("dtype", array.dtype))
    return _core.Packing(attributes_of(array.attrs | undone, stored_type)).valid_range_only()


def unpacked(array: Any) -> NDArray[Any]:
    stored: NDArray[Any] = array.to_numpy()
    packing = packing_of(array)
    if stored.dtype.kind not in REAL_KINDS or not packing.changes_values:
        return stored
    values = np.array(stored, np.float64, order="C")
    packing.unpack(values)
    return values.astype(precision_of(stored), copy=False)


def precision_of(array: NDArray[Any]) -> type:
    """As from a file: only doubles stay double."""
    return np.float64 if array.dtype.kind == "f" and array.itemsize > 4 else np.float32
