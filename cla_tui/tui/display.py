"""Turns the worker's snapshots into frames."""

from dataclasses import replace

from textual.geometry import Region

from cla_tui.render.colors import WARNING, TerminalAbilities
from cla_tui.tui.panels import bars
from cla_tui.tui.panels.board import Board, Part
from cla_tui.tui.panels.composition import Composition, Controls, panel_names
from cla_tui.tui.panels.hints import hinted_keys
from cla_tui.tui.panels.layout import SMALLEST, body_of
from cla_tui.tui.panels.parameters import keys_of
from cla_tui.tui.panels.text import Line, Span, wrapped
from cla_tui.tui.simulation.snapshot import PanelSizes, Snapshot
from cla_tui.tui.simulation.worker import Worker
from cla_tui.tui.terminal.frame_scheduler import FrameScheduler

_COMPILING = "Compiling, which takes a few seconds and happens once. Keys work meanwhile."
_PATIENCE = 0.01  # with the worker, whose batches are a little shorter


class Display:
    def __init__(self, worker: Worker, scheduler: FrameScheduler, abilities: TerminalAbilities) -> None:
        self._worker, self._scheduler, self._abilities = worker, scheduler, abilities
        self.board, self.composition, self.controls = Board(abilities), Composition(abilities), Controls()
        self.message, self._is_error = "", False
        self._frame, self._sizes = worker.latest.frame, PanelSizes()
        self._was_paused = worker.latest.paused
        self._asked_for = 0, False  # the command that last paused or resumed, and which it did

    @property
    def snapshot(self) -> Snapshot:
        return self._worker.latest

    @property
    def is_paused(self) -> bool:
        command, paused = self._asked_for
        return paused if self.snapshot.commands_done < command else self.snapshot.paused

    def expect(self, *, paused: bool) -> None:
        """The worker's answer has the exact step. If it is busy, as when compiling, the status does not wait."""
        self._asked_for = self._worker.commands_sent, paused
        self.board.set_timer(_PATIENCE, self.draw)

    def tell(self, text: str, *, is_error: bool = False) -> None:
        """It stays until the next key."""
        self.message, self._is_error = text, is_error
        self.draw()

    def draw(self) -> None:
        snapshot, controls = self.snapshot, self.controls
        if controls.parameter not in (keys := keys_of(snapshot.edited)):
            controls.parameter = keys[0]
        if controls.active not in (names := panel_names(snapshot)):
            controls.active = names[0]
        if self.is_paused != self._was_paused:
            self._show_pause(snapshot)
        changes = self.board.show(self._parts(snapshot, *self.board.app.size))
        data = replace(
            self._abilities, saves_bytes=self._abilities.colors == "truecolor" and self._scheduler.is_short_of_bytes()
        )
        if (sizes := self.composition.sizes(controls, data)) != self._sizes:
            self._sizes = sizes
            self._worker.send(lambda controller: setattr(controller, "sizes", sizes))
        self._write(changes, is_frame=snapshot.frame is not self._frame)
        self._frame = snapshot.frame

    def _write(self, changes: str | None, *, is_frame: bool) -> None:
        if changes is None or not (self._scheduler.terminal and self.board.screen.is_active):
            self.board.refresh()
            changes = ""
        self._scheduler.write(changes, is_frame=is_frame)

    def _show_pause(self, snapshot: Snapshot) -> None:
        """The status goes out first, since a large frame and its chart take a while to make."""
        self._was_paused, (region, line) = self.is_paused, self._status(snapshot, self.board.app.size.width)
        if region in (parts := dict(self.board.parts)):
            self._write(self.board.show(list((parts | {region: line}).items())), is_frame=False)

    def _status(self, snapshot: Snapshot, width: int) -> Part:
        return Region(0, 0, width, 1), [bars.status(snapshot, self.is_paused, width, self._abilities)]

    def _parts(self, snapshot: Snapshot, width: int, height: int) -> list[Part]:
        if not (body := body_of(width, height)):
            text = "Too small: needs {}x{}, and is best from 80x24. It is {}x{}.".format(*SMALLEST, width, height)
            return [(Region(0, 0, width, height), wrapped([text], width, height, WARNING))]
        parts = [self._status(snapshot, width)]
        if snapshot.edited.view.is_playback:  # there is no chart to hold the notes
            body, row = body.split_horizontal(-1)
            parts.append((row, [[Span(" "), *line] for line in wrapped(snapshot.notes, width - 2, 1)]))
        self.composition.arrange(snapshot, self.controls, body)
        parts += self.composition.parts(snapshot, self.controls)
        footer = self._footer(snapshot, width)
        uncovered, bottom = Region(0, 0, width, height).split_horizontal(-len(footer))  # a long message moves nothing
        visible = [(region.intersection(uncovered), content) for region, content in parts]
        cropped = [
            (region, content[: region.height] if len(content) > region.height else content)
            for region, content in visible
            if region
        ]
        return [*cropped, (bottom, footer)]

    def _footer(self, snapshot: Snapshot, width: int) -> list[Line]:
        if text := self.message or (_COMPILING if self._worker.is_compiling else snapshot.activity):
            return bars.message(text, width, is_error=self._is_error and bool(self.message))
        rate = None if self.is_paused else self._scheduler.limited_rate()
        shown = self.composition.arrangement.runs
        has_hidden = not shown or len(shown[-1]) < len(snapshot.edited.panels)
        keys = hinted_keys(snapshot, paused=self.is_paused, has_hidden_panels=has_hidden)
        return [bars.hints(keys, width, "" if rate is None else f"link: {rate:.0f} fps")]
