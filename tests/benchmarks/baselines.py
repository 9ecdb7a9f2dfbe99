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
