"""All cells should end up blinking together (Sipper, Physica D 92, 1996)."""

from cla_tui.core.types import Array, Files
from cla_tui.evolving.engine.ticking import KEPT_ROWS
from cla_tui.evolving.engine.workspace import COUNTED, SOLVED, ScoringWorkspace
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.compiled import CountingTask
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import load, store


@inlined
def _mark(workspace: ScoringWorkspace) -> None:
    """A point for having just changed, and one for each next-door neighbor in the same state."""
    ticks, rows, marks, width = workspace.ticks, workspace.rows, workspace.marks, workspace.width
    before, last = rows[(ticks - 1) % KEPT_ROWS], rows[ticks % KEPT_ROWS]
    after, later = rows[(ticks + 1) % KEPT_ROWS], rows[(ticks + 2) % KEPT_ROWS]
    solved = counted = load(workspace.flags, COUNTED)
    cells, first = len(last), 0  # the first cell of this row of a torus
    for cell in range(cells):
        own, east = load(last, cell), cell + 1
        if east == first + width:
            east, first = first, east
        alike = ~(own ^ load(last, east)) & counted
        store(marks, cell, (own ^ load(before, cell)) & counted)
        store(marks, cells + cell, alike)
        store(marks, 2 * cells + east, alike)
        solved &= alike & (own ^ load(after, cell)) & ~(own ^ load(later, cell))
        if width < cells:
            south = cell + width if cell + width < cells else cell + width - cells
            alike = ~(own ^ load(last, south)) & counted
            store(marks, 3 * cells + cell, alike)
            store(marks, 4 * cells + south, alike)
            solved &= alike
    store(workspace.flags, SOLVED, solved)


class Sync(CountingTask):
    explanation = """
        The task is **sync**: all cells should end up blinking together: all 0, all 1, all 0. A cell earns a point for
        each next-door neighbor that it matches, and one for having just changed. Blinking is easy to learn. The hard
        part is the seams between stretches that blink out of step.
    """
    usual_starts = "coin"
    mark = staticmethod(_mark)
    extra_ticks = 2
    earlier_ticks = 1

    def __init__(self, params: RingParameters, files: Files) -> None:
        super().__init__(params, files)
        self.points_a_cell = 5 if self.space.is_torus else 3

    def question(self, start: Array) -> str:
        return "want all to blink as one"
