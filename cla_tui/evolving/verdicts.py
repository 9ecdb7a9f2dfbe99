"""How a case ended, in the words that the app and `trace` both use."""

import numpy as np

from cla_tui.core.panels import BLANK, FAILED, PASSED
from cla_tui.core.types import Array
from cla_tui.evolving.tasks.task import Cases, Task


def settling_tick(rows: Array) -> int | None:
    """The first row that comes again one or two ticks later. Nothing new can follow it."""
    ticks = (np.flatnonzero((rows[:-period] == rows[period:]).all(axis=1))[:1] for period in (1, 2))
    return min((int(tick) for found in ticks for tick in found), default=None)


def verdict(task: Task, tables: Array, case: Cases, settled: int | None) -> tuple[str, int]:
    """For one case, which settled at that tick if it did within the task's ticks. Gives the outcome too."""
    if not task.answerable(case.starts)[0]:
        return "a tie has no answer", BLANK
    points, solved = task.outcomes(tables, case)
    if solved[0]:
        return f"solved at tick {task.ticks if settled is None else settled}", PASSED
    ending = "out of time" if settled is None else f"stuck at tick {settled}"
    wrong = np.count_nonzero(points < task.points_a_cell)
    return f"{ending}, {wrong} wrong" if wrong else ending, FAILED
