"""What the problems on a graph show."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePath
from typing import cast

import numpy as np

from cla_tui.core.errors import plain
from cla_tui.core.panels import Content, Layer, Network
from cla_tui.core.types import Array
from cla_tui.core.view import Form, Inspection, Panel
from cla_tui.learning.graph_layout import node_places
from cla_tui.learning.grid import G
from cla_tui.learning.topologies.graph import Graph
from cla_tui.learning.topologies.network import GraphTopology
from cla_tui.learning.view import GridView, M, listed

_MOST_DRAWN = 50_000  # nodes: more are shown as rows of pixels, of which a frame reads only a window
_MOST_MARKED = 50_000  # edges: the screen is full long before


def _is_drawn(params: G) -> bool:
    return params.width * params.height <= _MOST_DRAWN


class GraphView(GridView[M, G]):
    """For a model whose topology is a graph. Put it before the problem's own view among the bases."""

    whole_picture_matters = True
    brush_size = 1

    @classmethod
    def panels(cls, params: G) -> tuple[Panel, ...]:
        actions, probabilities, _ = super().panels(params)
        caption = actions.caption.replace("cell", "node")
        return cls.as_networks(params, replace(actions, name="graph", caption=caption), probabilities)

    @classmethod
    def as_networks(cls, params: G, *pictures: Panel) -> tuple[Panel, ...]:
        return tuple(replace(panel, form=Form.NETWORK) for panel in pictures) if _is_drawn(params) else pictures

    @classmethod
    def screen(cls, params: G) -> str:
        dots = "Each dot is a node of the graph: a cell that learns by itself. Edges join it to its neighbors."
        dense = "Where there are too many edges to read, press `i` to see those of one node."
        return f"{dots} {dense}\n\n{listed(cls.panels(params))}"

    @classmethod
    def size_label(cls, params: G) -> str:
        return plain(PurePath(params.graph).name)

    @classmethod
    def resized(cls, params: G, width: int, height: int) -> dict[str, int]:
        return {}

    @property
    def graph(self) -> Graph:
        return cast(GraphTopology, self.model.topology).graph

    def node_places(self) -> Array | None:
        """None until the layout is ready."""
        graph = self.graph
        return self.later("layout", graph, lambda progress: node_places(graph))

    def marked(self, edges: Array, actions: Array) -> Array:
        """Which of these edges stand out. It is asked about those of the nodes that were penalized or painted."""
        return np.zeros(len(edges), bool)

    def _suspect_edges(self) -> Array:
        graph = self.graph
        is_suspect = self.model.rewards[: graph.nodes] == 0
        is_suspect[self.model.painted] = True
        suspects = np.flatnonzero(is_suspect)
        degrees = graph.degrees[suspects]
        degrees[degrees.cumsum() - degrees > _MOST_MARKED] = 0
        links = np.repeat(graph.firsts[suspects + 1] - degrees.cumsum(), degrees) + np.arange(degrees.sum())
        ends = np.stack([np.repeat(suspects, degrees), graph.adjacent[links]], axis=1)
        return ends[(ends[:, 0] < ends[:, 1]) | ~is_suspect[ends[:, 1]]]

    def content(self, panel: str) -> Content | None:
        layer = super().content("actions" if panel == "graph" else panel)
        if not isinstance(layer, Layer) or not _is_drawn(self.model.params):
            return layer
        if (places := self.node_places()) is None:
            return None
        nodes = np.arange(self.graph.nodes)
        codes = layer.read(np.arange(layer.height), np.arange(layer.width)).ravel()[: len(nodes)]
        addresses = np.stack([nodes % layer.width, nodes // layer.width], axis=1)
        marked = self.graph.edges[:0]
        if panel == "graph":
            suspects = self._suspect_edges()
            marked = suspects[self.marked(suspects, codes) & (codes[suspects] >= 0).all(axis=1)]
        return Network(layer.kind, codes, places, addresses, self.graph.edges, marked, layer.legend)

    def remark(self, panel: str) -> str:
        return f"{self.graph.nodes:,} nodes, {len(self.graph.edges):,} edges" if panel == "graph" else ""

    def related(self, cell: int) -> Array:
        return self.graph.neighbors(cell)

    def surroundings(self, cell: int) -> Layer | None:
        return None

    def inspect(self, x: int, y: int, before: Callable[[], M]) -> Inspection:
        node = self.model.layout.index(x, y)
        return replace(super().inspect(x, y, before), node=node if node < self.graph.nodes else None)
