"""Learning automata as kernels see them, and how they choose, 16 at a time. No scheme or topology is assumed."""

from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.randomness import random_high_bits, random_shares, substream
from cla_tui.kernels.simd import LANES, Vector, convert, lane_numbers, load, reinterpret, splat, store, where


class Automata(NamedTuple):
    probabilities: Array  # see `schemes.probabilities`
    actions: Array
    rewards: Array
    absent: Array  # NOBODY where there is no cell, else 0
    begin: int
    end: int
    action_count: int
    alpha: float
    beta: float
    key: int
    activity: float
    activity_key: int


@inlined
def everyone() -> Vector:
    return lane_numbers() < LANES


@inlined
def all_act(cells: Automata, epoch: int) -> bool:
    """All do in the first epoch, since an idle cell needs an action to hold."""
    return cells.activity >= 1 or epoch == 1


@inlined
def acting(cells: Automata, epoch: int, at: int) -> Vector:
    """Which cells choose and learn in this epoch."""
    if all_act(cells, epoch):
        return everyone()
    return random_shares(substream(cells.activity_key, epoch), at) < cells.activity


@inlined
def first_row(cells: Automata, at: int) -> int:
    """Where these cells' rows begin, in a table that has a row for each action."""
    return (at - cells.begin) // LANES * cells.action_count


@inlined
def choice_of_many(cells: Automata, key: int, at: int) -> Vector:
    first = first_row(cells, at)
    # Rounding leaves the sum a little off 1. Scaling the draw keeps that error from going to the last action.
    whole = splat(np.float32(0))
    for row in range(first, first + cells.action_count):
        whole += load(cells.probabilities, row)
    draw = random_shares(key, at) * whole
    so_far, action = splat(np.float32(0)), splat(np.uint32(0))
    for row in range(first, first + cells.action_count - 1):
        so_far += load(cells.probabilities, row)
        action = where(so_far <= draw, action + 1, action)
    return convert(action, np.uint8) | load(cells.absent, at)


@inlined
def _choice(probabilities: Array, cells: Automata, key: int, at: int) -> Vector:
    """Numba compiles only the branch that fits the array."""
    if probabilities.ndim == 1:
        action = reinterpret(random_high_bits(key, at) >> 2, np.int32) < load(probabilities, at - cells.begin)
        return convert(action, np.uint8) | load(cells.absent, at)
    return choice_of_many(cells, key, at)


@kernel
def choose(cells: Automata, epoch: int, begin: int, end: int) -> None:
    key = substream(cells.key, epoch)
    for at in range(begin, end, LANES):
        action = _choice(cells.probabilities, cells, key, at)
        if not all_act(cells, epoch):
            action = where(acting(cells, epoch, at), action, load(cells.actions, at))
        store(cells.actions, at, action)
