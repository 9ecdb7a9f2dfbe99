"""The one loop, which joins a scheme, a topology and a judge."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.learning.automata import Automata

Part = Callable[..., object]


@inlined
def _no_review(cells: Automata, evidence: object, begin: int, end: int, tally: Array) -> None:
    pass


class Judge(NamedTuple):
    """A problem's kernels. Each works on the cells from `begin` to `end`, and adds its counts to the epoch's `tally`.

    `reward(cells, links, evidence, epoch, begin, end, tally)` sets their rewards, and says if they solve the problem.
    `review(cells, evidence, begin, end, tally)` sees them once they have learned.
    `links` comes from the topology, and `evidence` is whatever else the problem needs.
    """

    reward: Callable[..., bool]
    review: Part = _no_review
    is_local: bool = False  # it reads only neighbors and writes only its own cells, so threads can share it
    can_solve: bool = False  # if it is local: then no cell may run ahead, since any epoch may be the last


def epoch_loop(choose: Part, reward: Callable[..., bool], learn: Part, review: Part) -> Callable[..., int]:
    """The loop makes a plan's moves for each row of `tallies`, or for each `stride` rows if they span so many epochs.

    It stops at an epoch that solves the problem and gives its number, from 1. Otherwise it gives 0.
    """

    def epochs(
        cells: Automata,
        memory: object,
        links: object,
        evidence: object,
        moves: Array,
        stride: int,
        done: int,
        tallies: Array,
    ) -> int:
        for first in range(0, len(tallies), stride):
            solved = True
            for move in range(len(moves)):
                row, begin, end = first + moves[move, 0], moves[move, 3], moves[move, 4]
                choose(cells, links, done + row + 1, moves[move, 1], moves[move, 2])
                solved &= reward(cells, links, evidence, done + row + 1, begin, end, tallies[row])
                learn(cells, memory, done + row + 1, begin, end)
                review(cells, evidence, begin, end, tallies[row])
            if solved:
                return first + 1
        return 0

    return epochs


@cache
def compiled_loop(choose: Part, learn: Part, judge: Judge) -> Callable[..., int]:
    return kernel(epoch_loop(choose, judge.reward, learn, judge.review))
