"""The parameters: in columns with gauges, or in one row where room is short."""

import numpy as np
from textual.geometry import Region

from cla_tui.core.errors import plain
from cla_tui.core.parameters import Change, Declaration, Parameters, Real, spelled
from cla_tui.render.colors import ACCENT, DIM, FAINT, FRAME, PAPER, SELECTED, TEXT
from cla_tui.tui.panels.board import Part
from cla_tui.tui.panels.borders import border
from cla_tui.tui.panels.frames import inside
from cla_tui.tui.panels.text import Line, PickParameter, Span, cut, fitted, joined, on, width_of, wrapped
from cla_tui.tui.simulation.snapshot import RunState

_LAST = ("steps", "seed")
_COLUMN_WIDTH = 36
_LONGEST_VALUE = 11
_KEYS = Span("↑↓", ACCENT), Span(" choose ", DIM), Span("←→", ACCENT), Span(" change", DIM)


def keys_of(run: RunState) -> list[str]:
    """Those that steer the run come first."""
    declared = run.recipe.declarations
    hidden = {"problem", "description", *run.recipe.resolution.unused, *run.view.hidden_parameters}
    changes = [Change.STEERS, Change.FREE, Change.RESTARTS]
    return sorted(
        (key for key in declared if key not in hidden),
        key=lambda key: (key in _LAST, changes.index(declared[key].change)),
    )


def describe(run: RunState, key: str) -> str:
    declared = run.recipe.declarations[key]
    return f"{key}: {declared.help}{' Changing it restarts.' if declared.change is Change.RESTARTS else ''}"


def value_of(params: Parameters, key: str) -> str:
    return plain(spelled(getattr(params, key, ""))[:200]).rpartition("/")[2] or "–"


def _gauge(declared: Declaration, value: object, width: int, is_selected: bool) -> Line:
    domain = declared.domain
    if declared.change is Change.RESTARTS:
        return [Span("restarts" if width >= 8 else "↻", DIM if is_selected else FAINT)]
    if not isinstance(domain, Real) or width < 4:
        return []
    rungs = domain.ladder or (domain.low, domain.high)
    share = np.interp(value, rungs, np.linspace(0, 1, len(rungs))) if isinstance(value, int | float) else 1
    full = round(float(share) * width)
    return [Span("━" * full, ACCENT if is_selected else DIM), Span("─" * (width - full), FRAME)]


def _column(run: RunState, keys: list[str], selected: str, width: int, every_key: list[str]) -> list[Line]:
    """A name gives way before its value, because part of a number would read as another number."""
    values = {key: value_of(run.params, key) for key in every_key}
    room = min(max(len(key) + 1 + min(len(value), _LONGEST_VALUE) for key, value in values.items()), width - 4)
    lines: list[Line] = []
    for key in keys:
        is_selected, target = key == selected, PickParameter(key)
        spills = len(key) + 1 + len(values[key]) > room
        end, least = width - 2 if spills else room, min(len(key), 4 if values[key].isdecimal() else 12)
        value = cut([Span(values[key], TEXT, bold=is_selected, target=target)], end - least - 1)
        name_width = min(end - width_of(value) - 1, len(key) if spills else end)
        name = fitted([Span(key, ACCENT if is_selected else DIM, target=target)], name_width)
        declared, gauge_width = run.recipe.declarations[key], min(width - room - 3, 20)
        gauge = [] if spills else _gauge(declared, getattr(run.params, key), gauge_width, is_selected)
        line = fitted([Span("▸" if is_selected else " ", ACCENT), *name, Span(" "), *value, Span(" "), *gauge], width)
        lines.append(on(SELECTED if is_selected else PAPER, line))
    return lines


def _row(run: RunState, keys: list[str], selected: str, width: int) -> Line:
    def entry(key: str) -> Line:
        mark, target = "▸" if key == selected else "", PickParameter(key)
        spans = (
            Span(f"{mark}{key} ", ACCENT if mark else DIM, target=target),
            Span(value_of(run.params, key)[:40], target=target),
        )
        return on(SELECTED if mark else PAPER, spans)

    entries, at = list(map(entry, keys)), keys.index(selected)
    first = next(
        first for first in range(at + 1) if first == at or width_of(joined(entries[first : at + 1], 2)) < width - 3
    )
    end = next(
        end for end in range(len(keys), at, -1) if end == at + 1 or width_of(joined(entries[first:end], 2)) < width - 3
    )
    return [Span("…" if first else " ", DIM), *joined(entries[first:end], 2), Span(" …" * (end < len(keys)), DIM)]


def has_help(region: Region | None) -> bool:
    return region is not None and region.height >= 12


def parameter_parts(run: RunState, selected: str, region: Region, title: str) -> list[Part]:
    keys = keys_of(run)
    if region.height == 1:
        return [(region, [_row(run, keys, selected, region.width)])]
    (width, height), at = inside(region).size, keys.index(selected)
    help_rows = 3 * has_help(region)
    count, rows = max(width // _COLUMN_WIDTH, 1), height - help_rows
    rows = min(rows, -(-len(keys) // count))
    first = min(max(at - count * rows + 2, 0), max(len(keys) - count * rows, 0))
    columns = [
        _column(run, keys[first + number * rows :][:rows], selected, width // count, keys) for number in range(count)
    ]
    lines: list[Line] = [
        [span for column in columns if row < len(column) for span in column[row]] for row in range(rows)
    ]
    if help_rows:
        words = wrapped([run.recipe.declarations[selected].help], width - 2, help_rows, DIM)
        lines += [[]] * (height - len(words) - rows) + [[Span(" "), *line] for line in words]
    return [
        *border(region, [title, title.partition(" ")[0]], [Span(f"{at + 1} of {len(keys)}", DIM)], _KEYS),
        (inside(region), lines),
    ]
