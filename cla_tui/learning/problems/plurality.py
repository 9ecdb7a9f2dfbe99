"""Consensus on a graph: a node is rewarded when no action is commoner among its neighbors than its own."""

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.metrics import Metric
from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import LANES, aligned_zeros, splat, store
from cla_tui.learning.action_grids import MAX_ACTIONS, A, GraphGrid
from cla_tui.learning.automata import Automata
from cla_tui.learning.epochs import Judge
from cla_tui.learning.graph_view import GraphView
from cla_tui.learning.grid import MAJORITY, REWARDED
from cla_tui.learning.topologies.network import GraphLinks

AGREEMENT = Metric("agreement", "The share of edges whose two ends match.")
MODULARITY = Metric("modularity", "That share, less what chance would give. 0 is no structure.", is_share=False)


@inlined
def _reward(cells: Automata, links: GraphLinks, counts: Array, epoch: int, begin: int, end: int, tally: Array) -> bool:
    """Tallies the rewards and the matching neighbors, then for each action its nodes, then their degrees."""
    nodes_on, degrees_on = tally[2:], tally[2 + cells.action_count :]
    rewarded = matching = 0
    for node in range(links.nodes):
        for first in range(0, cells.action_count, LANES):
            store(counts, first, splat(np.int32(0)))
        neighbors, own, most = links.adjacent[links.firsts[node] : links.firsts[node + 1]], cells.actions[node], 0
        for other in neighbors:
            count = counts[cells.actions[other]] + 1
            counts[cells.actions[other]], most = count, max(most, count)
        matches = counts[own]
        cells.rewards[node] = matches == most
        rewarded, matching = rewarded + (matches == most), matching + matches
        nodes_on[own] += 1
        degrees_on[own] += len(neighbors)
    tally[0], tally[1] = rewarded, matching
    return False


def modularity(matching: Array, degrees_on: Array) -> Array:
    """Newman's, from the ends of the edges: those whose other end matches, and those on each action."""
    ends = degrees_on.sum(axis=-1)
    return matching / ends - (degrees_on.astype(float) ** 2).sum(axis=-1) / ends.astype(float) ** 2


class Plurality(GraphGrid[A]):
    metrics = (REWARDED, AGREEMENT, MAJORITY, MODULARITY)
    affinity = 1

    def _advance(self, rows: Array) -> int:
        counts = aligned_zeros((MAX_ACTIONS,), np.int32)
        tallies = self.run_epochs(Judge(_reward), counts, len(rows), 2 + 2 * self.action_count)
        nodes_on, degrees_on = np.split(tallies[:, 2:], 2, axis=1)
        with np.errstate(invalid="ignore"):  # a graph may have no edges
            columns = {
                REWARDED: tallies[:, 0] / self.topology.size,
                AGREEMENT: tallies[:, 1] / len(self.topology.graph.adjacent),
                MAJORITY: nodes_on.max(axis=1) / self.topology.size,
                MODULARITY: modularity(tallies[:, 1], degrees_on),
            }
        rows.T[:] = [columns[metric] for metric in self.metrics]
        return len(rows)

    @classmethod
    def view(cls, params: A, step: int) -> "type[PluralityView[A]]":
        return PluralityView


class PluralityView(GraphView[Plurality[A], A]):
    @classmethod
    def charted(cls, params: A) -> tuple[str, ...]:
        return "rewarded", "agreement", "majority"

    @classmethod
    def judging(cls, params: A) -> str:
        return read_lesson("cla_tui.learning", "plurality")

    @classmethod
    def criterion(cls, params: A) -> str:
        return "Rewarded if no action is commoner."

    def reason(self, cell: int, before: Plurality[A]) -> str:
        model = self.model
        counts = model.neighbor_counts(cell)
        return f"Its own has {counts[model.actions[cell]]}, the commonest {counts.max()}"
