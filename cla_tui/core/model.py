"""What every model does: it steps, gives metrics, and keeps its state in arrays.

What only some models can do is in `abilities`, and what they look like is in `view`.
"""

from abc import ABC, abstractmethod
from collections.abc import Set
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from cla_tui.core.metrics import Metric
from cla_tui.core.parameters import Parameters
from cla_tui.core.types import Array, Files

if TYPE_CHECKING:
    from cla_tui.core.view import View

P = TypeVar("P", bound=Parameters)
State = dict[str, Array]


@dataclass(frozen=True)
class Resolution:
    """What some parameters, and the files that they name, mean for the others."""

    defaults: dict[str, Any] = field(default_factory=dict)  # used unless given
    fixed: dict[str, Any] = field(default_factory=dict)  # override a preset, and are an error against --set
    unused: tuple[str, ...] = ()  # would have no effect
    cause: str = ""  # the parameter that fixes them or leaves them unused


class Model(ABC, Generic[P]):
    name: ClassVar[str]
    step_name: ClassVar[str]
    metrics: ClassVar[tuple[Metric, ...]]  # the main one first
    parameters: type[P]
    jobs = 1  # the threads that a step may use. Any number gives the same bits

    def __init__(self, params: P, files: Files) -> None:
        self.params = params
        self.step = 0
        self.latest = np.full(len(self.metrics), np.nan)  # the metrics of the last step

    @classmethod
    def resolve(cls, params: P, files: Files, given: Set[str]) -> Resolution:
        """`given` names the parameters that were set. The others are at their declared defaults."""
        return Resolution()

    @classmethod
    def variant(cls, params: P) -> "type[Model[Any]]":
        """The model that runs these resolved parameters, where a problem has more than one."""
        return cls

    @classmethod
    @abstractmethod
    def check(cls, params: P, files: Files) -> None:
        """Refuse resolved parameters that are allowed one by one but not together."""

    @classmethod
    @abstractmethod
    def view(cls, params: P, step: int) -> "type[View[Any, Any]]":
        """How to show it at that step."""

    def advance(self, count: int) -> Array:
        """Take up to `count` steps, fewer if it ends. Gives a row of metrics a step."""
        rows = np.empty((count, len(self.metrics)))
        rows = rows[: 0 if self.has_ended else self._advance(rows)]
        if len(rows):
            self.step += len(rows)
            self.latest[:] = rows[-1]
        return rows

    @abstractmethod
    def _advance(self, rows: Array) -> int:
        """Fill rows of metrics from step `self.step + 1` on, and say how many."""

    @property
    def has_ended(self) -> bool:
        """Whether it has nothing left to find, and so takes no more steps until it is edited."""
        return False

    def state(self) -> State:
        """The live arrays that steps and edits change, not copies."""
        return {"latest": self.latest}

    def restore(self, step: int, state: State, params: P) -> None:
        for name, array in self.state().items():
            array[...] = state[name]
        self.step, self.params = step, params

    def steer(self, params: P) -> None:
        """Take parameters that changed in mid-run."""
        self.params = params

    @abstractmethod
    def answer(self) -> Any:
        """The result, as data that the caller may keep. An unsolved run must not be asked."""

    def findings(self) -> dict[str, Any]:
        """Results beyond the metrics, by the names that a report gives them."""
        return {}

    @classmethod
    def swept_findings(cls, params: P) -> tuple[Metric, ...]:
        """The findings that are numbers, or None, and that a sweep reports beside the metrics."""
        return ()

    def notes(self) -> list[str]:
        """What users should know about this run as it stands."""
        return []
