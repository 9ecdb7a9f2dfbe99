"""The genetic algorithm of Mitchell, Crutchfield and Das: the fittest rules stay, and their children fill the rest."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cla_tui.core.parallel import in_order
from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.genes import draws
from cla_tui.evolving.engine.ticking import blocks_of
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.task import Task

POINTS, SOLVED = 0, 2
"""Columns of `Task.uniform_sums`."""

_WARMUP_SIZES = (0.2, 0.33, 0.5)  # of the ring, each for an equal part of the warmup
_SMALLEST_RING = 21
_UPDATES_A_THREAD = 2 * 10**8  # about a millisecond


class Children(NamedTuple):
    genes: Array
    parents: Array  # the ranks of each child's two, from 0
    flips: Array  # how many of its genes mutated


def elite_count(params: RingParameters) -> int:
    return min(max(round(params.elite * params.population), 1), params.population - 1)


def breed(elite: Array, count: int, params: RingParameters, key: int) -> Children:
    size = elite.shape[1]
    parents = (draws(key, 0, count, 2) * len(elite)).astype(int)
    if params.crossover == "uniform":
        from_first = draws(key, 1, count, size) < 0.5
    else:
        from_first = np.arange(size) <= draws(key, 1, count, 1) * (size - 1)
    flipped = draws(key, 2, count, size) < params.mutation
    return Children(np.where(from_first, elite[parents[:, 0]], elite[parents[:, 1]]) ^ flipped, parents, flipped.sum(1))


def scaled(params: RingParameters, share: float, slack: float = 1) -> RingParameters:
    """A ring of that share of the cells, an odd number, with `slack` times its share of the ticks."""
    cells = min(max(int(params.cells * share) | 1, _SMALLEST_RING), params.cells)
    return replace(params, cells=cells, ticks=min(int(params.ticks * slack * cells / params.cells) + 1, params.ticks))


def training_conditions(params: RingParameters, generation: int) -> RingParameters:
    """Small rings are quick, and the first has easy starts, which reward a rule that is only partly right."""
    usual = params if params.training == "same" else replace(params, starts=params.training)
    if generation > params.warmup or params.space.is_torus:
        return usual
    part = (generation - 1) * len(_WARMUP_SIZES) // params.warmup
    return scaled(usual if part else replace(usual, starts="uniform"), _WARMUP_SIZES[part])


def score(task: Task, tables: Array, key: int, cases: int, jobs: int) -> Array:
    """`Task.uniform_sums`, with the rules shared among threads."""
    worthwhile = len(tables) * cases * task.cells * task.ticks // _UPDATES_A_THREAD
    jobs = max(min(jobs, task.threads(None), worthwhile, len(tables)), 1)
    sums = np.empty((len(tables), 3))
    parts = in_order(lambda at: task.uniform_sums(tables[at::jobs], key, blocks_of(cases), cases), range(jobs), jobs)
    for at, part in enumerate(parts):
        sums[at::jobs] = part
    return sums


def ranking(sums: Array) -> Array:
    """The fittest first: by the cases solved, then by points. Of equals, the later rule, so that children can drift."""
    return np.lexsort((sums[:, POINTS], sums[:, SOLVED]))[::-1]
