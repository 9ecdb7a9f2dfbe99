"""Space-time diagrams of a given automaton."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.files import read_bytes
from cla_tui.core.panels import BLANK, FAILED, PASSED, Case
from cla_tui.core.parameters import Whole
from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import BLOCK, space_time
from cla_tui.evolving.notation import RulesDomain, read_bits, read_rules, spell_bits
from cla_tui.evolving.parameters import RADIUS, TICKS
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.randomness import Purpose, stream
from cla_tui.runs.opened_rules import open_automaton
from cla_tui.runs.settings import Setting, refuse
from cla_tui.runs.sources import Source

MAX_STATES = 250_000_000
DRAWN_CASES = 3
_VERDICTS = {True: ("solved", PASSED), False: ("failed", FAILED), None: ("tie", BLANK)}


def _check_size(cells: int, ticks: int, cases: int) -> None:
    if cells * (ticks + 1) * cases > MAX_STATES:
        raise InputError(
            f"{cells:,} cells × {ticks:,} ticks × {cases:,} cases is past the limit of {MAX_STATES:,} states to trace."
        )


def trace_rules(rules: Any, start: Any, ticks: Any = None, radius: Any = None) -> Array:
    """With no task, and so with no verdict."""
    if isinstance(start, Sequence | np.ndarray) and not isinstance(start, str) and np.isin(start, (0, 1)).all():
        start = spell_bits(np.ravel(start))
    if not isinstance(start, str):
        raise InputError(f"start = {quoted(start)} is not allowed: use 0s and 1s, one for each cell.")
    bits, text = read_bits(start), RulesDomain().check("rules", rules)
    written = read_rules(text, read_bytes(text) if RulesDomain().names_file(text, Path()) else None)
    ticks = len(bits) if ticks is None else Whole(0, int(TICKS.high)).check("ticks", ticks)
    radius = written.radius or 1 if radius is None else RADIUS.check("radius", radius)
    if written.radius not in (None, radius):
        raise InputError(f"radius = {radius} conflicts with the rules, which have radius {written.radius}.")
    if written.cells not in (None, len(bits)):
        raise InputError(f"There are rules for {written.cells} cells, but the start has {len(bits)}.")
    _check_size(len(bits), ticks, 1)
    return space_time(written.on(len(bits), radius).tables(), bits, ticks)


def _cases(task: Task, tables: Array, starts: Iterator[Array]) -> Iterator[Case]:
    for start in starts:
        verdict = _VERDICTS[task.solves(tables, start)]
        yield Case(task.question(start), space_time(tables, start, task.params.ticks), *verdict)


def trace_task(
    source: Source, start: str | None, count: int, overrides: Sequence[Setting]
) -> tuple[Iterator[Case], dict[str, Any]]:
    """The given start, or else `count` random ones, and the parameters."""
    if start is not None:
        bits = read_bits(start)
        refuse(["starts"], overrides, "a trace of a given start")
        overrides = [Setting("cells", len(bits), "the length of --start"), *overrides]
    opened = open_automaton(source, overrides, "trace")
    task, tables = opened.task, opened.rules.tables()
    _check_size(task.params.cells, task.params.ticks, count)
    if start is None:
        key, blocks = stream(task.params.seed, Purpose.TESTING), range(-(-count // BLOCK))
        return _cases(task, tables, (row for block in blocks for row in task.starts(key, block, count))), opened.values
    if len(bits) != task.params.cells:
        raise InputError(f"cells = {task.params.cells} conflicts with --start, which has {len(bits)}.")
    values = {key: value for key, value in opened.values.items() if key not in ("seed", "starts")}
    return _cases(task, tables, iter([bits])), values
