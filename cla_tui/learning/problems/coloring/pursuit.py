"""The models in which a graph's nodes take turns: with a given number of colors, or with as few as they can."""

from typing import Any

import numpy as np

from cla_tui.core.errors import InputError
from cla_tui.core.metrics import Metric
from cla_tui.core.model import State
from cla_tui.core.panels import BLANK
from cla_tui.core.types import Array, Files
from cla_tui.core.view import View
from cla_tui.kernels.randomness import Purpose, shares, stream, substream
from cla_tui.learning.grid import REWARDED
from cla_tui.learning.problems.coloring import turns
from cla_tui.learning.problems.coloring.model import CONFLICTS, GraphColoring
from cla_tui.learning.problems.coloring.parameters import MAX_COLORS, ColoringParameters
from cla_tui.learning.problems.coloring.turns import BANNED, COLORS, FEWEST, FIRST_WEIGHT, SLACK, WAITING, Nodes
from cla_tui.learning.topologies.padded_layout import NOBODY


class GraphPursuit(GraphColoring):
    def __init__(self, params: ColoringParameters, files: Files) -> None:
        super().__init__(params, files)
        graph, count = self.topology.graph, self.topology.size
        self.nodes = Nodes(
            graph.firsts,
            graph.adjacent,
            colors=self.actions[:count],
            weights=np.full(count, FIRST_WEIGHT, np.int32),
            bans=np.zeros(count, np.uint8),
            queue=graph.by_falling_degree().astype(np.uint32),
            counts=np.array([count, NOBODY, 0, 0, self.action_count]),
            best=np.zeros(count, np.uint8),
            holds=np.zeros(count, np.uint8),
            costs=np.zeros((count, self.action_count), np.int32),
            clashes=np.zeros(count, np.int32),
            displaced=np.empty(count + 1, np.uint32),
            heaviest=(1 << 30) // max(int(graph.degrees.max()), 2),
        )
        self._key = stream(params.seed, Purpose.ACTIONS)

    @property
    def color_count(self) -> int:
        """Those that have not been dropped."""
        return int(self.nodes.counts[COLORS])

    def memory(self) -> State:
        nodes = self.nodes
        arrays = {"weights": nodes.weights, "bans": nodes.bans, "queue": nodes.queue, "counts": nodes.counts}
        return arrays | {"best_colors": nodes.best}

    def restore(self, step: int, state: State, params: ColoringParameters) -> None:
        super().restore(step, state, params)
        self._derive()

    def _derive(self) -> None:
        nodes = self.nodes
        waiting = nodes.queue[: nodes.counts[WAITING]]
        nodes.holds.fill(1)
        nodes.holds[waiting[waiting < len(nodes.holds)]] = 0
        is_colored = (nodes.colors < self.color_count) | ((nodes.colors == NOBODY) & (nodes.holds == 0))
        is_queued = np.count_nonzero(nodes.holds == 0) == nodes.counts[WAITING]
        is_weighed = ((nodes.weights >= FIRST_WEIGHT) & (nodes.weights <= nodes.heaviest)).all()
        if not (is_queued and is_weighed and is_colored.all() and 1 <= self.color_count <= self.action_count):
            raise InputError("The saved run is damaged: its nodes are in no possible state.")  # kernels do not check
        nodes.costs[:] = nodes.clashes[:] = nodes.counts[turns.CONFLICTS : COLORS] = 0
        turns.derive(nodes)

    def make_certain(self, cells: Array, action: int) -> None:
        """Painted nodes take the color, one after another, and displace those that hold it."""
        if action >= self.color_count:
            raise InputError(f"Cannot paint #{action + 1}, which was dropped: use #1 to #{self.color_count}.")
        nodes = self.nodes
        waiting = nodes.queue[: nodes.counts[WAITING]]
        for node in cells:
            around = self.topology.neighbors(node)
            displaced = around[(nodes.colors[around] == action) & (nodes.holds[around] == 1)]
            nodes.colors[node], nodes.holds[node], nodes.holds[displaced] = action, 1, 0
            waiting = np.concatenate([waiting[waiting != node], displaced])
        nodes.queue[: len(waiting)], nodes.counts[WAITING] = waiting, len(waiting)
        self._derive()

    def shown_actions(self, cells: Array) -> Array:
        """Paint is there already."""
        return np.where(self.actions[cells] == NOBODY, np.int16(BLANK), self.actions[cells])

    def _enough_colors(self) -> int:
        return MAX_COLORS

    def _start(self) -> None:
        """Each node that was not painted shows a random color, which it does not hold yet."""
        colors = self.nodes.colors
        drawn = shares(substream(self._key, 1), len(colors)).astype(float) * self.action_count
        colors[colors == NOBODY] = drawn[colors == NOBODY]
        self._derive()

    def _take_epochs(self, count: int) -> Array:
        if count and not self.step:
            self._start()
        nodes, tallies = self.nodes, np.empty((count, 3), np.int64)
        activity, is_used = round(self.params.activity * (1 << turns.ACTIVITY_BITS)), np.empty(NOBODY, np.uint8)
        taken = turns.epochs(nodes, self._key, activity, self._enough_colors(), self.step, is_used, tallies)
        np.equal(nodes.clashes, 0, out=self.rewards[: len(nodes.clashes)])
        conflicts, clashing, colors = tallies[:taken].T
        rewarded = (self.topology.size - clashing) / self.topology.size
        return np.stack([conflicts, rewarded, colors][: len(self.metrics)], axis=1)

    def next_costs(self, cells: Array) -> Array:
        """What each color costs these nodes as things stand. It is BANNED where they may not take it."""
        nodes, colors = self.nodes, np.arange(self.action_count)
        costs, is_own = nodes.costs[cells], colors == nodes.colors[cells][..., None]
        is_banned = is_own & (costs > 0) & (nodes.bans[cells] > 0)[..., None]
        return np.where(is_banned | (colors >= self.color_count), BANNED, costs)

    def next_weights(self, cells: Array) -> Array:
        """Those that these nodes have on their next turn."""
        stage, is_new_round = turns.stage_at(self.step + 1)
        weights = self.nodes.weights[cells]
        if stage == turns.WEIGHING:
            return np.minimum(weights + weights // turns.GROWTH, self.nodes.heaviest)
        return np.full_like(weights, FIRST_WEIGHT) if is_new_round else weights

    def next_daring(self) -> float:
        return 1 / turns.DARING[turns.stage_at(self.step + 1)[0]]

    def probabilities(self, cells: Array) -> Array:
        """Of the color that each shows after the next epoch, if its neighbors stay as they are until its turn."""
        nodes, costs, colors = self.nodes, self.next_costs(cells), np.arange(self.action_count)
        is_own = colors == nodes.colors[cells][..., None]
        least = costs.min(axis=-1, keepdims=True)
        cheapest = np.where(least > 0, costs <= least + SLACK, colors == costs.argmin(axis=-1, keepdims=True))
        moving = np.where(least <= self.next_weights(cells)[..., None] + SLACK, 1, self.next_daring())
        moving = np.where(nodes.holds[cells][..., None], 0, moving * self.params.activity)
        chances = moving * cheapest / cheapest.sum(axis=-1, keepdims=True) + (1 - moving) * is_own
        return np.where(is_own.any(axis=-1, keepdims=True), chances, 1 / self.action_count)

    @classmethod
    def view(cls, params: ColoringParameters, step: int) -> type[View[Any, Any]]:
        from cla_tui.learning.problems.coloring.map_view import MapPursuitView
        from cla_tui.learning.problems.coloring.pursuit_view import PursuitView

        return MapPursuitView if params.has_map else PursuitView


class FewestColors(GraphPursuit):
    """It is solved from its first proper coloring on, and ends when a clique proves that none has fewer colors."""

    metrics = (CONFLICTS, REWARDED, Metric("colors_left", "The colors that have not been dropped.", is_share=False))

    @classmethod
    def swept_findings(cls, params: ColoringParameters) -> tuple[Metric, ...]:
        return (Metric("colors", "The colors in the best proper coloring.", is_share=False),)

    def _enough_colors(self) -> int:
        return self.clique()

    @property
    def fewest(self) -> int:
        return int(self.nodes.counts[FEWEST])

    def is_solved(self) -> bool:
        return self.fewest != NOBODY

    def is_proved(self) -> bool:
        return self.is_solved() and self.fewest <= self.clique()

    @property
    def has_ended(self) -> bool:
        return super().is_solved() and self.is_proved()

    def colors(self) -> Array:
        """Numbered without gaps."""
        return np.unique(self.nodes.best, return_inverse=True)[1]

    def findings(self) -> dict[str, Any]:
        return super().findings() | {"lower_bound": self.clique(), "proved": self.is_proved()}

    def outcome(self) -> str:
        if not self.is_solved():
            return super().outcome()
        colors = f"{self.fewest} color{'s' * (self.fewest > 1)}"
        if self.is_proved():
            return f"{colors}, proved to be the fewest{f': {self.fewest} nodes all touch' * (self.fewest > 1)}."
        going = f" The conflicts are from the try with {self.color_count}." * bool(self.latest[0])
        return f"{colors}, not proved to be the fewest: the largest clique found has {self.clique()} nodes.{going}"
