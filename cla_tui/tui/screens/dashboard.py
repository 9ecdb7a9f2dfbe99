"""The main screen's keys."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from textual.binding import Binding, BindingType

from cla_tui.core.parameters import STEPS, spelled
from cla_tui.render.colors import TerminalAbilities
from cla_tui.runs.presets import preset_names, preset_values
from cla_tui.tui.commands import COMMANDS
from cla_tui.tui.file_writer import Export, FileWriter, exports_of, free_name
from cla_tui.tui.panels.parameters import describe, keys_of
from cla_tui.tui.screens.mouse import MouseStage
from cla_tui.tui.simulation.open_runs import slot_of
from cla_tui.tui.simulation.run_controller import RunController
from cla_tui.tui.simulation.worker import Command, Worker
from cla_tui.tui.terminal.frame_scheduler import FrameScheduler


class Dashboard(MouseStage):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(command.binding, command.action, priority=True)
        for command in COMMANDS
        if command.key and not command.is_global
    ]

    def __init__(self, worker: Worker, pacer: FrameScheduler, look: TerminalAbilities, keeper: FileWriter) -> None:
        super().__init__(worker, pacer, look)
        self._keeper = keeper

    async def _open(self, dialog: Any, then: Callable[[Any], Any] | None = None) -> None:
        await self.app.push_screen(dialog, lambda result: then(result) if then and result is not None else None)

    async def _ask(self, question: str, default: str, then: Callable[[str], Any]) -> None:
        from cla_tui.tui.screens.dialogs import Prompt

        await self._open(Prompt(question, default), then)

    async def _ask_desk(self, question: str, default: str, command: Callable[[RunController, str], object]) -> None:
        await self._ask(question, default, lambda text: self.worker.send(lambda desk: command(desk, text)))

    async def _choose(self, question: str, options: list[str], then: Callable[[int], Any]) -> None:
        from cla_tui.tui.screens.dialogs import Menu

        await self._open(Menu(question, options), then)

    async def _ask_path(self, ending: str, then: Callable[[Path], None]) -> None:
        async def confirm(text: str) -> None:
            if not text.strip("."):
                return
            path = Path(os.path.expanduser(text))  # noqa: PTH111 (it never raises)
            if path.suffix.lower() != (suffix := Path("name" + ending).suffix) and (
                suffix != ".png" or not path.suffix
            ):
                path = Path(f"{path}{suffix}")
            if os.path.lexists(path):
                await self._choose(f"{path} exists.", ["Keep it", "Replace it"], lambda at: then(path) if at else None)
            else:
                then(path)

        snapshot = self.snapshot
        stem = f"{slot_of(snapshot.recipe)}-seed{snapshot.params.seed}"
        await self._ask("Write to which file?", str(free_name(stem, ending)), confirm)

    def _pausing(self, command: Command) -> None:
        self.worker.send(command)
        self.expect(paused=True)

    def action_pause(self) -> None:
        paused = not self.is_paused
        self.worker.send(lambda desk: desk.pause(paused))
        self.expect(paused=paused)

    def action_step(self) -> None:
        self._pausing(RunController.step)

    def action_step_partly(self) -> None:
        self._pausing(RunController.step_partly)

    def action_back(self, steps: int) -> None:
        self._pausing(lambda desk: desk.back(steps))

    def action_go_to(self, step: int) -> None:
        self._pausing(lambda desk: desk.go_to(step))

    async def action_palette(self) -> None:
        from cla_tui.tui.screens.command_palette import CommandPalette

        await self._open(CommandPalette(), lambda action: self.app.run_action(action, self))

    async def action_jump(self) -> None:
        question = f"Jump to which {self.snapshot.recipe.model.step_name.lower()}?"
        await self._ask_desk(
            question, str(self.snapshot.step), lambda desk, text: desk.go_to(STEPS.check("step", text))
        )

    def action_desk(self, method: str) -> None:
        """A command that the desk carries out as it is."""
        self.worker.send(getattr(RunController, method))

    def action_switch(self, problem: str) -> None:
        self.worker.send(lambda desk: desk.switch(problem))

    def action_pace(self, direction: int) -> None:
        self.worker.send(lambda desk: desk.nudge("speed", direction))

    def action_zoom(self, direction: int) -> None:
        self.worker.send(lambda desk: desk.zoom(direction))

    def action_move(self, dx: int, dy: int) -> None:
        self.worker.send(lambda desk: desk.move(dx, dy))

    def action_select(self, direction: int) -> None:
        keys = keys_of(self.snapshot.recipe)
        at = keys.index(self.controls.parameter) if self.controls.parameter in keys else 0
        self.action_pick_parameter(keys[(at + direction) % len(keys)])

    def action_pick_parameter(self, key: str) -> None:
        self.controls.parameter = key
        self.tell(describe(self.snapshot.recipe, key))

    def action_nudge(self, direction: int) -> None:
        key = self.controls.parameter
        self.worker.send(lambda desk: desk.nudge(key, direction))

    async def action_type_value(self) -> None:
        self.draw()  # the model may have changed since the parameter was chosen
        recipe, key = self.snapshot.recipe, self.controls.parameter
        question = f"{describe(recipe, key)} Use {recipe.declarations[key].domain.allowed}."
        await self._ask_desk(
            question, spelled(getattr(self.snapshot.params, key)), lambda desk, text: desk.set(key, text)
        )

    def action_next_panel(self) -> None:
        self.action_pick_panel((self.controls.active + 1) % 4)

    def action_pick_panel(self, number: int) -> None:
        self.controls.active = number
        self.draw()

    def action_maximize(self) -> None:
        self.controls.maximized = not self.controls.maximized
        self.draw()

    async def action_paint(self) -> None:
        if self.snapshot.inspection and not self.snapshot.brush:
            await self.action_choose_brush()
        else:
            self.worker.send(RunController.paint)

    async def action_choose_brush(self) -> None:
        if self.snapshot.inspection and not self.snapshot.brushes:
            await self._ask_desk("Paint which rule? Give its Wolfram number.", "", RunController.paint)
        else:
            self.worker.send(RunController.next_brush)

    async def action_try_start(self) -> None:
        if cells := getattr(self.snapshot.params, "cells", None):
            await self._ask_desk(
                f"Type or paste {cells} bits, or a density such as 0.4 or 40%.", "", RunController.try_start
            )
        else:
            self.worker.send(lambda desk: desk.try_start(""))

    async def action_help(self) -> None:
        from cla_tui.tui.screens.help import Help

        await self._open(Help(self.snapshot.view.lesson(self.snapshot.params)))

    async def action_pick(self) -> None:
        from cla_tui.evolving.notation import named_rules

        presets, automata = preset_names(), list(named_rules())
        options = [f"{name:<15}{preset_values(name)['description']}" for name in presets] + ["Open a file..."]
        options += [f"{name:<15}Watch the automaton by {named_rules()[name]['by']}" for name in automata]

        async def load(at: int) -> None:
            if at < len(presets):
                self.worker.send(lambda desk: desk.load(presets[at]))
            elif at > len(presets):
                self.worker.send(lambda desk: desk.watch(automata[at - len(presets) - 1]))
            else:
                await self._ask_desk("Open which .toml, .npz or .py file?", "", RunController.load)

        await self._choose("Load which preset?", options, load)

    async def action_save(self) -> None:
        await self._ask_path(".npz", self._keeper.save)

    async def action_export(self) -> None:
        choices = exports_of(self.snapshot.recipe)

        async def export(choice: Export) -> None:
            await self._ask_path(choice.ending, lambda path: self._keeper.export(choice, path))

        await self._choose("Export what?", [choice.label for choice in choices], lambda at: export(choices[at]))
