"""Every cell's probabilities, as kernels keep them and as Python reads and writes them.

The table is float32, with one row of 16 cells for each action. For two actions it is a flat int32 array instead: the
probability of action 1, in units of 1/CERTAIN. Both ends of that scale are equally precise, so neither action is
ever favored.
"""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.simd import LANES, aligned_zeros
from cla_tui.learning.topologies.padded_layout import PaddedLayout

NEGLIGIBLE = 2.0**-32
"""A smaller probability becomes 0, or it would decay into denormal numbers, which are very slow."""

CERTAIN = 1 << 30
_SLICE = 1 << 16


class ActionTable:
    """A number for each cell and action. Cells are indices into the layout, and actions run along a last axis."""

    def __init__(self, layout: PaddedLayout, action_count: int, fill: np.generic) -> None:
        self._begin = layout.begin
        self.rows = aligned_zeros(((layout.end - layout.begin) // LANES * action_count, LANES), fill.dtype)
        self.rows.fill(fill)
        self._groups = self.rows.reshape(-1, action_count, LANES)

    def __getitem__(self, cells: Array) -> Array:
        group, lane = np.divmod(cells - self._begin, LANES)
        return self._groups[group, :, lane]

    def fill(self, cells: Array, actions: Array | int, value: float, others: float) -> None:
        group, lane = np.divmod(cells - self._begin, LANES)
        self._groups[group, :, lane] = others
        self._groups[group, actions, lane] = value


class Probabilities:
    def __init__(self, layout: PaddedLayout, action_count: int) -> None:
        self._layout, self._action_count = layout, action_count
        self._many = ActionTable(layout, action_count, np.float32(1 / action_count)) if action_count != 2 else None
        if self._many:
            self.table = self._many.rows
        else:
            self.table = aligned_zeros((layout.end - layout.begin,), np.int32)
            self.table.fill(CERTAIN // 2)

    def __getitem__(self, cells: Array) -> Array:
        if self._many:
            return self._many[cells]
        of_one = self.table[cells - self._layout.begin]
        return np.stack([CERTAIN - of_one, of_one], axis=-1) / CERTAIN

    def lean(self, cells: Array, actions: Array | int, probability: float) -> None:
        """Give each of these cells this probability for its action. The other actions share the rest."""
        if self._many:
            self._many.fill(cells, actions, probability, (1 - probability) / (self._action_count - 1))
        else:
            sure = round(probability * CERTAIN)
            self.table[cells - self._layout.begin] = np.where(actions, sure, CERTAIN - sure)

    def lean_all(self, actions: Array, probability: float) -> None:
        """`lean` for every cell, a slice at a time to keep the indices small."""
        for first in range(self._layout.begin, self._layout.end, _SLICE):
            cells = np.arange(first, min(first + _SLICE, self._layout.end))
            self.lean(cells, np.minimum(actions[cells], self._action_count - 1), probability)
