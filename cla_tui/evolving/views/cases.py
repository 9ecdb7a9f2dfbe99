"""The cases that a view plays."""

from typing import Protocol

from cla_tui.evolving.given_starts import typed_start
from cla_tui.evolving.tasks.task import ENDLESS, Cases, Task
from cla_tui.kernels.randomness import Purpose, stream, substream


class CaseSource:
    """Gives one case at a time, with its question. It has its own random stream, so watching never changes a run."""

    def __init__(self, task: Task, seed: int) -> None:
        self._task, self._key = task, stream(seed, Purpose.DIAGRAM)
        self.number = 0  # of the latest

    def drawn(self) -> tuple[Cases, str]:
        starts, answers = self._task.cases(self._key, self.number + 1, ENDLESS)
        self.number += 1
        return Cases(starts[:1], answers[:1]), self._task.question(starts[0])

    def typed(self, text: str) -> tuple[Cases, str]:
        start = typed_start(text, self._task.space, substream(self._key, -self.number))
        self.number += 1
        return self._task.given(start[None]), f"{self._task.question(start)} (yours)"


class Player(Protocol):
    """Plays cases one after another. A case keeps the rules that it began with."""

    source: CaseSource
    tick: int

    def advance(self) -> None: ...

    def finish_case(self) -> None: ...

    def try_start(self, text: str) -> None: ...

    def replay(self) -> None:
        """Play this case again, as far as it had got, with the rules of now."""
