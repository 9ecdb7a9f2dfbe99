"""Graph coloring: a cell is rewarded when no neighbor chose its color."""

from collections.abc import Hashable, Set
from dataclasses import dataclass

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Resolution
from cla_tui.core.parameters import Whole, parameter, steps_parameter
from cla_tui.core.types import Array, Files
from cla_tui.core.view import Panel
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import BYTE_LANES, load_bytes, store, total, where
from cla_tui.learning.automata import Automata
from cla_tui.learning.epochs import Judge
from cla_tui.learning.graph_parameter import graph_parameter, graph_resolution, graph_topology
from cla_tui.learning.graph_view import GraphView
from cla_tui.learning.grid import REWARDED, Grid, check_size
from cla_tui.learning.parameters import SchemeParameters, alpha_parameter, neighborhood_parameter, with_scheme
from cla_tui.learning.topologies.lattice import Lattice, LatticeLinks, neighbors_on
from cla_tui.learning.topologies.network import GraphLinks, GraphTopology
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS, NOBODY
from cla_tui.learning.topologies.topology import Topology
from cla_tui.learning.view import GridView, picture


@dataclass(frozen=True)
class ColoringParameters(SchemeParameters):
    steps: int = steps_parameter(2_000_000)
    alpha: float = alpha_parameter(1.0)
    neighborhood: str = neighborhood_parameter()
    actions: int = parameter(6, Whole(2, 250), "How many colors there are.")
    graph: str = graph_parameter()


@inlined
def _reward_on_lattice(
    cells: Automata, links: LatticeLinks, evidence: object, epoch: int, begin: int, end: int, tally: Array
) -> bool:
    """Tallies the ends of the edges that clash, and the rewards."""
    clashing = rewarded = 0
    for at in range(begin, end, BYTE_LANES):
        own = load_bytes(cells.actions, at)
        clashes = neighbors_on(own, cells.actions, at, links.offsets)
        reward = (clashes == 0) & (own != NOBODY)
        store(cells.rewards, at, reward)
        rewarded += total(reward)
        clashing += total(where(own != NOBODY, clashes, 0))
    tally[0] += clashing
    tally[1] += rewarded
    return clashing == 0


@inlined
def _reward_on_graph(
    cells: Automata, links: GraphLinks, suspects: Array, epoch: int, begin: int, end: int, tally: Array
) -> bool:
    for at in range(begin, end, BYTE_LANES):
        store(cells.rewards, at, load_bytes(cells.absent, at) == 0)
    conflicts = rewarded = 0
    for first in range(0, len(links.edges), len(suspects)):
        some, found = links.edges[first : first + len(suspects)], np.uint64(0)
        for edge in range(len(some)):  # no branch here, because clashes cannot be predicted
            suspects[found] = edge
            found += np.uint64(cells.actions[some[edge, 0]] == cells.actions[some[edge, 1]])
        for edge in suspects[:found]:
            cells.rewards[some[edge, 0]] = cells.rewards[some[edge, 1]] = 0
        conflicts += int(np.int64(found))
    for at in range(begin, end, BYTE_LANES):
        rewarded += total(load_bytes(cells.rewards, at) != 0)
    tally[0], tally[1] = 2 * conflicts, rewarded
    return conflicts == 0


class Coloring(Grid[ColoringParameters]):
    name = "coloring"
    parameters = ColoringParameters
    metrics = (Metric("conflicts", "Edges whose two ends have the same color.", is_share=False), REWARDED)
    affinity = -1

    def __init__(self, params: ColoringParameters, files: Files) -> None:
        super().__init__(params, files, self._topology(params, files), params.actions)

    @staticmethod
    def _topology(params: ColoringParameters, files: Files) -> Topology:
        return Lattice(params.width, params.height, NEIGHBORHOODS[params.neighborhood])

    @classmethod
    def resolve(cls, params: ColoringParameters, files: Files, given: Set[str]) -> Resolution:
        resolution = graph_resolution(params.graph, files) if params.graph else Resolution()
        if params.scheme != "linear":  # or cells that clash would switch in step for ever
            resolution.defaults["activity"] = 0.5
        return with_scheme(resolution, params, given)

    @classmethod
    def variant(cls, params: ColoringParameters) -> "type[Coloring]":
        return GraphColoring if params.graph else Coloring

    @classmethod
    def check(cls, params: ColoringParameters, files: Files) -> None:
        check_size(params.width, params.height, params.actions)

    def _tallies(self, count: int) -> Array:
        return self.run_epochs(Judge(_reward_on_lattice), (), count, 2)

    def _advance(self, rows: Array) -> int:
        tallies = self._tallies(len(rows))
        rows[: len(tallies)] = tallies / (2, self.topology.size)
        return len(tallies)

    @property
    def has_ended(self) -> bool:
        return self.is_solved()

    def is_solved(self) -> bool:
        return bool(self.latest[0] == 0) and not self.painted.size

    def _clique(self) -> int:
        block = min(self.layout.width, 2) * min(self.layout.height, 2)
        return block if self.params.neighborhood == "moore" else min(block, 2)

    def obstacle(self) -> str:
        if (clique := self._clique()) <= self.action_count:
            return ""
        return f"Too few colors: {clique} nodes all touch each other, so actions must be at least {clique}."

    def notes(self) -> list[str]:
        notes = [self.obstacle()]
        if self.has_ended:
            notes.append(f"Solved at epoch {self.step:,}: no edge joins two nodes of one color.")
        return [note for note in notes if note] + super().notes()

    def advice(self) -> str:
        return f"It may need more epochs, or more than {self.action_count} colors."

    def answer(self) -> dict[Hashable, int]:
        return dict(enumerate((self.chosen().ravel() + 1).tolist(), 1))

    def answer_text(self) -> str:
        return "".join(f"{node} {color}\n" for node, color in self.answer().items())

    @classmethod
    def view(cls, params: ColoringParameters, step: int) -> "type[ColoringView]":
        return ColoringView


class GraphColoring(Coloring):
    topology: GraphTopology

    @staticmethod
    def _topology(params: ColoringParameters, files: Files) -> Topology:
        return graph_topology(params.graph, files)

    def _tallies(self, count: int) -> Array:
        return self.run_epochs(Judge(_reward_on_graph), np.empty(2048, np.uint32), count, 2)

    def _clique(self) -> int:
        return self.topology.graph.clique

    def answer(self) -> dict[Hashable, int]:
        return {self.topology.graph.name(node): color for node, color in enumerate((self.chosen() + 1).tolist())}

    @classmethod
    def view(cls, params: ColoringParameters, step: int) -> "type[ColoringView]":
        return GraphColoringView


class ColoringView(GridView[Coloring, ColoringParameters]):
    chart_title = "Conflicts"
    verdicts = ("fine", "clash")
    whole_picture_matters = True
    brush_size = 1

    @classmethod
    def panels(cls, params: ColoringParameters) -> tuple[Panel, ...]:
        return picture(params, "actions", "Colors", "The color that each cell chose."), *super().panels(params)[1:]

    @classmethod
    def charted(cls, params: ColoringParameters) -> tuple[str, ...]:
        return ("conflicts",)

    @classmethod
    def judging(cls, params: ColoringParameters) -> str:
        return read_lesson("cla_tui.learning", "coloring")

    @classmethod
    def criterion(cls, params: ColoringParameters) -> str:
        return "Rewarded if no neighbor matches."

    def reason(self, cell: int, before: Coloring) -> str:
        actions = self.model.actions
        return f"Clashes with {np.count_nonzero(actions[self.model.neighbors(cell)] == actions[cell])} of them"


class GraphColoringView(GraphView[Coloring, ColoringParameters], ColoringView):
    def marked(self, edges: Array, actions: Array) -> Array:
        return actions[edges[:, 0]] == actions[edges[:, 1]]
