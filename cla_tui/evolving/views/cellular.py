"""Cellular programming on a ring or a torus: the rules at work, beside their fitness."""

from functools import partial

import numpy as np

from cla_tui.core.panels import LEVELS, RARE, Content, Key, Kind, Layer, Legend, Ramp
from cla_tui.core.types import Array
from cla_tui.core.view import Form, Panel, Reference
from cla_tui.evolving.algorithms.cellular import PALEST, REMEMBERED, SHADES
from cla_tui.evolving.cellular_ring import CellularRing
from cla_tui.evolving.evaluation.sampling import best_uniform_rule
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.views.automaton import BY_ONES, RULE_TABLE
from cla_tui.evolving.views.playback import PlaybackView, diagram_panel
from cla_tui.evolving.views.rule_colors import tags_of
from cla_tui.evolving.views.selection import cell_fate, result_notes
from cla_tui.evolving.views.torus import TorusView, map_panels

_RECENT = 48  # generations whose rules compete for a color


def _compared_on_ring(own: str, around: list[str]) -> list[str]:
    radius = len(around) // 2
    return [f"Fitness {own}, left {' '.join(around[:radius])}, right {' '.join(around[radius:])}"]


def _compared_on_torus(own: str, around: list[str]) -> list[str]:
    return [f"Fitness {own}, and around it:", " ".join(map(" ".join, zip("NWES", around, strict=True)))]


class CellularView(PlaybackView[CellularRing]):
    is_playback = False
    hidden_parameters = ()
    lessons = "cellular", *PlaybackView.lessons

    @classmethod
    def panels(cls, params: RingParameters) -> tuple[Panel, ...]:
        return (
            diagram_panel(params),
            Panel("rules", "Rules", "", Form.HISTORY, params.cells),
            Panel("fitness", "Cell fitness", "", Form.HISTORY, params.cells),
            RULE_TABLE,
            BY_ONES,
        )

    @classmethod
    def charted(cls, params: RingParameters) -> tuple[str, ...]:
        return "fitness", "best"

    def recent_tags(self) -> Array:
        step = self.model.step
        return self.model.population.tags[np.arange(max(step - _RECENT, 0), step + 1) % REMEMBERED]

    def _history(self, kind: Kind, log: Array, codes: Array, earliest: int, legend: Legend) -> Layer:
        end = self.model.step + 1
        first = max(end - REMEMBERED, earliest)

        def read(rows: Array, columns: Array) -> Array:
            return codes.take(log[(first + rows[:, None]) % REMEMBERED, columns], mode="clip")

        return Layer(kind, end - first, log.shape[1], read, legend, first_step=first)

    def content(self, panel: str) -> Content | None:
        population = self.model.population
        if panel == "rules":
            self.colors.update(tags_of(self.model.shown()), self.recent_tags())
            legend = Key((RARE,), "rare"), Key((), "a row a generation")
            return self._history(Kind.ACTIONS, population.tags, self.colors.of_tag, 0, legend)
        if panel == "fitness":
            levels = np.linspace(0, LEVELS - 1, SHADES).round().astype(int)
            ramp = Ramp(f"≤{PALEST:.0%}", tuple(levels.tolist()), "100%")
            return self._history(Kind.AMOUNT, population.shades, levels, 1, (ramp,))
        return super().content(panel)

    def references(self) -> list[Reference]:
        # Not before the first generation, which on a cold cache would wait while this compiles.
        if self.model.params.radius > 1 or not self.model.step:
            return []
        best = self.later("baseline", self.setting(), partial(best_uniform_rule, self.model.task))
        return [Reference(f"{best[0]} alone", best[1])] if best else []

    def notes(self) -> list[str]:
        return result_notes(self.model, self.test_note)

    def fate(self, cell: int) -> list[str]:
        return cell_fate(self.model, cell, _compared_on_ring)


class CellularTorusView(TorusView[CellularRing]):
    is_playback = False
    hidden_parameters = ()
    lessons = "torus_evolution", "torus"

    @classmethod
    def panels(cls, params: RingParameters) -> tuple[Panel, ...]:
        return *map_panels(params, states="States", rules="Rules", fitness="Cell fitness", start="Start"), RULE_TABLE

    @classmethod
    def charted(cls, params: RingParameters) -> tuple[str, ...]:
        return "fitness", "best"

    def content(self, panel: str) -> Content | None:
        if panel != "fitness":
            return super().content(panel)
        fitness = self.model.population.points / self.model.population.most_points
        levels = np.rint(np.maximum(fitness - PALEST, 0) / (1 - PALEST) * (LEVELS - 1)).astype(int)
        return self.map_layer(Kind.AMOUNT, levels, (Ramp(f"≤{PALEST:.0%}", tuple(range(0, LEVELS, 3)), "100%"),))

    def remark(self, panel: str) -> str:
        ring = self.model
        if panel in ("rules", "fitness") and ring.step >= ring.params.steps and ring.kept_step() != ring.step:
            return f"gen {ring.kept_step() if panel == 'rules' else ring.step:,}"
        return super().remark(panel)

    def notes(self) -> list[str]:
        return result_notes(self.model, self.test_note)

    def fate(self, cell: int) -> list[str]:
        return cell_fate(self.model, cell, _compared_on_torus)
