"""Graphs, in any of the formats that are read."""

import os
import re
from dataclasses import replace
from functools import lru_cache

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import decode
from cla_tui.core.parameters import File
from cla_tui.learning.formats import graph_libraries
from cla_tui.learning.formats.dimacs import is_dimacs, read_dimacs
from cla_tui.learning.formats.edge_lists import read_edge_list
from cla_tui.learning.formats.listing import Listing, check_counts
from cla_tui.learning.formats.packing import ending, unpacked
from cla_tui.learning.topologies.graph import Graph, from_edges

_EDGE_LISTS = (".txt", ".edgelist", ".edges", ".csv", ".tsv")
_LIBRARY_READERS = {
    ".mtx": graph_libraries.read_matrix_market,
    ".graphml": graph_libraries.read_graphml,
    ".gml": graph_libraries.read_gml,
}
GRAPH_ENDINGS = (".col", *_EDGE_LISTS, *_LIBRARY_READERS)
GRAPH_FORMATS = (
    f"DIMACS (.col), an edge list ({', '.join(_EDGE_LISTS)}), Matrix Market (.mtx), GraphML (.graphml) or GML (.gml), "
    "gzipped or not"
)


class GraphFile(File):
    def in_memory(self, value: object) -> tuple[str, bytes] | None:
        return None if isinstance(value, str | os.PathLike) else ("<graph>", graph_libraries.stored(value))


def _listing(data: bytes, name: str) -> Listing:
    if data.startswith(graph_libraries.STORED):
        return graph_libraries.read_stored(data, name)
    kind = ending(name)
    text = "" if b"\0" in data and kind not in (".col", *_EDGE_LISTS) else decode(data, name)
    if is_dimacs(text):  # its header cannot be mistaken, and such files go by many endings
        return read_dimacs(text, name)
    if kind in _LIBRARY_READERS:
        return _LIBRARY_READERS[kind](data, name)
    if kind in _EDGE_LISTS:
        return read_edge_list(text, name)
    if kind != ".col":
        raise InputError(f"{plain(name)} is not a graph in a format that is read. Use {GRAPH_FORMATS}.")
    if re.match(r"\s*+(?:[#%].*+\s*+)*+\d", text):
        return read_edge_list(text, name, expects_counts=True)
    return read_dimacs(text, name)


@lru_cache(maxsize=2)
def read_graph(data: bytes, name: str) -> Graph:
    listing = _listing(unpacked(data, name), name)
    check_counts(listing.nodes, len(listing.ends) // 2, name)  # each edge may be listed in both directions
    graph = from_edges(listing.nodes, listing.ends.astype(np.int64, copy=False))
    check_counts(graph.nodes, len(graph.edges), name)
    nodes, edges = (f"{n:,} {noun}{'s' * (n != 1)}" for n, noun in ((graph.nodes, "node"), (len(graph.edges), "edge")))
    loops = (f"Self-loops ignored: {graph.self_loops:,}.",) * bool(graph.self_loops)
    return replace(graph, names=listing.names, notes=(*listing.notes, f"Read {nodes} and {edges}.", *loops))
