"""From cells to the fewest bytes that draw them.

It remembers the terminal's current colors and picks among ` ▀▄█` to keep them, so a panel of two colors needs almost
no escapes. Each choice is worked out once and then looked up.
"""

import numpy as np

from cla_tui.core.types import Array
from cla_tui.render.cells import UPPER_HALF, split
from cla_tui.render.colors import DEFAULT, TRUE_COLOR

RESET = "\x1b[m"
_UNKNOWN = -1
_MOST_REMEMBERED = 100_000
_BRIDGED = 2  # drawing this many unchanged cells again costs no more than jumping over them


def sgr(color: int, base: int) -> str:
    """`base` is 30 for the foreground and 40 for the background."""
    if color >= TRUE_COLOR:
        return f"{base + 8};2;{color >> 16 & 255};{color >> 8 & 255};{color & 255}"
    if color < 16:
        return str(base + color if color < 8 else base + 52 + color)
    return str(base + 9) if color == DEFAULT else f"{base + 8};5;{color}"


class _Pen(dict[int, tuple[str, "_Pen"]]):
    """The terminal's current colors. It maps a cell to the text that draws it, and to the pen after that."""

    def __init__(self, encoder: "Encoder", foreground: int, background: int) -> None:
        self._encoder, self._colors = encoder, (foreground, background)

    def __missing__(self, packed: int) -> tuple[str, "_Pen"]:
        glyph, top, bottom = split(packed)
        foreground, background = self._colors
        if ord(glyph) != UPPER_HALF:
            ways = [(glyph, foreground if glyph == " " else top, bottom)]
        elif top == bottom:
            ways = [(" ", foreground, top), ("█", top, background)]
        else:
            ways = [("▀", top, bottom), ("▄", bottom, top)]
        glyph, ink, paper = min(ways, key=lambda way: (way[1] != foreground) + (way[2] != background))
        changes = [sgr(new, base) for new, old, base in ((ink, foreground, 30), (paper, background, 40)) if new != old]
        self[packed] = (f"\x1b[{';'.join(changes)}m{glyph}" if changes else glyph), self._encoder.pen(ink, paper)
        return self[packed]


class Encoder:
    def __init__(self) -> None:
        self._pens: dict[tuple[int, int], _Pen] = {}
        self._choices = 0

    def pen(self, foreground: int, background: int) -> _Pen:
        self._choices += 1
        if (foreground, background) not in self._pens:
            self._pens[foreground, background] = _Pen(self, foreground, background)
        return self._pens[foreground, background]

    def _draw(self, runs: list[tuple[str, list[int]]]) -> str:
        if self._choices > _MOST_REMEMBERED:
            for pen in self._pens.values():
                pen.clear()
            self._pens, self._choices = {}, 0
        pen, parts = self.pen(_UNKNOWN, _UNKNOWN), []
        for move, cells in runs:
            parts.append(move)
            for packed in cells:
                text, pen = pen[packed]
                parts.append(text)
        return "".join(parts) + RESET

    def row(self, cells: Array) -> str:
        """Draws at the cursor."""
        return self._draw([("", cells.tolist())])

    def changes(self, old: Array | None, new: Array, left: int, top: int) -> str:
        """Turns `old` into `new`, in the rectangle with that corner."""
        changed = np.ones(new.shape, bool) if old is None else old != new
        rows, columns = np.nonzero(changed)
        if not len(rows):
            return ""
        breaks = np.flatnonzero((np.diff(rows) != 0) | (np.diff(columns) > _BRIDGED + 1))
        firsts, lasts = np.concatenate([[0], breaks + 1]), np.concatenate([breaks, [-1]])
        lines, runs, cursor = new.tolist(), [], (-1, 0)
        for row, first, last in zip(
            rows[firsts].tolist(), columns[firsts].tolist(), columns[lasts].tolist(), strict=True
        ):
            move = f"\x1b[{first - cursor[1]}C" if row == cursor[0] else f"\x1b[{top + row + 1};{left + first + 1}H"
            runs.append((move, lines[row][first : last + 1]))
            cursor = row, last + 1
        return self._draw(runs)
