"""Pursuit: a cell estimates what each action is worth, and moves its probabilities toward the best."""

from functools import cache
from typing import NamedTuple

import numpy as np

from cla_tui.core.lessons import read_lesson
from cla_tui.core.model import State
from cla_tui.core.types import Array
from cla_tui.kernels.jit import inlined, kernel
from cla_tui.kernels.simd import (
    BYTE_LANES,
    LANES,
    Vector,
    aligned_zeros,
    convert,
    load,
    reinterpret,
    splat,
    store,
    where,
)
from cla_tui.learning.automata import Automata, acting, first_row
from cla_tui.learning.epochs import Part
from cla_tui.learning.parameters import GridParameters
from cla_tui.learning.schemes.probabilities import CERTAIN, NEGLIGIBLE, ActionTable
from cla_tui.learning.schemes.scheme import Scheme, Trial, moved
from cla_tui.learning.topologies.topology import Topology, poll_nobody

# A cell's record of an action is one word: its rewards in the high half, and its tries in the low half.
_REWARD, _TRIES = 1 << 16, (1 << 16) - 1
_UNTRIED = _REWARD + 2  # as if it had been rewarded once in two tries
_TRUSTED = 3 * _REWARD + 3
# At so many tries both counts are halved. Among neighbors that also learn, old outcomes soon mean nothing.
_MOST_TRIES, _MOST_TRIES_AMONG_NEIGHBORS = 1 << 15, 4


class _Memory(NamedTuple):
    records: Array
    links: object
    affinity: float
    most_tries: int
    polled: Array  # scratch: see `Topology.poller`
    estimates: Array  # scratch: a row for each action


@inlined
def _estimate(cells: Automata, memory: _Memory, at: int, action: int, outcome: Vector) -> Vector:
    """Adds the outcome to the record of the cells that chose this action."""
    row = first_row(cells, at) + action
    record = load(memory.records, row)
    record = where(load(cells.actions, at) == action, record + outcome, record)
    record = where((record & memory.most_tries) != 0, (record >> 1) & ~_MOST_TRIES, record)
    store(memory.records, row, record)
    rewards, tries = reinterpret(record >> 16, np.int32), reinterpret(record & _TRIES, np.int32)
    neighbors = convert(load(memory.polled, action * BYTE_LANES + at % BYTE_LANES), np.float32)
    return convert(rewards, np.float32) / convert(tries, np.float32) + neighbors * memory.affinity


@inlined
def _pursue(probabilities: Array, cells: Automata, memory: _Memory, at: int, active: Vector) -> None:
    """Actions that tie for the best share the target equally, so that none is favored."""
    outcome = where(active, where(load(cells.rewards, at) != 0, np.uint32(_REWARD + 1), 1), 0)
    if probabilities.ndim == 1:
        zero, one = _estimate(cells, memory, at, 0, outcome), _estimate(cells, memory, at, 1, outcome)
        target = where(one == zero, CERTAIN // 2, where(one > zero, np.int32(CERTAIN), 0))
        old = load(probabilities, at - cells.begin)
        gap = convert(convert(old - target, np.float32) * (1 - cells.alpha), np.int32)
        store(probabilities, at - cells.begin, where(active, target + gap, old))
    else:
        best, ties = splat(np.float32(-np.inf)), splat(np.float32(0))
        for action in range(cells.action_count):
            estimate = _estimate(cells, memory, at, action, outcome)
            store(memory.estimates, action, estimate)
            ties = where(estimate > best, 1, where(estimate == best, ties + 1, ties))
            best = where(estimate > best, estimate, best)
        first, rate, share = first_row(cells, at), where(active, np.float32(cells.alpha), 0), 1 / ties
        for action in range(cells.action_count):
            probability = load(probabilities, first + action)
            probability += rate * (where(load(memory.estimates, action) == best, share, 0) - probability)
            store(probabilities, first + action, where(probability < NEGLIGIBLE, 0, probability))


@cache
def _rule(poll: Part) -> Part:
    def learn(cells: Automata, memory: _Memory, epoch: int, begin: int, end: int) -> None:
        for first in range(begin, end, BYTE_LANES):
            poll(cells, memory.links, first, memory.polled)
            for at in range(first, first + BYTE_LANES, LANES):
                _pursue(cells.probabilities, cells, memory, at, acting(cells, epoch, at))

    return kernel(learn)


class Pursuit(Scheme):
    uses = ("alpha",)

    def __init__(self, topology: Topology, action_count: int, affinity: int) -> None:
        super().__init__(topology, action_count, affinity)
        self.records = ActionTable(topology.layout, action_count, np.uint32(_UNTRIED))
        self._most_tries = _MOST_TRIES_AMONG_NEIGHBORS if affinity else _MOST_TRIES

    def rule(self) -> Part:
        return _rule(self.topology.poller() if self.affinity else poll_nobody)

    def memory(self, params: GridParameters) -> object:
        polled = aligned_zeros((self.action_count * BYTE_LANES,), self.topology.degree_type)
        estimates = aligned_zeros((self.action_count, LANES), np.float32)
        return _Memory(
            self.records.rows, self.topology.links, float(self.affinity), self._most_tries, polled, estimates
        )

    def state(self) -> State:
        return super().state() | {"records": self.records.rows}

    def paint(self, cells: Array, action: int) -> None:
        super().paint(cells, action)
        self.records.fill(cells, action, _TRUSTED, _UNTRIED)

    @classmethod
    def label(cls, params: GridParameters) -> str:
        return "pursuit"

    @classmethod
    def lesson(cls, params: GridParameters) -> str:
        return read_lesson("cla_tui.learning", "pursuit", alpha=params.alpha)

    def explain(self, params: GridParameters, trial: Trial) -> list[str]:
        cell = np.array(trial.cell)
        rewards, tries = np.divmod(self.records[cell], _REWARD)
        rewards[trial.action] += int(trial.reward)
        tries[trial.action] += 1
        rewards, tries = np.array([rewards, tries], np.float32) // np.float32(1 + (tries == self._most_tries))
        neighbors = np.bincount(trial.neighbors, minlength=self.action_count)
        estimates = rewards / tries + np.float32(self.affinity * neighbors)
        best, second = np.argsort(-estimates, kind="stable")[:2]
        ties = np.count_nonzero(estimates == estimates[best])

        def estimate(action: int) -> str:
            seen = f" {'+' if self.affinity > 0 else '−'} {neighbors[action]}" if self.affinity else ""
            record = f"{rewards[action]:.0f}/{tries[action]:.0f}"
            return f"Estimate({trial.names[action]}) = {record}{seen} = {estimates[action]:.2f}".replace("= -", "= −")

        old, target = float(self.probabilities[cell][best]), f"1/{ties}".removesuffix("/1")
        return [estimate(best), estimate(second), moved(trial.names[best], old, params.alpha, 1 / ties, target)]
