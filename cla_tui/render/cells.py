"""Terminal cells as integers, so that NumPy can build and compare whole screens of them."""

from typing import Any

import numpy as np

from cla_tui.core.panels import BLANK
from cla_tui.core.types import Array
from cla_tui.render.colors import PAPER, TEXT, TerminalAbilities, look_up
from cla_tui.render.viewport import Picture

UPPER_HALF = ord("▀")
_COLOR_BITS = 25


def cell(glyph: Any, foreground: Any, background: Any) -> Any:
    """For integers or uint64 arrays. The glyph is a code point below 0x4000."""
    return glyph << 2 * _COLOR_BITS | foreground << _COLOR_BITS | background


def split(packed: int) -> tuple[str, int, int]:
    mask = (1 << _COLOR_BITS) - 1
    return chr(packed >> 2 * _COLOR_BITS), packed >> _COLOR_BITS & mask, packed & mask


def blank(columns: int, rows: int, look: TerminalAbilities) -> Array:
    return np.full((rows, columns), cell(ord(" "), look.color(TEXT), look.color(PAPER)), np.uint64)


def write(cells: Array, column: int, row: int, text: str, foreground: int, background: int) -> None:
    """Our own text only: it takes each character to be one column wide."""
    text = text[: max(cells.shape[1] - column, 0)]
    if 0 <= row < len(cells) and column >= 0:
        cells[row, column : column + len(text)] = [cell(ord(glyph), foreground, background) for glyph in text]


def pixels_in(columns: int, rows: int, look: TerminalAbilities) -> tuple[int, int]:
    return columns // look.grain, rows * 2 // look.grain


def margin(picture: Picture, columns: int, look: TerminalAbilities) -> int:
    """The blank pixels to the left of a centered picture."""
    return max(columns // look.grain - picture.codes.shape[1], 0) // 2


def picture_cells(picture: Picture, columns: int, rows: int, look: TerminalAbilities) -> Array:
    (width, height), left = pixels_in(columns, rows, look), margin(picture, columns, look)
    codes, shown = np.full((height, width), BLANK, np.int32), picture.codes[:height, :width]
    codes[: shown.shape[0], left : left + shown.shape[1]] = shown
    colors, glyphs = look_up(codes, picture.kind, look)
    if look.grain == 1:
        cells = cell(np.uint64(UPPER_HALF), colors[::2], colors[1::2])
    else:
        cells = blank(columns, rows, look)
        cells[:, : 2 * width] = cell(glyphs, np.uint64(look.color(PAPER)), colors).repeat(2, axis=1)
    return cells
