"""Writes the app's files on threads of their own: autosaves, saved runs and exports."""

import shlex
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from cla_tui import exports
from cla_tui.core.abilities import ImageAnswer, Testable
from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import discard_drafts
from cla_tui.core.parameters import spelled
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.reproducing import as_arguments, as_command
from cla_tui.runs.run import Run
from cla_tui.runs.storage import autosave
from cla_tui.runs.storage.saved import SavedRun, write_saved
from cla_tui.tui.simulation.snapshot import Snapshot
from cla_tui.tui.simulation.worker import Listener, Worker
from cla_tui.tui.versus import SHARED

AUTOSAVE_SECONDS = 60
_AUTOSAVE = "the autosave"
_SLOW_DISK_SECONDS = 5
_PATIENCE = 0.3  # with a worker that is busy at exit


@dataclass(frozen=True)
class Export:
    label: str
    ending: str
    write: Callable[[Path, Run], None]


def exports_of(recipe: Recipe) -> list[Export]:
    model = recipe.model
    answer = (
        "Rules, as text"
        if issubclass(model, Testable)
        else "Answer, as an image"
        if issubclass(model, ImageAnswer)
        else "Answer, as text"
    )
    return [
        Export("Panels, as PNG", "-panels.png", exports.write_panels),
        Export("Figure with labels, as PNG, SVG or PDF", "-figure.png", exports.write_figure),
        Export("GIF of the run so far", ".gif", exports.write_recording),
        Export("History, as CSV", ".csv", exports.write_history),
        Export(answer, ".png" if issubclass(model, ImageAnswer) else ".txt", exports.write_answer),
        Export("Settings, as a preset", ".toml", exports.write_preset),
    ]


def free_name(stem: str, ending: str) -> Path:
    names = (Path(f"{stem}{f'-{number}' * (number > 1)}{ending}") for number in range(1, 1 << 30))
    return next(name for name in names if not name.exists())


def _opening(path: Path, recipe: Recipe) -> list[str]:
    problem = recipe.params.problem
    return [str(path), "--set", f"problem={problem}"] if "problem" in recipe.files else [str(path)]


def _repeating(snapshot: Snapshot) -> str:
    first, run = snapshot.runs[0], snapshot.edited
    words = ["cla-tui", *as_arguments(first.recipe, with_steps=True)]
    one, other = (each.recipe.values(each.params) for each in (first, run))
    changes = [f"{key}={spelled(value)}" for key, value in other.items() if value != one.get(key) and key not in SHARED]
    words += [word for change in changes for word in ("--versus", change)]
    purpose = "repeat this run"
    if first.recipe.log or run.recipe.log:
        purpose = "compare these from the start" if changes else "repeat this run, without your changes in mid-run"
    return f"To {purpose}: {plain(shlex.join(words))}"


class FileWriter:
    def __init__(self, worker: Worker, listener: Listener, resumed: Sequence[autosave.File]) -> None:
        self._worker, self._listener = worker, listener
        self._autosave, self._autosaving = autosave.Autosave(resumed), threading.Lock()
        self.owner = self._autosave.owner
        self._threads: dict[threading.Thread, str] = {}
        self.farewells: list[str] = []  # to print once the terminal is restored

    def _in_background(self, what: str, work: Callable[[], object]) -> None:
        def run() -> None:
            try:
                if isinstance(message := work(), str):
                    self._listener.tell(message)
            except Exception as error:
                self._worker.report(error)

        thread = threading.Thread(target=run, daemon=True)
        self._threads = {other: its for other, its in self._threads.items() if other.is_alive()} | {thread: what}
        thread.start()

    def _write_autosave(
        self, patience: float, *, is_cut_off: bool = False, before: autosave.File | None = None
    ) -> list[autosave.Entry]:
        try:
            entries = self._worker.ask(lambda controller: controller.open_runs.entries()).result(patience)
        except TimeoutError:
            entries = self._worker.outlines
        with self._autosaving:
            try:
                self._autosave.write(entries, is_cut_off=is_cut_off, before=before)
            except InputError as error:
                raise InputError(f"Autosave failed. {error}") from None
        return entries

    def autosave(self) -> None:
        self._in_background(_AUTOSAVE, lambda: self._write_autosave(AUTOSAVE_SECONDS / 2))

    def begin_last_autosave(self, *, is_cut_off: bool, was_a_glance: bool) -> None:
        """A glance at the app must not take the place of a run that was cut off."""

        def work() -> None:
            waiting = autosave.cut_off() if was_a_glance else None
            try:
                entries = self._write_autosave(_PATIENCE, is_cut_off=is_cut_off, before=waiting)
            except InputError as error:
                self.farewells.append(str(error))
                return
            own = next((entry.saved.recipe.params.problem for entry in entries if entry.role.slot == "own"), "")
            if waiting:
                self.farewells.append(f"To go on with the run that was cut off: {autosave.resume_command()}")
            elif entries:
                self.farewells.append(f"To go on from here: {autosave.resume_command(own)}")

        self.farewells.append(_repeating(self._worker.latest))
        self._in_background(_AUTOSAVE, work)

    def unfinished(self) -> list[str]:
        """The files that the user asked for and that are still being written."""
        return [what for thread, what in self._threads.items() if thread.is_alive() and what != _AUTOSAVE]

    def finish(self, deadline: float) -> None:
        for thread, what in self._threads.items():
            thread.join(_SLOW_DISK_SECONDS if what == _AUTOSAVE else max(deadline - time.monotonic(), 0))
            if thread.is_alive():
                self.farewells.append(f"Quit before {what} was written.")
        discard_drafts()

    def _with_run(self, path: Path, work: Callable[[SavedRun], str]) -> None:
        saved = self._worker.ask(lambda controller: controller.session.parked(any_size=True).runs[-1])
        self._listener.tell(f"Writing {path}...")
        self._in_background(plain(path), lambda: work(saved.result()))

    def save(self, path: Path) -> None:
        def work(saved: SavedRun) -> str:
            write_saved(path, saved)
            return f"Saved. To open it: {shlex.join(['cla-tui', *_opening(path, saved.recipe)])}"

        self._with_run(path, work)

    def export(self, export: Export, path: Path) -> None:
        def work(saved: SavedRun) -> str:
            export.write(path, Run(saved, whole_history=False))
            if not saved.recipe.until(saved.step):
                return f"Wrote {path}. To reproduce the run: {as_command(saved.recipe, saved.step)}"
            # No command can spell out edits, so the recipe goes beside the export.
            write_saved(beside := free_name(str(path.with_suffix("")), ".npz"), SavedRun(saved.recipe, saved.step))
            command = shlex.join(["cla-tui", "run", *_opening(beside, saved.recipe), "--steps", "0"])
            return f"Wrote {path}, and your changes in mid-run to {beside}. To reproduce the run: {command}"

        self._with_run(path, work)
