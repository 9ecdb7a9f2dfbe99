"""Any graph."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from cla_tui.core.types import Array


@dataclass(frozen=True, eq=False)
class Graph:
    """Node `n`, counted from 0, has the neighbors `adjacent[firsts[n] : firsts[n + 1]]`."""

    edges: Array  # uint32 of shape (edges, 2), each edge once
    firsts: Array
    adjacent: Array
    self_loops: int
    names: Sequence[Hashable] | None = None  # without them, the nodes are 1 to n
    notes: tuple[str, ...] = ()  # what users should know about how it was read

    @property
    def nodes(self) -> int:
        return len(self.firsts) - 1

    @property
    def degrees(self) -> Array:
        return np.diff(self.firsts)

    def by_falling_degree(self) -> Array:
        return np.argsort(-self.degrees, kind="stable")

    def name(self, node: int) -> Hashable:
        return node + 1 if self.names is None else self.names[node]

    def neighbors(self, node: int) -> Array:
        return self.adjacent[self.firsts[node] : self.firsts[node + 1]]


def from_edges(nodes: int, edges: Array) -> Graph:
    loops = edges[:, 0] == edges[:, 1]
    one, other = edges[~loops].T
    links = np.sort(np.concatenate([one * nodes + other, other * nodes + one]))
    links = links[np.diff(links, prepend=-1) > 0]
    firsts = np.searchsorted(links, np.arange(nodes + 1) * nodes)
    pairs = np.stack(np.divmod(links, nodes), axis=1).astype(np.uint32)
    return Graph(pairs[pairs[:, 0] < pairs[:, 1]], firsts, pairs[:, 1].copy(), int(loops.sum()))
