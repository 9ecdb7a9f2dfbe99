"""What a learning scheme is: a rule, what the cells remember for it, and its words."""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

from cla_tui.core.model import State
from cla_tui.core.types import Array
from cla_tui.learning.epochs import Part
from cla_tui.learning.parameters import GridParameters
from cla_tui.learning.schemes.probabilities import Probabilities
from cla_tui.learning.topologies.topology import Topology


class Trial(NamedTuple):
    """What one cell had to learn from in an epoch."""

    cell: int
    action: int
    reward: float
    neighbors: Array  # their actions
    names: tuple[str, ...]  # of the actions


class Scheme(ABC):
    """Under every scheme a cell chooses by its probabilities."""

    uses: ClassVar[tuple[str, ...]]  # its parameters

    def __init__(self, topology: Topology, action_count: int, affinity: int) -> None:
        """`affinity` is what the judge makes of each neighbor on an action: 1 for good, -1 for bad, 0 for unknown."""
        self.topology, self.action_count, self.affinity = topology, action_count, affinity
        self.probabilities = Probabilities(topology.layout, action_count)

    @abstractmethod
    def rule(self) -> Part:
        """The kernel `learn(cells, memory, epoch, begin, end)`. It must leave idle cells as they are."""

    def memory(self, params: GridParameters) -> object:
        """Whatever else the rule needs."""
        return ()

    def state(self) -> State:
        return {"beliefs": self.probabilities.table}  # the name that saved runs know it by

    def paint(self, cells: Array, action: int) -> None:
        """Make these cells sure of an action."""
        self.probabilities.lean(cells, action, 1)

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


def likeliest_rival(chances: Array, action: int) -> int:
    return max((other for other in range(len(chances)) if other != action), key=lambda other: chances[other])
