"""Asking the user for a line of text, or for one of several things."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.events import Key, Paste
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList

from cla_tui.core.errors import plain


class _OneLine(Input):
    def on_paste(self, event: Paste) -> None:
        event.text = plain(" ".join(event.text.split()))  # Input would drop all but the first line


class Prompt(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, question: str, default: str = "") -> None:
        super().__init__()
        self._question, self._default = question, default

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog prompt"):
            yield Label(Content(plain(self._question)))
            yield _OneLine(plain(self._default), compact=True)
            yield Label("enter accepts, escape cancels", classes="hint")

    def on_mount(self) -> None:
        field = self.query_one(Input)
        field.cursor_blink = False
        self.set_focus(field)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if self.is_active:
            self.dismiss(event.value.strip())


class Menu(ModalScreen[int]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss"), Binding("q", "app.quit")]

    def __init__(self, question: str, options: Sequence[str]) -> None:
        super().__init__()
        self._question, self._options = question, options

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog menu"):
            yield Label(Content(plain(self._question)))
            yield OptionList(*(Content(plain(option)) for option in self._options), compact=True)
            yield Label("↑↓ or a first letter chooses, enter accepts, escape cancels", classes="hint")

    def on_mount(self) -> None:
        self.set_focus(self.query_one(OptionList))

    def on_key(self, event: Key) -> None:
        options = self.query_one(OptionList)
        count, after = len(self._options), (options.highlighted or 0) + 1
        matches = (
            at % count for at in range(after, after + count) if self._options[at % count][0].lower() == event.character
        )
        options.highlighted = next(matches, options.highlighted)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if self.is_active:
            self.dismiss(event.option_index)
