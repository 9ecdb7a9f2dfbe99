"""Charts as plain text, for the commands to print."""

import re
from collections.abc import Sequence

import numpy as np

from cla_tui.core.metrics import Metric, percent
from cla_tui.core.types import Array
from cla_tui.render.plotting import new_figure

_AXIS_WIDTH = 5
_LONGEST_LABEL = 24


def bar_chart(labels: list[str], shares: list[float], columns: int, rows: int, marker: str) -> str:
    """One bar a label."""
    figure = new_figure(columns, rows)
    places = list(range(len(labels)))
    figure.draw(figure.bar(places, np.nan_to_num(shares).clip(0, 1).tolist(), marker=marker, width=0.5))
    figure.ruler("y").lim(0, 1)
    figure.ruler("y").ticks([0, 0.5, 1], ["0% ", "50% ", "100% "])
    shown = places[:: -(-len(labels) * (max(map(len, labels)) + 2) // (columns - _AXIS_WIDTH))]
    figure.ruler("x").ticks(shown, [labels[place] for place in shown])
    return "\n".join(line.rstrip() for line in re.sub(r"\x1b\[[\d;]*m", "", figure.build().string()).splitlines())


def interval_chart(labels: Sequence[str], rows: Array, metric: Metric, columns: int, *, is_ascii: bool) -> str:
    """A line a label, with the mean and the two ends that `rows` gives, on an axis that just holds them all."""
    left, line, right, point, corner, tick, end = "[-]o+++" if is_ascii else "├─┤●└┴┘"
    labels = [label if len(label) <= _LONGEST_LABEL else "..." + label[3 - _LONGEST_LABEL :] for label in labels]
    margin, low, high = max(map(len, labels)) + 2, np.nanmin(rows), np.nanmax(rows)
    half = max(columns - margin - 1, 24) // 2
    lines = []
    for label, row in zip(labels, rows, strict=True):
        marks = [" "] * (2 * half + 1)
        places = np.rint((row - low) / (high - low) * 2 * half) if high > low else row * 0 + half
        if np.isfinite(places).all():
            first, last = int(places[1]), int(places[2])
            marks[first : last + 1] = line * (last + 1 - first)
            marks[first], marks[last] = left, right
        if np.isfinite(places[0]):
            marks[int(places[0])] = point
        lines.append(label.rjust(margin - 2) + "  " + "".join(marks).rstrip())
    digits = 1 if high - low > 0.005 or high == low else 3
    least, middle, most = (percent(x, digits) if metric.is_share else metric.text(x) for x in np.linspace(low, high, 3))
    axis = corner + line * (half - 1) + tick + line * (half - 1) + end
    numbers = least.ljust(half - len(middle) // 2) + middle
    numbers += " " + most.rjust(max(len(axis) - len(numbers) - 1, 0))
    return "\n".join([*lines, " " * margin + axis, " " * margin + numbers])
