"""One run in view: its timeline, its view, and what its recent past looked like."""

import time
from dataclasses import replace
from typing import Any

from cla_tui.core.model import Model
from cla_tui.core.panels import Bars
from cla_tui.core.parallel import job_count
from cla_tui.core.view import View
from cla_tui.runs.checkpoints import state_bytes
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.storage.saved import LARGE_BYTES, SavedRun
from cla_tui.runs.timeline import Timeline

_RECENT_STEPS = 40
_REPLAY_SECONDS = 0.02  # the most to spend on a cell's recent past


class ViewedRun:
    def __init__(self, saved: SavedRun, memory: int) -> None:
        self.timeline = Timeline(saved, memory=memory, jobs=job_count(None))
        self._view: View[Any, Any] | None = None
        self._watched: object = None
        self._chances: dict[int, Bars | None] = {}  # of the watched cell, by step

    @property
    def model(self) -> Model[Any]:
        return self.timeline.model

    @property
    def recipe(self) -> Recipe:
        return self.timeline.recipe

    @property
    def step(self) -> int:
        return self.timeline.step

    @property
    def view(self) -> View[Any, Any]:
        kind = self.model.view(self.model.params, self.step)
        if self._view is None or type(self._view) is not kind:
            self._view = kind(self.model)
        self._view.model = self.model  # rewinding may have made a new one
        return self._view

    def before(self) -> Model[Any]:
        """The model as the last step found it."""
        return self.timeline.follower().model

    def view_before(self) -> View[Any, Any]:
        return type(self.view)(self.before(), self.view.later)

    def lagging_follower(self) -> Timeline | None:
        """The timeline of `before`, if it has steps to replay."""
        if not (self.view.phases and self.step):
            return None
        follower = self.timeline.follower()
        return follower if follower.step < self.step - 1 and not follower.model.has_ended else None

    def recent_chances(self, x: int, y: int) -> tuple[Bars, ...]:
        """Steps that went by unseen are replayed, if a checkpoint is near enough for that to be quick."""
        if (now := self.view.chances(x, y)) is None:
            return ()
        steps = range(max(self.step - _RECENT_STEPS, 0), self.step)
        if self._watched != (watched := (x, y, self.recipe.log)):
            self._watched, self._chances = watched, {}
        self._chances = {step: self._chances[step] for step in steps if step in self._chances} | {self.step: now}
        missing = [step for step in steps if step not in self._chances]
        if missing and state_bytes(self.model) <= LARGE_BYTES // 8:
            self._chances |= dict.fromkeys(missing)
            follower, deadline = self.timeline.follower(), time.monotonic() + _REPLAY_SECONDS
            follower.head_for(missing[0])
            while follower.step < self.step - 1 and time.monotonic() < deadline:
                if follower.step >= missing[0]:
                    self._chances[follower.step] = type(self.view)(follower.model).chances(x, y)
                if not follower.advance(max(missing[0] - follower.step, 1)):
                    break
            self._chances[follower.step] = type(self.view)(follower.model).chances(x, y)
        return tuple(bars for step in (*steps, self.step) if (bars := self._chances.get(step)))

    def saved(self, step: int, *, any_size: bool = False) -> SavedRun:
        """`step` may be one that it has yet to reach."""
        saved = self.timeline.saved(with_state=any_size or state_bytes(self.model) <= LARGE_BYTES)
        return replace(saved, step=self._reachable(step))

    def outline(self, step: int) -> SavedRun:
        """Enough to resume from, at no cost: it copies nothing."""
        checkpoint = self.timeline.checkpoints.latest(step)
        return SavedRun(self.recipe, self._reachable(step), None, (checkpoint,) if checkpoint else ()).compact()

    def _reachable(self, step: int) -> int:
        return self.step if self.model.has_ended else step
