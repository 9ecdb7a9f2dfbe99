"""How good an automaton is, on starts that the user gives."""

from collections.abc import Iterator

from cla_tui.core.errors import InputError
from cla_tui.core.parallel import in_order
from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import BLOCK
from cla_tui.evolving.tasks.task import Tally, Task


def answerable_starts(task: Task, starts: Array) -> Array:
    """A row for each. As with drawn starts, a tie is not counted."""
    if starts.shape[1:] not in ((task.cells,), (task.space.height, task.space.width)):
        shape = "×".join(map(str, starts.shape[:0:-1]))
        raise InputError(f"The starts have {shape} cells each, but the automaton is for {task.space}.")
    rows = starts.reshape(len(starts), -1)
    if not (has_answer := task.answerable(rows)).any():
        raise InputError("Every one of the starts is a tie, which has no answer.")
    return rows if has_answer.all() else rows[has_answer]


def given_tallies(task: Task, tables: Array, starts: Array, jobs: int) -> Iterator[Tally]:
    blocks = (starts[first : first + BLOCK] for first in range(0, len(starts), BLOCK))
    return in_order(lambda block: Tally.of(task.outcomes(tables, task.given(block))), blocks, jobs)
