"""The status line and the footer."""

from collections.abc import Sequence

from cla_tui.core.errors import plain
from cla_tui.render.colors import ACCENT, ALERT, BAR, DIM, GREEN, PAPER, WARNING, TerminalAbilities
from cla_tui.render.drawings.axes import short_number
from cla_tui.tui.panels.text import (
    Line,
    PickTab,
    PressKey,
    Span,
    as_many_as_fit,
    cut,
    fitted,
    joined,
    on,
    width_of,
    wrapped,
)
from cla_tui.tui.simulation.snapshot import Snapshot, Tab

_MESSAGE_ROWS = 6


def _tab(number: int, tab: Tab, is_shown: bool, with_name: bool, abilities: TerminalAbilities) -> list[Span]:
    key, name, target = str(number) if number < 10 else "·", plain(tab.name)[:24], PickTab(tab.slot)
    if is_shown:
        text = f"[{key} {name}]" if abilities.colors == "none" else f" {key} {name} "
        return [Span(text, PAPER, ACCENT, bold=True, target=target)]
    return [Span(f" {key} ", ACCENT, target=target), Span(f"{name} " * with_name, DIM, target=target)]


def status(snapshot: Snapshot, paused: bool, width: int, abilities: TerminalAbilities) -> Line:
    """As room runs out, the other tabs lose their names, and then the lesser facts go."""
    run, view = snapshot.edited, snapshot.edited.view
    methods = dict.fromkeys(filter(None, (each.view.method_label(each.params) for each in snapshot.runs)))
    speed = short_number(round(snapshot.speed, 1 if snapshot.speed < 3 else 0))
    rate = "" if paused or view.is_playback else f"{speed}/s"
    facts = [
        Span(" | ".join(methods), DIM),
        Span(view.size_label(run.params), DIM),
        Span(f"seed {run.params.seed}", DIM),
        Span(snapshot.position or f"{run.recipe.model.step_name} {snapshot.step}", bold=True),
        Span("paused " if paused else "running", WARNING if paused else GREEN, bold=True, target=PressKey("space")),
    ]
    last = Span(f"{snapshot.stage or rate:<6}", ACCENT if snapshot.stage else DIM)
    for with_names, shown in (
        (True, [*facts, last]),
        (False, [*facts, last]),
        (False, [*facts[1:], last] if snapshot.stage else facts),
        (False, facts[1:]),
        (False, facts[2:]),
    ):
        right = [*joined(([span] for span in shown if span.text), 2), Span(" ")]
        tabs = [
            span
            for at, tab in enumerate(snapshot.tabs, 1)
            for span in _tab(at, tab, tab.slot == snapshot.slot, with_names, abilities)
        ]
        if width_of(tabs) + width_of(right) < width:
            break
    room = max(width - width_of(right), 0)
    return on(BAR, fitted([*cut(tabs, room - 1), Span("")], room) + right)


def message(text: str, width: int, *, is_error: bool) -> list[Line]:
    lines = wrapped([text], width - 2, _MESSAGE_ROWS, ALERT if is_error else WARNING)
    return [on(BAR, [Span(" "), *line]) for line in lines]


def hints(keys: Sequence[tuple[str, str]], width: int, remark: str) -> Line:
    items = [
        [Span(key, ACCENT, bold=True, target=PressKey(key)), Span(f" {hint}", DIM, target=PressKey(key))]
        for key, hint in keys
    ]
    room = width - len(remark) - 1
    return on(BAR, [*fitted([Span(" "), *as_many_as_fit(items, room - 2)], room), Span(f"{remark} ", WARNING)])
