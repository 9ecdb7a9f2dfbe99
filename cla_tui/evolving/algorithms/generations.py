"""Cellular programming's loop: a task scores the offspring, and then they breed."""

from collections.abc import Callable
from functools import cache

from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.cellular import Population, conclude
from cla_tui.evolving.engine.scoring import cell_points_kernel
from cla_tui.evolving.engine.ticking import BLOCK, blocks_of, new_program, write_program
from cla_tui.evolving.engine.workspace import Deal, Mark, ScoringWorkspace
from cla_tui.evolving.tasks.abilities import Compiled
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.randomness import substream


@cache
def _generations_kernel(deal: Deal, mark: Mark) -> Callable[..., None]:
    cell_points = cell_points_kernel(deal, mark)

    @kernel
    def generations(ring: Population, workspace: ScoringWorkspace, program: Array, done: int, rows: Array) -> None:
        for row in range(len(rows)):
            write_program(ring.offspring, program)
            key, blocks = substream(ring.training_key, done + row + 1), (ring.cases + BLOCK - 1) // BLOCK
            cell_points(workspace, program, key, 0, blocks, ring.cases, ring.points)
            conclude(ring, done + row + 1, rows[row])

    return generations


def evolve(ring: Population, task: Task, done: int, rows: Array) -> int:
    """Fill rows of metrics from generation `done + 1` on, and say how many."""
    if isinstance(task, Compiled):
        program = new_program(ring.offspring, task.space.height)
        _generations_kernel(task.deal, task.mark)(ring, task.workspace(), program, done, rows)
        return len(rows)
    # One generation a call, so that a mistake in a user's file leaves the run at a whole generation.
    key = substream(ring.training_key, done + 1)
    ring.points[:] = task.cell_points(ring.offspring, key, blocks_of(ring.cases), ring.cases)
    conclude(ring, done + 1, rows[0])
    return 1
