"""From a snapshot to the parts of the board."""

from dataclasses import dataclass

from textual.geometry import Region

from cla_tui.core.types import Array
from cla_tui.render import cells
from cla_tui.render.charts import Chart, chart_cells
from cla_tui.render.colors import DIM, WARNING, TerminalAbilities
from cla_tui.render.viewport import Picture
from cla_tui.tui.panels import lines, parameters
from cla_tui.tui.panels.board import Line, Part, Span, fitted, width_of
from cla_tui.tui.panels.layout import CHART, SMALLEST, Arrangement, Needs, arrange
from cla_tui.tui.simulation.snapshot import PanelSizes, Snapshot


@dataclass
class Controls:
    """What the user has chosen that the run knows nothing of."""

    active: int = 0
    maximized: bool = False
    parameter: str = ""
    message: str = ""
    is_error: bool = False


def _inside(panel: Region) -> Region:
    return Region(panel.x, panel.y + 1, panel.width, panel.height - 2)


class Composition:
    def __init__(self, look: TerminalAbilities) -> None:
        self._look = look
        self._arrangement: Arrangement | None = None
        self._drawn: dict[int, tuple[object, Region, Array]] = {}
        self._parameters: tuple[object, list[Line]] = None, []

    def room(self, controls: Controls) -> PanelSizes:
        if not self._arrangement:
            return PanelSizes()
        *pictures, chart = self._arrangement.panels
        pixels = tuple(
            None if panel is None else cells.pixels_in(*_inside(panel).size, self._look) for panel in pictures
        )
        return PanelSizes(pixels, chart.width * 3 // 2 if chart else 2, controls.active)

    def picture_at(self, snapshot: Snapshot, x: int, y: int) -> tuple[int, Picture, int, int] | None:
        """The panel under the pointer, its picture, and the pixel of it."""
        panels = self._arrangement.panels if self._arrangement else ()
        for number, (panel, picture) in enumerate(zip(panels, snapshot.frame.pictures, strict=False)):
            if panel and picture and _inside(panel).contains(x, y):
                across, down = cells.pixels_in(x - panel.x, y - panel.y - 1, self._look)
                return number, picture, across - cells.margin(picture, panel.width, self._look), down
        return None

    def parts(
        self, snapshot: Snapshot, controls: Controls, size: tuple[int, int], paused: bool, activity: str, remark: str
    ) -> list[Part]:
        (width, height), grain = size, self._look.grain
        inspecting = snapshot.inspection is not None
        footer = [lines.hints(width, inspecting=inspecting, remark=remark)]
        if (text := controls.message or activity) and width >= SMALLEST[0]:
            footer = lines.message(text, width, is_error=controls.is_error and bool(controls.message))
        across, down = snapshot.panels[0].width, snapshot.panels[0].height or None
        maximized = controls.active if controls.maximized else None
        needs = Needs(
            across * grain,
            down and down * grain,
            1,
            len(footer),
            maximized,
            inspecting,
            parameters.two_column_width(snapshot),
        )
        self._arrangement = placed = arrange(width, height, needs)
        if placed is None:
            text = "Too small: needs {}x{}, and is best from 80x24. It is {}x{}.".format(*SMALLEST, *size)
            return [(Region(0, 0, width, height), lines.wrapped([text], max(width, 2), height, WARNING))]
        parts: list[Part] = [(placed.status, [lines.status(snapshot, paused, width)])]
        for number, panel in enumerate(placed.panels):
            if panel:
                head, body, legend = self._panel(snapshot, number, _inside(panel), number == controls.active)
                parts += [(Region(panel.x, panel.y, panel.width, 1), [head]), (_inside(panel), body)]
                parts.append((Region(panel.x, panel.bottom - 1, panel.width, 1), [legend]))
        key = snapshot.params, controls.parameter, placed.parameters
        if key != self._parameters[0]:
            self._parameters = key, parameters.panel(snapshot, controls.parameter, *placed.parameters.size)
        parts += [
            (placed.parameters, self._parameters[1]),
            (placed.notes, lines.wrapped(snapshot.notes, *placed.notes.size)),
        ]
        uncovered = Region(0, 0, width, placed.footer.y)
        visible = [(region.intersection(uncovered), content) for region, content in parts]
        cropped = [(r, content if len(content) <= r.height else content[: r.height]) for r, content in visible if r]
        return [*cropped, (placed.footer, footer)]

    def _cells(self, number: int, subject: Picture | Chart | None, area: Region) -> Array:
        """Made again only when the subject or its place changes."""
        known = self._drawn.get(number)
        if known is None or known[0] is not subject or known[1] != area:
            if isinstance(subject, Picture):
                made = cells.picture_cells(subject, *area.size, self._look)
            else:
                made = chart_cells(subject, *area.size, self._look) if subject else cells.blank(*area.size, self._look)
            self._drawn[number] = known = subject, area, made
        return known[2]

    def _panel(
        self, snapshot: Snapshot, number: int, area: Region, is_active: bool
    ) -> tuple[Line, Array | list[Line], Line]:
        def title(text: str, width: int = area.width, note: str = "") -> Line:
            return lines.title(text, width, note=note, is_active=is_active, action=f"pick_panel({number})")

        name = snapshot.view.chart_title if number == CHART else snapshot.panels[number].title
        if number != CHART:
            picture = snapshot.frame.pictures[number]
            legend = lines.picture_legend(picture, area.width - 1, self._look) if picture else []
            return title(name, note=picture.framing if picture else ""), self._cells(number, picture, area), legend
        if inspection := snapshot.inspection:
            brush = f"x paints {snapshot.brush}" if snapshot.brush else "x paints a rule"
            return title(inspection.title), lines.wrapped(inspection.lines, *area.size), [Span(brush, DIM)]
        chart = snapshot.frame.chart
        legend, more = lines.chart_legend(chart, snapshot, area.width, self._look) if chart else ([], [])
        more = fitted([Span(" "), *more], min(width_of(more) + 1, area.width - len(name) - 1)) if more else []
        return [*title(name, area.width - width_of(more)), *more], self._cells(number, chart, area), legend
