"""The main screen's mouse: click to inspect, right-click to paint, drag to pan, and scroll to zoom."""

from textual import events

from cla_tui.tui.screens.stage import Stage
from cla_tui.tui.simulation.run_controller import RunController

_RIGHT_BUTTON = 3


class MouseStage(Stage):
    _grabbed: tuple[int, int] | None = None  # the pixel under a held button
    _has_dragged = False

    def _cell_at(self, event: events.MouseEvent) -> tuple[int, int] | None:
        if found := self.composition.picture_at(self.snapshot, event.screen_x, event.screen_y):
            _, picture, x, y = found
            if 0 <= x < picture.codes.shape[1] and y < len(picture.codes):
                return picture.cell_at(x, y)
        return None

    def _paint_at(self, event: events.MouseEvent) -> None:
        if cell := self._cell_at(event):
            self.worker.send(lambda desk: desk.point_at(*cell))
            self.worker.send(RunController.paint)

    async def on_mouse_down(self, event: events.MouseDown) -> None:
        self.tell("")
        self._grabbed, self._has_dragged = None, False
        if event.button == _RIGHT_BUTTON:
            self._paint_at(event)
        elif found := self.composition.picture_at(self.snapshot, event.screen_x, event.screen_y):
            self._grabbed = found[2:]
            self.controls.active = found[0]
            self.draw()
        elif action := self.board.action_at(event.screen_x, event.screen_y):
            self.app.call_next(self.app.run_action, action, self)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if event.button == _RIGHT_BUTTON:
            self._paint_at(event)
        elif (
            event.button
            and self._grabbed
            and (found := self.composition.picture_at(self.snapshot, event.screen_x, event.screen_y))
        ):
            _, picture, x, y = found
            zoom, shrink = picture.scale
            dx, dy = int((self._grabbed[0] - x) / zoom), int((self._grabbed[1] - y) / zoom)
            if dx or dy:
                self._grabbed, self._has_dragged = (self._grabbed[0] - dx * zoom, self._grabbed[1] - dy * zoom), True
                self.worker.send(lambda desk: desk.pan(dx * shrink, dy * shrink))

    def on_mouse_up(self, event: events.MouseUp) -> None:
        if self._grabbed and not self._has_dragged and (cell := self._cell_at(event)):
            self.worker.send(lambda desk: desk.point_at(*cell))
        self._grabbed = None

    def _on_wheel(self, event: events.MouseEvent, direction: int) -> None:
        if cell := self._cell_at(event):
            self.worker.send(lambda desk: desk.zoom(direction, cell))
        elif self.board.action_at(event.screen_x, event.screen_y) == f"pick_parameter('{self.controls.parameter}')":
            key = self.controls.parameter
            self.worker.send(lambda desk: desk.nudge(key, direction))

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self._on_wheel(event, 1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self._on_wheel(event, -1)
