"""Each combination's learning curve, over its seeds."""

import warnings
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from cla_tui.core.types import Array
from cla_tui.runs.sweeps.plan import Sweep

MAX_RUNS = 100_000  # their curves are held in memory
STATISTICS = ("mean", "p10", "median", "p90")
_POINTS = 200


@lru_cache(maxsize=16)
def curve_steps(steps: int) -> tuple[int, ...]:
    """Evenly spaced, and closer early on, since a run may be solved long before its steps run out."""
    if steps <= _POINTS:
        return tuple(range(1, steps + 1))
    spaced = np.concatenate([np.geomspace(1, steps, _POINTS // 2), np.linspace(0, steps, _POINTS // 2 + 1)[1:]])
    return tuple(np.unique(spaced.round().astype(int)).tolist())


def widened(sweep: Sweep, combination: int, curve: Array) -> Array:
    """From a column for each of its run's metrics, to one for each of the sweep's."""
    names, wide = [metric.name for metric in sweep.metrics], np.full((len(curve), len(sweep.metrics)), np.nan)
    wide[:, [names.index(metric.name) for metric in sweep.recipes[combination].model.metrics]] = curve
    return wide


class Curve(NamedTuple):
    runs: int
    steps: Array
    figures: Array  # by statistic, step and metric


def summarized(sweep: Sweep, curves: Mapping[tuple[int, int], Array], last_step: int) -> dict[int, Curve]:
    """By combination, as far as the longest run went."""
    found = {}
    for combination, recipe in enumerate(sweep.recipes):
        if its := [curves[combination, seed] for seed in sweep.seeds if (combination, seed) in curves]:
            steps = np.array(curve_steps(recipe.params.steps), int)
            values = np.array(its)[:, : np.searchsorted(steps, last_step) + 1]
            percentile = np.nanpercentile if np.isnan(values).any() else np.percentile  # the first is far slower
            with warnings.catch_warnings(action="ignore"):  # of steps at which no run has a value
                figures = np.array([np.nanmean(values, axis=0), *percentile(values, (10, 50, 90), axis=0)])
            found[combination] = Curve(len(its), steps[: values.shape[1]], figures)
    return found


def curve_lines(sweep: Sweep, curves: Mapping[int, Curve]) -> Iterator[list[Any]]:
    """A header, then a line for each combination and step."""
    yield [*sweep.varied(0), "step", "runs", *(f"{its.name}_{name}" for its in sweep.metrics for name in STATISTICS)]
    for combination, curve in curves.items():
        varied = sweep.varied(combination).values()
        for at, step in enumerate(curve.steps.tolist()):
            figures = curve.figures[:, at].T.ravel().tolist()
            yield [*varied, step, curve.runs, *(None if np.isnan(figure) else figure for figure in figures)]
