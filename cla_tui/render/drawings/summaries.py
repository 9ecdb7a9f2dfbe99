"""Tables, and bars that fill a panel."""

import numpy as np

from cla_tui.core.metrics import percent
from cla_tui.core.panels import BLANK, RARE, Bars, Kind, Table
from cla_tui.core.types import Array
from cla_tui.render.cells import Area
from cla_tui.render.colors import DIM, TEXT, ink
from cla_tui.render.drawings.drawing import Drawing, place


class TableDrawing(Drawing):
    def __init__(self, table: Table, area: Area) -> None:
        super().__init__(area)
        self.kind, self._rows = table.kind, table.rows[: area.rows]

    def _draw(self, cells: Array) -> None:
        if not self._rows:
            return
        area, margin = self.area, int(self.area.columns >= 20)
        first, *_, last = (max(map(len, column)) for column in zip(*(row.words for row in self._rows), strict=True))
        end = area.columns - margin - last - 1
        for number, (code, words) in enumerate(self._rows):
            its = ink(self.kind, code)
            area.write(cells, margin, number, area.abilities.swatch(its), its)
            area.write(cells[:, :end], margin + 2, number, words[0], TEXT)
            middle = " ".join(words[1:-1])
            if end - (column := margin + 3 + first) >= min(len(middle), 8):
                area.write(cells[:, :end], column, number, middle, DIM)
            area.write(cells, area.columns - margin - len(words[-1]), number, words[-1], TEXT)


class BarsDrawing(Drawing):
    def __init__(self, bars: Bars, area: Area) -> None:
        super().__init__(area)
        self._bars = bars

    def _draw(self, cells: Array) -> None:
        area, bars, rows = self.area, self._bars, max(self.area.rows - 2, 0)
        pitch = max(min(area.columns // len(bars.shares), 30), 1)
        (width, height), left = (
            area.pixel_at(max(pitch * 3 // 4, 2), rows),
            max(area.columns - pitch * len(bars.shares), 0) // 2,
        )
        for action, (label, share) in enumerate(zip(bars.labels[: area.columns], bars.shares, strict=False)):
            column = np.where(np.arange(height, 0, -1) <= round(share * height), action, RARE if pitch > 3 else BLANK)
            part = area.packed(column[:, None].repeat(width, axis=1), Kind.ACTIONS)
            place(cells, part, left + action * pitch + max(pitch - part.shape[1], 0) // 2, 0)
            for row, (text, its) in enumerate(((percent(share), TEXT), (label, DIM)), rows):
                if len(text) < pitch:
                    area.write(cells, left + action * pitch + (pitch - len(text)) // 2, row, text, its)
