"""The one table of commands. It feeds the keys, the footer, the palette, the help and the docs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from cla_tui.tui.simulation.run_controller import RunController

if TYPE_CHECKING:
    from cla_tui.tui.actions import Actions

_KEY_NAMES = {
    **{".": "full_stop", "+": "plus,equals_sign", "-": "minus", "?": "question_mark"},
    **{"]": "right_square_bracket", "[": "left_square_bracket", "↑": "up", "↓": "down", "←": "left", "→": "right"},
}


@dataclass(frozen=True)
class Command:
    key: str  # as it is shown; empty if it is only in the palette
    help: str
    run: Callable[["Actions"], object]  # it may give something to await
    is_global: bool = False  # it works in dialogs too
    is_listed: bool = True

    @property
    def binding(self) -> str:
        """A capital that has no command of its own does the same, so Caps Lock disables nothing."""
        is_free = len(self.key) == 1 and self.key.islower() and self.key.upper() not in BY_KEY
        return f"{self.key},{self.key.upper()}" if is_free else _KEY_NAMES.get(self.key, self.key)


def _order(order: Callable[[RunController], object], *, pauses: bool = False) -> Callable[["Actions"], None]:
    return lambda actions: actions.send(order, pauses=pauses)


def _tab(number: int, help: str) -> Command:
    return Command(str(number), help, _order(lambda runs: runs.switch_to_tab(number)), is_listed=number < 5)


GROUPS = {
    "Time": (
        Command("space", "Pause or resume", lambda actions: actions.toggle_pause()),
        Command("n", "One step, or the next case", _order(RunController.step, pauses=True)),
        Command(".", "Part of a step, or one tick", _order(RunController.step_partly, pauses=True)),
        Command("b", "One step back", _order(lambda runs: runs.back(1), pauses=True)),
        Command("B", "100 steps back", _order(lambda runs: runs.back(100), pauses=True)),
        Command("", "Jump to a step", lambda actions: actions.jump()),
        Command("+", "Faster", _order(lambda runs: runs.nudge("speed", 1))),
        Command("-", "Slower", _order(lambda runs: runs.nudge("speed", -1))),
    ),
    "Runs": (
        Command("p", "Pick a preset, run or file", lambda actions: actions.pick()),
        *(_tab(number, f"Show {name}") for number, name in enumerate(("consensus", "density", "sync"), 1)),
        *(_tab(number, "Show another run, up to 9") for number in range(4, 10)),
        Command("v", "Compare two runs, or stop", _order(RunController.toggle_split)),
        Command("r", "Restart", _order(RunController.restart)),
        Command("R", "Restart with a new seed", _order(RunController.reseed)),
        Command("u", "Undo a restart, load or edit", _order(lambda runs: runs.open_runs.undo())),
        Command("U", "Redo that", _order(lambda runs: runs.open_runs.redo())),
    ),
    "Parameters": (
        Command("↑", "Previous parameter", lambda actions: actions.select(-1)),
        Command("↓", "Next parameter", lambda actions: actions.select(1)),
        Command("←", "Lower the parameter", lambda actions: actions.nudge(-1)),
        Command("→", "Raise the parameter", lambda actions: actions.nudge(1)),
        Command("enter", "Type the parameter", lambda actions: actions.type_value()),
    ),
    "Looking": (
        Command("tab", "Next panel, in view or not", lambda actions: actions.next_panel()),
        Command("z", "Maximize the panel, or stop", lambda actions: actions.maximize()),
        Command("]", "Zoom in", _order(lambda runs: runs.zoom(1))),
        Command("[", "Zoom out", _order(lambda runs: runs.zoom(-1))),
        Command("f", "Fit the whole picture", _order(lambda runs: runs.camera.fit())),
        Command("h", "Pan or move left", _order(lambda runs: runs.move(-1, 0))),
        Command("j", "Pan or move down", _order(lambda runs: runs.move(0, 1))),
        Command("k", "Pan or move up", _order(lambda runs: runs.move(0, -1))),
        Command("l", "Pan or move right", _order(lambda runs: runs.move(1, 0))),
        Command("d", "Show the particles, or stop", _order(RunController.toggle_particles)),
        Command("a", "Band of the next 100 seeds", _order(RunController.toggle_band)),
    ),
    "Cells": (
        Command("i", "Inspect a cell", _order(RunController.toggle_inspector)),
        Command("x", "Paint the inspected cell", lambda actions: actions.paint()),
        Command("c", "Choose what to paint", lambda actions: actions.choose_brush()),
        Command("w", "Change the brush's width", _order(RunController.next_brush_size)),
        Command("g", "Move the goal to the cell", _order(RunController.move_point)),
        Command("escape", "Leave the inspector", _order(RunController.leave)),
        Command("t", "Test a start of your own", lambda actions: actions.try_start()),
    ),
    "The app": (
        Command("?", "How it works, and the keys", lambda actions: actions.help()),
        Command("s", "Save the run", lambda actions: actions.save()),
        Command("e", "Export", lambda actions: actions.export()),
        Command("ctrl+p", "Command palette", lambda actions: actions.palette()),
        Command(
            "ctrl+z", "Suspend to the shell", lambda actions: actions.app.run_action("suspend_process"), is_global=True
        ),
        Command("q", "Quit", lambda actions: actions.app.action_quit()),
        Command("ctrl+c", "Quit from anywhere", lambda actions: actions.app.action_quit(), is_global=True),
    ),
}
COMMANDS = tuple(command for group in GROUPS.values() for command in group)
BY_KEY = {command.key: command for command in COMMANDS if command.key}
