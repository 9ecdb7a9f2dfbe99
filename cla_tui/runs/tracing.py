"""Space-time diagrams of a given automaton."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cla_tui.core.errors import InputError, assignment, option
from cla_tui.core.files import read_bytes
from cla_tui.core.panels import Case
from cla_tui.core.parameters import Domain, Whole
from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import blocks_of, space_time
from cla_tui.evolving.given_starts import read_start
from cla_tui.evolving.notation import RulesDomain, read_rules
from cla_tui.evolving.parameters import RADIUS, ROWS, TICKS
from cla_tui.evolving.space import MAX_CELLS, Space
from cla_tui.evolving.tasks.task import Cases, Task
from cla_tui.evolving.verdicts import settling_tick, verdict
from cla_tui.kernels.randomness import Purpose, stream
from cla_tui.runs.opened_rules import open_automaton
from cla_tui.runs.settings import Setting, refuse
from cla_tui.runs.sources import Source

MAX_STATES = 250_000_000
DRAWN_CASES = 3
_WITHOUT_A_TASK: dict[str, Domain] = {
    "rules": RulesDomain(),
    "cells": Whole(1, MAX_CELLS),
    "rows": ROWS,
    "ticks": Whole(0, int(TICKS.high)),
    "radius": RADIUS,
}


@dataclass(frozen=True, eq=False)
class Traced:
    space: Space
    tables: Array
    cases: Iterator[Case]
    values: dict[str, Any]  # the parameters
    paths: list[str]  # of the files that were read
    notes: list[str] = field(default_factory=list)


def _check_size(cells: int, ticks: int, cases: int) -> None:
    if cells * (ticks + 1) * cases > MAX_STATES:
        raise InputError(
            f"{cells:,} cells × {ticks:,} ticks × {cases:,} cases is past the limit of {MAX_STATES:,} states to trace."
        )


def _space(values: dict[str, Any], its_radius: int | None) -> Space:
    if values["rows"] > 1 and "radius" in values:
        raise InputError("radius has no effect on a torus. Leave it out.")
    radius = 2 if values["rows"] > 1 else values.get("radius", its_radius or 1)
    if "radius" in values and its_radius not in (None, radius):
        raise InputError(f"radius = {radius} conflicts with the rules, which have radius {its_radius}.")
    space = Space(values["cells"], values["rows"], radius)
    space.check()
    return space


def trace_rules(start: object, overrides: Sequence[Setting]) -> Traced:
    """With no task, and so with no verdict."""
    refuse({setting.key for setting in overrides} - _WITHOUT_A_TASK.keys(), overrides, "a trace without a source")
    values = {s.key: _WITHOUT_A_TASK[s.key].check(s.key, s.value, s.origin) for s in overrides}
    given, text, rows = read_start(start), values.get("rules", ""), values.get("rows", 1)
    file = text if RulesDomain().names_file(text, Path()) else ""
    written = read_rules(text, read_bytes(file) if file else None)
    values = {"rows": rows} | ({"cells": written.cells // rows} if written.cells else {}) | given.size(rows) | values
    if not values.get("cells"):
        raise InputError(f"{option('start')} center needs a size, such as {assignment('cells', 79)}.")
    space = _space(values, written.radius)
    bits, tables = given.on(space), written.on(space).tables()
    ticks = values.setdefault("ticks", space.usual_ticks)
    _check_size(space.cells, ticks, 1)
    case = Case("", space_time(tables, bits, ticks, space.height))
    return Traced(space, tables, iter([case]), values, [path for path in (file, given.path) if path])


def _played(task: Task, tables: Array, blocks: Iterator[Cases]) -> Iterator[Case]:
    for block in blocks:
        for start, answer in zip(*block, strict=True):
            rows = space_time(tables, start, task.ticks, task.space.height)
            ending = verdict(task, tables, Cases(start[None], answer[None]), settling_tick(rows))
            yield Case(task.question(start), rows, *ending)


def trace_task(source: Source | None, start: str | None, count: int, overrides: Sequence[Setting]) -> Traced:
    """The given start, or else `count` random ones."""
    given = None if start is None else read_start(start)
    refuse(["starts"] if given else [], overrides, "a trace of a given start")
    opened = open_automaton(source, overrides, "trace", start=given)
    task, tables, values = opened.task, opened.rules.tables(), opened.values
    _check_size(task.cells, task.ticks, count)
    if given:
        values = {key: value for key, value in values.items() if key not in ("seed", "starts")}
        blocks = iter([task.given(given.on(task.space)[None])])
    else:
        key = stream(task.params.seed, Purpose.TESTING)
        blocks = (task.cases(key, block, count) for block in blocks_of(count))
    return Traced(task.space, tables, _played(task, tables, blocks), values, opened.paths, opened.notes)
