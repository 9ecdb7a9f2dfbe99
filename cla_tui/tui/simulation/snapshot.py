"""What the worker hands to the screen: immutable, and only what is in view."""

from dataclasses import dataclass
from typing import Any

from cla_tui.core.view import Inspection, Panel, View
from cla_tui.render.charts import Chart
from cla_tui.render.viewport import Picture
from cla_tui.runs.recipe import Recipe


@dataclass(frozen=True)
class PanelSizes:
    """What the screen has room for."""

    pixels: tuple[tuple[int, int] | None, ...] = (None, None, None)  # of each picture; None if it is hidden
    chart_points: int = 100
    active: int = 0  # the panel that zooming and panning are measured on


@dataclass(frozen=True)
class Frame:
    pictures: tuple[Picture | None, ...] = (None, None, None)
    chart: Chart | None = None


@dataclass(frozen=True)
class Snapshot:
    recipe: Recipe
    params: Any  # as they are at this step
    step: int
    paused: bool
    metrics: tuple[float, ...] = ()
    speed: float = 0  # steps a second, as measured
    stage: str = ""  # the part of a step, or why there are no more
    activity: str = ""  # what the user is waiting for
    notes: tuple[str, ...] = ()
    inspection: Inspection | None = None
    brush: str = ""
    brushes: tuple[str, ...] = ()
    frame: Frame = Frame()
    commands_done: int = 0

    @property
    def view(self) -> type[View[Any, Any]]:
        return self.recipe.model.view(self.params, self.step)

    @property
    def panels(self) -> tuple[Panel, ...]:
        return (self.view.panels(self.params)[:1] * 3 if self.view.is_playback else self.view.panels(self.params))[:3]
