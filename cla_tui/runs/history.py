"""The metrics of past steps."""

from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array

RECENT = 10_000
OLDER = 4096
"""A thinned history keeps the last RECENT steps, and at most OLDER evenly spaced ones before them."""


class Series(NamedTuple):
    steps: Array
    values: Array  # a row for each of those steps, a column for each metric

    def until(self, step: int) -> "Series":
        end = np.searchsorted(self.steps, step, "right")
        return Series(self.steps[:end], self.values[:end])

    def thinned(self) -> "Series":
        """A copy. The rows kept depend only on the last step, not on how often this was done before."""
        last = int(self.steps[-1]) if len(self.steps) else 0
        recent, stride = np.searchsorted(self.steps, last - RECENT, "right"), 1 << (last // OLDER).bit_length()
        older = np.flatnonzero((self.steps[:recent] - 1) & (stride - 1) == 0)
        return Series._make(np.concatenate([column[older], column[recent:]]) for column in self)

    def sampled(self, points: int) -> "Series":
        """A copy of at most this many rows, evenly spaced, with the first and the last."""
        if len(self.steps) <= points:
            return Series(self.steps.copy(), self.values.copy())
        rows = np.searchsorted(self.steps, np.linspace(self.steps[0], self.steps[-1], points))
        return Series(self.steps[rows], self.values[rows])


class History:
    def __init__(self, metrics: int, *, whole: bool) -> None:
        self.whole = whole
        self._room = Series(np.empty(0, np.int64), np.empty((0, metrics)))
        self._size = 0

    @property
    def series(self) -> Series:
        """Views, which the next change may overwrite."""
        return Series(self._room.steps[: self._size], self._room.values[: self._size])

    @property
    def last_step(self) -> int:
        return int(self._room.steps[self._size - 1]) if self._size else 0

    def replace(self, series: Series, spare: int = 0) -> None:
        self._size = len(series.steps)
        if len(self._room.steps) < self._size + spare:
            room = max(2 * self._size + spare, 1024)
            self._room = Series(np.empty(room, np.int64), np.empty((room, series.values.shape[1])))
        self._room.steps[: self._size], self._room.values[: self._size] = series

    def record(self, step: int, rows: Array) -> None:
        """The rows of the steps up to `step`. After a rewind, those are known already."""
        new = min(step - self.last_step, len(rows))
        if new <= 0:
            return
        if self._size + new > len(self._room.steps):
            self.replace(self.series if self.whole else self.series.thinned(), spare=2 * new)
        added = slice(self._size, self._size + new)
        self._room.steps[added], self._room.values[added] = np.arange(step - new + 1, step + 1), rows[-new:]
        self._size += new

    def forget_after(self, step: int) -> None:
        self._size = len(self.series.until(step).steps)
