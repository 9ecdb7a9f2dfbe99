"""The open runs, one for each problem, and the way back to those that were replaced."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from cla_tui.core.errors import InputError
from cla_tui.registry import is_own
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.sources import open_source
from cla_tui.runs.storage.saved import LARGE_BYTES, SavedRun
from cla_tui.tui.simulation.camera import Camera
from cla_tui.tui.simulation.session import Parked, Session

UNDO_DEPTH = 10


def slot_of(recipe: Recipe) -> str:
    return "own" if is_own(recipe.params.problem) else recipe.params.problem


@dataclass(frozen=True)
class UndoEntry:
    """What a command replaced: the slot that was in view, and the run that was in the slot that it filled."""

    shown: str
    slot: str
    replaced: Parked | None


class OpenRuns:
    def __init__(self, runs: Sequence[SavedRun]) -> None:
        """The first run is shown. One whose slot is taken was replaced earlier, and `undo` brings it back."""
        self._showings = 0  # how often another run has come into view
        self._parked: dict[str, Parked] = {}
        self._undo: deque[UndoEntry] = deque(maxlen=UNDO_DEPTH)
        self._redo: deque[UndoEntry] = deque(maxlen=UNDO_DEPTH)
        for saved in runs[1:]:
            if (slot := slot_of(saved.recipe)) in (slot_of(runs[0].recipe), *self._parked):
                self._undo.appendleft(UndoEntry(slot, slot, Parked(saved)))
            else:
                self._parked[slot] = Parked(saved)
        self.session = Session(Parked(runs[0]))
        self.lens = Camera(self.session.view)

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

    def _show(self, parked: Parked) -> UndoEntry:
        """Put a run in its slot and in view. If it fails to open, nothing changes."""
        session, slot, old = Session(parked), slot_of(parked.saved.recipe), self.session
        leaving = old.parked(any_size=slot != self.slot)
        replaced = leaving if slot == self.slot else self._parked.pop(slot, None)
        before = UndoEntry(self.slot, slot, replaced and Parked(replaced.saved.compact(), replaced.previous))
        if slot != self.slot:
            self._parked[self.slot] = leaving
        shape = [
            (s.view.size_label(s.model.params), getattr(s.model.params, "actions", 0), type(s.model))
            for s in (old, session)
        ]
        if shape[0] != shape[1]:
            self.lens = Camera(session.view)
        self.session, self._showings = session, self._showings + 1
        return before

    def _remember(self, before: UndoEntry) -> None:
        self._undo.append(before)
        self._redo.clear()

    def switch(self, problem: str) -> None:
        if problem != self.slot:
            self._show(self._parked.get(problem) or Parked(open_source(problem)))

    def _return_to(self, source: deque[UndoEntry], target: deque[UndoEntry]) -> None:
        before, shown = source[-1], self.slot
        replaced = self._show(before.replaced).replaced if before.replaced else None
        self.switch(before.shown)
        if not before.replaced and before.slot in self._parked:
            replaced = self._parked.pop(before.slot)
        source.pop()
        target.append(UndoEntry(shown, before.slot, replaced))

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
