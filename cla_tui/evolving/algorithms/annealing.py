"""Refining an automaton by simulated annealing, on a fixed sample of cases."""

import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.variations import DRAWS, Vary, copy_tables, differ, vary_ring, vary_torus
from cla_tui.evolving.engine.scoring import deal_kernel, play_kernel
from cla_tui.evolving.engine.ticking import BLOCK, new_program, write_program
from cla_tui.evolving.engine.workspace import SOLVED, Mark, ScoringWorkspace
from cla_tui.evolving.space import Space
from cla_tui.evolving.tasks.abilities import Compiled
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.randomness import fill_shares, share_buffer, substream
from cla_tui.kernels.simd import LANES, aligned_zeros, load, popcount, splat, store, total

SOLVED_WEIGHT = 0.1
"""An automaton's merit is its precision plus this much of its solved share."""

_BLOCK_ERROR = 0.004  # about how much one block misjudges a small change in merit


class _Walk(NamedTuple):
    tables: Array  # where it is
    trial: Array
    program: Array
    cases: Array  # for each block, the rows of its starts and then those of its answers
    merits: Array  # of `tables` and of `trial`, on each block
    draws: Array


@cache
def _merit_kernel(mark: Mark) -> Callable[[ScoringWorkspace, Array, Array], float]:
    play = play_kernel(mark)

    @kernel
    def merit(workspace: ScoringWorkspace, program: Array, cases: Array) -> float:
        cells = workspace.rows.shape[1]
        for cell in range(cells):
            store(workspace.rows[0], cell, load(cases, cell))
        for row in range(len(workspace.answers)):
            store(workspace.answers, row, load(cases, cells + row))
        play(workspace, program)
        points = splat(np.uint32(0))
        for row in range(len(workspace.marks)):
            points += popcount(load(workspace.marks, row))
        solved = total(popcount(load(workspace.flags, SOLVED)))
        return (total(points) / len(workspace.marks) + SOLVED_WEIGHT * solved) / BLOCK

    return merit


@cache
def _anneal_kernel(mark: Mark, vary: Vary) -> Callable[[ScoringWorkspace, _Walk, int, int, float, bool], None]:
    merit = _merit_kernel(mark)

    @kernel
    def anneal(
        workspace: ScoringWorkspace, walk: _Walk, key: int, effort: int, temperature: float, uniformly: bool
    ) -> None:
        blocks, attempt = len(walk.cases), 0
        while effort > 0:
            attempt += 1
            fill_shares(substream(key, attempt), walk.draws)
            vary(walk.tables, walk.trial, walk.draws, workspace.width, uniformly)
            if not differ(walk.tables, walk.trial):
                continue
            write_program(walk.trial, walk.program)
            # Three draws make a tail like Metropolis's without a logarithm, whose last bit differs between machines.
            luck = walk.draws[DRAWS:]
            allowed, gain = -8 * temperature * luck[0] * luck[1] * luck[2], 0.0
            for count in range(1, blocks + 1):
                block = (attempt + count) % blocks
                walk.merits[1, block] = merit(workspace, walk.program, walk.cases[block])
                gain, effort = gain + walk.merits[1, block] - walk.merits[0, block], effort - 1
                if gain / count < allowed - _BLOCK_ERROR * math.sqrt(1 / count - 1 / blocks):
                    break
            else:
                copy_tables(walk.trial, walk.tables)
                for block in range(blocks):
                    walk.merits[0, block] = walk.merits[1, block]

    return anneal


class Annealing:
    def __init__(self, task: Compiled, space: Space, tables: Array, key: int, blocks: int) -> None:
        self._anneal = _anneal_kernel(task.mark, vary_torus if space.is_torus else vary_ring)
        self._workspace = task.workspace()
        workspace, program = self._workspace, new_program(tables, space.height)
        cases = aligned_zeros((blocks, task.cells + len(workspace.answers), LANES), np.uint32)
        merits, self.tables = np.zeros((2, blocks)), tables.copy()
        for block in range(blocks):
            deal_kernel(task.deal)(workspace, key, block, blocks * BLOCK)
            cases[block] = np.concatenate([workspace.rows[0], workspace.answers])
            merits[0, block] = _merit_kernel(task.mark)(workspace, program, cases[block])
        self._walk = _Walk(self.tables, tables.copy(), program, cases, merits, share_buffer(DRAWS + 3))

    def anneal(self, key: int, effort: int, temperature: float, uniformly: bool) -> None:
        """Try changes until `effort` blocks have been run. Most are bad enough to be dropped after the first block."""
        self._anneal(self._workspace, self._walk, key, effort, temperature, uniformly)
