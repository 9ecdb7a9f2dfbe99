"""The Textual app. It joins the worker, the pacer and the dashboard, and sees that quitting is quick and safe."""

import asyncio
import signal
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.filter import LineFilter, NoColor
from textual.screen import Screen
from textual.theme import Theme

from cla_tui.core.errors import InputError
from cla_tui.render.colors import TerminalAbilities
from cla_tui.runs.storage.saved import SavedRun
from cla_tui.tui.commands import COMMANDS
from cla_tui.tui.file_writer import AUTOSAVE_SECONDS, FileWriter
from cla_tui.tui.screens.dashboard import Dashboard
from cla_tui.tui.simulation.worker import Worker
from cla_tui.tui.terminal.driver import HungUp, TerminalDriver, deliver_in_order, terminal_of
from cla_tui.tui.terminal.frame_scheduler import FrameScheduler

_THEME = Theme("cla-tui", "#87d7ff", accent="#87d7ff", foreground="#dadada", background="#121212", surface="#262626")
_LAST_ANSWERS_SECONDS = 0.5
_QUIT_SECONDS = 0.7

_STYLES = """
Board { width: 100%; height: 100%; }
Prompt, Menu, Help, CommandPalette { background: transparent; }
Menu, Help { align: center middle; }
Prompt { align: center bottom; }
CommandPalette { align: center top; }
.dialog { background: $surface; border: round $primary; padding: 0 1; height: auto; max-height: 100%; }
.dialog Label { width: 100%; }
.hint { color: #949494; }
.menu { width: 80; max-width: 100%; }
.menu OptionList { max-height: 75vh; background: $surface; text-wrap: nowrap; text-overflow: ellipsis; }
.help { width: 124; max-width: 100%; height: 100%; }
.option-list--option-highlighted { color: $background !important; background: $primary !important; }
.colorless .option-list--option-highlighted { text-style: bold underline !important; }
.input--selection, .input--cursor {
    color: $primary !important; background: $background !important; text-style: reverse !important;
}
"""


class LiveApp(App[None]):
    TITLE = "cla-tui"
    ENABLE_COMMAND_PALETTE = False
    CSS = _STYLES
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(command.binding, command.action, priority=True) for command in COMMANDS if command.is_global
    ]

    def __init__(
        self, runs: Sequence[SavedRun], look: TerminalAbilities, *, paused: bool, fps: float, kbit: float | None
    ) -> None:
        self.look = look
        super().__init__(driver_class=TerminalDriver)
        self.set_class(look.colors == "none", "colorless", update=False)
        self.register_theme(_THEME)
        self.theme, self.animation_level = _THEME.name, "none"
        self.worker = Worker(runs, paused=paused, listener=self)
        self.pacer = FrameScheduler(fps, kbit, self.worker.want_frame)
        self.keeper = FileWriter(self.worker, self)
        self.dashboard = Dashboard(self.worker, self.pacer, look, self.keeper)
        self.failure: Exception | None = None
        self._event_loop: asyncio.AbstractEventLoop | None = None
        self._news_is_pending = self._quits_after_writing = False
        self._deadline: float | None = None  # for quitting

    def get_default_screen(self) -> Screen[Any]:
        return self.dashboard

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [NoColor()] if self.look.colors == "none" else []

    def on_mount(self) -> None:
        self._event_loop, self.pacer.terminal = asyncio.get_running_loop(), terminal_of(self)
        if self.pacer.terminal:
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                self._event_loop.add_signal_handler(number, self.call_later, self._quit)
            self.pacer.probe()
        self.app_resume_signal.subscribe(self, lambda app: self.screen.refresh(layout=True))
        self.set_interval(AUTOSAVE_SECONDS, self.keeper.autosave)
        self.dashboard.draw()
        self.pacer.hold(False)
        self.dashboard.call_after_refresh(self.worker.start)  # loading numba would hold up the first frame

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.CursorPosition):
            self.pacer.answered()
        elif isinstance(event, events.Key) and not event.is_forwarded:
            if self.screen is self.dashboard and self.dashboard.controls.message:
                self.dashboard.tell("")
            await deliver_in_order(self, event)
        else:
            await super().on_event(event)

    def _soon(self, callback: Callable[[], None]) -> None:
        """From any thread."""
        if self._event_loop and self._deadline is None:
            with suppress(RuntimeError):  # the loop has closed
                self._event_loop.call_soon_threadsafe(self.dashboard.call_later, callback)

    def has_news(self) -> None:
        def draw() -> None:
            self._news_is_pending = False
            self.dashboard.draw()

        if not self._news_is_pending:
            self._news_is_pending = True
            self._soon(draw)

    def tell(self, text: str, *, is_error: bool = False) -> None:
        self._soon(partial(self.dashboard.tell, text, is_error=is_error))

    def cannot_start(self, error: Exception) -> None:
        self.failure = error
        self._soon(self.exit)

    def _begin_quitting(self) -> None:
        if self._deadline is None:
            self._deadline = time.monotonic() + _QUIT_SECONDS
            self.pacer.hold(True)
            if not self.failure:
                self.keeper.begin_last_autosave()

    async def action_quit(self) -> None:
        if (unfinished := self.keeper.unfinished()) and not self._quits_after_writing:
            self._quits_after_writing = True
            self.dashboard.tell(f"Quitting once {unfinished[0]} is written. Press q again to quit now.")
            self.set_interval(0.05, lambda: None if self.keeper.unfinished() else self._quit())
        else:
            self._quit()

    def _quit(self) -> None:
        """Answers that are still on their way would end up typed at the shell, so it waits for them a little."""
        if self._deadline is None:
            self._begin_quitting()
            self._leave_by(time.monotonic() + _LAST_ANSWERS_SECONDS, self.exit)

    def action_suspend_process(self) -> None:
        def suspend() -> None:
            App.action_suspend_process(self)
            self.pacer.hold(self.screen is not self.dashboard)

        self.pacer.hold(True)
        self._leave_by(time.monotonic() + _LAST_ANSWERS_SECONDS, suspend)

    def _leave_by(self, deadline: float, leave: Callable[[], None]) -> None:
        if self.pacer.link.is_awaiting and time.monotonic() < deadline:
            self.set_timer(0.01, partial(self._leave_by, deadline, leave))
        else:
            leave()

    def on_hung_up(self, message: HungUp) -> None:
        self._begin_quitting()
        self.exit()

    def finish(self) -> tuple[int, list[str]]:
        """Call it once the app has ended, however that came about. Gives the exit status and some last words."""
        self._begin_quitting()
        self.keeper.finish(self._deadline or 0)
        self.worker.stop()
        if isinstance(self.failure, InputError):
            return 2, [f"cla-tui: {self.failure}"]
        crashes = [*self.worker.crashes[:3], *(traceback.format_exception(self.failure) if self.failure else ())]
        return self.return_code or int(bool(crashes)), [*crashes, *self.keeper.farewells]
