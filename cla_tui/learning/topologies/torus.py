"""A grid that wraps at its edges."""

from dataclasses import dataclass
from typing import TypeVar

from cla_tui.core.errors import InputError
from cla_tui.core.metrics import Metric
from cla_tui.core.panels import Kind, Layer
from cla_tui.core.parameters import Whole, parameter
from cla_tui.core.types import Array, Files
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import LANES
from cla_tui.learning.grid import Grid, GridParameters, check_size, neighborhood_parameter
from cla_tui.learning.schemes.linear import Automata, choose
from cla_tui.learning.topologies.lattice import choose_ahead
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS

MAJORITY = Metric("majority", "The share of cells on the most common action.")


@dataclass(frozen=True)
class TorusParameters(GridParameters):
    neighborhood: str = neighborhood_parameter()
    actions: int = parameter(2, Whole(2, 64), "How many actions a cell chooses from.")


@kernel
def choose_ahead_on_torus(cells: Automata, width: int, height: int, epoch: int, chosen: int, end: int) -> int:
    """Like `choose_ahead`, and fill the border with the cells of the opposite edges."""
    stride = width + 2
    first, last = cells.begin - 1, cells.begin - 1 + (height - 1) * stride  # each at its row's left border
    if chosen == cells.begin:
        choose(cells, epoch, last // LANES * LANES, cells.end)  # no harm: it will choose the same again
        _wrap_row(cells.actions, last, width)
        _copy_row(cells.actions[last:], cells.actions[first - stride : first])
    ahead = choose_ahead(cells, epoch, chosen, end)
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


T = TypeVar("T", bound=TorusParameters)


class Torus(Grid[T]):
    def __init__(self, params: T, files: Files) -> None:
        super().__init__(params, files, params.actions)
        self.directions = NEIGHBORHOODS[params.neighborhood]
        self.offsets = self.layout.offsets(self.directions)

    @classmethod
    def check(cls, params: T, files: Files) -> None:
        check_size(params.width, params.height, params.actions)
        for side in ("width", "height"):
            if getattr(params, side) < 3:
                raise InputError(f"{side} = {getattr(params, side)} is too small: a grid that wraps needs at least 3.")

    def answer_image(self) -> Layer:
        return Layer.of(Kind.ACTIONS, self.chosen())
