"""Terminal cells as integers, so that NumPy can build and compare whole screens of them."""

from dataclasses import dataclass
from enum import Enum
from typing import Any

import numpy as np

from cla_tui.core.panels import BLANK, Kind
from cla_tui.core.types import Array
from cla_tui.render.colors import PAPER, TEXT, Ink, TerminalAbilities, look_up
from cla_tui.render.viewport import Picture

UPPER_HALF = ord("▀")
_COLOR_BITS = 25
_QUADRANTS = np.array([ord(glyph) for glyph in " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"], np.uint64)


def cell(glyph: Any, foreground: Any, background: Any) -> Any:
    """For integers or uint64 arrays. The glyph is a code point below 0x4000."""
    return glyph << 2 * _COLOR_BITS | foreground << _COLOR_BITS | background


def split(packed: int) -> tuple[str, int, int]:
    mask = (1 << _COLOR_BITS) - 1
    return chr(packed >> 2 * _COLOR_BITS), packed >> _COLOR_BITS & mask, packed & mask


class Packing(Enum):
    """How many pixels a character holds, across and down."""

    HALVES = 1, 2
    UPRIGHT_HALVES = 2, 1
    QUADRANTS = 2, 2  # only two colors in a character
    GLYPHS = 1, 1  # a glyph tells the code where there is no color
    WIDE_GLYPHS = 0.5, 1


@dataclass(frozen=True)
class Area:
    """The room for a drawing."""

    columns: int
    rows: int
    abilities: TerminalAbilities
    packing: Packing = Packing.HALVES

    @property
    def pixels(self) -> tuple[int, int]:
        return self.pixel_at(self.columns, self.rows)

    def pixel_at(self, column: int, row: int) -> tuple[int, int]:
        across, down = self.packing.value
        return int(column * across // 1), int(row * down)

    def blank(self, rows: int | None = None) -> Array:
        empty = cell(ord(" "), self.abilities.color(TEXT), self.abilities.color(PAPER))
        return np.full((self.rows if rows is None else rows, self.columns), empty, np.uint64)

    def write(self, cells: Array, column: int, row: int, text: str, ink: Ink, paper: Ink = PAPER) -> None:
        """Our own text only: it takes each character to be one column wide."""
        room = max(cells.shape[1] - column, 0)
        text = text if len(text) <= room else f"{text[: room - 1]}…"[:room]
        if 0 <= row < len(cells) and column >= 0:
            colors = self.abilities.color(ink), self.abilities.color(paper)
            cells[row, column : column + len(text)] = [cell(ord(glyph), *colors) for glyph in text]

    def packed(self, codes: Array, kind: Kind) -> Array:
        """The cells that show these pixels. The last row and column are filled up."""
        across, down = self.packing.value
        spare = -len(codes) % down, -codes.shape[1] % max(int(across), 1)
        filler = 0 if self.packing is Packing.QUADRANTS else BLANK  # which would be a third color
        codes = np.pad(codes, [(0, count) for count in spare], constant_values=filler) if any(spare) else codes
        if self.packing is Packing.QUADRANTS:
            return self._quadrants(codes, kind)
        colors, glyphs = look_up(codes, kind, self.abilities)
        if self.packing is Packing.HALVES:
            return cell(np.uint64(UPPER_HALF), colors[::2], colors[1::2])
        if self.packing is Packing.UPRIGHT_HALVES:
            left, right = colors[:, ::2], colors[:, 1::2]
            return cell(np.where(left == right, UPPER_HALF, ord("▌")).astype(np.uint64), left, right)
        return cell(glyphs, np.uint64(self.abilities.color(PAPER)), colors).repeat(int(1 / across), axis=1)

    def _quadrants(self, codes: Array, kind: Kind) -> Array:
        """A character shows its highest and its lowest code, and each pixel takes the nearer of them."""
        corners = np.stack([codes[row::2, column::2] for row in (0, 1) for column in (0, 1)])
        high, low = corners.max(axis=0), corners.min(axis=0)
        shapes = np.tensordot((1, 2, 4, 8), 2 * corners > high + low, 1)
        colors = look_up(np.stack([high, low]), kind, self.abilities)[0]
        return cell(np.where(high == low, np.uint64(UPPER_HALF), _QUADRANTS[shapes]), *colors)


def usual_packing(abilities: TerminalAbilities) -> Packing:
    return Packing.WIDE_GLYPHS if abilities.needs_glyphs else Packing.HALVES


def picture_cells(picture: Picture, columns: int, rows: int, abilities: TerminalAbilities) -> Array:
    """For printing."""
    return Area(columns, rows, abilities, usual_packing(abilities)).packed(picture.codes, picture.kind)
