"""Graphs in the `.col` format of the Second DIMACS Challenge."""

import io
import re
from array import array

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.types import Array
from cla_tui.learning.formats.listing import LIMIT, MAX_EDGES, MAX_NODES, Listing, bad_line, regular_rows

_OPTIONAL = ("n", "d", "v", "x")  # a node's weight, and the geometry and parameters that generated the graph
_LATER_COMMENT = re.compile(r"\nc.*")
_HEADER = re.compile(
    r"\s*+(?:(?:[c#%]|[ndvx]\b).*+\s*+)*+p[^\S\n]+(?:edges?|col)[^\S\n]+(\d+)[^\S\n]+(\d+)[^\S\n]*$",
    re.IGNORECASE | re.MULTILINE,
)


def is_dimacs(text: str) -> bool:
    return bool(_HEADER.match(text))


def _counts(words: list[str]) -> tuple[int, int]:
    if len(words) != 4 or words[1] not in ("edge", "edges", "col") or not (words[2] + words[3]).isdecimal():
        raise ValueError("expected 'p edge NODES EDGES'")
    nodes, edges = int(words[2][:20]), int(words[3][:20])
    if not 1 <= nodes <= MAX_NODES or edges > MAX_EDGES:
        raise ValueError(LIMIT)
    return nodes, edges


def _edge(words: list[str], nodes: int) -> tuple[int, int]:
    if len(words) not in (3, 4) or not (words[1] + words[2]).isdecimal():  # a fourth word is a weight
        raise ValueError("expected 'e NODE NODE'")
    one, other = int(words[1][:20]), int(words[2][:20])
    if not (0 < one <= nodes and 0 < other <= nodes):
        raise ValueError(f"nodes are numbered 1 to {nodes}" if nodes else "'p edge NODES EDGES' must come first")
    return one, other


def _only_edges(text: str, nodes: int) -> Array | None:
    rows = regular_rows(
        _LATER_COMMENT.sub("", text) if "c" in text else text, [("letter", "S2"), ("ends", np.int64, 2)]
    )
    if rows is None or (rows["letter"] != b"e").any() or ((rows["ends"] < 1) | (rows["ends"] > nodes)).any():
        return None
    return rows["ends"]


def _lines(text: str, name: str) -> tuple[int, int, int, Array]:
    """The header's line number, its two counts, and the edges."""
    nodes = promised = header_line = 0
    ends, lines = array("q"), io.BytesIO(text.encode())
    for number, line in enumerate(map(bytes.decode, lines), 1):
        words = line.split()
        try:
            if not words or words[0][0] in "c#%" or words[0] in _OPTIONAL:
                continue
            if words[0] == "e":
                ends.extend(_edge(words, nodes))
            elif words[0] == "p" and not nodes:
                (nodes, promised), header_line = _counts(words), number
            else:
                raise ValueError("expected a comment (c), one header (p edge NODES EDGES) or an edge (e NODE NODE)")
        except ValueError as error:
            raise bad_line(name, number, error, line) from None
        if len(ends) == 2 and words[0] == "e":
            rest = _only_edges(text.split("\n", number - 1)[-1], nodes)
            if rest is not None:
                return header_line, nodes, promised, rest
    return header_line, nodes, promised, np.frombuffer(ends, np.int64).reshape(-1, 2)


def read_dimacs(text: str, name: str) -> Listing:
    header_line, nodes, promised, ends = _lines(text.lower(), name)
    if not nodes:
        raise InputError(f"{plain(name)} has no line 'p edge NODES EDGES', so it is not a DIMACS graph.")
    if len(ends) >= promised:
        return Listing(nodes, ends - 1)
    shortfall = f"promises {promised:,} edges, but {len(ends):,} follow. Either the file is cut short, or"
    if 2 * len(ends) != promised:
        raise InputError(f"{plain(name)}, line {header_line}: it {shortfall} that count needs correcting.")
    return Listing(nodes, ends - 1, notes=(f"The header {shortfall} it counts each edge in both directions.",))
