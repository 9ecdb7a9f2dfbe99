"""Cellular programming, as a model: each cell evolves a rule of its own."""

from typing import Any

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.metrics import Metric
from cla_tui.core.model import State
from cla_tui.core.types import Array, Files
from cla_tui.core.view import View
from cla_tui.evolving.algorithms.cellular import REMEMBERED, new_population, random_tables, tag_rules
from cla_tui.evolving.algorithms.cellular_search import CellularSearcher
from cla_tui.evolving.algorithms.generations import Evolver, evolver
from cla_tui.evolving.notation import read_rules, table_size
from cla_tui.evolving.parameters import RingParameters, given_rules
from cla_tui.evolving.ring import Ring
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.randomness import Purpose, stream


class CellularRing(Ring):
    metrics = (
        Metric("fitness", "The mean over cells of their fitness."),
        Metric("best", "The highest fitness so far."),
    )

    def __init__(self, params: RingParameters, files: Files) -> None:
        super().__init__(params, files)
        space, points = params.space, self.task.points_a_cell
        if given := given_rules(params, files):
            tables = given.tables()
        else:
            tables = random_tables(stream(params.seed, Purpose.FIRST_RULES), space.cells, table_size(space.radius))
        self.population = new_population(space, tables, params.cases, points, params.mutation, params.seed)
        self.painted = np.zeros(space.cells, bool)  # since the last generation
        self._evolvers: dict[int, Evolver] = {}  # by the number of jobs

    @classmethod
    def view(cls, params: RingParameters, step: int) -> "type[View[Any, Any]]":
        from cla_tui.evolving.views.cellular import CellularTorusView, CellularView
        from cla_tui.evolving.views.playback import PlaybackView
        from cla_tui.evolving.views.torus import TorusView

        if params.space.is_torus:
            return CellularTorusView if params.steps or step else TorusView
        return CellularView if params.steps or step else PlaybackView

    @classmethod
    def new_searcher(cls, task: Task) -> CellularSearcher:
        return CellularSearcher(task)

    def state(self) -> State:
        names = "rules", "offspring", "points", "champion", "record", "tags", "shades"
        return super().state() | {name: getattr(self.population, name) for name in names} | {"painted": self.painted}

    def _advance(self, rows: Array) -> int:
        population = self.population._replace(mutation=float(self.params.mutation))
        if self.jobs not in self._evolvers:
            self._evolvers[self.jobs] = evolver(self.task, population, self.jobs)
        done = self._evolvers[self.jobs](population, self.step, rows)
        self.painted.fill(False)
        return done

    @property
    def _keeps_champion(self) -> bool:
        """Paint is the user's last word, until a generation has scored it."""
        return self.params.keep == "best" and self.step > 0 and not self.painted.any()

    def kept_step(self) -> int:
        return int(self.population.record[1]) if self._keeps_champion else self.step

    def result(self) -> Array:
        return self.population.champion if self._keeps_champion else self.population.rules

    def shown(self) -> Array:
        """Those of the latest generation, and the result once evolution has ended."""
        return self.result() if self.step >= self.params.steps else self.population.rules

    def notes(self) -> list[str]:
        return [f"The rules are painted in {self.painted.sum():,} of the cells."] if self.painted.any() else []

    def brushes(self) -> tuple[str, ...]:
        return ()

    def paint(self, x: int, y: int, size: int, brush: str) -> None:
        space, written = self.task.space, read_rules(brush)
        if written.cells or written.radius not in (None, space.radius):
            kind = "32 bits" if space.is_torus else f"radius {space.radius}"
            raise InputError(f"Cannot paint {quoted(brush)}: use one rule of {kind}.")
        if space.is_torus and not (0 <= x < space.width and 0 <= y < space.height):
            raise InputError(f"The torus has no cell {x},{y}: use 0,0 to {space.width - 1},{space.height - 1}.")
        if not 0 <= x < space.width:
            raise InputError(f"The ring has no cell {x}: use 0 to {space.width - 1}.")
        table, under = written.on(space).tables()[0], space.square(x, y, size // 2)
        self.population.rules[:] = self.shown()  # what the user sees is what gets painted
        self.population.rules[under] = self.population.offspring[under] = table
        self.painted[under] = True
        tag_rules(self.population.rules, self.population.tags[self.step % REMEMBERED])
