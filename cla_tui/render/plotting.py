"""The one door to plotext. Its figure is global, so only one thread may use this module."""

from typing import Any, NamedTuple

import numpy as np

from cla_tui.core.types import Array


class Limits(NamedTuple):
    left: float
    right: float
    low: float
    high: float


def new_figure(columns: int, rows: int) -> Any:
    import plotext

    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(columns, rows)
    figure.theme("colorless")
    figure.axes(False)
    return figure


def draw(figure: Any, x: Array, y: Array, limits: Limits, glyph: str, color: int, *, joined: bool) -> None:
    """plotext aborts the process on a NaN or on a point far outside its limits, so none gets past here."""
    import plotext

    usable = np.isfinite(y) & (x >= limits.left) & (x <= limits.right)
    if usable.any():
        points = x[usable].astype(float).tolist(), y[usable].clip(limits.low, limits.high).tolist()
        figure.draw(figure.signal(*points, marker=plotext.marker(glyph, plotext.pixel(color))).lines(joined))
