"""What the problems on a graph show."""

from cla_tui.core.panels import Layer
from cla_tui.core.types import Array
from cla_tui.learning.grid import G
from cla_tui.learning.view import GridView, M


class GraphView(GridView[M, G]):
    """For a model whose topology is a graph. Put it before the problem's own view among the bases."""

    whole_picture_matters = True
    brush_size = 1

    @classmethod
    def resized(cls, params: G, width: int, height: int) -> dict[str, int]:
        return {}

    def related(self, cell: int) -> Array:
        return self.model.topology.neighbors(cell)

    def surroundings(self, cell: int) -> Layer | None:
        return None
