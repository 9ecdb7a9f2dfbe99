"""Coloring's judges, for the loop that all schemes share."""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import BYTE_LANES, load_bytes, store, total, where
from cla_tui.learning.automata import Automata
from cla_tui.learning.topologies.lattice import LatticeLinks, neighbors_on
from cla_tui.learning.topologies.network import GraphLinks
from cla_tui.learning.topologies.padded_layout import NOBODY


@inlined
def reward_on_lattice(
    cells: Automata, links: LatticeLinks, evidence: object, epoch: int, begin: int, end: int, tally: Array
) -> bool:
    """Tallies the ends of the edges that clash, and the rewards."""
    clashing = rewarded = 0
    for at in range(begin, end, BYTE_LANES):
        own = load_bytes(cells.actions, at)
        clashes = neighbors_on(own, cells.actions, at, links.offsets)
        reward = (clashes == 0) & (own != NOBODY)
        store(cells.rewards, at, reward)
        rewarded += total(reward)
        clashing += total(where(own != NOBODY, clashes, 0))
    tally[0] += clashing
    tally[1] += rewarded
    return clashing == 0


@inlined
def reward_on_graph(
    cells: Automata, links: GraphLinks, suspects: Array, epoch: int, begin: int, end: int, tally: Array
) -> bool:
    for at in range(begin, end, BYTE_LANES):
        store(cells.rewards, at, load_bytes(cells.absent, at) == 0)
    conflicts = rewarded = 0
    for first in range(0, len(links.edges), len(suspects)):
        some, found = links.edges[first : first + len(suspects)], np.uint64(0)
        for edge in range(len(some)):  # no branch here, because clashes cannot be predicted
            suspects[found] = edge
            found += np.uint64(cells.actions[some[edge, 0]] == cells.actions[some[edge, 1]])
        for edge in suspects[:found]:
            cells.rewards[some[edge, 0]] = cells.rewards[some[edge, 1]] = 0
        conflicts += int(np.int64(found))
    for at in range(begin, end, BYTE_LANES):
        rewarded += total(load_bytes(cells.rewards, at) != 0)
    tally[0], tally[1] = 2 * conflicts, rewarded
    return conflicts == 0
