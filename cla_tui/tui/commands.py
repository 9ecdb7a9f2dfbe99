"""The one table of commands. It feeds the keys, the footer, the palette, the help and the docs."""

from dataclasses import dataclass

_KEY_NAMES = {
    **{".": "full_stop", "+": "plus,equals_sign", "-": "minus", "?": "question_mark"},
    **{"]": "right_square_bracket", "[": "left_square_bracket", "↑": "up", "↓": "down", "←": "left", "→": "right"},
}


@dataclass(frozen=True)
class Command:
    key: str  # as it is shown; empty if it is only in the palette
    action: str
    help: str
    hint: str = ""  # in the footer
    is_global: bool = False  # the app binds it, so it works in dialogs too

    @property
    def binding(self) -> str:
        """A capital that has no command of its own does the same, so Caps Lock disables nothing."""
        is_free = len(self.key) == 1 and self.key.islower() and all(c.key != self.key.upper() for c in COMMANDS)
        return f"{self.key},{self.key.upper()}" if is_free else _KEY_NAMES.get(self.key, self.key)


COMMANDS = (
    Command("space", "pause", "Pause or resume", "pause"),
    Command("n", "step", "One step", "step"),
    Command("?", "help", "Keys, and how it all works", "help"),
    Command("q", "app.quit", "Quit", "quit"),
    Command("p", "pick", "Pick a preset or a file", "presets"),
    Command("1", "switch('consensus')", "Show consensus"),
    Command("2", "switch('density')", "Show density", "density"),
    Command("3", "switch('sync')", "Show sync", "sync"),
    Command("i", "desk('toggle_inspector')", "Inspect and paint a cell", "inspect"),
    Command("+", "pace(1)", "Faster", "faster"),
    Command("-", "pace(-1)", "Slower", "slower"),
    Command(".", "step_partly", "Part of a step, or one tick"),
    Command("b", "back(1)", "One step back", "back"),
    Command("B", "back(100)", "100 steps back"),
    Command("", "jump", "Jump to a step"),
    Command("r", "desk('restart')", "Restart", "restart"),
    Command("R", "desk('reseed')", "Restart with a new seed"),
    Command("u", "desk('undo')", "Undo a restart, load, paint"),
    Command("U", "desk('redo')", "Redo that"),
    Command("↑", "select(-1)", "Previous parameter"),
    Command("↓", "select(1)", "Next parameter"),
    Command("←", "nudge(-1)", "Lower the parameter"),
    Command("→", "nudge(1)", "Raise the parameter"),
    Command("enter", "type_value", "Type the parameter"),
    Command("tab", "next_panel", "Next panel"),
    Command("z", "maximize", "Maximize the panel, or stop", "maximize"),
    Command("]", "zoom(1)", "Zoom in"),
    Command("[", "zoom(-1)", "Zoom out"),
    Command("f", "desk('fit')", "Fit the whole picture"),
    Command("h", "move(-1, 0)", "Pan or move left"),
    Command("j", "move(0, 1)", "Pan or move down"),
    Command("k", "move(0, -1)", "Pan or move up"),
    Command("l", "move(1, 0)", "Pan or move right"),
    Command("x", "paint", "Paint the inspected cell"),
    Command("c", "choose_brush", "Choose what to paint"),
    Command("w", "desk('next_brush_size')", "Change the brush's width"),
    Command("g", "desk('move_goal')", "Move the goal to the cell"),
    Command("escape", "desk('leave')", "Leave the inspector"),
    Command("t", "try_start", "Test a start of your own"),
    Command("a", "desk('toggle_band')", "Band of many seeds", "typical?"),
    Command("s", "save", "Save the run", "save"),
    Command("e", "export", "Export", "export"),
    Command("ctrl+p", "palette", "Command palette", "commands"),
    Command("ctrl+z", "app.suspend_process", "Suspend to the shell", is_global=True),
    Command("ctrl+c", "app.quit", "Quit from anywhere", is_global=True),
)

INSPECTING_HINTS = (
    ("hjkl", "move"),
    ("x", "paint"),
    ("c", "choose"),
    ("w", "width"),
    ("n", "step"),
    ("escape", "leave"),
)
