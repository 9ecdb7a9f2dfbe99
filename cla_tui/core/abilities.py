"""What a model may be able to do. Callers ask for an ability with `isinstance` or `issubclass`, never for a kind."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol, runtime_checkable

from cla_tui.core.panels import Layer
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array

if TYPE_CHECKING:
    from PIL.Image import Image


@runtime_checkable
class Solvable(Protocol):
    def is_solved(self) -> bool: ...

    def obstacle(self) -> str:
        """Why no number of steps can solve it, if that is proved. Otherwise nothing."""

    def advice(self) -> str:
        """What to say of a run that is not solved yet."""


@runtime_checkable
class Paintable(Protocol):
    def brushes(self) -> tuple[str, ...]:
        """What can be painted. Empty if it has to be typed."""

    def paint(self, x: int, y: int, size: int, brush: str) -> None:
        """Raises InputError, and changes nothing, if it cannot be done."""


@runtime_checkable
class Observable(Protocol):
    def observe(self, name: Literal["actions", "probabilities", "rewards"]) -> Array:
        """A copy, of shape (height, width) or (nodes,). Probabilities have a last axis for the actions."""


@runtime_checkable
class TextAnswer(Protocol):
    def answer_text(self) -> str: ...


@runtime_checkable
class ImageAnswer(Protocol):
    def answer_image(self) -> "Layer | Image | Array":
        """A pixel a cell. A layer gets the colors that it has on screen."""


@dataclass(frozen=True)
class Evaluation:
    """`precision` is the mean cell score, and `solved` the share of cases solved. The intervals are 95% ones."""

    precision: float
    solved: float
    cases: int
    solved_cases: int
    precision_interval: tuple[float, float]
    solved_interval: tuple[float, float]


class Automaton(Protocol):
    """Rules. `str` spells them so that they can be read again."""

    def short(self) -> str:
        """The same, with repeats counted."""

    def census(self) -> str:
        """How many cells have each rule. Nothing for one rule that is meant for any number of cells."""


@runtime_checkable
class Testable(Protocol):
    """Its result is an automaton, which is tested on cases that played no part in choosing it."""

    def automaton(self) -> Automaton: ...

    def kept_step(self) -> int:
        """The step that the automaton comes from."""

    def testing(self, cases: int | None, jobs: int | None, progress: Progress) -> Iterator[Evaluation]:
        """Figures that are valid so far. The last is the whole."""

    def conditions(self, cases: int) -> str:
        """What the figures were measured on."""
