"""Curves over steps, drawn by plotext between our own axes."""

import re
from dataclasses import dataclass
from enum import Enum

import numpy as np

from cla_tui.core.panels import Key, Plot
from cla_tui.core.types import Array
from cla_tui.render.cells import Area, cell
from cla_tui.render.colors import ACCENT, DIM, GREEN, ORANGE, PAPER, WARNING, Ink
from cla_tui.render.drawings.axes import Axis, fitted_axis, short_number
from cla_tui.render.drawings.drawing import Drawing
from cla_tui.render.plotting import Limits, draw, new_figure

_COLORED = re.compile(r"\x1b\[(?:38;5;(\d+)|[\d;]*)m([^\x1b]*)")
_UNIT = Limits(0, 1, 0, 1)
_MOST_MARKS = 40


class Role(Enum):
    """Later roles are drawn over earlier ones. The glyphs are markers for where there is no color."""

    BAND = Ink(0x3A4170, 238, 4, "::")
    MEDIAN = Ink(0xF590C0, 211, 13, "~~")
    PREVIOUS = Ink(0x565C78, 241, 8, "..")
    REFERENCE = Ink(0x8A6F4A, 137, 3, "--")
    THIRD = Ink(0x9D6BE0, 134, 5, "oo")
    SECOND = ACCENT._replace(glyphs="++")
    RUN_A = ACCENT._replace(glyphs="aa")
    RUN_B = ORANGE._replace(glyphs="bb")
    MAIN = GREEN._replace(glyphs="⠒*")


@dataclass(frozen=True, eq=False)
class Curve:
    label: str
    role: Role
    steps: Array
    values: Array
    is_share: bool = True
    lower: Array | None = None  # with it, the curve is the top of a band


@dataclass(frozen=True, eq=False)
class Chart:
    curves: tuple[Curve, ...]  # the first one's axis is on the left
    end: int  # of the axis of steps
    marks: tuple[tuple[int, str], ...] = ()
    floor: float = 0  # the axis of shares makes no room for lower ones


class ChartDrawing(Drawing):
    def __init__(self, chart: Chart, area: Area) -> None:
        super().__init__(area)
        self._chart = chart

    @classmethod
    def of_plot(cls, plot: Plot, area: Area) -> "ChartDrawing":
        ends = Curve("", Role.BAND, np.array([-1, -1]), np.array([0.0, 1.0]))  # out of sight, to hold the axis open
        drawing = cls(Chart((Curve("", Role.MAIN, plot.x, plot.shares), ends), int(plot.x[-1])), area)
        drawing.legend = (Key((), plot.x_name),)
        return drawing

    def _axes(self, rows: int) -> dict[bool, Axis]:
        """By whether they are for shares."""
        values: dict[bool, list[Array]] = {}
        for curve in self._chart.curves:
            values.setdefault(curve.is_share, []).extend(
                [curve.values, *([] if curve.lower is None else [curve.lower])]
            )
        floors = {True: self._chart.floor, False: -np.inf}
        return {
            kind: fitted_axis(np.maximum(np.concatenate(its), floors[kind]), rows, is_share=kind)
            for kind, its in values.items()
        }

    def _draw(self, cells: Array) -> None:
        rows = len(cells) - 1
        if rows < 2 or cells.shape[1] < 14 or not self._chart.curves:
            return
        axes = self._axes(rows)
        left, right = [*(max(4, *map(len, axis.labels.values()), 0) + 1 for axis in axes.values()), 1][:2]
        for side, axis in enumerate(axes.values()):
            for row, label in axis.labels.items():
                self.area.write(cells, cells.shape[1] - right + 1 if side else left - 1 - len(label), row, label, DIM)
        plot = cells[:, left:-right]
        self._label_steps(plot)
        self._draw_curves(plot[:-1], axes)
        for curve in self._chart.curves:
            if curve.lower is not None:
                self._shade(plot[:-1], curve, curve.lower, axes[curve.is_share])
        self._mark(plot[:-1])

    def _label_steps(self, plot: Array) -> None:
        end, columns = self._chart.end, plot.shape[1]
        parts = next((count for count in (5, 4, 3, 2) if end % count == 0 and columns >= 10 * count), 1)
        for step in range(0, end + 1, max(end // parts, 1)):
            label = short_number(step)
            column = round(step / end * (columns - 1)) - len(label) // 2
            self.area.write(plot, max(min(column, columns - len(label)), 0), len(plot) - 1, label, DIM)

    def _draw_curves(self, plot: Array, axes: dict[bool, Axis]) -> None:
        abilities, figure, roles = self.area.abilities, new_figure(plot.shape[1], len(plot)), list(Role)
        for curve in sorted(self._chart.curves, key=lambda curve: roles.index(curve.role)):
            is_marked = abilities.ascii or (abilities.colors == "none" and curve.role is not Role.MAIN)
            glyph = curve.role.value.glyphs[1] if is_marked else "braille"
            for values in (curve.values,) if curve.lower is None else (curve.values, curve.lower):
                places = curve.steps / self._chart.end, axes[curve.is_share].place(values)
                draw(figure, *places, _UNIT, glyph, 16 + roles.index(curve.role), joined=True)
        for ruler in map(figure.ruler, "xy"):
            ruler.lim(0, 1)
            ruler.ticks([])
        for row, line in enumerate(figure.build().string().splitlines()):
            column = 0
            for color, text in _COLORED.findall("\x1b[m" + line):
                for word in re.finditer(r"\S+", text if color else ""):
                    self.area.write(plot, column + word.start(), row, word[0], roles[int(color) - 16].value)
                column += len(text)

    def _fill(self, plot: Array, where: Array, glyph: str, ink: Ink) -> None:
        """Behind whatever is drawn there."""
        color = self.area.abilities.color
        plot[where & (plot == self.area.blank(1)[0, 0])] = cell(ord(glyph), color(ink), color(PAPER))

    def _shade(self, plot: Array, curve: Curve, lower: Array, axis: Axis) -> None:
        steps, heights = np.linspace(0, self._chart.end, plot.shape[1]), np.linspace(1, 0, len(plot))[:, None]
        top, bottom = (
            np.interp(steps, curve.steps, axis.place(edge), np.nan, np.nan) for edge in (curve.values, lower)
        )
        self._fill(
            plot, (heights <= top) & (heights >= bottom), ":" if self.area.abilities.ascii else "░", curve.role.value
        )

    def _mark(self, plot: Array) -> None:
        marks, columns = self._chart.marks[-_MOST_MARKS:], plot.shape[1]
        places = [round(min(step / self._chart.end, 1) * (columns - 1)) for step, _ in marks]
        self._fill(plot, np.isin(np.arange(columns), places), "┊", WARNING)
        if marks:
            column, label = places[-1], marks[-1][1].encode("ascii", "replace").decode()
            self.area.write(
                plot,
                column + 1 if column + len(label) < columns else max(column - len(label), 0),
                len(plot) - 1,
                label,
                WARNING,
            )
