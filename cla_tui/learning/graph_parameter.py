"""The parameter `graph`, which puts a problem's cells on the nodes of a user's graph."""

from typing import Any

from cla_tui.core.errors import InputError, plain
from cla_tui.core.model import Resolution
from cla_tui.core.parameters import File, parameter
from cla_tui.core.types import Files
from cla_tui.learning.formats.graphs import count_nodes, read_graph
from cla_tui.learning.topologies.network import GraphTopology, node_rows


def graph_parameter() -> Any:
    return parameter("", File(), "A graph: DIMACS, an edge list, Matrix Market, GraphML or GML.")


def graph_resolution(name: str, files: Files, *unused: str) -> Resolution:
    size = node_rows(count_nodes(files["graph"], name))
    return Resolution(fixed=size, unused=(*size, "neighborhood", *unused), cause="graph")


def check_graph(name: str, files: Files) -> None:
    if node_rows(read_graph(files["graph"], name).nodes) != node_rows(count_nodes(files["graph"], name)):
        raise InputError(f"{plain(name)} has more than one header line.")


def graph_topology(name: str, files: Files) -> GraphTopology:
    return GraphTopology(read_graph(files["graph"], name))
