"""Decides when to ask the worker for a frame, and writes frames to the terminal."""

import asyncio
import time
from collections import deque
from collections.abc import Callable

from cla_tui.tui.terminal.driver import TerminalDriver
from cla_tui.tui.terminal.link import Link

_LARGEST_BACKLOG = 32_768  # a terminal that has stopped reading gets no more than this
_READY_SECONDS = 0.015  # a frame that comes this soon after a delayed request was waiting for the link


class FrameScheduler:
    def __init__(self, fps: float, kbit: float | None, request: Callable[[], None]) -> None:
        self.link = Link(kbit)
        self.terminal: TerminalDriver | None = None
        self._period, self._request = 1 / fps, request
        self._due = self._limited_until = self._delayed_request = 0.0
        self._short_until, self._shortage_seconds = 0.0, 15.0
        self._is_requested, self._is_held, self._waited_for_link = False, True, False
        self._timer: asyncio.TimerHandle | None = None
        self._frames: deque[float] = deque(maxlen=128)

    def hold(self, is_held: bool) -> None:
        """No frames are needed behind a dialog."""
        self._is_held, self._due = is_held, time.monotonic()
        self._schedule()

    def write(self, text: str, *, is_frame: bool) -> None:
        now = time.monotonic()
        if (terminal := self.terminal) and text:
            if is_frame:
                terminal.write(self.link.probe(now, terminal.sent))
            terminal.write_frame(text)
            if is_frame:
                terminal.write(self.link.query(now, terminal.sent))
        if is_frame:
            if now < self._delayed_request + _READY_SECONDS:
                self._limited_until = now + 2
            self._frames.append(now)
            self._is_requested, self._due = False, max(self._due + self._period, now)
            self._schedule()

    def probe(self) -> None:
        """Time a round trip before the first frame fills the link."""
        if self.terminal:
            self.terminal.write(self.link.probe(time.monotonic(), self.terminal.sent))

    def answered(self) -> None:
        self.link.answered(time.monotonic())
        self._schedule()

    def limited_rate(self) -> float | None:
        """Frames a second, if the link has lately held them back."""
        now = time.monotonic()
        recent = [moment for moment in self._frames if moment > now - 2]
        if now > self._limited_until or len(recent) < 2:
            return None
        rate = (len(recent) - 1) / max(recent[-1] - recent[0], self._period)
        return rate if rate < 0.9 / self._period else None

    def is_short_of_bytes(self) -> bool:
        """Whether frames should be made cheaply. Each time that the link proves too slow, that lasts twice as long."""
        now = time.monotonic()
        if self.limited_rate() is not None:
            if now > self._short_until:
                self._shortage_seconds *= 2
            self._short_until = now + self._shortage_seconds
        return now < self._short_until

    def _schedule(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._is_requested or self._is_held:
            return
        now, delay = time.monotonic(), 0.0
        if self.terminal:
            delay = max(self.link.delay(now, self.terminal.sent), 0.05 * (self.terminal.backlog > _LARGEST_BACKLOG))
        if now >= self._due and delay:
            self._waited_for_link = True
        if wait := self._due - now if now < self._due else delay:
            self._timer = asyncio.get_running_loop().call_later(wait, self._schedule)
        else:
            if self._waited_for_link and now > self._due + self._period / 2:  # a busy machine is late too
                self._delayed_request = now
            self._is_requested, self._waited_for_link = True, False
            self._request()
