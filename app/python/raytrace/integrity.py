"""Compares a result's file with its checksums, as the program does. src/store/seal.cpp gives the format."""

import ctypes
import struct
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

SEAL_SIGNATURE = b"raytrace seal 1\n"
SEAL_END = struct.Struct(f"<qQ{len(SEAL_SIGNATURE)}s")  # the number of ranges, the checksum, the signature
RANGE = struct.Struct("<qq")
SUPERBLOCK = struct.Struct("<9s31xq")  # HDF5's signature and version, and the file's length
SUPERBLOCK_START = b"\x89HDF\r\n\x1a\n\0"
CHECKSUM_ATTRIBUTE = "xxh3"
BYTES_AT_ONCE = 4 << 20  # hides the cost of a call to h5py


class DamageError(Exception):
    """Its text says what is damaged."""


@cache
def xxhash() -> ctypes.CDLL:
    """The system's library, which comes with the header that raytrace is built with. Raises OSError."""
    library = ctypes.CDLL("libxxhash.so.0")
    library.XXH3_createState.restype = ctypes.c_void_p
    library.XXH3_64bits_digest.restype = ctypes.c_uint64
    return library


def checksum_of(pieces: Iterable[Any]) -> int:
    """Each piece is bytes, or a contiguous array."""
    library = xxhash()
    state = ctypes.c_void_p(library.XXH3_createState())
    try:
        library.XXH3_64bits_reset(state)
        for piece in pieces:
            data = np.frombuffer(piece, np.uint8)
            library.XXH3_64bits_update(state, ctypes.c_void_p(data.ctypes.data), ctypes.c_size_t(data.size))
        return int(library.XXH3_64bits_digest(state))
    finally:
        library.XXH3_freeState(state)


def check_structure(path: Path) -> bool:
    """Whether the file has its seal. Call it before HDF5 sees the file, which damage can crash or hang."""
    with path.open("rb") as file:
        start = file.read(SUPERBLOCK.size)
        if len(start) < SUPERBLOCK.size:
            return False
        size = file.seek(-SEAL_END.size, 2) + SEAL_END.size
        count, checksum, signature = SEAL_END.unpack(file.read())
        if signature == SEAL_SIGNATURE:
            if checksum_of(under_seal(file, size - SEAL_END.size, count)) != checksum:
                raise DamageError("its HDF5 structure fails its checksum")
            return True
    kind, length = SUPERBLOCK.unpack(start)
    if kind == SUPERBLOCK_START and length > size:
        raise DamageError(f"truncated to {size} of {length} bytes")
    if kind == SUPERBLOCK_START and length < size:
        raise DamageError("its end is overwritten or truncated")
    return False


def under_seal(file: BinaryIO, end_of_ranges: int, count: int) -> Iterator[bytes]:
    """It ends early at a number that cannot be right, and the checksum then fails."""
    if not 0 <= count <= end_of_ranges // RANGE.size:
        return
    start = file.seek(end_of_ranges - count * RANGE.size)
    ranges, end = file.read(count * RANGE.size), 0
    for offset, size in RANGE.iter_unpack(ranges):
        if not end <= offset < offset + size <= start:
            return
        end = file.seek(offset) + size
        for at in range(offset, end, BYTES_AT_ONCE):
            yield file.read(min(BYTES_AT_ONCE, end - at))
    yield ranges + struct.pack("<q", count)


def fails_checksum(dataset: Any) -> bool:
    expected = dataset.attrs.get(CHECKSUM_ATTRIBUTE)
    return expected is not None and checksum_of(pieces_of(dataset)) != int(expected, 16)


def pieces_of(dataset: Any, at: tuple[int, ...] = ()) -> Iterator[Any]:
    """The values under the leading indices `at`, in order."""
    if dataset.size == 0:
        return
    rows, *row_shape = dataset.shape[len(at) :]
    step = BYTES_AT_ONCE // (int(np.prod(row_shape)) * dataset.dtype.itemsize)
    for row in range(0, rows, max(step, 1)):
        if step:
            yield dataset[(*at, slice(row, row + step))]
        else:
            yield from pieces_of(dataset, (*at, row))
