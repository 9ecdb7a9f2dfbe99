"""A user's code may not be thread-safe, so all of it runs on one thread."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

_lock = threading.RLock()
_dedicated: list["_UserThread"] = []


class _UserThread(threading.Thread):
    """Not an executor's, which would keep the process alive while the code hangs."""

    def __init__(self) -> None:
        super().__init__(name="user code", daemon=True)
        self.calls: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()

    def run(self) -> None:
        while call := self.calls.get():
            call()

    def result_of(self, work: Callable[[], T]) -> T:
        outcome: queue.SimpleQueue[tuple[Any, BaseException | None]] = queue.SimpleQueue()

        def call() -> None:
            try:
                outcome.put((work(), None))
            except BaseException as error:
                outcome.put((None, error))

        self.calls.put(call)
        result, error = outcome.get()
        if error:
            raise error
        return result


@contextmanager
def dedicated_user_thread() -> Iterator[None]:
    """For a program that has several threads of its own. Elsewhere the code runs on its caller's."""
    _dedicated.append(thread := _UserThread())
    thread.start()
    try:
        yield
    finally:
        _dedicated.remove(thread)
        thread.calls.put(None)


def on_user_thread(work: Callable[[], T]) -> T:
    if _dedicated:
        return _dedicated[0].result_of(work)
    with _lock:
        return work()
