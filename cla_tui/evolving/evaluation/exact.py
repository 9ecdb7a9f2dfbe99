"""How good an automaton is on every start there is."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from cla_tui.core.abilities import Evaluation
from cla_tui.core.errors import InputError, option
from cla_tui.core.parallel import in_order
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array
from cla_tui.evolving.engine.scoring import add_up_marks, play_kernel
from cla_tui.evolving.engine.ticking import BLOCK, to_row
from cla_tui.evolving.engine.workspace import COUNTED, SOLVED, Mark, ScoringWorkspace
from cla_tui.evolving.evaluation.sampling import blocks_a_call
from cla_tui.evolving.notation import spell_bits
from cla_tui.evolving.tasks.abilities import Enumerable
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.simd import load, pack, popcount, splat, store, total

MAX_CELLS = 36
_VARIED = BLOCK.bit_length() - 1  # start number n has bit c of n in cell c, so a block varies the first 9 cells


@dataclass(frozen=True)
class ExactEvaluation(Evaluation):
    """The two shares are weighted by `starts`. The counts are not."""

    solved_by_ones: tuple[float | None, ...]  # by the number of ones in the start; None for ties
    failing_start: str | None


class _Patterns(NamedTuple):
    varied: Array  # the rows of the cells that vary within a block
    by_ones: Array  # the cases of a block that have 0, 1, ... ones in those cells
    has_answer: Array


@cache
def _enumeration_kernel(mark: Mark) -> Callable[..., tuple[int, int]]:
    play = play_kernel(mark)

    @kernel
    def enumerate_starts(
        workspace: ScoringWorkspace, program: Array, patterns: _Patterns, first: int, last: int, sums: Array
    ) -> tuple[int, int]:
        """Add points and solved cases to `sums`, by number of ones. Gives the first failure's block and case."""
        cells, failure, (varied, by_ones, has_answer) = workspace.rows.shape[1], (-1, 0), patterns
        for block in range(first, last):
            fixed_ones = 0
            for cell in range(cells):
                bit = (block >> cell - _VARIED) & 1 if cell >= _VARIED else 0
                store(workspace.rows[0], cell, load(varied, cell) if cell < _VARIED else splat(np.uint32(-bit)))
                fixed_ones += bit
            for row in range(len(workspace.bars)):
                answer = splat(np.uint32(0))
                for ones in range(len(by_ones)):
                    if fixed_ones + ones > workspace.bars[row]:
                        answer |= load(by_ones, ones)
                store(workspace.answers, row, answer)
            counted = splat(np.uint32(0))
            for ones in range(len(by_ones)):
                if has_answer[fixed_ones + ones]:
                    counted |= load(by_ones, ones)
            store(workspace.flags, COUNTED, counted)
            play(workspace, program)
            solved, digits = load(workspace.flags, SOLVED), add_up_marks(workspace)
            for ones in range(len(by_ones)):
                these, points = load(by_ones, ones), splat(np.uint32(0))
                for place in range(digits - 1, -1, -1):
                    points += points + popcount(load(workspace.scratch, place) & these)
                sums[0, fixed_ones + ones] += total(points)
                sums[1, fixed_ones + ones] += total(popcount(solved & these))
            if failure[0] < 0 and pack(solved != counted):
                case, flags = 0, workspace.flags
                while not ((flags[SOLVED, case // 32] ^ flags[COUNTED, case // 32]) >> case % 32) & 1:
                    case += 1
                failure = block, case
        return failure

    return enumerate_starts


def check_enumerable(task: Task) -> Enumerable:
    if not isinstance(task, Enumerable):
        raise InputError(f"{option('exact')} cannot know the odds of this task's starts. Leave it out.")
    if task.cells > MAX_CELLS:
        raise InputError(f"{option('exact')} on {task.cells:,} cells is past the limit of {MAX_CELLS} cells.")
    return task


def _portions(task: Enumerable, tables: Array, progress: Progress, jobs: int) -> Iterator[tuple[Array, Array | None]]:
    """For one portion of the starts after another: its sums, and its first start that fails."""
    cells, program = task.cells, task.program(tables)
    varied = min(cells, _VARIED)
    firsts = np.arange(2**varied)[:, None] >> np.arange(varied) & 1
    by_ones = to_row(firsts.sum(axis=1, keepdims=True) == np.arange(varied + 1))
    patterns, enumerate_starts = _Patterns(to_row(firsts), by_ones, task.has_answer), _enumeration_kernel(task.mark)
    blocks, stride = 2 ** (cells - varied), 4 * blocks_a_call(task.cells, task.ticks)

    def work(first: int) -> tuple[Array, Array | None]:
        sums = np.zeros((2, cells + 1), np.int64)
        block, case = enumerate_starts(task.workspace(), program, patterns, first, min(first + stride, blocks), sums)
        return sums, None if block < 0 else ((block * BLOCK + case) >> np.arange(cells) & 1).astype(np.uint8)

    for done, portion in enumerate(in_order(work, range(0, blocks, stride), jobs), 1):
        progress(min(done * stride / blocks, 1))
        yield portion


def failures(task: Enumerable, tables: Array, progress: Progress, jobs: int) -> Iterator[Array]:
    """Some starts that fail, if any does."""
    return (start for _, start in _portions(task, tables, progress, jobs) if start is not None)


def every_start(task: Enumerable, tables: Array, progress: Progress, jobs: int) -> ExactEvaluation:
    cells, totals, failing = task.cells, np.zeros((2, task.cells + 1), np.int64), None
    for sums, start in _portions(task, tables, progress, jobs):
        totals += sums
        if failing is None and start is not None:
            failing = spell_bits(start)
    starts = np.array([math.comb(cells, ones) for ones in range(cells + 1)])
    counted = task.has_answer

    def weighted(shares: Array) -> float:
        return math.fsum(task.chances * shares) / math.fsum(task.chances)

    precision, solved = weighted(totals[0] / starts / (cells * task.points_a_cell)), weighted(totals[1] / starts)
    by_ones = tuple(float(share) if has else None for share, has in zip(totals[1] / starts, counted, strict=True))
    counts = int(starts[counted].sum()), int(totals[1].sum())
    return ExactEvaluation(precision, solved, *counts, (precision, precision), (solved, solved), by_ones, failing)
