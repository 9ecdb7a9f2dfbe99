"""The main screen. It passes Textual's events on to the display, the commands and the mouse."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from cla_tui.tui.commands import BY_KEY
from cla_tui.tui.display import Display
from cla_tui.tui.mouse import Mouse
from cla_tui.tui.terminal.frame_scheduler import FrameScheduler


def bindings(*, is_global: bool) -> list[BindingType]:
    return [
        Binding(command.binding, f"app.press({key!r})", priority=True)
        for key, command in BY_KEY.items()
        if command.is_global == is_global
    ]


class Dashboard(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = bindings(is_global=False)

    def __init__(self, display: Display, mouse: Mouse, scheduler: FrameScheduler) -> None:
        super().__init__()
        self._drawer, self._mouse, self._scheduler = display, mouse, scheduler

    def compose(self) -> ComposeResult:
        yield self._drawer.board

    def on_resize(self) -> None:
        self._drawer.draw()

    def on_screen_suspend(self) -> None:
        self._scheduler.hold(True)

    def on_screen_resume(self) -> None:
        self._drawer.draw()
        self._scheduler.hold(False)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._mouse.press(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        self._mouse.move(event)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self._mouse.release(event)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._mouse.scroll(event, 1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._mouse.scroll(event, -1)
