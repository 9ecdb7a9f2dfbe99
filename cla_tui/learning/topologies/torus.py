"""A grid that wraps at its edges."""

from collections.abc import Callable

from cla_tui.core.errors import InputError
from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.learning.automata import Automata, choose
from cla_tui.learning.topologies.lattice import Lattice, LatticeLinks


@kernel
def _choose(cells: Automata, links: LatticeLinks, epoch: int, begin: int, end: int) -> None:
    """Also fills the border with the cells of the opposite edges, wherever these cells are among them."""
    if begin == end:
        return
    choose(cells, epoch, begin, end)
    actions, width, stride = cells.actions, links.width, links.width + 2
    first, last = cells.begin - 1, cells.begin - 1 + (links.height - 1) * stride  # each at its row's left border
    for left in range(begin - (begin - first) % stride, min(end, last + 1), stride):
        actions[left], actions[left + width + 1] = actions[left + width], actions[left + 1]
    if begin < first + stride or end > last:
        _copy_row(actions[last:], actions[first - stride : first])
        _copy_row(actions[first:], actions[last + stride : last + 2 * stride])


@inlined
def _copy_row(source: Array, target: Array) -> None:
    for at in range(len(target)):
        target[at] = source[at]


class Torus(Lattice):
    @property
    def reach(self) -> int:
        return 2 * super().reach  # a neighbor across the edge is at the far end of the next row

    def chooser(self) -> Callable[..., None]:
        return _choose


def check_wraps(width: int, height: int) -> None:
    for name, side in (("width", width), ("height", height)):
        if side < 3:
            raise InputError(f"{name} = {side} is too small: a grid that wraps needs at least 3.")
