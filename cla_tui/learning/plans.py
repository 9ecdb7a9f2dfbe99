"""In which order the cells go through their epochs. Every plan gives the same bits.

A cell's epoch depends only on the cells within a `reach` of it. So a stretch of cells can run several epochs ahead of
the rest, while it is in the cache and on a thread of its own, if each epoch covers a little less than the one before.
That leaves a wedge undone where two stretches meet, and the wedges are filled in afterward.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cla_tui.core.parallel import JOBS
from cla_tui.core.types import Array
from cla_tui.kernels.simd import BYTE_LANES

_CACHE_BYTES = 640 << 10  # of cells in use at a time: most of a core's own cache
THREAD_BYTES = 6 << 20  # the least that a thread should go through between two meetings
_FEWEST_EPOCHS, _MOST_EPOCHS = 8, 16  # at a time: fewer wait for memory, even if they fit the cache better


class Plan(NamedTuple):
    """A task has a row for each move: which epoch, from 0; the range that chooses; and the range that learns."""

    epochs: int
    stretches: tuple[Array, ...]  # tasks that may run at once
    wedges: tuple[Array, ...] = ()  # likewise, once those are done


def whole(begin: int, end: int) -> Plan:
    return Plan(1, (np.array([[0, begin, end, begin, end]]),))


def _stretch(begin: int, end: int, reach: int, band: int, epochs: int) -> Array:
    """A front sweeps along, a band at a time. Choosing leads learning by a reach, and that leads the next epoch."""
    fronts, epoch = np.broadcast_arrays(np.arange(begin, end, band)[:, None], np.arange(epochs))
    columns = [epoch]
    for lag in (2 * epoch * reach, (2 * epoch + 1) * reach):
        columns += [np.clip(front - lag, begin + reach + lag, end - reach - lag) for front in (fronts, fronts + band)]
    moves = np.stack(columns, axis=-1).reshape(-1, 5)
    return moves[(moves[:, 1] < moves[:, 2]) | (moves[:, 3] < moves[:, 4])]


def _wedge(end: int, begin: int, reach: int, epochs: int) -> Array:
    """Between a stretch that ends at `end` and the next, which may be the first."""
    moves = []
    for epoch in range(epochs):
        choosing, learning = (2 * epoch + 1) * reach, (2 * epoch + 2) * reach
        moves.append([epoch, end - choosing, end, end, end])
        moves.append([epoch, begin, begin + choosing, begin, begin + learning])
        moves.append([epoch, end, end, end - learning, end])
    return np.array(moves)


@lru_cache(maxsize=64)
def plan(
    begin: int, end: int, reach: int, cell_bytes: int, most_epochs: int, jobs: int, cache_bytes: int = _CACHE_BYTES
) -> Plan:
    length, room = end - begin, cache_bytes // cell_bytes
    if length <= room or length < 6 * reach:
        return whole(begin, end)
    epochs = most_epochs
    if reach:  # each epoch trails the one before by two reaches
        fitting = max(room * 3 // 4 // (2 * reach), _FEWEST_EPOCHS)
        epochs = max(min(epochs, fitting, length // (8 * reach)), 1)
    least = max((4 * epochs + 2) * reach + BYTE_LANES, THREAD_BYTES // (cell_bytes * epochs))  # cells in a stretch
    count = max(min(jobs, length // least), 1)
    band = max(room // 4 // BYTE_LANES, 1) * BYTE_LANES
    cuts = [begin + length // BYTE_LANES * part // count * BYTE_LANES for part in range(count + 1)]
    stretches = tuple(_stretch(*ends, reach, band, epochs) for ends in pairwise(cuts))
    wedges = tuple(_wedge(cut, begin if cut == end else cut, reach, epochs) for cut in cuts[1:])
    return Plan(epochs, stretches, wedges)


Runner = Callable[[Array, int, int, Array], int]
"""The loop of `epochs`, given its last four arguments."""


@cache
def _thread_pool(process: int) -> ThreadPoolExecutor:
    """Kept, since starting threads takes as long as an epoch. A forked process has none of its parent's."""
    return ThreadPoolExecutor(int(JOBS.high))


def _at_once(run: Runner, tasks: tuple[Array, ...], done: int, tallies: Array) -> bool:
    """Says whether every task solved its part."""
    shares = [np.zeros_like(tallies) for _ in tasks]
    calls = [(moves, len(tallies), done, share) for moves, share in zip(tasks, shares, strict=True)]
    others = [_thread_pool(os.getpid()).submit(run, *call) for call in calls[1:]]
    solved = [run(*calls[0]), *(other.result() for other in others)]
    tallies += sum(shares)
    return all(solved)


def follow(planned: Callable[[int], Plan], run: Runner, tallies: Array) -> Array:
    """Fills a row of tallies an epoch, and gives the rows that ran. `planned` gives a plan for at most so many."""
    done = 0
    while left := len(tallies) - done:
        epochs, stretches, wedges = planned(min(left, _MOST_EPOCHS))
        if len(stretches) == 1:
            rows = tallies[done : len(tallies) - left % epochs]
            solved_at = run(np.concatenate([*stretches, *wedges]), epochs, done, rows)
        else:
            rows = tallies[done : done + epochs]
            solved_at = all([_at_once(run, stretches, done, rows), _at_once(run, wedges, done, rows)])
        if solved_at:
            return tallies[: done + solved_at]
        done += len(rows)
    return tallies
