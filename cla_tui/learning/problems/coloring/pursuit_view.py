"""What there is to see of nodes that take turns."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.panels import BLANK, Key, Kind, Layer
from cla_tui.core.types import Array
from cla_tui.core.view import Inspection, Panel
from cla_tui.learning.problems.coloring.model import Coloring
from cla_tui.learning.problems.coloring.parameters import ColoringParameters
from cla_tui.learning.problems.coloring.pursuit import GraphPursuit
from cla_tui.learning.problems.coloring.turns import BANNED, FEWEST, SLACK
from cla_tui.learning.problems.coloring.views import GraphColoringView
from cla_tui.learning.topologies.padded_layout import NOBODY
from cla_tui.learning.view import counted, picture

_COSTS_SHOWN = 5


class PursuitView(GraphColoringView):
    model: GraphPursuit
    phases = ()

    @classmethod
    def panels(cls, params: ColoringParameters) -> tuple[Panel, ...]:
        graph = picture(params, "graph", "Colors", "The color that each node shows.")
        if params.target == "fewest":
            second = picture(params, "best", "Best so far", "No edge clashes in this one.")
        else:
            second = picture(params, "turns", "Turns", "A node holds its color, or waits to take one.")
        return cls.as_networks(params, graph, second)

    @classmethod
    def charted(cls, params: ColoringParameters) -> tuple[str, ...]:
        return ("conflicts", "colors_left") if params.target == "fewest" else ("conflicts",)

    @classmethod
    def lesson(cls, params: ColoringParameters) -> str:
        names = ["coloring", "coloring_turns", *["coloring_fewest"] * (params.target == "fewest")]
        lessons = (read_lesson("cla_tui.learning", name, activity=params.activity) for name in names)
        return "\n".join([f"## On the screen\n\n{cls.screen(params)}\n", *lessons])

    @classmethod
    def method_label(cls, params: ColoringParameters) -> str:
        return "pursuit"

    def _by_node(self, kind: Kind, values: Array, *legend: Key) -> Layer:
        return self.layer(kind, lambda cells: values.take(cells, mode="clip"), legend)

    def actions(self) -> Layer:
        return replace(super().actions(), legend=(_colors_key(np.arange(self.model.color_count)),))

    def pictures(self) -> dict[str, Callable[[], Layer]]:
        return {"actions": self.actions, "best": self.best, "turns": self.turns}

    def best(self) -> Layer:
        best = self.model.nodes.best
        if self.model.nodes.counts[FEWEST] == NOBODY:
            return self._by_node(Kind.ACTIONS, np.array([BLANK]))
        return self._by_node(Kind.ACTIONS, best, _colors_key(np.flatnonzero(np.bincount(best))))

    def turns(self) -> Layer:
        return self._by_node(Kind.SCORE, self.model.nodes.holds, Key((1,), "holds"), Key((0,), "waits"))

    def _next_turn(self, node: int) -> list[str]:
        model, names = self.model, self.model.action_names()
        own, costs = model.actions[node], model.next_costs(np.array(node))
        if model.nodes.holds[node]:
            held = f"Its weight is {model.nodes.weights[node]}. It stays until a neighbor takes {names[own]} from it."
            return [*["Whoever shares its color is waiting to move."] * bool(model.nodes.clashes[node]), held]
        if not costs.min():
            return [f"{names[costs.argmin()]} is the first color that no neighbor holds, so it takes that on its turn."]
        cheapest = [color for color in costs.argsort(kind="stable")[:_COSTS_SHOWN] if costs[color] != BANNED]
        listed = ", ".join(f"{names[color]} {costs[color]}" for color in cheapest)
        least, weight = costs.min(), int(model.next_weights(np.array(node)))
        verdict = f"{least} ≤ its weight {weight} + {SLACK}, so it moves on its turn."
        if least > weight + SLACK:
            verdict = f"{least} > its weight {weight} + {SLACK}, so it moves only with chance {model.next_daring():g}."
        return [f"Least costs: {listed}{f'; {names[own]} is banned' * bool(costs[own] == BANNED)}", verdict]

    def inspect(self, x: int, y: int, before: Callable[[], Coloring]) -> Inspection:
        """Nodes move in mid-epoch, so this looks ahead from what a node sees now."""
        model, node = self.model, self.model.layout.index(x, y)
        if model.absent[node]:
            return super().inspect(x, y, before)
        title, names, lines = model.topology.cell_name(node), model.action_names(), ["It has not chosen yet."]
        if (color := model.actions[node]) != NOBODY:
            title += f" {'holds' if model.nodes.holds[node] else 'waits, and shows'} {names[color]}"
            neighbors = f"Neighbors: {counted(names, model.actions[model.neighbors(node)])}"
            clashes = model.nodes.clashes[node]
            verdict = f"It clashes with {clashes:,} of its neighbors." if clashes else "No neighbor shows that color."
            lines = [verdict, *self._next_turn(node), neighbors]
        related = tuple(map(model.layout.position, self.related(node)))
        return Inspection(title + " (painted)" * bool(model.is_painted(node)), tuple(lines), related=related, node=node)


def _colors_key(colors: Array) -> Key:
    return Key(tuple(colors.tolist()), f"{len(colors)} color{'s' * (len(colors) > 1)}")
