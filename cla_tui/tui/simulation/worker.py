"""The one thread that touches the simulation. Commands queue; snapshots do not."""

import queue
import threading
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from cla_tui.core.errors import InputError, plain
from cla_tui.core.view import Playing
from cla_tui.runs.storage.saved import SavedRun
from cla_tui.tui.simulation.background import Background
from cla_tui.tui.simulation.run_controller import RunController
from cla_tui.tui.simulation.snapshot import Snapshot
from cla_tui.tui.simulation.snapshot_builder import SnapshotBuilder

Result = TypeVar("Result")
Command = Callable[[RunController], object]


class Listener(Protocol):
    """Called from other threads."""

    def has_news(self) -> None: ...

    def tell(self, text: str, *, is_error: bool = False) -> None: ...

    def cannot_start(self, error: Exception) -> None: ...


class Worker:
    def __init__(self, runs: Sequence[SavedRun], *, paused: bool, listener: Listener) -> None:
        recipe, step = runs[0].recipe, runs[0].step
        self.latest = Snapshot(recipe, recipe.params_after(recipe.until(step)), step, paused, activity="Loading...")
        self.is_compiling = False
        self.outlines: list[tuple[str, SavedRun]] = []  # enough to resume from, should this thread be busy at exit
        self.crashes: list[str] = []
        self.commands_sent = 0
        self._runs, self._listener = runs, listener
        self._queue: queue.SimpleQueue[tuple[Command, bool] | None] = queue.SimpleQueue()
        self._background = Background(lambda: self._chore(self._on_background), self.report)
        self._photographer = SnapshotBuilder(self._background)
        self._commands_done = 0
        self._frame_wanted, self._frame_is_stale, self._chart_is_stale, self._has_answer = False, True, True, False

    def start(self) -> None:
        threading.Thread(target=self._run, name="simulation", daemon=True).start()

    def stop(self) -> None:
        self._queue.put(None)

    def send(self, command: Command) -> None:
        """If it returns text, the user is told."""
        self.commands_sent += 1
        self._queue.put((command, True))

    def ask(self, question: Callable[[RunController], Result]) -> "Future[Result]":
        answer: Future[Result] = Future()

        def reply(desk: RunController) -> None:
            try:
                answer.set_result(question(desk))
            except Exception as error:
                answer.set_exception(error)

        self._chore(reply)
        return answer

    def want_frame(self) -> None:
        """The next change will come with pictures."""
        self._chore(lambda desk: setattr(self, "_frame_wanted", True))

    def report(self, error: Exception) -> None:
        if isinstance(error, InputError):
            self._listener.tell(str(error), is_error=True)
        else:
            self.crashes.append("".join(traceback.format_exception(error)))
            self._listener.tell(f"Internal error: {type(error).__name__}: {plain(error)}", is_error=True)

    def _chore(self, command: Command) -> None:
        self._queue.put((command, False))

    def _on_background(self, desk: RunController) -> None:
        self._frame_is_stale = self._chart_is_stale = True

    def _on_compile(self, is_compiling: bool) -> None:
        if is_compiling != self.is_compiling:
            self.is_compiling = is_compiling
            self._listener.has_news()

    def _run(self) -> None:
        try:
            from cla_tui.kernels.compiler import reporting_compilation

            with reporting_compilation(self._on_compile):
                self._serve(RunController(self._runs, paused=self.latest.paused))
        except Exception as error:
            self._listener.cannot_start(error)
        self._background.keep_only(set())

    def _serve(self, desk: RunController) -> None:
        self._runs = ()
        wait: float | None = 0
        while self._obey(desk, wait):
            try:
                desk.session.looks_back = desk.lens.cursor is not None
                self._publish(desk)
                changed, wait = desk.session.work(desk.paused)
                self._frame_is_stale |= changed
            except Exception as error:
                self._halt(desk, error)
                wait = None

    def _obey(self, desk: RunController, wait: float | None) -> bool:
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
                if isinstance(message := command(desk), str) and message:
                    self._listener.tell(message)
            except Exception as error:
                self.report(error)
            if is_users:
                self._commands_done += 1
                self._has_answer = self._frame_is_stale = self._chart_is_stale = True

    def _publish(self, desk: RunController) -> None:
        """A key is answered at once, with or without pictures."""
        if self._frame_wanted and not desk.paused and isinstance(view := desk.session.view, Playing):
            view.tick()
            self._frame_is_stale = True
        with_frame = self._frame_wanted and self._frame_is_stale
        if with_frame or self._has_answer:
            desk.session.catch_up()
            snapshot = self._photographer.snapshot(desk, with_frame=with_frame, fresh_chart=self._chart_is_stale)
            self._hand_over(snapshot)
        if with_frame:
            self._frame_wanted = self._frame_is_stale = self._chart_is_stale = False
        self.outlines = desk.open_runs(in_outline=True)

    def _hand_over(self, snapshot: Snapshot, **changes: Any) -> None:
        self.latest, self._has_answer = replace(snapshot, commands_done=self._commands_done, **changes), False
        self._listener.has_news()

    def _halt(self, desk: RunController, error: Exception) -> None:
        desk.paused, desk.lens.cursor, self._frame_is_stale = True, None, False
        desk.session.stop_traveling()
        self.report(error)
        session = desk.session
        self._hand_over(
            self.latest,
            recipe=session.recipe,
            params=session.model.params,
            step=session.step,
            paused=True,
            speed=0,
            activity="",
        )
