"""Opens a result's file. It uses h5py and not the extension, so that `raytrace plot` needs no extension."""

import os
import warnings
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from . import integrity
from .errors import InputError, RaytraceWarning
from .result import Attributes, Dataset, Result

FORMAT_VERSION = 1
LABELS = ("units", "long_name", "flag_values", "flag_meanings")  # the other attributes serve the file itself
BARE_DIMENSION = "This is a netCDF dimension but not a netCDF variable"


def open(path: str | os.PathLike[str], *, verify: bool = True) -> Result:
    """The result in a file that this module or the `raytrace` command wrote.

    verify: read the file through once, and raise InputError if it is damaged.
    """
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path}: {'not a file' if path.exists() else 'no such file'}")
    try:
        return read_result(path, verify and can_verify(path))
    except integrity.DamageError as damage:
        raise InputError(f"{path}: damaged result ({damage}); copy it again, or make it anew") from None
    except PermissionError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from None
    except (OSError, KeyError, RuntimeError) as error:
        raise InputError(
            f"{path} is not a result, or is damaged; give the file that `raytrace run` wrote ({error})"
        ) from None


def can_verify(path: Path) -> bool:
    try:
        integrity.xxhash()
    except OSError as error:
        message = f"{path} is not checked for damage, which needs the xxHash library ({error})"
        warnings.warn(message, RaytraceWarning, stacklevel=3)
        return False
    return True


def read_result(path: Path, verify: bool) -> Result:
    import h5py

    sealed = verify and integrity.check_structure(path)
    with ExitStack() as on_failure:
        # With a chunk cache, each short slice would read its whole chunk of megabytes. With the usual
        # driver, HDF5 would refuse the user's own h5py.File of this file for locking it differently.
        file = on_failure.enter_context(h5py.File(path, "r", driver="stdio", rdcc_nbytes=0, locking=False))
        check_format(file, path)
        result = read_contents(file, path)
        changed = [f"/{name}" for name in result if verify and integrity.fails_checksum(file[name])]
        if changed and sealed:
            raise integrity.DamageError(f"{changed[0]} fails its checksum")
        if changed:  # through HDF5, which drops the seal, and so perhaps on purpose
            message = (
                f"{path}: damaged, or changed since it was written, in {', '.join(changed)}; if the change "
                f"was meant, delete the attribute {integrity.CHECKSUM_ATTRIBUTE} there, else copy the file "
                "again, or make it anew"
            )
            warnings.warn(message, RaytraceWarning, stacklevel=3)
        on_failure.pop_all()
        return result


def identity_of(result: Result) -> list[Any]:
    return [result.attrs.get(name) for name in ("fingerprint", "shard_index", "shard_count")]


def reopen(path: Path, identity: list[Any]) -> Result:
    """For a copy or a pickle, whose file may have been replaced since."""
    result = open(path, verify=False)  # or every worker of a pool would read it through
    if identity_of(result) != identity:
        result.close()
        raise InputError(
            f"{path} now holds another result than the one that was copied or pickled; trace its survey "
            "again, or take the new one with raytrace.open"
        )
    return result


def check_format(file: Any, path: Path) -> None:
    if file.attrs.get("format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise InputError(f"{path} has a newer format; use the raytrace that wrote it")
    if "format_version" not in file.attrs or "rays/shot" not in file:
        raise InputError(f"{path} is HDF5 but not a result; give the file that `raytrace run` wrote")


def read_contents(file: Any, path: Path) -> Result:
    import h5py

    datasets: dict[str, Dataset] = {}
    group_attrs = {"": attributes_of(file, file.attrs)}

    def add(name: str, item: Any) -> None:
        if isinstance(item, h5py.Group):
            group_attrs[name] = attributes_of(item, item.attrs)
        elif not plain(item.attrs.get("NAME", "")).startswith(BARE_DIMENSION):
            values = item.asstr("utf-8", "replace") if h5py.check_string_dtype(item.dtype) else item
            dims = tuple(plain(item.attrs.get("axes", "")).split())
            datasets[name] = Dataset(values, dims, attributes_of(item, LABELS))

    file.visititems(add)
    return Result(datasets, group_attrs, path.resolve(), file.close)


def attributes_of(item: Any, names: Any) -> Attributes:
    return {name: plain(item.attrs[name]) for name in names if name in item.attrs}


def plain(value: Any) -> Any:
    """A single value as Python's own int, float or str."""
    if isinstance(value, np.generic):
        value = value.item()
    return value.decode(errors="replace") if isinstance(value, bytes) else value
