"""A cell on each node of a graph."""

import math
import shlex
from collections.abc import Callable, Hashable
from typing import NamedTuple

import numpy as np

from cla_tui.core.errors import plain
from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import BYTE_LANES, LANES, splat, store
from cla_tui.learning.automata import Automata
from cla_tui.learning.topologies.graph import Graph
from cla_tui.learning.topologies.padded_layout import PaddedLayout
from cla_tui.learning.topologies.topology import Topology


class GraphLinks(NamedTuple):
    nodes: int
    edges: Array
    firsts: Array
    adjacent: Array


@inlined
def _poll(cells: Automata, links: GraphLinks, at: int, polled: Array) -> None:
    for first in range(0, len(polled), LANES):
        store(polled, first, splat(np.int32(0)))
    for node in range(at, min(at + BYTE_LANES, links.nodes)):
        of_node = polled[node - at :]
        for other in links.adjacent[links.firsts[node] : links.firsts[node + 1]]:
            of_node[cells.actions[other] * np.uint64(BYTE_LANES)] += 1


def node_rows(nodes: int) -> dict[str, int]:
    """Nodes are laid out in rows, so that each has an x and a y to be painted and inspected by."""
    width = math.isqrt(nodes - 1) + 1
    return {"width": width, "height": -(-nodes // width)}


def node_lines(values: dict[Hashable, int]) -> str:
    """A line for each node: its name, in quotes if it has a space, and its value."""
    names = (plain(name) for name in values)
    quoted = (shlex.quote(name) if not name or " " in name else name for name in names)
    return "".join(f"{name} {value}\n" for name, value in zip(quoted, values.values(), strict=True))


class GraphTopology(Topology):
    """Node `n` is cell `n`. A neighbor may be anywhere, so a judge gets all of the cells at once."""

    links: GraphLinks
    degree_type = np.int32

    def __init__(self, graph: Graph) -> None:
        self.graph, self.layout = graph, PaddedLayout(**node_rows(graph.nodes), bordered=False)
        self.links = GraphLinks(graph.nodes, graph.edges, graph.firsts, graph.adjacent)

    def poller(self) -> Callable[..., None]:
        return _poll

    @property
    def reach(self) -> int:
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

    def by_name(self, actions: Array) -> dict[Hashable, int]:
        """Each node's action, counted from 1."""
        return {self.graph.name(node): action + 1 for node, action in enumerate(actions.tolist())}

    def notes(self) -> list[str]:
        return list(self.graph.notes)
