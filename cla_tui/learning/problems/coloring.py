"""Graph coloring: a cell is rewarded when no neighbor chose its color."""

import math
from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.lessons import read_lesson
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Resolution
from cla_tui.core.panels import Layer
from cla_tui.core.parameters import File, Whole, parameter, steps_parameter
from cla_tui.core.types import Array, Files
from cla_tui.core.view import Panel
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.simd import BYTE_LANES, load_bytes, store, total, where
from cla_tui.learning.formats.graphs import count_nodes, read_graph
from cla_tui.learning.grid import REWARDED, Grid, GridParameters, alpha_parameter, check_size, neighborhood_parameter
from cla_tui.learning.schemes.linear import Automata, choose, learn
from cla_tui.learning.topologies.lattice import Offsets, band_size, choose_ahead, neighbors_on
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS, NOBODY, PaddedLayout
from cla_tui.learning.view import GridView, picture


@dataclass(frozen=True)
class ColoringParameters(GridParameters):
    steps: int = steps_parameter(2_000_000)
    alpha: float = alpha_parameter(1.0)
    neighborhood: str = neighborhood_parameter()
    actions: int = parameter(6, Whole(2, 250), "How many colors there are.")
    graph: str = parameter("", File(), "A DIMACS .col file. Without it, the lattice is colored.")


@kernel
def _lattice_epochs(cells: Automata, count: int, offsets: Offsets, done: int, rows: Array) -> int:
    band = band_size(cells)
    for row in range(len(rows)):
        chosen, rewarded, clashing = cells.begin, 0, 0
        for begin in range(cells.begin, cells.end, band):
            end = min(begin + band, cells.end)
            chosen = choose_ahead(cells, done + row + 1, chosen, end)
            for at in range(begin, end, BYTE_LANES):
                own = load_bytes(cells.actions, at)
                clashes = neighbors_on(own, cells.actions, at, offsets)
                reward = (clashes == 0) & (own != NOBODY)
                store(cells.rewards, at, reward)
                rewarded += total(reward)
                clashing += total(where(own != NOBODY, clashes, 0))
            learn(cells, begin, end)
        rows[row, 0], rows[row, 1] = clashing // 2, rewarded / count
        if clashing == 0:
            return row + 1
    return len(rows)


@kernel
def _graph_epochs(cells: Automata, nodes: int, edges: Array, suspects: Array, done: int, rows: Array) -> int:
    for row in range(len(rows)):
        choose(cells, done + row + 1, cells.begin, cells.end)
        for at in range(cells.begin, cells.end, BYTE_LANES):
            store(cells.rewards, at, load_bytes(cells.absent, at) == 0)
        conflicts = rewarded = 0
        for first in range(0, len(edges), len(suspects)):
            some, found = edges[first : first + len(suspects)], np.uint64(0)
            for edge in range(len(some)):  # no branch here, because clashes cannot be predicted
                suspects[found] = edge
                found += np.uint64(cells.actions[some[edge, 0]] == cells.actions[some[edge, 1]])
            for edge in suspects[:found]:
                cells.rewards[some[edge, 0]] = cells.rewards[some[edge, 1]] = 0
            conflicts += int(np.int64(found))
        for at in range(cells.begin, cells.end, BYTE_LANES):
            rewarded += total(load_bytes(cells.rewards, at) != 0)
        learn(cells, cells.begin, cells.end)
        rows[row, 0], rows[row, 1] = conflicts, rewarded / nodes
        if conflicts == 0:
            return row + 1
    return len(rows)


class Coloring(Grid[ColoringParameters]):
    name = "coloring"
    parameters = ColoringParameters
    metrics = (Metric("conflicts", "Edges whose two ends have the same color.", is_share=False), REWARDED)

    def __init__(self, params: ColoringParameters, files: Files) -> None:
        self.graph = read_graph(files["graph"], params.graph) if params.graph else None
        super().__init__(
            params, files, params.actions, PaddedLayout(params.width, params.height, bordered=not self.graph)
        )
        self.directions = NEIGHBORHOODS[params.neighborhood]
        if self.graph:
            self.absent[self.graph.nodes :] = NOBODY

    @classmethod
    def resolve(cls, params: ColoringParameters, files: Files, given: Set[str]) -> Resolution:
        if not params.graph:
            return Resolution()
        nodes = count_nodes(files["graph"], params.graph)
        width = math.isqrt(nodes - 1) + 1
        size = {"width": width, "height": -(-nodes // width)}
        return Resolution(fixed=size, unused=("width", "height", "neighborhood"), cause="graph")

    @classmethod
    def check(cls, params: ColoringParameters, files: Files) -> None:
        check_size(params.width, params.height, params.actions)
        if params.graph and read_graph(files["graph"], params.graph).nodes > params.width * params.height:
            raise InputError(f"{plain(params.graph)} has more than one header line.")

    def _advance(self, rows: Array) -> int:
        if graph := self.graph:
            return _graph_epochs(self.automata(), graph.nodes, graph.edges, np.empty(2048, np.uint32), self.step, rows)
        count = self.layout.width * self.layout.height
        return _lattice_epochs(self.automata(), count, self.layout.offsets(self.directions), self.step, rows)

    @property
    def has_ended(self) -> bool:
        return self.is_solved()

    def is_solved(self) -> bool:
        return bool(self.latest[0] == 0) and not self.painted

    def neighbors(self, cell: int) -> Array:
        return self.graph.neighbors(cell) if self.graph else super().neighbors(cell)

    def obstacle(self) -> str:
        if self.graph:
            clique = self.graph.clique
        else:
            block = min(self.layout.width, 2) * min(self.layout.height, 2)
            clique = block if self.params.neighborhood == "moore" else min(block, 2)
        if clique <= self.action_count:
            return ""
        return f"Too few colors: {clique} nodes all touch each other, so actions must be at least {clique}."

    def notes(self) -> list[str]:
        notes = [self.obstacle()]
        if self.has_ended:
            notes.append(f"Solved at epoch {self.step:,}: no edge joins two nodes of one color.")
        if self.graph and self.graph.self_loops:
            notes.append(f"Self-loops ignored: {self.graph.self_loops:,}.")
        return [note for note in notes if note]

    def advice(self) -> str:
        return f"It may need more epochs, or more than {self.action_count} colors."

    def answer(self) -> dict[int, int]:
        return dict(enumerate((self.actions[self.absent == 0] + 1).tolist(), 1))

    def answer_text(self) -> str:
        return "".join(f"{node} {color}\n" for node, color in self.answer().items())

    @classmethod
    def view(cls, params: ColoringParameters, step: int) -> "type[ColoringView]":
        return ColoringView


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

    @classmethod
    def resized(cls, params: ColoringParameters, width: int, height: int) -> dict[str, int]:
        return {} if params.graph else super().resized(params, width, height)

    def cell_name(self, cell: int) -> str:
        return f"Node {cell + 1}" if self.model.graph else super().cell_name(cell)

    def related(self, cell: int) -> Array:
        return self.model.neighbors(cell) if self.model.graph else super().related(cell)

    def surroundings(self, cell: int) -> Layer | None:
        return None if self.model.graph else super().surroundings(cell)

    def reason(self, cell: int, before: Coloring) -> str:
        actions = self.model.actions
        return f"Clashes with {np.count_nonzero(actions[self.model.neighbors(cell)] == actions[cell])} of them"
