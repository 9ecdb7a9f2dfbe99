"""Pools of good uniform rules in which near twins compete only with each other, so that many kinds of rule stay."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from cla_tui.core.progress import Progress
from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.genes import Genes, draws
from cla_tui.evolving.algorithms.genetic import POINTS, SOLVED
from cla_tui.evolving.engine.ticking import blocks_of
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.randomness import substream

_PRECISION_WEIGHT = 0.01  # only to tell apart rules that solve alike, or nothing
_MATE_CANDIDATES = 16  # a near mate is the nearest of so many
_MOST_FLIPS = 3
_LEADING_SHARE, _FEWEST_LEADERS = 32, 8  # one part in so many of a pool are its leaders
_ENOUGH_CASES = 1024  # to place a rule that is not one


class Scored(NamedTuple):
    """A row or an entry for each rule."""

    genes: Array
    earned: Array
    cases: Array

    @property
    def merits(self) -> Array:
        return self.earned / self.cases

    def only(self, chosen: Array) -> "Scored":
        return Scored._make(column[chosen] for column in self)


def standard_error(shares: Array, cases: Array) -> Array:
    return np.sqrt(np.maximum(shares * (1 - shares), 0) / cases)


def joined(parts: list[Scored]) -> Scored:
    return Scored._make(map(np.concatenate, zip(*parts, strict=True)))


def unscored(genes: Array) -> Scored:
    return Scored(genes, np.zeros(len(genes)), np.zeros(len(genes)))


def packed(genes: Array) -> Array:
    """As a few whole numbers a rule."""
    octets = np.packbits(genes, axis=-1, bitorder="little")
    return octets.view(f"<u{min(octets.shape[-1], 8)}")


def _differing(ones: Array, others: Array) -> Array:
    return np.bitwise_count(ones ^ others).sum(axis=-1, dtype=np.uint8)


@dataclass(frozen=True)
class Pool:
    task: Task
    genes: Genes
    size: int
    spacing: int  # rules that differ in no more genes than this, either way round, are twins
    heats: tuple[int, ...]  # the cases that a newcomer runs, for as long as it may still earn a place
    margin: float  # in standard errors: how far short a newcomer may fall and still go on
    members: Scored  # the best first

    def _twins(self, genes: Array, others: Array) -> Array:
        words, mirrored = (packed(its)[:, None] for its in (genes, self.genes.mirrored(genes)))
        return np.minimum(_differing(words, theirs := packed(others)), _differing(mirrored, theirs)) <= self.spacing

    def _tested(self, rules: Scored, key: int, cases: int) -> Scored:
        if not len(rules.genes):
            return rules
        sums = self.task.uniform_sums(self.genes.tables(rules.genes), key, blocks_of(cases), cases)
        precision = sums[:, POINTS] / (self.task.cells * self.task.points_a_cell)
        earned = (1 - _PRECISION_WEIGHT) * sums[:, SOLVED] + _PRECISION_WEIGHT * precision
        return Scored(rules.genes, rules.earned + earned, rules.cases + cases)

    def children(self, key: int, count: int) -> Array:
        """In equal parts: mutants, crossovers with a near mate, and rules with a quarter of any mate's genes."""
        members, size, kind = self.members.genes, self.genes.count, np.arange(count) % 3
        chosen = (draws(key, 0, count, 1 + _MATE_CANDIDATES) ** 2 * len(members)).astype(
            int
        )  # the better, the likelier
        own, candidates = chosen[:, 0], np.hstack([chosen[:, 1:], chosen[:, 1:] + len(members)])
        both_ways = np.concatenate([members, self.genes.mirrored(members)])
        distances = _differing((words := packed(both_ways))[own, None], words[candidates])
        is_passed_over = (distances == 0) | (
            (kind[:, None] == 2) & (np.arange(2 * _MATE_CANDIDATES) % _MATE_CANDIDATES > 0)
        )
        mates = candidates[np.arange(count), np.where(is_passed_over, 255, distances).argmin(axis=1)]
        is_taken = draws(key, 1, count, size) < np.array([0, 0.5, 0.25])[kind, None]
        children = np.where(is_taken, both_ways[mates], members[own])
        flips = np.where(kind, 2, _MOST_FLIPS) * draws(key, 2, count) + (kind == 0)
        for flip, places in enumerate((draws(key, 3, _MOST_FLIPS, count) * size).astype(int), 1):
            children[np.arange(count), places] ^= flips >= flip
        return children

    @property
    def _leaders(self) -> int:
        return max(self.size // _LEADING_SHARE, _FEWEST_LEADERS)

    def qualifiers(self, genes: Array, key: int, check_time: Progress) -> Scored:
        """Those that beat their twins and the worst member.

        Most are hopeless, and go out after a few cases. Only those that may join the leaders run all the heats.
        """
        merits, rules, qualified = self.members.merits, unscored(genes), []
        floor, lead = merits[-1] if len(merits) == self.size else -1.0, merits[: self._leaders].min(initial=1)
        bars = np.full(len(genes), floor)
        for heat, cases in enumerate(self.heats):
            check_time(0)
            rules = self._tested(rules, substream(key, heat), cases)
            if heat == 0 and len(merits):  # twins are looked for only now, because few rules are left
                rules = rules.only(self._may_beat(rules, bars))
                twins = self._twins(rules.genes, self.members.genes)
                bars = np.where(twins.any(axis=1), merits[twins.argmax(axis=1)], floor)
            is_done = (heat + 1 == len(self.heats)) | (rules.cases >= _ENOUGH_CASES) & ~self._may_beat(rules, lead)
            qualified.append(rules.only(is_done & (rules.merits > bars)))
            goes_on = ~is_done & self._may_beat(rules, bars)
            rules, bars = rules.only(goes_on), bars[goes_on]
        return joined(qualified)

    def _may_beat(self, rules: Scored, bars: Array) -> Array:
        return rules.merits + self.margin * standard_error(bars, rules.cases) > bars

    def admitting(self, newcomers: Scored, key: int) -> "Pool":
        """The leaders are tested further, so that luck does not keep one on top."""
        rank = np.arange(len(self.members.genes))
        leaders = self._tested(self.members.only(rank < self._leaders), key, sum(self.heats) // 8)
        newcomers = newcomers.only(np.argsort(-newcomers.merits, kind="stable")[: 3 * self.size])
        rules = joined([leaders, self.members.only(rank >= self._leaders), newcomers])
        merits, stays = rules.merits, np.arange(len(rules.genes)) < len(rank)
        for at, twins in enumerate(self._twins(newcomers.genes, rules.genes), len(rank)):
            rivals = np.flatnonzero(twins & stays)
            if (merits[rivals] < merits[at]).all():
                stays[rivals], stays[at] = False, True
        order = np.argsort(-merits, kind="stable")
        return replace(self, members=rules.only(order[stays[order]][: self.size]))


class TriedRules:
    """Remembers recent rules in a fixed room, so that they are not scored again and again."""

    def __init__(self, bits: int) -> None:
        self._slots, self._shift = np.zeros(1 << bits, np.uint64), np.uint64(64 - bits)

    def untried(self, genes: Array) -> Array:
        """Those that are new, once each. From now on they are not."""
        hashes = np.ones(len(genes), np.uint64)
        for words in packed(genes).T:
            hashes = (hashes + words) * np.uint64(0x9E3779B97F4A7C15)
            hashes = (hashes ^ hashes >> np.uint64(32)) * np.uint64(0xBF58476D1CE4E5B9)
        hashes, first = np.unique(hashes, return_index=True)
        is_new = self._slots[hashes >> self._shift] != hashes
        slots, one_each = np.unique(hashes >> self._shift, return_index=True)  # NumPy may write repeats in any order
        self._slots[slots] = hashes[one_each]
        return genes[np.sort(first[is_new])]
