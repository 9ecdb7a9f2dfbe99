"""Looking for the best automaton: many evolutions from random rules, then refinement and selection.

A round is a fixed set of attempts, each a pure function of the seed and of the rounds before it. So the same number of
rounds gives the same result on any machine and any number of cores.
"""

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cla_tui.core.abilities import Evaluation
from cla_tui.core.errors import InputError
from cla_tui.core.parallel import in_order
from cla_tui.core.parameters import Real, Whole
from cla_tui.core.progress import Progress, no_progress
from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.annealing import SOLVED_WEIGHT, new_walk, wander
from cla_tui.evolving.algorithms.cellular import new_population, random_tables
from cla_tui.evolving.engine.ticking import BLOCK
from cla_tui.evolving.evaluation.exact import failures
from cla_tui.evolving.evaluation.sampling import USUAL_CASES, sample
from cla_tui.evolving.notation import Rules, table_size
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.task import BuiltInTask, Task
from cla_tui.kernels.randomness import Purpose, stream, substream

SECONDS = Real(0.1, 10**6)
ROUNDS = Whole(1, 10**7)
USUAL_SECONDS = 20
MAX_CASE_UPDATES = 5_000_000

_ATTEMPTS = 16  # in a round; every other one starts afresh
_ELITE = 8
_UPDATES = 2 * 10**10  # an attempt's share of the work, in cell updates at radius 1
_MUTATION = 0.003
_TEMPERATURES = (0.002, 0.001, 0.0004, 0.0001)
_PROVABLE_CELLS = 31


class _OutOfTimeError(Exception):
    pass


class _Candidate(NamedTuple):
    merit: float
    is_spotless: bool  # it solved all of the cases that it was ranked on
    tables: Array


@dataclass(frozen=True)
class Found:
    rules: Rules
    test: Evaluation  # on cases that played no part in the search
    seed: int
    rounds: int
    is_perfect: bool  # it is known to solve every start


class Search:
    def __init__(self, task: Task, params: RingParameters, jobs: int | None) -> None:
        if task.cells * task.ticks > MAX_CASE_UPDATES:
            raise InputError(
                f"cells × ticks = {task.cells:,} × {task.ticks:,} is past search's limit of {MAX_CASE_UPDATES:,}."
            )
        self._task, self._params, self._jobs = task, params, task.threads(jobs)
        self._key = stream(params.seed, Purpose.SEARCH)
        slowness = (1, 3, 6)[params.radius - 1] if isinstance(task, BuiltInTask) else 50
        self._blocks = max(_UPDATES // (BLOCK * task.cells * (task.ticks + 10) * slowness), 12)
        self._elite: list[_Candidate] = []
        self._counterexamples: list[Array] = []
        self._deadline = math.inf
        self._is_perfect = False
        self.rounds = 0

    def _check_time(self, share: float = 0) -> None:
        if time.monotonic() > self._deadline:
            raise _OutOfTimeError

    def _evolved(self, key: int) -> Array:
        task, rows, done = self._task, np.empty((16, 2)), 0
        tables = random_tables(key, task.cells, table_size(self._params.radius))
        ring = new_population(tables, BLOCK, task.points_a_cell, _MUTATION, key)
        generations = min(self._blocks // 3, 500)
        while done < generations:
            self._check_time()
            done += task.evolve(ring, done, rows[: generations - done])
        return ring.champion

    def _refined(self, task: BuiltInTask, tables: Array, key: int) -> Array:
        workspace = task.workspace()
        walk = new_walk(workspace, tables, substream(key, 0), min(max(self._blocks // 200, 4), 32))
        for stage, temperature in enumerate(_TEMPERATURES, 1):
            self._check_time()
            wander(workspace, walk, substream(key, stage), self._blocks // len(_TEMPERATURES), temperature)
        return walk.tables

    def _attempt(self, number: int) -> _Candidate:
        key = substream(self._key, self.rounds * _ATTEMPTS + number)
        if self._elite and number % 2 and isinstance(self._task, BuiltInTask):
            tables = self._elite[number // 2 % len(self._elite)].tables
        else:
            tables = self._evolved(key)
        if isinstance(self._task, BuiltInTask):
            tables = self._refined(self._task, tables, key)
        cases = BLOCK * min(max(self._blocks // 6, 2), 500)
        ranking = sample(self._task, tables, substream(self._key, -1), cases, self._check_time)
        return _Candidate(ranking.precision + SOLVED_WEIGHT * ranking.solved, ranking.solved == 1, tables)

    def _proven(self, candidates: list[_Candidate]) -> Iterator[_Candidate]:
        """Samples miss rare failures. Those found are kept, because a start that beat one automaton beats many."""
        task = self._task
        if not isinstance(task, BuiltInTask) or task.cells > _PROVABLE_CELLS:
            return
        for candidate in candidates:
            if candidate.is_spotless and all(task.solves(candidate.tables, start) for start in self._counterexamples):
                failure = next(failures(task, candidate.tables, self._check_time, self._jobs), None)
                if failure is None:
                    yield candidate
                else:
                    self._counterexamples.append(failure)

    def _round(self) -> None:
        attempts = list(in_order(self._attempt, range(_ATTEMPTS), self._jobs))
        perfect = next(self._proven(attempts), None)
        distinct = {candidate.tables.tobytes(): candidate for candidate in (*self._elite, *attempts)}
        elite = [perfect] if perfect else sorted(distinct.values(), key=lambda candidate: -candidate.merit)[:_ELITE]
        self._elite, self._is_perfect, self.rounds = elite, bool(perfect), self.rounds + 1

    def run(self, seconds: float | None, rounds: int | None, progress: Progress = no_progress) -> None:
        """A round that the time cuts short is dropped, except the first."""
        if seconds is not None and rounds is not None:
            raise InputError("Give either --seconds or --rounds, not both.")
        began = time.monotonic()
        limit = math.inf if rounds is None else ROUNDS.check("rounds", rounds)
        seconds = (
            SECONDS.check("seconds", USUAL_SECONDS if seconds is None else seconds) if rounds is None else math.inf
        )
        try:
            while self.rounds < limit and not self._is_perfect:
                self._round()
                self._deadline = began + seconds
                progress(min(max(self.rounds / limit, (time.monotonic() - began) / seconds), 1))
        except _OutOfTimeError:
            pass
        finally:
            self._deadline = -math.inf  # stops any attempt that is still running

    def found(self) -> Found:
        tables, seed = self._elite[0].tables, self._params.seed
        test = sample(self._task, tables, stream(seed, Purpose.TESTING), USUAL_CASES, no_progress, self._jobs)
        return Found(Rules.from_tables(tables), test, seed, self.rounds, self._is_perfect)
