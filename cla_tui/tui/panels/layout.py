"""Where everything goes. Each named layout offers a few arrangements, and the one that shows the most is used."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, pairwise

from textual.geometry import Region

from cla_tui.core.view import Form, Panel
from cla_tui.render.colors import TerminalAbilities
from cla_tui.tui.panels.frames import filled, useful_widths, worth

SMALLEST = 60, 20
_LEAST_ROWS = 8  # of the chart's frame, and of the parameters' and the inspector's
_SIDE_WIDTHS = range(15, 61)  # of a column of summaries
_INSPECTOR_WIDTH, _INSPECTOR_ROWS, _NARROWEST_INSPECTOR = 60, 13, 34
_WANTED_COVER = 0.39  # of the body, by pictures
# In units of `worth`, where a whole panel counts about 1.
_FIRST_WEIGHT = 3
_LOW_CHART_COST, _PARAMETER_ROW_COST, _UNCOVERED_COST, _HIDDEN_COST = 2, 1.2, 15, 0.5

Frames = dict[Panel, Region]


@dataclass(frozen=True)
class Needs:
    runs: tuple[tuple[Panel, ...], ...]  # each run's panels, the most important first
    abilities: TerminalAbilities
    has_chart: bool = True
    inspecting: bool = False
    crops: bool = False  # whether a first picture that is too large is shown as a window


@dataclass(frozen=True)
class Arrangement:
    runs: tuple[Frames, ...]
    parameters: Region | None  # a frame, or a single row
    chart: Region | None = None
    inspector: Region | None = None
    worth: float = field(default=0, compare=False)


def _beside(region: Region, weights: Sequence[int]) -> list[Region]:
    edges = (region.x + region.width * total // sum(weights) for total in accumulate(weights, initial=0))
    return [Region(left, region.y, right - left, region.height) for left, right in pairwise(edges)]


def _above(region: Region, weights: Sequence[int]) -> list[Region]:
    edges = (region.y + -(-region.height * total // sum(weights)) for total in accumulate(weights, initial=0))
    return [Region(region.x, top, region.width, bottom - top) for top, bottom in pairwise(edges)]


def lower_rows(body: Region) -> int:
    """Enough for a chart of 6 rows, or of 9 on a larger screen, with its frame, its axis and a note."""
    if body.height >= 32:
        return max(13, body.height * 3 // 10)
    return min(max(body.height - 13, _LEAST_ROWS), 9 + (body.height > 24))


class _Arranger:
    def __init__(self, body: Region, needs: Needs) -> None:
        self._body, self._needs = body, needs
        self._firsts = {panels[0] for panels in needs.runs}

    def _crops(self, panel: Panel) -> bool:
        return self._needs.crops and panel.form is Form.PICTURE and panel in self._firsts

    def _filled(self, panel: Panel, frame: Region) -> tuple[int, int]:
        return filled(panel, frame, self._needs.abilities, crops=self._crops(panel))

    def _worth(self, frames: Frames) -> float:
        """A summary must not push a picture out."""
        hides_pictures = any(panel.form is Form.PICTURE and panel not in frames for panel in self._needs.runs[-1][1:])
        weights = {Form.SUMMARY: 0.3} if hides_pictures else {}
        return sum(
            worth(panel, frame, self._needs.abilities, self._body.area, crops=self._crops(panel))
            * (_FIRST_WEIGHT if panel in self._firsts else weights.get(panel.form, 1))
            for panel, frame in frames.items()
        )

    def _pictures(self, region: Region, panels: Sequence[Panel]) -> Iterator[list[Region]]:
        """In a row, in a stack, or one large beside the others."""
        yield _beside(region, [1] * len(panels))
        if len(panels) > 1:
            yield _above(region, [2 if panel.form is Form.DIAGRAM else 1 for panel in panels])
        if len(panels) > 1 and panels[0] in self._firsts:
            for width in useful_widths(panels[0], region.width - 14, self._needs.abilities):
                first, rest = region.split_vertical(width)
                yield [first, *_above(rest, [1] * (len(panels) - 1))]

    def _groups(self, region: Region, panels: Sequence[Panel]) -> Iterator[Frames]:
        """The first few pictures, with or without a column of summaries beside them."""
        summaries = [panel for panel in panels[1:] if panel.form is Form.SUMMARY]
        pictures = [panel for panel in panels if panel not in summaries]
        for count in range(1, min(len(pictures), 4) + 1):
            some = pictures[:count]
            yield from (dict(zip(some, frames, strict=True)) for frames in self._pictures(region, some))
            for width in useful_widths(some[0], region.width, self._needs.abilities) if summaries else ():
                for taken in {width, width * count}:
                    if region.width - taken in _SIDE_WIDTHS:
                        left, side = region.split_vertical(taken)
                        for frames in self._pictures(left, some):
                            yield dict(zip(some, frames, strict=True)) | self._summaries(side, summaries)

    @staticmethod
    def _summaries(region: Region, panels: Sequence[Panel]) -> Frames:
        if region.height < 16 and region.width >= 20 * len(panels):
            return dict(zip(panels, _beside(region, [1] * len(panels)), strict=True))
        some = panels[: max(region.height // 8, 1) if region.width >= 20 else 1]
        return dict(zip(some, _above(region, range(2, 2 + len(some))), strict=True))

    def _fill(self, region: Region, skipped: int = 0) -> tuple[Frames, ...]:
        """The best use of a region. Two runs get half of it each."""
        runs = [panels[skipped:] for panels in self._needs.runs]
        choices = (
            tuple(max(self._groups(half, panels), key=self._worth) for half, panels in zip(halves, runs, strict=True))
            for halves in (_beside(region, [1] * len(runs)), _above(region, [1] * len(runs)))[: len(runs)]
        )
        return max(choices, key=lambda runs: sum(map(self._worth, runs)))

    def _with_lower(self, runs: tuple[Frames, ...], lower: Region) -> Arrangement:
        """The chart and the parameters, side by side."""
        width = 76 if lower.width >= 180 else min(max(lower.width // 3, 28), 44)
        chart, parameters = lower.split_vertical(lower.width - width)
        return Arrangement(runs, parameters, chart)

    def wide(self) -> Iterator[Arrangement]:
        """Pictures across the top, no taller than they need be."""
        for rows in {lower_rows(self._body), _LEAST_ROWS}:
            top = self._body.split_horizontal(-rows)[0]
            frames = [entry for frames in self._fill(top) for entry in frames.items()]
            if all(panel.form is Form.PICTURE and frame.height == top.height for panel, frame in frames):
                needed = max(self._filled(panel, frame)[1] for panel, frame in frames) + 3
                top = top.split_horizontal(min(max(needed, self._body.height // 2), top.height))[0]
            yield self._with_lower(self._fill(top), self._body.split_horizontal(top.height)[1])

    def tall(self) -> Iterator[Arrangement]:
        """The first picture down the left, and the rest to its right."""
        body, (first, *others), abilities = self._body, self._needs.runs[0], self._needs.abilities
        if len(self._needs.runs) > 1 or not others:
            return
        for width in useful_widths(first, body.width - 30, abilities):
            left, right = body.split_vertical(width)
            if width >= 28 and (rows := self._filled(first, left)[1] + 2) <= left.height - 5:
                main, parameters = left.split_horizontal(rows + (left.height - rows > _LEAST_ROWS))
                top, chart = right.split_horizontal(-lower_rows(body))
                yield Arrangement(({first: main} | self._fill(top, 1)[0],), parameters, chart)
            elif right.width >= 68:
                top, lower = right.split_horizontal(-lower_rows(body))
                yield self._with_lower(({first: left} | self._fill(top, 1)[0],), lower)
            else:
                rest, row = body.split_horizontal(-1)
                left, right = rest.split_vertical(width)
                top, chart = right.split_horizontal(-lower_rows(body))
                yield Arrangement(({first: left} | self._fill(top, 1)[0],), row, chart)

    def sidebar(self) -> Iterator[Arrangement]:
        """Pictures down the left, and all else in a narrow column."""
        body, panels = self._body, self._needs.runs[0]
        for width in useful_widths(panels[0], body.width - 30, self._needs.abilities):
            left, side = body.split_vertical(width - width % len(self._needs.runs))  # two runs get the same room
            side, parameters = side.split_horizontal(-min(max(side.height // 4, _LEAST_ROWS), 14))
            runs, summaries = self._fill(left), [panel for panel in panels[1:] if panel.form is Form.SUMMARY]
            if len(runs) == 1 and summaries and side.height >= lower_rows(body) + 7 and not runs[0].keys() & summaries:
                top, side = side.split_horizontal(-lower_rows(body))
                runs = (runs[0] | self._summaries(top, summaries),)
            if side.width <= 64:
                yield Arrangement(runs, parameters, side)

    def bare(self) -> Iterator[Arrangement]:
        """No chart, and the parameters in a row."""
        if self._needs.inspecting:
            top, inspector = self._body.split_horizontal(-_LEAST_ROWS)
            yield Arrangement(self._fill(top), None, inspector=inspector)
        else:
            top, row = self._body.split_horizontal(-1)
            yield Arrangement(self._fill(top), row)

    def rated(self, arrangement: Arrangement) -> Arrangement:
        total = sum(map(self._worth, arrangement.runs)) / len(arrangement.runs)
        pictures = [
            entry for frames in arrangement.runs for entry in frames.items() if entry[0].form is not Form.SUMMARY
        ]
        covered = sum(math.prod(self._filled(*entry)) for entry in pictures)
        total -= _UNCOVERED_COST * max(_WANTED_COVER - covered / self._body.area, 0)
        hidden = [panel for panel in self._needs.runs[-1][:3] if panel not in arrangement.runs[-1]]
        total -= _HIDDEN_COST * sum(panel.form is Form.PICTURE for panel in hidden)
        if (chart := arrangement.chart) and arrangement.parameters:
            total += min(chart.width / 60, 1)
            total -= _LOW_CHART_COST * (chart.height < lower_rows(self._body))
            total -= _PARAMETER_ROW_COST * (arrangement.parameters.height == 1)
        return replace(arrangement, worth=total)


def _with_inspector(arrangement: Arrangement) -> Arrangement:
    """It takes the parameters' place, and the chart stays in view where there is room."""
    chart, parameters = arrangement.chart, arrangement.parameters
    if not (chart and parameters):
        return arrangement
    if (chart.y, chart.height) == (parameters.y, parameters.height):
        lower = chart.union(parameters)
        if lower.width < _INSPECTOR_WIDTH + 28:
            return replace(arrangement, chart=None, parameters=None, inspector=lower)
        chart, inspector = lower.split_vertical(-max(_INSPECTOR_WIDTH, parameters.width))
        return replace(arrangement, chart=chart, parameters=None, inspector=inspector)
    if chart.x == parameters.x and chart.height + parameters.height >= 2 * _INSPECTOR_ROWS:
        chart, inspector = chart.union(parameters).split_horizontal(-max(_INSPECTOR_ROWS, parameters.height))
        return replace(arrangement, chart=chart, parameters=None, inspector=inspector)
    if parameters.width >= 40 and parameters.height >= _LEAST_ROWS:
        return replace(arrangement, parameters=None, inspector=parameters)
    return replace(arrangement, chart=None, inspector=chart)


@lru_cache(maxsize=32)
def arrange(body: Region, needs: Needs) -> Arrangement:
    if not needs.runs:
        chart, row = body.split_horizontal(-1)
        return Arrangement((), row, chart)
    arranger = _Arranger(body, needs)
    layouts: list[Callable[[], Iterator[Arrangement]]] = [arranger.wide, arranger.tall, arranger.sidebar]
    choices = (arranger.rated(one) for layout in (layouts if needs.has_chart else [arranger.bare]) for one in layout())
    best = max(choices, key=lambda arrangement: arrangement.worth)
    if not needs.inspecting:
        return best
    best = _with_inspector(best)
    return best if best.inspector and best.inspector.width >= _NARROWEST_INSPECTOR else next(arranger.bare())


def body_of(width: int, height: int) -> Region | None:
    """Between the status line and the footer. None if the terminal is too small."""
    return Region(0, 1, width, height - 2) if width >= SMALLEST[0] and height >= SMALLEST[1] else None
