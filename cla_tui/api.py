"""The Python interface. Keyword arguments beyond those named are parameters, as for `--set`."""

import warnings
from collections import deque
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cla_tui import exports
from cla_tui.core.errors import InputError
from cla_tui.core.files import check_text_ending, check_writable, located
from cla_tui.core.parallel import job_count
from cla_tui.core.types import Array
from cla_tui.core.user_parameters import Parameter
from cla_tui.runs import run
from cla_tui.runs.settings import Setting, settings
from cla_tui.runs.sources import Source, open_source

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike

    from cla_tui.core.abilities import Evaluation
    from cla_tui.evolving.algorithms.search import Found

__all__ = ["Parameter", "Run", "evaluate", "load", "search", "sweep", "trace"]


class Run(run.Run):
    """One run of a model. Get one from `cla_tui.load`."""

    def plot(self, panel: str | None = None, ax: "Axes | None" = None) -> "Figure":
        """A figure of its panels and its chart, or of the one named. That one can be drawn on axes of your own."""
        return exports.figure(self, panel, ax)

    def _repr_png_(self) -> bytes:
        from cla_tui.render.figure_files import as_png

        return as_png(self.plot())


def _overrides(params: Mapping[str, Any]) -> list[Setting]:
    return settings(
        {key: value for key, value in params.items() if (key, value is None) != ("seed", True)}, "a keyword"
    )


def load(source: Source = "consensus", *, jobs: int | None = None, **params: Any) -> Run:
    """Open a preset by its name; a preset, saved run, graph, map, image or problem by its path; or your functions."""
    return Run(open_source(source, _overrides(params)), jobs=job_count(jobs))


def evaluate(
    source: Source | None = None,
    rules: Any = None,
    *,
    test_cases: "int | ArrayLike | None" = None,
    exact: bool = False,
    jobs: int | None = None,
    **params: Any,
) -> "Evaluation":
    """Score an automaton on fresh starts, on an array of them as `test_cases`, or with `exact` on every start.

    A saved run brings its own rules, and named rules bring their own task.
    """
    from cla_tui.runs.opened_rules import evaluations, open_evaluation

    overrides = _overrides(params if rules is None else {**params, "rules": rules})
    opened = open_evaluation(source, overrides, test_cases, exact)
    for note in opened.notes:
        warnings.warn(note, stacklevel=2)
    return deque(evaluations(opened, test_cases, exact, jobs), maxlen=1)[0]


def trace(
    rules: Any,
    start: "str | Path | ArrayLike",
    ticks: int | None = None,
    radius: int | None = None,
    *,
    cells: int | None = None,
    rows: int | None = None,
) -> Array:
    """A space-time diagram of 0s and 1s, with the start first: (ticks + 1, cells), or (ticks + 1, rows, cells).

    `start` is bits, a file of them, or "center" with `cells`. `rows` above 1 makes a torus.
    """
    from cla_tui.runs.tracing import trace_rules

    given = {"rules": rules, "ticks": ticks, "radius": radius, "cells": cells, "rows": rows}
    traced = trace_rules(start, _overrides({key: value for key, value in given.items() if value is not None}))
    return traced.space.shaped(next(traced.cases).rows)


def search(
    source: Source, *, seconds: float | None = None, rounds: int | None = None, jobs: int | None = None, **params: Any
) -> "Found":
    """The best automaton that it finds in so many seconds (20 by default) or rounds."""
    from cla_tui.runs.opened_rules import open_search

    hunt = open_search(source, _overrides(params), jobs).search
    hunt.run(seconds, rounds)
    return hunt.found()


def sweep(
    source: Source,
    vary: Mapping[str, Collection[Any]] | None = None,
    *,
    runs: int | None = None,
    output: str | Path | None = None,
    curves: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **params: Any,
) -> list[dict[str, Any]]:
    """Run every combination of `vary` for `runs` seeds, and give a row for each run."""
    from cla_tui.runs.sweeps.table import open_table

    if curves is not None:
        check_text_ending(curves)
        check_writable(curves)
        if output is not None and located(curves) == located(output):
            raise InputError("curves and output name the same file. Use another name.")
    table = open_table(source, _overrides(params), vary or {}, runs, output)
    table.fill(jobs, scheduler, with_curves=curves is not None)
    if output is not None:
        table.write(output)
    if curves is not None:
        table.write_curves(curves)
    return [row for _, row in table.rows()]
