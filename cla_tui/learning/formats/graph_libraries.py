"""Graphs that SciPy and NetworkX read, and graphs that are Python objects."""

import io
import json
import re
import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from cla_tui.core.errors import InputError, plain, quoted
from cla_tui.core.files import decode
from cla_tui.learning.formats.listing import Listing, check_counts

if TYPE_CHECKING:
    import networkx

MAX_MARKUP_BYTES = 64 << 20  # NetworkX needs some 30 times a file's size in memory
STORED = b'{"cla-tui graph": 1'


@contextmanager
def _reading(name: str, form: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:  # the libraries raise errors of many kinds
        raise InputError(f"{plain(name)} cannot be read as {form}: {plain(error)[:200].rstrip('.')}.") from None


def read_matrix_market(data: bytes, name: str) -> Listing:
    from scipy.io import mminfo, mmread

    text = re.sub(r"\A\s*%+\s*matrixmarket", "%%MatrixMarket", decode(data, name).lower(), count=1)
    data = text.rstrip().encode() + b"\n"
    with _reading(name, "Matrix Market"):
        rows, columns, entries, *_ = mminfo(io.BytesIO(data))
        if rows != columns:
            raise InputError(
                f"{plain(name)} has {rows:,} rows and {columns:,} columns, but a graph's matrix is square."
            )
        check_counts(rows, max(entries - rows, 0) // 2, name)
        matrix = mmread(io.BytesIO(data))
    return Listing(rows, np.argwhere(matrix) if isinstance(matrix, np.ndarray) else np.stack(matrix.coords, axis=1))


def _listing(nodes: Iterable[Hashable], edges: Iterable[Sequence[Hashable]]) -> Listing:
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    for node in nodes:
        numbers[node]
    ends = np.fromiter((numbers[end] for one, other, *_ in edges for end in (one, other)), np.int64)
    return Listing(len(numbers), ends.reshape(-1, 2), list(numbers))


def _as_numbers(names: list[str]) -> Sequence[Hashable]:
    """Names that are all whole numbers, as those numbers. `007` is a word, or it would come back as `7`."""
    try:
        numbers = [int(name) for name in names]
    except ValueError:
        return names
    return numbers if list(map(str, numbers)) == names else names


def _labeled(graph: "networkx.Graph") -> Listing:
    """Programs that number the nodes themselves keep the user's names in an attribute."""
    listing, names = _listing(graph, graph.edges), [str(node) for node in graph]
    if all(re.fullmatch(r"n?\d+", node) for node in names):
        for key in ("label", "name"):
            labels = [str(label) for _, label in graph.nodes(data=key) if label is not None]
            if len(set(labels)) == len(names):
                names = labels
    return listing._replace(names=_as_numbers(names) if len(set(names)) == len(names) else listing.names)


def _check_markup(data: bytes, name: str) -> None:
    if len(data) > MAX_MARKUP_BYTES:
        raise InputError(
            f"{plain(name)} is past the limit of {MAX_MARKUP_BYTES >> 20} MB for GraphML and GML. Use an edge list."
        )


def read_graphml(data: bytes, name: str) -> Listing:
    import networkx

    _check_markup(data, name)
    with _reading(name, "GraphML"):
        return _labeled(networkx.read_graphml(io.BytesIO(data.lstrip())))


def read_gml(data: bytes, name: str) -> Listing:
    import networkx

    _check_markup(data, name)
    text = decode(data, name)
    if not re.search(r"\bmultigraph\s", text):  # or NetworkX refuses an edge that is listed twice
        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    with _reading(name, "GML"):
        return _labeled(networkx.parse_gml(text, label=None))


def _storable(node: object) -> object:
    if isinstance(node, np.generic):
        return node.item()
    raise InputError(f"The node {quoted(node)} cannot be saved: name nodes by numbers, strings or tuples of those.")


def stored(graph: "networkx.Graph | Iterable[Sequence[Hashable]]") -> bytes:
    """A NetworkX graph or a list of edges, as JSON, which keeps the names' types."""
    wanted = "A graph must be a file's path, a NetworkX graph or a list of pairs of nodes"
    try:
        if hasattr(graph, "nodes") and hasattr(graph, "edges"):
            listing = _listing(graph.nodes, graph.edges)
        elif isinstance(graph, np.ndarray) and len(graph) > 2 and np.array_equal(graph, graph.T):
            raise InputError(f"{wanted}. For a matrix, use networkx.from_numpy_array.")
        else:
            edges = graph.tolist() if isinstance(graph, np.ndarray) else list(graph)
            if isinstance(graph, dict) or any(isinstance(edge, str) or len(edge) > 3 for edge in edges):
                raise TypeError
            listing = _listing((), edges)
    except InputError:
        raise
    except (TypeError, ValueError, AttributeError):
        raise InputError(f"{wanted}, not {quoted(graph)}.") from None
    contents = {"cla-tui graph": 1, "names": listing.names, "ends": listing.ends.ravel().tolist()}
    return json.dumps(contents, separators=(",", ": "), default=_storable).encode()


def _hashable(name: object) -> Hashable:
    return tuple(map(_hashable, name)) if isinstance(name, list) else name


def read_stored(data: bytes, name: str) -> Listing:
    with _reading(name, "a saved graph"):
        contents = json.loads(data)
        names, ends = list(map(_hashable, contents["names"])), np.array(contents["ends"], np.int64).reshape(-1, 2)
        if len(set(names)) < len(names) or ((ends < 0) | (ends >= len(names))).any():
            raise ValueError("its edges do not fit its nodes")
    return Listing(len(names), ends, names)
