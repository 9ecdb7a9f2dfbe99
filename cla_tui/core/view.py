"""How a model is shown and explained, in the app and in figures. Looking never changes a run."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar, runtime_checkable

from cla_tui.core.model import Model, P
from cla_tui.core.panels import Bars, Content, Layer
from cla_tui.core.progress import Progress, no_progress

M = TypeVar("M", bound=Model[Any])
T = TypeVar("T")


class Form(Enum):
    """What a layout must know of a panel before it has any content."""

    PICTURE = auto()  # a Layer of a fixed width and height
    HISTORY = auto()  # a Layer of a fixed width, with a row a step
    DIAGRAM = auto()  # a Diagram of a fixed width
    NETWORK = auto()  # a Network, or Bars: it fills whatever room it gets
    SUMMARY = auto()  # a Table or a Plot: small, and the first to go when room is short


@dataclass(frozen=True)
class Panel:
    name: str  # one word, by which a figure can ask for it
    title: str
    caption: str
    form: Form
    width: int = 0  # in cells
    height: int = 0
    phase: int = 0  # the part of a step that changes it


class Reference(NamedTuple):
    """A level to compare the chart's first curve with."""

    label: str
    value: float


@dataclass(frozen=True)
class Inspection:
    title: str
    lines: tuple[str, ...]
    surroundings: Layer | None = None  # a few cells, with the inspected one in the middle
    related: tuple[tuple[int, int], ...] = ()  # other cells to mark, as (x, y)
    node: int | None = None  # which node of a Network it is


class Later(Protocol):
    """Runs work that is too slow to do between two frames, and gives None until it is done.

    `key` changes whenever the result would. `work` runs on another thread, so it must not read what steps change.
    With `keep_stale`, a new key waits for the work in hand, and the last result stands meanwhile.
    """

    def __call__(
        self, name: str, key: object, work: Callable[[Progress], T], *, keep_stale: bool = False
    ) -> T | None: ...


def at_once(name: str, key: object, work: Callable[[Progress], T], *, keep_stale: bool = False) -> T:
    """The `Later` for figures, which can wait."""
    return work(no_progress)


class View(ABC, Generic[M, P]):
    """The class methods need only parameters, so the screen is drawn before the model has loaded."""

    chart_title: ClassVar[str]
    phases: ClassVar[tuple[str, ...]] = ()  # the parts of a step
    stops_at_steps: ClassVar[bool] = False  # otherwise the app runs on past `steps`
    is_playback: ClassVar[bool] = False  # nothing learns: there is no chart, and `speed` sets the ticks of `Playing`
    hidden_parameters: ClassVar[tuple[str, ...]] = ()
    pointed_parameter: ClassVar[str] = ""  # a point that can be moved to the inspected cell
    whole_picture_matters: ClassVar[bool] = False  # whether a shrunk picture reads better than a window
    brush_size: ClassVar[int] = 1

    def __init__(self, model: M, later: Later = at_once) -> None:
        self.model, self.later = model, later

    @classmethod
    @abstractmethod
    def panels(cls, params: P) -> tuple[Panel, ...]:
        """The most important first. Inspecting and painting take the x and y of the first that has a width."""

    @classmethod
    @abstractmethod
    def charted(cls, params: P) -> tuple[str, ...]:
        """The metrics that the chart plots, the main one first. Shares have one axis, and other numbers another."""

    @classmethod
    @abstractmethod
    def lesson(cls, params: P) -> str:
        """What is on the screen and how it works, in Markdown, for someone who has never heard of it."""

    @classmethod
    @abstractmethod
    def size_label(cls, params: P) -> str:
        """Such as `48×48` or `29 cells`."""

    @classmethod
    def method_label(cls, params: P) -> str:
        """A short name for how it learns, such as `L_R-P`."""
        return ""

    @classmethod
    def resized(cls, params: P, width: int, height: int) -> dict[str, int]:
        """The parameters for a generated world whose pictures fit so many cells. Nothing if its size is not free."""
        return {}

    @classmethod
    def start_question(cls, params: P) -> str:
        """Asks the user for a start of their own, if the view is `Playing`."""
        return ""

    @abstractmethod
    def content(self, panel: str) -> Content | None:
        """None while it is being worked out."""

    @abstractmethod
    def inspect(self, x: int, y: int, before: Callable[[], M]) -> Inspection:
        """Why a cell did what it did. `before()` gives the model as the last step found it."""

    def chances(self, x: int, y: int) -> Bars | None:
        """A cell's probabilities, if it has any."""
        return None

    def chart_floor(self) -> float:
        """Lower shares are of no interest, so the app's small chart need not make room for them."""
        return 0

    def references(self) -> list[Reference]:
        return []

    def remark(self, panel: str) -> str:
        """A few live words for a panel's frame."""
        return ""

    def notes(self) -> list[str]:
        return self.model.notes()


@runtime_checkable
class Playing(Protocol):
    """A view that plays cases on a clock of its own. A figure plays a few whole ones."""

    def frames_a_tick(self) -> int:
        """Its pace while the run goes on beside it."""

    def tick(self) -> None: ...

    def next_case(self) -> None: ...

    def replay_case(self) -> None:
        """Show the case in view under the rules of the current step."""

    def position(self) -> str:
        """Such as `Case 7, tick 76 of 298`."""

    def try_start(self, text: str) -> None: ...

    def toggle_particles(self) -> str:
        """Gives any message for the user."""
