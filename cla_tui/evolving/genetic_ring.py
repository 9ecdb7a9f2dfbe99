"""A genetic algorithm, as a model: a population of rules, each of which is tried in every cell of the ring."""

from typing import Any

import numpy as np

from cla_tui.core.errors import InputError
from cla_tui.core.metrics import Metric
from cla_tui.core.model import State
from cla_tui.core.types import Array, Files
from cla_tui.core.view import View
from cla_tui.evolving.algorithms.genes import Genes
from cla_tui.evolving.algorithms.genetic import SOLVED, breed, elite_count, ranking, score, training_conditions
from cla_tui.evolving.algorithms.genetic_search import GeneticSearcher
from cla_tui.evolving.engine.ticking import BLOCK
from cla_tui.evolving.notation import Rules
from cla_tui.evolving.parameters import MAX_UPDATES, RingParameters, given_rules
from cla_tui.evolving.ring import Ring
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.randomness import Purpose, stream, substream

LEAP = 0.02
"""A gain in the share solved that is too large to be chance or polish."""

REMEMBERED = 256
"""Generations of `GeneticRing.ones`."""

_CHECK_SHARE, _MOST_CHECK_CASES = 8, 32 * BLOCK  # checking the fittest rule takes an eighth of a generation's cases


class GeneticRing(Ring):
    metrics = (
        Metric("checked", "The share that the fittest rule solves of a fixed sample of the task's own starts."),
        Metric("fitness", "The share of the training cases that the fittest rule solves."),
        Metric("mean", "The mean fitness of the population."),
    )

    def __init__(self, params: RingParameters, files: Files) -> None:
        super().__init__(params, files)
        self._files, self._training = files, self.task
        self.genes = Genes.for_parameters(params)
        if given := given_rules(params, files):
            self.population = np.tile(self.genes.of(given.tables()[0]), (params.population, 1))
        else:
            self.population = self.genes.random(stream(params.seed, Purpose.FIRST_RULES), params.population)
        # These have a row a rule, as the population has. After a generation, the fittest is first.
        self.fitness = np.zeros(params.population)
        self.origins = np.zeros((params.population, 4), np.int64)  # its generation, its parents' ranks, and its flips
        self.champion = self.population[0].copy()
        self.record = np.zeros(2)  # the champion's checked share, and its generation
        self.leaps = np.zeros((round(1 / LEAP) + 1, 2))  # the same for the first champion and each leap; then zeros
        self.ones = np.zeros((REMEMBERED, self.genes.count), np.uint8)  # each gene's mean, out of 255
        self._remember(0)

    def _remember(self, generation: int) -> None:
        self.ones[generation % REMEMBERED] = self.population.sum(axis=0) * 255 // len(self.population)

    @classmethod
    def check(cls, params: RingParameters, files: Files) -> None:
        super().check(params, files)
        if params.population * params.space.cells * params.ticks * params.cases > MAX_UPDATES:
            raise InputError(
                f"population × cells × ticks × cases = {params.population:,} × {params.space.cells:,} × "
                f"{params.ticks:,} × {params.cases:,} is past the limit of {MAX_UPDATES:,} updates a generation. "
                "Lower one of them."
            )
        if given := given_rules(params, files):
            genes, table = Genes.for_parameters(params), given.tables()[0]
            if len(set(given)) > 1:
                raise InputError("The genetic method puts one rule in every cell, but these rules differ. Give one.")
            if not np.array_equal(genes.tables(genes.of(table)), table):
                raise InputError("That rule is not symmetric. Set symmetric to no, or start from another.")

    @classmethod
    def view(cls, params: RingParameters, step: int) -> "type[View[Any, Any]]":
        from cla_tui.evolving.views.genetic import GeneticTorusView, GeneticView

        return GeneticTorusView if params.space.is_torus else GeneticView

    @classmethod
    def new_searcher(cls, task: Task) -> GeneticSearcher:
        return GeneticSearcher(task)

    def state(self) -> State:
        names = "population", "fitness", "origins", "champion", "record", "leaps", "ones"
        return super().state() | {name: getattr(self, name) for name in names}

    def _offspring(self, generation: int) -> tuple[Array, Array]:
        """The next population and its origins. The first is scored as it was drawn."""
        if generation == 1:
            return self.population, self.origins
        kept, key = elite_count(self.params), substream(stream(self.params.seed, Purpose.BREEDING), generation)
        children = breed(self.population[:kept], len(self.population) - kept, self.params, key)
        origins = np.column_stack([np.full(len(children.genes), generation), children.parents, children.flips])
        return np.concatenate([self.population[:kept], children.genes]), np.concatenate([self.origins[:kept], origins])

    def _training_task(self, generation: int) -> Task:
        if (conditions := training_conditions(self.params, generation)) != self._training.params:
            self._training = self.new_task(conditions, self._files)
        return self._training

    def _checked(self, fittest: Array) -> float:
        if self.step and np.array_equal(fittest, self.population[0]):
            return float(self.latest[0])
        cases = min(max(self.params.population * self.params.cases // _CHECK_SHARE, BLOCK), _MOST_CHECK_CASES)
        key = substream(stream(self.params.seed, Purpose.TRAINING), 0)
        return float(score(self.task, self.genes.tables(fittest[None]), key, cases, 1)[0, SOLVED] / cases)

    def _advance(self, rows: Array) -> int:
        """One generation a call. Nothing changes until it is scored, so a mistake in a user's file does no harm."""
        generation, cases = self.step + 1, self.params.cases
        population, origins = self._offspring(generation)
        key = substream(stream(self.params.seed, Purpose.TRAINING), generation)
        sums = score(self._training_task(generation), self.genes.tables(population), key, cases, self.jobs)
        order = ranking(sums)
        checked = self._checked(population[order[0]])
        self.population[:], self.origins[:] = population[order], origins[order]
        self.fitness[:] = sums[order, SOLVED] / cases
        if checked >= self.record[0] and (generation == 1 or not np.array_equal(self.champion, self.population[0])):
            self.champion[:], self.record[:] = self.population[0], (checked, generation)
        if not len(leaps := self.leaps_so_far()) or checked >= leaps[-1, 0] + LEAP:
            self.leaps[len(leaps)] = checked, generation
        self._remember(generation)
        rows[0] = checked, self.fitness[0], sums[:, SOLVED].sum() / (cases * len(sums))
        return 1

    def leaps_so_far(self) -> Array:
        return self.leaps[self.leaps[:, 1] > 0]

    def kept_step(self) -> int:
        return int(self.record[1]) if self.params.keep == "best" else self.step

    def result(self) -> Array:
        genes = self.champion if self.params.keep == "best" else self.population[0]
        return np.tile(self.genes.tables(genes), (self.task.cells, 1))

    def automaton(self) -> Rules:
        """Just the one, so that it can be tried on a ring of any size."""
        return Rules.from_tables(self.result()[:1])
