"""The Python interface. Keyword arguments beyond those named are parameters, as for `--set`."""

import warnings
from collections import deque
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cla_tui.core.types import Array
from cla_tui.runs.run import Run
from cla_tui.runs.settings import Setting, settings
from cla_tui.runs.sources import Source, open_source

if TYPE_CHECKING:
    from cla_tui.core.abilities import Evaluation
    from cla_tui.evolving.algorithms.search import Found

__all__ = ["Run", "evaluate", "load", "search", "sweep", "trace"]


def _overrides(params: Mapping[str, Any]) -> list[Setting]:
    return settings(
        {key: value for key, value in params.items() if (key, value is None) != ("seed", True)}, "a keyword"
    )


def load(source: Source = "consensus", **params: Any) -> Run:
    """Open a preset by its name, or a `.toml` preset, a saved `.npz` run or a `.py` problem by its path."""
    return Run(open_source(source, _overrides(params)))


def evaluate(
    source: Source | None = None,
    rules: Any = None,
    *,
    test_cases: int | None = None,
    exact: bool = False,
    jobs: int | None = None,
    **params: Any,
) -> "Evaluation":
    """Score an automaton on fresh starts, or with `exact` on every start.

    A saved run brings its own rules, and named rules bring their own task.
    """
    from cla_tui.runs.opened_rules import check_exact, evaluations, open_automaton

    overrides = _overrides(params if rules is None else {**params, "rules": rules})
    if exact:
        check_exact(test_cases, overrides)
    opened = open_automaton(source, overrides, "evaluate")
    for note in opened.notes:
        warnings.warn(note, stacklevel=2)
    return deque(evaluations(opened, test_cases, exact, jobs), maxlen=1)[0]


def trace(rules: Any, start: str | Sequence[int], ticks: int | None = None, radius: int | None = None) -> Array:
    """A space-time diagram of 0s and 1s, of shape (ticks + 1, cells), with the start first."""
    from cla_tui.runs.tracing import trace_rules

    return trace_rules(rules, start, ticks, radius)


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
    vary: Mapping[str, Sequence[Any]] | None = None,
    *,
    runs: int | None = None,
    output: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    **params: Any,
) -> list[dict[str, Any]]:
    """Run every combination of `vary` for `runs` seeds, and give a row for each run."""
    from cla_tui.runs.sweeps.plan import plan
    from cla_tui.runs.sweeps.table import SweepTable

    table = SweepTable(plan(source, _overrides(params), vary or {}, runs), output)
    table.fill(jobs, scheduler)
    return [row for _, row in table.rows()]
