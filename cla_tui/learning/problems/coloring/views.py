"""What coloring shows: a lattice, or a graph."""

from dataclasses import replace

from cla_tui.core.lessons import read_lesson
from cla_tui.core.panels import EDGE, FAILED, Content, Key, Network
from cla_tui.core.types import Array
from cla_tui.core.view import Panel
from cla_tui.learning.graph_view import GraphView
from cla_tui.learning.problems.coloring.model import Coloring
from cla_tui.learning.problems.coloring.parameters import ColoringParameters
from cla_tui.learning.view import GridView, picture


class ColoringView(GridView[Coloring, ColoringParameters]):
    chart_title = "Conflicts"
    verdicts = ("fine", "clash")
    whole_picture_matters = True
    brush_size = 1

    @classmethod
    def panels(cls, params: ColoringParameters) -> tuple[Panel, ...]:
        return picture(params, "actions", "Colors", "The color that each cell chose."), *super().panels(params)[1:]

    @classmethod
    def charted(cls, params: ColoringParameters) -> tuple[str, ...]:
        return ("conflicts",)

    @classmethod
    def judging(cls, params: ColoringParameters) -> str:
        rates = [read_lesson("cla_tui.learning", "coloring_rates")] * (params.scheme == "linear")
        return "\n".join([read_lesson("cla_tui.learning", "coloring"), *rates])

    @classmethod
    def criterion(cls, params: ColoringParameters) -> str:
        return "Rewarded if no neighbor matches."

    def reason(self, cell: int, before: Coloring) -> str:
        return f"Clashes with {self.model.neighbor_counts(cell)[self.model.actions[cell]]} of them"


class GraphColoringView(GraphView[Coloring, ColoringParameters], ColoringView):
    def marked(self, edges: Array, actions: Array) -> Array:
        return actions[edges[:, 0]] == actions[edges[:, 1]]

    def content(self, panel: str) -> Content | None:
        content = super().content(panel)
        if panel == "graph" and isinstance(content, Network):
            return replace(content, legend=(*content.legend, Key((EDGE,), "edge"), Key((FAILED,), "clash")))
        return content
