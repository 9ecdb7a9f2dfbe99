"""Refining an automaton by simulated annealing, on a fixed sample of starts."""

import math
from typing import NamedTuple

import numpy as np

from cla_tui.core.jit import inlined, kernel
from cla_tui.core.randomness import fill_shares, share_buffer, substream
from cla_tui.core.simd import LANES, Array, aligned_zeros, load, popcount, splat, store, total
from cla_tui.evolving.evolution import copy_tables
from cla_tui.evolving.scoring import MAJORITY, SOLVED, Bench, deal, play
from cla_tui.evolving.ticking import BLOCK, new_program, write_program

SOLVED_WEIGHT = 0.1
"""An automaton's merit is its precision plus this much of its solved share."""

_DOUBT = 0.004  # about how much one block misjudges a small change in merit


class Walk(NamedTuple):
    tables: Array  # where it is
    trial: Array
    program: Array
    starts: Array  # of shape (blocks, cells + 1, 16), with the majorities last
    merits: Array  # of `tables` and of `trial`, on each block
    draws: Array


@inlined
def _merit(bench: Bench, program: Array, starts: Array) -> float:
    for cell in range(len(program)):
        store(bench.rows[0], cell, load(starts, cell))
    store(bench.flags, MAJORITY, load(starts, len(program)))
    play(bench, program)
    points = splat(np.uint32(0))
    for mark in range(len(bench.marks)):
        points += popcount(load(bench.marks, mark))
    return (total(points) / len(bench.marks) + SOLVED_WEIGHT * total(popcount(load(bench.flags, SOLVED)))) / BLOCK


@inlined
def _same_rule(tables: Array, one: int, other: int) -> bool:
    for entry in range(tables.shape[1]):  # noqa: SIM110
        if tables[one, entry] != tables[other, entry]:
            return False
    return True


@inlined
def _propose(tables: Array, trial: Array, draws: Array) -> bool:
    """Change a stretch of the ring. Says whether that made any difference."""
    cells, size = tables.shape
    kind, first, other = draws[0], int(draws[1] * cells), int(draws[2] * cells)
    length, flipped = 1 + int(draws[3] * draws[3] * draws[3] * draws[4] * cells), -1
    source, period, alike_only = first, cells, False
    if kind < 0.25:  # flip a bit
        flipped, length = int(draws[5] * size), length if kind < 0.08 else 1
    elif kind < 0.3:  # flip it in every cell that has this rule
        flipped, length, alike_only = int(draws[5] * size), cells, True
    elif kind < 0.6:  # slide a stretch by one cell
        source, length = first + (1 if draws[5] < 0.5 else cells - 1), 1 + int(draws[3] * draws[4] * cells)
    elif kind < 0.75:  # spread one rule
        source, period = other, 1
    elif kind < 0.85:  # repeat a stretch all the way around, which no chain of small changes would arrive at
        length, period = cells, 1 + other // 2
    else:  # copy a stretch from elsewhere
        source = other
    copy_tables(tables, trial)
    changed = False
    for step in range(length):
        cell, origin = (first + step) % cells, (source + step % period) % cells
        if not alike_only or _same_rule(tables, cell, first):
            for entry in range(size):
                trial[cell, entry] = tables[origin, entry] ^ (entry == flipped)
                changed |= trial[cell, entry] != tables[cell, entry]
    return changed


@kernel
def _prepare(bench: Bench, walk: Walk, key: int) -> None:
    write_program(walk.tables, walk.program)
    for block in range(len(walk.starts)):
        deal(bench, key, block, len(walk.starts) * BLOCK)
        for cell in range(len(walk.tables)):
            store(walk.starts[block], cell, load(bench.rows[0], cell))
        store(walk.starts[block], len(walk.tables), load(bench.flags, MAJORITY))
        walk.merits[0, block] = _merit(bench, walk.program, walk.starts[block])


@kernel
def wander(bench: Bench, walk: Walk, key: int, effort: int, temperature: float) -> None:
    """Try changes until `effort` blocks have been run. Most are bad enough to be dropped after the first block."""
    blocks, attempt = len(walk.starts), 0
    while effort > 0:
        attempt += 1
        fill_shares(substream(key, attempt), walk.draws)
        if not _propose(walk.tables, walk.trial, walk.draws):
            continue
        write_program(walk.trial, walk.program)
        # Three draws make a tail like Metropolis's without a logarithm, whose last bit differs between machines.
        allowed, gain = -8 * temperature * walk.draws[6] * walk.draws[7] * walk.draws[8], 0.0
        for count in range(1, blocks + 1):
            block = (attempt + count) % blocks
            walk.merits[1, block] = _merit(bench, walk.program, walk.starts[block])
            gain, effort = gain + walk.merits[1, block] - walk.merits[0, block], effort - 1
            if gain / count < allowed - _DOUBT * math.sqrt(1 / count - 1 / blocks):
                break
        else:
            copy_tables(walk.trial, walk.tables)
            for block in range(blocks):
                walk.merits[0, block] = walk.merits[1, block]


def new_walk(bench: Bench, tables: Array, key: int, blocks: int) -> Walk:
    starts = aligned_zeros((blocks, len(tables) + 1, LANES), np.uint32)
    walk = Walk(tables.copy(), tables.copy(), new_program(tables), starts, np.zeros((2, blocks)), share_buffer(LANES))
    _prepare(bench, walk, key)
    return walk
