"""The open runs, a tab for each problem, and the way back to those that were replaced."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from cla_tui.core.errors import InputError
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.storage.autosave import Entry, Role
from cla_tui.runs.storage.saved import LARGE_BYTES, SavedRun
from cla_tui.tui.simulation.session import Parked, Session
from cla_tui.tui.simulation.snapshot import Tab

UNDO_DEPTH = 10
FIRST_TABS = ("consensus", "density", "sync")


def slot_of(recipe: Recipe, step: int = 0) -> str:
    if "problem" in recipe.files:
        return "own"
    return "watch" if recipe.model.view(recipe.params, step).is_playback else recipe.params.problem


def entries_for(*runs: SavedRun) -> list[Entry]:
    """To open the app on one run, or on A and B."""
    return [
        Entry(Role(slot_of(runs[-1].recipe, runs[-1].step), is_baseline=saved is not runs[-1]), saved)
        for saved in reversed(runs)
    ]


def tabs_of(names: dict[str, str]) -> tuple[Tab, ...]:
    """From the name of the run in each slot. The first tabs are always there."""
    return tuple(Tab(*entry) for entry in ({slot: slot for slot in FIRST_TABS} | names).items())


def grouped(entries: Sequence[Entry]) -> Iterator[tuple[Role, Parked]]:
    """Each A joins the B before it."""
    for _, group in groupby(entries, lambda entry: entry.role._replace(is_baseline=False)):
        members = list(group)
        yield members[0].role, Parked(tuple(entry.saved for entry in reversed(members[:2])))


@dataclass(frozen=True)
class UndoEntry:
    """What a command replaced: the slot that was in view, and what was in the slot that it filled."""

    shown: str
    slot: str
    replaced: Parked | None


def _compact(parked: Parked, limit: int = LARGE_BYTES) -> Parked:
    return Parked(tuple(saved.compact(limit) for saved in parked.runs), parked.previous)


class OpenRuns:
    def __init__(self, entries: Sequence[Entry]) -> None:
        """The first run that opens is shown. `complaints` says why those before it did not."""
        self.showings = 0  # how often another run has come into view
        self.complaints: list[InputError] = []
        self._parked: dict[str, Parked] = {}
        self._undo, self._redo = deque[UndoEntry](maxlen=UNDO_DEPTH), deque[UndoEntry](maxlen=UNDO_DEPTH)
        for role, parked in grouped(entries):
            if self._parked and (role.stack or role.slot in self._parked):
                (self._redo if role.stack == "redo" else self._undo).appendleft(UndoEntry(role.slot, role.slot, parked))
            else:
                self._parked[role.slot] = parked
        self._order = list(self._parked)  # of the tabs
        for slot, parked in self._parked.items():
            try:
                self.session, self.slot = Session(parked), slot
                del self._parked[slot]
                return
            except InputError as error:
                self.complaints.append(error)
        raise self.complaints[0]

    @property
    def tabs(self) -> tuple[Tab, ...]:
        names = {slot: parked.runs[-1].recipe.name for slot, parked in self._parked.items()}
        names[self.slot] = self.session.edited.recipe.name
        return tabs_of({slot: names[slot] for slot in self._order if slot in names})

    @property
    def can_undo_here(self) -> bool:
        return bool(self._undo) and self._undo[-1].slot == self.slot

    def entries(self, *, in_outline: bool = False) -> list[Entry]:
        """To autosave: those in view, the parked ones, and those that undo and redo would bring back, latest first.

        Empty if none has begun, so that a glance at the app hides no earlier work.
        """
        held = [(Role(self.slot), self.session.outline() if in_outline else self.session.parked())]
        held += [(Role(slot), _compact(parked)) for slot, parked in self._parked.items()]
        for name, stack in (("undo", self._undo), ("redo", self._redo)):
            for age, entry in enumerate(reversed(stack)):
                if entry.replaced and entry.replaced.has_begun:
                    held.append((Role(entry.slot, name, age), _compact(entry.replaced, LARGE_BYTES // 4)))
        if not (self.session.edited.timeline.history.last_step or any(parked.has_begun for _, parked in held)):
            return []
        return [
            Entry(role._replace(is_baseline=at > 0), saved)
            for role, parked in held
            for at, saved in enumerate(reversed(parked.runs))
        ]

    def show(self, parked: Parked, slot: str) -> UndoEntry:
        """Put runs in a slot and in view. If they fail to open, nothing changes."""
        session, leaving = Session(parked), self.session.parked(any_size=slot != self.slot)
        replaced = leaving if slot == self.slot else self._parked.pop(slot, None)
        entry = UndoEntry(self.slot, slot, replaced and _compact(replaced))
        if slot != self.slot:
            self._parked[self.slot] = leaving
        self._order += [slot] * (slot not in self._order)
        self.session, self.slot, self.showings = session, slot, self.showings + 1
        return entry

    def remember(self, entry: UndoEntry) -> None:
        self._undo.append(entry)
        self._redo.clear()

    def switch(self, slot: str) -> bool:
        """False if that tab holds no run yet."""
        if slot in self._parked:
            self.show(self._parked[slot], slot)
        return slot == self.slot

    def _return_to(self, source: deque[UndoEntry], target: deque[UndoEntry]) -> None:
        entry, shown = source[-1], self.slot
        replaced = self.show(entry.replaced, entry.slot).replaced if entry.replaced else None
        self.switch(entry.shown)
        if not entry.replaced and entry.slot in self._parked:
            replaced = self._parked.pop(entry.slot)
        source.pop()
        target.append(UndoEntry(shown, entry.slot, replaced))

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
