"""A sweep's runs, shared out as jobs."""

import math
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import NamedTuple

import numpy as np

from cla_tui.core.abilities import Testable
from cla_tui.core.errors import InputError
from cla_tui.core.types import Array
from cla_tui.runs.recipe import Recipe
from cla_tui.runs.run import Run
from cla_tui.runs.storage.saved import SavedRun
from cla_tui.runs.sweeps.curves import curve_steps
from cla_tui.runs.sweeps.plan import Row, Sweep, seeded
from cla_tui.runs.sweeps.workers import Workers

_JOB_SECONDS = 0.05
_PATIENCE_SECONDS = 2


class Outcome(NamedTuple):
    combination: int
    row: Row  # what `run` reports for the seed
    curve: Array | None  # the metrics at each of `curve_steps`
    obstacle: str  # why it took no steps, if it took none
    seconds: float


def _outcome(combination: int, recipe: Recipe, stops_at_obstacles: bool, with_curve: bool) -> Outcome:
    began, run = time.perf_counter(), Run(SavedRun(recipe), whole_history=False)
    obstacle, curve = run.obstacle() if stops_at_obstacles else "", []
    for step in curve_steps(recipe.params.steps) if with_curve else [recipe.params.steps]:
        if not obstacle and not run.model.has_ended:
            run.go_to(step)
        curve.append(run.model.latest.copy())  # a run that has ended holds its last values
    row: Row = {"seed": run.seed, "step": run.steps, **run.metrics}
    if run.model.swept_findings(recipe.params):
        row |= run.findings
    if isinstance(run.model, Testable):
        test = run.test()
        row |= {"precision": test.precision, "solved": test.solved, "rules": str(run.rules)}
    elif run.solved is not None:
        row["solved"] = run.solved
    kept = np.reshape(curve, (-1, len(run.model.metrics))) if with_curve else None
    return Outcome(combination, row, kept, obstacle, time.perf_counter() - began)


def _job(
    recipes: Mapping[int, Recipe], runs: Sequence[tuple[int, int]], stops_at_obstacles: bool, with_curves: bool
) -> list[Outcome]:
    found = []
    for combination, seed in runs:
        try:
            found.append(_outcome(combination, seeded(recipes[combination], seed), stops_at_obstacles, with_curves))
        except InputError as error:
            raise InputError(f"In the run with seed {seed}: {error}") from None
    return found


def _batches(runs: Iterable[tuple[int, int]], paces: Mapping[int, float]) -> Iterator[list[tuple[int, int]]]:
    """Quick runs go out together, or sending them would take longer than running them."""
    batch, seconds = [], 0.0
    for combination, seed in runs:
        batch.append((combination, seed))
        seconds += paces.get(combination, math.inf)
        if seconds >= _JOB_SECONDS:
            yield batch
            batch, seconds = [], 0.0
    if batch:
        yield batch


def outcomes(
    sweep: Sweep, runs: Iterable[tuple[int, int]], workers: Workers, *, with_curves: bool
) -> Iterator[list[Outcome]]:
    """Those of some combinations and seeds, as they finish."""
    pending: set[Future[list[Outcome]]] = set()
    paces: dict[int, float] = {}

    def collect(leaving: int) -> Iterator[list[Outcome]]:
        while pending:
            is_full = len(pending) > leaving
            done = wait(pending, _PATIENCE_SECONDS if is_full else 0, FIRST_COMPLETED).done
            for future in sorted(done, key=lambda future: future.cancelled() or future.exception() is not None):
                pending.remove(future)
                paces.update((outcome.combination, outcome.seconds) for outcome in future.result())
                yield future.result()
            if not is_full:
                return
            if not done:
                workers.look_after()

    for batch in _batches(runs, paces):
        recipes = {combination: sweep.recipes[combination] for combination, _ in batch}
        pending.add(workers.submit(_job, recipes, batch, sweep.stops_at_obstacles, with_curves))
        yield from collect(2 * workers.width)
    yield from collect(0)
