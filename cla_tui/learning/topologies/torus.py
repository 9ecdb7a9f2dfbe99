"""A grid that wraps at its edges."""

from collections.abc import Callable

from cla_tui.core.errors import InputError
from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import LANES
from cla_tui.learning.automata import Automata, choose
from cla_tui.learning.topologies.lattice import Lattice, LatticeLinks


@kernel
def _choose_ahead(cells: Automata, links: LatticeLinks, epoch: int, chosen: int, end: int) -> int:
    """Also fills the border with the cells of the opposite edges."""
    width, height, stride = links.width, links.height, links.width + 2
    first, last = cells.begin - 1, cells.begin - 1 + (height - 1) * stride  # each at its row's left border
    if chosen == cells.begin:
        choose(cells, epoch, last // LANES * LANES, cells.end)  # no harm: it will choose the same again
        _wrap_row(cells.actions, last, width)
        _copy_row(cells.actions[last:], cells.actions[first - stride : first])
    ahead = min(end + 2 * cells.begin, cells.end)
    choose(cells, epoch, chosen, ahead)
    for row in range(max((chosen - first) // stride - 1, 0), height):
        if first + row * stride + width >= ahead:
            break
        _wrap_row(cells.actions, first + row * stride, width)
    if chosen < ahead == cells.end:
        _copy_row(cells.actions[first:], cells.actions[last + stride : last + 2 * stride])
    return ahead


@inlined
def _wrap_row(actions: Array, left: int, width: int) -> None:
    actions[left] = actions[left + width]
    actions[left + width + 1] = actions[left + 1]


@inlined
def _copy_row(source: Array, target: Array) -> None:
    for at in range(len(target)):
        target[at] = source[at]


class Torus(Lattice):
    def chooser(self) -> Callable[..., int]:
        return _choose_ahead


def check_wraps(width: int, height: int) -> None:
    for name, side in (("width", width), ("height", height)):
        if side < 3:
            raise InputError(f"{name} = {side} is too small: a grid that wraps needs at least 3.")
