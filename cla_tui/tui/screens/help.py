"""The keys, and how the model in view works."""

from typing import ClassVar

from rich.columns import Columns
from rich.console import Group
from rich.markdown import Markdown
from rich.text import Text
from rich.theme import Theme
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Label, Static

from cla_tui.tui.commands import COMMANDS

_STYLES = Theme({"markdown.h2": "bold #87d7ff", "markdown.code": "bold #87d7ff", "markdown.item.number": "#87d7ff"})


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,enter", "dismiss"),
        Binding("q", "app.quit"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
        Binding("space", "scroll(15)"),
    ]

    def __init__(self, lesson: str) -> None:
        super().__init__()
        self._lesson = lesson

    def compose(self) -> ComposeResult:
        keys = [Text.assemble((f"{c.key:>6} ", "bold #87d7ff"), c.help) for c in COMMANDS if c.key]
        mouse = Text("Click a cell to inspect it, right-click to paint, drag to pan, and scroll to zoom.")
        self.app.console.push_theme(_STYLES)
        lesson = Markdown(self._lesson, code_theme="ansi_dark")
        with Vertical(classes="dialog help"):
            with VerticalScroll():
                yield Static(
                    Group(Markdown("## Keys"), Columns(keys, equal=True, column_first=True), mouse, "", lesson)
                )
            yield Label("↓ or space scrolls to how this model works, escape closes", classes="hint")

    def on_mount(self) -> None:
        self.set_focus(self.query_one(VerticalScroll))

    def on_unmount(self) -> None:
        self.app.console.pop_theme()

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)
