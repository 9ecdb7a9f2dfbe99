"""Graphs in the `.col` format of the Second DIMACS Challenge."""

import io
import re
from array import array
from functools import lru_cache

import numpy as np

from cla_tui.core.errors import InputError, plain, quoted
from cla_tui.core.files import decode
from cla_tui.learning.topologies.graph import Graph, from_edges

MAX_NODES = 4_000_000
MAX_EDGES = 10_000_000


def _header(words: list[str]) -> tuple[int, int]:
    if len(words) != 4 or words[1] not in ("edge", "edges", "col") or not (words[2] + words[3]).isdecimal():
        raise ValueError("expected 'p edge NODES EDGES'")
    nodes, edges = int(words[2][:20]), int(words[3][:20])
    if not 1 <= nodes <= MAX_NODES or edges > MAX_EDGES:
        raise ValueError(f"the limit is 1 to {MAX_NODES:,} nodes and {MAX_EDGES:,} edges")
    return nodes, edges


def _edge(words: list[str], nodes: int) -> tuple[int, int]:
    if len(words) not in (3, 4) or not (words[1] + words[2]).isdecimal():  # a fourth word is a weight
        raise ValueError("expected 'e NODE NODE'")
    one, other = int(words[1][:20]), int(words[2][:20])
    if not (0 < one <= nodes and 0 < other <= nodes):
        raise ValueError(f"nodes are numbered 1 to {nodes}" if nodes else "'p edge NODES EDGES' must come first")
    return one, other


def count_nodes(data: bytes, name: str) -> int:
    """From the header alone, so that a graph that is too large is refused before its edges are read."""
    header = re.search(rb"(?im)^[ \t]*p[ \t]+\w+[ \t]+([1-9]\d{0,6})\s", data[: 1 << 20])
    return int(header[1]) if header else read_graph(data, name).nodes


@lru_cache(maxsize=2)
def read_graph(data: bytes, name: str) -> Graph:
    nodes = promised = header_line = 0
    ends = array("i")
    for number, line in enumerate(io.StringIO(decode(data, name).lower()), 1):
        words = line.split()
        try:
            if not words or words[0][0] in "c#%" or words[0] == "n":  # n gives a node's weight
                continue
            if words[0] == "e":
                ends.extend(_edge(words, nodes))
            elif words[0] == "p" and not nodes:
                (nodes, promised), header_line = _header(words), number
            else:
                raise ValueError("expected a comment (c), one header (p) or an edge (e)")
        except ValueError as error:
            raise InputError(f"{plain(name)}, line {number}: {error}, but it says {quoted(line.strip())}.") from None
    if not nodes:
        raise InputError(f"{plain(name)} has no line 'p edge NODES EDGES', so it is not a DIMACS graph.")
    listed = len(ends) // 2
    if listed < promised and 2 * listed != promised:  # some headers count each edge in both directions
        raise InputError(
            f"{plain(name)}, line {header_line}: it promises {promised:,} edges, but {listed:,} follow. "
            "Either the file is cut short, or that count needs correcting."
        )
    return from_edges(nodes, np.frombuffer(ends, np.intc).reshape(-1, 2).astype(np.int64) - 1)
