"""What each code looks like, on any terminal.

Picture colors come from xterm's 256, which cost half the bytes of 24-bit ones. The two states of a two-state panel
also differ in brightness, so they need no color vision.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from cla_tui.core import layers
from cla_tui.core.layers import CONFIDENCES, Kind
from cla_tui.core.types import Array

DEFAULT = 256
TRUE_COLOR = 1 << 24
"""A color is an index below 256, DEFAULT, or TRUE_COLOR plus 0xRRGGBB."""

_LEVELS = (0, 95, 135, 175, 215, 255)
XTERM = (
    *[(0, 0, 0)] * 16,  # each terminal chooses its own first 16
    *((red, green, blue) for red in _LEVELS for green in _LEVELS for blue in _LEVELS),
    *((gray, gray, gray) for gray in range(8, 239, 10)),
)


class Ink(NamedTuple):
    number: int  # among 256 colors
    basic: int  # among 16
    glyphs: str = "█#"  # with no color: in Unicode, and in ASCII
    exact: int | None = None  # 0xRRGGBB, if that one is only near it


PAPER, TEXT, DIM, RULE = Ink(233, 0, "  "), Ink(253, 15), Ink(246, 7), Ink(238, 8)
BAR, ACCENT = Ink(236, 4, exact=0x262B36), Ink(117, 14)
BLUE, ORANGE, GREEN, RED = Ink(33, 12, "░."), Ink(214, 11), Ink(77, 10, "░."), Ink(124, 1, "█X")
WARNING, ALERT = Ink(221, 11), Ink(203, 9)

_SPECIAL = {
    layers.BLANK: PAPER,
    layers.WALL: Ink(240, 8, "##"),
    layers.MIXED: Ink(130, 3, "▒x"),
    layers.ROUTE: Ink(214, 11, "▒*"),
    layers.START: Ink(51, 14, "SS"),
    layers.GOAL: Ink(199, 13, "GG"),
    layers.PASSED: GREEN._replace(glyphs="=="),
    layers.FAILED: RED._replace(glyphs="xx"),
    layers.CURSOR: Ink(201, 13, "@@"),
    layers.RELATED: Ink(231, 15, "++"),
}
_UNSURE = Ink(102, 8, "▒+")
_TO_BLUE = (_UNSURE, Ink(67, 4, "░:"), Ink(68, 4, "░:"), Ink(32, 12, "·."), BLUE._replace(glyphs="  "))
_TO_ORANGE = (_UNSURE, Ink(137, 3, "▓*"), Ink(173, 3, "▓*"), Ink(208, 11, "▓%"), ORANGE)
_AMOUNTS = (53, 54, 55, 61, 25, 31, 37, 36, 72, 113, 185, 227), (5, 5, 4, 4, 12, 12, 6, 6, 2, 10, 3, 11)
_FIRST_ACTIONS = (33, 214, 35, 168, 230, 98, 51, 130, 154, 218, 24, 160)
_BASIC_ACTIONS = (12, 11, 2, 13, 15, 5, 14, 3, 10, 9, 4, 1, 6, 7)
_VIVID = [index for index in range(16, 232) if max(XTERM[index]) >= 135 and len(set(XTERM[index])) > 1]
_ACTIONS = (
    *_FIRST_ACTIONS,
    *(c for n in range(len(_VIVID)) if (c := _VIVID[n * 37 % len(_VIVID)]) not in _FIRST_ACTIONS),
)
_NAMES = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz$%&"


@cache
def _nearest(red: int, green: int, blue: int) -> int:
    return 16 + int(((np.array(XTERM[16:]) - (red, green, blue)) ** 2).sum(axis=1).argmin())


def _category(number: int) -> Ink:
    return Ink(_ACTIONS[number % len(_ACTIONS)], _BASIC_ACTIONS[number % len(_BASIC_ACTIONS)], 2 * _NAMES[number % 64])


def _ramp(share: float) -> str:
    return "·░▒▓█"[round(share * 4)] + ".:+*%"[round(share * 4)]


def _probability(favorite: int, confidence: int) -> Ink:
    if favorite < 2:
        return (_TO_BLUE, _TO_ORANGE)[favorite][confidence]
    sure, share = _category(favorite), confidence / (CONFIDENCES - 1)
    mixed = (
        round(gray + share * (own - gray)) for gray, own in zip(XTERM[_UNSURE.number], XTERM[sure.number], strict=True)
    )
    return (sure if share >= 0.5 else _UNSURE)._replace(number=_nearest(*mixed))


@cache
def ink(kind: Kind, code: int) -> Ink:
    if code < 0:
        return _SPECIAL[code]
    match kind:
        case Kind.ACTIONS:
            return (BLUE, ORANGE)[code] if code < 2 else _category(code)
        case Kind.PROBABILITIES:
            return _probability(*divmod(code, CONFIDENCES))
        case Kind.SCORE:
            return GREEN if code else RED
        case Kind.GRAY:
            return Ink(_nearest(code, code, code), (0, 8, 7, 15)[code // 64], _ramp(code / 255), code * 0x010101)
        case Kind.AMOUNT:
            code = min(code, layers.SHADES - 1)
            return Ink(_AMOUNTS[0][code], _AMOUNTS[1][code], _ramp(code / (layers.SHADES - 1)))
        case Kind.STATES:
            return Ink(254, 15) if code else Ink(24, 4, "·.")
        case Kind.RULES:
            # Rules that differ by one bit are often neighbors, so their colors are spread apart.
            return _category((code - 232) % 256 * 7 % 251)


@dataclass(frozen=True)
class TerminalAbilities:
    """What a terminal can show."""

    colors: str = "truecolor"  # or 256, 16 or none
    ascii: bool = False

    @property
    def grain(self) -> int:
        """Columns to a pixel. With 1, a character holds two pixels. With 2, a glyph can tell the state."""
        return 2 if self.ascii or self.colors == "none" else 1

    def color(self, ink: Ink) -> int:
        if self.colors == "truecolor" and ink.exact is not None and rgb(ink.number) != ink.exact:
            return TRUE_COLOR + ink.exact
        return {"none": DEFAULT, "16": ink.basic}.get(self.colors, ink.number)

    def glyph(self, ink: Ink) -> str:
        return ink.glyphs[self.ascii] if self.grain == 2 else "█"


def rgb(index: int) -> int:
    return int.from_bytes(XTERM[index])


def look_up(codes: Array, kind: Kind, look: TerminalAbilities) -> tuple[Array, Array]:
    """Each code's color, and its glyph as a code point."""
    size = 1 << int(codes.max(initial=0)).bit_length()
    colors, glyphs = _tables(kind, look, size)
    return colors[codes], glyphs[codes]


@cache
def _tables(kind: Kind, look: TerminalAbilities, size: int) -> tuple[Array, Array]:
    """Negative codes index from the end."""
    inks = [ink(kind, code) for code in (*range(size), *sorted(_SPECIAL))]
    return np.array([look.color(i) for i in inks], np.uint64), np.array([ord(look.glyph(i)) for i in inks], np.uint64)
