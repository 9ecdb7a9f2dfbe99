"""Scoring 512 cases at once on density or sync, as Sipper defines them (Physica D 92, 1996)."""

from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.engine.few_cases import MOST_WORDS, new_lines, run_few
from cla_tui.evolving.engine.starts import draw
from cla_tui.evolving.engine.ticking import BLOCK, KEPT_ROWS, new_rows, new_scratch, run_ticks
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.randomness import substream
from cla_tui.kernels.simd import LANES, aligned_zeros, load, popcount, splat, store, total

MAJORITY, COUNTED, SOLVED = range(3)
"""The rows of `ScoringWorkspace.flags`, each with a bit a case."""


class ScoringWorkspace(NamedTuple):
    """A task, and the room to run it in. Each thread needs its own."""

    is_sync: bool
    ticks: int
    thresholds: Array
    rows: Array
    marks: Array  # a row of bits for each point that a cell can earn: one for density, three for sync
    flags: Array
    scratch: Array
    lines: Array
    start_halves: Array  # views for `draw`
    majority_halves: Array
    unplaced: Array


def new_workspace(is_sync: bool, cells: int, ticks: int, thresholds: Array) -> ScoringWorkspace:
    rows, flags = new_rows(cells), aligned_zeros((3, LANES), np.uint32)
    marks = aligned_zeros((cells * (3 if is_sync else 1), LANES), np.uint32)
    drawing = rows[0].view(np.uint16), flags[MAJORITY].view(np.uint16), aligned_zeros((32, LANES), np.float32)
    return ScoringWorkspace(is_sync, ticks, thresholds, rows, marks, flags, new_scratch(), new_lines(cells), *drawing)


@kernel
def deal(workspace: ScoringWorkspace, key: int, block: int, cases: int) -> None:
    """Draw one block of a stream of `cases` starts."""
    count = min(cases - block * BLOCK, BLOCK)
    draw(
        substream(key, block),
        workspace.thresholds,
        count,
        workspace.start_halves,
        workspace.majority_halves,
        workspace.unplaced,
    )
    for word in range(LANES):
        workspace.flags[COUNTED, word] = (1 << min(max(count - 32 * word, 0), 32)) - 1


@inlined
def _run(workspace: ScoringWorkspace, program: Array, ticks: int) -> None:
    words = LANES
    while words and not workspace.flags[COUNTED, words - 1]:
        words -= 1
    if program.ndim == 2:  # noqa: SIM102 (numba drops a branch only for a condition that stands alone)
        if words <= MOST_WORDS:
            run_few(program, workspace.rows, workspace.lines, words, ticks)
            return
    run_ticks(program, workspace.rows, workspace.scratch, 0, ticks)


@kernel
def play(workspace: ScoringWorkspace, program: Array) -> None:
    """Run the starts in row 0, and leave the marks and which cases are solved."""
    ticks, rows, cells = workspace.ticks, workspace.rows, len(program)
    _run(workspace, program, ticks + (2 if workspace.is_sync else 1))
    before, last = rows[(ticks - 1) % KEPT_ROWS], rows[ticks % KEPT_ROWS]
    after, later = rows[(ticks + 1) % KEPT_ROWS], rows[(ticks + 2) % KEPT_ROWS]
    solved = counted = load(workspace.flags, COUNTED)
    if workspace.is_sync:
        for cell in range(cells):
            own, right = load(last, cell), cell + 1 if cell + 1 < cells else 0
            alike = ~(own ^ load(last, right)) & counted
            store(workspace.marks, cell, alike)
            store(workspace.marks, cells + right, alike)
            store(workspace.marks, 2 * cells + cell, (own ^ load(before, cell)) & counted)
            solved &= alike & (own ^ load(after, cell)) & ~(own ^ load(later, cell))
    else:
        majority = load(workspace.flags, MAJORITY)
        for cell in range(cells):
            correct = ~(load(last, cell) ^ majority) & counted
            store(workspace.marks, cell, correct)
            solved &= correct & ~(load(after, cell) ^ majority)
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


@kernel
def tally(
    workspace: ScoringWorkspace, program: Array, key: int, first: int, last: int, cases: int
) -> tuple[int, int, int]:
    """Over these blocks: the sum of each case's points, the sum of their squares, and the cases solved."""
    points = squares = solved = 0
    for block in range(first, last):
        deal(workspace, key, block, cases)
        play(workspace, program)
        solved += total(popcount(load(workspace.flags, SOLVED)))
        for place in range(add_up_marks(workspace)):
            digit = load(workspace.scratch, place)
            ones = total(popcount(digit))
            points += ones << place
            squares += ones << 2 * place
            for lower in range(place):
                squares += total(popcount(digit & load(workspace.scratch, lower))) << place + lower + 1
    return points, squares, solved


@inlined
def score_cells(workspace: ScoringWorkspace, program: Array, key: int, cases: int, points: Array) -> None:
    cells = len(points)
    for cell in range(cells):
        points[cell] = 0
    for block in range((cases + BLOCK - 1) // BLOCK):
        deal(workspace, key, block, cases)
        play(workspace, program)
        for cell in range(cells):
            earned = popcount(load(workspace.marks, cell))
            if workspace.is_sync:
                earned += popcount(load(workspace.marks, cells + cell)) + popcount(
                    load(workspace.marks, 2 * cells + cell)
                )
            points[cell] += total(earned)
