"""Starts that users give: typed, in a file, as an array, or the word `center`."""

import os
import re
from dataclasses import dataclass

import numpy as np

from cla_tui.core.errors import InputError, option, plain, quoted
from cla_tui.core.files import decode, read_bytes
from cla_tui.core.types import Array
from cla_tui.evolving.space import MAX_CELLS, Space
from cla_tui.evolving.spellings import SEPARATORS, looks_like_path, lost_value
from cla_tui.kernels.randomness import shares

_MAX_BYTES = 1 << 20
_CENTER = ("center", "centre")
_FLOAT_BIT = re.compile(r"(?<![\w.])([01])(?:\.0+)?(?:[eE]\+0+)?(?![\w.])")  # as NumPy and spreadsheets write bits
_ALLOWED = "0s and 1s, one for each cell, or a file of them, or center"


@dataclass(frozen=True, eq=False)
class GivenStart:
    lines: Array | None  # as it was written. None for a single 1 in the center, whatever the size.
    path: str = ""

    def size(self, rows: int) -> dict[str, int]:
        """The parameters that it sets, where there would otherwise be so many rows."""
        if self.lines is None:
            return {}
        if rows > 1 and len(self.lines) > 1:
            return {"cells": self.lines.shape[1], "rows": len(self.lines)}
        if self.path and len(self.lines) > 1:
            raise InputError(
                f"{plain(self.path)} has {len(self.lines):,} lines, which may be several starts or a torus. "
                f"For a ring, keep one line. For a torus, set rows to {len(self.lines):,}."
            )
        if self.lines.size % rows:
            raise InputError(f"A start of {self.lines.size:,} cells does not fill {rows:,} rows of a torus.")
        return {"cells": self.lines.size // rows}

    def on(self, space: Space) -> Array:
        if self.lines is None:
            center = space.height // 2 * space.width + space.width // 2
            return (np.arange(space.cells) == center).view(np.uint8)
        for key, wanted in self.size(space.height).items():
            if (value := space.width if key == "cells" else space.height) != wanted:
                raise InputError(f"{key} = {value} conflicts with {option('start')}, which has {wanted}.")
        return self.lines.ravel()


def as_bits(value: object) -> Array | None:
    """None unless it is an array, or nested lists, of 0s and 1s."""
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    is_bits = array.ndim and array.size and array.dtype.kind in "biuf" and array.min() >= 0 and array.max() <= 1
    if not is_bits or (array.dtype.kind == "f" and (array % 1).any()):
        return None
    return array.astype(np.uint8, copy=False)


def _words(text: str) -> list[str]:
    lines = (_FLOAT_BIT.sub(r"\1", line.partition("#")[0]) for line in text.split("\n"))
    return [re.sub(SEPARATORS + "|_", "", line) for line in lines]


def _lines(words: list[str]) -> Array:
    """A column, or lines of several lengths, make one line."""
    bits = np.frombuffer("".join(words).encode(), np.uint8) - np.uint8(ord("0"))
    lengths = set(map(len, words)) - {0}
    return bits.reshape(-1, lengths.pop()) if len(lengths) == 1 and lengths != {1} else bits[None]


def _read_file(path: str) -> Array:
    text = decode(read_bytes(path, _MAX_BYTES), path)
    if lost := lost_value(text):
        raise InputError(f"{plain(path)}, {lost}")
    words, width = _words(text), 0
    for number, word in enumerate(words, 1):
        if word.strip("01"):
            raise InputError(f"{plain(path)}, line {number}: {quoted(word)} is not allowed: use only 0s and 1s.")
        if word and len(word) != (width := width or len(word)):
            raise InputError(f"{plain(path)}, line {number}: it has {len(word):,} cells, but the first has {width:,}.")
    if not width:
        raise InputError(f"There is no start in {plain(path)}: use 0s and 1s, one for each cell.")
    return _lines(words)


def read_start(value: object) -> GivenStart:
    if isinstance(value, str) and value.strip().lower() in _CENTER:
        return GivenStart(None)
    if isinstance(value, str) and re.fullmatch("[01]+", "".join(words := _words(value))):
        start = GivenStart(_lines(words))
    elif isinstance(value, os.PathLike) or (isinstance(value, str) and _names_file(value)):
        start = GivenStart(_read_file(str(value)), str(value))
    elif (bits := as_bits(value)) is not None and bits.ndim <= 2:
        start = GivenStart(bits if bits.ndim == 2 and bits.shape[1] > 1 else bits.reshape(1, -1))
    else:
        raise InputError(f"start = {quoted(value)} is not allowed: use {_ALLOWED}.")
    if start.lines is not None and start.lines.size > MAX_CELLS:
        raise InputError(f"A start of {start.lines.size:,} cells is past the limit of {MAX_CELLS:,}.")
    return start


def _names_file(text: str) -> bool:
    return looks_like_path(text) or os.path.exists(text)  # noqa: PTH110 (it never raises)


def are_starts(test_cases: object) -> bool:
    """As opposed to a number of them."""
    return isinstance(test_cases, list | tuple) or bool(getattr(test_cases, "ndim", 0))


def read_starts(value: object) -> Array:
    """Of shape (cases, cells), or for a torus (cases, rows, cells)."""
    if (starts := as_bits(value)) is None or starts.ndim not in (2, 3):
        raise InputError(
            f"{option('test_cases')} is not allowed: use a number of cases, or an array of 0s and 1s with a start in "
            "each row."
        )
    return starts


def typed_start(text: str, space: Space, key: int) -> Array:
    """In the app: bits, `center`, or a density such as 0.4 or 40%, whose ones `key` places."""
    if text.strip().lower() in _CENTER:
        return GivenStart(None).on(space)
    if not re.search("[.%]", text):
        if len(bits := "".join(_words(text))) != space.cells or bits.strip("01"):
            raise InputError(f"{quoted(text)} is not a start: use {space.cells} bits, or a density such as 0.4 or 40%.")
        return _lines([bits]).ravel()
    try:
        density = float(text.strip().removesuffix("%")) / (100 if "%" in text else 1)
    except ValueError:
        density = -1
    if not 0 <= density <= 1:
        raise InputError(f"The density {quoted(text)} is not allowed: use 0.0 to 1.0, or 0% to 100%.")
    return (np.argsort(shares(key, space.cells)) < round(density * space.cells)).view(np.uint8)
