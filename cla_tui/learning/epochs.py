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


def epoch_loop(
    learn: Part, choose_ahead: Callable[..., int], reward: Callable[..., bool], review: Part
) -> Callable[..., int]:
    """The loop runs an epoch for each row of `tallies`, or until the problem is solved, and says how many ran."""

    def epochs(
        cells: Automata, memory: object, links: object, evidence: object, band: int, done: int, tallies: Array
    ) -> int:
        for row in range(len(tallies)):
            epoch, chosen, solved = done + row + 1, cells.begin, True
            for begin in range(cells.begin, cells.end, band):
                end = min(begin + band, cells.end)
                chosen = choose_ahead(cells, links, epoch, chosen, end)
                solved &= reward(cells, links, evidence, epoch, begin, end, tallies[row])
                learn(cells, memory, epoch, begin, end)
                review(cells, evidence, begin, end, tallies[row])
            if solved:
                return row + 1
        return len(tallies)

    return epochs


@cache
def compiled_loop(learn: Part, choose_ahead: Callable[..., int], judge: Judge) -> Callable[..., int]:
    return kernel(epoch_loop(learn, choose_ahead, *judge))
