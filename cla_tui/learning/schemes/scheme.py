"""What a learning scheme is: a rule, what the cells remember for it, and its words."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from cla_tui.core.model import State
from cla_tui.core.types import Array
from cla_tui.learning.automata import Automata
from cla_tui.learning.epochs import Part
from cla_tui.learning.parameters import GridParameters
from cla_tui.learning.schemes.probabilities import Probabilities
from cla_tui.learning.topologies.topology import Topology


class Trial(NamedTuple):
    """What one cell had to learn from in an epoch."""

    cell: int
    action: int
    reward: bool
    neighbors: Array  # their actions
    names: tuple[str, ...]  # of the actions
    grade: float | None = None  # if it is between 0 and 1, `reward` was drawn with this chance


class Scheme(ABC):
    """Under every scheme a cell chooses by its probabilities."""

    uses: ClassVar[tuple[str, ...]]  # its parameters
    picture: ClassVar[tuple[str, str]] = "Internal probabilities", "How sure it is. Gray is undecided."

    def __init__(self, topology: Topology, action_count: int, affinity: int) -> None:
        """`affinity` is what the judge makes of each neighbor on an action: 1 for good, -1 for bad, 0 for unknown."""
        self.topology, self.action_count, self.affinity = topology, action_count, affinity
        self.probabilities = Probabilities(topology.layout, action_count)

    @abstractmethod
    def rule(self) -> Part:
        """The kernel `learn(cells, memory, epoch, begin, end)`. It must leave idle cells as they are."""

    def learn_graded(self, cells: Automata, memory: object, epoch: int, grades: Array) -> None:
        """From grades between 0 and 1. The cells' rewards have been drawn with those chances."""
        self.rule()(cells, memory, epoch, cells.begin, cells.end)

    def memory(self, params: GridParameters) -> object:
        """Whatever else the rule needs."""
        return ()

    def state(self) -> State:
        return {"beliefs": self.probabilities.table}  # the name that saved runs know it by

    def paint(self, cells: Array, action: int) -> None:
        """Make these cells sure of an action."""
        self.probabilities.lean(cells, action, 1)

    def sureness(self, params: GridParameters, cells: Array, chances: Array) -> Array:
        """From 0 to 1, for the picture. `chances` are the cells' probabilities."""
        count = chances.shape[-1]
        return (chances.max(axis=-1) * count - 1) / (count - 1)

    @classmethod
    def limit(cls, params: GridParameters, chances: Array) -> Array | None:
        """The mean probabilities in the long run, for fixed chances of a reward, where theory gives them."""
        return None

    @classmethod
    @abstractmethod
    def label(cls, params: GridParameters) -> str:
        """Its name in the status line."""

    @classmethod
    @abstractmethod
    def lesson(cls, params: GridParameters) -> str: ...

    @abstractmethod
    def explain(self, params: GridParameters, trial: Trial) -> list[str]:
        """The rule with its numbers filled in, for a trial that is still to be learned from."""


def moved(name: str, old: float, rate: float, target: float, spelled: str) -> str:
    """A probability's move toward a target."""
    change = f"+ {rate:g}×({spelled}−{old:.3f})" if target else f"− {rate:g}×{old:.3f}"
    return f"P({name}) = {old:.3f} {change} = {old + rate * (target - old):.3f}"


def in_proportion(tops: Array, bottoms: Array) -> Array | None:
    """Shares in proportion to these fractions. An infinite one takes all, and between two it is down to luck."""
    if not bottoms.all():
        return (bottoms == 0).astype(float) if (bottoms == 0).sum() == 1 else None
    return tops / bottoms / (tops / bottoms).sum()
