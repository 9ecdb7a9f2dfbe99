"""Annealing, written slowly and plainly. A rule is a Wolfram number, and `draws` are uniform numbers."""

import itertools
import math
from collections import Counter

from tests import naive, naive_torus


def near_seam(rules, draw, at_seam):
    n, first = len(rules), int(draw * len(rules))
    seams = [cell for cell in range(first, first + n) if rules[cell % n] != rules[(cell + 1) % n]]
    return (seams[0] + int(at_seam * 8) - 3) % n if seams and at_seam < 0.7 else first


def mirror_image(rule):
    """From right to left, with 0 and 1 exchanged."""
    return sum((1 - (rule >> (7 - int(f"{seen:03b}"[::-1], 2)) & 1)) << seen for seen in range(8))


def vary_ring(rules, draws):
    n, trial, kind, (reach, spread, detail) = len(rules), list(rules), draws[0], draws[5:8]
    first, source = near_seam(rules, *draws[1:3]), near_seam(rules, *draws[3:5])
    length, twice = 1 + int(reach * reach * spread * n), rules * 2
    if kind < 0.5:
        for place, bit in list(zip(draws[6:10], draws[10:14], strict=True))[: 1 + int(reach * 4)]:
            trial[(first + int(place * 3)) % n] ^= 1 << int(bit * 8)
        return trial
    if kind < 0.53:
        return [rule ^ 1 << int(detail * 8) if rule == rules[first] else rule for rule in rules]
    if kind < 0.7:
        stretch = twice[(first + (1 if detail < 0.5 else -1)) % n :][: 1 + int(reach * spread * n)]
    elif kind < 0.78:
        stretch = [rules[source]] * length
    elif kind < 0.82:
        stretch = (twice[first:][: 1 + int(detail * n / 2)] * n)[:n]
    elif kind < 0.9:
        stretch = twice[source:][:length]
    else:
        stretch = [mirror_image(rule) for rule in reversed(twice[source + 1 :][:length])]
    for cell, rule in enumerate(stretch, first):
        trial[cell % n] = rule
    return trial


def turned(rule, turn):
    def state(seen):
        north, west, own, east, south = f"{seen:05b}"
        row, column = (west + east)[:: -1 if turn & 1 else 1], (north + south)[:: -1 if turn & 2 else 1]
        row, column = (column, row) if turn & 4 else (row, column)
        entry = int(column[0] + row[0] + own + row[1] + column[1], 2)
        return 1 - (rule >> (31 - entry) & 1) if turn & 8 else rule >> entry & 1

    return sum(state(seen) << seen for seen in range(32))


def vary_torus(rules, draws, width, uniformly):
    height, trial, kind = len(rules) // width, list(rules), 0 if uniformly else draws[0]
    first, source, by_rule = int(draws[1] * len(rules)), int(draws[2] * len(rules)), draws[5] < 0.2

    def side(draw, size):
        if uniformly or by_rule or draws[5] > 0.95 or draw > 0.65:
            return size
        return 1 if draw < 0.35 else 1 + int((draw - 0.35) / 0.3 * size)

    def cell_at(x, y):
        return (first // width + y) % height * width + (first + x) % width

    for x, y in itertools.product(range(side(draws[3], width)), range(side(draws[4], height))):
        cell = cell_at(x, y)
        if by_rule and rules[cell] != rules[first]:
            continue
        if kind < 0.65:
            for bit in draws[10 : 11 + int(draws[6] ** 2 * 3)]:
                trial[cell] ^= 1 << int(bit * 32)
        elif kind < 0.75:
            trial[cell] = turned(rules[source], int(draws[7] * 16))
        elif kind < 0.87:
            trial[cell] = rules[source]
        else:
            trial[cell] = rules[cell_at(x + int(draws[8] * 3) - 1, y + int(draws[9] * 3) - 1)]
    return trial


def density_blocks(stream, cells, count):
    """How often each start comes up in each block of 512."""
    starts = list(map(tuple, naive.starts(stream, "density", "uniform", cells, 512 * count)))
    return [Counter(starts[first : first + 512]) for first in range(0, len(starts), 512)]


def merit(rules, width, ticks, block):
    earned = 0
    for start, times in block.items():
        points, solved = naive_torus.play(rules, width, start, [int(2 * sum(start) > len(start))] * len(start), ticks)
        earned += times * (sum(points) / len(points) + 0.1 * solved)
    return earned / 512


def anneal(rules, width, ticks, blocks, stream, effort, temperature):
    """On a ring. A trial is dropped as soon as the blocks so far show it to be too much worse."""
    attempt = 0
    while effort > 0:
        attempt += 1
        draws = [naive.share(naive.key(stream, attempt), at) for at in range(17)]
        trial, gains = vary_ring(rules, draws), []
        if trial == rules:
            continue
        for count in range(1, len(blocks) + 1):
            block, effort = blocks[(attempt + count) % len(blocks)], effort - 1
            gains.append(merit(trial, width, ticks, block) - merit(rules, width, ticks, block))
            error = 0.004 * math.sqrt(1 / count - 1 / len(blocks))
            if sum(gains) / count < -8 * temperature * math.prod(draws[14:]) - error:
                break
        else:
            rules = trial
    return rules
