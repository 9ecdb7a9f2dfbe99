"""How good an automaton is on every start there is."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cla_tui.core.abilities import Evaluation
from cla_tui.core.errors import InputError
from cla_tui.core.parallel import in_order
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array
from cla_tui.evolving.engine.scoring import COUNTED, MAJORITY, SOLVED, ScoringWorkspace, add_up_marks, play
from cla_tui.evolving.engine.ticking import BLOCK, new_program, to_row
from cla_tui.evolving.evaluation.sampling import blocks_a_call
from cla_tui.evolving.notation import spell_bits
from cla_tui.evolving.tasks.task import BuiltInTask, Task
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.simd import load, pack, popcount, splat, store, total

MAX_CELLS = 36
_VARIED = BLOCK.bit_length() - 1  # start number n has bit c of n in cell c, so a block varies the first 9 cells


@dataclass(frozen=True)
class ExactEvaluation(Evaluation):
    """The two shares are weighted by `starts`. The counts are not."""

    solved_by_ones: tuple[float | None, ...]  # by the number of ones in the start; None for ties
    failing_start: str | None


@kernel
def _enumerate(
    workspace: ScoringWorkspace, program: Array, varied: Array, by_ones: Array, first: int, last: int, sums: Array
) -> tuple[int, int]:
    """Add points and solved cases to `sums`, by number of ones. Gives the block and case of the first failure."""
    cells, failure = len(program), (-1, 0)
    for block in range(first, last):
        fixed_ones = 0
        for cell in range(cells):
            bit = (block >> cell - _VARIED) & 1 if cell >= _VARIED else 0
            store(workspace.rows[0], cell, load(varied, cell) if cell < _VARIED else splat(np.uint32(-bit)))
            fixed_ones += bit
        majority = counted = splat(np.uint32(0))
        for ones in range(len(by_ones)):
            if 2 * (fixed_ones + ones) > cells:
                majority |= load(by_ones, ones)
            if 2 * (fixed_ones + ones) != cells or workspace.is_sync:
                counted |= load(by_ones, ones)
        store(workspace.flags, MAJORITY, majority)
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
            case = 0
            while not ((workspace.flags[SOLVED, case // 32] ^ workspace.flags[COUNTED, case // 32]) >> case % 32) & 1:
                case += 1
            failure = block, case
    return failure


def check_enumerable(task: Task) -> BuiltInTask:
    if not isinstance(task, BuiltInTask):
        raise InputError("--exact is for density and sync: it cannot know the odds of your own starts.")
    if task.cells > MAX_CELLS:
        raise InputError(f"--exact with cells = {task.cells} is past the limit of {MAX_CELLS} cells.")
    return task


def _portions(task: BuiltInTask, tables: Array, progress: Progress, jobs: int) -> Iterator[tuple[Array, Array | None]]:
    """For one portion of the starts after another: its sums, and its first start that fails."""
    cells, program = task.cells, new_program(tables)
    varied = min(cells, _VARIED)
    firsts = np.arange(2**varied)[:, None] >> np.arange(varied) & 1
    patterns = to_row(firsts), to_row(firsts.sum(axis=1, keepdims=True) == np.arange(varied + 1))
    blocks, stride = 2 ** (cells - varied), 4 * blocks_a_call(task)

    def work(first: int) -> tuple[Array, Array | None]:
        sums = np.zeros((2, cells + 1), np.int64)
        block, case = _enumerate(task.workspace(), program, *patterns, first, min(first + stride, blocks), sums)
        return sums, None if block < 0 else ((block * BLOCK + case) >> np.arange(cells) & 1).astype(np.uint8)

    for done, portion in enumerate(in_order(work, range(0, blocks, stride), jobs), 1):
        progress(min(done * stride / blocks, 1))
        yield portion


def failures(task: BuiltInTask, tables: Array, progress: Progress, jobs: int) -> Iterator[Array]:
    """Some starts that fail, if any does."""
    return (start for _, start in _portions(task, tables, progress, jobs) if start is not None)


def every_start(task: BuiltInTask, tables: Array, progress: Progress, jobs: int) -> ExactEvaluation:
    cells, totals, failing = task.cells, np.zeros((2, task.cells + 1), np.int64), None
    for sums, start in _portions(task, tables, progress, jobs):
        totals += sums
        if failing is None and start is not None:
            failing = spell_bits(start)
    starts = np.array([math.comb(cells, ones) for ones in range(cells + 1)])
    counted = (2 * np.arange(cells + 1) != cells) | task.is_sync

    def weighted(shares: Array) -> float:
        return math.fsum(task.chances * shares) / math.fsum(task.chances)

    precision, solved = weighted(totals[0] / starts / (cells * task.points_a_cell)), weighted(totals[1] / starts)
    by_ones = tuple(float(share) if has else None for share, has in zip(totals[1] / starts, counted, strict=True))
    counts = int(starts[counted].sum()), int(totals[1].sum())
    return ExactEvaluation(precision, solved, *counts, (precision, precision), (solved, solved), by_ones, failing)
