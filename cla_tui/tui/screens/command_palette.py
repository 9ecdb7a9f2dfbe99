"""The command palette. Textual's own searches in the background, so a burst of keys can outrun it or crash it."""

import re
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Label, OptionList

from cla_tui.tui.commands import COMMANDS, Command


def matching(text: str) -> list[Command]:
    """A number alone is a step to jump to."""
    if re.fullmatch("[0-9]{1,12}", text.strip()):
        return [Command("", f"go_to({int(text)})", f"Jump to step {int(text)}")]
    words = text.lower().split()
    return [c for c in COMMANDS if c.action != "palette" and all(word in c.help.lower() for word in words)]


class CommandPalette(ModalScreen[str]):
    """Its result is an action."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+p", "dismiss"),
        Binding("up", "highlight(-1)"),
        Binding("down", "highlight(1)"),
    ]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog menu"):
            yield Input(placeholder="Search for a command, or type a step to jump to", compact=True)
            yield OptionList(compact=True)
            yield Label("↑↓ chooses, enter accepts, escape cancels", classes="hint")

    def on_mount(self) -> None:
        field = self.query_one(Input)
        field.cursor_blink = self.query_one(OptionList).can_focus = False
        self.set_focus(field)
        self._list("")

    def _list(self, text: str) -> None:
        self._commands, options = matching(text), self.query_one(OptionList)
        options.set_options(Content(f"{command.help:<34}{command.key}") for command in self._commands)
        options.highlighted = 0

    def _accept(self, at: int | None) -> None:
        if self.is_active and at is not None:
            self.dismiss(self._commands[at].action)

    def action_highlight(self, direction: int) -> None:
        options = self.query_one(OptionList)
        options.highlighted = ((options.highlighted or 0) + direction) % max(len(self._commands), 1)

    def on_input_changed(self, event: Input.Changed) -> None:
        if self.is_active:
            self._list(event.value)

    def on_input_submitted(self) -> None:
        self._accept(self.query_one(OptionList).highlighted)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self._accept(event.option_index)
