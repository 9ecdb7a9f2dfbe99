"""Is my run typical? The same recipe under many other seeds."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cla_tui.core.errors import UnsuitableSeedError
from cla_tui.core.parameters import SEED
from cla_tui.core.progress import Progress
from cla_tui.core.types import Array
from cla_tui.runs.recipe import Recipe, Steer
from cla_tui.runs.run import Run
from cla_tui.runs.storage.saved import SavedRun

SEEDS = 100
_POINTS = 200


class Band(NamedTuple):
    seeds: int
    steps: Array
    low: Array  # the 10th percentile
    median: Array
    high: Array  # the 90th


def bands(recipe: Recipe, metric: int, end: int, progress: Progress) -> Iterator[Band]:
    """The band after each further seed. Runs keep the changes of parameters, but not the paint."""
    steps = np.unique(np.linspace(1, end, _POINTS).round())
    log, curves = tuple(event for event in recipe.log if isinstance(event, Steer)), []
    for offset in range(1, SEEDS + 1):
        params = replace(recipe.params, seed=(recipe.params.seed + offset) % (int(SEED.high) + 1))
        try:
            run = Run(SavedRun(replace(recipe, params=params, log=log), end), whole_history=False, progress=progress)
        except UnsuitableSeedError:
            continue
        series = run.timeline.history.series
        curves.append(np.interp(steps, series.steps, series.values[:, metric]))  # a solved run holds its last value
        if len(curves) < 5 or offset % 10 == 0:
            yield Band(len(curves), steps, *np.percentile(curves, (10, 50, 90), axis=0))
