"""A torus, as maps: its states playing out, and its rules."""

from collections.abc import Callable
from typing import ClassVar

from cla_tui.core.panels import RARE, Content, Key, Kind, Layer, Legend
from cla_tui.core.types import Array
from cla_tui.core.view import Form, Inspection, Later, Panel, at_once
from cla_tui.evolving.notation import Rules
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.views.automaton import BY_ONES, RULE_TABLE, AutomatonView, R, has_one_rule
from cla_tui.evolving.views.torus_colors import TorusColors
from cla_tui.evolving.views.torus_player import TorusPlayer

_STATES = Key((0,), "0"), Key((1,), "1")


def map_panels(params: RingParameters, **titles: str) -> tuple[Panel, ...]:
    return tuple(Panel(name, title, "", Form.PICTURE, params.cells, params.rows) for name, title in titles.items())


class TorusView(AutomatonView[R]):
    lessons: ClassVar[tuple[str, ...]] = ("torus",)
    player: TorusPlayer

    def __init__(self, model: R, later: Later = at_once) -> None:
        super().__init__(model, later)
        self._colors = TorusColors()
        self.player = TorusPlayer(model.task, model.params.seed, lambda: (self.model.shown(), self.model.step))

    @classmethod
    def panels(cls, params: RingParameters) -> tuple[Panel, ...]:
        if has_one_rule(params):
            return *map_panels(params, states="States", start="Start"), BY_ONES
        return *map_panels(params, states="States", start="Start", rules="Rules"), RULE_TABLE, BY_ONES

    @classmethod
    def start_question(cls, params: RingParameters) -> str:
        return f"Type or paste {params.cells * params.rows} bits, row by row, or a density such as 0.4 or 40%."

    def frames_a_tick(self) -> int:
        return 4  # or a whole map would blink too fast to follow

    def toggle_particles(self) -> str:
        return "Particles are shown only on a ring."

    def map_layer(self, kind: Kind, codes: Array, legend: Legend) -> Layer:
        return Layer.of(kind, self.model.task.space.shaped(codes), legend)

    def content(self, panel: str) -> Content | None:
        if panel == "states":
            return self.map_layer(Kind.STATES, self.player.frame, (Key((), self.player.question), *_STATES))
        if panel == "start":
            return self.map_layer(Kind.STATES, self.player.start, _STATES)
        if panel == "rules":
            colors = self._colors.of_cells(self.model.shown())
            return self.map_layer(Kind.ACTIONS, colors, (Key((), "a color a rule"), Key((RARE,), "rare")))
        if panel == RULE_TABLE.name:
            return self._colors.table(self.model.shown())
        return self.solved_by_ones()

    def remark(self, panel: str) -> str:
        if panel != "states":
            return ""
        if self.player.verdict:
            return self.player.verdict
        is_outdated = self.player.generation != self.model.step  # a case takes longer than a generation
        return f"gen {self.player.generation:,}, {self.tick_label()}" if is_outdated else self.tick_label()

    def inspect(self, x: int, y: int, before: Callable[[], R]) -> Inspection:
        space, tables = self.model.task.space, self.model.shown()
        cell, frame = y * space.width + x, self.player.frame
        north, west, east, south = frame[space.neighbors()[cell]]
        seen = f"{north}{west}{frame[cell]}{east}{south}"
        lines = f"N, W, self, E, S = {seen} → {tables[cell, int(seen, 2)]}", *self.fate(cell)
        around = self._colors.of_cells(tables)[space.square(x, y, 1)]
        title = f"Cell {x},{y}: rule {Rules.from_tables(tables[cell : cell + 1])}"
        return Inspection(title, lines, Layer.of(Kind.ACTIONS, around))
