"""A run, for Python and for the headless commands."""

import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from cla_tui.core.errors import InputError
from cla_tui.core.model import Model
from cla_tui.core.parameters import STEPS, Domain, Whole
from cla_tui.core.progress import Progress, no_progress
from cla_tui.core.types import Array
from cla_tui.runs.history import Series
from cla_tui.runs.recipe import Paint
from cla_tui.runs.settings import parse, settings
from cla_tui.runs.storage.saved import BRUSH_SIZE, SavedRun, write_saved
from cla_tui.runs.timeline import Timeline

if TYPE_CHECKING:
    from cla_tui.evolving.evaluation.sampling import Evaluation
    from cla_tui.evolving.notation import Rules
    from cla_tui.evolving.ring import Ring


@contextmanager
def _whole_batches() -> Iterator[Callable[[], bool]]:
    """Hold Ctrl+C back until the block ends, so that it never leaves half a step. A second one is not held back."""
    if threading.current_thread() is not threading.main_thread():
        yield lambda: False
        return
    interrupts: list[int] = []

    def hold(number: int, frame: object) -> None:
        interrupts.append(number)
        signal.signal(signal.SIGINT, usual)

    usual = signal.signal(signal.SIGINT, hold)
    try:
        yield lambda: bool(interrupts)
    finally:
        signal.signal(signal.SIGINT, usual)
    if interrupts:
        signal.raise_signal(signal.SIGINT)


class Run:
    """One run of a model. Get one from `cla_tui.load`."""

    def __init__(self, saved: SavedRun, *, whole_history: bool = True, progress: Progress = no_progress) -> None:
        self.timeline = Timeline(saved, whole_history=whole_history)
        self.go_to(saved.step, progress)

    def __repr__(self) -> str:
        return f"<Run {self.timeline.recipe.name}, seed {self.seed}, {self.model.step_name.lower()} {self.steps}>"

    @property
    def model(self) -> Model:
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
        return self.model.solved

    def step(self, count: int = 1, progress: Progress = no_progress) -> None:
        """Take this many steps, or fewer if that solves the problem."""
        self.go_to(self.steps + STEPS.check("count", count), progress)

    def go_to(self, step: int, progress: Progress = no_progress) -> None:
        """Rewind or go on. Going forward again gives the same run, through its changes and edits."""
        step = STEPS.check("step", step)
        with _whole_batches() as interrupted:
            self.timeline.head_for(step)
            first = self.steps
            while self.steps < step and not interrupted() and self.timeline.advance(step - self.steps):
                progress((self.steps - first) / (step - first))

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
            replayed = Run(SavedRun(self.timeline.recipe, self.steps), progress=progress)
            history = self.timeline.history = replayed.timeline.history
        return history.series.until(self.steps)

    @property
    def history(self) -> dict[str, Array]:
        """An array for `step` and one for each metric, with an entry a step from step 1."""
        steps, values = self.series()
        return {"step": steps.copy()} | {m.name: values[:, at].copy() for at, m in enumerate(self.model.metrics)}

    @property
    def answer(self) -> str | Array:
        """What `--output` writes: text, or an array of actions or gray levels. Raises InputError if unsolved."""
        if self.solved is False:
            raise InputError(self.model.failure())
        answer = self.model.answer()
        return answer if isinstance(answer, str) else answer.copy()

    @property
    def is_ring(self) -> bool:
        return self.model.is_ring

    @property
    def ring(self) -> "Ring":
        if not self.is_ring:
            raise InputError(f"Only a ring has rules, and {self.model.name} is a grid.")
        return cast("Ring", self.model)

    @property
    def rules(self) -> "Rules":
        """A ring's result."""
        return self.ring.result_rules()

    @property
    def kept_generation(self) -> int:
        return self.ring.kept_generation

    def test(self, cases: int | None = None, jobs: int | None = None) -> "Evaluation":
        """A ring's result, tested on fresh cases."""
        return deque(self.ring.testing(cases, jobs, no_progress), maxlen=1)[0]

    def save(self, path: str | Path) -> None:
        write_saved(path, self.timeline.saved())
