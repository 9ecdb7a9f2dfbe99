"""A ring's rules at work: cases as space-time diagrams."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

import numpy as np

from cla_tui.core.panels import Case, Content, Diagram, Key, Kind, Layer
from cla_tui.core.types import Array
from cla_tui.core.view import Form, Inspection, Later, Panel, at_once
from cla_tui.evolving.notation import Rules
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.particles import ParticleFilter
from cla_tui.evolving.views.automaton import BY_ONES, RULE_TABLE, AutomatonView, R, has_one_rule
from cla_tui.evolving.views.player import CasePlayer
from cla_tui.evolving.views.rule_colors import RuleColors, nickname, tags_of

_STATES = Key((0,), "0"), Key((1,), "1"), Key((), "time runs down")
_PARTICLES = (
    Key((0, 1), "regular domains"),
    Key((2, 3), "particles"),
    Key((), "the borders between domains, which carry signals"),
)


def diagram_panel(params: RingParameters) -> Panel:
    return Panel("diagram", "Space-time", "", Form.DIAGRAM, params.cells)


class PlaybackView(AutomatonView[R]):
    lessons: ClassVar[tuple[str, ...]] = ("ring", "particles")
    player: CasePlayer

    def __init__(self, model: R, later: Later = at_once) -> None:
        super().__init__(model, later)
        self.colors = RuleColors()
        self.player = CasePlayer(model.task, model.params.seed, lambda: self.model.shown())
        self.shows_particles = False
        self._filtered: dict[Case, Case] = {}

    @classmethod
    def panels(cls, params: RingParameters) -> tuple[Panel, ...]:
        return diagram_panel(params), *([] if has_one_rule(params) else [RULE_TABLE]), BY_ONES

    @classmethod
    def start_question(cls, params: RingParameters) -> str:
        return f"Type or paste {params.cells} bits, or a density such as 0.4 or 40%."

    def toggle_particles(self) -> str:
        if not self.shows_particles and not ParticleFilter(self.model.shown()).has_domains:
            return "These rules form no regular domains, so they have no particles to show."
        self.shows_particles = not self.shows_particles
        return ""

    def recent_tags(self) -> Array:
        return np.empty(0, np.uint8)

    def content(self, panel: str) -> Content | None:
        if panel == BY_ONES.name:
            return self.solved_by_ones()
        tables = self.model.shown()
        tags = tags_of(tables)
        self.colors.update(tags, self.recent_tags())
        return self.colors.table(tables) if panel == RULE_TABLE.name else self._diagram(self.strip(tables, tags))

    def strip(self, tables: Array, tags: Array) -> Array | None:
        """The colors of the cells' rules, to go with the diagram."""
        return None if self.is_playback and (tables == tables[0]).all() else self.colors.of_tag[tags]

    def _diagram(self, strip: Array | None) -> Diagram:
        if not self.shows_particles:
            return Diagram(Kind.STATES, tuple(case for case, _ in self.player.cases), _STATES, strip)
        self._filtered = {
            case: self._filtered.get(case) or replace(case, rows=ParticleFilter(tables).codes(case.rows))
            for case, tables in self.player.cases
        }
        return Diagram(Kind.PARTICLES, tuple(self._filtered.values()), _PARTICLES, strip)

    def remark(self, panel: str) -> str:
        return self.tick_label() if panel == "diagram" and not self.is_playback else ""

    def inspect(self, x: int, y: int, before: Callable[[], R]) -> Inspection:
        tables, radius = self.model.shown(), self.model.params.radius
        rule, bits = Rules.from_tables(tables[x : x + 1]), "".join(map(str, tables[x]))
        title = f"Cell {x}: rule {rule}"
        if radius == 1:
            title += f", {name}" if (name := nickname(rule[0])) else ""
            entries = [f"{n:03b}→{bits[n]}" for n in reversed(range(8))]
            lines = [" ".join(entries[:4]), " ".join(entries[4:]), *self.fate(x)]
        else:
            lines = [*self.fate(x), "From all 0s: " + " ".join(bits[at : at + 8] for at in range(0, len(bits), 8))]
        around = tags_of(tables.take(np.arange(x - radius, x + radius + 1), axis=0, mode="wrap"))
        return Inspection(title, tuple(lines), Layer.of(Kind.ACTIONS, self.colors.of_tag[around][None]))
