"""A frame, with a title and a remark set in its top, and a legend in its bottom."""

from collections.abc import Sequence

import numpy as np
from textual.geometry import Region

from cla_tui.core.errors import plain
from cla_tui.core.panels import Key, Kind, Legend, Ramp
from cla_tui.render.colors import ACCENT, DIM, FRAME, TEXT, Ink, TerminalAbilities, ink, lightened
from cla_tui.tui.panels.board import Part
from cla_tui.tui.panels.text import Line, Span, Target, as_many_as_fit, cut, width_of

_MOST_SWATCHES = 12


def _edge(corners: str, left: Line, right: Line, width: int, color: Ink, target: Target | None) -> Line:
    def spaced(words: Line) -> Line:
        return [Span(" "), *words, Span(" ")] if words else []

    left = spaced(cut(left, width - 4))
    right = spaced(right) if width_of(left) + width_of(right) + 4 <= width else []
    rule = Span("─" * (width - 2 - width_of(left) - width_of(right)), color, target=target)
    return [Span(corners[0], color), *left, rule, *right, Span(corners[1], color)]


def border(
    frame: Region,
    titles: Sequence[str],
    remark: Line,
    legend: Line,
    *,
    is_active: bool = False,
    target: Target | None = None,
) -> list[Part]:
    """It takes the first of `titles` that leaves room for the remark."""
    color, (x, y, width, height) = ACCENT if is_active else FRAME, frame
    rooms = width - 4 - (width_of(remark) + 2 if remark else 0), width - 4
    title = next((text for room in rooms for text in titles if len(text) <= room), titles[-1])
    head = [Span(plain(title), ACCENT if is_active else TEXT, bold=True, target=target)]
    top = _edge("╭╮", head, remark, width, color, target)
    side = [[Span("│", color)]] * (height - 2)
    return [
        (Region(x, y, width, 1), [top]),
        (Region(x, y + 1, 1, height - 2), side),
        (Region(x + width - 1, y + 1, 1, height - 2), side),
        (Region(x, y + height - 1, width, 1), [_edge("╰╯", legend, [], width, color, None)]),
    ]


def swatch(its: Ink, abilities: TerminalAbilities, glyph: str = "■") -> Span:
    return Span(abilities.glyph(its) if abilities.needs_glyphs else glyph, its)


def legend_line(legend: Legend, kind: Kind, width: int, abilities: TerminalAbilities) -> Line:
    def item(entry: Key | Ramp) -> Line:
        if isinstance(entry, Key):
            label = Span(" " * bool(entry.codes) + plain(entry.label), DIM)
            codes = entry.codes[: max(min(_MOST_SWATCHES, width - len(label.text)), 1)]
            return [*(swatch(lightened(ink(kind, code)), abilities) for code in codes), label]
        count = min(max(width - len(entry.low + entry.high) - 2, 3), len(entry.codes), _MOST_SWATCHES)
        ramp = np.take(entry.codes, np.linspace(0, len(entry.codes) - 1, count).round().astype(int)).tolist()
        return [
            Span(f"{plain(entry.low)} ", DIM),
            *(swatch(ink(kind, code), abilities) for code in ramp),
            Span(f" {plain(entry.high)}", DIM),
        ]

    return as_many_as_fit(list(map(item, legend)), width)
