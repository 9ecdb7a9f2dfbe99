"""From cells to the fewest bytes that draw them.

It follows the terminal's current colors and picks among ` ▀▄█` to keep them, so a panel of two colors needs almost
no escapes.
"""

from functools import lru_cache

import numpy as np

from cla_tui.core.types import Array
from cla_tui.render.cells import split
from cla_tui.render.colors import DEFAULT, TRUE_COLOR

RESET = "\x1b[m"
_UNKNOWN = -1
_MANY_CELLS = 64
_BRIDGED = 2  # drawing this many unchanged cells again costs no more than jumping over them


@lru_cache(maxsize=8192)
def sgr(color: int, base: int) -> str:
    """`base` is 30 for the foreground and 40 for the background."""
    if color >= TRUE_COLOR:
        return f"{base + 8};2;{color >> 16 & 255};{color >> 8 & 255};{color & 255}"
    if color < 16:
        return str(base + color if color < 8 else base + 52 + color)
    return str(base + 9) if color == DEFAULT else f"{base + 8};5;{color}"


def _draw(runs: list[tuple[str, list[int]]], background: int = _UNKNOWN) -> str:
    """Each run is a move of the cursor, and the cells from there on. It begins by setting any `background`."""
    foreground = last = _UNKNOWN
    parts, glyph = [] if background == _UNKNOWN else [f"\x1b[{sgr(background, 40)}m"], ""
    for move, cells in runs:
        parts.append(move)
        for packed in cells:
            if packed != last:
                last, (glyph, ink, paper) = packed, split(packed)
                if glyph == "▀":
                    if ink == paper:
                        takes_pen = ink != background and (ink == foreground or foreground == _UNKNOWN != background)
                        glyph, paper = ("█", background) if takes_pen else (" ", paper)
                    elif ink == background or paper == foreground:
                        glyph, ink, paper = "▄", paper, ink
                if ink != foreground and glyph != " ":
                    both = f";{sgr(paper, 40)}" if paper != background else ""
                    parts.append(f"\x1b[{sgr(ink, 30)}{both}m")
                    foreground = ink
                elif paper != background:
                    parts.append(f"\x1b[{sgr(paper, 40)}m")
                background = paper
            parts.append(glyph)
    return "".join(parts) + RESET


def _commonest_solid(cells: Array) -> int:
    """A space takes one byte and a block three, so the color that fills most cells should be the background."""
    if len(cells) < _MANY_CELLS:
        return _UNKNOWN
    solids = [ink for _, ink, paper in map(split, cells[:: len(cells) // _MANY_CELLS].tolist()) if ink == paper]
    return max(set(solids), key=solids.count, default=_UNKNOWN)


def encoded_row(cells: Array) -> str:
    """Draws at the cursor."""
    return _draw([("", cells.tolist())])


def encoded_changes(old: Array | None, new: Array, left: int, top: int) -> str:
    """Turns `old` into `new`, in the rectangle with that corner."""
    changed = np.ones(new.shape, bool) if old is None else old != new
    rows, columns = np.nonzero(changed)
    if not len(rows):
        return ""
    breaks = np.flatnonzero((np.diff(rows) != 0) | (np.diff(columns) > _BRIDGED + 1))
    firsts, lasts = np.concatenate([[0], breaks + 1]), np.concatenate([breaks, [-1]])
    lines, runs, cursor = new.tolist(), [], (-1, 0)
    for row, first, last in zip(rows[firsts].tolist(), columns[firsts].tolist(), columns[lasts].tolist(), strict=True):
        move = f"\x1b[{first - cursor[1]}C" if row == cursor[0] else f"\x1b[{top + row + 1};{left + first + 1}H"
        runs.append((move, lines[row][first : last + 1]))
        cursor = row, last + 1
    return _draw(runs, _commonest_solid(new[changed]))
