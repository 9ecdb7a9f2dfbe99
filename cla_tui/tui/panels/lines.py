"""The dashboard's words: the status line, titles, legends, notes and the footer."""

import textwrap
from collections.abc import Iterable, Sequence

from cla_tui.core.errors import plain
from cla_tui.render.charts import INKS, Chart, Role, short_number
from cla_tui.render.colors import (
    ACCENT,
    ALERT,
    BAR,
    DIM,
    FRAME,
    GREEN,
    PAPER,
    TEXT,
    WARNING,
    Ink,
    TerminalAbilities,
    ink,
)
from cla_tui.render.viewport import Picture
from cla_tui.tui.commands import COMMANDS, INSPECTING_HINTS
from cla_tui.tui.panels.board import Line, Span, fitted, width_of
from cla_tui.tui.simulation.snapshot import Snapshot


def _joined(items: Iterable[Line], gap: int, paper: Ink = PAPER) -> list[Span]:
    return [span for item in items for span in (Span(" " * gap, paper=paper), *item)][1:]


def _as_many_as_fit(items: Sequence[Line], width: int) -> list[Span]:
    choices = [_joined(items, 2), *(_joined(items[:count], 1) for count in range(len(items), 0, -1))]
    return next((line for line in choices if width_of(line) <= width), choices[-1])


def status(snapshot: Snapshot, paused: bool, width: int) -> Line:
    model = snapshot.recipe.model
    metric, value = model.metrics[0], snapshot.metrics[0] if snapshot.metrics else None
    words = [
        Span(f"seed {snapshot.params.seed}", DIM),
        Span(f"{model.step_name} {snapshot.step}", bold=True),
        Span("paused" if paused else "running", WARNING if paused else GREEN, bold=True, action="pause"),
        Span(f"{metric.name} {metric.text(value)}"),
        Span(f"{short_number(snapshot.speed)}/s", DIM),
    ]
    if snapshot.stage:
        words.append(Span(snapshot.stage, ACCENT))
    name = Span(" " + plain(snapshot.recipe.name), ACCENT, bold=True, action="pick")
    gap = min(max((width - width_of([name, *words]) - 1) // len(words), 1), 3)
    name = fitted([name], min(width_of([name]), max(width - width_of(words) - gap * len(words), 4)))[0]
    return _joined(([span._replace(paper=BAR)] for span in (name, *words)), gap, BAR)


def title(text: str, width: int, *, note: str = "", is_active: bool = False, action: str = "") -> Line:
    head = Span(("▸" if is_active else "") + text, ACCENT if is_active else TEXT, bold=True, action=action)
    wordings = (note, note.removeprefix("1:1 ").removeprefix("shrunk "))
    tail = [Span(f" {words}", DIM) for words in wordings if words and width_of([head]) + len(words) < width][:1]
    rule = width - width_of([head, *tail]) - 1
    return [head, Span(" " + "─" * rule if rule >= 0 else "", FRAME, action=action), *tail]


def picture_legend(picture: Picture, width: int, look: TerminalAbilities) -> Line:
    def swatch(code: int) -> Span:
        its = ink(picture.kind, code)
        return (
            Span(look.glyph(its), PAPER, its) if look.ascii else Span("■" if look.grain == 1 else look.glyph(its), its)
        )

    return _as_many_as_fit(
        [[*map(swatch, codes), Span(f" {label}", DIM)] for codes, label in (key[-2:] for key in picture.legend)], width
    )


def chart_legend(chart: Chart, snapshot: Snapshot, width: int, look: TerminalAbilities) -> tuple[Line, Line]:
    """The legend, and the labels that it has no room for."""
    metrics = zip(snapshot.recipe.model.metrics, snapshot.metrics, strict=False)
    values = {metric.name: f" {metric.text(value)}" for metric, value in metrics}

    def items(values: dict[str, str]) -> list[Line]:
        return [
            [
                Span(
                    look.glyph(INKS[c.role]) if look.grain == 2 else "░" if c.role is Role.BAND else "━", INKS[c.role]
                ),
                Span(f" {c.label}{values.get(c.label, '')}", DIM),
            ]
            for c in chart.curves
        ]

    shown = items(values) if width_of(_joined(items(values), 2)) <= width else items({})
    legend = _as_many_as_fit(shown, width)
    return legend, _joined([item for item in shown if item[1] not in legend], 1)


def wrapped(texts: Iterable[str], width: int, rows: int, ink: Ink = TEXT) -> list[Line]:
    """Each text gets a row if there are enough, and spare rows let the long ones wrap."""
    texts = [plain(text) for text in texts]
    if len(texts) > rows > 0:
        texts[rows - 1 :] = ["  ".join(texts[rows - 1 :])]
    lines: list[str] = []
    for number, text in enumerate(texts, 1):
        room = max(rows - len(lines) - (len(texts) - number), 1)
        lines += [text] if room == 1 else textwrap.wrap(text[: width * rows], width, max_lines=room, placeholder="…")
    return [[Span(line, ink)] for line in lines[:rows]]


def message(text: str, width: int, *, is_error: bool) -> list[Line]:
    lines = textwrap.wrap(plain(text), width - 2, max_lines=6, placeholder="…", break_on_hyphens=False)
    return [[Span(f" {line}", ALERT if is_error else WARNING, BAR)] for line in lines]


def hints(width: int, *, inspecting: bool, remark: str) -> Line:
    keys = [(key, hint, "") for key, hint in INSPECTING_HINTS] if inspecting else []
    keys += [(c.key, c.hint, c.action) for c in COMMANDS if c.hint and c.key not in [key for key, _, _ in keys]]
    items = [
        [Span(f" {key}", ACCENT, bold=True, action=action), Span(f" {hint}", DIM, action=action)]
        for key, hint, action in keys
    ]
    line = _as_many_as_fit(items, width - len(remark) - 1)
    line += [Span(" " * (width - width_of(line) - len(remark)) + remark, WARNING)]
    return [span._replace(paper=BAR) for span in line]
