"""A cell on each node of a graph."""

import math
from typing import NamedTuple

from cla_tui.core.errors import plain
from cla_tui.core.types import Array
from cla_tui.learning.topologies.graph import Graph
from cla_tui.learning.topologies.padded_layout import PaddedLayout
from cla_tui.learning.topologies.topology import Topology


class GraphLinks(NamedTuple):
    nodes: int
    edges: Array
    firsts: Array
    adjacent: Array


def node_rows(nodes: int) -> dict[str, int]:
    """Nodes are laid out in rows, so that each has an x and a y to be painted and inspected by."""
    width = math.isqrt(nodes - 1) + 1
    return {"width": width, "height": -(-nodes // width)}


class GraphTopology(Topology):
    """Node `n` is cell `n`. A neighbor may be anywhere, so a judge gets all of the cells at once."""

    links: GraphLinks

    def __init__(self, graph: Graph) -> None:
        self.graph, self.layout = graph, PaddedLayout(**node_rows(graph.nodes), bordered=False)
        self.links = GraphLinks(graph.nodes, graph.edges, graph.firsts, graph.adjacent)

    def band(self, action_count: int) -> int:
        return self.layout.end

    def neighbors(self, cell: int) -> Array:
        return self.graph.neighbors(cell)

    def of_cells(self, array: Array) -> Array:
        return array[: self.size]

    @property
    def size(self) -> int:
        return self.graph.nodes

    def cell_name(self, cell: int) -> str:
        return f"Node {plain(self.graph.name(cell))}"

    def notes(self) -> list[str]:
        loops = [f"Self-loops ignored: {self.graph.self_loops:,}."] if self.graph.self_loops else []
        return [*self.graph.notes, *loops]
