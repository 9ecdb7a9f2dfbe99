"""Where the cells are, and which of them each one sees."""

from dataclasses import dataclass

import numpy as np

from cla_tui.core.types import Array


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

    def __str__(self) -> str:
        return f"{self.width}×{self.height}" if self.is_torus else f"{self.width} cells"

    def neighbors(self) -> Array:
        """A row for each cell, in the order of its table's index, without the cell itself."""
        if self.is_torus:
            offsets = [(0, -1), (-1, 0), (1, 0), (0, 1)]
        else:
            offsets = [(x, 0) for x in range(-self.radius, self.radius + 1) if x]
        y, x = np.divmod(np.arange(self.cells), self.width)
        return np.stack(
            [(y + down) % self.height * self.width + (x + right) % self.width for right, down in offsets], 1
        )
