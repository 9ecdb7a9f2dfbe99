"""A run, for Python and for the headless commands."""

import math
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

from cla_tui.core.abilities import Automaton, Evaluation, Observable, Solvable, Testable
from cla_tui.core.errors import InputError
from cla_tui.core.interrupts import holding_interrupts
from cla_tui.core.model import Model
from cla_tui.core.parameters import STEPS, Domain, Parameters, Real, Whole
from cla_tui.core.progress import Progress, no_progress
from cla_tui.core.types import Array
from cla_tui.core.view import Later, View, at_once
from cla_tui.registry import is_own
from cla_tui.runs.history import Series
from cla_tui.runs.recipe import Paint
from cla_tui.runs.settings import parse, settings
from cla_tui.runs.storage.saved import BRUSH_SIZE, SavedRun, write_saved
from cla_tui.runs.timeline import Timeline

SECONDS = Real(0.001, 10**8)
_BATCH_SECONDS = 0.05  # no key waits for it, and a large grid stays in cache only within a batch


class Run:
    """One run of a model. `cla_tui.Run` adds drawing to it."""

    def __init__(
        self, saved: SavedRun, *, whole_history: bool = True, jobs: int = 1, progress: Progress = no_progress
    ) -> None:
        self.timeline = Timeline(saved, whole_history=whole_history, jobs=jobs)
        self.go_to(saved.step, progress)

    def __repr__(self) -> str:
        return f"<Run {self.timeline.recipe.name}, seed {self.seed}, {self.model.step_name.lower()} {self.steps}>"

    @property
    def model(self) -> Model[Parameters]:
        return self.timeline.model

    @property
    def steps(self) -> int:
        """The step that it is at."""
        return self.timeline.step

    @property
    def seed(self) -> int:
        return self.model.params.seed

    @property
    def params(self) -> dict[str, Any]:
        return self.timeline.recipe.values(self.model.params)

    @property
    def metrics(self) -> dict[str, float | None]:
        """Those of the last step. None where there is no value."""
        return {
            m.name: m.value(number) for m, number in zip(self.model.metrics, self.model.latest.tolist(), strict=True)
        }

    @property
    def solved(self) -> bool | None:
        """None for a problem that has no end."""
        return self.model.is_solved() if isinstance(self.model, Solvable) else None

    def step(self, count: int = 1, progress: Progress = no_progress, *, seconds: float | None = None) -> None:
        """Take this many steps, or fewer if that solves the problem or takes longer than `seconds`."""
        self.go_to(self.steps + STEPS.check("count", count), progress, seconds=seconds)

    def go_to(self, step: int, progress: Progress = no_progress, *, seconds: float | None = None) -> None:
        """Rewind or go on. Going forward again gives the same run, through its changes and edits."""
        step, limit = STEPS.check("step", step), math.inf if seconds is None else SECONDS.check("seconds", seconds)
        with holding_interrupts() as interrupted:  # so that Ctrl+C leaves a whole step
            self.timeline.head_for(step)
            first, began, aim = self.steps, 0.0, min(_BATCH_SECONDS, limit / 20)
            while self.steps < step and not interrupted() and self.timeline.advance(step - self.steps, aim):
                began = began or time.monotonic()  # not before, because the first step may have had to compile
                spent = (time.monotonic() - began) / limit
                progress(min(max((self.steps - first) / (step - first), spent), 1))
                if spent >= 1:
                    break

    def set(self, **changes: Any) -> None:
        """Change parameters from here on."""
        recipe = self.timeline.recipe
        values = {setting.key: parse(setting, recipe.model) for setting in settings(changes, "set()")}
        self.timeline.revise(recipe.changed(self.steps, values))

    def paint(self, x: int, y: int, brush: str | int, size: int = 1) -> None:
        """Push a square of grid cells to an action, or give ring cell `x` a rule."""
        x, y = (Whole(0, 1 << 30).check(axis, value) for axis, value in (("x", x), ("y", y)))
        event = Paint(self.steps, x, y, BRUSH_SIZE.check("size", size), Domain().check("brush", str(brush)))
        self.timeline.revise(self.timeline.recipe.branch(event))

    def series(self, progress: Progress = no_progress) -> Series:
        """The metrics of every step. A saved run has thinned its older ones, so those are replayed."""
        history = self.timeline.history
        if len(history.series.until(self.steps).steps) < self.steps:
            replayed = Run(SavedRun(self.timeline.recipe, self.steps), jobs=self.timeline.jobs, progress=progress)
            history = self.timeline.history = replayed.timeline.history
        return history.series.until(self.steps)

    @property
    def history(self) -> dict[str, Array]:
        """An array for `step` and one for each metric, with an entry a step from step 1."""
        steps, values = self.series()
        return {"step": steps.copy()} | {m.name: values[:, at].copy() for at, m in enumerate(self.model.metrics)}

    @property
    def findings(self) -> dict[str, Any]:
        """Results beyond the metrics, as a report gives them."""
        return self.model.findings()

    @property
    def notes(self) -> list[str]:
        return self.model.notes()

    def obstacle(self) -> str:
        """Why no number of steps can solve it, if that is proved."""
        return self.model.obstacle() if isinstance(self.model, Solvable) else ""

    def failure(self) -> str:
        """What to say of a run that is not solved. Nothing for any other."""
        model = self.model
        if not isinstance(model, Solvable) or model.is_solved():
            return ""
        if not self.steps and model.obstacle():
            return f"It cannot be solved. {model.obstacle()}"
        return f"Not solved after {self.steps:,} {self.model.step_name.lower()}s. {model.obstacle() or model.advice()}"

    def check_solved(self) -> None:
        if failure := self.failure():
            raise InputError(failure)

    @property
    def answer(self) -> Any:
        """An array of actions or pixels, a dict from node to color, a list of points, or rules. Raises if unsolved."""
        self.check_solved()
        return self.model.answer()

    def _observe(self, name: Literal["actions", "probabilities", "rewards"]) -> Array:
        if not isinstance(self.model, Observable):
            raise InputError(f"{self.model.name} has no {name}.")
        return self.model.observe(name)

    @property
    def actions(self) -> Array:
        """What each cell chose in the last epoch, of shape (height, width) or (nodes,)."""
        return self._observe("actions")

    @property
    def probabilities(self) -> Array:
        """With a last axis for the actions."""
        return self._observe("probabilities")

    @property
    def rewards(self) -> Array:
        return self._observe("rewards")

    def view(self, later: Later = at_once) -> View[Any, Any]:
        return self.model.view(self.model.params, self.steps)(self.model, later)

    def _testable(self) -> Testable:
        if not isinstance(self.model, Testable):
            raise InputError(f"{self.model.name} has no rules to test.")
        return self.model

    @property
    def rules(self) -> Automaton:
        """The result of a run that evolves rules."""
        return self._testable().automaton()

    @property
    def kept_generation(self) -> int:
        return self._testable().kept_step()

    def testing(self, cases: int | None, jobs: int | None, progress: Progress = no_progress) -> Iterator[Evaluation]:
        """Figures that are valid so far. By default on the run's own jobs, but a user's code has one thread."""
        usual = 1 if is_own(self.model.params.problem) else self.timeline.jobs
        return self._testable().testing(cases, usual if jobs is None else jobs, progress)

    def test(self, cases: int | None = None, jobs: int | None = None) -> Evaluation:
        """Those rules, tested on fresh cases."""
        return deque(self.testing(cases, jobs), maxlen=1)[0]

    def save(self, path: str | Path) -> None:
        write_saved(path, self.timeline.saved())
