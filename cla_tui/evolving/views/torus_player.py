"""Plays cases on a torus one after another, a frame a tick. Each ends with its verdict once it has settled."""

from collections.abc import Callable

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import space_time
from cla_tui.evolving.tasks.task import Cases, Task
from cla_tui.evolving.verdicts import settling_tick, verdict
from cla_tui.evolving.views.cases import CaseSource

_PAUSE_TICKS = 10  # to read a verdict in


class TorusPlayer:
    def __init__(self, task: Task, seed: int, shown: Callable[[], tuple[Array, int]]) -> None:
        """`shown` gives the tables at work and their generation."""
        self._task, self.source, self._shown = task, CaseSource(task, seed), shown
        self._begin(*self.source.drawn())

    def _begin(self, case: Cases, question: str) -> None:
        tables, self.generation = self._shown()
        self._case, self._tables, self._pause = case, tables.copy(), _PAUSE_TICKS
        self._recent = case.starts  # the last three frames, which tell whether it has settled
        self.start, self.question = case.starts[0], question
        self.tick, self.verdict = 0, ""

    @property
    def frame(self) -> Array:
        return self._recent[-1]

    def advance(self) -> None:
        if not self.verdict:
            self._play_tick()
        elif self._pause:
            self._pause -= 1
        else:
            self._begin(*self.source.drawn())

    def _play_tick(self) -> None:
        frame = space_time(self._tables, self.frame, 1, self._task.space.height)[1:]
        self._recent, self.tick = np.concatenate([self._recent[-2:], frame]), self.tick + 1
        if (settled := settling_tick(self._recent)) is not None:
            settled += self.tick + 1 - len(self._recent)
        if settled is not None or self.tick == self._task.ticks:
            self.verdict, _ = verdict(self._task, self._tables, self._case, settled)

    def finish_case(self) -> None:
        if self.verdict:
            self._begin(*self.source.drawn())
        while not self.verdict:
            self._play_tick()

    def replay(self) -> None:
        last_tick = self._task.ticks if self.verdict else self.tick
        self._begin(self._case, self.question)
        while self.tick < last_tick and not self.verdict:
            self._play_tick()

    def try_start(self, text: str) -> None:
        self._begin(*self.source.typed(text))
