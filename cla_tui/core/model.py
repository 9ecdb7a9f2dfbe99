"""What every model offers. The app, rewinding, saving, exports and sweeps are written against this alone."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from cla_tui.core.errors import InputError
from cla_tui.core.layers import Layer
from cla_tui.core.metrics import Metric
from cla_tui.core.parameters import Parameters
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array, Files

State = dict[str, Array]


@dataclass(frozen=True)
class Resolution:
    """What some parameters, and the files that they name, mean for the others."""

    defaults: dict[str, Any] = field(default_factory=dict)  # used unless given
    fixed: dict[str, Any] = field(default_factory=dict)  # override a preset, and are an error against --set
    unused: tuple[str, ...] = ()  # would have no effect
    cause: str = ""  # the parameter that fixes them or leaves them unused


@dataclass(frozen=True)
class Inspection:
    title: str
    lines: tuple[str, ...]
    related: tuple[tuple[int, int], ...] = ()  # other cells to mark, as (x, y)


@dataclass(frozen=True)
class BackgroundMetric:
    """A figure that is too slow to work out between two frames. `key` changes whenever the figure would."""

    key: tuple[Any, ...]
    work: Callable[[Progress], tuple[str, float]]  # gives a label and a share


class Model(ABC):
    name: ClassVar[str]
    step_name: ClassVar[str]
    titles: ClassVar[tuple[str, ...]]  # of the three layers, then of the chart
    note_lines: ClassVar[int] = 1
    parameters: ClassVar[type[Parameters]]
    state_names: ClassVar[tuple[str, ...]]  # the attributes, all arrays, that steps and edits change
    phases: ClassVar[tuple[str, ...]] = ()  # the parts of a step
    answer_is_image: ClassVar[bool] = False
    has_end: ClassVar[bool] = False  # whether it can be `solved`
    is_ring: ClassVar[bool] = False  # a ring has rules to test, and the app stops evolving it at `steps`
    metrics: ClassVar[tuple[Metric, ...]]  # the main one first
    whole_picture_matters = False  # whether a shrunk picture reads better than a window
    brush_size = 1

    def __init__(self, params: Any, files: Files) -> None:
        self.params = params
        self.step = 0
        self.latest = np.full(len(self.metrics), np.nan)  # the metrics of the last step

    @classmethod
    def resolve(cls, params: Any, files: Files) -> Resolution:
        return Resolution()

    @classmethod
    @abstractmethod
    def check(cls, params: Any, files: Files) -> None:
        """Refuse resolved parameters that are allowed one by one but not together."""

    @classmethod
    @abstractmethod
    def extent(cls, params: Any) -> tuple[int, int | None]:
        """The width and height of the layers. There is no height if they scroll."""

    @classmethod
    @abstractmethod
    def lesson(cls, params: Any) -> str:
        """How the model works, in Markdown, for someone who has never heard of it."""

    def advance(self, count: int) -> Array:
        """Take up to `count` steps, fewer if that solves the problem. Gives a row of metrics a step."""
        rows = np.empty((count, len(self.metrics)))
        rows = rows[: 0 if self.solved else self._advance(rows)]
        if len(rows):
            self.step += len(rows)
            self.latest[:] = rows[-1]
        return rows

    @abstractmethod
    def _advance(self, rows: Array) -> int:
        """Fill rows of metrics from step `self.step + 1` on, and say how many."""

    @property
    def solved(self) -> bool | None:
        """None for a problem that has no end."""
        return None

    def failure(self) -> str:
        """What to say of a run that is not solved."""
        return f"Not solved after {self.step:,} {self.step_name.lower()}s."

    def state(self) -> State:
        """The live arrays, not copies."""
        return {name: getattr(self, name) for name in ("latest", *self.state_names)}

    def restore(self, step: int, state: State, params: Any) -> None:
        for name, array in self.state().items():
            array[...] = state[name]
        self.step, self.params = step, params

    def steer(self, params: Any) -> None:
        """Take parameters that changed in mid-run."""
        self.params = params

    @abstractmethod
    def brushes(self) -> tuple[str, ...]:
        """What can be painted. Empty if it has to be typed."""

    @abstractmethod
    def paint(self, x: int, y: int, size: int, brush: str) -> None:
        """Raises InputError, and changes nothing, if it cannot be done."""

    @abstractmethod
    def layers(self, still: bool = False) -> list[Layer]:
        """With `still`, for a file rather than for the live app."""

    @abstractmethod
    def inspect(self, x: int, y: int, before: Callable[[], Any]) -> Inspection:
        """Why a cell did what it did. `before()` gives this model as the last step found it."""

    @abstractmethod
    def answer(self) -> str | Array:
        """The result, as text or as an array with a value for each cell. An unsolved run must not be asked."""

    def notes(self) -> list[str]:
        """What users should know about this run as it stands."""
        return []

    def asides(self) -> dict[str, BackgroundMetric]:
        """May hold a "baseline" for the chart and a "result" for the notes."""
        return {}

    def tick(self) -> bool:
        """Move a picture that has its own clock, if there is one. That never changes the run."""
        return False

    def try_start(self, text: str) -> None:
        raise InputError("Only a ring can test a start. Press 2 or 3 for one.")
