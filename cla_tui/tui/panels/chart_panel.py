"""The chart in its frame, with the run's notes and a legend of the latest values."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from textual.geometry import Region

from cla_tui.render.cells import Area
from cla_tui.render.colors import DIM, TerminalAbilities
from cla_tui.render.drawings.chart import Chart, ChartDrawing, Curve, Role
from cla_tui.tui.panels.board import Part
from cla_tui.tui.panels.borders import border, swatch
from cla_tui.tui.panels.frames import inside
from cla_tui.tui.panels.text import Line, PickPanel, Span, as_many_as_fit, joined, width_of, wrapped
from cla_tui.tui.simulation.snapshot import Snapshot

CHART = "chart"
_MOST_NOTE_ROWS = 4


class _Legend(NamedTuple):
    bottom: Line = ()
    top: Line = ()
    rows: Sequence[Line] = ()


def _item(curve: Curve, reading: str | None, abilities: TerminalAbilities) -> Line:
    mark = swatch(curve.role.value, abilities, "░" if curve.role is Role.BAND else "━")
    return [mark, Span(f" {curve.label}", DIM), *([Span(f" {reading}")] if reading else [])]


def _legend(
    chart: Chart, readings: Mapping[str, str], widths: tuple[int, int], rows: int, abilities: TerminalAbilities
) -> _Legend:
    """What the frame's bottom cannot hold goes in its top, or else in spare rows. Failing that, values give way."""
    bottom_width, top_width = widths
    for count in range(len(chart.curves), 0, -1):
        items = [
            _item(curve, readings.get(curve.label) if at < count else None, abilities)
            for at, curve in enumerate(chart.curves)
        ]
        bottom = as_many_as_fit(items, bottom_width)
        rest = [item for item in items if item[1] not in bottom]
        if width_of(joined(rest, 2)) <= top_width:
            break
        if len(rest) <= rows:
            return _Legend(bottom, rows=rest)
    return _Legend(bottom, as_many_as_fit([item for item in rest if width_of(item) <= top_width], top_width))


class ChartPanel:
    def __init__(self, abilities: TerminalAbilities) -> None:
        self._abilities = abilities
        self._chart: Chart | None = None
        self.drawing = ChartDrawing(Chart((), 1), Area(0, 0, abilities))

    def parts(self, snapshot: Snapshot, frame: Region, *, is_active: bool) -> list[Part]:
        """The plot keeps 6 rows, or 9 in a larger frame. A note that would cost it one takes the title's place."""
        room, chart, title = inside(frame), snapshot.frame.chart, snapshot.edited.view.chart_title
        spare = max(room.height - 1 - (9 if room.height >= 10 else 6), 0)
        notes = wrapped(snapshot.notes, room.width - 2, min(spare + 1, _MOST_NOTE_ROWS))
        if len(notes) > spare:
            title = notes.pop(0)[0].text
        widths = room.width - 2, max(room.width - len(title) - 5, 0)
        legend = _legend(chart, snapshot.readings, widths, spare - len(notes), self._abilities) if chart else _Legend()
        lines = [[Span(" "), *line] for line in (*notes, *legend.rows)]
        words, body = room.split_horizontal(len(lines))
        area = Area(*body.size, self._abilities)
        if chart is not self._chart or area != self.drawing.area:
            self._chart, self.drawing = chart, ChartDrawing(chart or Chart((), 1), area)
        parts = border(frame, [title], legend.top, legend.bottom, is_active=is_active, target=PickPanel(CHART))
        return [*parts, (body, self.drawing.cells), *([(words, lines)] if lines else [])]
