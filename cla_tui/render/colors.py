"""What each code looks like, on any terminal.

Saturated color is kept for data. The two states of a two-state panel also differ in brightness, so they need no color
vision. The indexed colors are chosen one by one, because the nearest of xterm's 256 often has another hue.
"""

import colorsys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from cla_tui.core import panels
from cla_tui.core.panels import CONFIDENCES, LEVELS, Kind
from cla_tui.core.types import Array

T = TypeVar("T")

DEFAULT = 256
TRUE_COLOR = 1 << 24
"""A color is an index below 256, DEFAULT, or TRUE_COLOR plus 0xRRGGBB."""

_CUBE = (0, 95, 135, 175, 215, 255)
XTERM = (
    *[(0, 0, 0)] * 16,  # each terminal chooses its own first 16
    *((red, green, blue) for red in _CUBE for green in _CUBE for blue in _CUBE),
    *((gray, gray, gray) for gray in range(8, 239, 10)),
)


class Ink(NamedTuple):
    rgb: int  # 0xRRGGBB
    number: int  # among 256 colors
    basic: int  # among 16
    glyphs: str = "█#"  # with no color: in Unicode, and in ASCII


PAPER, BAR, SELECTED = Ink(0x0F111A, 233, 0, "  "), Ink(0x1B1E2E, 235, 0), Ink(0x262A40, 236, 4)
FRAME, DIM, TEXT = Ink(0x3B4261, 239, 8), Ink(0x8A93B8, 246, 7), Ink(0xD5DAF0, 253, 15)
FAINT = Ink(0x5F678F, 242, 8)
ACCENT, GREEN, WARNING, ALERT = (
    Ink(0x7DCFFF, 117, 14),
    Ink(0x73DA8B, 78, 10),
    Ink(0xFFD166, 221, 11),
    Ink(0xFF5D6C, 203, 9),
)
BLUE, ORANGE, _UNSURE = Ink(0x2F86F6, 33, 12, "░."), Ink(0xFFAB2E, 214, 11), Ink(0x4B5066, 240, 8, "▒+")

_SPECIAL = {
    panels.BLANK: PAPER,
    panels.WALL: Ink(0x565C78, 241, 8, "##"),
    panels.MIXED: Ink(0x80493F, 95, 1, "▒x"),
    panels.ROUTE: Ink(0xFFC53D, 220, 11, "▒*"),
    panels.START: Ink(0xFFFFFF, 231, 15, "SS"),
    panels.GOAL: Ink(0xFF4FA3, 205, 13, "GG"),
    panels.PASSED: GREEN._replace(glyphs="=="),
    panels.FAILED: Ink(0xF0213A, 196, 9, "xx"),
    panels.CURSOR: Ink(0xFF3DF5, 201, 13, "@@"),
    panels.RELATED: Ink(0xFFFFFF, 231, 15, "++"),
    panels.RARE: Ink(0x3E435A, 238, 8, "··"),
    panels.EDGE: Ink(0x4A5275, 240, 8, "·`"),
}
_CATEGORIES = (
    BLUE,
    ORANGE,
    Ink(0x8FF0D2, 122, 14, "▒+"),
    Ink(0x7A45C8, 92, 5, "▓o"),
    Ink(0xF590C0, 211, 13),
    Ink(0x1E8A5A, 29, 2),
    Ink(0xF4F0A8, 229, 15),
    Ink(0xA5582B, 130, 3),
    Ink(0xA9C4FF, 153, 7),
    Ink(0x9CCB3B, 112, 10),
    Ink(0x1F4E9E, 25, 4),
    Ink(0x1AA7B8, 37, 6),
)
_NAMES = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz$%&"
_STATES = Ink(0x1D2A4A, 236, 4, "·."), Ink(0xDFE5FF, 254, 15)
_PARTICLES = (
    *(Ink(0x161B2B, 234, 0, "  "), Ink(0x3A4570, 238, 4, "·.")),
    *(Ink(0xD9730D, 166, 3, "▒+"), Ink(0xFFD27A, 222, 11)),
)
_SCORES = Ink(0xFF5D6C, 203, 9, "█X"), Ink(0x17402E, 22, 4, "·.")
# Ramps, by their stops.
_TO_BLUE = _UNSURE, Ink(0x42629A, 67, 4, "░:"), Ink(0x3874C8, 68, 4, "·."), BLUE._replace(glyphs="  ")
_TO_ORANGE = _UNSURE, Ink(0x876E53, 137, 3, "▓*"), Ink(0xC38D41, 179, 3, "▓%"), ORANGE
_AMOUNTS = (
    *(Ink(0x1B2233, 235, 8), Ink(0x18413A, 22, 4), Ink(0x1A6342, 28, 4), Ink(0x278545, 34, 2)),
    *(Ink(0x4BA445, 70, 2), Ink(0x7CC043, 112, 10), Ink(0xB6D843, 148, 10), Ink(0xF7EC4F, 227, 11)),
)
_BACKDROPS = Ink(0x16264D, 17, 4), Ink(0x193A7C, 18, 4), Ink(0x1D50A8, 25, 4), Ink(0x2668D0, 26, 12), BLUE
_BASIC_GRAYS = (0, 8, 7, 15)
_SHADING = "·░▒▓█", ".:+*%"


def channels(rgb: Array | int) -> Array:
    return np.asarray(rgb)[..., None] >> (16, 8, 0) & 255


def _nearest(rgb: Array | int) -> Array:
    """Among the 256: in the cube, or among the grays for a color that has little hue."""
    parts = channels(rgb)
    cube = 16 + np.searchsorted(np.convolve(_CUBE, (0.5, 0.5), "valid"), parts) @ (36, 6, 1)
    gray = 232 + np.rint((parts.mean(axis=-1) - 8) / 10).clip(0, 23).astype(int)
    cube_error, gray_error = (((np.array(XTERM)[index] - parts) ** 2).sum(axis=-1) for index in (cube, gray))
    return np.where(gray_error < cube_error, gray, cube)


def _at(stops: Sequence[T], share: float) -> T:
    return stops[round(share * (len(stops) - 1))]


def _ramp(stops: Sequence[Ink], share: float) -> Ink:
    parts = channels(np.array([stop.rgb for stop in stops])).T
    red, green, blue = (round(float(np.interp(share, np.linspace(0, 1, len(stops)), part))) for part in parts)
    return _at(stops, share)._replace(rgb=red << 16 | green << 8 | blue)


def _shaded(ink: Ink, share: float) -> Ink:
    return ink._replace(glyphs="".join(_at(glyphs, share) for glyphs in _SHADING))


def _category(number: int) -> Ink:
    known = _CATEGORIES[number % len(_CATEGORIES)]
    if number >= len(_CATEGORIES):  # hues a golden angle apart, in three brightnesses
        parts = colorsys.hls_to_rgb(number * 0.381966 % 1, (0.38, 0.55, 0.74)[number % 3], 0.7)
        rgb = int.from_bytes(bytes(round(255 * part) for part in parts))
        known = known._replace(rgb=rgb, number=int(_nearest(rgb)))
    return known if number < 4 else known._replace(glyphs=2 * _NAMES[number % len(_NAMES)])


@cache
def ink(kind: Kind, code: int) -> Ink:
    if code < 0:
        return _SPECIAL[code]
    match kind:
        case Kind.ACTIONS:
            return _category(code)
        case Kind.PROBABILITIES:
            favorite, confidence = divmod(code, CONFIDENCES)
            stops = (_TO_BLUE, _TO_ORANGE)[favorite] if favorite < 2 else (_UNSURE, _category(favorite))
            return _ramp(stops, confidence / (CONFIDENCES - 1))
        case Kind.SCORE:
            return _SCORES[code]
        case Kind.GRAY | Kind.COLOR:
            rgb = code * 0x010101 if kind is Kind.GRAY else code
            share = float(_brightness(rgb)) / 255
            return _shaded(Ink(rgb, int(_nearest(rgb)), _at(_BASIC_GRAYS, share)), share)
        case Kind.AMOUNT:
            return _shaded(_ramp(_AMOUNTS, min(code / (LEVELS - 1), 1)), min(code / (LEVELS - 1), 1))
        case Kind.BACKDROP:
            return _ramp(_BACKDROPS, min(code / (LEVELS - 1), 1))._replace(glyphs="·.")
        case Kind.STATES:
            return _STATES[code]
        case Kind.PARTICLES:
            return _PARTICLES[code]


def lightened(ink: Ink) -> Ink:
    """For a legend: a color that recedes in a picture would vanish as a small square."""
    return (
        ink._replace(rgb=int.from_bytes(bytes((channels(ink.rgb) * 1.8).astype(np.uint8))))
        if 20 < _brightness(ink.rgb) < 58 and channels(ink.rgb).max() < 128
        else ink
    )


def _brightness(rgb: Array | int) -> Array:
    return (channels(rgb) * (54, 183, 19)).sum(axis=-1) >> 8


@dataclass(frozen=True)
class TerminalAbilities:
    colors: str = "truecolor"  # or 256, 16 or none
    ascii: bool = False
    saves_bytes: bool = False  # data takes indexed colors, which cost half as much as 24-bit ones

    @property
    def needs_glyphs(self) -> bool:
        """Whether a pixel must be a glyph that tells its code, instead of half a character in a color."""
        return self.ascii or self.colors == "none"

    def color(self, ink: Ink) -> int:
        if self.colors == "truecolor" and (ink is PAPER or not self.saves_bytes):
            return TRUE_COLOR + ink.rgb
        return {"none": DEFAULT, "16": ink.basic}.get(self.colors, ink.number)

    def glyph(self, ink: Ink) -> str:
        return ink.glyphs[self.ascii] if self.needs_glyphs else "█"

    def swatch(self, ink: Ink) -> str:
        return self.glyph(ink) if self.needs_glyphs else "■"


def look_up(codes: Array, kind: Kind, abilities: TerminalAbilities) -> tuple[Array, Array]:
    """Each code's color, and its glyph as a code point."""
    if kind is Kind.COLOR:
        colors, glyphs = look_up(np.where(codes < 0, codes, _brightness(codes)), Kind.GRAY, abilities)
        if abilities.colors in ("truecolor", "256"):
            is_exact = abilities.colors == "truecolor" and not abilities.saves_bytes
            colors = np.where(
                codes < 0, colors, (TRUE_COLOR + codes if is_exact else _nearest(codes)).astype(np.uint64)
            )
        return colors, glyphs
    colors, glyphs = _tables(kind, abilities, 1 << int(codes.max(initial=0)).bit_length())
    return colors[codes], glyphs[codes]


def pixels(codes: Array, kind: Kind) -> Array:
    """Red, green and blue bytes along a new last axis."""
    return channels(look_up(codes, kind, TerminalAbilities())[0].astype(np.int64)).astype(np.uint8)


@cache
def _tables(kind: Kind, abilities: TerminalAbilities, size: int) -> tuple[Array, Array]:
    """Negative codes index from the end."""
    inks = [ink(kind, code) for code in (*range(size), *sorted(_SPECIAL))]
    colors, glyphs = [abilities.color(each) for each in inks], [ord(abilities.glyph(each)) for each in inks]
    return np.array(colors, np.uint64), np.array(glyphs, np.uint64)
