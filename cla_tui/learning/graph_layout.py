"""Where to draw a graph's nodes. It takes seconds at most, and always gives the same places."""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.learning.topologies.graph import Graph
from cla_tui.learning.topologies.network import node_rows

_MOST_SPRINGS = 499  # nodes: NetworkX's springs take time in the square of their number
_MOST_SEARCHED = 200_000  # edges: SciPy's searches hold up other threads
_PIVOTS = 24


def node_places(graph: Graph) -> Array:
    """An x and a y from 0 to 1 for each node."""
    if graph.nodes < 3 or not 0 < len(graph.edges) <= _MOST_SEARCHED:
        return _tiled(np.stack(np.divmod(np.arange(graph.nodes), node_rows(graph.nodes)["width"])[::-1], axis=1))
    rough = _by_distances(graph)
    return _tiled(rough) if graph.nodes > _MOST_SPRINGS else _spread(_by_springs(graph, _tiled(rough)))


def _by_distances(graph: Graph) -> Array:
    """The pivot scaling of Brandes and Pich: the two main axes of the nodes' distances from a few of them."""
    from scipy.sparse import csgraph, csr_array

    links = csr_array((np.ones(len(graph.adjacent)), graph.adjacent.astype(np.int32), graph.firsts.astype(np.int32)))
    links.resize(graph.nodes, graph.nodes)
    pivots = np.unique(graph.edges[np.linspace(0, len(graph.edges) - 1, _PIVOTS).astype(int)])
    distances = csgraph.dijkstra(links, indices=pivots, unweighted=True).T
    squares = np.minimum(distances, distances[np.isfinite(distances)].max() + 1) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    return squares @ np.linalg.eigh(squares.T @ squares)[1][:, :-3:-1]


def _by_springs(graph: Graph, start: Array) -> Array:
    import networkx as nx

    network = nx.empty_graph(graph.nodes)
    network.add_edges_from(graph.edges.tolist())
    return np.array(list(nx.spring_layout(network, pos=dict(enumerate(start)), iterations=100, seed=0).values()))


def _ranks(values: Array) -> Array:
    return values.argsort(axis=0, kind="stable").argsort(axis=0)


def _spread(places: Array) -> Array:
    """Halfway to even spacing, or a few outliers would squeeze the rest into a clump."""
    scaled = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 1e-9)
    return (scaled + _ranks(places) / (len(places) - 1)) / 2


def _tiled(places: Array) -> Array:
    """Each node on a tile of its own, near its place."""
    width, height = node_rows(len(places)).values()
    rows = _ranks(places[:, 1]) // width
    columns = np.lexsort((places[:, 0], rows)).argsort() % width
    return (np.stack([columns, rows], axis=1) + 0.5) / (width, height)
