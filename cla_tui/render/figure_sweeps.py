"""A sweep as a figure: each metric against what was varied, and the learning curves."""

import itertools
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cla_tui.core.errors import plain
from cla_tui.core.metrics import Metric
from cla_tui.core.parameters import spelled
from cla_tui.core.types import Array
from cla_tui.render.figure_files import CURVE_COLORS, house_style, label_of, label_steps, label_values, new_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_LINES = 4  # more values of both keys make a heat map
_MOST_LABELS, _MOST_TICKS = 12, 7
_MOST_CURVES = 24

Varied = Mapping[str, Sequence[Any]]


class Band(NamedTuple):
    steps: Array
    low: Array
    median: Array
    high: Array


def _text(value: object) -> str:
    text = plain(spelled(value))
    return text if len(text) <= 24 else text[:21] + "..."


def _labels(varied: Varied) -> list[str]:
    return [", ".join(map(_text, values)) or "all" for values in itertools.product(*varied.values())]


def _name_places(axis: Any, values: Sequence[Any]) -> None:
    shown = range(0, len(values), -(-len(values) // _MOST_LABELS))
    labels = [_text(values[at]) for at in shown]
    is_crowded = axis.axis_name == "x" and len(labels) * max(map(len, labels)) > 36
    axis.set_ticks(shown, labels, **({"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}))


def _places(axes: Any, values: Sequence[Any]) -> tuple[Array, bool]:
    """Where values go across, and whether they are numbers. Crowded ones get a log scale, or else even spacing."""
    if are_numbers := all(isinstance(value, int | float) and not isinstance(value, bool) for value in values):
        places = np.array(values, float)
        if np.diff(np.sort(places)).min(initial=np.inf) * max(8, 2 * len(places)) > np.ptp(places):
            if len(values) <= _MOST_TICKS:
                axes.set_xticks(values, list(map(_text, values)))
            return places, True
        if places.min() > 0:
            axes.set_xscale("log")
            axes.minorticks_off()
            shown = sorted(values)[:: -(-len(values) // _MOST_TICKS)]
            axes.set_xticks(shown, list(map(_text, shown)))
            return places, True
        _name_places(axes.xaxis, sorted(values))
        return places.argsort().argsort(), True
    _name_places(axes.xaxis, values)
    axes.set_xlim(-0.5, len(values) - 0.5)
    return np.arange(len(values)), are_numbers


def _draw_lines(axes: Any, name: str, values: Sequence[Any], lines: Mapping[str, Array], metric: Metric) -> None:
    """Each line is an array with a row a value: the mean, and the ends of its interval."""
    places, are_numbers = _places(axes, values)
    order = places.argsort()
    for number, (label, rows) in enumerate(lines.items()):
        shift = 0 if are_numbers else (number - (len(lines) - 1) / 2) * 0.12
        style = {"color": CURVE_COLORS[number], "markersize": 4, "linewidth": 1, "capsize": 2, "label": label}
        errors = np.abs(rows[order, 1:] - rows[order, :1]).T
        axes.errorbar(places[order] + shift, rows[order, 0], errors, fmt="os^D"[number] + "-" * are_numbers, **style)
    axes.set(xlabel=name, ylabel=label_of(metric))
    axes.grid(alpha=0.3)
    label_values(axes.yaxis, metric)


def _draw_heat_map(axes: Any, varied: Varied, means: Array, metric: Metric) -> None:
    (across, columns), (up, rows) = varied.items()
    image = axes.imshow(means.T, origin="lower", aspect="auto", cmap="viridis", interpolation="none")
    _name_places(axes.xaxis, columns)
    _name_places(axes.yaxis, rows)
    axes.set(xlabel=across, ylabel=up, title=f"Mean {label_of(metric)}")
    label_values(axes.figure.colorbar(image, ax=axes).ax.yaxis, metric)


def _draw_means(axes: Any, varied: Varied, rows: Array, metric: Metric) -> None:
    if len(varied) != 2:
        values = next(iter(varied.values())) if len(varied) == 1 else _labels(varied)
        _draw_lines(axes, ", ".join(varied), values, {"": rows}, metric)
        return
    table = rows.reshape(*map(len, varied.values()), 3)
    if min(table.shape[:2]) > _MOST_LINES:
        _draw_heat_map(axes, varied, table[..., 0], metric)
        return
    (across, values), (other, levels) = varied.items()
    if len(levels) > len(values):
        (across, values), (other, levels), table = (other, levels), (across, values), table.swapaxes(0, 1)
    _draw_lines(axes, across, values, {_text(level): table[:, at] for at, level in enumerate(levels)}, metric)
    axes.legend(title=other, title_fontsize=8, framealpha=0.85, edgecolor="none")


def _draw_curves(axes: Any, varied: Varied, bands: Mapping[int, Band], step_name: str, metric: Metric) -> None:
    from matplotlib import colormaps

    labels, shown = _labels(varied), list(bands)[:: -(-len(bands) // _MOST_CURVES)]
    is_few = len(shown) <= len(CURVE_COLORS)
    for number, at in enumerate(shown):
        band, color = bands[at], CURVE_COLORS[number] if is_few else colormaps["viridis"](number / len(shown))
        axes.fill_between(band.steps, band.low, band.high, color=color, alpha=0.18 if is_few else 0.08, linewidth=0)
        axes.plot(band.steps, band.median, color=color, linewidth=1.2, label=labels[at])
    some = f" ({len(shown)} of {len(bands)} combinations)" if len(shown) < len(bands) else ""
    axes.set(ylabel=label_of(metric), title=f"Median, with the 10th to 90th percentile of the seeds{some}")
    axes.set_xlim(0, max(band.steps.max(initial=1) for band in bands.values()))
    axes.grid(alpha=0.3)
    label_steps(axes, step_name)
    label_values(axes.yaxis, metric)
    if varied:
        place = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "ncols": -(-len(shown) // 12)}
        axes.legend(title=", ".join(varied), title_fontsize=8, frameon=False, **place)


def sweep_figure(
    values: Mapping[str, Any],
    varied: Varied,
    means: Mapping[Metric, Array],
    bands: Mapping[int, Band],
    step_name: str,
    curved: Metric,
) -> "Figure":
    """`means` has a row for each combination, in order. `bands` shows the metric `curved`, by combination."""
    means = {metric: rows for metric, rows in means.items() if np.isfinite(rows).any()} or means
    across = min(len(means), 2 if len(means) == 4 else 3) or 1
    down = -(-len(means) // across)
    heights = [2.6 * down + 0.2] * bool(means) + [3.0] * bool(bands) or [1]
    with house_style():
        figure = new_figure(max(3.5 * across, 6.5 if bands else 4), sum(heights), values, is_constrained=True)
        parts = figure.subfigures(len(heights), height_ratios=heights, squeeze=False)[:, 0]
        for number, (metric, rows) in enumerate(means.items(), 1):
            _draw_means(parts[0].add_subplot(down, across, number), varied, rows, metric)
        if means and not (len(varied) == 2 and min(map(len, varied.values())) > _MOST_LINES):
            parts[0].suptitle("Means, with 95% intervals", fontsize=10)
        if bands:
            _draw_curves(parts[-1].add_subplot(), varied, bands, step_name, curved)
    return figure
