"""What `sweep` prints and plots."""

import math
from typing import Any

import numpy as np

from cla_tui.cli import output
from cla_tui.core.errors import plain
from cla_tui.core.metrics import Metric
from cla_tui.core.parameters import spelled
from cla_tui.runs.sweeps.plan import Sweep
from cla_tui.runs.sweeps.summary import summarize
from cla_tui.runs.sweeps.table import SweepTable

_MOST_CHARTED = 40


def _figure(metric: Metric, runs: int, mean: float, low: float, high: float, count: float) -> str:
    interval = "" if math.isnan(low) else f" ({metric.text(low)} to {metric.text(high)})"
    return metric.text(mean) + interval + (f" in {count:.0f}" if 0 < count < runs else "")


def print_report(table: SweepTable) -> None:
    if not len(table):
        return
    sweep, values = table.sweep, table.sweep.shared_values()
    counts, figures = summarize(sweep, table.rows())
    begun = [at for at, runs in enumerate(counts) if runs]
    varied = {at: [plain(spelled(value)) for value in sweep.varied(at).values()] for at in begun}
    output.print_fields(output.parameter_fields(values) | ({"steps": values["steps"]} if "steps" in values else {}))
    print("\nMeans, with 95% intervals:")
    lines = [[*sweep.keys, "runs", *(metric.name for metric in figures)]]
    for at in begun:
        lines.append(
            [*varied[at], str(counts[at]), *(_figure(m, counts[at], *rows[at]) for m, rows in figures.items())]
        )
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())
    means = {metric: np.unique(rows[np.isfinite(rows[:, 0]), 0]) for metric, rows in figures.items()}
    charted, shown = max(figures, key=lambda metric: min(len(means[metric]), 2)), begun[:_MOST_CHARTED]
    if len(begun) > 1 and len(means[charted]):
        some = f" (the first {len(shown)})" if len(shown) < len(begun) else ""
        print(f"\nMean {charted.name}, by {', '.join(sweep.keys)}{some}:")
        output.print_intervals([", ".join(varied[at]) for at in shown], figures[charted][shown, :3], charted)
    output.print_notes(table.notes())


def _axis_values(sweep: Sweep) -> dict[str, list[Any]]:
    """For a figure, which names files without their folders."""
    found, stride = {}, len(sweep.recipes)
    for axis in sweep.axes:
        stride, key = stride // len(axis.values), axis.keys[0]
        recipes = sweep.recipes[: stride * len(axis.values) : stride]
        found[" = ".join(axis.keys)] = [its.file_names().get(key, getattr(its.params, key)) for its in recipes]
    return found


def write_plot(path: str, table: SweepTable, panel: str | None) -> None:
    from cla_tui.render.figure_files import write
    from cla_tui.render.figure_sweeps import Band, sweep_figure

    sweep, recipe = table.sweep, table.sweep.recipes[0]
    values = {key: recipe.file_names().get(key, value) for key, value in sweep.shared_values().items()}
    means = {m: rows[:, :3] for m, rows in summarize(sweep, table.rows())[1].items() if panel in (None, m.name)}
    names = [metric.name for metric in sweep.metrics]
    charted = recipe.model.view(recipe.params, recipe.params.steps).charted(recipe.params)
    curves = table.curves() if panel in (None, "curves") else {}
    column = min(  # the first charted metric with the fewest gaps: a path has no length until it is found
        map(names.index, charted),
        key=lambda at: sum(np.isnan(curve.figures[..., at]).sum() for curve in curves.values()),
        default=0,
    )
    bands = {at: Band(curve.steps, *curve.figures[1:, :, column]) for at, curve in curves.items()}
    curved = recipe.model.step_name, sweep.metrics[column]
    write(path, sweep_figure(values if panel is None else {}, _axis_values(sweep), means, bands, *curved))
