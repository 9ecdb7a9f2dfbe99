"""Charts for a terminal, drawn by plotext. Its figure is global, so only one thread may use this module."""

import math
import re
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from cla_tui.core.types import Array
from cla_tui.render import cells
from cla_tui.render.colors import ACCENT, DIM, GREEN, ORANGE, PAPER, TEXT, WARNING, Ink, TerminalAbilities
from cla_tui.render.plotting import Limits, draw, new_figure

_COLORED = re.compile(r"\x1b\[(?:38;5;(\d+)|[\d;]*)m([^\x1b]*)")
_LABEL_WIDTH = 5
_MOST_MARKS = 40


class Role(Enum):
    """Later roles are drawn over earlier ones."""

    BAND = auto()
    MEDIAN = auto()
    PREVIOUS = auto()
    BASELINE = auto()
    THIRD = auto()
    SECOND = auto()
    MAIN = auto()


# The glyphs are markers for where color cannot tell the curves apart.
INKS = {
    Role.BAND: Ink(0x4A4F85, 60, 4, "::"),
    Role.MEDIAN: Ink(0xB48EF5, 141, 13, "~~"),
    Role.PREVIOUS: Ink(0x5A607A, 242, 8, ".."),
    Role.BASELINE: Ink(0xD0707A, 167, 9, "--"),
    Role.THIRD: ORANGE._replace(glyphs="oo"),
    Role.SECOND: ACCENT._replace(glyphs="++"),
    Role.MAIN: GREEN._replace(glyphs="⠒*"),
}


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    role: Role
    steps: Array
    shares: Array
    lower: Array | None = None  # with it, the curve is the top of a band


@dataclass(frozen=True, eq=False)
class Chart:
    curves: tuple[Curve, ...]
    end: int  # of the axis of steps
    marks: tuple[tuple[int, str], ...] = ()


def round_up(step: int) -> int:
    """An end for the axis that seldom moves."""
    power = 10 ** (len(str(max(step, 10))) - 2)
    return next(factor * power for factor in (10, 20, 30, 50, 70, 100) if factor * power >= step)


def short_number(number: float) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if number >= max(size, 10_000) * 0.9995:
            return f"{number / size:.3g}{suffix}"
    return f"{number:.0f}" if number >= 10 else f"{number:.2g}"


def _floor(chart: Chart) -> float:
    values = np.concatenate([[0.8], *(c.shares if c.lower is None else c.lower for c in chart.curves)])
    return max(math.floor(values[np.isfinite(values)].min() * 5) / 5, 0)


def _plot(chart: Chart, columns: int, rows: int, look: TerminalAbilities) -> str:
    figure, low = new_figure(columns, rows), _floor(chart)
    box = Limits(0, chart.end, low, 1)
    draw(figure, np.zeros(1), np.ones(1), box, " ", 0, joined=False)  # an empty figure would have no axes
    for curve in sorted(chart.curves, key=lambda curve: curve.role.value):
        ink = INKS[curve.role]
        dotted = look.ascii or (look.colors == "none" and curve.role is not Role.MAIN)
        for shares in (curve.shares,) if curve.lower is None else (curve.shares, curve.lower):
            draw(figure, curve.steps, shares, box, ink.glyphs[1] if dotted else "braille", ink.number, joined=True)
    heights = np.linspace(low, 1, 5 if rows > 12 else 3 if rows > 5 else 2).tolist()
    steps = np.linspace(0, chart.end, 6 if columns > 60 else 3).tolist()
    figure.ruler("y").lim(low, 1)
    figure.ruler("y").ticks(heights, [f"{height:.0%} ".rjust(_LABEL_WIDTH) for height in heights])
    figure.ruler("x").lim(0, chart.end)
    figure.ruler("x").ticks(steps, [short_number(step) for step in steps])
    return figure.build().string()


def _shade(grid: Array, curve: Curve, lower: Array, chart: Chart, look: TerminalAbilities) -> None:
    """Fill a band, behind whatever is drawn there."""
    rows, columns, low = len(grid) - 1, grid.shape[1] - _LABEL_WIDTH, _floor(chart)
    steps = np.linspace(0, chart.end, columns)
    top, bottom = (np.interp(steps, curve.steps, edge, np.nan, np.nan) for edge in (curve.shares, lower))
    heights = np.linspace(1, low, rows)[:, None]
    area = grid[:rows, _LABEL_WIDTH:]
    inside = (heights <= top) & (heights >= bottom) & (area == cells.blank(1, 1, look))
    area[inside] = cells.cell(ord(":" if look.ascii else "░"), look.color(INKS[curve.role]), look.color(PAPER))


def chart_cells(chart: Chart, columns: int, rows: int, look: TerminalAbilities) -> Array:
    grid, paper = cells.blank(columns, rows, look), look.color(PAPER)
    if columns < 2 * _LABEL_WIDTH or rows < 3:
        return grid
    inks = {str(ink.number): ink for ink in INKS.values()}
    for row, line in enumerate(_plot(chart, columns, rows, look).splitlines()):
        column = 0
        for index, text in _COLORED.findall("\x1b[m" + line):
            for word in re.finditer(r"\S+", text):
                cells.write(grid, column + word.start(), row, word[0], look.color(inks.get(index, DIM)), paper)
            column += len(text)
    for curve in chart.curves:
        if curve.lower is not None:
            _shade(grid, curve, curve.lower, chart, look)
    empty = cells.cell(ord(" "), look.color(TEXT), paper)
    for number, (step, label) in enumerate(marks := chart.marks[-_MOST_MARKS:], 1):
        column = _LABEL_WIDTH + round(min(step / chart.end, 1) * (columns - _LABEL_WIDTH - 1))
        upright = grid[:-1, column]
        upright[upright == empty] = cells.cell(ord("┊"), look.color(WARNING), paper)
        if number == len(marks):
            start = column + 1 if column + len(label) < columns else column - len(label)
            cells.write(grid, start, rows - 2, label, look.color(WARNING), paper)
    return grid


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
