"""The kernels of pathfinding. Costs are integers in units of 1/UNIT, so that equal routes tie exactly."""

from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.randomness import substream
from cla_tui.kernels.simd import LANES, Vector, convert, lane_numbers, load, pack, splat, store, total, where
from cla_tui.learning.automata import Automata, choice_of_many, everyone, first_row
from cla_tui.learning.schemes.linear import learn_of_many
from cla_tui.learning.topologies.lattice import Offsets

UNIT = 1 << 36
DIAGONAL = 97_184_015_999  # √2 times UNIT
INFINITE = 1 << 62


class RoutingMap(NamedTuple):
    exits: Array  # a bit for each move that a cell may make
    offsets: Offsets  # the four straight moves come first
    start: int
    goal: int
    ceiling: int  # a higher cost counts as infinite, or a region that is cut off would count up forever
    shortest: int


@inlined
def _length(move: int) -> int:
    return UNIT if move < 4 else DIAGONAL


@kernel
def find_exits(terrain: Array, offsets: Offsets, begin: int, end: int, exits: Array) -> None:
    for at in range(begin, end, LANES):
        here = load(terrain, at)
        ways = here ^ here
        for move in range(len(offsets)):
            is_open = (load(terrain, at + offsets[move]) == here) & (here != 0)
            if move >= 4:  # no corner is cut: diagonal n lies between the straight moves n and n + 1
                beside = (1 << (move % 4)) | (1 << ((move + 1) % 4))
                is_open &= (ways & beside) == beside
            ways = where(is_open, ways | (1 << move), ways)
        store(exits, at, ways)


@kernel
def follow(actions: Array, routing_map: RoutingMap, trail: Array) -> int:
    """The length of the cells' route from the start, or INFINITE. As much of it as fits is left in `trail`."""
    at, length, steps, milestone = routing_map.start, 0, 0, -1
    while True:
        if steps < len(trail):
            trail[steps] = at
        move = actions[at]
        if at == routing_map.goal:
            return length
        if at == milestone or move >= len(routing_map.offsets) or not (routing_map.exits[at] >> move) & 1:
            return INFINITE
        if steps & (steps + 1) == 0:  # Brent's way to notice a loop
            milestone = at
        at, length, steps = at + routing_map.offsets[move], length + _length(move), steps + 1


@kernel
def check_shortest(routing_map: RoutingMap, distances: Array, queues: Array) -> int:
    """Dijkstra's algorithm, which only checks the cells' work. Two lengths of move need two queues and no heap."""
    straight = diagonal = diagonal_end = 0
    distances[routing_map.start], queues[0, 0], straight_end = 0, routing_map.start, 1
    while straight < straight_end or diagonal < diagonal_end:
        next_straight = distances[queues[0, straight]] if straight < straight_end else INFINITE
        if diagonal == diagonal_end or next_straight <= distances[queues[1, diagonal]]:
            at, straight = queues[0, straight], straight + 1
        else:
            at, diagonal = queues[1, diagonal], diagonal + 1
        if at == routing_map.goal:
            return distances[at]
        for move in range(len(routing_map.offsets)):
            to = at + routing_map.offsets[move]
            if (routing_map.exits[at] >> move) & 1 and distances[at] + _length(move) < distances[to]:
                distances[to] = distances[at] + _length(move)
                if move < 4:
                    queues[0, straight_end], straight_end = to, straight_end + 1
                else:
                    queues[1, diagonal_end], diagonal_end = to, diagonal_end + 1
    return INFINITE


@inlined
def _judge(cells: Automata, routing_map: RoutingMap, costs: Array, at: int) -> Vector:
    """Reward the cells with no cheaper move than their own. Gives what each will announce."""
    exits, action = load(routing_map.exits, at), load(cells.actions, at)
    cheapest = own = splat(np.int64(INFINITE))
    for move in range(len(routing_map.offsets)):
        cost = load(costs, at + routing_map.offsets[move]) + _length(move)
        cost = where(((exits & (1 << move)) != 0) & (cost <= routing_map.ceiling), cost, INFINITE)
        cheapest = where(cost < cheapest, cost, cheapest)
        own = where(action == move, cost, own)
    is_goal = lane_numbers() + at == routing_map.goal
    store(cells.rewards, at, ((own == cheapest) | is_goal) & (load(cells.absent, at) == 0))
    return where(is_goal, 0, own)


@inlined
def _settled(cells: Automata, at: int) -> bool:
    """Whether these cells would do the same again, for as long as their neighbors announce nothing new."""
    restless = load(cells.rewards, at) == 0
    chosen = convert(load(cells.actions, at), np.uint32)
    for action in range(cells.action_count):
        probability = load(cells.probabilities, first_row(cells, at) + action)
        restless |= (chosen != action) & (probability != 0)
    return pack(restless & (load(cells.absent, at) == 0)) == 0


@inlined
def _wake_around(cells: Automata, stride: int, at: int, awake: Array, agenda: Array, listed: int) -> int:
    for middle in (at - stride, at, at + stride):
        for cell in (middle - 1, middle + LANES - 1, middle + LANES):
            if cells.begin <= cell < cells.end and not awake[cell // LANES]:
                awake[cell // LANES], agenda[listed] = 1, cell // LANES * LANES
                listed += 1
    return listed


@kernel
def epochs(
    cells: Automata,
    routing_map: RoutingMap,
    costs: Array,
    awake: Array,
    agenda: Array,
    news: Array,
    done: int,
    rows: Array,
) -> int:
    """Works only on the groups of 16 cells that are `awake`. `agenda` lists them, and `news` holds their next costs."""
    free = rewarded = reached = listed = 0
    for at in range(cells.begin, cells.end, LANES):
        free += total(load(cells.absent, at) == 0)
        rewarded += total(load(cells.rewards, at) != 0)
        reached += total(load(costs, at) < INFINITE)
        if awake[at // LANES]:
            agenda[listed], listed = at, listed + 1
    for row in range(len(rows)):
        key, judged, listed = substream(cells.key, done + row + 1), listed, 0
        for turn in range(judged):
            at = agenda[turn]
            rewarded -= total(load(cells.rewards, at) != 0)
            store(cells.actions, at, choice_of_many(cells, key, at))
            announced = _judge(cells, routing_map, costs, at)
            learn_of_many(cells, at, everyone())
            rewarded += total(load(cells.rewards, at) != 0)
            if pack(announced != load(costs, at)) or not _settled(cells, at):
                store(news, listed, announced)
                agenda[listed], listed = at, listed + 1
            else:
                awake[at // LANES] = 0
        for turn in range(listed):
            at, announced = agenda[turn], load(news, turn)
            if pack(announced != load(costs, at)):
                reached += total(announced < INFINITE) - total(load(costs, at) < INFINITE)
                store(costs, at, announced)
                listed = _wake_around(cells, routing_map.offsets[2], at, awake, agenda, listed)
        length = follow(cells.actions, routing_map, agenda[:0])
        rows[row, 0] = length / UNIT if length < INFINITE else np.nan
        rows[row, 1], rows[row, 2] = rewarded / free, reached / free
        if length == routing_map.shortest < INFINITE:
            return row + 1
    return len(rows)
