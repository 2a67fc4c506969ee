"""Calls the library on a thread of its own, so that the caller's stays free for Ctrl-C and for messages."""

import atexit
import inspect
import logging
import os
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Generic, TypeVar

from . import _core
from .errors import RaytraceWarning

T = TypeVar("T")

POLL_SECONDS = 0.05  # a wait does not end for _thread.interrupt_main, nor for a signal to another thread

log = logging.getLogger("raytrace")

exiting = threading.Event()
running: set["Worker[Any]"] = set()
os.register_at_fork(after_in_child=running.clear)


class Worker(threading.Thread, Generic[T]):
    """It is a daemon if its caller is."""

    def __init__(self, call: _core.Call, work: Callable[[_core.Call], T]) -> None:
        super().__init__(name="raytrace")
        self.call = call
        self.work = work
        self.done = threading.Event()  # an interrupted join() can mark a running thread as ended
        self.value: T
        self.failures: list[Exception] = []

    @property
    def abandoned(self) -> bool:
        return self.daemon and exiting.is_set()

    def run(self) -> None:
        running.add(self)
        try:
            if not self.abandoned:
                self.value = self.work(self.call)
        except Exception as failure:
            self.failures.append(failure)
        finally:
            running.discard(self)
            self.done.set()

    def outcome(self) -> T:
        if self.abandoned:
            raise SystemExit  # ends the caller's thread in silence
        if self.failures:
            raise self.failures.pop().with_traceback(None)
        return self.value

    def wait_despite_interrupts(self) -> None:
        """The library must have left the session before anyone else may enter it."""
        while self.ident is not None and not self.done.is_set():
            with suppress(KeyboardInterrupt):
                self.done.wait()


@atexit.register
def stop_daemons() -> None:
    """Python kills daemons as it exits, and one that is killed inside the library aborts the process.

    To make the workers no daemons would keep Python waiting for hours of work that nobody wants.
    """
    exiting.set()
    for worker in running.copy():
        worker.call.stop()
        worker.wait_despite_interrupts()


def call_library(settings: _core.Settings, work: Callable[[_core.Call], T]) -> T:
    """Whatever is raised here meanwhile, be it by a signal or a warning, stops the work first."""
    call = _core.Call(settings)
    worker = Worker(call, work)
    try:
        worker.start()
        while not worker.done.wait(POLL_SECONDS):
            report(call)
    except BaseException:
        call.stop()
        worker.wait_despite_interrupts()
        for level, message in call.take_messages():
            write_log(level, message)
        raise
    report(call)
    return worker.outcome()


def report(call: _core.Call) -> None:
    for level, message in call.take_messages():
        if level is _core.Level.WARNING:
            warnings.warn(message, RaytraceWarning, stacklevel=depth_in_package() + 1)
        else:
            write_log(level, message)


def write_log(level: _core.Level, message: str) -> None:
    log.log(getattr(logging, level.name), "%s", message)


def depth_in_package() -> int:
    """How many calls lie between the user's code and this function's caller, that one included."""
    frame, depth = inspect.currentframe(), -1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, depth = frame.f_back, depth + 1
    return depth
