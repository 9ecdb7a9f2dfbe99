"""Plays cases on a ring one after another, a tick at a time. Each ends with its verdict once it has settled."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from cla_tui.core.panels import Case
from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import space_time
from cla_tui.evolving.tasks.task import Cases, Task
from cla_tui.evolving.verdicts import settling_tick, verdict
from cla_tui.evolving.views.cases import CaseSource

KEPT_TICKS = 512
_KEPT_CASES = 16
_TICKS_AT_ONCE = 64
_SETTLED_TICKS = 3  # shown once a case repeats itself, so that the eye can tell that it does


class CasePlayer:
    def __init__(self, task: Task, seed: int, tables: Callable[[], Array]) -> None:
        self._task, self.source, self._tables = task, CaseSource(task, seed), tables
        self.cases: deque[tuple[Case, Array]] = deque(maxlen=_KEPT_CASES)  # each with its rules
        self.tick = 0
        self._given: Cases
        self._coming: Iterator[Case] = iter(())
        self._begin(*self.source.drawn())

    def advance(self) -> None:
        case, tables = self.cases[-1]
        if not case.verdict:
            self.cases[-1] = next(self._coming), tables
        else:
            self._begin(*self.source.drawn())

    def finish_case(self) -> None:
        if self.cases[-1][0].verdict:
            self._begin(*self.source.drawn())
        self.cases[-1] = deque(self._coming, maxlen=1)[0], self.cases[-1][1]

    def try_start(self, text: str) -> None:
        given, question = self.source.typed(text)
        if not self.cases[-1][0].verdict:
            self.cases.pop()
        self._begin(given, question)

    def replay(self) -> None:
        if np.array_equal(self.cases[-1][1], self._tables()):
            return
        case, _ = self.cases.pop()
        last_tick = self._task.ticks if case.verdict else self.tick
        self._begin(self._given, case.question)
        while self.tick < last_tick and not self.cases[-1][0].verdict:
            self.advance()

    def _begin(self, given: Cases, question: str) -> None:
        case, tables = Case(question, given.starts), self._tables().copy()
        self.cases.append((case, tables))
        self.tick, self._given = 0, given
        self._coming = self._play(case, given, tables)

    def _play(self, case: Case, given: Cases, tables: Array) -> Iterator[Case]:
        """The case after each further tick. The last has the verdict."""
        rows, end, settled = case.rows, self._task.ticks, None
        while self.tick < end:
            known = min(len(rows), KEPT_TICKS)
            rows = np.concatenate([rows[-known:], space_time(tables, rows[-1], _TICKS_AT_ONCE)[1:]])
            for last in range(known, len(rows)):
                self.tick += 1
                recent = rows[max(last - 2, 0) : last + 1]
                if settled is None and (at := settling_tick(recent)) is not None:
                    settled = self.tick - (len(recent) - 1) + at
                    end = min(end, settled + _SETTLED_TICKS)
                case = replace(case, rows=rows[: last + 1])
                if self.tick == end:
                    break
                yield case
        words, outcome = verdict(self._task, tables, given, settled)
        yield replace(case, verdict=words, outcome=outcome)
