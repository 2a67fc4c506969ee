"""Tracing a survey: once, or again and again as it changes."""

import numbers
import os
import threading
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Literal

from . import _core, result_file
from .calls import call_library
from .errors import InputError
from .in_memory import result_from
from .result import Result
from .tree import Place, encoded, tree_of

__version__ = _core.VERSION

Backend = Literal["auto", "cpu", "cuda"]
FileName = str | os.PathLike[str]


class Hdf5Turns:
    """Where HDF5 was not built thread-safe, no two threads may read a survey or write a file at once."""

    lock: AbstractContextManager[Any]

    def __init__(self) -> None:
        self.renew()
        os.register_at_fork(after_in_child=self.renew)  # the thread that held the lock is not in the child

    def renew(self) -> None:
        self.lock = nullcontext() if _core.HDF5_IS_THREAD_SAFE else threading.Lock()


HDF5 = Hdf5Turns()


class Session:
    """A survey and its model, to be traced, changed and traced again. The arguments are those of `run`.

    It copies the arrays that it is given. Calls from several threads take turns.
    """

    def __init__(
        self,
        survey: Mapping[str, Any] | FileName,
        backend: Backend = "auto",
        threads: int | None = None,
        *,
        memory: int | str = "auto",
        device: int | None = None,
    ) -> None:
        self._settings = settings_from(backend, threads, memory, device)
        self._session = load(self._settings, survey, copy_arrays=True)
        self._turn = threading.Lock()

    @property
    def survey(self) -> str:
        """The survey as YAML, with every default filled in, as `raytrace check` prints it."""
        with self._turn:
            return self._session.resolved()

    def set(self, key: str, value: Any) -> None:
        """Changes a key such as "model.vp" or "model.layers.sand.vs"; None removes it.

        A change that raises anything leaves the session as it was.
        """
        tree = tree_of(value, Place(str(key), copy_arrays=True))
        with self._turn, HDF5.lock:
            draft = call_library(
                self._settings, lambda call: self._session.changed(call, encoded(str(key)), tree)
            )
            self._session.adopt(draft)  # only now, since a warning may have been raised as an error

    def run(self, output: FileName | None = None, *, force: bool = False) -> Result:
        """Traces the survey as it now is."""
        with self._turn:
            return trace(self._settings, self._session, output, force)

    def invert(self, output: FileName | None = None, *, force: bool = False) -> Result:
        """Inverts the survey's picks. The session's own model stays as it is."""
        with self._turn:
            return trace(self._settings, self._session, output, force, inverting=True)


def run(
    survey: Mapping[str, Any] | FileName,
    backend: Backend = "auto",
    threads: int | None = None,
    output: FileName | None = None,
    *,
    force: bool = False,
    memory: int | str = "auto",
    device: int | None = None,
) -> Result:
    """Traces a survey: a dict of its keys, or the path of its YAML file.

    backend: where to trace; "auto" picks the quicker.
    threads: CPU threads; the default is the cores given to this process.
    output: an HDF5 file to stream the result into. Without it nothing is written.
    force: replace a file that holds anything but this survey's result.
    memory: what a run may take besides its model and its result, in bytes or as "2G".
    device: a GPU's number in `raytrace devices`.

    Raises InputError for bad input, and RunError if the disk or the GPU fails.
    """
    settings = settings_from(backend, threads, memory, device)
    return trace(settings, load(settings, survey, copy_arrays=False), output, force)


def invert(
    survey: Mapping[str, Any] | FileName,
    backend: Backend = "auto",
    threads: int | None = None,
    output: FileName | None = None,
    *,
    force: bool = False,
    memory: int | str = "auto",
    device: int | None = None,
) -> Result:
    """Changes a survey's vp until it fits the survey's picks, and gives the result of that model.

    The arguments are those of `run`. With an `output`, a stopped call goes on from its last iteration.
    """
    settings = settings_from(backend, threads, memory, device)
    return trace(settings, load(settings, survey, copy_arrays=False), output, force, inverting=True)


def settings_from(backend: str, threads: int | None, memory: int | str, device: int | None) -> _core.Settings:
    return _core.Settings(str(backend), whole("threads", threads), str(memory), whole("device", device))


def whole(name: str, value: Any) -> int | None:
    """The library checks the range; this sees to it that C++ can hold the number."""
    if value is None:
        return None
    if not isinstance(value, numbers.Integral) or abs(int(value)) >= 2**31:
        raise InputError(f"`{name}`: {value!r} is not a small whole number; give one, or None")
    return int(value)


def path_of(demand: str, value: Any) -> Path:
    if not isinstance(value, str | bytes | os.PathLike) or not os.fspath(value) or "\0" in os.fsdecode(value):
        raise InputError(f"{demand}, not {value!r:.60}")
    return Path(os.fsdecode(value))


def load(settings: _core.Settings, survey: Any, copy_arrays: bool) -> _core.Session:
    if isinstance(survey, Mapping):
        tree = tree_of(survey, Place(copy_arrays=copy_arrays))
        with HDF5.lock:
            return call_library(settings, lambda call: _core.load_tree(call, tree))
    file = path_of("the survey must be a dict, or the path of a YAML file", survey)
    with HDF5.lock:
        return call_library(settings, lambda call: _core.load_file(call, file))


def trace(
    settings: _core.Settings,
    session: _core.Session,
    output: FileName | None,
    force: bool,
    inverting: bool = False,
) -> Result:
    if output is None:
        return result_from(call_library(settings, session.invert if inverting else session.trace))
    file = path_of("`output` must be the path of a file, or None", output)
    write = session.invert_to_file if inverting else session.trace_to_file
    with HDF5.lock:
        call_library(settings, lambda call: write(call, file, bool(force)))
    return result_file.open(file, verify=False)  # the library has just written or checked it
