"""Means and 95% intervals over the seeds of a sweep."""

from itertools import groupby

import numpy as np

from cla_tui.core.abilities import Solvable
from cla_tui.core.metrics import Metric
from cla_tui.core.types import Array
from cla_tui.runs.sweeps.intervals import mean_and_interval
from cla_tui.runs.sweeps.plan import Row, Sweep

_SOLVED_AT = Metric("solved at", "The mean step of the runs that were solved.", is_share=False)


def summarize(sweep: Sweep, rows: list[tuple[int, Row]]) -> tuple[list[int], dict[Metric, Array]]:
    """Each combination's number of runs. For each metric and combination: mean, low, high and count."""
    found = {combination: [row for _, row in group] for combination, group in groupby(rows, lambda entry: entry[0])}
    groups, model = [found.get(at, []) for at in range(len(sweep.recipes))], sweep.recipes[0].model
    results = [Metric(name, "") for name in ("precision", "solved") if name in sweep.results]

    def figures(metric: Metric, group: list[Row]) -> tuple[float, ...]:
        if metric is _SOLVED_AT:
            values = [row["step"] for row in group if row["solved"]]
        else:
            values = [row[metric.name] for row in group if row[metric.name] is not None]
        return *mean_and_interval(values, is_share=metric.is_share), len(values)

    metrics = (*sweep.findings, *results, *[_SOLVED_AT] * issubclass(model, Solvable), *sweep.metrics)
    return list(map(len, groups)), {metric: np.array([figures(metric, its) for its in groups]) for metric in metrics}
