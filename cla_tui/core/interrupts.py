"""Being asked to stop: by Ctrl+C, and in a command also by `kill` or a dropped link."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_REPEAT_SECONDS = 0.5  # a shell passes a hangup on, so one event may send several signals


class Interrupted(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


class _Interrupter:
    def __init__(self) -> None:
        self._quiet_until = 0.0

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if time.monotonic() >= self._quiet_until:
            self._quiet_until = time.monotonic() + _REPEAT_SECONDS
            raise Interrupted(number)


@contextmanager
def _handling(numbers: list[int], handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()  # no other gets signals
    usual = {number: signal.signal(number, handler) for number in numbers if is_main}
    try:
        yield
    finally:
        for number, earlier in usual.items():
            signal.signal(number, earlier)


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Each raises `Interrupted`, unless it is being ignored, as under nohup."""
    with _handling([number for number in STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN], _Interrupter()):
        yield


@contextmanager
def holding_interrupts() -> Iterator[Callable[[], bool]]:
    """An interrupt waits until the block ends, and the function tells whether one does. A later one does not wait."""
    handlers: dict[int, Any] = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    numbers = [
        n for n, its in handlers.items() if isinstance(its, _Interrupter) or (n == signal.SIGINT and callable(its))
    ]
    waiting: list[tuple[int, float]] = []

    def hold(number: int, frame: FrameType | None) -> None:
        if not waiting:
            waiting.append((number, time.monotonic()))
        elif time.monotonic() - waiting[0][1] >= _REPEAT_SECONDS:
            handlers[number](number, frame)

    with _handling(numbers, hold):
        yield lambda: bool(waiting)
    if waiting:
        number, _ = waiting[0]
        handlers[number](number, None)
        if isinstance(handlers[number], _Interrupter):  # it took this for a repeat, but the block was cut short
            raise Interrupted(number)
