"""Data to stdout, and progress to stderr."""

import json
import os
import shlex
import shutil
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from cla_tui.core.errors import plain
from cla_tui.core.metrics import Metric, percent
from cla_tui.core.parameters import spelled
from cla_tui.core.progress import Progress, no_progress

if TYPE_CHECKING:
    from cla_tui.core.abilities import Automaton, Evaluation
    from cla_tui.core.types import Array

_QUIET_SECONDS = 0.4


def print_json(data: Mapping[str, Any]) -> None:
    print(json.dumps(data, allow_nan=False))


def print_fields(fields: Mapping[str, object]) -> None:
    width = max(map(len, fields))
    for name, value in fields.items():
        print(f"{name:<{width}}  {plain(value)}")


def print_bars(labels: list[str], shares: list[float]) -> None:
    from cla_tui.render.printed_charts import bar_chart
    from cla_tui.tui.terminal.detection import lacks_unicode

    columns = min(max(shutil.get_terminal_size().columns, 40), 5 + len(labels) * max(4, max(map(len, labels)) + 3))
    print(bar_chart(labels, shares, columns, 12, "#" if lacks_unicode() else "full"))


def print_intervals(labels: list[str], rows: "Array", metric: Metric) -> None:
    from cla_tui.render.printed_charts import interval_chart
    from cla_tui.tui.terminal.detection import lacks_unicode

    print(interval_chart(labels, rows, metric, min(shutil.get_terminal_size().columns, 80), is_ascii=lacks_unicode()))


def print_notes(notes: Iterable[str]) -> None:
    for note in notes:
        print(plain(note))


def parameter_fields(values: Mapping[str, Any]) -> dict[str, str]:
    heading = {key: str(values[key]) for key in ("problem", "seed") if key in values}
    others = {
        key: spelled(value) for key, value in values.items() if key not in (*heading, "description", "speed", "steps")
    }
    return heading | {"parameters": " ".join(f"{key}={shlex.quote(value)}" for key, value in others.items())}


def rule_fields(rules: "Automaton") -> dict[str, str]:
    return {"rules": rules.short()} | ({"cells by rule": census} if (census := rules.census()) else {})


def test_fields(test: "Evaluation", conditions: str) -> dict[str, str]:
    def figure(share: float, interval: tuple[float, float]) -> str:
        low, high = interval
        return percent(share, 2) + (f"  (95% interval {percent(low, 2)} to {percent(high, 2)})" if low < high else "")

    return {
        "tested on": conditions,
        "precision": figure(test.precision, test.precision_interval),
        "solved": figure(test.solved, test.solved_interval),
    }


def test_json(test: "Evaluation") -> dict[str, Any]:
    return {"precision": test.precision, "solved": test.solved, "cases": test.cases}


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Only on a terminal, and only once the work has proved slow."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    from cla_tui.kernels.compiler import reporting_compilation

    bar = Bar(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False)
    task, due, owner = bar.add_task(label, total=1), time.monotonic() + _QUIET_SECONDS, os.getpid()

    def draw(**changes: Any) -> None:
        if os.getpid() == owner:  # a sweep's workers inherit this
            bar.start()
            bar.update(task, refresh=True, **changes)

    def report(share: float) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + 0.1
            draw(completed=share)

    with ExitStack() as stack:
        stack.callback(lambda: bar.stop() if bar.live.is_started else None)
        stack.enter_context(
            reporting_compilation(lambda is_on: draw(description="Compiling, once" if is_on else label))
        )
        yield report
