"""What every task does: it draws cases, scores an automaton on them, and puts them into words."""

from abc import ABC, abstractmethod
from inspect import cleandoc
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from cla_tui.core.parallel import job_count
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array, Files
from cla_tui.evolving.engine.ticking import BLOCK

if TYPE_CHECKING:
    from cla_tui.evolving.parameters import RingParameters

ENDLESS = 1 << 62
"""The length of a stream of cases whose blocks are all full."""

_QUICK_UPDATES = 2 * 10**9


class Cases(NamedTuple):
    """At most a block of them. Both arrays are uint8, with a row a case."""

    starts: Array
    answers: Array  # a column for each cell, or one for all, or none if the task is not marked by answers


class Outcomes(NamedTuple):
    points: Array  # of shape (cases, cells)
    solved: Array


class Tally(NamedTuple):
    cases: int
    points: float
    squares: float  # of each case's points
    solved: int

    @classmethod
    def of(cls, outcomes: Outcomes) -> "Tally":
        points = outcomes.points.sum(axis=1, dtype=float)
        return cls(len(points), float(points.sum()), float((points**2).sum()), int(outcomes.solved.sum()))

    def plus(self, other: "Tally") -> "Tally":
        return Tally._make(mine + its for mine, its in zip(self, other, strict=True))


class Task(ABC):
    """Cases come in numbered blocks of 512 from a stream's `key`, so any thread can run any of them."""

    explanation: ClassVar[str]  # its paragraph of the lesson, in Markdown, which may name `{params.cells}` and so on
    usual_starts: ClassVar[str] = ""  # the default of `starts`. Nothing if it draws its own kind.
    points_a_cell = 1

    def __init__(self, params: "RingParameters", files: Files) -> None:
        self.params, self.space = params, params.space
        self.cells, self.ticks = self.space.cells, params.ticks

    @classmethod
    def lesson(cls, params: "RingParameters") -> str:
        return f"{cleandoc(cls.explanation).format(params=params)}\n"

    @classmethod  # noqa: B027
    def check(cls, params: "RingParameters") -> None:
        """Refuse a space that it is not defined on."""

    def threads(self, jobs: int | None) -> int:
        return job_count(jobs)

    @abstractmethod
    def cases(self, key: int, block: int, count: int) -> Cases:
        """One block of a stream of `count` cases."""

    def given(self, starts: Array) -> Cases:
        """Starts that the task did not draw, with their answers."""
        return Cases(starts, starts[:, :0])

    def answerable(self, starts: Array) -> Array:
        """Which of them have an answer."""
        return np.ones(len(starts), bool)

    @abstractmethod
    def outcomes(self, tables: Array, cases: Cases) -> Outcomes: ...

    def solves(self, tables: Array, start: Array) -> bool | None:
        """None if the start has no answer."""
        if not self.answerable(start[None])[0]:
            return None
        return bool(self.outcomes(tables, self.given(start[None])).solved[0])

    def tally(self, tables: Array, key: int, blocks: range, count: int) -> Tally:
        each = [self.outcomes(tables, self.cases(key, block, count)) for block in blocks]
        return Tally.of(Outcomes(*map(np.concatenate, zip(*each, strict=True))))

    def uniform_sums(self, rules: Array, key: int, blocks: range, count: int) -> Array:
        """For each of these tables, when it is in every cell: a row of a tally's points, squares and solved."""
        sums = np.zeros((len(rules), 3))
        for block in blocks:
            cases = self.cases(key, block, count)
            sums += [Tally.of(self.outcomes(np.tile(rule, (self.cells, 1)), cases))[1:] for rule in rules]
        return sums

    def cell_points(self, tables: Array, key: int, blocks: range, count: int) -> Array:
        each = (self.outcomes(tables, self.cases(key, block, count)).points.sum(axis=0) for block in blocks)
        return sum(each, np.zeros(self.cells))

    def varied_cases(self, block: int) -> Cases:
        """With as wide a range of ones as the task has."""
        return self.cases(0, block, ENDLESS)

    def solved_by_ones(self, tables: Array, progress: Progress) -> Array:
        """A quick estimate of the share solved, by the number of ones in the start. NaN where none was drawn."""
        blocks = min(max(_QUICK_UPDATES // (BLOCK * self.cells * self.ticks), 1), 2 * self.cells)
        drawn, solved = np.zeros((2, self.cells + 1))
        for block in range(blocks):
            cases = self.varied_cases(block)
            ones = cases.starts.sum(axis=1, dtype=int)
            drawn += np.bincount(ones, minlength=len(drawn))
            solved += np.bincount(ones, self.outcomes(tables, cases).solved, len(drawn))
            progress(block / blocks)
        return solved / np.where(drawn, drawn, np.nan)

    def conditions(self, count: int) -> str:
        kind = f"{self.params.starts} " if self.usual_starts else ""
        return f"{count:,} {kind}starts, {self.ticks:,} ticks"

    def question(self, start: Array) -> str:
        """What a case asks, in a few words."""
        return f"{int(start.sum())} of {self.cells} are 1"
