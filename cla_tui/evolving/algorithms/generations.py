"""Cellular programming's loop: a task scores the offspring, and then they breed."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.cellular import OFFSPRING, Population, conclude_kernel
from cla_tui.evolving.engine.few_cases import MOST_CASES, new_few_cases, run_few, write_few
from cla_tui.evolving.engine.scoring import cell_points_kernel, run_cases
from cla_tui.evolving.engine.ticking import BLOCK, blocks_of, write_program
from cla_tui.evolving.engine.workspace import Deal, Mark, ScoringWorkspace
from cla_tui.evolving.tasks.abilities import Compiled
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.jit import kernel
from cla_tui.kernels.randomness import substream
from cla_tui.kernels.simd import aligned_zeros

Evolver = Callable[[Population, int, Array], int]
"""Given the generations done: fills rows of metrics for the next ones, and says how many."""

_THREAD_UPDATES = 3 * 10**7  # in a generation. With fewer, waking a thread takes as long as its work.


@cache
def _generations_kernel(
    deal: Deal, mark: Mark, radius: int, write: Callable[..., None], run: Callable[..., None]
) -> Callable[..., None]:
    cell_points, conclude = cell_points_kernel(deal, mark, run), conclude_kernel(radius)

    @kernel
    def generations(ring: Population, workspace: ScoringWorkspace, program: Any, done: int, rows: Array) -> None:
        for row in range(len(rows)):
            write(ring.tables[OFFSPRING], program)
            key, blocks = substream(ring.training_key, done + row + 1), (ring.cases + BLOCK - 1) // BLOCK
            cell_points(workspace, program, key, 0, blocks, ring.cases, ring.points)
            conclude(ring, done + row + 1, rows[row])

    return generations


class _InKernels:
    """Whole generations, with no Python between them."""

    def __init__(self, task: Compiled, radius: int, ring: Population) -> None:
        self._workspace = task.workspace()
        self._program: object
        if radius == 1 and ring.cases <= MOST_CASES:
            self._program = new_few_cases(self._workspace, ring.cases, task.earlier_ticks)
            self._kernel = _generations_kernel(task.deal, task.mark, radius, write_few, run_few)
        else:
            self._program = task.program(ring.offspring)
            self._kernel = _generations_kernel(task.deal, task.mark, radius, write_program, run_cases)

    def __call__(self, ring: Population, done: int, rows: Array) -> int:
        self._kernel(ring, self._workspace, self._program, done, rows)
        return len(rows)


class _OnThreads:
    """Each thread scores some of the blocks. Points are whole numbers, so their sum does not depend on the split."""

    def __init__(self, task: Compiled, radius: int, ring: Population, threads: int) -> None:
        self._cell_points, self._conclude = cell_points_kernel(task.deal, task.mark, run_cases), conclude_kernel(radius)
        self._program = task.program(ring.offspring)
        self._workspaces = [task.workspace() for _ in range(threads)]
        self._points = [aligned_zeros((task.cells,), np.float64) for _ in range(threads)]
        self._ends = [len(blocks_of(ring.cases)) * thread // threads for thread in range(threads + 1)]

    def _score(self, thread: int, key: int, cases: int) -> None:
        first, last = self._ends[thread : thread + 2]
        self._cell_points(self._workspaces[thread], self._program, key, first, last, cases, self._points[thread])

    def __call__(self, ring: Population, done: int, rows: Array) -> int:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(len(self._points) - 1) as pool:
            for generation, row in enumerate(rows, done + 1):
                write_program(ring.offspring, self._program)
                key = substream(ring.training_key, generation)
                others = [pool.submit(self._score, thread, key, ring.cases) for thread in range(1, len(self._points))]
                self._score(0, key, ring.cases)
                for other in others:
                    other.result()
                np.add.reduce(self._points, out=ring.points)
                self._conclude(ring, generation, row)
        return len(rows)


def _in_python(task: Task, ring: Population, done: int, rows: Array) -> int:
    """One generation a call, so that a mistake in a user's file leaves the run at a whole generation."""
    key = substream(ring.training_key, done + 1)
    ring.points[:] = task.cell_points(ring.offspring, key, blocks_of(ring.cases), ring.cases)
    conclude_kernel(task.space.radius)(ring, done + 1, rows[0])
    return 1


def evolver(task: Task, ring: Population, jobs: int = 1) -> Evolver:
    """The fastest way to evolve populations of this shape."""
    radius = task.space.radius
    if not isinstance(task, Compiled):
        return partial(_in_python, task)
    threads = min(jobs, len(blocks_of(ring.cases)), task.cells * task.ticks * ring.cases // _THREAD_UPDATES)
    return _OnThreads(task, radius, ring, threads) if threads > 1 else _InKernels(task, radius, ring)
