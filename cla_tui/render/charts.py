"""Charts for printing."""

import re

import numpy as np

from cla_tui.render.plotting import new_figure

_LABEL_WIDTH = 5


def bar_chart(labels: list[str], shares: list[float], columns: int, rows: int, marker: str) -> str:
    """For printing: one bar a label, as plain text."""
    figure = new_figure(columns, rows)
    places = list(range(len(labels)))
    figure.draw(figure.bar(places, np.nan_to_num(shares).clip(0, 1).tolist(), marker=marker, width=0.5))
    figure.ruler("y").lim(0, 1)
    figure.ruler("y").ticks([0, 0.5, 1], ["0% ", "50% ", "100% "])
    shown = places[:: -(-len(labels) * (max(map(len, labels)) + 2) // (columns - _LABEL_WIDTH))]
    figure.ruler("x").ticks(shown, [labels[place] for place in shown])
    return "\n".join(line.rstrip() for line in re.sub(r"\x1b\[[\d;]*m", "", figure.build().string()).splitlines())
