"""Figures fit for a report, by matplotlib. It loads slowly, so only when a figure is made."""

import textwrap
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import replacing
from cla_tui.core.panels import Diagram, Key, Kind, Layer
from cla_tui.core.parameters import spelled
from cla_tui.core.types import Array
from cla_tui.core.view import View
from cla_tui.render.colors import pixels
from cla_tui.render.images import whole
from cla_tui.render.stills import stacked, still_panels

_PIXELS = 600
_PER_PAGE = 6


def figure_format(path: str | Path) -> str:
    if (suffix := Path(path).suffix.lower()) not in (".png", ".svg", ".pdf"):
        raise InputError(f"Cannot write a figure to {plain(path)}: use a name that ends in .png, .svg or .pdf.")
    return suffix[1:]


def _new_figure(height: float, values: Mapping[str, Any]) -> Any:
    from matplotlib.figure import Figure

    shown = {key: plain(spelled(value)) for key, value in values.items() if key not in ("description", "speed")}
    words = [f"{key}={value if len(value) <= 40 else value[:37] + '...'}" for key, value in shown.items()]
    figure = Figure((10, height), layout="constrained")
    figure.suptitle(textwrap.fill(", ".join(words), 120), fontsize=10, parse_math=False)
    return figure


def _write(path: str | Path, figure: Any) -> None:
    with replacing(path) as file, warnings.catch_warnings(action="ignore"):  # of glyphs that the font lacks
        figure.savefig(file, format=figure_format(path), dpi=130)


def _percent_axis(axes: Any) -> None:
    from matplotlib.ticker import PercentFormatter

    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)


def _draw_layer(axes: Any, layer: Layer, title: str, row_name: str) -> None:
    from matplotlib.patches import Patch

    scrolls = layer.first_step is not None
    shown = whole(layer, min(layer.width, _PIXELS), _PIXELS if scrolls else min(layer.height, _PIXELS))
    top, width = (layer.first_step or 0) + shown.top - 0.5, shown.codes.shape[1] * shown.scale.shrink
    height = len(shown.codes) * shown.scale.downward(layer).shrink
    if shown.codes.size:
        extent = -0.5, width - 0.5, top + height, top
        axes.imshow(
            pixels(shown.codes, layer.kind), extent=extent, interpolation="none", aspect="auto" if scrolls else 1
        )
    axes.set(title=f"{title} {shown.framing}", xlabel="cell" if scrolls else "x", ylabel=row_name if scrolls else "y")
    keys = [
        Patch(fc=pixels(np.array(codes), layer.kind)[-1] / 255, ec="0.4", label=label)
        for codes, label in (key for key in shown.legend if isinstance(key, Key) and key.codes)
    ]
    compact = {"fontsize": 8, "columnspacing": 0.8, "handlelength": 1, "frameon": False}
    axes.legend(handles=keys, loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=4, **compact)


def write_run(
    path: str | Path,
    view: View[Any, Any],
    values: Mapping[str, Any],
    steps: Array,
    rows: Array,
    marks: Sequence[tuple[int, str]],
) -> None:
    """The final panels over the learning curves."""
    model, contents = view.model, still_panels(view)
    figure = _new_figure(8, {**values, "steps": model.step})
    grid, step_name = figure.add_gridspec(2, len(contents)), model.step_name.lower()
    for column, (panel, content) in enumerate(contents):
        layer = stacked(content) if isinstance(content, Diagram) else content
        assert isinstance(layer, Layer)
        row_name = "tick, case after case" if layer.kind is Kind.STATES else step_name
        _draw_layer(figure.add_subplot(grid[0, column]), layer, panel.title, row_name)
    axes, curves = figure.add_subplot(grid[1, :]), []
    for column, metric in enumerate(model.metrics):
        its_axes = axes if metric.is_share else axes.twinx()
        curves += its_axes.plot(
            steps,
            rows[:, column],
            f"C{column}",
            label=metric.name,
            marker="o" if np.isfinite(rows[:, column]).sum() < 30 else "",
        )
        its_axes.set_ylabel("share" if metric.is_share else metric.name)
    for step, label in marks[-20:]:
        axes.axvline(step, color="0.5", linestyle=":")
        axes.annotate(label, (step, 0.02), xycoords=("data", "axes fraction"), rotation=90, fontsize=8)
    axes.set(title=view.chart_title, xlabel=step_name)
    axes.legend(handles=curves)
    _percent_axis(axes)
    _write(path, figure)


def write_diagrams(path: str | Path, values: Mapping[str, Any], cases: Sequence[tuple[Array, str]]) -> None:
    """Space-time diagrams, each with its title."""
    across = min(len(cases), _PER_PAGE)
    down = -(-len(cases) // across)
    figure = _new_figure(1 + down * min(9 / across, 6), values)
    for number, (rows, title) in enumerate(cases, 1):
        axes, (ticks, cells) = figure.add_subplot(down, across, number), rows.shape
        stride = -(-max(rows.shape) // 2000) | 1  # odd, so that a checkerboard stays one
        extent = -0.5, cells - 0.5, ticks - 0.5, -0.5
        axes.imshow(pixels(rows[::stride, ::stride], Kind.STATES), extent=extent, interpolation="none", aspect="auto")
        axes.set(title=title, xlabel="cell", ylabel="tick")
    _write(path, figure)


def write_intervals(
    path: str | Path, values: Mapping[str, Any], varied: str, labels: Sequence[str], columns: Mapping[str, Array]
) -> None:
    """For each named column, an array with a row for each label: the mean, and the two ends of its interval."""
    figure = _new_figure(1.5 + 2.3 * len(columns), values)
    for axes, (name, rows) in zip(
        figure.subplots(len(columns), sharex=True, squeeze=False)[:, 0], columns.items(), strict=True
    ):
        axes.errorbar(range(len(labels)), rows[:, 0], np.abs(rows[:, 1:] - rows[:, :1]).T, fmt="o", capsize=4)
        axes.set_ylabel(name)
        axes.grid(alpha=0.3)
    shown = range(0, len(labels), -(-len(labels) // 40))
    axes.set_xticks(shown, [labels[at] for at in shown], rotation=45 * (len(labels) > 6), parse_math=False)
    axes.set_xlabel(f"{varied} (means with 95% intervals)")
    _write(path, figure)
