"""What a topology is: where the cells live, and which are neighbors."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import BYTE_LANES
from cla_tui.learning.automata import Automata, choose
from cla_tui.learning.topologies.padded_layout import PaddedLayout

_BAND = 131072


@kernel
def choose_ahead(cells: Automata, links: object, epoch: int, chosen: int, end: int) -> int:
    """Choose from `chosen` on, two rows past `end`, so that a band can be judged. Gives the new `chosen`."""
    ahead = min(end + 2 * cells.begin, cells.end)
    choose(cells, epoch, chosen, ahead)
    return ahead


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

    def chooser(self) -> Callable[..., int]:
        """A kernel like `choose_ahead`."""
        return choose_ahead

    def band(self, action_count: int) -> int:
        """Cells to take through a whole epoch at a time, so that a large grid is fetched from memory only once."""
        return max(_BAND // action_count // BYTE_LANES, 1) * BYTE_LANES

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
