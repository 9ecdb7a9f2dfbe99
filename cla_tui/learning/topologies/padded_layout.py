"""Where each cell lives in the flat arrays that the kernels work on."""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.simd import BYTE_LANES, aligned_zeros

NOBODY = 255
"""In place of an action or a reward: there is no cell here, or it has not chosen yet."""

MOORE = ((0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1))
NEIGHBORHOODS = {"moore": MOORE, "von-neumann": MOORE[:4]}


def _whole_vectors(count: int) -> int:
    return count + -count % BYTE_LANES


class PaddedLayout:
    """Rows laid end to end with a border around them, so that each neighbor is a fixed distance away.

    Kernels sweep from `begin` to `end` in whole vectors, border and all, whatever the grid's shape.
    The nodes of a graph need no border.
    """

    def __init__(self, width: int, height: int, *, bordered: bool = True) -> None:
        self.width, self.height = width, height
        self.stride = width + 2 * bordered
        self.begin = _whole_vectors(self.stride + 1) * bordered
        self.end = self.begin + _whole_vectors(height * self.stride)

    def array(self, fill: int, dtype: type = np.uint8) -> Array:
        array = aligned_zeros((self.end + self.begin,), dtype)
        array.fill(fill)
        return array

    def grid(self, array: Array, offset: int = 0) -> Array:
        """A view of shape (height, width): of the cells, or of their neighbors at this offset."""
        rows = array[self.begin + offset :][: self.height * self.stride]
        return rows.reshape(self.height, self.stride)[:, : self.width]

    def index(self, x: int, y: int) -> int:
        return self.begin + y * self.stride + x

    def indices(self, rows: Array, columns: Array) -> Array:
        return self.begin + rows[:, None] * self.stride + columns

    def position(self, index: int) -> tuple[int, int]:
        y, x = divmod(int(index) - self.begin, self.stride)
        return x, y

    def offsets(self, directions: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
        """A tuple, so that kernels unroll their loops over it."""
        return tuple(dy * self.stride + dx for dx, dy in directions)
