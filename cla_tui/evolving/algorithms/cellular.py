"""Cellular programming, after Moshe Sipper, "Co-evolving non-uniform cellular automata" (Physica D 92, 1996)."""

from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.space import Space
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.randomness import Purpose, fill_shares, share_buffer, shares, stream, substream

REMEMBERED = 512
"""How many generations the scrolling pictures go back."""

SHADES = 12
PALEST = 0.45
"""The fitness of the first shade. Guessing earns about 0.5, so lower values say little."""

_PARENT, _MATE, _CUT, _FLIPS = range(4)  # a cell's random draws


class Population(NamedTuple):
    rules: Array  # the tables scored in the latest generation
    offspring: Array  # those to be scored in the next
    points: Array  # each cell's fitness times `most_points`
    champion: Array  # the tables of the best generation
    record: Array  # its mean fitness and its number
    tags: Array  # for pictures, in row `generation % REMEMBERED`: a byte that stands for each cell's rule
    shades: Array  # and its fitness
    neighbors: Array
    draws: Array
    cases: int
    most_points: int
    mutation: float
    training_key: int
    breeding_key: int


def random_tables(key: int, cells: int, size: int) -> Array:
    return (shares(key, cells * size) < 0.5).view(np.uint8).reshape(cells, size)


def new_population(
    space: Space, tables: Array, cases: int, points_a_case: int, mutation: float, seed: int
) -> Population:
    cells, size = tables.shape
    population = Population(
        rules=tables.copy(),
        offspring=tables.copy(),
        points=np.zeros(cells),
        champion=tables.copy(),
        record=np.array([-1.0, 0.0]),
        tags=np.zeros((REMEMBERED, cells), np.uint8),
        shades=np.zeros((REMEMBERED, cells), np.uint8),
        neighbors=space.neighbors(),
        draws=share_buffer(cells * (_FLIPS + size)),
        cases=cases,
        most_points=cases * points_a_case,
        mutation=float(mutation),
        training_key=stream(seed, Purpose.TRAINING),
        breeding_key=stream(seed, Purpose.BREEDING),
    )
    tag_rules(population.rules, population.tags[0])
    return population


@kernel
def tag_rules(tables: Array, tags: Array) -> None:
    """At radius 1 a rule's tag is its number."""
    for cell in range(len(tables)):
        tag = 0
        for first in range(0, tables.shape[1], 8):
            tag *= 37
            for bit in range(8):
                tag += tables[cell, first + bit] << bit
        tags[cell] = tag & 255


@kernel
def copy_tables(source: Array, target: Array) -> None:
    for cell in range(source.shape[0]):
        for entry in range(source.shape[1]):
            target[cell, entry] = source[cell, entry]


@inlined
def _fitter_neighbor(ring: Population, cell: int, which: int) -> tuple[int, int]:
    """How many neighbors are strictly fitter, and the one at place `which` among them."""
    count, found = 0, cell
    for place in range(ring.neighbors.shape[1]):
        neighbor = ring.neighbors[cell, place]
        fitter = ring.points[neighbor] > ring.points[cell]
        found = neighbor if fitter and count == which else found
        count += fitter
    return count, found


@inlined
def _breed(ring: Population, generation: int) -> None:
    cells, size = ring.rules.shape
    fill_shares(substream(ring.breeding_key, generation), ring.draws)
    for cell in range(cells):
        draws = ring.draws[cell * (_FLIPS + size) :]
        fitter, parent = _fitter_neighbor(ring, cell, 0)
        mate, cut = parent, 1 + int(draws[_CUT] * (size - 1))
        if fitter > 1:
            first = int(draws[_PARENT] * fitter)
            second = int(draws[_MATE] * (fitter - 1))
            parent = _fitter_neighbor(ring, cell, first)[1]
            mate = _fitter_neighbor(ring, cell, second + (second >= first))[1]
        mutation = ring.mutation if fitter else 0.0
        for entry in range(size):
            inherited = ring.rules[parent if entry < cut else mate, entry]
            ring.offspring[cell, entry] = inherited ^ (draws[_FLIPS + entry] < mutation)


@kernel
def conclude(ring: Population, generation: int, metrics: Array) -> None:
    """Once the offspring have their points: make them the rules, keep the records, and breed."""
    copy_tables(ring.offspring, ring.rules)
    tag_rules(ring.rules, ring.tags[generation % REMEMBERED])
    earned, shades = 0.0, ring.shades[generation % REMEMBERED]
    for cell in range(len(ring.points)):
        earned += ring.points[cell]
        shades[cell] = max(ring.points[cell] / ring.most_points - PALEST, 0) / (1 - PALEST) * (SHADES - 1) + 0.5
    fitness = earned / (ring.most_points * len(ring.points))
    if fitness >= ring.record[0]:
        ring.record[0], ring.record[1] = fitness, generation
        copy_tables(ring.rules, ring.champion)
    metrics[0], metrics[1] = fitness, ring.record[0]
    _breed(ring, generation)
