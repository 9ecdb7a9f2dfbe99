"""What all drawings share."""

from abc import ABC, abstractmethod
from functools import cached_property

from cla_tui.core.panels import Kind, Legend
from cla_tui.core.types import Array
from cla_tui.render.cells import Area


class Drawing(ABC):
    """It is made beside the model, and holds nothing that steps change. So any thread may ask for its cells."""

    kind = Kind.ACTIONS
    legend: Legend = ()
    framing = ""  # says so if it is shrunk or a window
    stride = 1  # characters that a drag must cover to move it by a cell

    def __init__(self, area: Area) -> None:
        self.area = area

    @cached_property
    def cells(self) -> Array:
        cells = self.area.blank()
        self._draw(cells)
        return cells

    @abstractmethod
    def _draw(self, cells: Array) -> None: ...

    def cell_at(self, column: int, row: int) -> tuple[int, int] | None:
        """The model's cell that is shown there."""
        return None


def place(cells: Array, part: Array, column: int, row: int) -> None:
    """Whatever falls outside is left out."""
    room = cells[row:, column:]
    room[: len(part), : part.shape[1]] = part[: len(room), : room.shape[1]]
