"""Where the cells are, and which of them each one sees."""

from dataclasses import dataclass

import numpy as np

from cla_tui.core.errors import InputError
from cla_tui.core.types import Array

MAX_CELLS = 10_000


@dataclass(frozen=True)
class Space:
    """A ring, or with more than one row a torus, whose cells are numbered row by row."""

    width: int
    height: int = 1
    radius: int = 1  # 2 on a torus: five cells make a table of the same size

    @property
    def cells(self) -> int:
        return self.width * self.height

    @property
    def is_torus(self) -> bool:
        return self.height > 1

    @property
    def usual_ticks(self) -> int:
        """Enough for news to go all the way around."""
        return self.width + self.height * self.is_torus

    def __str__(self) -> str:
        return f"{self.width}×{self.height}" if self.is_torus else f"{self.width} cells"

    def check(self) -> None:
        if self.height == 2:
            raise InputError("rows = 2 would make north and south one cell: use 1 for a ring, or 3 or more.")
        if self.cells > MAX_CELLS:
            raise InputError(f"cells × rows = {self.width:,} × {self.height:,} is past the limit of {MAX_CELLS:,}.")

    def shaped(self, values: Array) -> Array:
        """With a last axis of cells split into the rows of a torus."""
        return values.reshape(*values.shape[:-1], self.height, self.width) if self.is_torus else values

    def square(self, x: int, y: int, reach: int) -> Array:
        """The numbers of the cells within `reach` of one, row by row. On a ring, one row."""
        steps = np.arange(-reach, reach + 1)
        rows = (y + steps[:, None]) % self.height if self.is_torus else np.zeros((1, 1), int)
        return rows * self.width + (x + steps) % self.width

    def neighbors(self) -> Array:
        """A row for each cell, in the order of its table's index, without the cell itself."""
        if self.is_torus:
            offsets = [(0, -1), (-1, 0), (1, 0), (0, 1)]
        else:
            offsets = [(x, 0) for x in range(-self.radius, self.radius + 1) if x]
        y, x = np.divmod(np.arange(self.cells), self.width)
        right, down = np.array(offsets).T
        return (y[:, None] + down) % self.height * self.width + (x[:, None] + right) % self.width
