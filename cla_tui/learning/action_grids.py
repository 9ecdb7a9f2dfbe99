"""Cells with any number of actions, whose answer is what they chose: on a torus, or on a graph."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from cla_tui.core.panels import Kind, Layer
from cla_tui.core.parameters import Whole, parameter
from cla_tui.core.types import Files
from cla_tui.learning.graph_parameter import graph_parameter, graph_topology
from cla_tui.learning.grid import Grid, check_size
from cla_tui.learning.parameters import SchemeParameters, neighborhood_parameter
from cla_tui.learning.topologies.network import GraphTopology, node_lines
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS
from cla_tui.learning.topologies.torus import Torus, check_wraps

MAX_ACTIONS = 64


def actions_parameter(default: int) -> Any:
    return parameter(default, Whole(2, MAX_ACTIONS), "How many actions a cell chooses from.")


@dataclass(frozen=True)
class ActionParameters(SchemeParameters):
    actions: int = actions_parameter(2)
    graph: str = graph_parameter()


@dataclass(frozen=True)
class TorusParameters(ActionParameters):
    neighborhood: str = neighborhood_parameter()


A = TypeVar("A", bound=ActionParameters)
T = TypeVar("T", bound=TorusParameters)


class TorusGrid(Grid[T]):
    topology: Torus

    def __init__(self, params: T, files: Files) -> None:
        torus = Torus(params.width, params.height, NEIGHBORHOODS[params.neighborhood])
        super().__init__(params, files, torus, params.actions)

    @classmethod
    def check(cls, params: T, files: Files) -> None:
        check_size(params.width, params.height, params.actions)
        check_wraps(params.width, params.height)

    def answer_image(self) -> Layer:
        return Layer.of(Kind.ACTIONS, self.chosen())


class GraphGrid(Grid[A]):
    topology: GraphTopology

    def __init__(self, params: A, files: Files) -> None:
        super().__init__(params, files, self.new_topology(params, files), params.actions)

    @classmethod
    def new_topology(cls, params: A, files: Files) -> GraphTopology:
        return graph_topology(params.graph, files)

    @classmethod
    def check(cls, params: A, files: Files) -> None:
        check_size(params.width, params.height, params.actions, "A graph")

    def answer(self) -> dict[Hashable, int]:
        return self.topology.by_name(self.chosen())

    def answer_text(self) -> str:
        return node_lines(self.answer())
