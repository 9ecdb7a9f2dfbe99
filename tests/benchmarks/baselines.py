"""The usual ways to do the same work, written as a careful user of NumPy or numba would."""

import numba
import numpy as np

MOORE = ((0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1))


def consensus_numpy(size, epochs):
    rng = np.random.default_rng(1)
    chance = np.full((size, size), 0.5, np.float32)
    for _ in range(epochs):
        actions = rng.random((size, size), np.float32) < chance
        padded = np.pad(actions, 1, "wrap").view(np.uint8)
        ones = sum(padded[1 + dy : 1 + dy + size, 1 + dx : 1 + dx + size] for dx, dy in MOORE)
        score = np.where(actions, ones, 8 - ones)
        rewarded = score >= 4
        chance += np.where(rewarded, np.float32(0.1), np.float32(0.1)) * ((actions == rewarded) - chance)
        metrics = rewarded.mean(), score.mean() / 8, actions.mean()
    return metrics


@numba.njit
def consensus_numba(size, epochs, alpha=0.1, beta=0.1):
    chance = np.full((size, size), 0.5)
    actions = np.zeros((size, size), np.uint8)
    for _ in range(epochs):
        rewarded = matching = ones = 0
        for y in range(size):
            for x in range(size):
                actions[y, x] = np.random.random() < chance[y, x]
        for y in range(size):
            for x in range(size):
                own, score = actions[y, x], -1
                for row in (y - 1, y, y + 1 if y + 1 < size else 0):
                    for column in (x - 1, x, x + 1 if x + 1 < size else 0):
                        score += actions[row, column] == own
                if score >= 4:
                    chance[y, x] += alpha * (own - chance[y, x])
                else:
                    chance[y, x] += beta * (1 - own - chance[y, x])
                rewarded, matching, ones = rewarded + (score >= 4), matching + score, ones + own
    return rewarded, matching, ones


@numba.njit
def _table_ticks(tables, radius, state, spare, ticks):
    """A sliding window indexes each cell's table. Gives the last row and the one before it."""
    cells, mask = len(state), tables.shape[1] - 1
    for _ in range(ticks):
        window = 0
        for cell in range(-radius, radius):
            window = window << 1 | state[cell]
        for cell in range(cells):
            window = (window << 1 | state[cell + radius - cells]) & mask
            spare[cell] = tables[cell, window]
        state, spare = spare, state
    return state, spare


@numba.njit
def _table_case(tables, radius, is_sync, skewed, ticks, fitness):
    cells = len(tables)
    if skewed:
        share = np.random.uniform(0, 1 / 3) if np.random.random() < 0.6 else np.random.uniform(0.2, 0.45)
        state = np.zeros(cells, np.uint8)
        state[: int(share * cells)] = 1
        np.random.shuffle(state)
        state ^= np.uint8(np.random.random() < 0.5)
    else:
        state = (np.random.random(cells) < 0.5).astype(np.uint8)
    majority = 2 * state.sum() > cells
    last, before = _table_ticks(tables, radius, state, np.empty_like(state), ticks)
    for cell in range(cells):
        if is_sync:
            alike = int(last[cell] == last[cell - 1]) + int(last[cell] == last[cell + 1 - cells])
            fitness[cell] += (alike + int(last[cell] != before[cell])) / 3
        else:
            fitness[cell] += last[cell] == majority


@numba.njit
def table_evaluate(tables, radius, ticks, cases):
    fitness = np.zeros(len(tables))
    for _ in range(cases):
        _table_case(tables, radius, False, False, ticks, fitness)
    return fitness.mean() / cases


@numba.njit
def table_evolve(cells, is_sync, generations):
    tables = (np.random.random((cells, 8)) < 0.5).astype(np.uint8)
    for _ in range(generations):
        fitness, old = np.zeros(cells), tables.copy()
        for _ in range(100):
            _table_case(old, 1, is_sync, not is_sync, cells, fitness)
        for cell in range(cells):
            fitter = [near for near in (cell - 1, cell + 1 - cells) if fitness[near] > fitness[cell]]
            if fitter:
                first, cut = np.random.randint(len(fitter)), np.random.randint(1, 8)
                for entry in range(8):
                    parent = fitter[first] if entry < cut else fitter[first - 1]
                    tables[cell, entry] = old[parent, entry] ^ (np.random.random() < 0.01)
    return fitness.mean() / 100


@numba.njit
def _choose(chances):
    draw = np.random.random()
    for action in range(len(chances) - 1):
        draw -= chances[action]
        if draw < 0:
            return action
    return len(chances) - 1


@numba.njit
def _learn(chances, chosen, rewarded, alpha, beta):
    share = 1 / (len(chances) - 1)
    for action in range(len(chances)):
        if rewarded:
            chances[action] += alpha * ((action == chosen) - chances[action])
        else:
            chances[action] += beta * ((action != chosen) * share - chances[action])


@numba.njit
def _choose_all(chances, actions):
    for y in range(len(chances)):
        for x in range(chances.shape[1]):
            actions[y + 1, x + 1] = _choose(chances[y, x])


@numba.njit
def lattice_numba(noisy, count, is_coloring, epochs):
    """Coloring, or denoising by half of the votes."""
    height, width = noisy.shape
    chances, actions = np.full((height, width, count), 1 / count), np.full((height + 2, width + 2), -1, np.int8)
    for _ in range(epochs):
        _choose_all(chances, actions)
        rewards = 0
        for y in range(height):
            for x in range(width):
                own, alike = actions[y + 1, x + 1], 0
                for dx, dy in MOORE:
                    alike += actions[y + 1 + dy, x + 1 + dx] == own
                rewarded = alike == 0 if is_coloring else alike + 3 * (own == noisy[y, x]) > 5
                _learn(chances[y, x], own, rewarded, 1.0 if is_coloring else 0.05, 0.1 if is_coloring else 0.05)
                rewards += rewarded
    return rewards


@numba.njit
def graph_numba(nodes, edges, colors, epochs):
    chances, actions = np.full((nodes, colors), 1 / colors), np.zeros(nodes, np.uint8)
    for _ in range(epochs):
        rewarded, conflicts = np.ones(nodes, np.bool_), 0
        for node in range(nodes):
            actions[node] = _choose(chances[node])
        for edge in range(len(edges)):
            if actions[edges[edge, 0]] == actions[edges[edge, 1]]:
                rewarded[edges[edge, 0]] = rewarded[edges[edge, 1]] = False
                conflicts += 1
        for node in range(nodes):
            _learn(chances[node], actions[node], rewarded[node], 1.0, 0.1)
    return conflicts


@numba.njit
def pathfinding_numba(free, epochs):
    """`free` has a border of walls, and the goal is inside its last corner."""
    height, width = free.shape
    chances, costs = np.full((height, width, 8), 1 / 8), np.full((height, width), np.inf)
    for _ in range(epochs):
        announced = costs.copy()
        for y in range(height):
            for x in range(width):
                if free[y, x]:
                    chosen, cheapest, own = _choose(chances[y, x]), np.inf, np.inf
                    for move, (dx, dy) in enumerate(MOORE):
                        if free[y + dy, x + dx] and free[y + dy, x] and free[y, x + dx]:
                            cost = announced[y + dy, x + dx] + (1 if move < 4 else 2**0.5)
                            cheapest, own = min(cheapest, cost), cost if move == chosen else own
                    _learn(chances[y, x], chosen, own <= cheapest, 1.0, 0.1)
                    costs[y, x] = own
        costs[-2, -2] = 0
    return costs[1, 1]
