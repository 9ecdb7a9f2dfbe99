"""The Textual app. It joins the worker, the display and the keys, and sees that quitting is quick and safe."""

import asyncio
import signal
import time
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from inspect import isawaitable
from typing import Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.filter import LineFilter, NoColor
from textual.screen import Screen
from textual.theme import Theme

from cla_tui.core.errors import InputError
from cla_tui.render.colors import ACCENT, BAR, DIM, PAPER, TEXT, XTERM, Ink, TerminalAbilities
from cla_tui.runs.storage import autosave
from cla_tui.runs.storage.autosave import Resumed
from cla_tui.tui import precompiling
from cla_tui.tui.actions import Actions
from cla_tui.tui.commands import BY_KEY
from cla_tui.tui.display import Display
from cla_tui.tui.file_writer import AUTOSAVE_SECONDS, FileWriter
from cla_tui.tui.mouse import Mouse
from cla_tui.tui.screens.dashboard import Dashboard, bindings
from cla_tui.tui.simulation.worker import Worker
from cla_tui.tui.sizing import open_fitted
from cla_tui.tui.terminal.driver import HungUp, TerminalDriver, deliver_in_order, terminal_of
from cla_tui.tui.terminal.frame_scheduler import FrameScheduler

_LAST_ANSWERS_SECONDS = 0.5
_QUIT_SECONDS = 0.7
_GLANCE_SECONDS = 20


def _theme(abilities: TerminalAbilities) -> Theme:
    def color(ink: Ink) -> str:
        """Given exactly, so that Textual's own reduction to 256 colors does not change the hue."""
        return f"#{ink.rgb:06x}" if abilities.colors == "truecolor" else f"#{bytes(XTERM[ink.number]).hex()}"

    shades = {"dim": color(DIM)}
    return Theme(
        "cla-tui", color(ACCENT), foreground=color(TEXT), background=color(PAPER), surface=color(BAR), variables=shades
    )


class LiveApp(App[None]):
    TITLE = "cla-tui"
    ENABLE_COMMAND_PALETTE = False
    CSS_PATH = "app.tcss"
    BINDINGS: ClassVar[list[BindingType]] = bindings(is_global=True)

    def __init__(
        self, opened: Resumed, abilities: TerminalAbilities, *, paused: bool, fps: float, kbit: float | None
    ) -> None:
        self.abilities, self._greeting = abilities, " ".join(opened.complaints[:3])
        super().__init__(driver_class=TerminalDriver)
        self.set_class(abilities.colors == "none", "colorless", update=False)
        self.register_theme(theme := _theme(abilities))
        self.theme, self.animation_level = theme.name, "none"
        self.worker = Worker(
            opened.entries, lambda source: open_fitted(source, (), self.size, abilities), paused=paused, listener=self
        )
        self.scheduler = FrameScheduler(fps, kbit, self.worker.want_frame)
        self.writer = FileWriter(self.worker, self, opened.sources)
        self.view = Display(self.worker, self.scheduler, abilities)
        self.actions = Actions(self, self.worker, self.view, self.writer)
        self.dashboard = Dashboard(self.view, Mouse(self.view, self.actions), self.scheduler)
        self._glance_ends = 0 if opened.sources else time.monotonic() + _GLANCE_SECONDS
        self.failure: Exception | None = None
        self._event_loop: asyncio.AbstractEventLoop | None = None
        self._news_is_pending = self._quits_after_writing = False
        self._deadline: float | None = None  # for quitting

    def get_default_screen(self) -> Screen[Any]:
        return self.dashboard

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [NoColor()] if self.abilities.colors == "none" else []

    def on_mount(self) -> None:
        self._event_loop, self.scheduler.terminal = asyncio.get_running_loop(), terminal_of(self)
        if self.scheduler.terminal:
            for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
                self._event_loop.add_signal_handler(
                    number, self.call_later, partial(self._quit, is_cut_off=number != signal.SIGINT)
                )
            self.scheduler.probe()
            self.dashboard.call_after_refresh(precompiling.begin)
        self.app_resume_signal.subscribe(self, lambda app: self.screen.refresh(layout=True))
        self.set_interval(AUTOSAVE_SECONDS, self.writer.autosave)
        if self._glance_ends and (file := autosave.cut_off()) and (its := autosave.summary(file.path)):
            self._greeting = f"Your run of {its.name} was cut off at step {its.step:,}. Press p to open it."
        self.view.tell(self._greeting)
        self.scheduler.hold(False)
        self.dashboard.call_after_refresh(self.worker.start)  # loading numba would hold up the first frame

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.CursorPosition):
            self.scheduler.answered()
        elif isinstance(event, events.Key) and not event.is_forwarded:
            if self.screen is self.dashboard and self.view.message:
                self.view.tell("")
            await deliver_in_order(self, event)
        else:
            await super().on_event(event)

    async def action_press(self, key: str) -> None:
        if key not in ("q", "ctrl+c", "space", "?", "p"):
            self._glance_ends = 0
        if isawaitable(result := BY_KEY[key].run(self.actions)):
            await result

    def _soon(self, callback: Callable[[], None]) -> None:
        """From any thread."""
        if self._event_loop and self._deadline is None:
            with suppress(RuntimeError):  # the loop has closed
                self._event_loop.call_soon_threadsafe(self.dashboard.call_later, callback)

    def has_news(self) -> None:
        def draw() -> None:
            self._news_is_pending = False
            self.view.draw()

        if not self._news_is_pending:
            self._news_is_pending = True
            self._soon(draw)

    def tell(self, text: str, *, is_error: bool = False) -> None:
        self._soon(partial(self.view.tell, text, is_error=is_error))

    def cannot_start(self, error: Exception) -> None:
        self.failure = error
        self._soon(self.exit)

    def _begin_quitting(self, *, is_cut_off: bool = False) -> None:
        if self._deadline is None:
            self._deadline = time.monotonic() + _QUIT_SECONDS
            self.scheduler.hold(True)
            if not self.failure:
                self.writer.begin_last_autosave(
                    is_cut_off=is_cut_off, was_a_glance=time.monotonic() < self._glance_ends
                )

    async def action_quit(self) -> None:
        if (unfinished := self.writer.unfinished()) and not self._quits_after_writing:
            self._quits_after_writing = True
            self.view.tell(f"Quitting once {unfinished[0]} is written. Press q again to quit now.")
            self.set_interval(0.05, lambda: None if self.writer.unfinished() else self._quit())
        else:
            self._quit()

    def _quit(self, *, is_cut_off: bool = False) -> None:
        """Answers that are still on their way would end up typed at the shell, so it waits for them a little."""
        if self._deadline is None:
            self._begin_quitting(is_cut_off=is_cut_off)
            self._leave_by(time.monotonic() + _LAST_ANSWERS_SECONDS, self.exit)

    def action_suspend_process(self) -> None:
        def suspend() -> None:
            App.action_suspend_process(self)
            self.scheduler.hold(self.screen is not self.dashboard)

        self.scheduler.hold(True)
        self._leave_by(time.monotonic() + _LAST_ANSWERS_SECONDS, suspend)

    def _leave_by(self, deadline: float, leave: Callable[[], None]) -> None:
        if self.scheduler.link.is_awaiting and time.monotonic() < deadline:
            self.set_timer(0.01, partial(self._leave_by, deadline, leave))
        else:
            leave()

    def on_hung_up(self, message: HungUp) -> None:
        self._begin_quitting(is_cut_off=True)
        self.exit()

    def finish(self) -> tuple[int, list[str]]:
        """Call it once the app has ended, however that came about. Gives the exit status and some last words."""
        self._begin_quitting()
        self.writer.finish(self._deadline or 0)
        self.worker.stop()
        if isinstance(self.failure, InputError):
            return 2, [f"cla-tui: {self.failure}"]
        crashes = [*self.worker.crashes[:3], *(traceback.format_exception(self.failure) if self.failure else ())]
        return self.return_code or int(bool(crashes)), [*crashes, *self.writer.farewells]
