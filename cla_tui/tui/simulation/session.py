"""The run in view: its stepping, its rewinding and its edits. Only the worker's thread touches it."""

import math
import time
from dataclasses import dataclass
from typing import Any

from cla_tui.core.errors import InputError
from cla_tui.core.model import Model
from cla_tui.core.view import Later, View, at_once
from cla_tui.runs.checkpoints import state_bytes
from cla_tui.runs.history import Series
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.storage.saved import LARGE_BYTES, SavedRun
from cla_tui.runs.timeline import Timeline
from cla_tui.tui.simulation.step_limiter import StepLimiter

CHECKPOINT_BYTES = 128 << 20


@dataclass(frozen=True)
class Parked:
    """A run that is not in view."""

    saved: SavedRun
    previous: Series | None = None  # the history of the run that a restart replaced


class Session:
    def __init__(self, parked: Parked) -> None:
        self.timeline = Timeline(parked.saved, memory=CHECKPOINT_BYTES)
        self.previous = parked.previous
        self.phase: int | None = None  # the last part of this step that is shown, when going part by part
        self.looks_back = False  # whether the state before this step is needed, for the inspector
        self._journey = self.timeline.step, parked.saved.step  # from where and to where it is being replayed
        self._view: View[Any, Any] | None = None
        self.later: Later = at_once
        self.pace = StepLimiter()

    @property
    def model(self) -> Model[Any]:
        return self.timeline.model

    @property
    def view(self) -> View[Any, Any]:
        kind = self.model.view(self.model.params, self.model.step)
        if type(self._view) is not kind or self._view is None:
            self._view = kind(self.model)
        self._view.model, self._view.later = self.model, self.later
        return self._view

    @property
    def recipe(self) -> Recipe:
        return self.timeline.recipe

    @property
    def step(self) -> int:
        """Where it is, or will be once a replay ends."""
        return max(self.timeline.step, self._journey[1])

    @property
    def is_traveling(self) -> bool:
        return self.timeline.step < self._journey[1]

    @property
    def activity(self) -> str:
        if self.is_traveling:
            share = (self.timeline.step - self._journey[0]) / (self._journey[1] - self._journey[0])
            return f"Replaying to {self.model.step_name.lower()} {self._journey[1]:,}: {share:.0%}. Escape stops here."
        return "Replaying the step before this one..." if self._lagging_follower() else ""

    @property
    def stage(self) -> str:
        if self.phase is not None:
            return self.view.phases[self.phase]
        return "solved" if self.model.has_ended else "" if self._steps_left() else "done"

    def _steps_left(self) -> float:
        if self.model.has_ended:
            return 0
        return max(self.model.params.steps - self.step, 0) if self.view.stops_at_steps else math.inf

    def parked(self, *, any_size: bool = False) -> Parked:
        saved = self.timeline.saved(with_state=any_size or state_bytes(self.model) <= LARGE_BYTES)
        return Parked(SavedRun(saved.recipe, self.step, saved.history, saved.checkpoints), self.previous)

    def outline(self) -> SavedRun:
        """Enough to resume from, at no cost: it copies nothing."""
        checkpoint = self.timeline.checkpoints.latest(self.step)
        return SavedRun(self.recipe, self.step, None, (checkpoint,) if checkpoint else ()).compact()

    def go_to(self, step: int) -> None:
        self.phase = None
        self.timeline.head_for(step)
        self._journey = self.timeline.step, step
        self.catch_up()

    def stop_traveling(self) -> None:
        self._journey = 0, 0

    @property
    def _is_in_mid_step(self) -> bool:
        return self.phase is not None and self.phase + 1 < len(self.view.phases)

    def next_phase(self) -> None:
        if self._is_in_mid_step:
            self.phase = (self.phase or 0) + 1
        else:
            self.step_once()
            self.phase = 0

    def step_once(self) -> None:
        if self._is_in_mid_step:
            self.phase = None
        elif self.model.has_ended:
            raise InputError("It is solved, and holds here until you edit it. Press i to paint, or b to go back.")
        else:
            self.go_to(self.step + 1)

    def revise(self, recipe: Recipe) -> None:
        if recipe.log != self.recipe.log:
            self.check_arrived()
            self.phase = None
            self.stop_traveling()
        self.timeline.revise(recipe)

    def check_arrived(self) -> None:
        if self.is_traveling:
            raise InputError("Wait for the replay to end, or press escape to stop it here.")

    def _lagging_follower(self) -> Timeline | None:
        if self.view.phases and self.timeline.step and (self.looks_back or self.phase is not None):
            follower = self.timeline.follower()
            return follower if follower.step < self.timeline.step - 1 else None
        return None

    def before(self) -> Model[Any]:
        return self.timeline.follower().model

    def catch_up(self) -> bool:
        """Replay for a moment, if there is anything to replay."""
        deadline, worked = time.monotonic() + 0.03, False
        while time.monotonic() < deadline:
            if self.is_traveling:
                if not self.timeline.advance(self._journey[1] - self.timeline.step):
                    self.stop_traveling()
            elif not ((follower := self._lagging_follower()) and follower.advance(self.step - 1 - follower.step)):
                break
            worked = True
        return worked

    def work(self, paused: bool) -> tuple[bool, float | None]:
        """Do what is due. Says whether anything changed, and how long until more is due; None is never."""
        if self.catch_up():
            self.pace.rest()
            return True, 0
        if paused or not self._steps_left():
            self.pace.rest()
            return False, None
        due, wait = self.pace.due(self.model.params.pace)
        if not due:
            return False, wait
        self.phase = None
        self.pace.took(self.timeline.advance(min(due, self._steps_left())))
        self.catch_up()
        return True, 0

    @property
    def speed(self) -> float:
        return self.pace.speed if self._steps_left() else 0
