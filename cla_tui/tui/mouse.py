"""The main screen's mouse: click to inspect, right-click to paint, drag to pan, and scroll to zoom."""

from textual import events

from cla_tui.tui.actions import Actions
from cla_tui.tui.commands import BY_KEY
from cla_tui.tui.display import Display
from cla_tui.tui.panels.composition import Pointed
from cla_tui.tui.panels.text import PickPanel, PickParameter, PickTab, PressKey, Target
from cla_tui.tui.simulation.run_controller import RunController

_RIGHT_BUTTON = 3


class Mouse:
    def __init__(self, display: Display, actions: Actions) -> None:
        self._display, self._actions = display, actions
        self._grabbed: tuple[int, int] | None = None  # where a held button last moved the picture to
        self._has_dragged = False

    def _pointed(self, event: events.MouseEvent) -> Pointed | None:
        return self._display.composition.drawing_at(self._display.snapshot, event.screen_x, event.screen_y)

    def _target(self, event: events.MouseEvent) -> Target | None:
        return self._display.board.target_at(event.screen_x, event.screen_y)

    def _cell_at(self, event: events.MouseEvent) -> tuple[int, int] | None:
        found = self._pointed(event)
        return found.drawing.cell_at(found.column, found.row) if found and found.drawing else None

    def _inspect(self, event: events.MouseEvent) -> bool:
        if cell := self._cell_at(event):
            self._actions.send(lambda runs: runs.camera.point_at(*cell))
        return cell is not None

    def _paint(self, event: events.MouseEvent) -> None:
        if self._inspect(event):
            self._actions.send(RunController.paint)

    def _click(self, target: Target | None) -> None:
        match target:
            case PressKey(key) if key in BY_KEY:
                self._actions.app.call_next(BY_KEY[key].run, self._actions)
            case PickPanel(name):
                self._actions.pick_panel(name)
            case PickParameter(key):
                self._actions.pick_parameter(key)
            case PickTab(slot):
                self._actions.send(lambda runs: runs.switch(slot))

    def press(self, event: events.MouseDown) -> None:
        self._display.tell("")
        self._grabbed, self._has_dragged = None, False
        if event.button == _RIGHT_BUTTON:
            self._paint(event)
        elif found := self._pointed(event):
            self._grabbed = event.screen_x, event.screen_y
            self._actions.pick_panel(found.name)
        else:
            self._click(self._target(event))

    def move(self, event: events.MouseMove) -> None:
        found = self._pointed(event)
        if event.button == _RIGHT_BUTTON:
            self._paint(event)
        elif event.button and self._grabbed and found and (drawing := found.drawing):
            (x, y), stride, area = self._grabbed, drawing.stride, drawing.area
            columns, rows = int((x - event.screen_x) / stride) * stride, int((y - event.screen_y) / stride) * stride
            if columns or rows:
                self._grabbed, self._has_dragged = (x - columns, y - rows), True
                self._actions.send(lambda runs: runs.pan(columns / area.columns, rows / area.rows))

    def release(self, event: events.MouseUp) -> None:
        if self._grabbed and not self._has_dragged:
            self._inspect(event)
        self._grabbed = None

    def scroll(self, event: events.MouseEvent, direction: int) -> None:
        if cell := self._cell_at(event):
            self._actions.send(lambda runs: runs.zoom(direction, cell))
        elif self._target(event) == PickParameter(self._display.controls.parameter):
            self._actions.nudge(direction)
