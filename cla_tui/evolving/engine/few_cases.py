"""Radius-1 ticks for a block that is mostly empty, as with the default of 100 cases.

`ticking` gives each cell a whole vector of 512 cases. Here a lane holds 32 neighboring cells of one case instead, so
the work follows the number of cases. Those 32 cells are a stretch, and a vector's 16 cases are a group.
"""

from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import KEPT_ROWS, select_of_eight
from cla_tui.evolving.engine.workspace import ScoringWorkspace
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import LANES, aligned_zeros, lane_numbers, load, pack, splat, store, where

MOST_CASES = 320
"""With more, the usual layout is as fast."""


class FewCases(NamedTuple):
    """Takes the place of a program."""

    tables: Array  # for each stretch and each entry of a table: that bit of its cells' rules
    states: Array  # of the even and the odd ticks: a vector for each group of each stretch
    halves: Array  # the workspace's rows, with the 16 cases of a group as one element
    groups: int
    first_scored_tick: int


def new_few_cases(workspace: ScoringWorkspace, cases: int, earlier_ticks: int) -> FewCases:
    stretches, groups = -(-workspace.rows.shape[1] // 32), -(-cases // LANES)
    tables, states = np.empty((stretches, 8), np.uint32), aligned_zeros((2, stretches * groups, LANES), np.uint32)
    return FewCases(tables, states, workspace.rows.view(np.uint16), groups, workspace.ticks - earlier_ticks)


@inlined
def write_few(tables: Array, few: FewCases) -> None:
    """Like `write_program`."""
    for stretch in range(len(few.tables)):
        t0 = t1 = t2 = t3 = t4 = t5 = t6 = t7 = 0
        for cell in range(min(32 * stretch + 32, len(tables)) - 1, 32 * stretch - 1, -1):
            t = tables[cell]
            t0, t1, t2, t3 = 2 * t0 + t[0], 2 * t1 + t[1], 2 * t2 + t[2], 2 * t3 + t[3]
            t4, t5, t6, t7 = 2 * t4 + t[4], 2 * t5 + t[5], 2 * t6 + t[6], 2 * t7 + t[7]
        t = few.tables[stretch]
        t[0], t[1], t[2], t[3], t[4], t[5], t[6], t[7] = t0, t1, t2, t3, t4, t5, t6, t7


@inlined
def _gather(row: Array, states: Array, groups: int) -> None:
    """Two groups at a time, since they share a word of the row. A spare last one is stored and overwritten."""
    for stretch in range(len(states) // groups):
        for word in range((groups + 1) // 2):
            lower = upper = splat(np.uint32(0))
            place = splat(np.uint32(1))
            for cell in range(32 * stretch, min(32 * stretch + 32, len(row))):
                cases = splat(row[np.uint64(cell), np.uint64(word)])
                lower = where(cases & 1 << lane_numbers() != 0, lower | place, lower)
                upper = where(cases & 1 << lane_numbers() + LANES != 0, upper | place, upper)
                place += place
            store(states, stretch * groups + min(2 * word + 1, groups - 1), upper)
            store(states, stretch * groups + 2 * word, lower)


@inlined
def _scatter(states: Array, halves: Array, groups: int) -> None:
    for stretch in range(len(states) // groups):
        for group in range(groups):
            bits, place = load(states, stretch * groups + group), splat(np.uint32(1))
            for cell in range(32 * stretch, min(32 * stretch + 32, len(halves))):
                halves[np.uint64(cell), np.uint64(group)] = pack(bits & place != 0)
                place += place


@inlined
def _tick(tables: Array, source: Array, target: Array, cells: int, groups: int) -> bool:
    """Says whether `target`, which held the tick before `source`, has changed. Bits past the last cell stay 0."""
    last, last_top, changes = len(tables) - 1, (cells - 1) % 32, splat(np.uint32(0))
    for stretch in range(len(tables)):
        before, before_top = (stretch - 1, 31) if stretch else (last, last_top)
        after, top = (stretch + 1, 31) if stretch < last else (0, last_top)
        t = tables[stretch]
        leaves = splat(t[0]), splat(t[1]), splat(t[2]), splat(t[3]), splat(t[4]), splat(t[5]), splat(t[6]), splat(t[7])
        for group in range(groups):
            own = load(source, stretch * groups + group)
            left = own << 1 | load(source, before * groups + group) >> before_top
            right = own >> 1 | load(source, after * groups + group) << top
            state = select_of_eight(left, own, right, leaves)
            changes |= state ^ load(target, stretch * groups + group)
            store(target, stretch * groups + group, state)
    return pack(changes != 0) != 0


@inlined
def run_few(workspace: ScoringWorkspace, few: FewCases) -> None:
    """From the starts in row 0. It leaves only the ticks that points depend on, so nothing is known to be solved."""
    _gather(workspace.rows[0], few.states[0], few.groups)
    for tick in range(1, workspace.ticks + 1):
        source, target = few.states[~tick & 1], few.states[tick & 1]
        if not _tick(few.tables, source, target, few.halves.shape[1], few.groups) and tick > 1:
            break
    for tick in range(few.first_scored_tick, workspace.ticks + 1):
        _scatter(few.states[tick & 1], few.halves[tick % KEPT_ROWS], few.groups)
