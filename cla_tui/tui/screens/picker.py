"""A list that is filtered as you type. Textual's palette searches in the background, so a burst of keys outruns it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList
from textual.widgets.option_list import Option

from cla_tui.core.errors import plain

if TYPE_CHECKING:
    from cla_tui.tui.actions import Actions


@dataclass(frozen=True)
class Choice:
    group: str
    name: str
    detail: str
    run: Callable[["Actions"], object]


class Picker(ModalScreen[Choice]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+p", "dismiss"),
        Binding("up", "highlight(-1)"),
        Binding("down", "highlight(1)"),
        Binding("pageup", "highlight(-10)"),
        Binding("pagedown", "highlight(10)"),
    ]

    def __init__(self, question: str, matching: Callable[[str], list[Choice]]) -> None:
        super().__init__()
        self._question, self._matching = question, matching
        self._rows: list[Choice | None] = []  # None for a heading

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog menu"):
            yield Input(placeholder=self._question, compact=True)
            yield OptionList(compact=True)
            yield Label("↑↓ chooses, enter accepts, escape cancels", classes="hint")

    def on_mount(self) -> None:
        field = self.query_one(Input)
        field.cursor_blink = self.query_one(OptionList).can_focus = False
        self.set_focus(field)
        self._list("")

    def _list(self, text: str) -> None:
        choices, self._rows, rows = self._matching(text), [], []
        width = min(max((len(choice.name) for choice in choices), default=0), 20) + 2
        for heading, group in groupby(choices, lambda choice: choice.group):
            members = list(group)
            self._rows += [None, *members]
            rows.append(Option(Content(heading), disabled=True))
            rows += [
                Option(Content.assemble((f"  {plain(c.name):<{width - 1}} ", "bold"), plain(c.detail))) for c in members
            ]
        options = self.query_one(OptionList)
        options.set_options(rows)
        options.highlighted = 1 if choices else None

    def _accept(self, at: int | None) -> None:
        if self.is_active and at is not None and (choice := self._rows[at]):
            self.dismiss(choice)

    def action_highlight(self, places: int) -> None:
        options, rows = self.query_one(OptionList), [at for at, choice in enumerate(self._rows) if choice]
        if options.highlighted in rows:
            options.highlighted = rows[(rows.index(options.highlighted) + places) % len(rows)]
            if options.highlighted == rows[0]:
                options.scroll_home(animate=False)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.is_active:
            self._list(event.value)

    def on_input_submitted(self) -> None:
        self._accept(self.query_one(OptionList).highlighted)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._accept(event.option_index)
