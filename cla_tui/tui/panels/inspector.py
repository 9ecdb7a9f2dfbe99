"""One cell: among its neighbors, with its probabilities and their recent history, beside the filled-in rule."""

from itertools import chain, zip_longest

import numpy as np
from textual.geometry import Region

from cla_tui.core.errors import plain
from cla_tui.core.panels import Bars, Kind, Layer
from cla_tui.render.colors import ACCENT, DIM, FRAME, PAPER, Ink, TerminalAbilities, ink
from cla_tui.tui.panels.board import Part
from cla_tui.tui.panels.borders import border
from cla_tui.tui.panels.frames import inside
from cla_tui.tui.panels.text import Line, Span, fitted, width_of, wrapped
from cla_tui.tui.simulation.snapshot import Inspected

_TEXT_WIDTH = 44
_BAR_WIDTH = 12
_SPARKS = "▁▂▃▄▅▆▇", "_.-=+*#"


def _tile(its: Ink, size: int, is_inspected: bool, abilities: TerminalAbilities) -> list[Line]:
    """With a gap around it, if it is two rows high and can be drawn in color."""
    if size == 1 or abilities.needs_glyphs:
        text = (abilities.glyph(its) if abilities.needs_glyphs else " ") * 2 * size
        return [[Span(f"[{text[2:]}]" if is_inspected else text, PAPER, its, bold=True)]] * size
    return [[Span("▄▄▄ ", its)], [Span(" ◆ " if is_inspected else "   ", PAPER, its), Span(" ")]]


def _surroundings(layer: Layer, columns: int, rows: int, abilities: TerminalAbilities) -> list[Line]:
    """As large as fits, with the inspected cell marked."""
    size, middle = (
        min((columns - 1) // (2 * layer.width), rows // layer.height, 2),
        (layer.width // 2, layer.height // 2),
    )
    lines: list[Line] = []
    for y, codes in enumerate(layer.read(np.arange(layer.height), np.arange(layer.width)).tolist() if size > 0 else ()):
        tiles = [_tile(ink(layer.kind, code), size, (x, y) == middle, abilities) for x, code in enumerate(codes)]
        lines += [[Span(" "), *chain(*parts)] for parts in zip(*tiles, strict=True)]
    return lines


def _bars(history: tuple[Bars, ...], columns: int, rows: int, abilities: TerminalAbilities) -> list[Line]:
    """For the likeliest actions."""
    now, sparks = history[-1], _SPARKS[abilities.ascii]
    likeliest = sorted(range(len(now.shares)), key=lambda action: -now.shares[action])[: max(rows, 0)]
    actions = sorted(action for action in likeliest if len(now.shares) <= rows or now.shares[action] >= 0.0005)
    names = {action: f"P({plain(now.labels[action])})" for action in actions}
    lines: list[Line] = []
    for action, name in names.items():
        its, full = ink(Kind.ACTIONS, action), round(now.shares[action] * _BAR_WIDTH)
        line = [Span(name.ljust(max(map(len, names.values())) + 1), DIM), Span("■" * full, its)]
        line += [Span("·" * (_BAR_WIDTH - full), FRAME), Span(f" {now.shares[action]:.3f} ")]
        recent = history[max(len(history) - (columns - width_of(line) - 1), 0) :]
        label = now.labels[action]  # its place among the bars may have changed
        shares = (bars.shares[bars.labels.index(label)] if label in bars.labels else 0 for bars in recent)
        lines.append([*line, Span("".join(sparks[min(max(int(share * 7), 0), 6)] for share in shares), its)])
    return lines


def inspector_parts(inspected: Inspected, region: Region, abilities: TerminalAbilities) -> list[Part]:
    inspection, (width, height) = inspected.inspection, inside(region).size
    around = inspection.surroundings
    left = _surroundings(around, width - _TEXT_WIDTH, height, abilities) if around else []
    margin = (width_of(left[0]) + 1 if left else 0) + 1
    right = wrapped(inspection.lines, width - margin, height)
    if inspected.history:
        rows = height - len(right)
        right += [[]] * (rows > min(len(inspected.history[-1].shares), 4))
        right += _bars(inspected.history, width - margin, min(height - len(right), 8), abilities)
    lines = [
        [*fitted([*one, Span("")], margin), *other] for one, other in zip_longest(left, right, fillvalue=list[Span]())
    ]
    legend = (
        [Span("x", ACCENT), Span(f" paints {plain(inspected.brush) or 'a rule'}", DIM)] if inspected.can_paint else []
    )
    return [*border(region, [inspection.title], [], legend, is_active=True), (inside(region), lines)]
