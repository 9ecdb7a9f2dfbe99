"""The open runs, one for each problem, and the way back to those that were replaced."""

import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cla_tui.core.errors import InputError
from cla_tui.core.parameters import Change, spelled
from cla_tui.runs.problems import is_own
from cla_tui.runs.recipe import Paint, Recipe
from cla_tui.runs.saved import LARGE_BYTES, SavedRun
from cla_tui.runs.settings import Setting, fresh_seed, parse, restarted
from cla_tui.runs.sources import automaton_recipe, open_source
from cla_tui.tui.lens import Lens
from cla_tui.tui.session import Parked, Session
from cla_tui.tui.snapshot import Room

UNDO_DEPTH = 10
_KEY_REPEAT_SECONDS = 0.4
_STROKE_SECONDS = 2


def slot_of(recipe: Recipe) -> str:
    return "own" if is_own(recipe.params.problem) else recipe.params.problem


@dataclass(frozen=True)
class _Before:
    shown: str
    slot: str
    replaced: Parked | None


class Desk:
    """Its public methods are the app's commands. One may return a message for the user, or raise InputError."""

    def __init__(self, runs: Sequence[SavedRun], *, paused: bool) -> None:
        """The first run is shown. One whose slot is taken was replaced earlier, and `undo` brings it back."""
        self.paused, self.shows_band, self.room = paused, False, Room()
        self._parked: dict[str, Parked] = {}
        self._undo: deque[_Before] = deque(maxlen=UNDO_DEPTH)
        self._redo: deque[_Before] = deque(maxlen=UNDO_DEPTH)
        for saved in runs[1:]:
            if (slot := slot_of(saved.recipe)) in (slot_of(runs[0].recipe), *self._parked):
                self._undo.appendleft(_Before(slot, slot, Parked(saved)))
            else:
                self._parked[slot] = Parked(saved)
        self._last_paint = -1, 0.0
        self._last_nudge = "", 0.0
        self.session = Session(Parked(runs[0]))
        self.lens = Lens(self.session.model)

    @property
    def slot(self) -> str:
        return slot_of(self.session.recipe)

    def open_runs(self, *, in_outline: bool = False) -> list[tuple[str, SavedRun]]:
        """By name: the one in view, the parked ones, and those that were replaced, latest first.

        Empty if none has begun, so that a glance at the app hides no earlier work.
        """
        shown = self.session.outline() if in_outline else self.session.parked().saved
        runs = [(self.slot, shown), *((slot, parked.saved.compact()) for slot, parked in self._parked.items())]
        for age, before in enumerate(reversed(self._undo)):
            if before.replaced and before.replaced.saved.has_begun:
                runs.append((f"undo{age}_{before.slot}", before.replaced.saved.compact(LARGE_BYTES // 4)))
        return runs if self.session.timeline.history.last_step or any(saved.has_begun for _, saved in runs) else []

    def _show(self, parked: Parked) -> _Before:
        """Put a run in its slot and in view. If it fails to open, nothing changes."""
        session, slot, old = Session(parked), slot_of(parked.saved.recipe), self.session
        leaving = old.parked(any_size=slot != self.slot)
        replaced = leaving if slot == self.slot else self._parked.pop(slot, None)
        before = _Before(self.slot, slot, replaced and Parked(replaced.saved.compact(), replaced.previous))
        if slot != self.slot:
            self._parked[self.slot] = leaving
        shape = [(s.model.extent(s.model.params), s.model.brushes(), type(s.model)) for s in (old, session)]
        if shape[0] != shape[1]:
            self.lens = Lens(session.model)
        self.session, self._last_paint = session, (-1, 0.0)
        return before

    def _remember(self, before: _Before) -> None:
        self._undo.append(before)
        self._redo.clear()

    def switch(self, problem: str) -> None:
        if problem != self.slot:
            self._show(self._parked.get(problem) or Parked(open_source(problem)))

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

    def _return_to(self, source: deque[_Before], target: deque[_Before]) -> None:
        before, shown = source[-1], self.slot
        replaced = self._show(before.replaced).replaced if before.replaced else None
        self.switch(before.shown)
        if not before.replaced and before.slot in self._parked:
            replaced = self._parked.pop(before.slot)
        source.pop()
        target.append(_Before(shown, before.slot, replaced))

    def undo(self) -> str:
        if not self._undo:
            raise InputError("There is nothing to undo.")
        self._return_to(self._undo, self._redo)
        return "Undone. Press U to redo."

    def redo(self) -> str:
        if not self._redo:
            raise InputError("There is nothing to redo.")
        self._return_to(self._redo, self._undo)
        return "Redone."

    def _revise(self, recipe: Recipe, *, undoable: bool = False) -> str:
        session = self.session
        branches = session.timeline.history.last_step > session.step and recipe.log != session.recipe.log
        before = _Before(self.slot, self.slot, session.parked()) if branches or undoable else None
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
        if not self.session.model.tick():
            self.session.next_phase()

    def back(self, steps: int) -> None:
        self.go_to(max(self.session.step - steps, 0))

    def go_to(self, step: int) -> None:
        self.paused = True
        self.session.go_to(step)

    def zoom(self, direction: int, toward: tuple[int, int] | None = None) -> None:
        self.lens.zoom(self.session.model, self.room, direction, toward)

    def fit(self) -> None:
        self.lens.fit()

    def point_at(self, x: int, y: int) -> None:
        self.lens.point_at(x, y)

    def move(self, dx: int, dy: int) -> None:
        self.lens.move(self.session.model, self.room, dx, dy)

    def pan(self, dx: int, dy: int) -> None:
        self.lens.pan(self.session.model, self.room, dx, dy)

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
        step, moment = self._last_paint  # a stroke is undone as a whole
        is_new_stroke = not self._undo or (event.step != step and time.monotonic() > moment + _STROKE_SECONDS)
        message = self._revise(self.session.recipe.branch(event), undoable=is_new_stroke)
        self._last_paint = event.step, time.monotonic()
        if not self.lens.brushes:
            self.lens.brush = event.brush
        return message

    def move_goal(self) -> str:
        if "goal" not in self.session.recipe.declarations:
            raise InputError("Only pathfinding has a goal.")
        return self.set("goal", self._cursor())

    def try_start(self, text: str) -> str:
        self.session.model.try_start(text)
        return "Press . for the next tick, or space to run it." if self.paused else ""

    def toggle_band(self) -> str:
        self.shows_band = not self.shows_band
        is_hidden = self.lens.cursor or self.room.chart_points <= 2
        return "The band is on the chart, which is out of view." if self.shows_band and is_hidden else ""
