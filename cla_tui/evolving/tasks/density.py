"""Every cell should end in the state that most cells started in (Sipper, Physica D 92, 1996)."""

from cla_tui.core.types import Array
from cla_tui.evolving.tasks.compiled import CountingTask


class Density(CountingTask):
    explanation = """
        The task is **density**: every cell should end in the state that most cells started in. No cell can count, so
        this is hard, and no automaton gets every start right. The starts that fail are those near half, where the
        majority is slim.
    """
    usual_starts = "skewed"
    has_ties = False

    def bars(self) -> list[float]:
        return [self.cells / 2]

    def question(self, start: Array) -> str:
        surplus = 2 * int(start.sum()) - self.cells
        return f"{super().question(start)}: {f'want all {int(surplus > 0)}' if surplus else 'a tie'}"
