"""A generated map, beside its graph."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.panels import BLANK, EDGE, FAILED, Bars, Content, Key, Kind, Layer, Network
from cla_tui.core.types import Array
from cla_tui.core.view import Inspection, Panel
from cla_tui.learning.problems.coloring.model import Coloring, map_of
from cla_tui.learning.problems.coloring.parameters import ColoringParameters
from cla_tui.learning.problems.coloring.pursuit_view import PursuitView
from cla_tui.learning.problems.coloring.views import GraphColoringView
from cla_tui.learning.view import picture

_REGION_PIXELS = 32  # with fewer, the graph beside the map is too dense to draw


class MapView(GraphColoringView):
    """Users point at the map's pixels, and the model knows its nodes by rows and columns of its own."""

    @classmethod
    def panels(cls, params: ColoringParameters) -> tuple[Panel, ...]:
        graph = picture(params, "graph", "The same map, as a graph", "A node a region, and an edge a border.")
        regions = picture(params, "map", "Map", "Regions that share a border must differ.")
        return regions, *cls.as_networks(params, graph)

    @classmethod
    def screen(cls, params: ColoringParameters) -> str:
        return read_lesson("cla_tui.learning", "coloring_map")

    @classmethod
    def size_label(cls, params: ColoringParameters) -> str:
        return f"{params.regions:,} region{'s' * (params.regions > 1)}"

    @classmethod
    def resized(cls, params: ColoringParameters, width: int, height: int) -> dict[str, int]:
        legible = width * height // _REGION_PIXELS
        return {"width": width, "height": height} | ({"regions": legible} if legible < params.regions else {})

    def node_places(self) -> Array:
        return map_of(self.model.params).centers

    def remark(self, panel: str) -> str:
        return ""

    def regions(self) -> Layer:
        owners = map_of(self.model.params).owners
        colors = self.model.shown_actions(np.arange(self.graph.nodes))[owners]
        clashes = np.zeros(owners.shape, bool)
        clashes[:, 1:] = (owners[:, 1:] != owners[:, :-1]) & (colors[:, 1:] == colors[:, :-1])
        clashes[1:] |= (owners[1:] != owners[:-1]) & (colors[1:] == colors[:-1])
        codes = np.where(clashes, np.where(colors == BLANK, EDGE, FAILED), colors)
        return Layer.of(Kind.ACTIONS, codes, (*self.actions().legend, Key((FAILED,), "a border that clashes")))

    def content(self, panel: str) -> Content | None:
        if panel == "map":
            return self.regions()
        network = super().content(panel)
        assert isinstance(network, Network)
        return replace(network, addresses=map_of(self.model.params).sites, legend=network.legend[-2:])

    def _position(self, x: int, y: int) -> tuple[int, int]:
        return self.model.layout.position(map_of(self.model.params).owners[y, x])

    def chances(self, x: int, y: int) -> Bars | None:
        return super().chances(*self._position(x, y))

    def inspect(self, x: int, y: int, before: Callable[[], Coloring]) -> Inspection:
        inspection, region_map = super().inspect(*self._position(x, y), before), map_of(self.model.params)
        related = tuple((x, y) for x, y in region_map.sites[self.related(region_map.owners[y, x])].tolist())
        return replace(inspection, title=inspection.title.replace("Node", "Region"), related=related)


class MapPursuitView(MapView, PursuitView):
    pass
