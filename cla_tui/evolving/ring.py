"""What the models of all methods share: a task, and a result that is an automaton."""

from abc import abstractmethod
from collections.abc import Iterator, Set

from cla_tui.core.abilities import Evaluation
from cla_tui.core.lazy_imports import imported
from cla_tui.core.model import Model, Resolution
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array, Files
from cla_tui.evolving import parameters
from cla_tui.evolving.algorithms.search import Searcher
from cla_tui.evolving.evaluation.sampling import testing
from cla_tui.evolving.notation import Rules
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.task import Task

METHODS = {
    "cellular": "cellular_ring:CellularRing",
    "genetic": "genetic_ring:GeneticRing",
}


class Ring(Model[RingParameters]):
    name = "a ring"
    step_name = "Generation"
    parameters = RingParameters

    def __init__(self, params: RingParameters, files: Files) -> None:
        super().__init__(params, files)
        self.task = self.new_task(params, files)

    @classmethod
    def resolve(cls, params: RingParameters, files: Files, given: Set[str]) -> Resolution:
        return parameters.resolve(params, files, given)

    @classmethod
    def variant(cls, params: RingParameters) -> "type[Ring]":
        return imported("cla_tui.evolving", METHODS[params.method])

    @classmethod
    def check(cls, params: RingParameters, files: Files) -> None:
        parameters.check(params, files)

    @classmethod
    def new_task(cls, params: RingParameters, files: Files) -> Task:
        return parameters.task_class(params)(params, files)

    @classmethod
    @abstractmethod
    def new_searcher(cls, task: Task) -> Searcher: ...

    @abstractmethod
    def result(self) -> Array:
        """A table for each cell."""

    @abstractmethod
    def kept_step(self) -> int: ...

    def shown(self) -> Array:
        """The tables at work on the screen."""
        return self.result()

    def automaton(self) -> Rules:
        return Rules.from_tables(self.result())

    def conditions(self, cases: int) -> str:
        return self.task.conditions(cases)

    def testing(self, cases: int | None, jobs: int | None, progress: Progress) -> Iterator[Evaluation]:
        return testing(self.task, self.result(), self.params.seed, cases, jobs, progress)

    def answer(self) -> Rules:
        return self.automaton()

    def answer_text(self) -> str:
        return f"{self.automaton()}\n"
