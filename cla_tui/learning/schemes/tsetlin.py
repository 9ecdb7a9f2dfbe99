"""Tsetlin's automaton: it holds one action, at a depth that rewards raise and penalties lower."""

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.model import State
from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import LANES, Vector, load, store, where
from cla_tui.learning.automata import Automata, acting, first_row
from cla_tui.learning.epochs import Part
from cla_tui.learning.parameters import MAX_DEPTH, GridParameters
from cla_tui.learning.schemes.probabilities import CERTAIN
from cla_tui.learning.schemes.scheme import Scheme, Trial, in_proportion
from cla_tui.learning.topologies.topology import Topology


@inlined
def _commit(probabilities: Array, cells: Automata, at: int, gives_up: Vector, active: Vector) -> None:
    """A cell is certain to repeat its action, or else to take one of the others."""
    chosen = load(cells.actions, at)
    if probabilities.ndim == 1:
        new = where((chosen == 1) ^ gives_up, np.int32(CERTAIN), 0)
        store(probabilities, at - cells.begin, where(active, new, load(probabilities, at - cells.begin)))
    else:
        first, own = first_row(cells, at), where(gives_up, np.float32(0), 1)
        others = where(gives_up, np.float32(1 / (cells.action_count - 1)), 0)
        for action in range(cells.action_count):
            new = where(chosen == action, own, others)
            store(probabilities, first + action, where(active, new, load(probabilities, first + action)))


@kernel
def _learn(cells: Automata, memory: tuple[Array, int], epoch: int, begin: int, end: int) -> None:
    depths, deepest = memory
    for at in range(begin, end, LANES):
        active, rewarded, depth = acting(cells, epoch, at), load(cells.rewards, at) != 0, load(depths, at)
        depth = where(depth > deepest, deepest, depth)
        deeper, shallower = where(depth < deepest, depth + 1, depth), where(depth > 1, depth - 1, depth)
        store(depths, at, where(active, where(rewarded, deeper, shallower), depth))
        _commit(cells.probabilities, cells, at, ~rewarded & (depth == 1), active)


class Tsetlin(Scheme):
    uses = ("depth",)
    picture = "Depth of memory", "Its action. Gray is about to switch."

    def __init__(self, topology: Topology, action_count: int, affinity: int) -> None:
        super().__init__(topology, action_count, affinity)
        self.depths = topology.layout.array(1)

    def rule(self) -> Part:
        return _learn

    def memory(self, params: GridParameters) -> object:
        return self.depths, params.depth

    def state(self) -> State:
        return super().state() | {"depths": self.depths}

    def paint(self, cells: Array, action: int) -> None:
        super().paint(cells, action)
        self.depths[cells] = MAX_DEPTH

    def sureness(self, params: GridParameters, cells: Array, chances: Array) -> Array:
        return np.minimum(self.depths[cells] / params.depth, 1) * (chances.max(axis=-1) == 1)

    @classmethod
    def label(cls, params: GridParameters) -> str:
        return "Tsetlin"

    @classmethod
    def lesson(cls, params: GridParameters) -> str:
        return read_lesson("cla_tui.learning", "tsetlin", depth=params.depth)

    def explain(self, params: GridParameters, trial: Trial) -> list[str]:
        depth, name = min(int(self.depths[trial.cell]), params.depth), trial.names[trial.action]
        if trial.reward or depth > 1:
            new = min(depth + 1, params.depth) if trial.reward else depth - 1
            change = f"stays at {depth}" if new == depth else f"goes from {depth} to {new}"
            return [f"Its depth {change}, of {params.depth}", f"It keeps {name}"]
        other = trial.names[1 - trial.action] if self.action_count == 2 else "another at random"
        return [f"Its depth was 1, so it gives up {name}", f"It takes {other}"]

    @classmethod
    def limit(cls, params: GridParameters, chances: Array) -> Array | None:
        """Each action's share of the time is in proportion to the mean length of a stay with it."""
        steps = np.arange(params.depth)
        odds = chances / np.maximum(1 - chances, 1e-16)
        scale = max(odds.max(), 1)  # keeps the powers finite
        stays = ((odds[:, None] / scale) ** steps * scale ** (steps + 1.0 - params.depth)).sum(axis=1)
        return in_proportion(stays, 1 - chances)
