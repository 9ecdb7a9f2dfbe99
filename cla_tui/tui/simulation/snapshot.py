"""What the worker hands to the screen: immutable, and only what is in view."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from cla_tui.core.panels import Bars
from cla_tui.core.parameters import Parameters
from cla_tui.core.view import Inspection, Panel, View
from cla_tui.render.cells import Area
from cla_tui.render.drawings.chart import Chart
from cla_tui.render.drawings.drawing import Drawing
from cla_tui.runs.recipe import Recipe

PanelKey = tuple[int, str]
"""Which run, and the panel's name."""


@dataclass(frozen=True)
class PanelSizes:
    """What the screen has room for."""

    areas: Mapping[PanelKey, Area] = field(default_factory=dict)  # of the panels in view
    chart_points: int = 0
    active: str = ""  # the panel that zooming and panning are for


@dataclass(frozen=True)
class Frame:
    drawings: Mapping[PanelKey, Drawing] = field(default_factory=dict)
    remarks: Mapping[PanelKey, str] = field(default_factory=dict)
    chart: Chart | None = None


@dataclass(frozen=True)
class RunState:
    recipe: Recipe
    params: Parameters  # as they are at this step
    step: int

    @property
    def view(self) -> type[View[Any, Any]]:
        return self.recipe.model.view(self.params, self.step)

    @property
    def panels(self) -> tuple[Panel, ...]:
        return self.view.panels(self.params)


@dataclass(frozen=True)
class Inspected:
    inspection: Inspection
    history: tuple[Bars, ...]  # of its probabilities, the latest last
    can_paint: bool
    brush: str  # empty if one has to be typed first
    has_brushes: bool  # to choose from


class Tab(NamedTuple):
    slot: str
    name: str


@dataclass(frozen=True)
class Snapshot:
    runs: tuple[RunState, ...]  # one, or A and B
    step: int
    paused: bool
    tabs: tuple[Tab, ...]
    slot: str  # the tab in view
    speed: float = 0  # steps a second, as measured
    position: str = ""  # in place of the step, where only cases are played
    stage: str = ""  # the part of a step, or why there are no more
    activity: str = ""  # what the user is waiting for
    readings: Mapping[str, str] = field(default_factory=dict)  # the latest value of each curve, by its label
    notes: tuple[str, ...] = ()
    inspected: Inspected | None = None
    frame: Frame = Frame()
    commands_done: int = 0

    @property
    def edited(self) -> RunState:
        """The run that changes go to."""
        return self.runs[-1]
