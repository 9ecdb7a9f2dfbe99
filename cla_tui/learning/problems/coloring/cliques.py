"""Nodes that all touch need a color each. That only checks a result: it tells no node what to do."""

from functools import lru_cache

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import kernel
from cla_tui.learning.topologies.graph import Graph

_MOST_LINKS = 40_000_000  # to follow in all, which keeps the search to a moment


@kernel
def _greedy_clique(firsts: Array, adjacent: Array, starts: Array, candidates: Array, marks: Array) -> int:
    """From each start, adds the candidate that touches most of the others, while that could beat the largest."""
    largest, followed = 1, 0
    for start in starts:
        count, size = 0, 1
        for node in adjacent[firsts[start] : firsts[start + 1]]:
            if firsts[node + 1] - firsts[node] >= largest:
                candidates[count], marks[node] = node, 1
                count += 1
        while count and size + count > largest:
            joined, most = candidates[0], -1
            for node in candidates[: count if followed <= _MOST_LINKS else 0]:  # after that, any will do
                touched = 0
                for other in adjacent[firsts[node] : firsts[node + 1]]:
                    touched += marks[other]
                followed += firsts[node + 1] - firsts[node]
                if touched > most:
                    joined, most = node, touched
            for node in adjacent[firsts[joined] : firsts[joined + 1]]:
                marks[node] *= 2
            before, count, size = count, 0, size + 1
            for node in candidates[:before]:
                marks[node] //= 2
                candidates[count] = node
                count += marks[node]
        for node in candidates[:count]:
            marks[node] = 0
        if size > largest:
            largest = size
        if followed > _MOST_LINKS:
            break
    return largest


@lru_cache(maxsize=2)
def clique_size(graph: Graph) -> int:
    """Of one that is found greedily. It may not be the largest."""
    starts = graph.by_falling_degree()
    return _greedy_clique(graph.firsts, graph.adjacent, starts, np.empty_like(starts), np.zeros(graph.nodes, np.uint8))
