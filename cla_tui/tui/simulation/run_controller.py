"""What the user can do to the open runs."""

import time
from collections.abc import Callable, Sequence

from cla_tui.core.errors import InputError
from cla_tui.core.parameters import Change, spelled
from cla_tui.core.view import Playing
from cla_tui.runs.recipe import Paint, Recipe
from cla_tui.runs.settings import Setting, fresh_seed, parse, restarted
from cla_tui.runs.sources import automaton_recipe
from cla_tui.runs.storage.autosave import Entry
from cla_tui.runs.storage.saved import SavedRun
from cla_tui.tui.simulation.brush import Brush
from cla_tui.tui.simulation.camera import Camera, Cell, Subject, cell_space, subject_of
from cla_tui.tui.simulation.open_runs import OpenRuns, UndoEntry, slot_of
from cla_tui.tui.simulation.session import Parked, Session
from cla_tui.tui.simulation.snapshot import PanelSizes

_KEY_REPEAT_SECONDS = 0.4
_STROKE_SECONDS = 2


class RunController:
    """Its public methods are the app's commands. One may return a message for the user, or raise InputError."""

    def __init__(self, entries: Sequence[Entry], opener: Callable[[str], SavedRun], *, paused: bool) -> None:
        self.open_runs, self._opener = OpenRuns(entries), opener
        self.paused, self.shows_band, self.sizes = paused, False, PanelSizes()
        view = self.session.edited.view
        self._camera, self._brush, self._aimed_at = Camera(view), Brush(view), (0, type(view.model))
        self._last_paint: tuple[int, int, float] = -1, 0, 0.0  # the showing, the step and the time
        self._last_nudge = "", 0.0

    @property
    def session(self) -> Session:
        return self.open_runs.session

    def _aim(self) -> None:
        """The zoom, the cursor and the brush stay for as long as they suit the run in view."""
        showings, kind = self._aimed_at
        if showings != self.open_runs.showings:
            view = self.session.edited.view
            if kind is not type(view.model) or cell_space(view) != self._camera.space or not self._camera.space[0]:
                self._camera = Camera(view)
            if kind is not type(view.model) or Brush(view).choices != self._brush.choices or not self._brush.choices:
                self._brush = Brush(view)
            self._aimed_at = self.open_runs.showings, type(view.model)

    @property
    def camera(self) -> Camera:
        self._aim()
        return self._camera

    @property
    def brush(self) -> Brush:
        self._aim()
        return self._brush

    def _open(self, saved: SavedRun) -> None:
        self.open_runs.remember(self.open_runs.show(Parked((saved,)), slot_of(saved.recipe, saved.step)))

    def load(self, source: str) -> str:
        self._open(self._opener(source))
        return self.session.edited.recipe.params.description

    def watch(self, rules: str) -> None:
        self._open(SavedRun(automaton_recipe(None, rules)))

    def switch(self, slot: str) -> None:
        if not self.open_runs.switch(slot):
            self.open_runs.show(Parked((self._opener(slot),)), slot)

    def switch_to_tab(self, number: int) -> None:
        if number <= len(tabs := self.open_runs.tabs):
            self.switch(tabs[number - 1].slot)

    def toggle_split(self) -> str:
        runs = self.session.parked(any_size=True).runs
        parked = Parked(runs * 2 if len(runs) == 1 else runs[1:])
        self.open_runs.remember(self.open_runs.show(parked, self.open_runs.slot))
        return "A and B share a seed. Changes go to B." if len(runs) == 1 else "B goes on alone. Press u for both."

    def restart(self, changes: Sequence[Setting] = (), *, undoable: bool = True) -> str:
        """Two runs restart together. Only a new seed goes to both."""
        session = self.session
        history = session.edited.timeline.history.series.thinned()
        previous = history if len(history.steps) and undoable else session.previous
        runs = tuple(
            SavedRun(restarted(run.recipe, run.step, [c for c in changes if run is session.edited or c.key == "seed"]))
            for run in session.runs
        )
        is_comparable = len(runs) == 1 and runs[0].recipe.model.metrics == session.edited.model.metrics
        entry = self.open_runs.show(Parked(runs, previous if is_comparable else None), self.open_runs.slot)
        if undoable:
            self.open_runs.remember(entry)
        changed = "".join(f" with {change.key} {spelled(change.value) or 'unset'}" for change in changes)
        return f"Restarted{changed}. Press u to undo that."

    def reseed(self) -> str:
        return self.restart([Setting("seed", fresh_seed(), "the app")])

    def _revise(self, recipe: Recipe, *, undoable: bool = False) -> str:
        run, slot = self.session.edited, self.open_runs.slot
        branches = run.timeline.history.last_step > run.step and recipe.log != run.recipe.log
        entry = UndoEntry(slot, slot, self.session.parked()) if branches or undoable else None
        self.session.revise(recipe)
        if entry:
            self.open_runs.remember(entry)
        return "The run branches here. Press u for the old one." if branches else ""

    def _edit_step(self) -> int:
        """A run that has ended may be behind the one that it is compared with."""
        return self.session.step if self.session.is_traveling else self.session.edited.step

    def set(self, key: str, value: object, *, undoable: bool = True) -> str:
        run, setting = self.session.edited, Setting(key, value, "the app")
        value = parse(setting, run.recipe.model)
        if value == getattr(run.model.params, key):
            return ""
        if run.recipe.declarations[key].change is Change.RESTARTS:
            return self.restart([setting], undoable=undoable)
        return self._revise(run.recipe.changed(self._edit_step(), {key: value}))

    def nudge(self, key: str, direction: int) -> str:
        """A held key counts as one change, or it would push every earlier run off the undo stack."""
        run = self.session.edited
        if key not in run.recipe.declarations:
            return ""
        now, value = time.monotonic(), getattr(run.model.params, key)
        is_repeat = self._last_nudge[0] == key and now - self._last_nudge[1] < _KEY_REPEAT_SECONDS
        if (nudged := run.recipe.declarations[key].domain.nudge(value, direction)) is None:
            return f"Press enter to type {key}."
        message = self.set(key, nudged, undoable=not (is_repeat and self.open_runs.can_undo_here))
        self._last_nudge = (key, time.monotonic()) if nudged != value or is_repeat else ("", 0.0)
        return message

    def pause(self, paused: bool = True) -> None:
        self.paused = paused

    def step(self) -> None:
        self.paused = True
        if self.session.edited.view.is_playback:
            for player in self.session.players():
                player.next_case()
        else:
            self.session.step_once()

    def step_partly(self) -> None:
        self.paused = True
        for player in (players := self.session.players()):
            player.tick()
        if not players:
            self.session.next_phase()

    def back(self, steps: int) -> None:
        self.go_to(max(self.session.step - steps, 0))

    def go_to(self, step: int) -> None:
        self.paused = True
        self.session.go_to(step)

    def _subject(self) -> Subject | None:
        """The active panel, or else the first in view that can be zoomed."""
        run, number = self.session.edited, len(self.session.runs) - 1
        panels = sorted(run.view.panels(run.model.params), key=lambda panel: panel.name != self.sizes.active)
        shown = (
            (panel, area)
            for panel in panels
            if self.camera.is_over(panel) and (area := self.sizes.areas.get((number, panel.name)))
        )
        return next(filter(None, (subject_of(run.view.content(panel.name), area) for panel, area in shown)), None)

    def zoom(self, direction: int, toward: Cell | None = None) -> None:
        if subject := self._subject():
            self.camera.zoom(subject, direction, toward)

    def move(self, dx: int, dy: int) -> None:
        if subject := self._subject():
            self.camera.move(subject, dx, dy)

    def pan(self, across: float, down: float) -> None:
        if subject := self._subject():
            self.camera.pan(subject, across, down)

    def toggle_inspector(self) -> None:
        if self.camera.cursor:
            self.camera.cursor = None
        else:
            self.camera.point_at_middle(self._subject())
            self.camera.point_at_learner(self.session.edited.view)

    def leave(self) -> None:
        if self.session.is_traveling:
            self.session.stop_traveling()
        else:
            self.camera.cursor = None

    def _cursor(self) -> Cell:
        if (cursor := self.camera.cursor) is None:
            raise InputError("Press i first, to pick a cell.")
        return cursor

    def next_brush(self) -> None:
        self._cursor()
        self.brush.next_choice()

    def next_brush_size(self) -> None:
        self._cursor()
        self.brush.next_size()

    def paint(self, name: str | None = None) -> str:
        event = Paint(self._edit_step(), *self._cursor(), self.brush.size, name or self.brush.name)
        showing, step, moment = self._last_paint  # a stroke is undone as a whole
        is_new_stroke = showing != self.open_runs.showings or (
            event.step != step and time.monotonic() > moment + _STROKE_SECONDS
        )
        message = self._revise(self.session.edited.recipe.branch(event), undoable=is_new_stroke)
        self._last_paint = self.open_runs.showings, event.step, time.monotonic()
        if not self.brush.choices:
            self.brush.name = event.brush
        return message

    def move_point(self) -> str:
        if not (key := self.session.edited.view.pointed_parameter):
            raise InputError("This run has no goal to move.")
        return self.set(key, self._cursor())

    def _players(self) -> list[Playing]:
        if not (players := self.session.players()):
            raise InputError("That is for a run that plays cases. Press 2 or 3 for one.")
        return players

    def try_start(self, text: str) -> str:
        for player in reversed(self._players()):
            player.try_start(text)
        return "Press . for the next tick, or space to run it." if self.paused else ""

    def toggle_particles(self) -> str:
        return [player.toggle_particles() for player in self._players()][-1]

    def toggle_band(self) -> str:
        self.shows_band = not self.shows_band
        is_hidden = self.shows_band and not self.sizes.chart_points
        return "The band is on the chart, which is out of view." if is_hidden else ""
