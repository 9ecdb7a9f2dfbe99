"""From a snapshot to the parts of the board."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from textual.geometry import Region

from cla_tui.core.errors import plain
from cla_tui.core.view import Panel
from cla_tui.render.colors import DIM, TerminalAbilities
from cla_tui.render.drawings.drawing import Drawing, place
from cla_tui.tui.panels.board import Part
from cla_tui.tui.panels.borders import border, legend_line
from cla_tui.tui.panels.chart_panel import CHART, ChartPanel
from cla_tui.tui.panels.frames import area_of, inside
from cla_tui.tui.panels.inspector import inspector_parts
from cla_tui.tui.panels.layout import Arrangement, Needs, arrange
from cla_tui.tui.panels.parameters import parameter_parts, value_of
from cla_tui.tui.panels.text import PickPanel, Span
from cla_tui.tui.simulation.snapshot import PanelSizes, Snapshot


@dataclass
class Controls:
    """What the user has chosen that the run knows nothing of."""

    active: str = ""  # a panel's name, or CHART
    maximized: bool = False
    parameter: str = ""


class Pointed(NamedTuple):
    """The panel under the pointer, what it shows, and the place in that."""

    name: str
    drawing: Drawing | None
    column: int
    row: int


def panel_names(snapshot: Snapshot) -> list[str]:
    return [*(panel.name for panel in snapshot.edited.panels), *([] if snapshot.edited.view.is_playback else [CHART])]


def _run_labels(snapshot: Snapshot) -> list[str]:
    """For two runs: how each differs from the other."""
    if len(snapshot.runs) == 1:
        return [""]
    one, other = (run.recipe.values(run.params) for run in snapshot.runs)
    keys = [
        key for key in one if key in other and one[key] != other[key] and key not in ("speed", "steps", "description")
    ]
    if not keys:
        return ["A", "B: the same so far" if len({run.recipe.log for run in snapshot.runs}) == 1 else "B: edited"]
    return [
        f"{letter}: " + ", ".join(f"{key} {value_of(run.params, key)}" for key in keys)
        for letter, run in zip("AB", snapshot.runs, strict=True)
    ]


class Composition:
    def __init__(self, abilities: TerminalAbilities) -> None:
        self._abilities = abilities
        self.arrangement = Arrangement((), None)
        self.chart = ChartPanel(abilities)
        self._parameters: tuple[object, list[Part]] = None, []

    def arrange(self, snapshot: Snapshot, controls: Controls, body: Region) -> None:
        """A panel that would be out of view comes first once it is the active one."""

        def placed(runs: Sequence[Sequence[Panel]], has_chart: bool) -> Arrangement:
            inspecting, crops = snapshot.inspected is not None, not snapshot.edited.view.whole_picture_matters
            return arrange(body, Needs(tuple(map(tuple, runs)), self._abilities, has_chart, inspecting, crops))

        runs, has_chart = [run.panels for run in snapshot.runs], not snapshot.edited.view.is_playback
        active_first = [sorted(panels, key=lambda panel: panel.name != controls.active) for panels in runs]
        if controls.maximized:
            self.arrangement = placed(
                [] if controls.active == CHART else [panels[:1] for panels in active_first], False
            )
            return
        self.arrangement = placed(runs, has_chart)
        if controls.active not in (CHART, *(panel.name for panel in self.arrangement.runs[-1])):
            self.arrangement = placed(active_first, has_chart)

    def sizes(self, controls: Controls, data: TerminalAbilities) -> PanelSizes:
        runs, chart = self.arrangement.runs, self.arrangement.chart
        areas = {
            (run, panel.name): area_of(panel, frame, data)
            for run, frames in enumerate(runs)
            for panel, frame in frames.items()
        }
        return PanelSizes(areas, 2 * chart.width if chart else 0, controls.active)

    def drawing_at(self, snapshot: Snapshot, x: int, y: int) -> Pointed | None:
        for run, frames in enumerate(self.arrangement.runs):
            for panel, frame in frames.items():
                if inside(frame).contains(x, y):
                    return Pointed(
                        panel.name, snapshot.frame.drawings.get((run, panel.name)), x - frame.x - 1, y - frame.y - 1
                    )
        return None

    def parts(self, snapshot: Snapshot, controls: Controls) -> list[Part]:
        placed, parts = self.arrangement, []
        for run, (frames, label) in enumerate(zip(placed.runs, _run_labels(snapshot), strict=False)):
            for panel, frame in frames.items():
                words = label if frame is next(iter(frames.values())) else label[:1]
                parts += self._panel(snapshot, (run, panel), frame, words, panel.name == controls.active)
        if placed.chart:
            parts += self.chart.parts(snapshot, placed.chart, is_active=controls.active == CHART)
        if placed.inspector and snapshot.inspected:
            parts += inspector_parts(snapshot.inspected, placed.inspector, self._abilities)
        if placed.parameters:
            edited, title = snapshot.edited, "Parameters of B" if len(snapshot.runs) > 1 else "Parameters"
            key = edited.params, edited.view, controls.parameter, placed.parameters, title
            if key != self._parameters[0]:
                self._parameters = key, parameter_parts(edited, controls.parameter, placed.parameters, title)
            parts += self._parameters[1]
        return parts

    def _panel(
        self, snapshot: Snapshot, which: tuple[int, Panel], frame: Region, label: str, is_active: bool
    ) -> list[Part]:
        run, panel = which
        drawing, area = snapshot.frame.drawings.get((run, panel.name)), area_of(panel, frame, self._abilities)
        cells = drawing.cells if drawing else area.blank()
        if cells.shape != (area.rows, area.columns):  # it was made before the terminal was resized
            cells, stale = area.blank(), cells
            place(cells, stale, 0, 0)
        remark = (drawing and drawing.framing) or snapshot.frame.remarks.get((run, panel.name), "")
        remark = remark if frame.width >= 30 else remark.removeprefix("shrunk ")
        legend = legend_line(drawing.legend, drawing.kind, frame.width - 4, drawing.area.abilities) if drawing else []
        last_word = panel.title.removesuffix(" so far").split()[-1].capitalize()
        titles = (
            [f"{label} · {panel.title}", f"{label} · {last_word}", label]
            if label
            else [panel.title, panel.title.partition(",")[0], last_word]
        )
        body, caption = inside(frame).split_horizontal(area.rows)
        remarks = [Span(plain(remark), DIM)] if remark else []
        parts = [
            *border(frame, titles, remarks, legend, is_active=is_active, target=PickPanel(panel.name)),
            (body, cells),
        ]
        words = f" {panel.caption}" if len(panel.caption) < caption.width else ""
        return [*parts, (caption, [[Span(words, DIM)]])] if caption else parts
