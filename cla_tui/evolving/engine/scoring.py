"""Scoring 512 cases at once. A task brings two parts of these kernels: how it deals cases, and how it marks them."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import BLOCK, KEPT_ROWS, run_ticks
from cla_tui.evolving.engine.workspace import COUNTED, SOLVED, Deal, Mark, ScoringWorkspace, count_first
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.randomness import substream
from cla_tui.kernels.simd import load, popcount, splat, store, total


@inlined
def run_cases(workspace: ScoringWorkspace, program: Array) -> None:
    """From the starts in row 0 to the last tick."""
    run_ticks(program, workspace.rows, workspace.scratch, 0, workspace.last_tick)


@inlined
def mark_by_answers(workspace: ScoringWorkspace) -> None:
    """A point for each cell that ends in its answer. A case is solved if all do, and stay so for a tick."""
    last, after = workspace.rows[workspace.ticks % KEPT_ROWS], workspace.rows[(workspace.ticks + 1) % KEPT_ROWS]
    solved = counted = load(workspace.flags, COUNTED)
    stride = len(workspace.answers) > 1
    for cell in range(len(last)):
        answer = load(workspace.answers, cell * stride)
        correct = ~(load(last, cell) ^ answer) & counted
        store(workspace.marks, cell, correct)
        solved &= correct & ~(load(after, cell) ^ answer)
    store(workspace.flags, SOLVED, solved)


@inlined
def add_up_marks(workspace: ScoringWorkspace) -> int:
    """Leave each case's points in `scratch`, as binary digits from the lowest, and say how many. Uses up the marks."""
    marks, count, digits = workspace.marks, len(workspace.marks), 0
    while count:
        digit = load(marks, count - 1) if count % 2 else splat(np.uint32(0))
        for pair in range(count // 2):
            one, other = load(marks, 2 * pair), load(marks, 2 * pair + 1)
            store(marks, pair, (one & other) | (digit & (one ^ other)))
            digit ^= one ^ other
        store(workspace.scratch, digits, digit)
        count, digits = count // 2, digits + 1
    return digits


@inlined
def count_marks(workspace: ScoringWorkspace) -> tuple[int, int, int]:
    """The sum of each case's points, the sum of their squares, and the cases solved. Uses up the marks."""
    points = squares = 0
    for place in range(add_up_marks(workspace)):
        digit = load(workspace.scratch, place)
        ones = total(popcount(digit))
        points += ones << place
        squares += ones << 2 * place
        for lower in range(place):
            squares += total(popcount(digit & load(workspace.scratch, lower))) << place + lower + 1
    return points, squares, total(popcount(load(workspace.flags, SOLVED)))


@cache
def deal_kernel(deal: Deal) -> Callable[[ScoringWorkspace, int, int, int], None]:
    @kernel
    def deal_block(workspace: ScoringWorkspace, key: int, block: int, cases: int) -> None:
        """Draw one block of a stream of `cases` starts."""
        count = min(cases - block * BLOCK, BLOCK)
        deal(workspace, substream(key, block), count)
        count_first(workspace.flags, count)

    return deal_block


@cache
def play_kernel(mark: Mark) -> Callable[[ScoringWorkspace, Array], None]:
    @kernel
    def play(workspace: ScoringWorkspace, program: Array) -> None:
        """Run the starts in row 0, and leave the marks and which cases are solved."""
        run_cases(workspace, program)
        mark(workspace)

    return play


@cache
def tally_kernel(deal: Deal, mark: Mark) -> Callable[..., tuple[int, int, int]]:
    deal_block, play = deal_kernel(deal), play_kernel(mark)

    @kernel
    def tally(
        workspace: ScoringWorkspace, program: Array, key: int, first: int, last: int, cases: int
    ) -> tuple[int, int, int]:
        """Over these blocks: the sum of each case's points, the sum of their squares, and the cases solved."""
        points = squares = solved = 0
        for block in range(first, last):
            deal_block(workspace, key, block, cases)
            play(workspace, program)
            sums = count_marks(workspace)
            points, squares, solved = points + sums[0], squares + sums[1], solved + sums[2]
        return points, squares, solved

    return tally


@cache
def cell_points_kernel(deal: Deal, mark: Mark, run: Callable[..., None]) -> Callable[..., None]:
    deal_block = deal_kernel(deal)

    @kernel
    def cell_points(
        workspace: ScoringWorkspace, program: Any, key: int, first: int, last: int, cases: int, points: Array
    ) -> None:
        """What each cell earns over these blocks."""
        cells = len(points)
        for cell in range(cells):
            points[cell] = 0
        for block in range(first, last):
            deal_block(workspace, key, block, cases)
            run(workspace, program)
            mark(workspace)
            for cell in range(cells):
                earned, row = popcount(load(workspace.marks, cell)), cell + cells
                while row < len(workspace.marks):
                    earned, row = earned + popcount(load(workspace.marks, row)), row + cells
                points[cell] += total(earned)

    return cell_points
