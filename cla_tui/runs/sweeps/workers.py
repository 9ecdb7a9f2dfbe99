"""Where a sweep's jobs go on this machine."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import types
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

from cla_tui.core.errors import InputError, option
from cla_tui.core.files import reason
from cla_tui.core.interrupts import STOP_SIGNALS

T = TypeVar("T")

START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_MOST_ON_WINDOWS = 61


class Workers(Protocol):
    width: int  # how many jobs they take at once

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]: ...

    def look_after(self) -> None:
        """Called when no job has finished for a while."""


class _ThisThread(Workers):
    width = 1

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        done: Future[T] = Future()
        done.set_result(work(*arguments))
        return done

    def look_after(self) -> None:
        pass


def _serve() -> None:
    """The parent sees to interrupts, and a worker whose parent was killed must not stay behind."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _starting(count: int) -> Iterator[None]:
    """A spawned process would first run the caller's script again. Jobs need nothing from it, so it is hidden."""
    script = sys.modules["__main__"]
    if START_METHOD != "fork":
        sys.modules["__main__"] = types.ModuleType("__main__")
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot start {count} workers: {reason(error)}. Try fewer {option('jobs')}.") from None
    finally:
        sys.modules["__main__"] = script


class _Processes(Workers):
    """Not threads: a short run spends much of its time in Python, and so does a user's own problem."""

    def __init__(self, width: int) -> None:
        self.width = min(width, _MOST_ON_WINDOWS) if sys.platform == "win32" else width
        with _starting(width):
            self.pool = ProcessPoolExecutor(self.width, multiprocessing.get_context(START_METHOD), _serve)

    def submit(self, work: Callable[..., T], *arguments: Any) -> Future[T]:
        call = packed(work, *arguments)
        with _starting(self.width):
            return self.pool.submit(pickle.loads, call)

    def look_after(self) -> None:
        pass


class _Call:
    def __init__(self, work: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._parts = work, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._parts


def packed(work: Callable[..., Any], *arguments: Any) -> bytes:
    """Unpickling this makes the call. So only a worker needs our code, and what fails there fails as that one job."""
    return pickle.dumps(_Call(work, arguments))


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    if count <= 1:
        yield _ThisThread()
        return
    others, processes = set(multiprocessing.active_children()), _Processes(count)
    try:
        yield processes
    except BaseException as error:
        for worker in set(multiprocessing.active_children()) - others:
            worker.kill()
        if isinstance(error, BrokenExecutor):
            raise InputError(f"A worker was killed, perhaps for lack of memory. Try fewer {option('jobs')}.") from None
        raise
    finally:
        processes.pool.shutdown()
