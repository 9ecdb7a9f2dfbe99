"""Moving a model through time, forward and back, by its recipe."""

import time

from cla_tui.core.abilities import Paintable
from cla_tui.core.errors import InputError
from cla_tui.core.model import Model
from cla_tui.core.parameters import Parameters, with_values
from cla_tui.runs.checkpoints import Checkpoint, Checkpoints, state_bytes
from cla_tui.runs.history import History
from cla_tui.runs.recipe import Event, Paint, Recipe
from cla_tui.runs.storage.saved import EARLIER_STATES_BYTES, SavedRun

_BRIEF_SECONDS = 0.008  # long enough that Python's share is small, short enough that keys feel instant
_LARGEST_BATCH = 1 << 15
_FIRST_SAVED_CHECKPOINT = 1000


class Timeline:
    """The state at a step includes the events stamped with that step. Batch sizes never affect a result."""

    def __init__(
        self, saved: SavedRun, *, whole_history: bool = False, memory: int = EARLIER_STATES_BYTES, jobs: int = 1
    ) -> None:
        """The model starts as near to the saved step as a checkpoint allows. `memory` is for checkpoints, in bytes."""
        self.recipe, self.jobs = saved.recipe, jobs
        self.model = self._new_model()
        self.history = History(len(self.model.metrics), whole=whole_history)
        if saved.history:
            self.history.replace(saved.history)
        self._events, self._batch, self._unsaved_seconds = 0, 1, 0.0
        self._follower: Timeline | None = None
        self._is_mid_step = False  # left so by an interrupt that would not wait
        size, stored = state_bytes(self.model), [c for c in saved.checkpoints if c.fits(self.model)]
        if len(stored) < len(saved.checkpoints) and not saved.is_migrated:
            raise InputError("The saved run is damaged: its state does not match its parameters.")
        self._checkpoint_seconds = max(_BRIEF_SECONDS, size * 5e-9)  # copying stays under a tenth of the time
        self.checkpoints = Checkpoints(memory // size)
        if self.checkpoints.room > 2:
            self.checkpoints.add(Checkpoint.of(self.model, 0), 0)
        for checkpoint in stored:
            self.checkpoints.add(checkpoint, saved.step)
        if start := Checkpoints(len(stored), stored).latest(saved.step):
            self._restore(start)
        self._apply_due()

    @property
    def step(self) -> int:
        return self.model.step

    def _new_model(self) -> Model[Parameters]:
        model = self.recipe.model(self.recipe.params, self.recipe.files)
        model.jobs = self.jobs
        return model

    def _restore(self, checkpoint: Checkpoint) -> None:
        self._events, self._batch = checkpoint.events, 1
        self.model.restore(checkpoint.step, checkpoint.state, self.recipe.params_after(self.recipe.log[: self._events]))

    def _apply(self, event: Event) -> None:
        if isinstance(event, Paint):
            if not isinstance(self.model, Paintable):
                raise InputError(f"{self.model.name} cannot be painted.")
            self.model.paint(event.x, event.y, event.size, event.brush)
        else:
            self.model.steer(with_values(self.model.params, {event.key: event.value}))
        self._events, self._batch = self._events + 1, 1

    def _apply_due(self) -> None:
        while self._events < len(self.recipe.log) and self.recipe.log[self._events].step <= self.step:
            self._apply(self.recipe.log[self._events])

    def advance(self, most: float, aim: float = _BRIEF_SECONDS) -> int:
        """Take one batch of steps, about `aim` seconds' worth, and say how many. It is 0 only at the end."""
        count = int(min(most, self._batch))
        if self._events < len(self.recipe.log):
            count = min(count, self.recipe.log[self._events].step - self.step)
        began = time.perf_counter()
        try:
            rows = self.model.advance(count)
        except KeyboardInterrupt:
            self._is_mid_step = True
            raise
        seconds = time.perf_counter() - began
        if rows.size:
            self.history.record(self.step, rows)
            self._batch = int(min(max(len(rows) * aim / seconds, 1), 16 * self._batch, _LARGEST_BATCH))
            self._unsaved_seconds += seconds
        if self._unsaved_seconds >= self._checkpoint_seconds and self.checkpoints.room:
            self.checkpoints.add(Checkpoint.of(self.model, self._events), self.step)
            self._unsaved_seconds = 0
        self._apply_due()
        return len(rows)

    def head_for(self, step: int) -> None:
        """Jump as near to `step` as a checkpoint allows, without passing it. `advance` does the rest."""
        checkpoint = self.checkpoints.latest(step)
        if checkpoint and (self._is_mid_step or not checkpoint.step <= self.step <= step):
            self._restore(checkpoint)
        elif self._is_mid_step or step < self.step:
            self.model, self._events, self._batch = self._new_model(), 0, 1
        self._is_mid_step = False
        self._apply_due()

    def revise(self, recipe: Recipe) -> None:
        """Take a recipe with new events at this step, which end the old future, or with new free parameters."""
        if recipe.log != self.recipe.log:
            for event in recipe.until(self.step)[self._events :]:
                self._apply(event)  # first, because the model may refuse it
                self.recipe = self.recipe.branch(event)
                self.history.forget_after(self.step)
                self.checkpoints.forget_after(self.step)
        self.recipe = recipe
        self.model.params = recipe.params_after(recipe.log[: self._events])
        if self._follower and self._follower.step >= self.step:
            self._follower = None

    def follower(self) -> "Timeline":
        """A second model, for showing how the last step found things. It is headed for the step before this one."""
        follower = self._follower = self._follower or Timeline(SavedRun(self.recipe), memory=0, jobs=self.jobs)
        follower.recipe, follower.checkpoints = self.recipe, self.checkpoints
        follower.head_for(self.step - 1)
        return follower

    def saved(self, *, with_state: bool = True) -> SavedRun:
        kept: list[Checkpoint] = []
        if with_state:
            earlier = [c for c in self.checkpoints.kept if c.step >= _FIRST_SAVED_CHECKPOINT and c.step != self.step]
            kept = Checkpoints(EARLIER_STATES_BYTES // state_bytes(self.model), earlier, self.step).kept
            if not self._is_mid_step:
                kept.append(Checkpoint.of(self.model, self._events))
        return SavedRun(self.recipe, self.step, self.history.series.thinned(), tuple(kept))
