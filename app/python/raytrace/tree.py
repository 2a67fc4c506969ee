"""Turns a survey in Python's types into the tree that the library reads and checks."""

import numbers
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from .errors import InputError
from .labelled import grid_keys, precision_of

# A scalar is its text, as in a YAML file. An array holds float32 or float64.
Tree = dict[bytes, "Tree"] | list["Tree"] | NDArray[Any] | bytes | None

YAML_SPELLINGS = {"nan": ".nan", "inf": ".inf", "-inf": "-.inf"}
PICK_LISTS = {f"picks.{key}" for key in ("shot", "receiver", "phase", "t", "error")}
LONG_LIST = 1000  # past this, numbers are converted in one go: one by one they take microseconds each


@dataclass(frozen=True)
class Place:
    """Where in a survey a value lies, and whether arrays there may be shared with the caller."""

    path: str = ""
    depth: int = 0
    copy_arrays: bool = False

    def of_key(self, key: object) -> "Place":
        return Place(f"{self.path}.{key}" if self.path else str(key), self.depth + 1, self.copy_arrays)

    def of_item(self, index: int) -> "Place":
        return Place(f"{self.path}[{index}]", self.depth + 1, self.copy_arrays)

    @property
    def holds_grid(self) -> bool:
        return self.path.endswith(".values")

    @property
    def holds_picks(self) -> bool:
        return self.path in PICK_LISTS

    @property
    def holds_field(self) -> bool:
        return self.holds_grid or self.path.rpartition(".")[2] in _core.FIELD_KEYS

    def error(self, fault: str) -> InputError:
        return InputError(f"{self.path or 'the survey'}: {fault}")


def tree_of(value: Any, place: Place) -> Tree:
    """Nothing of the caller's is changed."""
    if place.depth > _core.DEEPEST_NESTING:
        raise place.error("the survey contains itself, or is nested too deeply; give it a copy of that part")
    if value is None:
        return None
    if isinstance(value, bytes):
        return bytes(value)
    if isinstance(value, str | os.PathLike):
        return encoded(os.fsdecode(value))
    if isinstance(value, bool):
        return b"true" if value else b"false"
    if isinstance(value, Mapping) or (is_a(value, "pandas", "DataFrame") and not place.holds_field):
        return map_of(value, place)
    if is_labelled_grid(value):
        return map_of({"values": value}, place)
    if hasattr(value, "__array__"):
        return array_of(np.asanyarray(value), place)
    if isinstance(value, numbers.Real):
        return spelt(int(value) if isinstance(value, int) else float(value))
    if isinstance(value, Sequence):
        return list_of(value, place)
    raise place.error(f"a {type(value).__name__} is of no use here; give a number, text, list, array or dict")


def encoded(text: str) -> bytes:
    """What is not Unicode passes too, for the library to refuse by its key."""
    return text.encode(errors="surrogatepass")


def spelt(number: float) -> bytes:
    text = repr(number)
    return YAML_SPELLINGS.get(text, text).encode()


def is_a(value: Any, package: str, kind: str) -> bool:
    module = sys.modules.get(package)  # whoever made one has imported it
    return module is not None and isinstance(value, getattr(module, kind))


def is_labelled_grid(value: Any) -> bool:
    return is_a(value, "xarray", "DataArray") and value.squeeze().ndim > 1


def map_of(entries: Mapping[Any, Any], place: Place) -> Tree:
    if place.holds_field and is_a(entries, "xarray", "Dataset"):
        raise place.error(
            f"a Dataset is not one field; pick a variable among {list(entries)}, as in dataset[NAME]"
        )
    if is_labelled_grid(entries.get("values")):
        entries = grid_keys(entries, place.path)
    return {encoded(str(key)): tree_of(value, place.of_key(key)) for key, value in entries.items()}


def check_length(length: int, place: Place) -> None:
    if length > _core.MOST_VALUES:
        raise place.error(
            f"{length} values are past the limit of {_core.MOST_VALUES}; give `from`, `step` and `count`, "
            "or put them in a file"
        )


def list_of(items: Sequence[Any], place: Place) -> Tree:
    check_length(len(items), place)
    if len(items) > LONG_LIST:
        kinds = set(map(type, items))
        if place.holds_picks and kinds <= {int, np.int32, np.int64, float, np.float64}:
            return np.array(items, np.float64)
        if kinds <= {int, np.int32, np.int64}:
            return [b"%d" % item for item in items]
        if kinds <= {float, np.float32, np.float64}:
            return np.array(items, np.float64)
    return [tree_of(item, place.of_item(index)) for index, item in enumerate(items)]


def array_of(array: NDArray[Any], place: Place) -> Tree:
    kind = array.dtype.kind
    if kind not in "biufOSTU":
        raise place.error(f"{array.dtype} is not a type of real numbers or text; convert the values")
    as_floats = array.ndim > 1 or np.ma.is_masked(array) or (place.holds_picks and array.ndim == 1)
    if kind in "iu" and not place.holds_grid and as_floats:
        return array_of(array.astype(float), place)
    if kind == "f" or (kind in "iu" and place.holds_grid):
        floats = floats_of(array, place.copy_arrays)
        return floats if floats.ndim else spelt(float(floats))
    # As lists, whole numbers keep every digit: they may be names.
    check_length(array.size, place)
    return tree_of(array.tolist(), place)


def floats_of(array: NDArray[Any], copy: bool) -> NDArray[Any]:
    """A missing value is NaN."""
    floats: NDArray[Any] = np.asarray(np.ma.filled(array.astype(precision_of(array), copy=copy), np.nan))
    return floats if floats.flags.aligned else floats.copy()
