"""Cellular programming, after Moshe Sipper, "Co-evolving non-uniform cellular automata" (Physica D 92, 1996)."""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.notation import table_size
from cla_tui.evolving.space import Space
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.randomness import Purpose, random_high_bits, shares, stream, substream
from cla_tui.kernels.simd import LANES, aligned_zeros, pack, store

REMEMBERED = 512
"""How many generations the scrolling pictures go back."""

SHADES = 12
PALEST = 0.45
"""The fitness of the first shade. Guessing earns about 0.5, so lower values say little."""

RULES, OFFSPRING, CHAMPION = range(3)
_PARENT, _MATE, _CUT, _FLIPS = range(4)  # a cell's random draws
_DRAW_BITS = 24
_WORD_OF_BYTE = np.unpackbits(np.arange(256, dtype=np.uint8), bitorder="little").view(np.int64)


class Population(NamedTuple):
    tables: Array  # the rules, the offspring and the champion
    words: Array  # the same memory, with eight entries of a table as one int64
    points: Array  # each cell's fitness times `most_points`
    record: Array  # the champion's mean fitness and its generation
    tags: Array  # for pictures, in row `generation % REMEMBERED`: a byte that stands for each cell's rule
    shades: Array  # and its fitness
    neighbors: Array
    scratch: Array  # for one cell: its draws, and its fitter neighbors
    cases: int
    most_points: int
    mutation: float
    training_key: int
    breeding_key: int

    @property
    def rules(self) -> Array:
        """The tables scored in the latest generation."""
        return self.tables[RULES]

    @property
    def offspring(self) -> Array:
        """Those to be scored in the next."""
        return self.tables[OFFSPRING]

    @property
    def champion(self) -> Array:
        """Those of the best generation."""
        return self.tables[CHAMPION]


def random_tables(key: int, cells: int, size: int) -> Array:
    return (shares(key, cells * size) < 0.5).view(np.uint8).reshape(cells, size)


def new_population(
    space: Space, tables: Array, cases: int, points_a_case: int, mutation: float, seed: int
) -> Population:
    cells, copies = len(tables), np.stack([tables] * 3)
    population = Population(
        tables=copies,
        words=copies.view(np.int64),
        points=np.zeros(cells),
        record=np.array([-1.0, 0.0]),
        tags=np.zeros((REMEMBERED, cells), np.uint8),
        shades=np.zeros((REMEMBERED, cells), np.uint8),
        neighbors=space.neighbors().astype(np.uint32),
        scratch=aligned_zeros((2, LANES), np.uint32),
        cases=cases,
        most_points=cases * points_a_case,
        mutation=float(mutation),
        training_key=stream(seed, Purpose.TRAINING),
        breeding_key=stream(seed, Purpose.BREEDING),
    )
    tag_rules(population.rules, population.tags[0])
    return population


def _tag(word: Any, tag: Any) -> Any:
    """Takes in one more word of a table. The product gathers its eight entries in the top byte."""
    return 37 * tag + np.int64(np.uint64(word) * np.uint64(0x0102040810204080) >> np.uint64(56)) & 255


_compiled_tag = inlined(_tag)


def tag_rules(tables: Array, tags: Array) -> None:
    """At radius 1 a rule's tag is its number."""
    tag = 0
    for words in np.ascontiguousarray(tables, np.uint8).view(np.int64).T:
        tag = _tag(words, tag)
    tags[:] = tag


@cache
def _breed_kernel(radius: int) -> Callable[[Population, int], None]:
    size = table_size(radius)

    @inlined
    def breed(ring: Population, generation: int) -> None:
        """No branch depends on a draw or a fitness, since guessing those wrong would cost more than all the rest."""
        rules, offspring, draws, fitter = ring.words[RULES], ring.words[OFFSPRING], ring.scratch[0], ring.scratch[1]
        key, flips_below = substream(ring.breeding_key, generation), math.ceil(ring.mutation * (1 << _DRAW_BITS))
        for cell in range(len(rules)):
            count, first_draw = 0, cell * (_FLIPS + size)
            for place in range(2 * radius):
                fitter[count] = neighbor = ring.neighbors[cell, place]
                count += ring.points[neighbor] > ring.points[cell]
            fitter[count], others = cell, max(count - 1, 0)
            store(draws, 0, random_high_bits(key, first_draw) >> 32 - _DRAW_BITS)
            first, second = draws[_PARENT] * count >> _DRAW_BITS, draws[_MATE] * others >> _DRAW_BITS
            parent, mate = fitter[first], fitter[min(second + (second >= first), others)]
            cut = 1 + (draws[_CUT] * (size - 1) >> _DRAW_BITS)
            for word in range(size // 8):
                half_shift = 4 * min(max(cut - 8 * word, 0), 8)  # a shift by all 64 bits is undefined
                from_mate = -1 << half_shift << half_shift
                luck = random_high_bits(key, first_draw + 8 * word) >> 32 - _DRAW_BITS
                flips = _WORD_OF_BYTE[pack(luck < flips_below) >> _FLIPS & 255] * (count > 0)
                offspring[cell, word] = (rules[parent, word] & ~from_mate | rules[mate, word] & from_mate) ^ flips

    return breed


@cache
def conclude_kernel(radius: int) -> Callable[[Population, int, Array], None]:
    """With the radius known, the loops over a cell's neighbors and words are unrolled."""
    breed, words = _breed_kernel(radius), table_size(radius) // 8

    @kernel
    def conclude(ring: Population, generation: int, metrics: Array) -> None:
        """Once the offspring have their points: make them the rules, keep the records, and breed."""
        earned, tags, shades = 0.0, ring.tags[generation % REMEMBERED], ring.shades[generation % REMEMBERED]
        for cell in range(len(ring.points)):
            shades[cell] = max(ring.points[cell] / ring.most_points - PALEST, 0) / (1 - PALEST) * (SHADES - 1) + 0.5
        for cell in range(len(ring.points)):  # apart from the divisions, which can then be vectorized
            earned, tag = earned + ring.points[cell], 0
            for word in range(words):
                entries = ring.words[RULES, cell, word] = ring.words[OFFSPRING, cell, word]
                tag = _compiled_tag(entries, tag)
            tags[cell] = tag
        fitness = earned / (ring.most_points * len(ring.points))
        if fitness >= ring.record[0]:
            ring.record[0], ring.record[1] = fitness, generation
            for cell in range(len(ring.points)):
                for word in range(words):
                    ring.words[CHAMPION, cell, word] = ring.words[RULES, cell, word]
        metrics[0], metrics[1] = fitness, ring.record[0]
        breed(ring, generation)

    return conclude
