"""Reading and writing probabilities from Python. `automata` describes how they are laid out."""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.simd import LANES, aligned_zeros
from cla_tui.learning.schemes.linear import CERTAIN


def uniform_probabilities(cells: int, action_count: int) -> Array:
    if action_count == 2:
        beliefs = aligned_zeros((cells,), np.int32)
        beliefs.fill(CERTAIN // 2)
    else:
        beliefs = aligned_zeros((cells // LANES * action_count, LANES), np.float32)
        beliefs.fill(1 / action_count)
    return beliefs


def probabilities(beliefs: Array, action_count: int, cells: Array) -> Array:
    """The probability vectors of these cells, along a new last axis."""
    if action_count == 2:
        return np.stack([CERTAIN - beliefs[cells], beliefs[cells]], axis=-1) / CERTAIN
    return beliefs.reshape(-1, action_count, LANES)[cells // LANES, :, cells % LANES]


def lean(beliefs: Array, action_count: int, cells: Array, actions: Array | int, probability: float) -> None:
    """Give each of these cells this probability for its action. The other actions share the rest."""
    if action_count == 2:
        sure = round(probability * CERTAIN)
        beliefs[cells] = np.where(actions, sure, CERTAIN - sure)
        return
    table = beliefs.reshape(-1, action_count, LANES)
    table[cells // LANES, :, cells % LANES] = (1 - probability) / (action_count - 1)
    table[cells // LANES, actions, cells % LANES] = probability


def lean_all(beliefs: Array, action_count: int, actions: Array, probability: float) -> None:
    """`lean` for every cell, a slice at a time to keep the indices small."""
    for first in range(0, len(actions), 1 << 16):
        some = actions[first : first + (1 << 16)]
        lean(
            beliefs, action_count, np.arange(first, first + len(some)), np.minimum(some, action_count - 1), probability
        )
