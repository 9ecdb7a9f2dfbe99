"""The models, written slowly and plainly from their definitions. Nothing here comes from the package."""

import heapq
import math

import numpy as np

ACTIONS, MAZE, FIRST_RULES, TRAINING, BREEDING, TESTING = 1, 3, 4, 5, 6, 7
AROUND = [(0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1)]


def key(seed, *path):
    for number in path:
        z = (seed + (number + 1) * 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        seed = z ^ z >> 31
    return seed


def word(stream, counter):
    x = (counter * 0x9E3779B9 + stream) % 2**32
    x = (x ^ x >> 16) * 0x7FEB352D % 2**32
    return (x ^ x >> 15 ^ stream >> 32) * 0x846CA68B % 2**32


def share(stream, counter):
    return (word(stream, counter) >> 8) / 2**24


def choose(chances, draw):
    """None if the draw is too close to a boundary for rounding not to matter."""
    order = [1, 0] if len(chances) == 2 else list(range(len(chances)))
    edges = np.cumsum([chances[action] for action in order])
    return None if np.abs(edges - draw).min() < 1e-5 else order[int((edges <= draw).sum())]


def learn(chances, chosen, rewarded, alpha, beta):
    r = len(chances)
    if rewarded:
        return [p + alpha * (1 - p) if j == chosen else p - alpha * p for j, p in enumerate(chances)]
    return [p - beta * p if j == chosen else p + beta * (1 / (r - 1) - p) for j, p in enumerate(chances)]


def neighbors(grid, x, y, count, wrap):
    height, width = grid.shape
    places = [(x + dx, y + dy) for dx, dy in AROUND[:count]]
    return [int(grid[v % height, u % width]) for u, v in places if wrap or (0 <= u < width and 0 <= v < height)]


def wins_vote(actions, noisy, x, y, weight, levels):
    padded = np.pad(noisy.astype(int), 1, constant_values=-1)
    lines = [(padded[y + 1 + dy, x + 1 + dx], padded[y + 1 - dy, x + 1 - dx]) for dx, dy in AROUND]
    own_votes = max(2 * weight - 1, 0) if (noisy[y, x], noisy[y, x]) in lines else weight
    ballots = neighbors(actions, x, y, 8, wrap=False) + [noisy[y, x]] * own_votes
    return ballots.count(actions[y, x]) == max(ballots.count(level) for level in range(levels))


def open_moves(terrain, x, y, moves):
    """Move number to its destination and length. Terrain is a list of strings."""

    def same(u, v):
        return 0 <= v < len(terrain) and 0 <= u < len(terrain[0]) and terrain[v][u] == terrain[y][x] != "@"

    return {
        move: ((x + dx, y + dy), math.hypot(dx, dy))
        for move, (dx, dy) in enumerate(AROUND[:moves])
        if same(x + dx, y + dy) and same(x + dx, y) and same(x, y + dy)
    }


def shortest_path(terrain, start, goal, moves):
    heap, seen = [(0.0, start)], set()
    while heap:
        length, place = heapq.heappop(heap)
        if place == goal:
            return length
        if place not in seen:
            seen.add(place)
            for to, more in open_moves(terrain, *place, moves).values():
                heapq.heappush(heap, (length + more, to))
    return None


def maze(width, height, seed):
    """The free cells: a depth-first walk through the rooms, and then a few more gaps in the walls between them."""
    free, trail, stream = {(1, 1)}, [(1, 1)], key(seed, 0, MAZE)
    rooms = [(x, y) for y in range(1, height - 1, 2) for x in range(1, width - 1, 2)]
    while trail:
        x, y = trail[-1]
        ways = [room for dx, dy in AROUND[:4] if (room := (x + 2 * dx, y + 2 * dy)) in rooms and room not in free]
        if ways:
            u, v = [way for n, way in enumerate(ways, 1) if share(key(stream, 0), 2 * len(free) - 2 + n) * n < 1][-1]
            free |= {(u, v), ((x + u) // 2, (y + v) // 2)}
            trail.append((u, v))
        else:
            trail.pop()
    for number, (dx, dy) in enumerate([(1, 0), (0, 1)], 1):
        walls = [(x + dx, y + dy) for x, y in rooms if (x + 2 * dx, y + 2 * dy) in rooms]
        free |= {wall for at, wall in enumerate(walls) if share(key(stream, number), at) < 0.12}
    return free


def greedy_clique(neighbors):
    """Its size. From each node by falling degree, it adds the candidate that touches most of the other candidates."""
    largest = 1
    for start in sorted(neighbors, key=lambda node: -len(neighbors[node])):
        size, candidates = 1, {node for node in neighbors[start] if len(neighbors[node]) >= largest}
        while candidates:
            joined = max(sorted(candidates), key=lambda node: len(neighbors[node] & candidates))
            size, candidates = size + 1, candidates & neighbors[joined]
        largest = max(largest, size)
    return largest


def tick(rules, radius, row):
    def index(cell):
        return int("".join(str(row[(cell + offset) % len(row)]) for offset in range(-radius, radius + 1)), 2)

    return [rule >> index(cell) & 1 for cell, rule in enumerate(rules)]


def rows_of(rules, radius, start, ticks):
    rows = [list(start)]
    for _ in range(ticks):
        rows.append(tick(rules, radius, rows[-1]))
    return rows


def play(problem, rules, radius, start, ticks):
    """Each cell's points, out of 1 for density and 3 for sync, and whether the case is solved."""
    before, last, after, later = rows_of(rules, radius, start, ticks + 2)[-4:]
    n = len(start)
    if problem == "density":
        answer = int(2 * sum(start) > n)
        return [int(state == answer) for state in last], last == after == [answer] * n
    points = [(last[c] == last[c - 1]) + (last[c] == last[(c + 1) % n]) + (last[c] != before[c]) for c in range(n)]
    return points, len(set(last)) == 1 and after == [1 - state for state in last] and later == last


def chances_of_ones(problem, kind, cells):
    def below(f):
        return 0.6 * min(3 * f, 1) + 0.4 * min(max((f - 0.2) / 0.25, 0), 1)

    def minority(m):
        return below((m + 1) / cells) - below(m / cells)

    weight = {
        "uniform": lambda k: 1,
        "coin": lambda k: math.comb(cells, k),
        "skewed": lambda k: minority(k) + minority(cells - k),
    }
    weights = [0 if problem == "density" and 2 * k == cells else weight[kind](k) for k in range(cells + 1)]
    return [each / sum(weights) for each in weights]


def starts(stream, problem, kind, cells, cases):
    edges = np.cumsum(chances_of_ones(problem, kind, cells))[:-1]
    for case in range(cases):
        block, lane = key(stream, case // 512), case % 512
        left, start = int((edges <= word(block, lane) / 2**32).sum()), []
        for cell in range(cells):
            start.append(int(np.float32(share(block, (cell + 1) * 512 + lane) * (cells - cell)) < left))
            left -= start[-1]
        yield start


def breed(rules, points, radius, mutation, stream):
    size, offspring = 2 ** (2 * radius + 1), []
    for cell, rule in enumerate(rules):
        first, second, cut, *flips = (share(stream, cell * (3 + size) + at) for at in range(3 + size))
        around = [(cell + offset) % len(rules) for offset in range(-radius, radius + 1)]
        fitter = [rules[other] for other in around if points[other] > points[cell]]
        if fitter:
            rule = fitter.pop(int(first * len(fitter)))
            if fitter:
                low = 2 ** (1 + int(cut * (size - 1))) - 1
                rule = rule & low | fitter[int(second * len(fitter))] & ~low
            rule ^= sum(1 << bit for bit, draw in enumerate(flips) if draw < mutation)
        offspring.append(rule)
    return offspring


def evolve(problem, seed, cells, ticks, cases, radius, kind, mutation, generations):
    """Each generation's rules and mean fitness."""
    size, first = 2 ** (2 * radius + 1), key(seed, 0, FIRST_RULES)
    rules = [sum((share(first, cell * size + bit) < 0.5) << bit for bit in range(size)) for cell in range(cells)]
    for generation in range(1, generations + 1):
        drawn = starts(key(seed, 0, TRAINING, generation), problem, kind, cells, cases)
        points = np.sum([play(problem, rules, radius, start, ticks)[0] for start in drawn], axis=0)
        yield rules, points.sum() / (cells * cases * (3 if problem == "sync" else 1))
        rules = breed(rules, points, radius, mutation, key(seed, 0, BREEDING, generation))
