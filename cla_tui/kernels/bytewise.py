"""Vectors of 64 bytes that each stand for a bit. NumPy defines them here, and `bytewise_lowering` compiles them."""

import numpy as np

from cla_tui.kernels.simd import BYTE_LANES, Vector

TABLE_SIZE = 2 * BYTE_LANES


def unpack(word: int) -> Vector:
    """A 0 or a 1 for each of 64 bits, with bit 0 in lane 0."""
    return np.unpackbits(np.array([word], "<u8").view(np.uint8), bitorder="little")


def look_up(lower: Vector, upper: Vector, index: Vector) -> Vector:
    """Entries of a table of 128 0s and 1s, given in two halves. The highest bit of each index is ignored."""
    return np.concatenate([lower, upper])[index % TABLE_SIZE]
