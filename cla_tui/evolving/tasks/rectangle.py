"""Some cells of a hidden rectangle start at 1, and the torus should end up with all of that rectangle filled."""

import numpy as np

from cla_tui.core.errors import InputError
from cla_tui.core.types import Array, Files
from cla_tui.evolving.engine.ticking import BLOCK
from cla_tui.evolving.engine.workspace import ScoringWorkspace
from cla_tui.evolving.parameters import RingParameters
from cla_tui.evolving.tasks.compiled import CompiledTask
from cla_tui.evolving.tasks.task import Cases
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.randomness import random_shares
from cla_tui.kernels.simd import LANES, Vector, convert, pack

_SHORTEST, _MARGIN = 3, 3  # a side is at most the torus's, less the margin
_CHANCE_OF_ONE = 0.3


@inlined
def _whole(numbers: Vector) -> Vector:
    return convert(convert(numbers, np.int32), np.float32)


@inlined
def _extent(key: int, counter: int, size: int) -> tuple[Vector, Vector]:
    """The first place that a rectangle covers along one axis, and the first beyond it."""
    side = _whole(random_shares(key, counter) * max(size - _MARGIN - _SHORTEST + 1, 1)) + _SHORTEST
    first = _whole(random_shares(key, counter + BLOCK) * (size + 1 - side))
    return first, first + side


@inlined
def _deal(workspace: ScoringWorkspace, key: int, count: int) -> None:
    width = workspace.width
    height = len(workspace.start_halves) // width
    for group in range((count + LANES - 1) // LANES):
        left, right = _extent(key, group * LANES, width)
        top, bottom = _extent(key, 2 * BLOCK + group * LANES, height)
        for y in range(height):
            in_row = pack(top <= y) & pack(bottom > y)
            for x in range(width):
                cell, inside = y * width + x, in_row & pack(left <= x) & pack(right > x)
                is_one = random_shares(key, (4 + cell) * BLOCK + group * LANES) < _CHANCE_OF_ONE
                workspace.start_halves[cell, group] = inside & pack(is_one)
                workspace.answer_halves[cell, group] = inside


def _between_ones(lines: Array) -> Array:
    """For each case's line of bits: from its first 1 to its last."""
    return np.maximum.accumulate(lines, axis=1) & np.maximum.accumulate(lines[:, ::-1], axis=1)[:, ::-1]


class Rectangle(CompiledTask):
    explanation = """
        The task is **rectangle**: each case hides a rectangle, and about 30% of the cells in it start at 1. All of the
        cells in it should end at 1, and all others at 0. Most cells are outside, so ending at all 0 already scores
        about 75%. Good rules fill the gaps between the dots, and stop at the edges. For a start of your own, the answer
        is the smallest rectangle that holds its ones.
    """
    deal = staticmethod(_deal)

    def __init__(self, params: RingParameters, files: Files) -> None:
        super().__init__(params, files)
        self.answer_rows = self.cells

    @classmethod
    def check(cls, params: RingParameters) -> None:
        if not params.space.is_torus:
            raise InputError("rectangle is for a torus: set rows to 3 or more.")

    def given(self, starts: Array) -> Cases:
        """Nothing says which rectangle was meant, so it is the smallest that holds the ones."""
        frames = starts.reshape(-1, self.space.height, self.space.width)
        rows, columns = (_between_ones(frames.max(axis=axis)) for axis in (2, 1))
        return Cases(starts, (rows[:, :, None] & columns[:, None, :]).reshape(starts.shape))

    def question(self, start: Array) -> str:
        return f"{int(start.sum())} dots: want their rectangle"
