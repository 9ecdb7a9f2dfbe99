"""Looking for the best automaton, in rounds.

A round is a pure function of the seed and of the rounds before it. So the same number of rounds gives the same result
on any machine and any number of cores.
"""

import math
import time
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from cla_tui.core.abilities import Evaluation
from cla_tui.core.errors import InputError, option
from cla_tui.core.parameters import Real, Whole
from cla_tui.core.progress import Progress, no_progress
from cla_tui.core.types import Array
from cla_tui.evolving.evaluation.sampling import USUAL_CASES, sample
from cla_tui.evolving.notation import Rules
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.randomness import Purpose, stream

SECONDS = Real(0.1, 10**6)
ROUNDS = Whole(1, 10**7)
USUAL_SECONDS = 20
MAX_CASE_UPDATES = 5_000_000


class Searcher(Protocol):
    """One method's way to search. Making one does no work."""

    is_perfect: bool  # the champion is known to solve every start

    def run_round(self, number: int, jobs: int, check_time: Progress) -> None:
        """Any thread calls `check_time` often. If that raises, all stays as it was after the last whole round."""

    def champion(self) -> Array:
        """A table for each cell, or one for all."""


class _OutOfTimeError(Exception):
    pass


@dataclass(frozen=True)
class Found:
    rules: Rules
    test: Evaluation  # on cases that played no part in the search
    seed: int
    rounds: int
    is_perfect: bool  # it is known to solve every start


def check_length(seconds: float | None, rounds: int | None) -> None:
    if seconds is not None and rounds is not None:
        raise InputError(f"Give either {option('seconds')} or {option('rounds')}, not both.")


class Search:
    def __init__(self, task: Task, searcher: Searcher, jobs: int | None) -> None:
        if task.cells * task.ticks > MAX_CASE_UPDATES:
            raise InputError(
                f"cells × ticks = {task.cells:,} × {task.ticks:,} is past search's limit of {MAX_CASE_UPDATES:,}."
            )
        self._task, self._searcher, self._jobs = task, searcher, task.threads(jobs)
        self._deadline = math.inf
        self.rounds = 0

    def _check_time(self, share: float) -> None:
        if time.monotonic() > self._deadline:
            raise _OutOfTimeError

    def run(self, seconds: float | None, rounds: int | None, progress: Progress = no_progress) -> None:
        """A round that the time cuts short is dropped, except the first."""
        check_length(seconds, rounds)
        began = time.monotonic()
        if rounds is None:
            limit, seconds = math.inf, float(SECONDS.check("seconds", USUAL_SECONDS if seconds is None else seconds))
        else:
            limit, seconds = ROUNDS.check("rounds", rounds), math.inf
        try:
            while self.rounds < limit and not self._searcher.is_perfect:
                self._searcher.run_round(self.rounds, self._jobs, self._check_time)
                self.rounds, self._deadline = self.rounds + 1, began + seconds
                progress(min(max(self.rounds / limit, (time.monotonic() - began) / seconds), 1))
        except _OutOfTimeError:
            pass
        finally:
            self._deadline = -math.inf  # stops any work that is still running

    def rules(self) -> Rules:
        return Rules.from_tables(self._searcher.champion())

    def found(self) -> Found:
        rules, seed = self.rules(), self._task.params.seed
        tables = np.tile(rules.tables(), (self._task.cells // len(rules), 1))
        test = sample(self._task, tables, stream(seed, Purpose.TESTING), USUAL_CASES, no_progress, self._jobs)
        return Found(rules, test, seed, self.rounds, self._searcher.is_perfect)
