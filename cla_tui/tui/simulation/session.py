"""The runs in view, one or two, which step and rewind together. Only the worker's thread touches them."""

import math
import time
from dataclasses import dataclass

from cla_tui.core.abilities import Solvable
from cla_tui.core.errors import InputError
from cla_tui.core.view import Playing
from cla_tui.runs.history import Series
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.storage.saved import SavedRun
from cla_tui.runs.timeline import Timeline
from cla_tui.tui.simulation.step_limiter import StepLimiter
from cla_tui.tui.simulation.viewed_run import ViewedRun

CHECKPOINT_BYTES = 128 << 20
_REPLAY_SECONDS = 0.03
_MOST_TICKS = 32  # between two looks at the keys


@dataclass(frozen=True)
class Parked:
    """What a tab holds while it is not in view."""

    runs: tuple[SavedRun, ...]  # one, or A and B
    previous: Series | None = None  # the history of the run that a restart replaced

    @property
    def has_begun(self) -> bool:
        return any(saved.has_begun for saved in self.runs)


class Session:
    def __init__(self, parked: Parked) -> None:
        self.runs = [ViewedRun(saved, CHECKPOINT_BYTES // len(parked.runs)) for saved in parked.runs]
        self.edited = self.runs[-1]  # the one that changes go to
        self.previous = parked.previous
        self.phase: int | None = None  # the last part of this step that is shown, when going part by part
        self.looks_back = False  # whether the state before this step is needed, for the inspector
        self._origin, self._target = self._slowest_step(), max(saved.step for saved in parked.runs)
        self._limiter, self._slower = StepLimiter(), self.edited
        self._frames, self._has_jumped = 0, False

    def _unfinished(self) -> list[ViewedRun]:
        return [run for run in self.runs if not run.model.has_ended]

    def _slowest_step(self) -> int:
        return min((run.step for run in self._unfinished()), default=0)

    def _behind(self) -> list[ViewedRun]:
        return [run for run in self._unfinished() if run.step < self._target]

    @property
    def step(self) -> int:
        """Where they are, or will be once a replay ends. A run that has ended may have stopped earlier."""
        return self._target if self._behind() else max(run.step for run in self.runs)

    @property
    def is_traveling(self) -> bool:
        return bool(self._behind())

    @property
    def activity(self) -> str:
        if self.is_traveling:
            share = max(self._slowest_step() - self._origin, 0) / max(self._target - self._origin, 1)
            return (
                f"Replaying to {self.edited.model.step_name.lower()} {self._target:,}: {share:.0%}. Escape stops here."
            )
        return "Replaying the step before this one..." if self._lagging_follower() else ""

    @property
    def stage(self) -> str:
        if self.phase is not None:
            return self.edited.view.phases[self.phase]
        if not self._unfinished() and all(
            isinstance(run.model, Solvable) and run.model.is_solved() for run in self.runs
        ):
            return "solved"
        return "" if self._steps_left() or self.edited.view.is_playback else "done"

    def _steps_left(self) -> float:
        if not self._unfinished():
            return 0
        return max(self.edited.model.params.steps - self.step, 0) if self.edited.view.stops_at_steps else math.inf

    def players(self) -> list[Playing]:
        return [view for run in self.runs if isinstance(view := run.view, Playing)]

    def parked(self, *, any_size: bool = False) -> Parked:
        return Parked(tuple(run.saved(self.step, any_size=any_size) for run in self.runs), self.previous)

    def outline(self) -> Parked:
        return Parked(tuple(run.outline(self.step) for run in self.runs))

    def go_to(self, step: int) -> None:
        self.phase, self._has_jumped = None, True
        for run in self.runs:
            run.timeline.head_for(step)
        self._origin, self._target = self._slowest_step(), step
        self.catch_up()

    def stop_traveling(self) -> None:
        """Where the slower run has got to."""
        if self.is_traveling:
            self._target = self._slowest_step()
            for run in self.runs:
                if run.step > self._target:
                    run.timeline.head_for(self._target)

    @property
    def _is_in_mid_step(self) -> bool:
        return self.phase is not None and self.phase + 1 < len(self.edited.view.phases)

    def next_phase(self) -> None:
        if self._is_in_mid_step:
            self.phase = (self.phase or 0) + 1
        else:
            self.step_once()
            self.phase = 0 if self.edited.view.phases else None

    def step_once(self) -> None:
        if self._is_in_mid_step:
            self.phase = None
        elif not self._unfinished():
            raise InputError("It is solved, and holds here until you edit it. Press i to paint, or b to go back.")
        else:
            self.go_to(self.step + 1)

    def revise(self, recipe: Recipe) -> None:
        if recipe.log != self.edited.recipe.log:
            if self.is_traveling:
                raise InputError("Wait for the replay to end, or press escape to stop it here.")
            self.phase, self._target = None, self.step
        self.edited.timeline.revise(recipe)

    def _lagging_follower(self) -> Timeline | None:
        runs = self.runs if self.phase is not None else [self.edited] if self.looks_back else []
        return next(filter(None, (run.lagging_follower() for run in runs)), None)

    def catch_up(self) -> bool:
        """Replay for a moment, if there is anything to replay."""
        deadline, worked = time.monotonic() + _REPLAY_SECONDS, False
        while time.monotonic() < deadline:
            if behind := self._behind():
                run = min(behind, key=lambda run: run.step)
                run.timeline.advance(self._target - run.step)
            elif not ((follower := self._lagging_follower()) and follower.advance(self._steps_behind(follower))):
                break
            worked = True
        if self._has_jumped and not self.is_traveling:
            self._has_jumped = False
            for player in self.players():
                player.replay_case()
        return worked

    def _steps_behind(self, follower: Timeline) -> int:
        return next(run.step for run in self.runs if run.recipe is follower.recipe) - 1 - follower.step

    def work(self, paused: bool) -> tuple[bool, float | None]:
        """Do what is due. Says whether anything changed, and how long until more is due; None is never."""
        if self.catch_up():
            self._limiter.rest()
            return True, 0
        is_playback = self.edited.view.is_playback
        if paused or not (is_playback or self._steps_left()):
            self._limiter.rest()
            return False, None
        due, wait = self._limiter.due(self.edited.model.params.pace)
        if not due:
            return False, wait
        self._limiter.took(self._tick(int(min(due, _MOST_TICKS))) if is_playback else self._advance(due))
        return True, 0

    def play_frame(self) -> bool:
        """Beside evolution, cases play at the pace of the frames. False if there are none."""
        self._frames += 1
        for player in (players := self.players()):
            if self._frames % player.frames_a_tick() == 0:
                player.tick()
        return bool(players)

    def _tick(self, count: int) -> int:
        for player in self.players() * count:
            player.tick()
        return count

    def _advance(self, due: float) -> int:
        """The slower run takes a moment's worth of steps, and the other follows."""
        first, self.phase, unfinished = self.step, None, self._unfinished()
        leader = self._slower if self._slower in unfinished else unfinished[0]
        self._origin, self._target = first, first + leader.timeline.advance(min(due, self._steps_left()))
        for run in self._behind():
            if run.timeline.advance(self._target - run.step) < self._target - first:
                self._slower = run
        self.catch_up()
        return self._target - first

    @property
    def speed(self) -> float:
        return self._limiter.speed if self._steps_left() else 0
