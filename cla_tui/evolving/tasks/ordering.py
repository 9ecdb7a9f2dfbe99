"""The ring should end up as its start, sorted: the zeros first, and then the ones."""

from cla_tui.core.errors import InputError
from cla_tui.core.types import Array
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.compiled import CountingTask


class Ordering(CountingTask):
    explanation = """
        The task is **ordering**: the ring should end up sorted, with all of its zeros on the left and all of its ones
        on the right. No cell knows where it is, but each has its own rule, so those near the left end can learn to hold
        0 and those near the right end 1. The cells between must pass ones to the right and zeros to the left, and lose
        none.
    """
    usual_starts = "uniform"

    @classmethod
    def check(cls, params: RingParameters) -> None:
        if params.space.is_torus:
            raise InputError(f"rows = {params.rows} is not allowed: ordering is for a ring, so use 1.")

    def bars(self) -> list[float]:
        return [self.cells - 1 - cell for cell in range(self.cells)]

    def question(self, start: Array) -> str:
        return f"{super().question(start)}: want them last"
