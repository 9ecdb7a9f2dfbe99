"""Scoring uniform rules, any number of them on one draw of cases, with a task's own dealing and marking."""

from collections.abc import Callable
from functools import cache

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.engine.one_rule import (
    COUNTS,
    PAIR,
    new_line,
    new_words,
    run_pair,
    run_passes,
    unchanging_table,
    widened,
)
from cla_tui.evolving.engine.scoring import count_marks, deal_kernel
from cla_tui.evolving.engine.ticking import BLOCK, KEPT_ROWS, cases_in
from cla_tui.evolving.engine.workspace import COUNTED, Deal, Mark, ScoringWorkspace
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.simd import BYTE_LANES, LANES, aligned_zeros, load, store

_ROWS_A_BLOCK = BLOCK // BYTE_LANES
_CACHED_CELLS = 4096  # blocks times cells that are drawn at once: 256 kB


@cache
def _draw_kernel(deal: Deal) -> Callable[..., None]:
    deal_block = deal_kernel(deal)

    @kernel
    def draw(
        workspace: ScoringWorkspace, views: tuple[Array, ...], key: int, first: int, cases: int, words: Array
    ) -> None:
        starts, answers, counted = views
        for row in range(len(words)):
            part = row % _ROWS_A_BLOCK
            if part == 0:
                deal_block(workspace, key, first + row // _ROWS_A_BLOCK, cases)
            for cell in range(len(starts)):
                words[row, cell] = starts[cell, part]
            for answer in range(len(answers)):
                words[row, len(starts) + answer] = answers[answer, part]
            words[row, COUNTS] = counted[0, part]

    return draw


@cache
def _score_kernel(mark: Mark) -> Callable[..., None]:
    @kernel
    def score(
        workspace: ScoringWorkspace,
        views: tuple[Array, Array, Array],
        tables: Array,
        unchanging: Array,
        radius: int,
        first_tick: int,
        drawn: Array,
        words: Array,
        line: Array,
        sums: Array,
    ) -> None:
        kept, answers, counted = views
        cells, rows = kept.shape[1], len(drawn)
        for rule in range(len(tables)):
            table = tables[rule]
            for row in range(rows):
                for at in range(0, words.shape[1], LANES):
                    store(words[row], at, load(drawn[row], at))
            run_passes(table, words, rows, line, cells, radius, first_tick // 2)
            for row in range(rows):
                part = row % _ROWS_A_BLOCK
                if row % 2 == 0:
                    for tick in range(first_tick & ~1, workspace.last_tick + 1):
                        for cell in range(cells):
                            kept[tick % KEPT_ROWS, cell, part] = words[row, cell]
                            kept[tick % KEPT_ROWS, cell, part + 1] = words[row + 1, cell]
                        if tick < workspace.last_tick:
                            run_pair(table, unchanging, words, row, line, cells, radius, 1)
                for answer in range(len(answers)):
                    answers[answer, part] = words[row, cells + answer]
                counted[0, part] = words[row, COUNTS]
                if part == _ROWS_A_BLOCK - 1 or row == rows - 1:
                    for unused in range(part + 1, _ROWS_A_BLOCK):
                        counted[0, unused] = 0
                    mark(workspace)
                    points, squares, solved = count_marks(workspace)
                    sums[rule, 0] += points
                    sums[rule, 1] += squares
                    sums[rule, 2] += solved

    return score


class OneRuleScoring:
    """Each thread needs its own. `first_tick` is the first that a verdict looks at."""

    def __init__(self, workspace: ScoringWorkspace, deal: Deal, mark: Mark, radius: int, first_tick: int) -> None:
        self._workspace, self._deal, self._mark = workspace, deal, mark
        self._radius, self._first_tick = radius, first_tick
        self._rows, self._answers = workspace.rows.view(np.uint64), workspace.answers.view(np.uint64)
        self._counted = workspace.flags[COUNTED : COUNTED + 1].view(np.uint64)
        self._line, self._unchanging = new_line(self._rows.shape[1], radius), unchanging_table(radius)

    def _drawn(self, key: int, blocks: range, count: int) -> Array:
        cases = cases_in(blocks, count)
        words = new_words(-(-cases // PAIR) * 2, self._rows.shape[1] + len(self._answers))
        views = self._rows[0], self._answers, self._counted
        _draw_kernel(self._deal)(self._workspace, views, key, blocks.start, count, words)
        return words

    def sums(self, rules: Array, key: int, blocks: range, count: int) -> Array:
        """As `Task.uniform_sums`."""
        sums, stride = np.zeros((len(rules), 3), np.int64), max(_CACHED_CELLS // self._rows.shape[1], 1)
        views, tables = (self._rows, self._answers, self._counted), (widened(rules), self._unchanging, self._radius)
        for first in range(0, len(blocks), stride):
            drawn = self._drawn(key, blocks[first : first + stride], count)
            words = aligned_zeros(drawn.shape, np.uint64)
            _score_kernel(self._mark)(self._workspace, views, *tables, self._first_tick, drawn, words, self._line, sums)
        return sums
