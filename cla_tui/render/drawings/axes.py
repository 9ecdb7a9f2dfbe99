"""Axes that fit their data, and end on round numbers so that they seldom move."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array


def short_number(number: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(number) >= max(size, 10_000) * 0.9995:
            return f"{number / size:.3g}{suffix}"
    return f"{number:.0f}" if abs(number) >= 100 else f"{number:.3g}"


def round_up(step: int) -> int:
    power = 10 ** (len(str(max(step, 10))) - 2)
    return next(factor * power for factor in (10, 15, 20, 30, 40, 50, 75, 100) if factor * power >= step)


class Axis(NamedTuple):
    """Each tick falls on a row."""

    low: float  # the value of the bottom row
    high: float
    labels: dict[int, str]  # by row, from the top

    def place(self, values: Array) -> Array:
        """0 at the bottom and 1 at the top."""
        return (values - self.low) / (self.high - self.low)


def _strides(least: float) -> Iterable[float]:
    power = math.floor(math.log10(least))
    strides = (digit * 10.0**exponent for exponent in range(power, power + 4) for digit in (1, 2, 2.5, 5))
    return (stride for stride in strides if stride >= least * 0.999)


def _axis(low: float, high: float, rows: int, stride: float, pitch: int, *, is_share: bool) -> Axis | None:
    """With a tick every `pitch` rows, if that holds the values. Shares count down from the top, others up."""
    span = (rows - 1) * stride / pitch
    top, bottom = math.ceil(high / stride - 1e-9) * stride, math.floor(low / stride + 1e-9) * stride
    hangs = is_share and top - span >= 0
    # Values a little under a tick get only the rows that they need, not a whole stride.
    skipped = math.floor((low - bottom) / stride * pitch) if low < 0 else 0
    bottom += skipped * stride / pitch
    bottom, top = (top - span, top) if hangs else (0, span) if is_share else (bottom, bottom + span)
    if bottom > low + 1e-9 or top < high - 1e-9:
        return None
    ticks = {
        at if hangs else rows - 1 - at: top - at / pitch * stride if hangs else bottom + at / pitch * stride
        for at in range(-skipped % pitch, rows, pitch)
    }
    labels = {
        row: f"{round(100 * tick, 6):.4g}%" if is_share else short_number(round(tick, 9) + 0)
        for row, tick in ticks.items()
        if tick < 1.001 or not is_share
    }
    return Axis(bottom, top, labels) if len(labels) > 1 else None


def fitted_axis(values: Array, rows: int, *, is_share: bool) -> Axis:
    """The one that spreads the values over the most rows."""
    values = values[np.isfinite(values)].clip(*((0, 1) if is_share else (-1e15, 1e15)))
    low, high = (float(values.min()), float(values.max())) if len(values) else (0, 1)
    is_whole = not is_share and bool((values % 1 == 0).all())
    if not is_share and 0 <= low <= high / 2:
        low = 0
    least = max((high - low) / 8, 1 if is_whole else 0.02 if is_share else abs(high) / 50, 1e-6)
    pitches = range(max(min(rows // 6 + 1, rows - 1), min(2, rows - 1)), min(max(rows // 2, 3), rows - 1) + 1)
    strides = [stride for stride in _strides(least) if not (is_whole and stride % 1)]
    axes = (_axis(low, high, rows, stride, pitch, is_share=is_share) for stride in strides for pitch in pitches)
    return min(filter(None, axes), key=lambda axis: axis.high - axis.low, default=Axis(low, high + (high == low), {}))
