"""How good an automaton is, on sampled starts."""

import math
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from cla_tui.core.abilities import Evaluation
from cla_tui.core.parallel import in_order
from cla_tui.core.parameters import TEST_CASES
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import BLOCK, blocks_of
from cla_tui.evolving.evaluation.given import answerable_starts, given_tallies
from cla_tui.evolving.given_starts import are_starts, read_starts
from cla_tui.evolving.notation import Rules
from cla_tui.evolving.tasks.task import Tally, Task
from cla_tui.kernels.randomness import Purpose, stream

USUAL_CASES = 100_000
_Z = 1.959964  # 95% of a normal distribution lies within this many standard deviations
_UPDATES_A_CALL = 2 * 10**9  # a few milliseconds


def wilson_interval(share: float, cases: float) -> tuple[float, float]:
    spread = _Z * math.sqrt(share * (1 - share) / cases + (_Z / cases) ** 2 / 4)
    middle, scale = share + _Z**2 / (2 * cases), 1 + _Z**2 / cases
    return min(max((middle - spread) / scale, 0.0), share), max(min((middle + spread) / scale, 1.0), share)


def _figures(task: Task, tally: Tally) -> Evaluation:
    most, cases = task.cells * task.points_a_cell, tally.cases
    precision, solved = tally.points / (most * cases), tally.solved / cases
    # A case's cells succeed and fail together, so the interval counts cases, by how much their scores vary.
    # With no variation seen, it assumes the most that scores from 0 to 1 can have.
    variance = (tally.squares - tally.points**2 / cases) / most**2 / max(cases - 1, 1)
    effective = cases * precision * (1 - precision) / variance if variance > 1e-15 else cases
    intervals = wilson_interval(precision, effective), wilson_interval(solved, cases)
    return Evaluation(precision, solved, cases, tally.solved, *intervals)


def _so_far(task: Task, tallies: Iterator[Tally]) -> Iterator[Evaluation]:
    return (_figures(task, tally) for tally in accumulate(tallies, Tally.plus))


def blocks_a_call(cells: int, ticks: int) -> int:
    return max(_UPDATES_A_CALL // (BLOCK * cells * (ticks + 30)), 1)


def sampling(task: Task, tables: Array, key: int, cases: int, jobs: int = 1) -> Iterator[Evaluation]:
    """The figures so far, as more and more of the cases are run."""
    blocks, stride = blocks_of(cases), blocks_a_call(task.cells, task.ticks)
    portions = (blocks[first : first + stride] for first in range(0, len(blocks), stride))
    jobs = jobs if len(blocks) > stride else 1
    return _so_far(task, in_order(lambda portion: task.tally(tables, key, portion, cases), portions, jobs))


def sample(task: Task, tables: Array, key: int, cases: int, progress: Progress, jobs: int = 1) -> Evaluation:
    for evaluation in sampling(task, tables, key, cases, jobs):
        progress(evaluation.cases / cases)
    return evaluation


def testing(
    task: Task, tables: Array, seed: int, cases: object, jobs: int | None, progress: Progress
) -> Iterator[Evaluation]:
    """The figures so far, on an array of starts, or on a number of cases that no method trains on."""
    if are_starts(cases):
        starts = answerable_starts(task, read_starts(cases))
        count, evaluations = len(starts), _so_far(task, given_tallies(task, tables, starts, task.threads(jobs)))
    else:
        count = USUAL_CASES if cases is None else TEST_CASES.check("test cases", cases)
        evaluations = sampling(task, tables, stream(seed, Purpose.TESTING), count, task.threads(jobs))
    for evaluation in evaluations:
        progress(evaluation.cases / count)
        yield evaluation


def best_uniform_rule(task: Task, progress: Progress) -> tuple[int, float]:
    """The best of the 256 radius-1 rules in every cell, and its precision. The field narrows as the samples grow."""
    key, field = stream(0, Purpose.BASELINE), list(range(256))
    for cases, survivors in ((BLOCK, 16), (8 * BLOCK, 3), (100 * BLOCK, 1)):
        tables = (np.repeat(Rules([rule]).tables(), task.cells, axis=0) for rule in field)
        scores = {
            rule: sample(task, its, key, cases, progress).precision for rule, its in zip(field, tables, strict=True)
        }
        field = sorted(scores, key=scores.__getitem__, reverse=True)[:survivors]
    return field[0], scores[field[0]]
