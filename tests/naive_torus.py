"""The torus, rectangle and ordering, written slowly and plainly from their definitions."""

import numpy as np

from tests import naive

SEEN = [(0, -1), (-1, 0), (0, 0), (1, 0), (0, 1)]


def around(cell, width, height):
    """North, west, the cell itself, east and south."""
    return [(cell // width + dy) % height * width + (cell % width + dx) % width for dx, dy in SEEN]


def frames_of(rules, width, start, ticks):
    frames = [list(start)]
    for _ in range(ticks):
        seen = ("".join(str(frames[-1][at]) for at in around(c, width, len(rules) // width)) for c in range(len(rules)))
        frames.append([rule >> int(bits, 2) & 1 for rule, bits in zip(rules, seen, strict=True)])
    return frames


def rectangles(stream, width, height, cases):
    """Each start, with its filled rectangle."""
    for case in range(cases):
        block, lane = naive.key(stream, case // 512), case % 512

        def below(number, limit):
            return int(np.float32(naive.share(block, number * 512 + lane) * limit))  # noqa: B023

        across, down = 3 + below(0, max(width - 5, 1)), 3 + below(2, max(height - 5, 1))
        left, top = below(1, width - across + 1), below(3, height - down + 1)
        filled = [int(left <= x < left + across and top <= y < top + down) for y in range(height) for x in range(width)]
        dots = [naive.share(block, (4 + cell) * 512 + lane) < np.float32(0.3) for cell in range(width * height)]
        yield [int(inside and dot) for inside, dot in zip(filled, dots, strict=True)], filled


def cases_of(problem, stream, width, height, cases):
    """Each start, with the row that it should end in. Sync has none."""
    if problem == "rectangle":
        return list(rectangles(stream, width, height, cases))
    wanted = {"density": lambda s: [int(2 * sum(s) > len(s))] * len(s), "ordering": sorted, "sync": lambda s: None}
    return [(s, wanted[problem](s)) for s in naive.starts(stream, problem, "uniform", width * height, cases)]


def play(rules, width, start, wanted, ticks):
    """Each cell's score, and whether the case is solved."""
    cells = len(rules)
    frames = frames_of(rules, width, start, ticks + 2) if width < cells else naive.rows_of(rules, 1, start, ticks + 2)
    before, last, after, later = frames[-4:]
    if wanted is not None:
        return [int(state == it) for state, it in zip(last, wanted, strict=True)], last == after == wanted
    alike = [sum(last[other] == last[c] for other in around(c, width, cells // width)) - 1 for c in range(cells)]
    scores = [(alike[c] + (last[c] != before[c])) / 5 for c in range(cells)]
    return scores, len(set(last)) == 1 and after == [1 - state for state in last] and later == last


def breed(rules, scores, width, mutation, stream):
    offspring = []
    for cell, rule in enumerate(rules):
        first, second, cut, *flips = (naive.share(stream, cell * 35 + at) for at in range(35))
        fitter = [rules[at] for at in around(cell, width, len(rules) // width) if scores[at] > scores[cell] + 1e-9]
        if fitter:
            rule = fitter.pop(int(first * len(fitter)))
            if fitter:
                low = 2 ** (1 + int(cut * 31)) - 1
                rule = rule & low | fitter[int(second * len(fitter))] & ~low
            rule ^= sum(1 << bit for bit, draw in enumerate(flips) if draw < mutation)
        offspring.append(rule)
    return offspring
