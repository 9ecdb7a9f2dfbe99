"""Searching for one rule for the whole ring.

Random rules evolve in a pool on a small ring, which is quick, and then move up through pools on larger rings, while
new random ones take their place. What leaves the last joins an archive, where rules of all origins go on breeding.
The best of any pool enter the final, on the task itself.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cla_tui.core.parallel import in_order
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array
from cla_tui.evolving.algorithms.genes import Genes
from cla_tui.evolving.algorithms.genetic import scaled
from cla_tui.evolving.algorithms.pools import Pool, Scored, TriedRules, joined, standard_error, unscored
from cla_tui.evolving.tasks.abilities import Compiled, Enumerable
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.randomness import Purpose, stream, substream


class _Level(NamedTuple):
    cells: float  # as a share of the task's
    slack: float  # on its ticks: the best rules are slow on small rings
    starts: str
    size: int
    spacing: float  # as a share of the genes
    heats: int
    batches: int  # of children, in a round


_LEVELS = (
    _Level(0.33, 1.5, "uniform", 100, 10 / 64, 2, 1),
    _Level(0.53, 1.5, "close", 200, 8 / 64, 3, 2),
    _Level(0.66, 1.3, "close", 150, 6 / 64, 3, 2),
    _Level(0.8, 1.1, "close", 100, 3 / 64, 4, 1),
    _Level(0.8, 1.0, "close", 1000, 3 / 64, 5, 5),  # the archive
)
_ARCHIVE = len(_LEVELS) - 1
_ROUNDS_A_LEVEL = 30
_ROUNDS_A_FINAL = 3
_HEATS = (128, 256, 640, 2048, 8192)
_FINAL_HEATS = (128, 512, 2048, 8192, 32768)
_FINALISTS = 8  # also how many each pool puts forward
_BATCH = 2048
_BATCH_UPDATES = 10**8  # for one case of each child, so a task that is slower to score gets fewer


class GeneticSearcher:
    is_perfect = False

    def __init__(self, task: Task) -> None:
        self._task, self._key = task, stream(task.params.seed, Purpose.SEARCH)
        self._genes = genes = Genes.for_parameters(task.params)
        slowness = (20 if task.space.is_torus else 1) if isinstance(task, Compiled) else 100
        self._batch = min(max(_BATCH_UPDATES // (max(task.cells * task.ticks, 20_000) * slowness), 16), _BATCH)
        nobody = unscored(np.empty((0, genes.count), np.uint8))
        self._empty = [
            Pool(self._practice(its), genes, its.size, int(its.spacing * genes.count), _HEATS[: its.heats], 1, nobody)
            for its in _LEVELS
        ]
        self._pools, self._tried = list(self._empty), [TriedRules(22) for _ in _LEVELS]
        final_heats = _FINAL_HEATS if self._batch > _BATCH // 8 else _FINAL_HEATS[:-1]
        self._final, self._entered = Pool(task, genes, _FINALISTS, 0, final_heats, 2, nobody), TriedRules(20)

    def _practice(self, level: _Level) -> Task:
        """A smaller ring with other starts, if the task is one that has those."""
        task = self._task
        if not isinstance(task, Enumerable) or task.space.is_torus:
            return task
        return type(task)(replace(scaled(task.params, level.cells, level.slack), starts=level.starts), {})

    def champion(self) -> Array:
        finalists = self._final.members
        surest = np.argmax(finalists.merits - 2 * standard_error(finalists.merits, finalists.cases))
        return self._genes.tables(finalists.genes[surest, None])

    def _moved_up(self, key: int) -> list[Array]:
        """Empties all but the archive, and gives the rules that come to each level."""
        arrivals = [self._genes.random(key, self._batch), *(pool.members.genes for pool in self._pools[:_ARCHIVE])]
        self._pools[:_ARCHIVE] = self._empty[:_ARCHIVE]
        self._tried[:_ARCHIVE] = (TriedRules(20) for _ in range(_ARCHIVE))
        return arrivals

    def _entrants(self, number: int, key: int, jobs: int) -> list[tuple[int, Array]]:
        """Batches of rules, each with its level. The slowest come first, so that threads finish together."""
        if number % _ROUNDS_A_LEVEL == 0:
            batches = list(enumerate(self._moved_up(key)))
        else:
            pools = self._pools
            levels = [at for at, its in enumerate(_LEVELS) for _ in range(its.batches) if len(pools[at].members.genes)]

            def bred(batch: int) -> tuple[int, Array]:
                return levels[batch], pools[levels[batch]].children(substream(key, batch), self._batch)

            batches = list(in_order(bred, range(len(levels)), jobs))
        return [(level, self._tried[level].untried(genes)) for level, genes in reversed(batches)]

    def run_round(self, number: int, jobs: int, check_time: Progress) -> None:
        breeding, racing, retesting, final = (substream(substream(self._key, number), part) for part in range(4))
        entrants = self._entrants(number, breeding, jobs)
        pools = self._pools

        def race(batch: int) -> Scored:
            level, genes = entrants[batch]
            return pools[level].qualifiers(genes, substream(racing, batch), check_time)

        qualified = list(in_order(race, range(len(entrants)), jobs))

        def admit(level: int) -> Pool:
            newcomers = [rules for (its, _), rules in zip(entrants, qualified, strict=True) if its == level]
            return pools[level].admitting(joined(newcomers), substream(retesting, level)) if newcomers else pools[level]

        self._pools = list(in_order(admit, reversed(range(len(pools))), jobs))[::-1]
        if number == 0 or number % _ROUNDS_A_FINAL == _ROUNDS_A_FINAL - 1:
            self._hold_final(final, jobs, check_time)

    def _hold_final(self, key: int, jobs: int, check_time: Progress) -> None:
        """The finalists breed too, since a rule's twin may be the better one on the task itself."""
        entrants = [pool.members.genes[:_FINALISTS] for pool in self._pools]
        if len(self._final.members.genes):
            entrants.append(self._final.children(substream(key, -2), self._batch // 8))
        best = self._entered.untried(np.concatenate(entrants))
        qualified = in_order(lambda at: self._final.qualifiers(best[at::4], key, check_time), range(4), jobs)
        self._final = self._final.admitting(joined(list(qualified)), substream(key, -1))
