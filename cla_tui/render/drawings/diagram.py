"""Cases that scroll up a panel, each between its question and its verdict, under the strip of rules."""

from dataclasses import replace

import numpy as np

from cla_tui.core.panels import BLANK, CURSOR, FAILED, PASSED, Case, Diagram, Kind, Layer
from cla_tui.core.types import Array
from cla_tui.render.cells import Area, Packing
from cla_tui.render.colors import ALERT, DIM, GREEN, Ink
from cla_tui.render.drawings.drawing import Drawing, place
from cla_tui.render.viewport import Viewport, picture

_VERDICTS = {PASSED: ("✓ ", GREEN), FAILED: ("✗ ", ALERT), BLANK: ("", DIM)}
_ROOMY_ROWS = 24  # with fewer, no row is left blank between cases


def outline(diagram: Diagram) -> Layer:
    """A blank layer of its size, to zoom and pan by."""
    height, width = sum(len(case.rows) for case in diagram.cases), diagram.cases[0].rows.shape[1]
    return Layer(
        diagram.kind, height, width, lambda rows, columns: np.zeros((len(rows), len(columns)), int), first_step=0
    )


class DiagramDrawing(Drawing):
    def __init__(self, diagram: Diagram, area: Area, viewport: Viewport, cursor: int | None = None) -> None:
        super().__init__(area)
        self._diagram, self._cursor, whole = diagram, cursor, outline(diagram)
        self._window = window = picture(whole, viewport, *area.pixels)
        self.kind, self.legend, self.framing = diagram.kind, diagram.legend, window.framing
        self.stride = window.scale.zoom
        self._hidden_ticks = -viewport.within(whole, *area.pixels).y
        self._column = int((area.pixels[0] - window.codes.shape[1]) / area.packing.value[0] // 2)

    def _across(self, rows: Array) -> Array:
        """The columns in view, as pixels."""
        return rows[:, self._window.columns].repeat(self._window.scale.zoom, axis=1).astype(np.int32)

    def _text(self, text: str, ink: Ink) -> Array:
        line = self.area.blank(1)
        self.area.write(line, max(min(self._column, self.area.columns - len(text)), 0), 0, text, ink)
        return line

    def _centered(self, part: Array) -> Array:
        lines = self.area.blank(len(part))
        place(lines, part, self._column, 0)
        return lines

    def _strip(self) -> Array:
        if (strip := self._diagram.strip) is None:
            return self.area.blank(0)
        codes, area = self._across(strip[None]), self.area
        if self._cursor is not None:
            at = (self._cursor - self._window.left) // self._window.scale.shrink
            codes[0, np.arange(codes.shape[1]) // self._window.scale.zoom == at] = CURSOR
        if area.packing is Packing.QUADRANTS:
            area = replace(area, packing=Packing.UPRIGHT_HALVES)
        return self._centered(area.packed(codes, Kind.ACTIONS))

    def _case(self, case: Case, ticks: int, room: int) -> list[Array]:
        """At least the last `room` lines of its first `ticks` rows."""
        zoom, down = self._window.scale.zoom, int(self.area.packing.value[1])
        first = max(ticks - room * down // zoom - 1, 0) // down * down  # a tick stays in its half of a character
        codes = self._across(case.rows[first:ticks]).repeat(zoom, axis=0)
        parts = [self._text(case.question, DIM), self._centered(self.area.packed(codes, self.kind))]
        if case.verdict and ticks == len(case.rows):
            mark, ink = _VERDICTS[case.outcome]
            fits = len(mark + case.verdict) <= self.area.columns
            parts.append(self._text(mark + (case.verdict if fits else case.verdict.replace(" tick", "")), ink))
        return parts

    def _draw(self, cells: Array) -> None:
        strip = self._strip()
        lines, room, hidden = self.area.blank(0), len(cells) - len(strip), self._hidden_ticks
        for case in reversed(self._diagram.cases):
            ticks, hidden = len(case.rows) - hidden, max(hidden - len(case.rows), 0)
            if ticks > 0 and len(lines) < room:
                gap = self.area.blank(int(len(lines) > 0 and len(cells) >= _ROOMY_ROWS))
                question, *rest = self._case(case, ticks, room - len(lines))
                left = room - len(lines)
                rest_lines = np.concatenate([*rest, gap])
                # A case that has scrolled partly away keeps its question in view.
                top = (
                    [question, rest_lines[-(left - 1) :]]
                    if left > 3
                    else [np.concatenate([question, rest_lines])[-left:]]
                )
                lines = np.concatenate([*top, lines])
        place(cells, np.concatenate([strip, lines]), 0, 0)

    def cell_at(self, column: int, row: int) -> tuple[int, int] | None:
        x = self.area.pixel_at(column - self._column, 0)[0]
        return (self._window.cell_at(x, 0)[0], 0) if 0 <= x < self._window.codes.shape[1] else None
