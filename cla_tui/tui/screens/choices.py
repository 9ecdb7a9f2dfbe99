"""What the pickers offer: presets, earlier runs and automata, or commands."""

import re
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from cla_tui.evolving.notation import named_rules
from cla_tui.registry import PROBLEMS
from cla_tui.runs.presets import preset_names, preset_values
from cla_tui.runs.storage import autosave
from cla_tui.tui.commands import GROUPS
from cla_tui.tui.screens.picker import Choice
from cla_tui.tui.simulation.open_runs import FIRST_TABS
from cla_tui.tui.simulation.run_controller import RunController

if TYPE_CHECKING:
    from cla_tui.tui.actions import Actions

_LATEST_RUNS = 3  # are listed near the top
_EARLIER = "Earlier runs", "More earlier runs"


def _sending(order: Callable[[RunController, str], object], argument: str) -> Callable[["Actions"], None]:
    return lambda actions: actions.send(lambda runs: order(runs, argument))


def _preset(name: str) -> Choice:
    values = preset_values(name)
    family = f"{PROBLEMS[values['problem']].partition('.')[0].capitalize()} automata"  # by its package
    return Choice(
        "Start here" if name in FIRST_TABS else family, name, values["description"], _sending(RunController.load, name)
    )


def _earlier_runs(owner: str) -> Iterator[Choice]:
    files = (file for file in autosave.files() if file.owner != owner)
    summaries = ((file, its) for file in files if (its := autosave.summary(file.path)) and its.step)
    for rank, (file, its) in enumerate(summaries):
        detail = f"step {its.step:,}, {time.strftime('%Y-%m-%d %H:%M', time.localtime(file.written))}"
        run = _sending(RunController.load, str(file.path))
        if file.role.slot == "own":
            run = _sending(
                lambda runs, command: f"That run needs its code. Quit, and type: {command}",
                autosave.resume_command(its.problem),
            )
        yield Choice(_EARLIER[rank >= _LATEST_RUNS], its.name, detail, run)


def sources(owner: str) -> list[Choice]:
    """`owner` is this app's name among the autosaves."""
    presets, earlier = list(map(_preset, preset_names())), list(_earlier_runs(owner))
    question = "Open which file? A preset, a saved run, a .py problem, a graph, a map or an image."
    opening = Choice(
        "Start here",
        "open",
        "Open a file of your own...",
        lambda actions: actions.ask_for(question, RunController.load),
    )
    first = [choice for choice in presets if choice.name in FIRST_TABS]
    others = sorted((choice for choice in presets if choice not in first), key=lambda c: c.group, reverse=True)
    automata = [
        Choice("Watch an automaton", name, f"By {its['by']}", _sending(RunController.watch, name))
        for name, its in named_rules().items()
    ]
    return [*first, opening, *earlier[:_LATEST_RUNS], *others, *automata, *earlier[_LATEST_RUNS:]]


def matching_sources(choices: list[Choice], text: str) -> list[Choice]:
    """Those whose name begins so come first, with the rest of their group. A preset goes before runs of it."""
    words = text.lower().split()
    found = [c for c in choices if all(word in f"{c.name} {c.detail} {c.group}".lower() for word in words)]

    def misfit(choice: Choice) -> int:
        return (choice.name.lower() != words[0]) + (not choice.name.lower().startswith(words[0])) if words else 0

    by_fit = sorted(found, key=lambda choice: (bool(words) and choice.group in _EARLIER, misfit(choice)))
    groups = list(dict.fromkeys(choice.group for choice in by_fit))
    return sorted(found, key=lambda choice: (groups.index(choice.group), misfit(choice)))


def matching_commands(text: str) -> list[Choice]:
    """A number alone is a step to jump to."""
    if re.fullmatch("[0-9]{1,12}", text.strip()):
        step = int(text)
        return [
            Choice(
                "Time",
                "",
                f"Jump to step {step}",
                lambda actions: actions.send(lambda runs: runs.go_to(step), pauses=True),
            )
        ]
    return [
        Choice(group, command.key, command.help, command.run)
        for group, commands in GROUPS.items()
        for command in commands
        if command.is_listed
        and command.key != "ctrl+p"
        and all(word in command.help.lower() for word in text.lower().split())
    ]
