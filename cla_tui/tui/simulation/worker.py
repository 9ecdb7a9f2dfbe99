"""The one thread that touches the simulation. Commands queue; snapshots do not."""

import queue
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Protocol, TypeVar

from cla_tui.core.errors import InputError, plain
from cla_tui.runs.storage.autosave import Entry
from cla_tui.runs.storage.saved import SavedRun
from cla_tui.tui.simulation.background import Background
from cla_tui.tui.simulation.open_runs import grouped, tabs_of
from cla_tui.tui.simulation.run_controller import RunController
from cla_tui.tui.simulation.snapshot import RunState, Snapshot
from cla_tui.tui.simulation.snapshot_builder import SnapshotBuilder

Result = TypeVar("Result")
Order = Callable[[RunController], object]


class Listener(Protocol):
    """Called from other threads."""

    def has_news(self) -> None: ...

    def tell(self, text: str, *, is_error: bool = False) -> None: ...

    def cannot_start(self, error: Exception) -> None: ...


class Worker:
    def __init__(
        self, entries: Sequence[Entry], opener: Callable[[str], SavedRun], *, paused: bool, listener: Listener
    ) -> None:
        """`opener` opens a preset or a file."""
        role, first = next(grouped(entries))
        runs = tuple(
            RunState(saved.recipe, saved.recipe.params_after(saved.recipe.until(saved.step)), saved.step)
            for saved in first.runs
        )
        tabs = tabs_of({role.slot: runs[-1].recipe.name})
        self.latest = Snapshot(runs, runs[-1].step, paused, tabs, role.slot, activity="Loading...")
        self.is_compiling = False
        self.outlines: list[Entry] = []  # enough to resume from, should this thread be busy at exit
        self.crashes: list[str] = []
        self.commands_sent = 0
        self._entries, self._opener, self._listener = entries, opener, listener
        self._queue: queue.SimpleQueue[tuple[Order, bool] | None] = queue.SimpleQueue()
        self._background = Background(lambda: self._chore(self._on_background), self.report)
        self._builder = SnapshotBuilder(self._background)
        self._commands_done = 0
        self._frame_wanted, self._frame_is_stale, self._chart_is_stale, self._has_answer = False, True, True, False

    def start(self) -> None:
        threading.Thread(target=self._run, name="simulation", daemon=True).start()

    def stop(self) -> None:
        self._queue.put(None)

    def send(self, command: Order) -> None:
        """If it returns text, the user is told."""
        self.commands_sent += 1
        self._queue.put((command, True))

    def ask(self, question: Callable[[RunController], Result]) -> "Future[Result]":
        answer: Future[Result] = Future()

        def reply(controller: RunController) -> None:
            try:
                answer.set_result(question(controller))
            except Exception as error:
                answer.set_exception(error)

        self._chore(reply)
        return answer

    def want_frame(self) -> None:
        """The next change will come with pictures."""
        self._chore(lambda controller: setattr(self, "_frame_wanted", True))

    def report(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._listener.tell(str(error), is_error=True)
        else:
            self.crashes.append("".join(traceback.format_exception(error)))
            self._listener.tell(f"Internal error: {type(error).__name__}: {plain(error)}", is_error=True)

    def _chore(self, command: Order) -> None:
        self._queue.put((command, False))

    def _on_background(self, controller: RunController) -> None:
        self._frame_is_stale = self._chart_is_stale = True

    def _on_compile(self, is_compiling: bool) -> None:
        if is_compiling != self.is_compiling:
            self.is_compiling = is_compiling
            self._listener.has_news()

    def _run(self) -> None:
        try:
            from cla_tui.kernels.compiler import reporting_compilation

            with reporting_compilation(self._on_compile):
                self._serve(RunController(self._entries, self._opener, paused=self.latest.paused))
        except Exception as error:
            self._listener.cannot_start(error)
        self._background.stop()

    def _serve(self, controller: RunController) -> None:
        self._entries = ()
        for complaint in controller.open_runs.complaints:
            self.report(complaint)
        wait: float | None = 0
        while self._obey(controller, wait):
            try:
                controller.session.looks_back = controller.camera.cursor is not None
                self._publish(controller)
                changed, wait = controller.session.work(controller.paused)
                self._frame_is_stale |= changed
            except Exception as error:
                self._halt(controller, error)
                wait = None

    def _obey(self, controller: RunController, wait: float | None) -> bool:
        """Carry out the commands that have come, waiting so long for the first. False means stop."""
        while True:
            try:
                entry = self._queue.get(timeout=wait)
            except queue.Empty:
                return True
            if entry is None:
                return False
            (command, is_users), wait = entry, 0
            try:
                if isinstance(message := command(controller), str) and message:
                    self._listener.tell(message)
            except Exception as error:
                self.report(error)
            if is_users:
                self._commands_done += 1
                self._has_answer = self._frame_is_stale = self._chart_is_stale = True

    def _publish(self, controller: RunController) -> None:
        """A key is answered at once, with or without pictures."""
        if self._frame_wanted and not (controller.paused or controller.session.edited.view.is_playback):
            self._frame_is_stale |= controller.session.play_frame()
        with_frame = self._frame_wanted and self._frame_is_stale
        if with_frame or self._has_answer:
            controller.session.catch_up()
            snapshot = self._builder.snapshot(controller, with_frame=with_frame, fresh_chart=self._chart_is_stale)
            self._hand_over(snapshot)
        if with_frame:
            self._frame_wanted = self._frame_is_stale = self._chart_is_stale = False
        self.outlines = controller.open_runs.entries(in_outline=True)

    def _hand_over(self, snapshot: Snapshot) -> None:
        self.latest, self._has_answer = replace(snapshot, commands_done=self._commands_done), False
        self._listener.has_news()

    def _halt(self, controller: RunController, error: Exception) -> None:
        controller.paused, controller.camera.cursor, self._frame_is_stale = True, None, False
        controller.session.stop_traveling()
        self.report(error)
        runs = tuple(RunState(run.recipe, run.model.params, run.step) for run in controller.session.runs)
        self._hand_over(
            replace(self.latest, runs=runs, step=runs[-1].step, paused=True, speed=0, activity="", inspected=None)
        )
