"""Learning automata, 16 at a time: they choose, and learn by the linear reward-penalty rule. No lattice is assumed.

`beliefs` is float32, with one row of 16 cells for each action. For two actions it is a flat int32 array instead: the
probability of action 1, in units of 1/CERTAIN. Both ends of that scale are equally precise, so neither action is
ever favored. Numba compiles only the branch that fits the array.
"""

from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.randomness import random_high_bits, random_shares, substream
from cla_tui.kernels.simd import LANES, convert, load, reinterpret, splat, store, where

NEGLIGIBLE = 2.0**-32
"""A smaller probability becomes 0, or it would decay into denormal numbers, which are very slow."""

CERTAIN = 1 << 30


class Automata(NamedTuple):
    beliefs: Array
    actions: Array
    rewards: Array
    absent: Array  # NOBODY where there is no cell, else 0
    begin: int
    end: int
    action_count: int
    alpha: float
    beta: float
    key: int


@inlined
def _choose_of_two(cells: Automata, key: int, at: int) -> None:
    action = reinterpret(random_high_bits(key, at) >> 2, np.int32) < load(cells.beliefs, at - cells.begin)
    store(cells.actions, at, convert(action, np.uint8) | load(cells.absent, at))


@inlined
def _learn_of_two(cells: Automata, at: int) -> None:
    """Either verdict shrinks one action's probability, by alpha or by beta, and the other action gets the rest."""
    belief, rewards = load(cells.beliefs, at - cells.begin), load(cells.rewards, at)
    favors_one = load(cells.actions, at) == rewards
    kept = where(rewards != 0, np.float32(1 - cells.alpha), 1 - cells.beta)
    shrunk = convert(convert(where(favors_one, CERTAIN - belief, belief), np.float32) * kept, np.int32)
    store(cells.beliefs, at - cells.begin, where(favors_one, CERTAIN - shrunk, shrunk))


@inlined
def choose_of_many(cells: Automata, key: int, at: int) -> None:
    first = (at - cells.begin) // LANES * cells.action_count
    # Rounding leaves the sum a little off 1. Scaling the draw keeps that error from going to the last action.
    whole = splat(np.float32(0))
    for row in range(first, first + cells.action_count):
        whole += load(cells.beliefs, row)
    draw = random_shares(key, at) * whole
    so_far, action = splat(np.float32(0)), splat(np.uint32(0))
    for row in range(first, first + cells.action_count - 1):
        so_far += load(cells.beliefs, row)
        action = where(so_far <= draw, action + 1, action)
    store(cells.actions, at, convert(action, np.uint8) | load(cells.absent, at))


@inlined
def learn_of_many(cells: Automata, at: int) -> None:
    """Both halves of the rule move each probability toward a target, by alpha or by beta."""
    first = (at - cells.begin) // LANES * cells.action_count
    chosen = convert(load(cells.actions, at), np.uint32)
    rewarded = load(cells.rewards, at) != 0
    rate = where(rewarded, np.float32(cells.alpha), cells.beta)
    chosen_target = where(rewarded, np.float32(1), 0)
    other_target = where(rewarded, np.float32(0), 1 / (cells.action_count - 1))
    for action in range(cells.action_count):
        belief = load(cells.beliefs, first + action)
        belief += rate * (where(chosen == action, chosen_target, other_target) - belief)
        store(cells.beliefs, first + action, where(belief < NEGLIGIBLE, 0, belief))


@inlined
def _choose(beliefs: Array, cells: Automata, key: int, begin: int, end: int) -> None:
    for at in range(begin, end, LANES):
        if beliefs.ndim == 1:
            _choose_of_two(cells, key, at)
        else:
            choose_of_many(cells, key, at)


@inlined
def _learn(beliefs: Array, cells: Automata, begin: int, end: int) -> None:
    for at in range(begin, end, LANES):
        if beliefs.ndim == 1:
            _learn_of_two(cells, at)
        else:
            learn_of_many(cells, at)


@kernel
def choose(cells: Automata, epoch: int, begin: int, end: int) -> None:
    _choose(cells.beliefs, cells, substream(cells.key, epoch), begin, end)


@kernel
def learn(cells: Automata, begin: int, end: int) -> None:
    _learn(cells.beliefs, cells, begin, end)
