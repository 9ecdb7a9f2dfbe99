"""Plays cases one after another, a tick at a time. Each ends with its verdict once it has settled."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from cla_tui.core.panels import BLANK, FAILED, PASSED, Case
from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import space_time
from cla_tui.evolving.given_starts import typed_start
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.randomness import Purpose, stream, substream

KEPT_TICKS = 512
_KEPT_CASES = 16
_TICKS_AT_ONCE = 64
_SETTLED_TICKS = 3  # shown once a case repeats itself, so that the eye can tell that it does


class CasePlayer:
    """It has its own random stream, so watching never changes a run. A case keeps the rules that it began with."""

    def __init__(self, task: Task, seed: int, tables: Callable[[], Array]) -> None:
        self._task, self._key, self._tables = task, stream(seed, Purpose.DIAGRAM), tables
        self.cases: deque[tuple[Case, Array]] = deque(maxlen=_KEPT_CASES)  # each with its rules
        self.number = self.tick = 0
        self._coming: Iterator[Case] = iter(())
        self._begin_random()

    def advance(self) -> None:
        case, tables = self.cases[-1]
        if not case.verdict:
            self.cases[-1] = next(self._coming), tables
        else:
            self._begin_random()

    def finish_case(self) -> None:
        if self.cases[-1][0].verdict:
            self._begin_random()
        self.cases[-1] = deque(self._coming, maxlen=1)[0], self.cases[-1][1]

    def try_start(self, text: str) -> None:
        start = typed_start(text, self._task.space, substream(self._key, -self.number))
        if not self.cases[-1][0].verdict:
            self.cases.pop()
        self._begin(start, " (yours)")

    def _begin_random(self) -> None:
        self._begin(self._task.starts(self._key, self.number + 1, 1 << 62)[0], "")

    def _begin(self, start: Array, whose: str) -> None:
        case, tables = Case(self._task.question(start) + whose, start[None]), self._tables().copy()
        self.cases.append((case, tables))
        self.number, self.tick = self.number + 1, 0
        self._coming = self._play(case, tables)

    def _play(self, case: Case, tables: Array) -> Iterator[Case]:
        """The case after each further tick. The last has the verdict."""
        start, rows, end, settled = case.rows[0], case.rows, self._task.ticks, None
        while self.tick < end:
            known = min(len(rows), KEPT_TICKS)
            rows = np.concatenate([rows[-known:], space_time(tables, rows[-1], _TICKS_AT_ONCE)[1:]])
            for last in range(known, len(rows)):
                self.tick += 1
                for period in (1, 2):
                    if settled is None and period <= last and np.array_equal(rows[last], rows[last - period]):
                        settled = self.tick - period
                        end = min(end, settled + _SETTLED_TICKS)
                case = replace(case, rows=rows[: last + 1])
                if self.tick == end:
                    break
                yield case
        verdict, outcome = self._verdict(tables, start, case.rows[-1], settled)
        yield replace(case, verdict=verdict, outcome=outcome)

    def _verdict(self, tables: Array, start: Array, last: Array, settled: int | None) -> tuple[str, int]:
        is_solved = self._task.solves(tables, start)
        if is_solved is None:
            return "a tie has no answer", BLANK
        if is_solved:
            return f"solved at tick {self.tick if settled is None else settled}", PASSED
        ending = "out of time" if settled is None else f"stuck at tick {settled}"
        return ", ".join(filter(None, (ending, self._task.shortfall(start, last)))), FAILED
