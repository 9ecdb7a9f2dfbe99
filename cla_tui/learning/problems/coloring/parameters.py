"""Coloring's parameters, and what follows from a graph or a map."""

from collections.abc import Set
from dataclasses import dataclass, replace

import numpy as np

from cla_tui.core.model import Resolution
from cla_tui.core.parameters import Choice, Whole, parameter, steps_parameter
from cla_tui.core.types import Files
from cla_tui.learning.formats.graphs import read_graph
from cla_tui.learning.graph_parameter import graph_parameter, graph_resolution
from cla_tui.learning.grid import MAX_PROBABILITIES
from cla_tui.learning.parameters import SchemeParameters, alpha_parameter, neighborhood_parameter, with_scheme
from cla_tui.learning.topologies.graph import Graph

MAX_COLORS = 250
_REGIONS = Whole(0, 2000, (0, 8, 16, 24, 32, 48, 64, 96, 128, 256, 512))
# Epochs times a graph's size: a few seconds to search for the fewest colors, and longer for a count that was asked for.
_EFFORTS = {"fewest": 4 * 10**8, "given": 2 * 10**10}


@dataclass(frozen=True)
class ColoringParameters(SchemeParameters):
    steps: int = steps_parameter(2_000_000)
    alpha: float = alpha_parameter(1.0)
    neighborhood: str = neighborhood_parameter()
    actions: int = parameter(6, Whole(2, MAX_COLORS), "How many colors there are.")
    target: str = parameter("given", Choice("given", "fewest"), "Keep the given colors, or drop one at each success.")
    graph: str = graph_parameter()
    regions: int = parameter(0, _REGIONS, "Above 0, a generated map with so many regions is colored.")

    @property
    def has_map(self) -> bool:
        return bool(self.regions) and not self.graph

    @property
    def takes_turns(self) -> bool:
        """Whether pursuit has its own loop, for graphs."""
        return self.scheme == "pursuit" and bool(self.graph or self.regions)


def _ample_colors(graph: Graph) -> int:
    """The bound of Welsh and Powell, which needs only the degrees, within the limits."""
    falling = -np.sort(-graph.degrees)[:MAX_COLORS]
    bound = int(np.minimum(falling + 1, np.arange(1, len(falling) + 1)).max())
    places = graph.nodes + graph.nodes // 100  # rows of nodes have spare ones
    return max(min(bound, MAX_PROBABILITIES // places), 2)


def _affordable_steps(graph: Graph, target: str) -> int:
    """A round number. An epoch costs more on a larger graph, since more nodes clash."""
    affordable = _EFFORTS[target] // (graph.nodes + len(graph.edges) // 200)
    return min(max(round(affordable, 1 - len(str(affordable))), 1000), 10**7)


def resolution(params: ColoringParameters, files: Files, given: Set[str]) -> Resolution:
    found = Resolution(unused=("neighborhood",), cause="regions") if params.regions else Resolution()
    if params.graph:
        found = graph_resolution(params.graph, files, "regions")
    if (params.graph or params.regions) and not given & {"scheme", "alpha", "beta"}:  # those rates mean linear
        found.defaults["scheme"] = "pursuit"
        params = replace(params, scheme="pursuit")
    if not params.takes_turns:
        if params.scheme != "linear":  # or cells that clash would switch in step forever
            found.defaults["activity"] = 0.5
        found = with_scheme(found, params, given)
        cause = found.cause
        if "target" in given:
            cause = f"scheme = {params.scheme}" if params.graph or params.regions else "no graph"
        return replace(found, unused=(*found.unused, "target", *{"regions"} - given), cause=cause)
    if params.graph:
        graph = read_graph(files["graph"], params.graph)
        target = params.target if given & {"target", "actions"} else "fewest"
        found.defaults.update(target=target, actions=_ample_colors(graph), steps=_affordable_steps(graph, target))
    cause = f"{found.cause} with scheme = pursuit" if given & {"alpha", "beta", "depth"} else found.cause
    return replace(found, unused=(*found.unused, "alpha", "beta", "depth"), cause=cause)
