"""What all grid problems share. A problem adds its parameters, its judge and its words."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.layers import BLANK, CONFIDENCES, MIXED, Finder, Kind, Layer, block_minimum
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Inspection, Model
from cla_tui.core.parameters import RATE, Change, Choice, Parameters, Whole, parameter
from cla_tui.core.types import Array, Files
from cla_tui.kernels.randomness import Purpose, stream
from cla_tui.learning import explanation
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


class Grid(Model):
    step_name = "Epoch"
    titles = ("Discrete actions", "Internal probabilities", "Local score", "Global objective")
    phases = ("choose", "judge", "learn")
    state_names: ClassVar[tuple[str, ...]] = ("beliefs", "actions", "rewards", "painted")
    brush_size = 3
    directions: tuple[tuple[int, int], ...] = NEIGHBORHOODS["moore"]

    def __init__(self, params: Any, files: Files, action_count: int, layout: PaddedLayout | None = None) -> None:
        super().__init__(params, files)
        self.action_count = action_count
        self.layout = layout = layout or PaddedLayout(params.width, params.height)
        self.beliefs = probabilities.uniform_probabilities(layout.end - layout.begin, action_count)
        self.actions, self.rewards, self.absent = layout.array(NOBODY), layout.array(0), layout.array(NOBODY)
        layout.grid(self.absent)[:] = 0
        self.painted = np.zeros((), bool)  # since the last epoch
        self._key = stream(params.seed, Purpose.ACTIONS)

    @classmethod
    def check(cls, params: Any, files: Files) -> None:
        check_size(params.width, params.height, params.actions)

    @classmethod
    def extent(cls, params: Any) -> tuple[int, int | None]:
        return params.width, params.height

    @classmethod
    def lesson(cls, params: Any) -> str:
        return explanation.lesson(params.alpha, params.beta, cls.judging(params))

    @classmethod
    @abstractmethod
    def judging(cls, params: Any) -> str:
        """The problem's part of the lesson."""

    @abstractmethod
    def reason(self, cell: int, before: Self) -> str:
        """What the judge saw at this cell, in a few words."""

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

    def layers(self, still: bool = False) -> list[Layer]:
        return [self.action_layer(), self.probability_layer(), self.score_layer()]

    def layer(self, kind: Kind, codes: Callable[[Array], Array], legend: Any, **more: Any) -> Layer:
        """`codes` gives the codes of any cells."""

        def read(rows: Array, columns: Array) -> Array:
            cells = self.layout.indices(rows, columns)
            return np.where(self.absent[cells], self.absent_code, codes(cells).astype(np.int16))

        return Layer(kind, self.layout.height, self.layout.width, read, legend, **more)

    absent_code = BLANK

    def shown_actions(self, cells: Array) -> Array:
        """This epoch's actions, except that paint shows at once."""
        actions = self.actions[cells].astype(np.int16)
        painted = self.rewards[cells] >= _PAINTED
        if painted.any():
            actions[painted] = self.probabilities(cells[painted]).argmax(axis=-1)
        return np.where(actions == NOBODY, BLANK, actions)

    def action_layer(self) -> Layer:
        legend: Any = ((0,), "Blue"), ((1,), "Orange")
        if self.action_count > 2:
            legend = ((tuple(range(min(self.action_count, 10))), f"#1 to #{self.action_count}"),)
        return self.layer(Kind.ACTIONS, self.shown_actions, legend)

    def probability_layer(self) -> Layer:
        def codes(cells: Array) -> Array:
            chances = self.probabilities(cells)
            sureness = (chances.max(axis=-1) * self.action_count - 1) / (self.action_count - 1)
            return chances.argmax(axis=-1) * CONFIDENCES + np.rint(sureness * (CONFIDENCES - 1))

        sure = CONFIDENCES - 1
        legend: Any = ((sure,), "Blue"), ((0,), "unsure"), ((CONFIDENCES + sure,), "Orange")
        if self.action_count > 2:
            legend = (
                ((0,), "unsure"),
                (tuple(range(sure, min(self.action_count, 6) * CONFIDENCES, CONFIDENCES)), "sure"),
            )
        return self.layer(Kind.PROBABILITIES, codes, legend, phase=2)

    def score_layer(self, reward: str = "reward", penalty: str = "penalty") -> Layer:
        def codes(cells: Array) -> Array:
            return self.rewards[cells] & 1 if self.step else np.full(cells.shape, BLANK)

        def penalties(rows: Array, columns: Array, size: int) -> Array:
            window = slice(rows[0], rows[-1] + size), slice(columns[0], columns[-1] + size)
            verdicts = self.layout.grid(self.rewards)[window]
            if self.painted or self.absent_code != BLANK or not self.layout.begin:
                verdicts = verdicts & 1 | self.layout.grid(self.absent)[window]
            return block_minimum(verdicts, size) == 0

        legend = ((1,), reward), ((0,), penalty)
        return self.layer(Kind.SCORE, codes, legend, phase=1, rare=((MIXED, penalties),) * (self.step > 0))

    def places(self, cells: Any) -> Finder:
        def find(rows: Array, columns: Array, size: int) -> Array:
            y, x = np.divmod(np.asarray(cells) - self.layout.begin, self.layout.stride)
            y, x = (y - rows[0]) // size, (x - columns[0]) // size
            inside = (y >= 0) & (y < len(rows)) & (x >= 0) & (x < len(columns))
            found = np.zeros((len(rows), len(columns)), bool)
            found[y[inside], x[inside]] = True
            return found

        return find

    def cell_name(self, cell: int) -> str:
        return "Cell {},{}".format(*self.layout.position(cell))

    def neighbors(self, cell: int) -> Array:
        around = cell + np.array(self.layout.offsets(self.directions))
        return around[self.actions[around] != NOBODY]

    def related(self, cell: int) -> Array:
        """Cells for the inspector to mark. On a lattice it is plain to see which the neighbors are."""
        return np.empty(0, int)

    def inspect(self, x: int, y: int, before: Callable[[], Self]) -> Inspection:
        cell, names = self.layout.index(x, y), self.action_names()
        if self.absent[cell]:
            return Inspection(f"No cell at {x},{y}", ("Nothing learns here.",))
        title, lines = self.cell_name(cell), [f"Now {explanation.listed(names, self.probabilities(np.array(cell)))}"]
        if self.step and (action := int(self.actions[cell])) < self.action_count:
            earlier, rewarded = before(), bool(self.rewards[cell] & 1)
            rate = earlier.params.alpha if rewarded else earlier.params.beta
            title += f" chose {names[action]}"
            lines[:0] = [
                f"Neighbors: {explanation.counted(names, self.actions[self.neighbors(cell)])}",
                f"{self.reason(cell, earlier)}: {'reward' if rewarded else 'penalty'}",
                *explanation.update(names, earlier.probabilities(np.array(cell)), action, rewarded, rate),
            ]
        else:
            lines.insert(0, "It has not chosen yet.")
        if self.rewards[cell] >= _PAINTED:
            title += " (painted)"
        return Inspection(title, tuple(lines), tuple(map(self.layout.position, self.related(cell))))

    def chosen(self) -> Array:
        if self.step == 0:
            raise InputError("No cell has chosen an action yet: take a step first.")
        return self.layout.grid(self.actions)

    def answer(self) -> str | Array:
        return self.chosen()
