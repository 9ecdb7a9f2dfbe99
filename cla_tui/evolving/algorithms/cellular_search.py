"""Searching with a rule for each cell: many evolutions from random rules, then refinement and selection."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from cla_tui.core.parallel import in_order
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.annealing import SOLVED_WEIGHT, Annealing
from cla_tui.evolving.algorithms.cellular import new_population, random_tables
from cla_tui.evolving.algorithms.generations import evolver
from cla_tui.evolving.algorithms.relays import LAYOUTS, relay_tables
from cla_tui.evolving.engine.ticking import BLOCK
from cla_tui.evolving.evaluation.exact import failures
from cla_tui.evolving.evaluation.sampling import sample
from cla_tui.evolving.notation import table_size
from cla_tui.evolving.tasks.abilities import Compiled, Enumerable
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.randomness import Purpose, stream, substream

_ATTEMPTS = 16  # in a round
_REFINED_ON_A_TORUS = 4  # of those
_ELITE = 8
_UPDATES = 2 * 10**10  # an attempt's share of the work, in cell updates at radius 1
_MUTATION = 0.003
_PROVABLE_CELLS = 31


class _Schedule(NamedTuple):
    """One spell of annealing."""

    temperatures: tuple[float, ...]
    effort: int  # as a multiple of an attempt's share
    cases: float  # likewise, in blocks
    uniformly: bool = False  # only on a torus


_RING = _Schedule((0.002, 0.001, 0.0004, 0.0001), 1, 1 / 200)
_TORUS = _Schedule((0.00001, 0), 6, 1 / 40)  # cold, since a change to one cell is worth so little
_ONE_RULE = _Schedule((0.02, 0.008, 0.003, 0.001), 1, 0, uniformly=True)


class _Candidate(NamedTuple):
    merit: float
    solved_all: bool  # it solved all of the cases that it was ranked on
    tables: Array


class CellularSearcher:
    def __init__(self, task: Task) -> None:
        self._task, self._key = task, stream(task.params.seed, Purpose.SEARCH)
        slowness = (1, 3, 6)[task.space.radius - 1] if isinstance(task, Compiled) else 50
        self._blocks = max(_UPDATES // (BLOCK * task.cells * (task.ticks + 10) * slowness), 12)
        self._elite: list[_Candidate] = []
        self._counterexamples: list[Array] = []
        self.is_perfect = False

    def champion(self) -> Array:
        return self._elite[0].tables

    def _evolved(self, key: int, check_time: Progress) -> Array:
        task, rows, done = self._task, np.empty((16, 2)), 0
        tables = random_tables(key, task.cells, table_size(task.space.radius))
        ring = new_population(task.space, tables, BLOCK, task.points_a_cell, _MUTATION, key)
        generations, evolve = min(self._blocks // 3, 500), evolver(task, ring)
        while done < generations:
            check_time(0)
            done += evolve(ring, done, rows[: generations - done])
        return ring.champion

    def _annealed(self, task: Compiled, tables: Array, schedule: _Schedule, key: int, check_time: Progress) -> Array:
        blocks, stages = min(max(int(self._blocks * schedule.cases), 4), 32), len(schedule.temperatures)
        annealing = Annealing(task, self._task.space, tables, substream(key, 0), blocks)
        for stage, temperature in enumerate(schedule.temperatures, 1):
            check_time(0)
            effort = self._blocks * schedule.effort // stages
            annealing.anneal(substream(key, stage), effort, float(temperature), schedule.uniformly)
        return annealing.tables

    def _on_a_ring(self, task: Compiled, attempt: int, key: int, check_time: Progress) -> Array:
        number = attempt % _ATTEMPTS
        goes_on = self._elite and number % 2
        tables = self._elite[number // 2 % len(self._elite)].tables if goes_on else self._evolved(key, check_time)
        return self._annealed(task, tables, _RING, key, check_time)

    def _on_a_torus(self, task: Compiled, attempt: int, key: int, check_time: Progress) -> Array:
        """The best automata here are mostly one rule, which is found sooner on its own than by evolution."""
        round_number, number = divmod(attempt, _ATTEMPTS)
        if self._elite and number < _REFINED_ON_A_TORUS:
            return self._annealed(task, self._elite[number // 2 % len(self._elite)].tables, _TORUS, key, check_time)
        if number == _ATTEMPTS - 1:
            return self._evolved(key, check_time)
        if number == _ATTEMPTS - 2 and (layouts := LAYOUTS[round_number * self._blocks :][: self._blocks]):
            check_time(0)
            automata = (relay_tables(self._task.space, layout) for layout in layouts)
            return max(automata, key=lambda tables: self._task.tally(tables, key, range(1), BLOCK).points)
        tables = np.repeat(random_tables(key, 1, table_size(2)), task.cells, axis=0)
        return self._annealed(task, tables, _ONE_RULE, key, check_time)

    def _attempt(self, check_time: Progress, attempt: int) -> _Candidate:
        task, key = self._task, substream(self._key, attempt)
        if isinstance(task, Compiled):
            tables = (self._on_a_torus if task.space.is_torus else self._on_a_ring)(task, attempt, key, check_time)
        else:
            tables = self._evolved(key, check_time)
        cases = BLOCK * min(max(self._blocks // 6, 2), 500)
        ranking = sample(task, tables, substream(self._key, -1), cases, check_time)
        return _Candidate(ranking.precision + SOLVED_WEIGHT * ranking.solved, ranking.solved == 1, tables)

    def _proven(self, candidates: list[_Candidate], jobs: int, check_time: Progress) -> Iterator[_Candidate]:
        """Samples miss rare failures. Those found are kept, because a start that beat one automaton beats many."""
        task = self._task
        if not isinstance(task, Enumerable) or task.cells > _PROVABLE_CELLS:
            return
        for candidate in candidates:
            if candidate.solved_all and all(task.solves(candidate.tables, start) for start in self._counterexamples):
                failure = next(failures(task, candidate.tables, check_time, jobs), None)
                if failure is None:
                    yield candidate
                else:
                    self._counterexamples.append(failure)

    def run_round(self, number: int, jobs: int, check_time: Progress) -> None:
        numbers = range(number * _ATTEMPTS, (number + 1) * _ATTEMPTS)
        attempts = list(in_order(partial(self._attempt, check_time), numbers, jobs))
        perfect = next(self._proven(attempts, jobs, check_time), None)
        distinct = {candidate.tables.tobytes(): candidate for candidate in (*self._elite, *attempts)}
        elite = [perfect] if perfect else sorted(distinct.values(), key=lambda candidate: -candidate.merit)[:_ELITE]
        self._elite, self.is_perfect = elite, bool(perfect)
