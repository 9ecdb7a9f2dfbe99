"""Cells with no neighbors."""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.learning.topologies.padded_layout import PaddedLayout
from cla_tui.learning.topologies.topology import Topology


class Isolated(Topology):
    links = ()

    def __init__(self, width: int, height: int) -> None:
        self.layout = PaddedLayout(width, height, bordered=False)

    @property
    def reach(self) -> int:
        return 0

    def neighbors(self, cell: int) -> Array:
        return np.empty(0, int)
