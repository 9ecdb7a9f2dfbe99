"""What the user can do to the open runs."""

import time
from collections.abc import Sequence
from typing import Any

from cla_tui.core.errors import InputError
from cla_tui.core.parameters import Change, spelled
from cla_tui.core.view import Playing
from cla_tui.runs.recipe import Paint, Recipe
from cla_tui.runs.settings import Setting, fresh_seed, parse, restarted
from cla_tui.runs.sources import automaton_recipe, open_source
from cla_tui.runs.storage.saved import SavedRun
from cla_tui.tui.simulation.open_runs import OpenRuns, UndoEntry
from cla_tui.tui.simulation.session import Parked
from cla_tui.tui.simulation.snapshot import PanelSizes

_KEY_REPEAT_SECONDS = 0.4
_STROKE_SECONDS = 2


class RunController(OpenRuns):
    """Its public methods are the app's commands. One may return a message for the user, or raise InputError."""

    def __init__(self, runs: Sequence[SavedRun], *, paused: bool) -> None:
        super().__init__(runs)
        self.paused, self.shows_band, self.room = paused, False, PanelSizes()
        self._last_paint: tuple[int, int, float] = -1, 0, 0.0  # the showing, the step and the time
        self._last_nudge = "", 0.0

    def load(self, source: str) -> str:
        self._remember(self._show(Parked(open_source(source))))
        return self.session.recipe.params.description

    def watch(self, rules: str) -> None:
        self._remember(self._show(Parked(SavedRun(automaton_recipe(None, rules)))))

    def restart(self, changes: Sequence[Setting] = (), *, undoable: bool = True) -> str:
        session = self.session
        history = session.timeline.history.series.thinned()
        previous = history if len(history.steps) and undoable else session.previous
        before = self._show(Parked(SavedRun(restarted(session.recipe, session.step, changes)), previous))
        if undoable:
            self._remember(before)
        changed = "".join(f" with {change.key} {spelled(change.value) or 'unset'}" for change in changes)
        return f"Restarted{changed}. Press u to undo that."

    def reseed(self) -> str:
        return self.restart([Setting("seed", fresh_seed(), "the app")])

    def _revise(self, recipe: Recipe, *, undoable: bool = False) -> str:
        session = self.session
        branches = session.timeline.history.last_step > session.step and recipe.log != session.recipe.log
        before = UndoEntry(self.slot, self.slot, session.parked()) if branches or undoable else None
        session.revise(recipe)
        if before:
            self._remember(before)
        return "The run branches here. Press u for the old one." if branches else ""

    def set(self, key: str, value: Any, *, undoable: bool = True) -> str:
        session, setting = self.session, Setting(key, value, "the app")
        value = parse(setting, session.recipe.model)
        if value == getattr(session.model.params, key):
            return ""
        if session.recipe.declarations[key].change is Change.RESTARTS:
            return self.restart([setting], undoable=undoable)
        return self._revise(session.recipe.changed(session.step, {key: value}))

    def nudge(self, key: str, direction: int) -> str:
        """A held key counts as one change, or it would push every earlier run off the undo stack."""
        if key not in self.session.recipe.declarations:
            return ""
        now, value = time.monotonic(), getattr(self.session.model.params, key)
        is_repeat = self._last_nudge[0] == key and now - self._last_nudge[1] < _KEY_REPEAT_SECONDS
        if (nudged := self.session.recipe.declarations[key].domain.nudge(value, direction)) is None:
            return f"Press enter to type {key}."
        message = self.set(key, nudged, undoable=not (is_repeat and self._undo and self._undo[-1].slot == self.slot))
        self._last_nudge = (key, time.monotonic()) if nudged != value or is_repeat else ("", 0.0)
        return message

    def pause(self, paused: bool = True) -> None:
        self.paused = paused

    def step(self) -> None:
        self.paused = True
        self.session.step_once()

    def step_partly(self) -> None:
        self.paused = True
        if isinstance(view := self.session.view, Playing):
            view.tick()
        else:
            self.session.next_phase()

    def back(self, steps: int) -> None:
        self.go_to(max(self.session.step - steps, 0))

    def go_to(self, step: int) -> None:
        self.paused = True
        self.session.go_to(step)

    def zoom(self, direction: int, toward: tuple[int, int] | None = None) -> None:
        self.lens.zoom(self.session.view, self.room, direction, toward)

    def fit(self) -> None:
        self.lens.fit()

    def point_at(self, x: int, y: int) -> None:
        self.lens.point_at(x, y)

    def move(self, dx: int, dy: int) -> None:
        self.lens.move(self.session.view, self.room, dx, dy)

    def pan(self, dx: int, dy: int) -> None:
        self.lens.pan(self.session.view, self.room, dx, dy)

    def toggle_inspector(self) -> None:
        if self.lens.cursor:
            self.lens.cursor = None
        else:
            self.pan(0, 0)
            self.lens.point_at(self.lens.view.x, self.lens.view.y)

    def leave(self) -> None:
        if self.session.is_traveling:
            self.session.stop_traveling()
        else:
            self.lens.cursor = None

    def _cursor(self) -> tuple[int, int]:
        if self.lens.cursor is None:
            raise InputError("Press i first, to pick a cell.")
        return self.lens.cursor

    def next_brush(self) -> None:
        self._cursor()
        if self.lens.brushes:
            self.lens.next_brush()

    def next_brush_size(self) -> None:
        self._cursor()
        self.lens.next_brush_size()

    def paint(self, brush: str | None = None) -> str:
        event = Paint(self.session.step, *self._cursor(), self.lens.brush_size, brush or self.lens.brush)
        showing, step, moment = self._last_paint  # a stroke is undone as a whole
        is_new_stroke = showing != self._showings or (
            event.step != step and time.monotonic() > moment + _STROKE_SECONDS
        )
        message = self._revise(self.session.recipe.branch(event), undoable=is_new_stroke)
        self._last_paint = self._showings, event.step, time.monotonic()
        if not self.lens.brushes:
            self.lens.brush = event.brush
        return message

    def move_goal(self) -> str:
        if not self.session.view.pointed_parameter:
            raise InputError("Only pathfinding has a goal.")
        return self.set(self.session.view.pointed_parameter, self._cursor())

    def try_start(self, text: str) -> str:
        if not isinstance(view := self.session.view, Playing):
            raise InputError("Only a ring can test a start. Press 2 or 3 for one.")
        view.try_start(text)
        return "Press . for the next tick, or space to run it." if self.paused else ""

    def toggle_band(self) -> str:
        self.shows_band = not self.shows_band
        is_hidden = self.lens.cursor or self.room.chart_points <= 2
        return "The band is on the chart, which is out of view." if self.shows_band and is_hidden else ""
