"""Communities: consensus with many actions, on a graph that has groups to find."""

from collections.abc import Set
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from cla_tui.core.errors import InputError
from cla_tui.core.lessons import read_lesson
from cla_tui.core.model import Resolution
from cla_tui.core.panels import Bars, Key, Kind, Layer
from cla_tui.core.parameters import RATE, Whole, one_two_five, parameter
from cla_tui.core.types import Array, Files
from cla_tui.core.view import Panel, Reference
from cla_tui.kernels.randomness import Purpose, shares, stream
from cla_tui.learning.action_grids import MAX_ACTIONS, ActionParameters, actions_parameter
from cla_tui.learning.graph_parameter import graph_resolution
from cla_tui.learning.grid import MAJORITY, REWARDED
from cla_tui.learning.parameters import with_scheme
from cla_tui.learning.problems.plurality import AGREEMENT, MODULARITY, Plurality, PluralityView, modularity
from cla_tui.learning.topologies.graph import Graph, from_edges
from cla_tui.learning.topologies.network import GraphTopology, node_rows

_EDGES_A_NODE = 3
_SETTLED = 0.99  # of the nodes rewarded
_PLAIN_COLORS = 6  # the first of the palette, which are the easiest to tell apart


@dataclass(frozen=True)
class CommunitiesParameters(ActionParameters):
    actions: int = actions_parameter(MAX_ACTIONS)
    nodes: int = parameter(60, Whole(4, 1_000_000, one_two_five(1, 6)), "Nodes in the generated graph.")
    groups: int = parameter(4, Whole(2, 1000), "How many groups are planted in it.")
    mixing: float = parameter(0.05, RATE, "The share of its edges that join two groups.")


def _planted_groups(nodes: int, groups: int) -> Array:
    return np.arange(nodes) * groups // nodes


@lru_cache(maxsize=2)
def planted_graph(nodes: int, groups: int, mixing: float, seed: int) -> Graph:
    """Each node draws a few neighbors: from another group with the chance `mixing`, or else from its own."""
    group = _planted_groups(nodes, groups)
    node = np.repeat(np.arange(nodes), _EDGES_A_NODE)
    first, size = np.searchsorted(group, group[node]), np.bincount(group)[group[node]]
    leaves, pick = shares(stream(seed, Purpose.GRAPH), 2 * len(node)).astype(float).reshape(2, -1)
    inside = first + (node - first + 1 + (pick * (size - 1)).astype(int)) % size
    outside = (first + size + (pick * (nodes - size)).astype(int)) % nodes
    return from_edges(nodes, np.stack([node, np.where(leaves < mixing, outside, inside)], axis=1))


class Communities(Plurality[CommunitiesParameters]):
    name = "communities"
    parameters = CommunitiesParameters
    metrics = (MODULARITY, REWARDED, AGREEMENT, MAJORITY)

    @classmethod
    def resolve(cls, params: CommunitiesParameters, files: Files, given: Set[str]) -> Resolution:
        size = node_rows(params.nodes)
        resolution = Resolution(fixed=size, unused=tuple(size), cause="nodes")
        if params.graph:
            resolution = graph_resolution(params.graph, files, "nodes", "groups", "mixing")
        # Cells that stay unsure for long drift to the action that leads overall, and their groups merge.
        resolution.defaults.update(scheme="pursuit", alpha=1.0, activity=0.5)
        return with_scheme(resolution, params, given)

    @classmethod
    def check(cls, params: CommunitiesParameters, files: Files) -> None:
        super().check(params, files)
        if not params.graph and params.nodes < 2 * params.groups:
            raise InputError(f"nodes = {params.nodes} is too few for {params.groups} groups: each needs at least 2.")

    @classmethod
    def new_topology(cls, params: CommunitiesParameters, files: Files) -> GraphTopology:
        if params.graph:
            return super().new_topology(params, files)
        return GraphTopology(planted_graph(params.nodes, params.groups, params.mixing, params.seed))

    @cached_property
    def planted_modularity(self) -> float | None:
        if self.params.graph:
            return None
        ends = _planted_groups(self.params.nodes, self.params.groups)[self.topology.graph.edges]
        return float(modularity(2 * np.sum(ends[:, 0] == ends[:, 1]), np.bincount(ends.ravel())))

    def sizes(self) -> Array:
        """The number of nodes on each action."""
        return np.bincount(self.topology.of_cells(self.actions), minlength=self.action_count)[: self.action_count]

    def notes(self) -> list[str]:
        notes = super().notes()
        if self.step:
            notes.append(f"Actions in use: {np.count_nonzero(self.sizes())} of {self.action_count}.")
        if self.latest[self.metrics.index(REWARDED)] < _SETTLED:
            notes.append("Many nodes would still change their action: it may need more epochs.")
        if self.planted_modularity is not None:
            notes.append(f"The {self.params.groups} planted groups have a modularity of {self.planted_modularity:.2f}.")
        return notes

    @classmethod
    def view(cls, params: CommunitiesParameters, step: int) -> "type[CommunitiesView]":
        return CommunitiesView


def _by_color(sizes: Array) -> list[int]:
    """The actions, with the commonest on the plainest colors. Each keeps its color unless another wants it too."""
    plain, order = min(_PLAIN_COLORS, len(sizes)), list(range(len(sizes)))
    free = set(order[:plain])
    for action in sorted(a for a in np.argsort(-sizes, kind="stable")[:plain].tolist() if sizes[a]):
        color = min(free, key=lambda color: (color - action) % plain)
        free.remove(color)
        order[order.index(action)], order[color] = order[color], action
    return order


class CommunitiesView(PluralityView[CommunitiesParameters]):
    chart_title = "Modularity"
    model: Communities

    @classmethod
    def panels(cls, params: CommunitiesParameters) -> tuple[Panel, ...]:
        """The probabilities are left out: they soon look just like the actions."""
        return (replace(super().panels(params)[0], title="Communities", caption="A color for each node's action."),)

    @classmethod
    def charted(cls, params: CommunitiesParameters) -> tuple[str, ...]:
        return ("modularity",)

    @classmethod
    def judging(cls, params: CommunitiesParameters) -> str:
        return read_lesson("cla_tui.learning", "communities", actions=params.actions)

    @classmethod
    def size_label(cls, params: CommunitiesParameters) -> str:
        return super().size_label(params) if params.graph else f"{params.nodes:,} nodes"

    def actions(self) -> Layer:
        sizes = self.model.sizes()
        colors = np.argsort(_by_color(sizes))

        def codes(cells: Array) -> Array:
            actions = self.model.shown_actions(cells)
            return np.where(actions < 0, actions, colors[actions])

        in_use = tuple(sorted(colors[sizes > 0].tolist()))
        return self.layer(Kind.ACTIONS, codes, (Key(in_use, f"{len(in_use)} in use"),) * bool(in_use))

    def chances(self, x: int, y: int) -> Bars | None:
        bars, order = super().chances(x, y), _by_color(self.model.sizes())
        return bars and Bars(tuple(bars.labels[a] for a in order), tuple(bars.shares[a] for a in order))

    def notes(self) -> list[str]:
        return self.model.topology.notes()

    def references(self) -> list[Reference]:
        planted = self.model.planted_modularity
        return [] if planted is None else [Reference("planted groups", planted)]
