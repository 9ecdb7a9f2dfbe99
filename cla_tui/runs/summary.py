"""Means and 95% intervals over the seeds of a sweep."""

import math
from itertools import groupby

import numpy as np

from cla_tui.core.contract import Metric
from cla_tui.core.simd import Array
from cla_tui.evolving.evaluation import wilson_interval
from cla_tui.runs.sweep import Row, Sweep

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


def summarize(sweep: Sweep, rows: list[tuple[int, Row]]) -> tuple[list[tuple[int, int]], dict[Metric, Array]]:
    """The combinations with their numbers of runs, and for each metric a row of mean, low and high for each."""
    groups = {combination: [row for _, row in group] for combination, group in groupby(rows, lambda entry: entry[0])}
    first = rows[0][1]
    metrics = [Metric(name, "") for name in ("precision", "solved") if name in first]
    if isinstance(first.get("solved"), bool):
        metrics.append(Metric("step", "", is_share=False))

    def figures(metric: Metric) -> Array:
        columns = ([row[metric.name] for row in group if row[metric.name] is not None] for group in groups.values())
        return np.array([mean_and_interval(values, is_share=metric.is_share) for values in columns])

    counts = [(combination, len(group)) for combination, group in groups.items()]
    return counts, {metric: figures(metric) for metric in (*metrics, *sweep.recipes[0].model.metrics)}
