"""A layer, in the middle of its panel."""

from cla_tui.core.panels import Layer
from cla_tui.core.types import Array
from cla_tui.render.cells import Area
from cla_tui.render.drawings.drawing import Drawing, place
from cla_tui.render.viewport import Viewport, picture


class PictureDrawing(Drawing):
    def __init__(self, layer: Layer, area: Area, viewport: Viewport, marks: tuple[tuple[int, int], ...] = ()) -> None:
        super().__init__(area)
        self.picture = shown = picture(layer, viewport, *area.pixels, marks)
        self.kind, self.legend, self.framing = shown.kind, shown.legend, shown.framing
        self.stride = shown.scale.zoom
        (width, height), (across, down) = area.pixels, area.packing.value
        self._column = int((width - shown.codes.shape[1]) / across // 2)
        self._row = (height - len(shown.codes)) // down // 2 if layer.first_step is None else 0

    def _draw(self, cells: Array) -> None:
        place(cells, self.area.packed(self.picture.codes, self.kind), self._column, self._row)

    def cell_at(self, column: int, row: int) -> tuple[int, int] | None:
        x, y = self.area.pixel_at(column - self._column, row - self._row)
        is_inside = 0 <= x < self.picture.codes.shape[1] and 0 <= y < len(self.picture.codes)
        return self.picture.cell_at(x, y) if is_inside else None
