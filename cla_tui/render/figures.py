"""A run as a figure that is fit for a paper."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.panels import Content, Diagram, Key, Kind, Layer, Legend, Table
from cla_tui.core.parameters import Parameters
from cla_tui.core.types import Array
from cla_tui.core.view import Form, Panel, View
from cla_tui.render.figure_files import (
    CURVE_COLORS,
    house_style,
    label_of,
    label_steps,
    label_values,
    new_figure,
    write,
)
from cla_tui.render.figure_legends import below, paper_pixels, swatches
from cla_tui.render.figure_panels import AXIS_ROOM, draw_case, draw_content, room_below
from cla_tui.render.stills import still_panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CHART = "chart"
_SIDE, _GAP, _TITLE_ROOM, _CHART_HEIGHT = 2.6, 0.7, 0.55, 2.0  # inches
_COLUMNS = 3
_CASES_A_ROW = 6
_MOST_MARKS, _FEW_POINTS = 20, 30
_DASHES = "--", "-.", ":", (0, (8, 2)), (0, (5, 1.5, 1, 1.5, 1, 1.5))


class Past(NamedTuple):
    steps: Array
    rows: Array  # of metrics
    marks: Sequence[tuple[int, str]]  # changes and edits


class _Slot(NamedTuple):
    panel: Panel | None  # None for the chart
    content: Content | None
    span: int  # in columns
    height: float


def chosen_panel(view: type[View[Any, Any]], params: Parameters, name: str | None) -> Panel | None:
    """None for the chart."""
    panels: dict[str, Panel | None] = {panel.name: panel for panel in view.panels(params)}
    if view.charted(params):
        panels[CHART] = None
    if (wanted := str(name).strip().lower()) not in panels:
        trouble = "Name the panel to draw" if name is None else f"This run has no panel {quoted(name)}"
        raise InputError(f"{trouble}: use {', '.join(panels)}.")
    return panels[wanted]


def _draw_chart(axes: Any, view: View[Any, Any], past: Past) -> None:
    model, names = view.model, [metric.name for metric in view.model.metrics]
    metrics = [model.metrics[names.index(name)] for name in view.charted(model.params)]
    sides = {kind: axes.twinx() if at else axes for at, kind in enumerate({its.is_share: None for its in metrics})}
    curves = []
    for number, metric in enumerate(metrics):
        values = past.rows[:, names.index(metric.name)]
        style: Any = (
            {"marker": "o", "markersize": 3, "clip_on": False} if np.isfinite(values).sum() < _FEW_POINTS else {}
        )
        style |= {"color": CURVE_COLORS[number], "linewidth": 1.1, "label": label_of(metric)}
        curves += sides[metric.is_share].plot(past.steps, values, **style)
    for reference, dashes in zip(view.references(), itertools.cycle(_DASHES), strict=False):
        label = f"{reference.label} ({metrics[0].text(reference.value)})"
        curves.append(axes.axhline(reference.value, color="0.3", linestyle=dashes, linewidth=0.9, label=label))
    for step, label in past.marks[-_MOST_MARKS:]:
        axes.axvline(step, color="0.5", linestyle=":", linewidth=0.8)
        place = {"xycoords": ("data", "axes fraction"), "textcoords": "offset points", "xytext": (2, 0)}
        axes.annotate(label, (step, 0.03), rotation=90, fontsize=7, color="0.35", **place)
    axes.set(title=view.chart_title, xlim=(0, max(model.step, 1)))
    axes.grid(alpha=0.3)
    label_steps(axes, model.step_name)
    for is_share, side in sides.items():
        alike = [metric for metric in metrics if metric.is_share == is_share]
        side.set_ylabel(", ".join(map(label_of, alike)))
        label_values(side.yaxis, alike[0])
    if len(curves) > 1:
        under = {"loc": "upper center", "bbox_to_anchor": (0.5, -AXIS_ROOM), "bbox_transform": below(axes)}
        axes.legend(handles=curves, **under, ncols=min(len(curves), 4), frameon=False, borderaxespad=0, fontsize=8)


def _draw(axes: Any, slot: _Slot, view: View[Any, Any], past: Past) -> None:
    if slot.panel is None or slot.content is None:
        _draw_chart(axes, view, past)
    else:
        draw_content(axes, slot.content, slot.panel.title, view.model.step_name)


def _slot(panel: Panel, content: Content) -> _Slot:
    if isinstance(content, Layer) and content.first_step is None:
        return _Slot(panel, content, 1, _SIDE * min(max(content.height / content.width, 0.2), 1))
    return _Slot(
        panel,
        content,
        2 if isinstance(content, Diagram) else 1,
        _SIDE if panel.form is not Form.SUMMARY else _CHART_HEIGHT,
    )


def _with_keys(content: Content, others: Sequence[Content]) -> Content:
    """A picture whose colors a table explains gets those as its legend."""
    if not isinstance(content, Layer) or content.kind is not Kind.ACTIONS:
        return content
    known = {code for part in content.legend for code in part.codes}
    rows = [row for table in others if isinstance(table, Table) and table.kind is content.kind for row in table.rows]
    keys = {row.code: Key((row.code,), row.words[0].strip()) for row in rows if row.code not in known}
    return replace(content, legend=(*keys.values(), *content.legend))


def _slots(view: View[Any, Any]) -> dict[Panel, _Slot]:
    contents = dict(still_panels(view, with_summaries=True))
    return {panel: _slot(panel, _with_keys(its, list(contents.values()))) for panel, its in contents.items()}


def _laid_out(rows: list[list[_Slot]], values: Mapping[str, Any], view: View[Any, Any], past: Past) -> "Figure":
    """Placed by hand, as a layout engine would shrink each panel by the size of its own legend."""
    columns = max(sum(slot.span for slot in row) for row in rows)
    tall = [max(slot.height for slot in row) for row in rows]
    heights = [
        _TITLE_ROOM + most + max(room_below(slot.content) for slot in row) for most, row in zip(tall, rows, strict=True)
    ]
    with house_style():
        figure, top = new_figure(columns * (_SIDE + _GAP) + _GAP, sum(heights), values), sum(heights)
        inches = np.tile(figure.get_size_inches(), 2)
        for row, most, height in zip(rows, tall, heights, strict=True):
            left = _GAP + (columns - sum(slot.span for slot in row)) * (_SIDE + _GAP) / 2
            for slot in row:
                box = left, top - _TITLE_ROOM - most, slot.span * (_SIDE + _GAP) - _GAP, most
                _draw(figure.add_axes(tuple(box / inches)), slot, view, past)
                left += slot.span * (_SIDE + _GAP)
            top -= height
    return figure


def run_figure(view: View[Any, Any], values: Mapping[str, Any], past: Past) -> "Figure":
    """The panels, then the chart. Each goes in the first row that has room for it."""
    rows: list[list[_Slot]] = []
    slots = list(_slots(view).values())
    is_one_row = sum(slot.span for slot in slots) == _COLUMNS + 1 and not view.charted(view.model.params)
    for slot in slots:
        roomy = (row for row in rows if is_one_row or sum(other.span for other in row) + slot.span <= _COLUMNS)
        if (row := next(roomy, None)) is None:
            rows.append(row := [])
        row.append(slot)
    if view.charted(view.model.params):
        used = [sum(slot.span for slot in row) for row in rows]
        if used[-1:] == [1]:
            rows[-1].append(_Slot(None, None, _COLUMNS - 1, _CHART_HEIGHT))
        else:
            rows.append([_Slot(None, None, max([2, *used]), _CHART_HEIGHT)])
    return _laid_out(rows, {**values, "steps": view.model.step}, view, past)


def panel_figure(view: View[Any, Any], past: Past, name: str | None, axes: Any = None) -> "Figure":
    """One panel, in a figure of its own or on the caller's axes."""
    slot = _Slot(None, None, 2, _SIDE)
    if panel := chosen_panel(type(view), view.model.params, name):
        if panel not in (slots := _slots(view)):
            raise InputError(f"The panel {panel.name} has nothing to show at this step.")
        slot = slots[panel]
    if axes is None:
        return _laid_out([[slot]], {}, view, past)
    _draw(axes, slot, view, past)
    return axes.figure


def _draw_frames(figure: "Figure", cases: Sequence[tuple[Array, str]], kind: Kind) -> None:
    for part, (frames, title) in zip(figure.subfigures(len(cases), squeeze=False)[:, 0], cases, strict=True):
        news = max(len({frame.tobytes() for frame in frames}), _CASES_A_ROW)  # the later frames only repeat
        ticks = np.unique(np.linspace(0, min(news, len(frames)) - 1, _CASES_A_ROW).round().astype(int))
        part.suptitle(title.replace("\n", "; "), fontsize=10)
        for axes, tick in zip(part.subplots(1, len(ticks), squeeze=False)[0], ticks, strict=True):
            axes.imshow(paper_pixels(frames[tick], kind), interpolation="none")
            axes.set(xlabel=f"tick {tick:,}", xticks=[], yticks=[])


def write_diagrams(
    path: str | Path,
    values: Mapping[str, Any],
    cases: Sequence[tuple[Array, str]],
    kind: Kind = Kind.STATES,
    legend: Legend = (),
) -> None:
    """Space-time diagrams, each with its title. A case with a picture a tick gets a row of some of those."""
    has_frames = cases[0][0].ndim == 3
    across = 1 if has_frames else min(len(cases), _CASES_A_ROW)
    down, side = -(-len(cases) // across), min(9 / across, 4.5)
    size = (9.5, 2.1 * down) if has_frames else (across * side + 0.5, 0.5 + down * max(side, 2))
    with house_style():
        figure = new_figure(*size, values, is_constrained=True)
        if has_frames:
            _draw_frames(figure, cases, kind)
        for number, (rows, title) in enumerate(() if has_frames else cases, 1):
            draw_case(axes := figure.add_subplot(down, across, number), rows, kind)
            axes.set_title(title, fontsize=9 if across <= _COLUMNS else 7)
            axes.set_ylabel("tick")
        if keys := [key for key in legend if isinstance(key, Key) and key.codes]:
            figure.legend(**swatches(keys, kind), loc="outside lower center", ncols=len(keys))
    write(path, figure)
