"""The evolving ring, as a model."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.layers import SHADES, Kind, Layer
from cla_tui.core.metrics import Metric, percent
from cla_tui.core.model import BackgroundMetric, Inspection, Model, Resolution
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array, Files
from cla_tui.evolving import parameters
from cla_tui.evolving.algorithms.cellular import PALEST, REMEMBERED, new_population, random_tables, tag_rules
from cla_tui.evolving.diagram import Diagram
from cla_tui.evolving.evaluation.sampling import (
    USUAL_CASES,
    Evaluation,
    best_uniform_rule,
    sample,
    sampling,
    test_cases,
)
from cla_tui.evolving.lesson import lesson
from cla_tui.evolving.notation import Rules, read_rules, table_size
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.task import new_task
from cla_tui.kernels.randomness import Purpose, stream

_STILL_TICKS = 400  # a figure's diagram shows as many whole cases as fit in this


def conditions(params: RingParameters, cases: int) -> str:
    """What figures were measured on."""
    kind = "" if params.problem.lower().endswith(".py") else f"{params.starts} "
    return f"{cases:,} {kind}starts, {params.ticks:,} ticks"


class Ring(Model):
    name = "a ring"
    step_name = "Generation"
    titles = ("Space-time diagram", "Rules", "Cell fitness", "Fitness")
    note_lines = 2
    parameters = RingParameters
    metrics = (
        Metric("fitness", "The mean over cells of their fitness."),
        Metric("best", "The highest fitness so far."),
    )
    state_names = ("rules", "offspring", "points", "champion", "record", "tags", "shades", "painted")
    is_ring = True

    def __init__(self, params: RingParameters, files: Files) -> None:
        super().__init__(params, files)
        self.task = new_task(params, files)
        if given := parameters.given_rules(params, files):
            tables = given.tables()
        else:
            tables = random_tables(stream(params.seed, Purpose.FIRST_RULES), params.cells, table_size(params.radius))
        self._ring = new_population(tables, params.cases, self.task.points_a_cell, params.mutation, params.seed)
        self.rules, self.offspring, self.points, self.champion, self.record, self.tags, self.shades = self._ring[:7]
        self.painted = np.zeros(params.cells, bool)  # since the last generation

    @classmethod
    def resolve(cls, params: RingParameters, files: Files) -> Resolution:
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
    def extent(cls, params: RingParameters) -> tuple[int, int | None]:
        return params.cells, None

    @classmethod
    def lesson(cls, params: RingParameters) -> str:
        return lesson(params)

    def _advance(self, rows: Array) -> int:
        done = self.task.evolve(self._ring._replace(mutation=float(self.params.mutation)), self.step, rows)
        self.painted.fill(False)
        return done

    @property
    def kept_generation(self) -> int:
        return int(self.record[1]) if self.params.keep == "best" else self.step

    def result(self) -> Array:
        return self.champion if self.params.keep == "best" and self.step else self.rules

    def result_rules(self) -> Rules:
        return Rules.from_tables(self.result())

    def testing(self, cases: int | None, jobs: int | None, progress: Progress) -> Iterator[Evaluation]:
        """The result's figures so far, on cases that played no part in choosing it."""
        cases, key = test_cases(cases), stream(self.params.seed, Purpose.TESTING)
        for evaluation in sampling(self.task, self.result(), key, cases, self.task.threads(jobs)):
            progress(evaluation.cases / cases)
            yield evaluation

    def answer(self) -> str:
        return f"{self.result_rules()}\n"

    @property
    def _shows_result(self) -> bool:
        return self.step >= self.params.steps and not self.painted.any()

    def _shown(self) -> Array:
        return self.result() if self._shows_result else self.rules

    def brushes(self) -> tuple[str, ...]:
        return ()

    def paint(self, x: int, y: int, size: int, brush: str) -> None:
        cells, radius, written = self.params.cells, self.params.radius, read_rules(brush)
        if written.cells or written.radius not in (None, radius):
            raise InputError(f"Cannot paint {quoted(brush)}: use one rule of radius {radius}.")
        if not 0 <= x < cells:
            raise InputError(f"The ring has no cell {x}: use 0 to {cells - 1}.")
        table, under = written.on(1, radius).tables(), np.arange(x - size // 2, x + size // 2 + 1) % cells
        self.rules[:] = self._shown()  # what the user sees is what gets painted
        self.rules[under] = self.offspring[under] = table
        self.painted[under] = True
        tag_rules(self.rules, self.tags[self.step % REMEMBERED])

    @cached_property
    def diagram(self) -> Diagram:
        diagram = Diagram(self.task, self.params.seed)
        diagram.tick(self._shown())
        return diagram

    def tick(self) -> bool:
        self.diagram.tick(self._shown())
        return True

    def try_start(self, text: str) -> None:
        self.diagram.try_start(self._shown(), text, self.step)

    def _still_diagram(self) -> Diagram:
        diagram = Diagram(self.task, self.params.seed)
        for _ in range(min(max(_STILL_TICKS // 4 // self.params.ticks, 1), 3)):
            diagram.finish_case(self._shown())
        return diagram

    def layers(self, still: bool = False) -> list[Layer]:
        end = self.step + 1
        first = max(end - REMEMBERED, 0)
        tags, counts = np.unique(self.tags[self.step % REMEMBERED], return_counts=True)
        commonest = [int(tag) for tag in tags[np.argsort(-counts, kind="stable")[:4]]]
        rules: Any = tuple(((tag,), str(tag)) for tag in commonest)
        if self.params.radius > 1:
            rules = ((tuple(commonest), "a color a rule"),)
        scale = ((0,), f"≤{PALEST:.0%}"), ((3, 6, 9, SHADES - 1), "100%")
        return [
            (self._still_diagram() if still else self.diagram).layer(),
            Layer.scrolling(Kind.RULES, self.tags, first, end, rules),
            Layer.scrolling(Kind.AMOUNT, self.shades, max(first, 1), end, scale),
        ]

    def inspect(self, x: int, y: int, before: Callable[[], Self]) -> Inspection:
        radius, cells = self.params.radius, self.params.cells
        pair = Rules.from_tables(np.stack([self.rules[x], self.offspring[x]]))
        bits, lines = "".join(map(str, self.rules[x])), []
        if self.painted[x]:
            lines.append("Painted. The next generation scores it.")
        elif self.step:
            fitness = self.points[np.arange(x - radius, x + radius + 1) % cells] / self._ring.most_points
            left, right = (" ".join(map(percent, side)) for side in (fitness[:radius], fitness[radius + 1 :]))
            fitter = int((fitness > fitness[radius]).sum())
            fate = ("kept its rule", "copied that one's rule", "crossed two rules")[min(fitter, 2)]
            lines.append(f"Fitness {percent(fitness[radius])}, left {left}, right {right}")
            lines += [f"{fitter or 'None'} fitter, so it {fate}", f"Next generation: rule {pair.name(pair[1])}"]
        if radius == 1:
            lines[:0] = (" ".join(f"{n:03b}→{bits[n]}" for n in range(top, top - 4, -1)) for top in (7, 3))
        else:
            lines.append("From all 0s: " + " ".join(bits[at : at + 8] for at in range(0, len(bits), 8)))
        return Inspection(f"Cell {x}: rule {pair.name(pair[0])}", tuple(lines))

    def notes(self) -> list[str]:
        notes = [f"Rules: {Rules.from_tables(self._shown()[:600]).short()}"]
        if "diagram" in self.__dict__ and self.diagram.own_verdict:
            notes.insert(0, self.diagram.own_verdict)
        return notes

    def asides(self) -> dict[str, BackgroundMetric]:
        task, params, tables = self.task, self.params, self._shown().copy()
        setting = params.problem, params.cells, params.ticks, params.starts
        label = "Painted" if self.painted.any() else f"Kept gen. {self.kept_generation:,}" if self.step else "Tested"

        def baseline(progress: Progress) -> tuple[str, float]:
            rule, precision = best_uniform_rule(task, progress)
            return f"rule {rule}", precision

        def result(progress: Progress) -> tuple[str, float]:
            test = sample(task, tables, stream(params.seed, Purpose.TESTING), USUAL_CASES, progress)
            figures = f"precision {percent(test.precision)}, solved {percent(test.solved)}"
            return f"{label}: {figures} ({conditions(params, test.cases)})", test.precision

        # Not before the first generation, which on a cold cache would wait while this compiles.
        asides = {"baseline": BackgroundMetric(setting, baseline)} if params.radius == 1 and self.step else {}
        if self.step >= params.steps:
            asides["result"] = BackgroundMetric((*setting, params.seed, label, tables.tobytes()), result)
        return asides
