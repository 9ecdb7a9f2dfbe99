"""What all grid problems share. A problem adds its parameters, its topology, its judge and its words."""

from functools import cached_property
from typing import Any, ClassVar, Literal, TypeVar

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Model, State
from cla_tui.core.panels import BLANK
from cla_tui.core.types import Array, Files
from cla_tui.kernels.randomness import Purpose, shares, stream, substream
from cla_tui.learning.automata import Automata
from cla_tui.learning.epochs import Judge, compiled_loop
from cla_tui.learning.parameters import MAX_SIDE, GridParameters
from cla_tui.learning.plans import Plan, follow, plan
from cla_tui.learning.schemes import scheme_named
from cla_tui.learning.schemes.scheme import Scheme
from cla_tui.learning.topologies.padded_layout import NOBODY
from cla_tui.learning.topologies.topology import Topology

MAX_CELLS = 4096 * 4096
MAX_PROBABILITIES = 8 * MAX_CELLS

REWARDED = Metric("rewarded", "The global objective: the share of cells rewarded in the epoch.")
MAJORITY = Metric("majority", "The share of cells on the most common action.")
_STORED_PAINT = 2  # what a saved run adds to the reward of a painted cell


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


def check_inside(x: int, y: int, width: int, height: int, what: str) -> None:
    if not (0 <= x < width and 0 <= y < height):
        raise InputError(f"{x},{y} is outside the {width}x{height} {what}.")


def check_begun(step: int) -> None:
    if not step:
        raise InputError("No cell has chosen an action yet: take a step first.")


G = TypeVar("G", bound=GridParameters)


class Grid(Model[G]):
    step_name = "Epoch"
    affinity: ClassVar[int] = 0  # see `Scheme`

    def __init__(self, params: G, files: Files, topology: Topology, action_count: int) -> None:
        super().__init__(params, files)
        self.topology, self.layout, self.action_count = topology, topology.layout, action_count
        self.actions, self.rewards, self.absent = (self.layout.array(fill) for fill in (NOBODY, 0, NOBODY))
        topology.of_cells(self.absent)[:] = 0
        self.painted = np.empty(0, int)  # the cells edited since the last epoch
        self._keys = stream(params.seed, Purpose.ACTIONS), stream(params.seed, Purpose.ACTIVITY)

    @cached_property
    def scheme(self) -> Scheme:
        """Made on demand, since a problem with a rule of its own has no use for its tables."""
        return scheme_named(self.params.scheme)(self.topology, self.action_count, self.affinity)

    @cached_property
    def _cell_bytes(self) -> int:
        arrays = self.actions, self.rewards, self.absent, *self.memory().values()
        return round(sum(array.nbytes for array in arrays) / len(self.actions))

    def memory(self) -> State:
        """What the cells have learned."""
        return self.scheme.state()

    def state(self) -> State:
        rewards = self.rewards
        if self.painted.size:
            rewards = rewards.copy()
            rewards[self.painted] += _STORED_PAINT
        arrays = {"actions": self.actions, "rewards": rewards, "painted": np.array(self.painted.size > 0)}
        return super().state() | self.memory() | arrays

    def restore(self, step: int, state: State, params: G) -> None:
        self.painted = self.painted[:0]
        super().restore(step, state, params)
        if state["painted"]:
            self.painted = np.flatnonzero(self.rewards >= _STORED_PAINT)
            self.rewards %= _STORED_PAINT

    def advance(self, count: int) -> Array:
        if count and self.painted.size and self.params.activity < 1:  # an idle cell holds its paint
            self.actions[self.painted] = self.shown_actions(self.painted)
        rows = super().advance(count)
        if len(rows):
            self.painted = self.painted[:0]
        return rows

    def automata(self) -> Automata:
        arrays = self.scheme.probabilities.table, self.actions, self.rewards, self.absent
        sizes = self.layout.begin, self.layout.end, self.action_count
        rates = float(self.params.alpha), float(self.params.beta)
        return Automata(*arrays, *sizes, *rates, self._keys[0], float(self.params.activity), self._keys[1])

    def run_epochs(self, judge: Judge, evidence: object, count: int, tally_size: int) -> Array:
        """Gives the judge's tally for each epoch that ran: fewer than `count` if one solved the problem."""
        epochs = compiled_loop(self.topology.chooser(), self.scheme.rule(), judge)
        cells, links = self.automata(), self.topology.links

        def run(moves: Array, stride: int, done: int, tallies: Array) -> int:
            memory = self.scheme.memory(self.params)
            return epochs(cells, memory, links, evidence, moves, stride, self.step + done, tallies)

        def planned(left: int) -> Plan:
            most = left if judge.is_local and not judge.can_solve else 1
            jobs = self.jobs if judge.is_local else 1
            return plan(cells.begin, cells.end, self.topology.reach, self._cell_bytes, most, jobs)

        return follow(planned, run, np.zeros((count, tally_size), np.int64))

    def probabilities(self, cells: Array) -> Array:
        return self.scheme.probabilities[cells]

    def acts_next(self, cell: int) -> bool:
        return not self.step or shares(substream(self._keys[1], self.step + 1), cell + 1)[cell] < self.params.activity

    def observe(self, name: Literal["actions", "probabilities", "rewards"]) -> Array:
        """Where there is no cell, the action is -1 and the rest is 0."""
        present = self.topology.of_cells(self.absent) == 0
        if name == "probabilities":
            return self.probabilities(self.topology.cells()) * present[..., None].astype(float)
        chosen = self.chosen()
        if name == "rewards":
            return self.topology.of_cells(self.rewards) * present.astype(float)
        return np.where(chosen == NOBODY, np.int16(-1), chosen)

    def action_names(self) -> tuple[str, ...]:
        return ("Blue", "Orange") if self.action_count == 2 else tuple(f"#{n + 1}" for n in range(self.action_count))

    def brushes(self) -> tuple[str, ...]:
        return self.action_names()

    def cells_under(self, x: int, y: int, size: int) -> Array:
        """The cells that a square brush covers."""
        check_inside(x, y, self.layout.width, self.layout.height, "grid")
        reach = size // 2
        rows = np.arange(max(y - reach, 0), min(y + reach + 1, self.layout.height))
        return self.layout.indices(rows, np.arange(max(x - reach, 0), min(x + reach + 1, self.layout.width))).ravel()

    def paint(self, x: int, y: int, size: int, brush: str) -> None:
        names, wanted = [name.lower().lstrip("#") for name in self.action_names()], brush.lower().lstrip("#")
        if wanted not in names:
            raise InputError(f"Cannot paint {quoted(brush)}: use {', '.join(self.brushes())}.")
        cells = self.cells_under(x, y, size)
        cells = cells[self.absent[cells] == 0]
        self.make_certain(cells, names.index(wanted))
        self.mark_painted(cells)

    def make_certain(self, cells: Array, action: int) -> None:
        self.scheme.paint(cells, action)

    def mark_painted(self, cells: Array) -> None:
        self.painted = np.union1d(self.painted, cells)

    def is_painted(self, cells: Array | int) -> Array:
        return np.isin(cells, self.painted)

    def shown_actions(self, cells: Array) -> Array:
        """This epoch's actions, except that paint shows at once."""
        actions = self.actions[cells].astype(np.int16)
        painted = self.is_painted(cells)
        if painted.any():
            actions[painted] = self.probabilities(cells[painted]).argmax(axis=-1)
        return np.where(actions == NOBODY, BLANK, actions)

    def neighbors(self, cell: int) -> Array:
        """Those that have chosen."""
        around = self.topology.neighbors(cell)
        return around[self.actions[around] != NOBODY]

    def neighbor_counts(self, cell: int) -> Array:
        """How many of its neighbors chose each action."""
        return np.bincount(self.actions[self.neighbors(cell)], minlength=self.action_count)

    def chosen(self) -> Array:
        check_begun(self.step)
        return self.topology.of_cells(self.actions)

    def answer(self) -> Any:
        return self.chosen().copy()

    def notes(self) -> list[str]:
        return self.topology.notes()
