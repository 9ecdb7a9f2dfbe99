"""Consensus: a cell is rewarded for choosing what enough of its neighbors chose."""

import math
from collections.abc import Set
from dataclasses import dataclass

import numpy as np

from cla_tui.core.errors import InputError
from cla_tui.core.lessons import read_lesson
from cla_tui.core.metrics import Metric
from cla_tui.core.model import Resolution
from cla_tui.core.parameters import Change, Whole, parameter
from cla_tui.core.types import Array, Files
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import BYTE_LANES, load_bytes, store, total, where
from cla_tui.learning.grid import REWARDED
from cla_tui.learning.schemes.linear import Automata, learn
from cla_tui.learning.topologies.lattice import Offsets, band_size, neighbors_on
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS
from cla_tui.learning.topologies.torus import MAJORITY, Torus, TorusParameters, choose_ahead_on_torus
from cla_tui.learning.view import GridView


@dataclass(frozen=True)
class ConsensusParameters(TorusParameters):
    threshold: int = parameter(
        4, Whole(0, 8), "Matches needed for a reward. Follows neighbors ÷ actions.", Change.STEERS
    )


@inlined
def _judge(
    cells: Automata, begin: int, end: int, offsets: Offsets, threshold: int, popularity: Array
) -> tuple[int, int]:
    """Gives the rewards and the matching neighbors in all, and counts the cells on each action but the first."""
    rewarded = matching = 0
    for at in range(begin, end, BYTE_LANES):
        present = load_bytes(cells.absent, at) == 0
        own = load_bytes(cells.actions, at)
        score = neighbors_on(own, cells.actions, at, offsets)
        reward = (score >= threshold) & present
        store(cells.rewards, at, reward)
        rewarded += total(reward)
        matching += total(where(present, score, 0))
        for action in range(1, cells.action_count):
            popularity[action] += total((own == action) & present)
    return rewarded, matching


@kernel
def _epochs(
    cells: Automata, size: tuple[int, int], offsets: Offsets, threshold: int, popularity: Array, done: int, rows: Array
) -> None:
    width, height = size
    count, band = width * height, band_size(cells)
    for row in range(len(rows)):
        chosen, rewarded, matching = cells.begin, 0, 0
        for action in range(cells.action_count):
            popularity[action] = 0
        for begin in range(cells.begin, cells.end, band):
            end = min(begin + band, cells.end)
            chosen = choose_ahead_on_torus(cells, width, height, done + row + 1, chosen, end)
            rewards, matches = _judge(cells, begin, end, offsets, threshold, popularity)
            learn(cells, begin, end)
            rewarded, matching = rewarded + rewards, matching + matches
        on_first, most = count, 0
        for action in range(1, cells.action_count):
            on_first, most = on_first - popularity[action], max(most, popularity[action])
        rows[row, 0] = rewarded / count
        rows[row, 1] = matching / (count * len(offsets))
        rows[row, 2] = max(most, on_first) / count


class Consensus(Torus[ConsensusParameters]):
    name = "consensus"
    parameters = ConsensusParameters
    metrics = (
        REWARDED,
        Metric("agreement", "The mean share of a cell's neighbors that match it."),
        MAJORITY,
    )

    @classmethod
    def resolve(cls, params: ConsensusParameters, files: Files, given: Set[str]) -> Resolution:
        return Resolution(defaults={"threshold": math.ceil(len(NEIGHBORHOODS[params.neighborhood]) / params.actions)})

    @classmethod
    def check(cls, params: ConsensusParameters, files: Files) -> None:
        super().check(params, files)
        neighbors = len(NEIGHBORHOODS[params.neighborhood])
        if params.threshold > neighbors:
            raise InputError(
                f"threshold = {params.threshold} is not allowed: a {params.neighborhood} neighborhood "
                f"has {neighbors} cells, so use 0 to {neighbors}."
            )

    def _advance(self, rows: Array) -> int:
        size, popularity = (self.layout.width, self.layout.height), np.zeros(self.action_count, np.int64)
        _epochs(self.automata(), size, self.offsets, self.params.threshold, popularity, self.step, rows)
        return len(rows)

    @classmethod
    def view(cls, params: ConsensusParameters, step: int) -> "type[ConsensusView]":
        return ConsensusView


class ConsensusView(GridView[Consensus, ConsensusParameters]):
    @classmethod
    def charted(cls, params: ConsensusParameters) -> tuple[str, ...]:
        return "rewarded", "agreement", "majority"

    @classmethod
    def judging(cls, params: ConsensusParameters) -> str:
        return read_lesson(
            "cla_tui.learning", "consensus", params=params, neighbors=len(NEIGHBORHOODS[params.neighborhood])
        )

    @classmethod
    def criterion(cls, params: ConsensusParameters) -> str:
        return f"Rewarded if {params.threshold} of {len(NEIGHBORHOODS[params.neighborhood])} neighbors agree."

    def reason(self, cell: int, before: Consensus) -> str:
        actions = self.model.actions
        score = np.count_nonzero(actions[self.model.neighbors(cell)] == actions[cell])
        return f"Score {score}, threshold {before.params.threshold}"
