"""A task from a user's file: the functions `starts(rng, cases, cells)` and `score(start, last, after)`."""

from cla_tui.core.errors import InputError, option
from cla_tui.core.types import Array, Files
from cla_tui.core.user_code import user_code
from cla_tui.evolving.engine.ticking import (
    BLOCK,
    KEPT_ROWS,
    from_row,
    new_program,
    new_rows,
    new_scratch,
    run_ticks,
    to_row,
)
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.task import Cases, Outcomes, Task
from cla_tui.kernels.randomness import substream


class OwnTask(Task):
    explanation = """
        The task is **your own**: `starts` in your file draws the cases, and `score` gives each cell a score from 0 to
        1. A case is solved when every cell scores 1.
    """

    def __init__(self, params: RingParameters, files: Files) -> None:
        super().__init__(params, files)
        self._code = user_code(files["problem"], params.problem)

    def threads(self, jobs: int | None) -> int:
        if jobs not in (None, 1):
            raise InputError(
                f"{option('jobs')} has no effect here: your own code runs on one thread, as it may not be thread-safe."
            )
        return 1

    def cases(self, key: int, block: int, count: int) -> Cases:
        size = min(count - block * BLOCK, BLOCK)
        return self.given(self._code.starts(substream(key, block) % 2**64, size, self.cells, self.params))

    def outcomes(self, tables: Array, cases: Cases) -> Outcomes:
        rows, starts = new_rows(self.cells), cases.starts
        rows[0] = to_row(starts)
        run_ticks(new_program(tables, self.space.height), rows, new_scratch(), 0, self.ticks + 1)
        last, after = (from_row(rows[tick % KEPT_ROWS], len(starts)) for tick in (self.ticks, self.ticks + 1))
        points = self._code.score(starts, last, after, self.params)
        return Outcomes(points, (points == 1).all(axis=1))
