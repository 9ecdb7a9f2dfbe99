"""A ring's rules at work: cases as space-time diagrams, and how well the rules do."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar, TypeVar

import numpy as np

from cla_tui.core.abilities import Evaluation
from cla_tui.core.errors import InputError
from cla_tui.core.lessons import read_lesson
from cla_tui.core.metrics import percent
from cla_tui.core.panels import Case, Content, Diagram, Key, Kind, Layer, Plot
from cla_tui.core.types import Array
from cla_tui.core.view import Form, Inspection, Later, Panel, View, at_once
from cla_tui.evolving.evaluation.sampling import USUAL_CASES, sample
from cla_tui.evolving.notation import Rules, read_rules, table_size
from cla_tui.evolving.parameters import RingParameters, task_class
from cla_tui.evolving.particles import ParticleFilter
from cla_tui.evolving.ring import Ring
from cla_tui.evolving.views.player import CasePlayer
from cla_tui.evolving.views.rule_colors import RuleColors, nickname, tags_of
from cla_tui.kernels.randomness import Purpose, stream

R = TypeVar("R", bound=Ring)

RULE_TABLE = Panel("census", "Rules now", "", Form.SUMMARY)
BY_ONES = Panel("ones", "Solved, by ones", "", Form.SUMMARY)
_STATES = Key((0,), "0"), Key((1,), "1"), Key((), "time runs down")
_PARTICLES = (
    Key((0, 1), "regular domains"),
    Key((2, 3), "particles"),
    Key((), "the borders between domains, which carry signals"),
)


def diagram_panel(params: RingParameters) -> Panel:
    return Panel("diagram", "Space-time", "", Form.DIAGRAM, params.cells)


class PlaybackView(View[R, RingParameters]):
    chart_title = "Fitness"
    stops_at_steps = True
    is_playback: ClassVar[bool] = True
    hidden_parameters: ClassVar[tuple[str, ...]] = ("steps", "cases", "mutation", "keep", "method")

    def __init__(self, model: R, later: Later = at_once) -> None:
        super().__init__(model, later)
        self.colors = RuleColors()
        self._player = CasePlayer(model.task, model.params.seed, lambda: self.model.shown())
        self._filtered: dict[Case, Case] | None = None  # None while particles are not shown

    @classmethod
    def panels(cls, params: RingParameters) -> tuple[Panel, ...]:
        try:
            is_uniform = read_rules(params.rules).cells is None
        except InputError:  # they are random, or in a file
            is_uniform = False
        return diagram_panel(params), *([] if is_uniform else [RULE_TABLE]), BY_ONES

    @classmethod
    def charted(cls, params: RingParameters) -> tuple[str, ...]:
        return ()

    @classmethod
    def lesson(cls, params: RingParameters) -> str:
        values = {"params": params, "bits": table_size(params.radius), "task": task_class(params).lesson(params)}
        return "\n".join(read_lesson("cla_tui.evolving", name, **values) for name in cls.lesson_names())

    @classmethod
    def lesson_names(cls) -> tuple[str, ...]:
        return "ring", "particles"

    @classmethod
    def size_label(cls, params: RingParameters) -> str:
        return f"{params.cells} cells"

    def tick(self) -> None:
        self._player.advance()

    def next_case(self) -> None:
        self._player.finish_case()

    def position(self) -> str:
        return f"Case {self._player.number}, tick {self._player.tick} of {self.model.params.ticks}"

    @classmethod
    def start_question(cls, params: RingParameters) -> str:
        return f"Type or paste {params.cells} bits, or a density such as 0.4 or 40%."

    def try_start(self, text: str) -> None:
        self._player.try_start(text)

    def toggle_particles(self) -> str:
        if self._filtered is None and not ParticleFilter(self.model.shown()).has_domains:
            return "These rules form no regular domains, so they have no particles to show."
        self._filtered = {} if self._filtered is None else None
        return ""

    def recent_tags(self) -> Array:
        return np.empty(0, np.uint8)

    def content(self, panel: str) -> Content | None:
        tables = self.model.shown()
        if panel == "ones":
            work = partial(self.model.task.solved_by_ones, tables.copy())
            shares = self.later("ones", (*self.setting(), tables.tobytes()), work, keep_stale=True)
            return None if shares is None else Plot(np.arange(len(shares)), shares, "ones at the start")
        tags = tags_of(tables)
        self.colors.update(tags, self.recent_tags())
        return (
            self.colors.table(tables)
            if panel == "census"
            else self._diagram(None if self.is_playback and (tables == tables[0]).all() else self.colors.of_tag[tags])
        )

    def _diagram(self, strip: Array | None) -> Diagram:
        if (known := self._filtered) is None:
            return Diagram(Kind.STATES, tuple(case for case, _ in self._player.cases), _STATES, strip)
        self._filtered = {
            case: known.get(case) or replace(case, rows=ParticleFilter(tables).codes(case.rows))
            for case, tables in self._player.cases
        }
        return Diagram(Kind.PARTICLES, tuple(self._filtered.values()), _PARTICLES, strip)

    def setting(self) -> tuple[object, ...]:
        """What an automaton's figures depend on."""
        params = self.model.params
        return params.problem, params.cells, params.ticks, params.starts

    def test(self) -> Evaluation | None:
        tables, key = self.model.shown().copy(), stream(self.model.params.seed, Purpose.TESTING)
        return self.later(
            "test", (*self.setting(), key, tables.tobytes()), partial(sample, self.model.task, tables, key, USUAL_CASES)
        )

    def test_note(self, label: str) -> str:
        if not (test := self.test()):
            return "Testing on fresh cases..."
        figures = f"precision {percent(test.precision)}, solved {percent(test.solved)}"
        return f"{label}: {figures} ({self.model.conditions(test.cases)})"

    def notes(self) -> list[str]:
        return [self.test_note("Tested")]

    def fate(self, cell: int) -> list[str]:
        return []

    def inspect(self, x: int, y: int, before: Callable[[], R]) -> Inspection:
        tables, radius = self.model.shown(), self.model.params.radius
        rule, bits = Rules.from_tables(tables[x : x + 1]), "".join(map(str, tables[x]))
        title = f"Cell {x}: rule {rule}"
        if radius == 1:
            title += f", {name}" if (name := nickname(rule[0])) else ""
            lines = [
                *(" ".join(f"{n:03b}→{bits[n]}" for n in range(top, top - 4, -1)) for top in (7, 3)),
                *self.fate(x),
            ]
        else:
            lines = [*self.fate(x), "From all 0s: " + " ".join(bits[at : at + 8] for at in range(0, len(bits), 8))]
        around = tags_of(tables.take(np.arange(x - radius, x + radius + 1), axis=0, mode="wrap"))
        return Inspection(title, tuple(lines), Layer.of(Kind.ACTIONS, self.colors.of_tag[around][None]))
