"""The parameter `graph`, which puts a problem's cells on the nodes of a user's graph."""

from typing import Any

from cla_tui.core.model import Resolution
from cla_tui.core.parameters import parameter
from cla_tui.core.types import Files
from cla_tui.learning.formats.graphs import GraphFile, read_graph
from cla_tui.learning.topologies.network import GraphTopology, node_rows


def graph_parameter() -> Any:
    return parameter("", GraphFile(), "A graph: DIMACS, an edge list, Matrix Market, GraphML or GML.")


def graph_resolution(name: str, files: Files, *unused: str) -> Resolution:
    size = node_rows(read_graph(files["graph"], name).nodes)
    return Resolution(fixed=size, unused=(*size, "neighborhood", *unused), cause="graph")


def graph_topology(name: str, files: Files) -> GraphTopology:
    return GraphTopology(read_graph(files["graph"], name))
