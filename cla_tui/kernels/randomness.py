"""Counter-based randomness: a number is a pure function of a seed, a purpose, a step and a cell.

That makes rewinding, resuming and any batch size or thread count give the same run. Saved runs are replayed
from these streams, so changing any of this changes the file format.
"""

from enum import IntEnum

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import LANES, Vector, convert, lane_numbers, reinterpret, store


class Purpose(IntEnum):
    ACTIONS = 1
    NOISE = 2
    MAZE = 3
    FIRST_RULES = 4
    TRAINING = 5
    BREEDING = 6
    TESTING = 7
    DIAGRAM = 8
    BASELINE = 9
    SEARCH = 10
    ACTIVITY = 11
    ENVIRONMENT = 12
    GRAPH = 13


@kernel
def substream(key: int, number: int) -> int:
    """The key of a numbered part of a stream, by the SplitMix64 generator of Steele, Lea and Flood."""
    mixed = np.uint64(key) + (np.uint64(number) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64(mixed ^ (mixed >> np.uint64(31)))  # type: ignore[return-value]


def stream(seed: int, purpose: Purpose) -> int:
    return substream(substream(seed, 0), int(purpose))


@inlined
def random_high_bits(key: int, first: int) -> Vector:
    """For each counter from `first` on, a uint32 to compare or scale. The multipliers are Chris Wellons's lowbias32.

    Half of the key enters between the two rounds, or two keys would give shifted copies of one sequence.
    """
    words = lane_numbers() * 0x9E3779B9 + (first * 0x9E3779B9 + key)
    words = (words ^ (words >> 16)) * 0x7FEB352D
    return (words ^ (words >> 15) ^ (key >> 32)) * 0x846CA68B


@inlined
def random_shares(key: int, first: int) -> Vector:
    """Uniform float32 numbers in [0, 1)."""
    return convert(reinterpret(random_high_bits(key, first) >> 8, np.int32), np.float32) * 2.0**-24


@kernel
def fill_shares(key: int, shares: Array) -> None:
    for first in range(0, len(shares), LANES):
        store(shares, first, random_shares(key, first))


def share_buffer(count: int) -> Array:
    return np.empty(count + -count % LANES, np.float32)


def shares(key: int, count: int) -> Array:
    """`count` uniform numbers in [0, 1). NumPy's generators do not promise the same ones in later releases."""
    buffer = share_buffer(count)
    fill_shares(key, buffer)
    return buffer[:count]
