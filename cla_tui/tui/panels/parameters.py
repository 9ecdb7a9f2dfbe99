"""The parameter panel."""

from cla_tui.core.errors import plain
from cla_tui.core.parameters import Change, spelled
from cla_tui.render.colors import ACCENT, DIM, PAPER, TEXT
from cla_tui.runs.recipe import Recipe
from cla_tui.tui.panels.board import Line, Span, fitted, width_of
from cla_tui.tui.panels.lines import title
from cla_tui.tui.simulation.snapshot import Snapshot

_LAST = ("speed", "steps", "seed")


def keys_of(recipe: Recipe) -> list[str]:
    """Those that steer the run come first."""
    hidden = {"problem", "description", *_LAST, *recipe.resolution.unused}
    keys = sorted(recipe.declarations, key=lambda key: recipe.declarations[key].change is Change.RESTARTS)
    return [*(key for key in keys if key not in hidden), *_LAST]


def describe(recipe: Recipe, key: str) -> str:
    declared = recipe.declarations[key]
    warning = " Changing it restarts." if declared.change is Change.RESTARTS else ""
    return f"{key}: {declared.help}{warning}"


def _entry(snapshot: Snapshot, key: str, selected: str) -> Line:
    value = plain(spelled(getattr(snapshot.params, key))[:200]).rpartition("/")[2] or "–"
    restarts, action = snapshot.recipe.declarations[key].change is Change.RESTARTS, f"pick_parameter('{key}')"
    ink, paper = (PAPER, ACCENT) if key == selected else (TEXT, PAPER)
    return [
        Span("▸" if key == selected else "↻" if restarts else " ", ACCENT if key == selected else DIM, action=action),
        Span(f"{key} ", ink if key == selected else DIM, paper, action=action),
        Span(value, ink, paper, bold=True, action=action),
    ]


def two_column_width(snapshot: Snapshot) -> int:
    widths = [width_of(_entry(snapshot, key, "")) for key in keys_of(snapshot.recipe)]
    half = -(-len(widths) // 2)
    return max(widths[:half]) + 1 + max(widths[half:])


def _squeezed(entry: Line, width: int) -> Line:
    """The name gives way first, because part of a number would read as another number."""
    mark, name, value = entry
    if (excess := width_of(entry) - width) > 0 and len(name.text) - excess > 4:
        name = name._replace(text=name.text[: -excess - 2] + "… ")
    return fitted([mark, name, value, Span("")], width)


def panel(snapshot: Snapshot, selected: str, width: int, height: int) -> list[Line]:
    keys, framed = keys_of(snapshot.recipe), height >= 5
    rows = height - 2 * framed + (framed and len(keys) > 2 * (height - 2))  # the legend gives way first
    rows = -(-len(keys) // -(-len(keys) // rows))
    columns = [[_entry(snapshot, key, selected) for key in keys[at : at + rows]] for at in range(0, len(keys), rows)]
    widths = [max(map(width_of, column)) for column in columns]
    while sum(widths) + len(widths) - 1 > width:
        widths[widths.index(max(widths))] -= 1
    lines: list[list[Span]] = [[] for _ in range(rows)]
    for column, its_width in zip(columns, widths, strict=True):
        for line, entry in zip(lines, column, strict=False):
            line += [Span(" " if line else ""), *_squeezed(entry, its_width)]
    if len(columns) == 1 and width - widths[0] > 50:
        for line, key in zip(lines, keys, strict=True):
            line.append(Span("  " + snapshot.recipe.declarations[key].help, DIM))
    if not framed:
        return list(lines)
    legend = [Span("↑↓ ←→ enter", ACCENT), Span(" change   ↻ restarts" if width > 32 else " ↻ restarts", DIM)]
    return [title("Parameters", width), *lines, *[[]] * (height - 2 - rows), legend][:height]
