"""Vectors for kernels.

Each function is defined here by what it does in NumPy. In a kernel, `simd_lowering` turns it into one of LLVM's
portable vector instructions, which run on AVX-512, AVX2 and Arm alike. Vectors also take the arithmetic, bitwise and
comparison operators. A scalar beside a vector is converted to the type of its lanes. Nothing checks bounds.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from cla_tui.core.types import Array

Vector = Any

LANES = 16
BYTE_LANES = 64


def load(array: Array, at: int) -> Vector:
    """16 lanes: row `at` of a 2D array, or the elements from `at` on of a flat one."""
    return (array[at] if array.ndim == 2 else array[at : at + LANES]).copy()


def load_bytes(array: Array, at: int) -> Vector:
    """64 lanes of a flat array of bytes."""
    return array[at : at + BYTE_LANES].copy()


def store(array: Array, at: int, vector: Vector) -> None:
    """The reverse of either load. It converts to the array's type."""
    array[at if array.ndim == 2 else slice(at, at + len(vector))] = vector


def splat(scalar: Any) -> Vector:
    return np.full(LANES, scalar)


def lane_numbers() -> Vector:
    return np.arange(LANES, dtype=np.uint32)


def where(mask: Vector, chosen: Vector, otherwise: Vector) -> Vector:
    return np.where(mask, chosen, otherwise)


def convert(vector: Vector, dtype: DTypeLike) -> Vector:
    return vector.astype(dtype)


def reinterpret(vector: Vector, dtype: DTypeLike) -> Vector:
    return vector.view(dtype)


def popcount(vector: Vector) -> Vector:
    """The number of set bits in each lane."""
    return np.bitwise_count(vector).astype(vector.dtype)


def total(vector: Vector) -> int:
    """The sum of the lanes of a mask or of unsigned integers. It must fit in 32 bits."""
    return int(vector.sum())


def pack(mask: Vector) -> int:
    """A mask as an integer, with lane 0 in bit 0."""
    return int.from_bytes(np.packbits(mask, bitorder="little").tobytes(), "little")


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """For Python: an array whose vectors never straddle two cache lines, which would halve the speed."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + BYTE_LANES, np.uint8)
    start = -memory.__array_interface__["data"][0] % BYTE_LANES
    return memory[start : start + size].view(dtype).reshape(shape)
