"""What a ring is asked to do: density, sync, or a task from a user's file."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from cla_tui.core.errors import InputError
from cla_tui.core.parallel import job_count
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array, Files
from cla_tui.core.user_code import user_code
from cla_tui.evolving.algorithms.cellular import Population, conclude, generations
from cla_tui.evolving.engine import scoring
from cla_tui.evolving.engine.starts import chances_of_ones, thresholds
from cla_tui.evolving.engine.ticking import (
    BLOCK,
    KEPT_ROWS,
    from_row,
    new_program,
    new_rows,
    new_scratch,
    run_ticks,
    to_row,
)
from cla_tui.evolving.parameters import RingParameters
from cla_tui.kernels.randomness import substream

_QUICK_UPDATES = 2 * 10**9


class Tally(NamedTuple):
    cases: int
    points: float
    squares: float  # of each case's points
    solved: int


class Task(ABC):
    """Cases come in numbered blocks of 512 from a stream's `key`, so any thread can run any of them."""

    points_a_cell = 1
    extra_ticks = 1  # how far past `ticks` a verdict looks

    def __init__(self, params: RingParameters) -> None:
        self.cells, self.ticks = params.cells, params.ticks

    def threads(self, jobs: int | None) -> int:
        return job_count(jobs)

    @abstractmethod
    def starts(self, key: int, block: int, cases: int) -> Array:
        """One block of a stream of `cases` starts: uint8 of shape (at most 512, cells)."""

    @abstractmethod
    def solves(self, tables: Array, start: Array) -> bool | None:
        """None if the start has no answer."""

    def question(self, start: Array) -> str:
        """What a case asks, in a few words."""
        return f"{int(start.sum())} of {self.cells} are 1"

    def shortfall(self, start: Array, last: Array) -> str:
        """How the last row of a failed case falls short, in a few words."""
        return ""

    @abstractmethod
    def _outcomes(self, tables: Array, block: int) -> tuple[Array, Array]:
        """A block of starts, with as wide a range of ones as the task has, and which of them are solved."""

    def solved_by_ones(self, tables: Array, progress: Progress) -> Array:
        """A quick estimate of the share solved, by the number of ones in the start. NaN where none was drawn."""
        blocks = min(max(_QUICK_UPDATES // (BLOCK * self.cells * self.ticks), 1), 2 * self.cells)
        drawn, solved = np.zeros((2, self.cells + 1))
        for block in range(blocks):
            starts, is_solved = self._outcomes(tables, block)
            drawn += np.bincount(starts.sum(axis=1, dtype=int), minlength=len(drawn))
            solved += np.bincount(starts.sum(axis=1, dtype=int), is_solved, len(drawn))
            progress(block / blocks)
        return solved / np.where(drawn, drawn, np.nan)

    @abstractmethod
    def tally(self, tables: Array, key: int, blocks: range, cases: int) -> Tally: ...

    @abstractmethod
    def evolve(self, ring: Population, done: int, rows: Array) -> int:
        """Fill rows of metrics from generation `done + 1` on, and say how many."""


class BuiltInTask(Task):
    def __init__(self, params: RingParameters) -> None:
        super().__init__(params)
        self.is_sync = params.problem == "sync"
        self.points_a_cell, self.extra_ticks = (3, 2) if self.is_sync else (1, 1)
        self.chances = chances_of_ones(params.starts, params.cells, self.is_sync)
        self._thresholds = thresholds(self.chances)

    def workspace(self) -> scoring.ScoringWorkspace:
        return scoring.new_workspace(self.is_sync, self.cells, self.ticks, self._thresholds)

    def starts(self, key: int, block: int, cases: int) -> Array:
        workspace = self.workspace()
        scoring.deal(workspace, key, block, cases)
        return from_row(workspace.rows[0], min(cases - block * BLOCK, BLOCK))

    def solves(self, tables: Array, start: Array) -> bool | None:
        twice_the_ones = 2 * int(start.sum())
        if twice_the_ones == self.cells and not self.is_sync:
            return None
        workspace = self.workspace()
        workspace.rows[0, :, 0] = start
        workspace.flags[scoring.MAJORITY, 0], workspace.flags[scoring.COUNTED, 0] = twice_the_ones > self.cells, 1
        scoring.play(workspace, new_program(tables))
        return bool(workspace.flags[scoring.SOLVED, 0])

    def _outcomes(self, tables: Array, block: int) -> tuple[Array, Array]:
        uniform = thresholds(chances_of_ones("uniform", self.cells, self.is_sync))
        workspace = scoring.new_workspace(self.is_sync, self.cells, self.ticks, uniform)
        scoring.deal(workspace, 0, block, 1 << 62)
        starts = from_row(workspace.rows[0], BLOCK)
        scoring.play(workspace, new_program(tables))
        return starts, from_row(workspace.flags[scoring.SOLVED], BLOCK)

    def question(self, start: Array) -> str:
        if self.is_sync:
            return "want all to blink as one"
        surplus = 2 * int(start.sum()) - self.cells
        return f"{super().question(start)}: {f'want all {int(surplus > 0)}' if surplus else 'a tie'}"

    def shortfall(self, start: Array, last: Array) -> str:
        return "" if self.is_sync else f"{np.count_nonzero(last != (2 * int(start.sum()) > self.cells))} wrong"

    def tally(self, tables: Array, key: int, blocks: range, cases: int) -> Tally:
        sums = scoring.tally(self.workspace(), new_program(tables), key, blocks.start, blocks.stop, cases)
        return Tally(min(blocks.stop * BLOCK, cases) - blocks.start * BLOCK, *sums)

    def evolve(self, ring: Population, done: int, rows: Array) -> int:
        generations(ring, self.workspace(), new_program(ring.offspring), done, rows)
        return len(rows)


class OwnTask(Task):
    """The functions `starts(rng, cases, cells)` and `score(start, last, after)` in a user's file."""

    def __init__(self, params: RingParameters, files: Files) -> None:
        super().__init__(params)
        self._code = user_code(files["problem"], params.problem)

    def threads(self, jobs: int | None) -> int:
        if jobs not in (None, 1):
            raise InputError(
                "--jobs has no effect here: your own code runs on one thread, as it may not be thread-safe."
            )
        return 1

    def starts(self, key: int, block: int, cases: int) -> Array:
        count, rng = min(cases - block * BLOCK, BLOCK), np.random.default_rng(substream(key, block) % 2**64)
        return self._code.shares("starts", (count, self.cells), rng, count, self.cells, bits=True).astype(np.uint8)

    def _scores(self, tables: Array, starts: Array) -> Array:
        rows = new_rows(self.cells)
        rows[0] = to_row(starts)
        run_ticks(new_program(tables), rows, new_scratch(), 0, self.ticks + 1)
        last, after = (from_row(rows[tick % KEPT_ROWS], len(starts)) for tick in (self.ticks, self.ticks + 1))
        states = (row.astype(np.int16) for row in (starts, last, after))
        return self._code.shares("score", starts.shape, *states, bits=False).astype(float)

    def _outcomes(self, tables: Array, block: int) -> tuple[Array, Array]:
        starts = self.starts(0, block, 1 << 62)
        return starts, (self._scores(tables, starts) == 1).all(axis=1)

    def solves(self, tables: Array, start: Array) -> bool:
        return bool((self._scores(tables, start[None]) == 1).all())

    def tally(self, tables: Array, key: int, blocks: range, cases: int) -> Tally:
        points = np.concatenate([self._scores(tables, self.starts(key, block, cases)).sum(axis=1) for block in blocks])
        return Tally(len(points), float(points.sum()), float((points**2).sum()), int((points == self.cells).sum()))

    def evolve(self, ring: Population, done: int, rows: Array) -> int:
        """One generation a call, so that a mistake in the file leaves the run at a whole generation."""
        key, blocks = substream(ring.training_key, done + 1), range(-(-ring.cases // BLOCK))
        ring.points[:] = sum(self._scores(ring.offspring, self.starts(key, b, ring.cases)).sum(axis=0) for b in blocks)
        conclude(ring, done + 1, rows[0])
        return 1


def new_task(params: RingParameters, files: Files) -> Task:
    return OwnTask(params, files) if "problem" in files else BuiltInTask(params)
