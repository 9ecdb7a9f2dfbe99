"""The main screen's drawing: it turns the worker's snapshots into frames."""

from textual import events
from textual.app import ComposeResult
from textual.screen import Screen

from cla_tui.render.colors import TerminalAbilities
from cla_tui.tui.panels.board import Board
from cla_tui.tui.panels.composition import Composition, Controls
from cla_tui.tui.panels.parameters import keys_of
from cla_tui.tui.simulation.snapshot import Frame, PanelSizes, Snapshot
from cla_tui.tui.simulation.worker import Worker
from cla_tui.tui.terminal.frame_scheduler import FrameScheduler

_COMPILING = "Compiling, which takes a few seconds and happens once. Keys work meanwhile."
_PATIENCE = 0.03


class Stage(Screen[None]):
    def __init__(self, worker: Worker, pacer: FrameScheduler, look: TerminalAbilities) -> None:
        super().__init__()
        self.worker, self.pacer = worker, pacer
        self.board, self.composition, self.controls = Board(look), Composition(look), Controls()
        self._frame: Frame = worker.latest.frame
        self._room, self._was_watching = PanelSizes(), False
        self._asked_for = 0, False  # the command that last paused or resumed, and which it did

    @property
    def snapshot(self) -> Snapshot:
        return self.worker.latest

    @property
    def is_paused(self) -> bool:
        command, paused = self._asked_for
        return paused if self.snapshot.commands_done < command else self.snapshot.paused

    def expect(self, *, paused: bool) -> None:
        """The worker's answer has the exact step. If it is busy, as when compiling, the status does not wait."""
        self._asked_for = self.worker.commands_sent, paused
        self.set_timer(_PATIENCE, self.draw)

    def compose(self) -> ComposeResult:
        yield self.board

    def on_resize(self, event: events.Resize) -> None:
        self.draw()

    def on_screen_suspend(self) -> None:
        self.pacer.hold(True)

    def on_screen_resume(self) -> None:
        self.draw()
        self.pacer.hold(False)

    def tell(self, text: str, *, is_error: bool = False) -> None:
        """It stays until the next key."""
        self.controls.message, self.controls.is_error = text, is_error
        self.draw()

    def draw(self) -> None:
        snapshot, controls = self.snapshot, self.controls
        if controls.parameter not in (keys := keys_of(snapshot.recipe)):
            controls.parameter = keys[0]
        if (is_watching := snapshot.view.is_playback) != self._was_watching:
            # With nothing evolving, only the diagram has anything to show.
            self._was_watching, controls.maximized, controls.active = is_watching, is_watching, 0
        rate = None if self.is_paused else self.pacer.limited_rate()
        activity = _COMPILING if self.worker.is_compiling else snapshot.activity
        remark = "" if rate is None else f"link: {rate:.0f} fps "
        changes = self.board.show(
            self.composition.parts(snapshot, controls, self.app.size, self.is_paused, activity, remark)
        )
        if (room := self.composition.room(controls)) != self._room:
            self._room = room
            self.worker.send(lambda desk: setattr(desk, "room", room))
        if changes is None or not (self.pacer.terminal and self.is_active):
            self.board.refresh()
            changes = ""
        self.pacer.write(changes, is_frame=snapshot.frame is not self._frame)
        self._frame = snapshot.frame
