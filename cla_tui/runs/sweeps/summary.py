"""Means and 95% intervals over the seeds of a sweep."""

import math
from itertools import groupby

import numpy as np

from cla_tui.core.abilities import Solvable
from cla_tui.core.metrics import Metric
from cla_tui.core.types import Array
from cla_tui.evolving.evaluation.sampling import wilson_interval
from cla_tui.runs.sweeps.plan import Row, Sweep

_STUDENT = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262)


def _student(freedom: int) -> float:
    """The 97.5% point of Student's t. Past the table, by its series in 1/freedom."""
    if freedom <= len(_STUDENT):
        return _STUDENT[freedom - 1]
    return 1.959964 + 2.37227 / freedom + 2.8225 / freedom**2 + 2.556 / freedom**3


def mean_and_interval(values: list[float], *, is_share: bool) -> tuple[float, float, float]:
    if not values:
        return math.nan, math.nan, math.nan
    mean = math.fsum(values) / len(values)
    if isinstance(values[0], bool):
        return mean, *wilson_interval(mean, len(values))
    if len(values) == 1:
        return mean, math.nan, math.nan
    spread = _student(len(values) - 1) * float(np.std(values, ddof=1)) / math.sqrt(len(values))
    return mean, max(mean - spread, 0), min(mean + spread, 1 if is_share else math.inf)


_SOLVED_AT = Metric("solved at", "The mean step of the runs that were solved.", is_share=False)


def summarize(sweep: Sweep, rows: list[tuple[int, Row]]) -> tuple[list[tuple[int, int]], dict[Metric, Array]]:
    """The combinations with their numbers of runs. For each metric and combination: mean, low, high and count."""
    groups = {combination: [row for _, row in group] for combination, group in groupby(rows, lambda entry: entry[0])}
    model = sweep.recipes[0].model
    results = [Metric(name, "") for name in ("precision", "solved") if name in sweep.columns()]

    def figures(metric: Metric, group: list[Row]) -> tuple[float, ...]:
        if metric is _SOLVED_AT:
            values = [row["step"] for row in group if row["solved"]]
        else:
            values = [row[metric.name] for row in group if row[metric.name] is not None]
        return *mean_and_interval(values, is_share=metric.is_share), len(values)

    counts = [(combination, len(group)) for combination, group in groups.items()]
    metrics = (*results, _SOLVED_AT, *model.metrics) if issubclass(model, Solvable) else (*results, *model.metrics)
    return counts, {metric: np.array([figures(metric, group) for group in groups.values()]) for metric in metrics}
