"""What all grid problems share. A problem adds its parameters, its judge and its words."""

from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Model, State
from cla_tui.core.panels import BLANK
from cla_tui.core.parameters import RATE, Change, Choice, Parameters, Whole, parameter
from cla_tui.core.types import Array, Files
from cla_tui.kernels.randomness import Purpose, stream
from cla_tui.learning.schemes import probabilities
from cla_tui.learning.schemes.linear import Automata
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS, NOBODY, PaddedLayout

MAX_SIDE = 16_384
MAX_CELLS = 4096 * 4096
MAX_PROBABILITIES = 8 * MAX_CELLS
SIDE = Whole(1, MAX_SIDE, (8, 16, 24, 32, 48, 64, 96, 128, 256, 512, 1024, 2048, 4096))

REWARDED = Metric("rewarded", "The global objective: the share of cells rewarded in the epoch.")
_PAINTED = 2  # a flag in `rewards`, which the next epoch clears


def alpha_parameter(default: float) -> Any:
    return parameter(default, RATE, "How far a reward moves a cell's probabilities.", Change.STEERS)


def beta_parameter(default: float) -> Any:
    return parameter(default, RATE, "How far a penalty moves a cell's probabilities.", Change.STEERS)


def neighborhood_parameter() -> Any:
    return parameter("moore", Choice(*NEIGHBORHOODS), "A cell's neighbors: the 8 around it, or the 4 beside it.")


@dataclass(frozen=True)
class GridParameters(Parameters):
    alpha: float = alpha_parameter(0.1)
    beta: float = beta_parameter(0.1)
    width: int = parameter(48, SIDE, "Cells across.")
    height: int = parameter(48, SIDE, "Cells down.")


def check_size(width: int, height: int, action_count: int, what: str = "A grid") -> None:
    if max(width, height) > MAX_SIDE or width * height > MAX_CELLS:
        raise InputError(
            f"{what} of width {width:,} and height {height:,} is past the limit of "
            f"{MAX_CELLS:,} cells (4096x4096) and {MAX_SIDE:,} a side."
        )
    if width * height * action_count > MAX_PROBABILITIES:
        raise InputError(
            f"{what} of {width * height:,} cells with {action_count} actions is past the limit of "
            f"{MAX_PROBABILITIES:,} for cells times actions."
        )


G = TypeVar("G", bound=GridParameters)


class Grid(Model[G]):
    step_name = "Epoch"
    directions: tuple[tuple[int, int], ...] = NEIGHBORHOODS["moore"]

    def __init__(self, params: G, files: Files, action_count: int, layout: PaddedLayout | None = None) -> None:
        super().__init__(params, files)
        self.action_count = action_count
        self.layout = layout = layout or PaddedLayout(params.width, params.height)
        self.beliefs = probabilities.uniform_probabilities(layout.end - layout.begin, action_count)
        self.actions, self.rewards, self.absent = layout.array(NOBODY), layout.array(0), layout.array(NOBODY)
        layout.grid(self.absent)[:] = 0
        self.painted = np.zeros((), bool)  # since the last epoch
        self._key = stream(params.seed, Purpose.ACTIONS)

    def state(self) -> State:
        arrays = {"beliefs": self.beliefs, "actions": self.actions, "rewards": self.rewards, "painted": self.painted}
        return super().state() | arrays

    def advance(self, count: int) -> Array:
        rows = super().advance(count)
        self.painted.fill(False)
        return rows

    def automata(self) -> Automata:
        arrays = self.beliefs, self.actions, self.rewards, self.absent
        rates = float(self.params.alpha), float(self.params.beta)
        return Automata(*arrays, self.layout.begin, self.layout.end, self.action_count, *rates, self._key)

    def probabilities(self, cells: Array) -> Array:
        return probabilities.probabilities(self.beliefs, self.action_count, cells - self.layout.begin)

    def action_names(self) -> tuple[str, ...]:
        return ("Blue", "Orange") if self.action_count == 2 else tuple(f"#{n + 1}" for n in range(self.action_count))

    def brushes(self) -> tuple[str, ...]:
        return self.action_names()

    def cells_under(self, x: int, y: int, size: int) -> Array:
        """The cells that a square brush covers."""
        if not (0 <= x < self.layout.width and 0 <= y < self.layout.height):
            raise InputError(f"{x},{y} is outside the {self.layout.width}x{self.layout.height} grid.")
        reach = size // 2
        rows = np.arange(max(y - reach, 0), min(y + reach + 1, self.layout.height))
        return self.layout.indices(rows, np.arange(max(x - reach, 0), min(x + reach + 1, self.layout.width))).ravel()

    def paint(self, x: int, y: int, size: int, brush: str) -> None:
        names, wanted = [name.lower().lstrip("#") for name in self.action_names()], brush.lower().lstrip("#")
        if wanted not in names:
            raise InputError(f"Cannot paint {quoted(brush)}: use {', '.join(self.brushes())}.")
        cells = self.cells_under(x, y, size)
        cells = cells[self.absent[cells] == 0]
        probabilities.lean(self.beliefs, self.action_count, cells - self.layout.begin, names.index(wanted), 1)
        self.mark_painted(cells)

    def mark_painted(self, cells: Array) -> None:
        self.rewards[cells] |= _PAINTED
        self.painted |= len(cells) > 0

    def is_painted(self, cells: Array | int) -> Array:
        return self.rewards[cells] >= _PAINTED

    def shown_actions(self, cells: Array) -> Array:
        """This epoch's actions, except that paint shows at once."""
        actions = self.actions[cells].astype(np.int16)
        painted = self.is_painted(cells)
        if painted.any():
            actions[painted] = self.probabilities(cells[painted]).argmax(axis=-1)
        return np.where(actions == NOBODY, BLANK, actions)

    def neighbors(self, cell: int) -> Array:
        around = cell + np.array(self.layout.offsets(self.directions))
        return around[self.actions[around] != NOBODY]

    def chosen(self) -> Array:
        if self.step == 0:
            raise InputError("No cell has chosen an action yet: take a step first.")
        return self.layout.grid(self.actions)

    def answer(self) -> Any:
        return self.chosen().copy()
