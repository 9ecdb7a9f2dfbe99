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
from cla_tui.kernels.jit import inlined
from cla_tui.kernels.simd import BYTE_LANES, load_bytes, store, total, where
from cla_tui.learning.action_grids import TorusGrid, TorusParameters
from cla_tui.learning.automata import Automata
from cla_tui.learning.epochs import Judge
from cla_tui.learning.graph_parameter import graph_resolution
from cla_tui.learning.grid import MAJORITY, REWARDED, Grid
from cla_tui.learning.parameters import with_scheme
from cla_tui.learning.problems.plurality import Plurality
from cla_tui.learning.topologies.lattice import LatticeLinks, neighbors_on
from cla_tui.learning.topologies.padded_layout import NEIGHBORHOODS
from cla_tui.learning.view import GridView


@dataclass(frozen=True)
class ConsensusParameters(TorusParameters):
    threshold: int = parameter(
        4, Whole(0, 8), "Matches needed for a reward. Follows neighbors ÷ actions.", Change.STEERS
    )


@inlined
def _reward(
    cells: Automata, links: LatticeLinks, threshold: int, epoch: int, begin: int, end: int, tally: Array
) -> bool:
    """Tallies the rewards, the matching neighbors, and the cells on each action but the first."""
    rewarded = matching = 0
    for at in range(begin, end, BYTE_LANES):
        present = load_bytes(cells.absent, at) == 0
        own = load_bytes(cells.actions, at)
        score = neighbors_on(own, cells.actions, at, links.offsets)
        reward = (score >= threshold) & present
        store(cells.rewards, at, reward)
        rewarded += total(reward)
        matching += total(where(present, score, 0))
        for action in range(1, cells.action_count):
            tally[1 + action] += total((own == action) & present)
    tally[0] += rewarded
    tally[1] += matching
    return False


class Consensus(TorusGrid[ConsensusParameters]):
    name = "consensus"
    parameters = ConsensusParameters
    affinity = 1
    metrics = (
        REWARDED,
        Metric("agreement", "The mean share of a cell's neighbors that match it."),
        MAJORITY,
    )

    @classmethod
    def resolve(cls, params: ConsensusParameters, files: Files, given: Set[str]) -> Resolution:
        if params.graph:
            return with_scheme(graph_resolution(params.graph, files, "threshold"), params, given)
        threshold = math.ceil(len(NEIGHBORHOODS[params.neighborhood]) / params.actions)
        return with_scheme(Resolution(defaults={"threshold": threshold}), params, given)

    @classmethod
    def variant(cls, params: ConsensusParameters) -> type[Grid[ConsensusParameters]]:
        return GraphConsensus if params.graph else Consensus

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
        judge = Judge(_reward, is_local=True)
        tallies = self.run_epochs(judge, self.params.threshold, len(rows), 1 + self.action_count)
        size, on_others = self.topology.size, tallies[:, 2:]
        rows[:, 0] = tallies[:, 0] / size
        rows[:, 1] = tallies[:, 1] / (size * len(self.topology.directions))
        rows[:, 2] = np.maximum(on_others.max(axis=1), size - on_others.sum(axis=1)) / size
        return len(rows)

    @classmethod
    def view(cls, params: ConsensusParameters, step: int) -> "type[ConsensusView]":
        return ConsensusView


class GraphConsensus(Plurality[ConsensusParameters]):
    name = Consensus.name
    parameters = ConsensusParameters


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
        return f"Rewarded if {params.threshold} of {len(NEIGHBORHOODS[params.neighborhood])} neighbors match."

    def reason(self, cell: int, before: Consensus) -> str:
        score = self.model.neighbor_counts(cell)[self.model.actions[cell]]
        return f"Score {score}, threshold {before.params.threshold}"
