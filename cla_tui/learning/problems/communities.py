"""Communities: consensus with many actions, on a graph that has groups to find."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from cla_tui.core.errors import InputError
from cla_tui.core.lessons import read_lesson
from cla_tui.core.model import Resolution
from cla_tui.core.parameters import RATE, Whole, one_two_five, parameter
from cla_tui.core.types import Array, Files
from cla_tui.core.view import Reference
from cla_tui.kernels.randomness import Purpose, shares, stream
from cla_tui.learning.action_grids import MAX_ACTIONS, ActionParameters, actions_parameter
from cla_tui.learning.graph_parameter import graph_resolution
from cla_tui.learning.grid import MAJORITY, REWARDED
from cla_tui.learning.parameters import with_scheme
from cla_tui.learning.problems.plurality import AGREEMENT, MODULARITY, Plurality, PluralityView, modularity
from cla_tui.learning.topologies.graph import Graph, from_edges
from cla_tui.learning.topologies.network import GraphTopology, node_rows

_EDGES_A_NODE = 3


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

    def notes(self) -> list[str]:
        notes = super().notes()
        if self.step:
            notes.append(f"Actions in use: {np.count_nonzero(np.bincount(self.chosen()))} of {self.action_count}.")
        if self.planted_modularity is not None:
            notes.append(f"The {self.params.groups} planted groups have a modularity of {self.planted_modularity:.2f}.")
        return notes

    @classmethod
    def view(cls, params: CommunitiesParameters, step: int) -> "type[CommunitiesView]":
        return CommunitiesView


class CommunitiesView(PluralityView[CommunitiesParameters]):
    chart_title = "Modularity"
    model: Communities

    @classmethod
    def charted(cls, params: CommunitiesParameters) -> tuple[str, ...]:
        return ("modularity",)

    @classmethod
    def judging(cls, params: CommunitiesParameters) -> str:
        return read_lesson("cla_tui.learning", "communities", actions=params.actions)

    @classmethod
    def size_label(cls, params: CommunitiesParameters) -> str:
        return super().size_label(params) if params.graph else f"{params.nodes:,} nodes"

    def references(self) -> list[Reference]:
        planted = self.model.planted_modularity
        return [] if planted is None else [Reference("planted groups", planted)]
