"""Coloring a lattice or a graph, by the loop that all schemes share."""

from collections.abc import Hashable, Set
from typing import Any, ClassVar

import numpy as np

from cla_tui.core.metrics import Metric
from cla_tui.core.model import Resolution, State
from cla_tui.core.types import Array, Files
from cla_tui.core.view import View
from cla_tui.learning.epochs import Judge
from cla_tui.learning.graph_parameter import graph_topology
from cla_tui.learning.grid import REWARDED, Grid, check_size
from cla_tui.learning.problems.coloring.cliques import clique_size
from cla_tui.learning.problems.coloring.judges import reward_on_graph, reward_on_lattice
from cla_tui.learning.problems.coloring.parameters import MAX_COLORS, ColoringParameters, resolution
from cla_tui.learning.problems.coloring.regions import RegionMap, check_map, generated_map
from cla_tui.learning.topologies.lattice import Lattice
from cla_tui.learning.topologies.network import GraphTopology, node_lines
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS
from cla_tui.learning.topologies.topology import Topology

CONFLICTS = Metric("conflicts", "Edges whose two ends have the same color.", is_share=False)


class Coloring(Grid[ColoringParameters]):
    name = "coloring"
    parameters = ColoringParameters
    metrics: ClassVar[tuple[Metric, ...]] = (CONFLICTS, REWARDED)
    affinity = -1

    def __init__(self, params: ColoringParameters, files: Files) -> None:
        super().__init__(params, files, self.new_topology(params, files), params.actions)
        self._closest = np.array([np.inf, 0])  # the fewest conflicts so far, and the first epoch that had them

    @staticmethod
    def new_topology(params: ColoringParameters, files: Files) -> Topology:
        return Lattice(params.width, params.height, NEIGHBORHOODS[params.neighborhood])

    @classmethod
    def resolve(cls, params: ColoringParameters, files: Files, given: Set[str]) -> Resolution:
        return resolution(params, files, given)

    @classmethod
    def variant(cls, params: ColoringParameters) -> "type[Coloring]":
        from cla_tui.learning.problems.coloring.pursuit import FewestColors, GraphPursuit

        if params.takes_turns:
            return FewestColors if params.target == "fewest" else GraphPursuit
        return GraphColoring if params.graph or params.regions else Coloring

    @classmethod
    def check(cls, params: ColoringParameters, files: Files) -> None:
        check_size(params.width, params.height, params.actions)
        if params.has_map:
            check_map(params.width, params.height, params.regions)

    def state(self) -> State:
        return super().state() | {"closest": self._closest}

    def _take_epochs(self, count: int) -> Array:
        """Takes up to so many epochs, and gives their metrics."""
        judge = Judge(reward_on_lattice, is_local=True, can_solve=True)
        return self.run_epochs(judge, (), count, 2) / (2, self.topology.size)

    def _advance(self, rows: Array) -> int:
        taken = self._take_epochs(len(rows))
        rows[: len(taken)] = taken
        if len(taken) and taken[best := taken[:, 0].argmin(), 0] < self._closest[0]:
            self._closest[:] = taken[best, 0], self.step + best + 1
        return len(taken)

    def paint(self, x: int, y: int, size: int, brush: str) -> None:
        super().paint(x, y, size, brush)
        self._closest[:] = np.inf, 0  # or a run that was solved before would have a best of 0

    @property
    def has_ended(self) -> bool:
        return self.is_solved()

    def is_solved(self) -> bool:
        return bool(self.latest[0] == 0) and not self.painted.size

    def clique(self) -> int:
        """The size of a group of nodes that all touch."""
        block = min(self.layout.width, 2) * min(self.layout.height, 2)
        return block if self.params.neighborhood == "moore" else min(block, 2)

    def obstacle(self) -> str:
        if (clique := self.clique()) <= self.action_count:
            return ""
        need = f"actions must be at least {clique}" if clique <= MAX_COLORS else f"the limit of {MAX_COLORS} is too low"
        return f"Too few colors: {clique} nodes all touch each other, so {need}."

    def findings(self) -> dict[str, Any]:
        if self.is_solved():
            return {"colors": int(np.count_nonzero(np.bincount(self.colors())))}
        conflicts, epoch = self._closest.tolist()
        return {"best_conflicts": int(conflicts), "best_epoch": int(epoch)} if epoch else {}

    def outcome(self) -> str:
        if self.is_solved():
            return f"Solved at epoch {self.step:,}: no edge joins two nodes of one color."
        return self.obstacle()

    def notes(self) -> list[str]:
        return [note for note in (self.outcome(), *super().notes()) if note]

    def advice(self) -> str:
        conflicts, epoch = map(int, np.nan_to_num(self._closest, posinf=0))
        best = f"Its best was {conflicts:,} conflict{'s' * (conflicts != 1)}, at epoch {epoch:,}. " * bool(epoch)
        return f"{best}It may need more epochs, or more than {self.action_count} colors."

    def colors(self) -> Array:
        """The answer, counted from 0."""
        return self.chosen().ravel()

    def answer(self) -> dict[Hashable, int]:
        return dict(enumerate((self.colors() + 1).tolist(), 1))

    def answer_text(self) -> str:
        return node_lines(self.answer())

    @classmethod
    def view(cls, params: ColoringParameters, step: int) -> type[View[Any, Any]]:
        from cla_tui.learning.problems.coloring.views import ColoringView

        return ColoringView


def map_of(params: ColoringParameters) -> RegionMap:
    return generated_map(params.width, params.height, params.regions, params.seed)


class GraphColoring(Coloring):
    topology: GraphTopology

    @staticmethod
    def new_topology(params: ColoringParameters, files: Files) -> Topology:
        return GraphTopology(map_of(params).graph) if params.has_map else graph_topology(params.graph, files)

    def _take_epochs(self, count: int) -> Array:
        return self.run_epochs(Judge(reward_on_graph), np.empty(2048, np.uint32), count, 2) / (2, self.topology.size)

    def clique(self) -> int:
        return clique_size(self.topology.graph)

    def cells_under(self, x: int, y: int, size: int) -> Array:
        return map_of(self.params).within(x, y, size) if self.params.has_map else super().cells_under(x, y, size)

    def answer(self) -> dict[Hashable, int]:
        return self.topology.by_name(self.colors())

    @classmethod
    def view(cls, params: ColoringParameters, step: int) -> type[View[Any, Any]]:
        from cla_tui.learning.problems.coloring.map_view import MapView
        from cla_tui.learning.problems.coloring.views import GraphColoringView

        return MapView if params.has_map else GraphColoringView
