"""The evolving ring, as a model."""

from collections.abc import Iterator, Set
from dataclasses import replace
from typing import Any

import numpy as np

from cla_tui.core.abilities import Evaluation
from cla_tui.core.errors import InputError, quoted
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Model, Resolution, State
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array, Files
from cla_tui.core.view import View
from cla_tui.evolving import parameters
from cla_tui.evolving.algorithms.cellular import REMEMBERED, new_population, random_tables, tag_rules
from cla_tui.evolving.evaluation.sampling import (
    sampling,
    test_cases,
)
from cla_tui.evolving.notation import Rules, read_rules, table_size
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.task import new_task
from cla_tui.kernels.randomness import Purpose, stream


class Ring(Model[RingParameters]):
    name = "a ring"
    step_name = "Generation"
    parameters = RingParameters
    metrics = (
        Metric("fitness", "The mean over cells of their fitness."),
        Metric("best", "The highest fitness so far."),
    )

    def __init__(self, params: RingParameters, files: Files) -> None:
        super().__init__(params, files)
        self.task = new_task(params, files)
        if given := parameters.given_rules(params, files):
            tables = given.tables()
        else:
            tables = random_tables(stream(params.seed, Purpose.FIRST_RULES), params.cells, table_size(params.radius))
        self.population = new_population(tables, params.cases, self.task.points_a_cell, params.mutation, params.seed)
        self.painted = np.zeros(params.cells, bool)  # since the last generation

    @classmethod
    def resolve(cls, params: RingParameters, files: Files, given: Set[str]) -> Resolution:
        resolution = parameters.resolve(params, files)
        return (
            replace(resolution, unused=("starts",), cause="your own problem or rules")
            if "problem" in files
            else resolution
        )

    @classmethod
    def check(cls, params: RingParameters, files: Files) -> None:
        parameters.check(params, files)

    @classmethod
    def view(cls, params: RingParameters, step: int) -> "type[View[Any, Any]]":
        from cla_tui.evolving.views.cellular import CellularView
        from cla_tui.evolving.views.playback import PlaybackView

        return CellularView if params.steps or step else PlaybackView

    def state(self) -> State:
        names = "rules", "offspring", "points", "champion", "record", "tags", "shades"
        return super().state() | {name: getattr(self.population, name) for name in names} | {"painted": self.painted}

    def _advance(self, rows: Array) -> int:
        done = self.task.evolve(self.population._replace(mutation=float(self.params.mutation)), self.step, rows)
        self.painted.fill(False)
        return done

    def kept_step(self) -> int:
        return int(self.population.record[1]) if self._keeps_champion else self.step

    @property
    def _keeps_champion(self) -> bool:
        return self.params.keep == "best" and self.step > 0

    def result(self) -> Array:
        return self.population.champion if self._keeps_champion else self.population.rules

    def automaton(self) -> Rules:
        return Rules.from_tables(self.result())

    def conditions(self, cases: int) -> str:
        kind = "" if self.params.problem.lower().endswith(".py") else f"{self.params.starts} "
        return f"{cases:,} {kind}starts, {self.params.ticks:,} ticks"

    def testing(self, cases: int | None, jobs: int | None, progress: Progress) -> Iterator[Evaluation]:
        """The result's figures so far, on cases that played no part in choosing it."""
        cases, key = test_cases(cases), stream(self.params.seed, Purpose.TESTING)
        for evaluation in sampling(self.task, self.result(), key, cases, self.task.threads(jobs)):
            progress(evaluation.cases / cases)
            yield evaluation

    def answer(self) -> Rules:
        return self.automaton()

    def answer_text(self) -> str:
        return f"{self.automaton()}\n"

    def shown(self) -> Array:
        """The tables at work: those of the latest generation, and the result once evolution has ended."""
        has_finished = self.step >= self.params.steps and not self.painted.any()
        return self.result() if has_finished else self.population.rules

    def brushes(self) -> tuple[str, ...]:
        return ()

    def paint(self, x: int, y: int, size: int, brush: str) -> None:
        cells, radius, written = self.params.cells, self.params.radius, read_rules(brush)
        if written.cells or written.radius not in (None, radius):
            raise InputError(f"Cannot paint {quoted(brush)}: use one rule of radius {radius}.")
        if not 0 <= x < cells:
            raise InputError(f"The ring has no cell {x}: use 0 to {cells - 1}.")
        table, under = written.on(1, radius).tables(), np.arange(x - size // 2, x + size // 2 + 1) % cells
        self.population.rules[:] = self.shown()  # what the user sees is what gets painted
        self.population.rules[under] = self.population.offspring[under] = table
        self.painted[under] = True
        tag_rules(self.population.rules, self.population.tags[self.step % REMEMBERED])
