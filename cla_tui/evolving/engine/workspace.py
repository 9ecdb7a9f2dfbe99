"""The room in which a block of 512 cases is drawn, run and marked."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import BLOCK, new_rows, new_scratch
from cla_tui.evolving.space import Space
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import LANES, aligned_zeros, lane_numbers, splat, store, where

COUNTED, SOLVED = range(2)
"""The rows of `ScoringWorkspace.flags`."""


class ScoringWorkspace(NamedTuple):
    """Each thread needs its own. `rows`, `answers`, `marks` and `flags` have a bit a case."""

    width: int
    ticks: int
    last_tick: int  # that a verdict looks at
    rows: Array
    answers: Array  # what the cells should end in: a row for each, or one for all
    marks: Array  # a row for each point that can be earned: the first of every cell, then the second, and so on
    flags: Array
    scratch: Array
    start_halves: Array  # rows[0] and `answers` seen as uint16, so that the 16 cases of one vector are one element
    answer_halves: Array
    unplaced: Array  # these three are for `starts.deal_by_ones`
    thresholds: Array
    bars: Array


Deal = Callable[[ScoringWorkspace, int, int], None]
"""Given a key and a number of cases: draws their starts into row 0, and their answers."""

Mark = Callable[[ScoringWorkspace], None]
"""Once the cases have run: fills `marks`, and says in `flags` which are solved. Both only for those counted."""


def new_workspace(space: Space, ticks: int, last_tick: int, answer_rows: int, points_a_cell: int) -> ScoringWorkspace:
    rows, answers = new_rows(space.cells), aligned_zeros((answer_rows, LANES), np.uint32)
    return ScoringWorkspace(
        width=space.width,
        ticks=ticks,
        last_tick=last_tick,
        rows=rows,
        answers=answers,
        marks=aligned_zeros((space.cells * points_a_cell, LANES), np.uint32),
        flags=aligned_zeros((2, LANES), np.uint32),
        scratch=new_scratch(),
        start_halves=rows[0].view(np.uint16),
        answer_halves=answers.view(np.uint16),
        unplaced=aligned_zeros((BLOCK // LANES, LANES), np.float32),
        thresholds=np.empty(0, np.uint32),
        bars=np.empty(0, np.float32),
    )


@inlined
def count_first(flags: Array, count: int) -> None:
    whole, none = splat(np.uint32(count // 32)), splat(np.uint32(0))
    full_words = where(lane_numbers() < whole, ~none, none)
    store(flags, COUNTED, where(lane_numbers() == whole, (1 << count % 32) - 1, full_words))
