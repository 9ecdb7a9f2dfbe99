"""What the commands do on the screen's side: choosing things, and asking before an order goes to the worker."""

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from textual.app import App
from textual.screen import Screen

from cla_tui.core.parameters import STEPS, spelled
from cla_tui.core.view import Playing
from cla_tui.tui.display import Display
from cla_tui.tui.file_writer import Export, FileWriter, exports_of, free_name
from cla_tui.tui.panels.composition import panel_names
from cla_tui.tui.panels.parameters import describe, has_help, keys_of, value_of
from cla_tui.tui.simulation.run_controller import RunController
from cla_tui.tui.simulation.worker import Order, Worker

if TYPE_CHECKING:
    from cla_tui.tui.screens.picker import Choice


class Actions:
    """Dialogs are imported when they are first opened, so that the first frame does not wait for them."""

    def __init__(self, app: App[None], worker: Worker, display: Display, writer: FileWriter) -> None:
        self.app: App[None] = app
        self._worker, self._display, self._writer = worker, display, writer
        self._controls = display.controls

    def send(self, order: Order, *, pauses: bool = False) -> None:
        self._worker.send(order)
        if pauses:
            self._display.expect(paused=True)

    async def _open(self, dialog: Screen[Any], then: Callable[[Any], Any] | None = None) -> None:
        await self.app.push_screen(dialog, lambda result: then(result) if then and result is not None else None)

    async def _ask(self, question: str, default: str, then: Callable[[str], Any]) -> None:
        from cla_tui.tui.screens.dialogs import Prompt

        await self._open(Prompt(question, default), then)

    async def ask_for(self, question: str, order: Callable[[RunController, str], object], default: str = "") -> None:
        await self._ask(question, default, lambda text: self.send(lambda runs: order(runs, text)))

    async def _choose(self, question: str, options: list[str], then: Callable[[int], Any]) -> None:
        from cla_tui.tui.screens.dialogs import Menu

        await self._open(Menu(question, options), then)

    async def _pick(self, question: str, choices: Callable[[str], list["Choice"]]) -> None:
        from cla_tui.tui.screens.picker import Picker

        await self._open(Picker(question, choices), lambda choice: choice.run(self))

    async def _ask_path(self, ending: str, then: Callable[[Path], None]) -> None:
        async def confirm(text: str) -> None:
            if not text.strip("."):
                return
            path, suffix = Path(os.path.expanduser(text)), Path("name" + ending).suffix  # noqa: PTH111 (it never raises)
            if path.suffix.lower() != suffix and (suffix != ".png" or not path.suffix):
                path = Path(f"{path}{suffix}")
            if os.path.lexists(path):
                await self._choose(f"{path} exists.", ["Keep it", "Replace it"], lambda at: then(path) if at else None)
            else:
                then(path)

        run = self._display.snapshot.edited
        stem = re.sub(r"[^\w-]+", "-", run.recipe.name)[:40]
        await self._ask("Write to which file?", str(free_name(f"{stem}-seed{run.params.seed}", ending)), confirm)

    def toggle_pause(self) -> None:
        paused = not self._display.is_paused
        self.send(lambda runs: runs.pause(paused))
        self._display.expect(paused=paused)

    async def jump(self) -> None:
        snapshot = self._display.snapshot
        question = f"Jump to which {snapshot.edited.recipe.model.step_name.lower()}?"
        await self.ask_for(question, lambda runs, text: runs.go_to(STEPS.check("step", text)), str(snapshot.step))

    def select(self, direction: int) -> None:
        self._display.draw()  # the run may have changed since the parameter was chosen
        keys = keys_of(self._display.snapshot.edited)
        at = keys.index(self._controls.parameter) if self._controls.parameter in keys else 0
        self.pick_parameter(keys[(at + direction) % len(keys)])

    def pick_parameter(self, key: str) -> None:
        self._controls.parameter, run = key, self._display.snapshot.edited
        is_explained = has_help(self._display.composition.arrangement.parameters) or key not in keys_of(run)
        self._display.tell("" if is_explained else describe(run, key))

    def nudge(self, direction: int) -> None:
        key, is_in_view = self._controls.parameter, self._display.composition.arrangement.parameters is not None

        def order(runs: RunController) -> str:
            message = runs.nudge(key, direction)
            return message or ("" if is_in_view else f"{key} {value_of(runs.session.edited.model.params, key)}")

        self.send(order)

    async def type_value(self) -> None:
        self._display.draw()
        run, key = self._display.snapshot.edited, self._controls.parameter
        if key in run.recipe.declarations:
            question = f"{describe(run, key)} Use {run.recipe.declarations[key].domain.allowed}."
            await self.ask_for(question, lambda runs, text: runs.set(key, text), spelled(getattr(run.params, key)))

    def next_panel(self) -> None:
        names = panel_names(self._display.snapshot)
        self.pick_panel(
            names[(names.index(self._controls.active) + 1) % len(names) if self._controls.active in names else 0]
        )

    def pick_panel(self, name: str) -> None:
        self._controls.active = name
        self._display.draw()

    def maximize(self) -> None:
        self._controls.maximized = not self._controls.maximized
        self._display.draw()

    async def paint(self) -> None:
        if (inspected := self._display.snapshot.inspected) and inspected.can_paint and not inspected.brush:
            await self.choose_brush()
        else:
            self.send(RunController.paint)

    async def choose_brush(self) -> None:
        if (inspected := self._display.snapshot.inspected) and inspected.can_paint and not inspected.has_brushes:
            await self.ask_for("Paint which rule? Give its Wolfram number.", RunController.paint)
        else:
            self.send(RunController.next_brush)

    async def try_start(self) -> None:
        run = self._display.snapshot.edited
        if issubclass(view := run.view, Playing):
            await self.ask_for(view.start_question(run.params), RunController.try_start)
        else:
            self.send(lambda runs: runs.try_start(""))

    async def help(self) -> None:
        from cla_tui.tui.screens.help import Help

        run = self._display.snapshot.edited
        await self._open(Help(run.view.lesson(run.params)))

    async def pick(self) -> None:
        from cla_tui.tui.screens.choices import matching_sources, sources

        await self._pick(
            "Load which preset or run? Type to filter.", partial(matching_sources, sources(self._writer.owner))
        )

    async def palette(self) -> None:
        from cla_tui.tui.screens.choices import matching_commands

        await self._pick("Search for a command, or type a step to jump to.", matching_commands)

    async def save(self) -> None:
        await self._ask_path(".npz", self._writer.save)

    async def export(self) -> None:
        choices = exports_of(self._display.snapshot.edited.recipe)

        async def export(choice: Export) -> None:
            await self._ask_path(choice.ending, lambda path: self._writer.export(choice, path))

        await self._choose("Export what?", [choice.label for choice in choices], lambda at: export(choices[at]))
