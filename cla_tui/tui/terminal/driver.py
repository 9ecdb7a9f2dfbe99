"""All use of Textual's private API. tests/test_layering.py fails if Textual changes it."""

import asyncio
import os
import queue
import select
import threading
from contextlib import suppress
from typing import Any

from rich.console import Console
from rich.segment import Segment
from textual import events
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message
from textual.strip import Strip

from cla_tui.render.ascii import to_ascii
from cla_tui.tui.terminal.sequences import ESCAPE, SequenceSplitter

_PASTE_START, _PASTE_END, _FOCUS = "\x1b[200~", "\x1b[201~", "\x1b[I"
_STDOUT = 1


class HungUp(Message):
    """The terminal is gone."""


class _Parser:
    """Textual's, except that a sequence that it does not know is dropped instead of typed."""

    def __init__(self) -> None:
        self._parser, self._is_pasting = XTermParser(), False

    def messages(self, piece: str) -> list[Message]:
        self._is_pasting = piece == _PASTE_START or (self._is_pasting and piece != _PASTE_END)
        if piece.startswith(ESCAPE) and piece != _PASTE_START and self._is_pasting:
            return []
        if piece == ESCAPE:
            return [events.Key("escape", ESCAPE)]
        messages = list(self._parser.feed(piece))
        if piece.startswith(ESCAPE) and not messages and not self._is_pasting:
            list(self._parser.feed(_FOCUS))  # this flushes whatever the parser still holds
        return messages


class TerminalDriver(LinuxDriver):
    """Textual's driver, except that a slow link never blocks it, and odd or absent input never breaks it."""

    def __init__(self, app: Any, **options: Any) -> None:
        super().__init__(app, **options)
        self._ascii = app.abilities.ascii
        self._outbox: queue.SimpleQueue[bytes | threading.Event] = queue.SimpleQueue()
        self._is_suspended = False
        self.sent = self._written = 0
        threading.Thread(target=self._run_output_thread, name="output", daemon=True).start()

    @property
    def backlog(self) -> int:
        return self.sent - self._written

    def write(self, data: str) -> None:
        encoded = (to_ascii(data) if self._ascii else data).encode(errors="replace")
        self.sent += len(encoded)
        self._outbox.put(encoded)

    def _run_output_thread(self) -> None:
        with open(_STDOUT, "wb", closefd=False) as terminal:
            while True:
                if isinstance(item := self._outbox.get(), threading.Event):
                    item.set()
                    continue
                with suppress(OSError):  # the input thread reports a hang-up
                    terminal.write(item)
                    terminal.flush()
                self._written += len(item)

    def close(self) -> None:
        self._outbox.put(drained := threading.Event())
        drained.wait(0.3)
        super().close()

    def run_input_thread(self) -> None:
        splitter, parser = SequenceSplitter(), _Parser()
        while not self.exit_event.is_set():
            if select.select([self.fileno], [], [], 0.05)[0]:
                try:
                    data = os.read(self.fileno, 4096)
                except OSError:
                    data = b""
                if not data:
                    self.send_message(HungUp())
                    return
                pieces = splitter.feed(data)
            else:
                pieces = splitter.pause()
            for piece in pieces:
                for message in parser.messages(piece):
                    self.process_message(message)

    def write_frame(self, text: str) -> None:
        """A terminal that can is told to show it all at once, so that no frame tears."""
        self.write(f"\x1b[?2026h{text}\x1b[?2026l" if self._app._sync_available else text)

    def _sigtstp_application(self, *arguments: Any) -> None:
        self._is_suspended = True
        super()._sigtstp_application(*arguments)

    def _sigcont_application(self, *arguments: Any) -> None:
        if self._is_suspended:  # after a plain SIGSTOP, Textual would start a second reader of the keys
            self._is_suspended = False
            super()._sigcont_application(*arguments)


def terminal_of(app: App[Any]) -> TerminalDriver | None:
    """None when there is no terminal, as in Textual's pilot."""
    return app._driver if isinstance(app._driver, TerminalDriver) else None


class EncodedStrip(Strip):
    """A line that knows a shorter way to draw itself. Crops, overlays and screenshots still read its segments."""

    __slots__ = ("_encoded",)

    def __init__(self, segments: list[Segment], width: int, encoded: str) -> None:
        super().__init__(segments, width)
        self._encoded = encoded

    def render(self, console: Console) -> str:
        return self._encoded


async def deliver_in_order(app: App[Any], key: events.Key) -> None:
    """Finish with one key before the next is looked at.

    Over SSH keys arrive in bursts. Textual would type the letters of a burst before it acts on an earlier backspace or
    enter, and send them to a dialog that is about to close.
    """
    screen, target = app.screen, app.focused or app.screen
    is_typing = key.character is not None and target.check_consume_key(key.key, key.character)
    if await app._check_bindings(key.key, priority=True):
        pass
    elif is_typing or not await app._check_bindings(key.key):
        target._forward_event(key)
    for node in (target, screen):
        if app.screen is screen and node.call_later((done := asyncio.Event()).set):
            with suppress(TimeoutError):
                await asyncio.wait_for(done.wait(), 0.2)
