"""A genetic algorithm at work: its best rule playing cases, beside the population that it came from."""

from collections.abc import Callable
from functools import partial

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.panels import Content, Kind, Layer
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array
from cla_tui.core.view import Inspection, Later, Panel, Reference, at_once
from cla_tui.evolving.algorithms.genetic import elite_count
from cla_tui.evolving.engine.ticking import BLOCK
from cla_tui.evolving.evaluation.sampling import sample
from cla_tui.evolving.genetic_ring import GeneticRing
from cla_tui.evolving.notation import read_rules
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.task import Task
from cla_tui.evolving.views.automaton import BY_ONES, AutomatonView
from cla_tui.evolving.views.playback import PlaybackView, diagram_panel
from cla_tui.evolving.views.population import (
    entry_line,
    latest_leap,
    population_content,
    population_panels,
    rule_title,
    standing,
)
from cla_tui.evolving.views.torus import TorusView
from cla_tui.kernels.randomness import Purpose, stream

_RECORDS = {"density": ("gkl", "wolz", "coevolution2"), "sync": ("phi-sync",)}  # all of radius 3
_RECORD_UPDATES, _MOST_RECORD_CASES = 3 * 10**10, 500_000
_FLOOR = 0.6
_CHARTED = ("checked",)  # the others change their meaning during a warmup


def _records(task: Task, names: tuple[str, ...], progress: Progress) -> list[Reference]:
    """Measured here, so that they hold for any ring."""
    key, tables = stream(0, Purpose.BASELINE), (read_rules(name).on(task.space).tables() for name in names)
    cases = min(max(_RECORD_UPDATES // (task.cells * task.ticks), BLOCK), _MOST_RECORD_CASES)
    return [
        Reference(name, sample(task, its, key, cases, progress).solved) for name, its in zip(names, tables, strict=True)
    ]


def _lesson(params: RingParameters) -> str:
    return read_lesson("cla_tui.evolving", "genetic", params=params, elite=elite_count(params))


def _notes(view: AutomatonView[GeneticRing]) -> list[str]:
    ring = view.model
    if ring.step >= ring.params.steps:
        return [view.test_note(f"Kept generation {ring.kept_step():,}")]
    return [leap] if (leap := latest_leap(ring)) else []


class GeneticView(PlaybackView[GeneticRing]):
    chart_title = "Solved"
    is_playback = False
    hidden_parameters = ()

    def __init__(self, model: GeneticRing, later: Later = at_once) -> None:
        super().__init__(model, later)
        self.shows_particles, self._leaps = True, len(model.leaps_so_far())

    @classmethod
    def panels(cls, params: RingParameters) -> tuple[Panel, ...]:
        return diagram_panel(params), *population_panels(params), BY_ONES

    @classmethod
    def charted(cls, params: RingParameters) -> tuple[str, ...]:
        return _CHARTED

    @classmethod
    def lesson(cls, params: RingParameters) -> str:
        return f"{_lesson(params)}\n{super().lesson(params)}"

    def tick(self) -> None:
        """A case keeps its rule, so a leap ends it at once, and the next shows the new strategy."""
        if self._leaps != (leaps := len(self.model.leaps_so_far())):
            self._leaps = leaps
            self.next_case()
        super().tick()

    def toggle_particles(self) -> str:
        """Never refused, since the next rule may have domains."""
        self.shows_particles = not self.shows_particles
        return ""

    def content(self, panel: str) -> Content | None:
        return population_content(self.model, panel) or super().content(panel)

    def strip(self, tables: Array, tags: Array) -> None:
        return None

    def chart_floor(self) -> float:
        """Once a rule is well on its way, the room is needed to tell it from the records."""
        return _FLOOR if self.model.record[0] > _FLOOR else 0

    def references(self) -> list[Reference]:
        # Not before the first generation, which on a cold cache would wait while this compiles.
        ring, names = self.model, _RECORDS.get(self.model.params.problem, ())
        if ring.params.radius < 3 or not ring.step:
            return []
        return self.later("records", self.setting(), partial(_records, ring.task, names)) or []

    def notes(self) -> list[str]:
        return _notes(self)

    def inspect(self, x: int, y: int, before: Callable[[], GeneticRing]) -> Inspection:
        ring, radius = self.model, self.model.params.radius
        seen = self.player.cases[-1][0].rows[-1].take(np.arange(x - radius, x + radius + 1), mode="wrap")
        lines = f"Cell {x} {entry_line(ring, seen)}", *standing(ring)
        return Inspection(rule_title(ring), lines, Layer.of(Kind.STATES, seen[None]))


class GeneticTorusView(TorusView[GeneticRing]):
    chart_title = "Solved"
    is_playback = False
    hidden_parameters = ()

    @classmethod
    def panels(cls, params: RingParameters) -> tuple[Panel, ...]:
        return *super().panels(params)[:2], *population_panels(params)

    @classmethod
    def charted(cls, params: RingParameters) -> tuple[str, ...]:
        return _CHARTED

    @classmethod
    def lesson(cls, params: RingParameters) -> str:
        return f"{_lesson(params)}\n{super().lesson(params)}"

    def content(self, panel: str) -> Content | None:
        return population_content(self.model, panel) or super().content(panel)

    def notes(self) -> list[str]:
        return _notes(self)

    def inspect(self, x: int, y: int, before: Callable[[], GeneticRing]) -> Inspection:
        ring = self.model
        around = self.player.frame[ring.task.space.square(x, y, 1)]
        lines = f"Cell {x},{y} {entry_line(ring, around[[0, 1, 1, 1, 2], [1, 0, 1, 2, 1]])}", *standing(ring)
        return Inspection(rule_title(ring), lines, Layer.of(Kind.STATES, around))
