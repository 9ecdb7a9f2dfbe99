"""What the judges on a lattice share, 64 cells at a time."""

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import BYTE_LANES, Vector, load_bytes, where
from cla_tui.learning.schemes.linear import Automata, choose

Offsets = tuple[int, ...]

_BAND = 131072


@inlined
def neighbors_on(action: Vector, actions: Array, at: int, offsets: Offsets) -> Vector:
    """How many neighbors of each cell chose `action`."""
    count = action ^ action
    for offset in offsets:
        count = where(load_bytes(actions, at + offset) == action, count + 1, count)
    return count


@inlined
def band_size(cells: Automata) -> int:
    """Cells to take through a whole epoch at a time, so that a large grid is fetched from memory once, not thrice."""
    return max(_BAND // cells.action_count // BYTE_LANES, 1) * BYTE_LANES


@inlined
def choose_ahead(cells: Automata, epoch: int, chosen: int, end: int) -> int:
    """Choose from `chosen` on, two rows past `end`, so that a band can be judged. Gives the new `chosen`."""
    ahead = min(end + 2 * cells.begin, cells.end)
    choose(cells, epoch, chosen, ahead)
    return ahead
