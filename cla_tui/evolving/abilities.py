"""What a model needs for `evaluate`, `trace` and `search`, none of which takes a step of it."""

from typing import Protocol, runtime_checkable

from cla_tui.core.types import Files
from cla_tui.evolving.algorithms.search import Searcher
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.task import Task


@runtime_checkable
class Searchable(Protocol):
    @classmethod
    def new_task(cls, params: RingParameters, files: Files) -> Task: ...

    @classmethod
    def new_searcher(cls, task: Task) -> Searcher: ...
