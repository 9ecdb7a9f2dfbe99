"""What a task may be able to do, beyond what every task does."""

from typing import ClassVar, Protocol, runtime_checkable

from cla_tui.core.types import Array
from cla_tui.evolving.engine.workspace import Deal, Mark, ScoringWorkspace


@runtime_checkable
class Compiled(Protocol):
    """Kernels can deal and mark its cases, so whole generations and annealing run without Python."""

    cells: int
    ticks: int
    points_a_cell: int
    earlier_ticks: ClassVar[int]  # its points depend on the last tick, and on 0 or 1 before that
    deal: Deal
    mark: Mark

    def workspace(self) -> ScoringWorkspace: ...

    def program(self, tables: Array) -> Array:
        """For an automaton that will not change."""


@runtime_checkable
class Enumerable(Compiled, Protocol):
    """A start's odds and its answer go by its number of ones alone, so every start can be run and weighted."""

    chances: Array  # both by the number of ones
    has_answer: Array
