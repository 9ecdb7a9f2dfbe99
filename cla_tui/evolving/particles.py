"""Telling particles from regular domains: the few patterns that a rule fills most of a wide ring with."""

from functools import lru_cache

import numpy as np

from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import space_time
from cla_tui.kernels.randomness import Purpose, shares, stream

_WINDOW = 9
_REACH = 3  # a cell is in a domain if one of the domain's windows is centered this near to it
_COMMON = 0.01
_GAP = 1.5  # how much commoner than any other window those of a domain must be
_CELLS, _TICKS, _TRANSIENT = 4096, 90, 30
_MOST_RULES = 64


def _windows(rows: Array) -> Array:
    """For each cell, the window around it as a number."""
    wrapped = rows.take(np.arange(-(_WINDOW // 2), rows.shape[1] + _WINDOW // 2), axis=1, mode="wrap").astype(np.int16)
    return np.bitwise_or.reduce([wrapped[:, at : at + rows.shape[1]] << at for at in range(_WINDOW)])


@lru_cache(maxsize=1024)
def _domain_windows(table: bytes) -> Array | None:
    """Whether each window belongs to a domain. None if no windows stand out."""
    start = (shares(stream(0, Purpose.DIAGRAM), _CELLS) < 0.5).view(np.uint8)
    rows = space_time(np.tile(np.frombuffer(table, np.uint8), (_CELLS, 1)), start, _TICKS)[_TRANSIENT:]
    frequencies = np.bincount(_windows(rows).ravel(), minlength=1 << _WINDOW) / rows.size
    common = frequencies > _COMMON
    stands_out = common.any() and frequencies[common].min() > _GAP * frequencies[~common].max()
    return common if stands_out and frequencies[common].sum() > 0.5 else None


class ParticleFilter:
    """Each cell is judged by its own rule's domains. Where a rule has none, only plain stretches count as one."""

    def __init__(self, tables: Array) -> None:
        rules, self._rule_of, counts = np.unique(tables, axis=0, return_inverse=True, return_counts=True)
        self._in_domain = np.zeros((len(rules), 1 << _WINDOW), bool)
        self._in_domain[:, [0, -1]], self.has_domains = True, False
        for rule in np.argsort(-counts, kind="stable")[:_MOST_RULES]:
            if (windows := _domain_windows(rules[rule].tobytes())) is not None:
                self._in_domain[rule], self.has_domains = windows, True

    def codes(self, rows: Array) -> Array:
        """Those of `Kind.PARTICLES`."""
        centers = self._in_domain[self._rule_of, _windows(rows)]
        regular = np.any([np.roll(centers, shift, axis=1) for shift in range(-_REACH, _REACH + 1)], axis=0)
        return rows + np.uint8(2) * ~regular
