"""What a topology is: where the cells live, and which are neighbors."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.learning.automata import Automata, choose
from cla_tui.learning.topologies.padded_layout import PaddedLayout


@kernel
def _choose(cells: Automata, links: object, epoch: int, begin: int, end: int) -> None:
    choose(cells, epoch, begin, end)


@inlined
def poll_nobody(cells: Automata, links: object, at: int, polled: Array) -> None:
    pass


class Topology(ABC):
    """A cell is an index into the layout's arrays."""

    layout: PaddedLayout
    links: object  # the neighbors, for kernels
    directions: tuple[tuple[int, int], ...] = ()  # where they lie, if that is the same for every cell
    degree_type: type = np.uint8  # holds any number of neighbors

    def poller(self) -> Callable[..., None]:
        """A kernel that counts the neighbors of 64 cells on each action, into `polled[action * 64 + lane]`."""
        return poll_nobody

    def chooser(self) -> Callable[..., None]:
        """A kernel that lets a range of cells choose, and shows their actions to their neighbors."""
        return _choose

    @property
    @abstractmethod
    def reach(self) -> int:
        """How far apart in the arrays two cells can be and still affect each other in an epoch, in whole vectors."""

    @abstractmethod
    def neighbors(self, cell: int) -> Array:
        """Past an edge these are places in the border."""

    def of_cells(self, array: Array) -> Array:
        """A view of the cells' part of an array, in the shape that users know them by."""
        return self.layout.grid(array)

    def cells(self) -> Array:
        return self.of_cells(np.arange(self.layout.end + self.layout.begin))

    @property
    def size(self) -> int:
        return self.layout.width * self.layout.height

    def cell_name(self, cell: int) -> str:
        return "Cell {},{}".format(*self.layout.position(cell))

    def notes(self) -> list[str]:
        return []
