"""Refining an automaton by simulated annealing, on a fixed sample of starts."""

import math
from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.cellular import copy_tables
from cla_tui.evolving.engine.scoring import MAJORITY, SOLVED, ScoringWorkspace, deal, play
from cla_tui.evolving.engine.ticking import BLOCK, new_program, write_program
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.randomness import fill_shares, share_buffer, substream
from cla_tui.kernels.simd import LANES, aligned_zeros, load, popcount, splat, store, total

SOLVED_WEIGHT = 0.1
"""An automaton's merit is its precision plus this much of its solved share."""

_DOUBT = 0.004  # about how much one block misjudges a small change in merit
_FLIPPED_CELLS, _FLIPPED_BITS, _LUCK = 6, 10, 14  # where these begin among a trial's random draws


class Walk(NamedTuple):
    tables: Array  # where it is
    trial: Array
    program: Array
    starts: Array  # of shape (blocks, cells + 1, 16), with the majorities last
    merits: Array  # of `tables` and of `trial`, on each block
    draws: Array


@inlined
def _merit(workspace: ScoringWorkspace, program: Array, starts: Array) -> float:
    for cell in range(len(program)):
        store(workspace.rows[0], cell, load(starts, cell))
    store(workspace.flags, MAJORITY, load(starts, len(program)))
    play(workspace, program)
    points = splat(np.uint32(0))
    for mark in range(len(workspace.marks)):
        points += popcount(load(workspace.marks, mark))
    return (
        total(points) / len(workspace.marks) + SOLVED_WEIGHT * total(popcount(load(workspace.flags, SOLVED)))
    ) / BLOCK


@inlined
def _same_rule(tables: Array, one: int, other: int) -> bool:
    for entry in range(tables.shape[1]):  # noqa: SIM110
        if tables[one, entry] != tables[other, entry]:
            return False
    return True


@inlined
def _place(tables: Array, draw: float, at_seam: float) -> int:
    """A random cell. Usually one just before a change of rule, because the work is done at those seams."""
    cells = len(tables)
    cell = int(draw * cells)
    for _ in range(cells if at_seam < 0.7 else 0):
        if not _same_rule(tables, cell, (cell + 1) % cells):
            return (cell + cells + int(at_seam * 8) - 3) % cells
        cell = (cell + 1) % cells
    return cell


@inlined
def _mirrored(entry: int, size: int) -> int:
    """A neighborhood read from right to left, with 0 and 1 exchanged."""
    mirrored, bit = 0, 1
    while bit < size:
        mirrored, bit = 2 * mirrored + (entry & bit == 0), 2 * bit
    return mirrored


@inlined
def _propose(tables: Array, trial: Array, draws: Array) -> bool:
    """Make `trial` a variation of `tables`, and say whether it differs. Both tasks look the same in a mirror."""
    cells, size = tables.shape
    kind, reach, spread, detail = draws[0], draws[5], draws[6], draws[7]
    first, source = _place(tables, draws[1], draws[2]), _place(tables, draws[3], draws[4])
    length, period = 1 + int(reach * reach * spread * cells), cells
    copy_tables(tables, trial)
    if kind < 0.5:  # flip bits in nearby cells: a better seam often needs several changes at once
        for flip in range(1 + int(reach * 4)):
            trial[(first + int(draws[_FLIPPED_CELLS + flip] * 3)) % cells, int(draws[_FLIPPED_BITS + flip] * size)] ^= 1
        length = 0
    elif kind < 0.53:  # flip a bit in every cell that has this rule
        for cell in range(cells):
            trial[cell, int(detail * size)] ^= _same_rule(tables, cell, first)
        length = 0
    elif kind < 0.7:  # slide a stretch by one cell
        source, length = first + (1 if detail < 0.5 else cells - 1), 1 + int(reach * spread * cells)
    elif kind < 0.78:  # spread one rule
        period = 1
    elif kind < 0.82:  # repeat a stretch all the way around
        source, length, period = first, cells, 1 + int(detail * cells / 2)
    for step in range(length):  # or else copy a stretch from elsewhere, as it is or mirrored
        for entry in range(size):
            if kind < 0.9:
                trial[(first + step) % cells, entry] = tables[(source + step % period) % cells, entry]
            else:
                trial[(first + step) % cells, entry] = (
                    1 - tables[(source + length - step) % cells, _mirrored(entry, size)]
                )
    for cell in range(cells):
        for entry in range(size):
            if trial[cell, entry] != tables[cell, entry]:
                return True
    return False


@kernel
def _prepare(workspace: ScoringWorkspace, walk: Walk, key: int) -> None:
    write_program(walk.tables, walk.program)
    for block in range(len(walk.starts)):
        deal(workspace, key, block, len(walk.starts) * BLOCK)
        for cell in range(len(walk.tables)):
            store(walk.starts[block], cell, load(workspace.rows[0], cell))
        store(walk.starts[block], len(walk.tables), load(workspace.flags, MAJORITY))
        walk.merits[0, block] = _merit(workspace, walk.program, walk.starts[block])


@kernel
def wander(workspace: ScoringWorkspace, walk: Walk, key: int, effort: int, temperature: float) -> None:
    """Try changes until `effort` blocks have been run. Most are bad enough to be dropped after the first block."""
    blocks, attempt = len(walk.starts), 0
    while effort > 0:
        attempt += 1
        fill_shares(substream(key, attempt), walk.draws)
        if not _propose(walk.tables, walk.trial, walk.draws):
            continue
        write_program(walk.trial, walk.program)
        # Three draws make a tail like Metropolis's without a logarithm, whose last bit differs between machines.
        luck = walk.draws[_LUCK:]
        allowed, gain = -8 * temperature * luck[0] * luck[1] * luck[2], 0.0
        for count in range(1, blocks + 1):
            block = (attempt + count) % blocks
            walk.merits[1, block] = _merit(workspace, walk.program, walk.starts[block])
            gain, effort = gain + walk.merits[1, block] - walk.merits[0, block], effort - 1
            if gain / count < allowed - _DOUBT * math.sqrt(1 / count - 1 / blocks):
                break
        else:
            copy_tables(walk.trial, walk.tables)
            for block in range(blocks):
                walk.merits[0, block] = walk.merits[1, block]


def new_walk(workspace: ScoringWorkspace, tables: Array, key: int, blocks: int) -> Walk:
    starts = aligned_zeros((blocks, len(tables) + 1, LANES), np.uint32)
    walk = Walk(
        tables.copy(), tables.copy(), new_program(tables), starts, np.zeros((2, blocks)), share_buffer(_LUCK + 3)
    )
    _prepare(workspace, walk, key)
    return walk
