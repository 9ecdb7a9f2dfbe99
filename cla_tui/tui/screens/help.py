"""How the run in view works and, on a second tab, the keys."""

from typing import ClassVar

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.markdown import Markdown
from rich.text import Text
from rich.theme import Theme
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.events import Click
from textual.screen import ModalScreen
from textual.widgets import Label, Static

from cla_tui.render.colors import ACCENT, DIM
from cla_tui.tui.commands import GROUPS

_ACCENT, _DIM = f"#{ACCENT.rgb:06x}", f"#{DIM.rgb:06x}"
_STYLES = Theme({"markdown.h2": f"bold {_ACCENT}", "markdown.code": f"bold {_ACCENT}", "markdown.item.number": _ACCENT})
_TABS = "What you see", "Keys"
_MOUSE = "Click a cell to inspect it, right-click to paint, drag to pan, and scroll to zoom."


def _keys() -> RenderableType:
    def group(name: str) -> Text:
        rows = (
            Text.assemble((f"{c.key:>6} ", f"bold {_ACCENT}"), c.help) for c in GROUPS[name] if c.key and c.is_listed
        )
        return Text("\n").join([Text(name, "bold"), *rows, Text()])

    return Group(Columns(map(group, GROUPS), padding=(0, 0), expand=True), _MOUSE)


class Help(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,question_mark,enter", "dismiss"),
        Binding("q,Q", "app.quit"),
        Binding("tab,left,right", "other_tab", priority=True),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
        Binding("space", "scroll(15)"),
    ]

    def __init__(self, lesson: str) -> None:
        super().__init__()
        self._lesson, self._tab = lesson, 0

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog help"):
            yield Label(id="tabs")
            with VerticalScroll():
                yield Static(id="page")
            yield Label("tab switches, ↓ or space scrolls, escape closes", classes="hint")

    def on_mount(self) -> None:
        self.app.console.push_theme(_STYLES)
        self.set_focus(self.query_one(VerticalScroll))
        self._show_tab()

    def on_unmount(self) -> None:
        self.app.console.pop_theme()

    def _show_tab(self) -> None:
        names = ((f" {name} ", f"bold reverse {_ACCENT}" if at == self._tab else _DIM) for at, name in enumerate(_TABS))
        self.query_one("#tabs", Label).update(Text.assemble(*names))
        self.query_one("#page", Static).update(_keys() if self._tab else Markdown(self._lesson, code_theme="ansi_dark"))
        self.query_one(VerticalScroll).scroll_home(animate=False)

    def action_other_tab(self) -> None:
        self._tab = 1 - self._tab
        self._show_tab()

    def on_click(self, event: Click) -> None:
        if event.widget and event.widget.id == "tabs":
            self.action_other_tab()

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)
