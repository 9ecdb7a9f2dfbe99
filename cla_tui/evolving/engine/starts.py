"""Drawing starts. Each kind is a distribution of the number of ones, which are then placed at random."""

import math
from functools import lru_cache

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import BLOCK
from cla_tui.evolving.engine.workspace import ScoringWorkspace
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.randomness import random_high_bits
from cla_tui.kernels.simd import LANES, convert, load, pack, splat, store, where

_SKEWED = ((0.6, 0, 1 / 3), (0.4, 0.2, 0.45))  # a weight, and the range of the minority's share


@lru_cache(maxsize=16)
def chances_of_ones(kind: str, cells: int, with_ties: bool) -> Array:
    """The probability that a start has 0, 1, ... `cells` ones."""
    ones = np.arange(cells + 1)
    if kind == "uniform":
        chances = np.ones(cells + 1)
    elif kind == "close":  # a lead of half a standard deviation of `coin`, where good rules differ the most
        lead = cells // 2 + 1 + int(math.sqrt(cells) / 4)
        chances = ((ones == lead) | (ones == cells - lead)).astype(float)
    elif kind == "coin":
        ways, starts = [1], 1 << cells
        for count in range(cells):
            ways.append(ways[-1] * (cells - count) // (count + 1))
        chances = np.array([way / starts for way in ways])
    else:
        shares = np.arange(cells + 2) / cells
        below = [weight * np.clip((shares - low) / (high - low), 0, 1) for weight, low, high in _SKEWED]
        minority = np.diff(below[0] + below[1])
        chances = minority + minority[::-1]
    if not with_ties:
        chances[2 * ones == cells] = 0
    return chances / math.fsum(chances)


def thresholds(chances: Array) -> Array:
    """A 31-bit random number reaches as many of these as its start has ones."""
    return np.rint(np.cumsum(chances[:-1]) * 2**31).astype(np.uint32)


@inlined
def deal_by_ones(workspace: ScoringWorkspace, key: int, count: int) -> None:
    """Row `n` of a start's answers says whether it has more ones than `bars[n]`."""
    row, thresholds, unplaced = workspace.start_halves, workspace.thresholds, workspace.unplaced
    cells, groups = len(row), (count + LANES - 1) // LANES
    for group in range(groups):
        number, reached = random_high_bits(key, group * LANES) >> 1, splat(np.int32(0))
        for at in range(cells):
            reached += convert(number >= thresholds[at], np.int32)
        ones = convert(reached, np.float32)
        for at in range(len(workspace.bars)):
            workspace.answer_halves[at, group] = pack(ones > workspace.bars[at])
        store(unplaced, group, ones)
    for cell in range(cells):
        # Knuth's selection sampling, with `random_shares` written out, since its scaling can join this product.
        first, left = (cell + 1) * BLOCK, np.float32(cells - cell) / np.float32(1 << 24)
        for group in range(groups):
            ones, draws = load(unplaced, group), random_high_bits(key, first + group * LANES) >> 8
            is_one = convert(convert(draws, np.int32), np.float32) * left < ones
            row[np.uint64(cell), np.uint64(group)] = pack(is_one)
            store(unplaced, group, where(is_one, ones - 1, ones))
