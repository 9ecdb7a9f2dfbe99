"""Pursuit on a graph. A node either holds its color, or waits for its turn to take one. Only waiting nodes are visited.

No two neighbors hold one color: a node that takes a color displaces its holders, which show it until they move.

A node's choice reads only its own state and its neighbors'. What the nodes share is the queue, the epoch's number, the
cap on weights and the number of colors. Seeing that no edge clashes, keeping the best and dropping a color are global.
"""

from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.randomness import substream
from cla_tui.learning.topologies.padded_layout import NOBODY

FIRST_WEIGHT = 16
SLACK = FIRST_WEIGHT // 2  # costs that differ by no more count as equal
BAN_LENGTHS = 6  # a ban lasts fewer turns than this
BANNED = (1 << 31) - 1 - SLACK  # in place of a cost

# Rounds have three stages, and each round is twice as long as the last. No one stage suits all graphs.
DARING = (20, 50, 500)  # one turn in so many takes a color that costs too much
WEIGHING = 2  # the stage in which weights grow
GROWTH = 16  # a turn then adds a weight divided by this
_SHORTEST_STAGE, _LONGEST_STAGE = 16, 1 << 16

ACTIVITY_BITS = 20
WAITING, FEWEST, CONFLICTS, CLASHING, COLORS = range(5)  # places in `counts`


class Nodes(NamedTuple):
    firsts: Array
    adjacent: Array
    colors: Array
    weights: Array
    bans: Array  # the turns for which a node may not take back the color that it lost
    queue: Array  # the waiting nodes, in the order of their turns
    counts: Array
    best: Array  # the proper coloring with the fewest colors so far
    # These follow from the others.
    holds: Array
    costs: Array  # for each node and color, the weight of the neighbors that hold it
    clashes: Array  # for each node, the neighbors that show its color
    displaced: Array  # scratch
    heaviest: int  # the weight at which growth stops, so that costs cannot overflow


@kernel
def stage_at(epoch: int) -> tuple[int, bool]:
    """The stage, and whether this epoch begins a round."""
    into, length = epoch - 1, _SHORTEST_STAGE
    while into >= len(DARING) * length and length < _LONGEST_STAGE:
        into -= len(DARING) * length
        length *= 2
    into %= len(DARING) * length
    return into // length, into == 0


@inlined
def _announce(nodes: Nodes, node: int, weight: int) -> None:
    """Adds to what this node's color costs its neighbors."""
    color = nodes.colors[node]
    for other in nodes.adjacent[nodes.firsts[node] : nodes.firsts[node + 1]]:
        nodes.costs[other, color] += weight


@kernel
def derive(nodes: Nodes) -> None:
    """Fills in the costs, the clashes and their counts, which must be zero."""
    for node in range(len(nodes.weights)):
        color = nodes.colors[node]
        if nodes.holds[node]:
            _announce(nodes, node, nodes.weights[node])
        for other in nodes.adjacent[nodes.firsts[node] : nodes.firsts[node + 1]]:
            nodes.clashes[node] += nodes.colors[other] == color and color != NOBODY
        nodes.counts[CONFLICTS] += nodes.clashes[node]
        nodes.counts[CLASHING] += nodes.clashes[node] > 0
    nodes.counts[CONFLICTS] //= 2


@inlined
def _choice(nodes: Nodes, node: int, stage: int, dares: bool, draw: int) -> int:
    """The color that a waiting node takes, or NOBODY. `draw` has 24 random bits."""
    own, count, costs = nodes.colors[node], nodes.counts[COLORS], nodes.costs[node]
    own_cost = costs[own]
    if nodes.bans[node]:
        nodes.bans[node] -= 1
        costs[own] = BANNED if own_cost else 0
    least, chosen = np.int32(BANNED), NOBODY
    for color in range(count):
        least = costs[color] if costs[color] < least else least
    if stage == WEIGHING:
        grown = nodes.weights[node] + nodes.weights[node] // GROWTH
        nodes.weights[node] = grown if grown < nodes.heaviest else nodes.heaviest
    if least <= nodes.weights[node] + SLACK or (dares and least < BANNED):
        limit, ties = np.int32(least + SLACK), 0
        for color in range(count):
            ties += costs[color] <= limit
        passed, chosen = draw * ties >> 24 if least else 0, -1  # the first of the free colors
        while passed >= 0:
            chosen += 1
            passed -= costs[chosen] <= limit
    costs[own] = own_cost
    return chosen


@inlined
def _take(nodes: Nodes, node: int, color: int, displaced: int) -> int:
    """Adds the holders of that color to the nodes displaced in this epoch, and gives their new number."""
    old, weight, clashes, clashing = nodes.colors[node], nodes.weights[node], 0, 0
    for other in nodes.adjacent[nodes.firsts[node] : nodes.firsts[node + 1]]:
        nodes.costs[other, np.uint8(color)] += weight
        if nodes.colors[other] == color:
            clashes += 1
            clashing += nodes.clashes[other] == 0
            nodes.clashes[other] += old != color
            nodes.displaced[displaced] = other
            displaced += nodes.holds[other]
        elif nodes.colors[other] == old:
            nodes.clashes[other] -= 1
            clashing -= nodes.clashes[other] == 0
    nodes.counts[CONFLICTS] += clashes - nodes.clashes[node]
    nodes.counts[CLASHING] += clashing + (clashes > 0) - (nodes.clashes[node] > 0)
    nodes.colors[node], nodes.holds[node], nodes.clashes[node] = color, 1, clashes
    return displaced


@inlined
def _give_way(nodes: Nodes, node: int) -> None:
    nodes.holds[node] = 0
    _announce(nodes, node, -nodes.weights[node])


@inlined
def _take_turns(nodes: Nodes, key: int, stage: int, activity: int) -> None:
    """Those that go on waiting keep their order, and those that are displaced line up behind them."""
    kept = displaced = 0
    daring = (1 << 20) // DARING[stage]
    for node in nodes.queue[: nodes.counts[WAITING]]:
        draw, color = substream(key, 2 * node), NOBODY
        must = nodes.colors[node] >= nodes.counts[COLORS]  # its color was dropped
        if must or draw & ((1 << ACTIVITY_BITS) - 1) < activity:
            color = _choice(nodes, node, stage, must or (draw >> 20) & 0xFFFFF < daring, (draw >> 40) & 0xFFFFFF)
        if color == NOBODY:
            nodes.queue[kept] = node
            kept += 1
            continue
        before, displaced = displaced, _take(nodes, node, color, displaced)
        for other in nodes.displaced[before:displaced]:
            _give_way(nodes, other)
            nodes.bans[other] = (substream(key, 2 * other + 1) & 0xFFFFFF) % BAN_LENGTHS
    for at in range(displaced):
        nodes.queue[kept + at] = nodes.displaced[at]
    nodes.counts[WAITING] = kept + displaced


@inlined
def _forget_weights(nodes: Nodes) -> None:
    for node in range(len(nodes.weights)):
        if nodes.holds[node] and nodes.weights[node] != FIRST_WEIGHT:
            _announce(nodes, node, FIRST_WEIGHT - nodes.weights[node])
        nodes.weights[node] = FIRST_WEIGHT


@inlined
def _last_color(nodes: Nodes) -> int:
    """Of those in use."""
    last = 0
    for color in nodes.colors:
        last = color if color > last else last
    return last


@inlined
def _drop_last_color(nodes: Nodes) -> None:
    last = nodes.counts[COLORS] = _last_color(nodes)
    for node in range(len(nodes.weights)):
        if nodes.holds[node] and nodes.colors[node] == last:
            _give_way(nodes, node)
            nodes.queue[nodes.counts[WAITING]] = node
            nodes.counts[WAITING] += 1


@inlined
def _keep_if_best(nodes: Nodes, is_used: Array) -> None:
    used = 0
    for color in range(len(is_used)):
        is_used[color] = 0
    for color in nodes.colors:
        used += 1 - is_used[color]
        is_used[color] = 1
    if used < nodes.counts[FEWEST]:
        nodes.counts[FEWEST] = used
        for node in range(len(nodes.colors)):
            nodes.best[node] = nodes.colors[node]


@kernel
def epochs(nodes: Nodes, key: int, activity: int, enough: int, done: int, is_used: Array, tallies: Array) -> int:
    """Runs until it is solved with no more than `enough` colors. Tallies the `counts` from CONFLICTS on."""
    counts = nodes.counts
    for row in range(len(tallies)):
        epoch = done + row + 1
        stage, is_new_round = stage_at(epoch)
        if is_new_round:
            _forget_weights(nodes)
        if not counts[CONFLICTS] and enough < counts[FEWEST] <= counts[COLORS]:
            _drop_last_color(nodes)
        if epoch > 1:  # the first only shows the random start
            _take_turns(nodes, substream(key, epoch), stage, activity)
        if not counts[CONFLICTS]:
            _keep_if_best(nodes, is_used)
            if enough < counts[COLORS]:
                counts[COLORS] = _last_color(nodes) + 1
        for column in range(tallies.shape[1]):
            tallies[row, column] = counts[CONFLICTS + column]
        if not counts[CONFLICTS] and counts[FEWEST] <= enough:
            return row + 1
    return len(tallies)
