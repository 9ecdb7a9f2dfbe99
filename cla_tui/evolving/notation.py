"""Rules as people write them, and as the tables that the kernels read."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import numpy as np

from cla_tui.core.errors import InputError, plain, quoted, suggestion
from cla_tui.core.files import decode
from cla_tui.core.parameters import File
from cla_tui.core.types import Array

MAX_CELLS = 10_000
_SEPARATORS = r"[\s,;\[\]()\"']+"
_TOKEN = re.compile(r"(?:hex:(?:0x)?(?P<hex>[0-9a-f]+)|(?P<number>[0-9]{1,60}))(?:[*×](?P<times>[0-9]{1,60}))?")
_RADIUS_OF_HEX_DIGITS = {2: 1, 8: 2, 32: 3}


def table_size(radius: int) -> int:
    return 2 ** (2 * radius + 1)


class Rules(tuple[int, ...]):
    """A Wolfram number for each cell. `str` gives the form that `--rules` reads."""

    radius: int

    def __new__(cls, numbers: Iterable[int], radius: int = 1) -> Self:
        rules = super().__new__(cls, numbers)
        rules.radius = radius
        return rules

    @classmethod
    def from_tables(cls, tables: Array) -> Self:
        packed = np.packbits(tables, axis=1, bitorder="little")
        return cls((int.from_bytes(row, "little") for row in map(bytes, packed)), tables.shape[1].bit_length() // 2 - 1)

    def tables(self) -> Array:
        """uint8 of shape (cells, 2^(2r+1)). A neighborhood's leftmost cell is the most significant bit of its index."""
        packed = b"".join(number.to_bytes(table_size(self.radius) // 8, "little") for number in self)
        return np.unpackbits(np.frombuffer(packed, np.uint8).reshape(len(self), -1), axis=1, bitorder="little")

    def __str__(self) -> str:
        return " ".join(map(self.name, self))

    def hex(self, number: int) -> str:
        """As papers print it: the first bit is for the neighborhood of all zeros."""
        size = table_size(self.radius)
        return f"hex:{int(f'{number:0{size}b}'[::-1], 2):0{size // 4}x}"

    def name(self, number: int) -> str:
        """Past radius 1 it is in hex, which tells the radius."""
        return str(number) if self.radius == 1 else self.hex(number)

    def short(self) -> str:
        runs = ((self.name(number), len(list(run))) for number, run in groupby(self))
        return " ".join(name if length == 1 else f"{name}*{length}" for name, length in runs)

    def census(self, most: int = 8) -> str:
        counts = Counter(self).most_common()
        listed = ", ".join(f"{self.name(number)} in {count}" for number, count in counts[:most])
        return listed + (f", and {len(counts) - most} more" if len(counts) > most else "")


@cache
def named_rules() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("named.toml").read_text("utf-8"))


class RulesDomain(File):
    allowed = "Wolfram numbers, hex: and a table, a file of those, or a name such as gkl"

    def parse(self, value: Any) -> str:
        if isinstance(value, Rules):
            return value.short()
        if isinstance(value, list | tuple | range | np.ndarray):
            return " ".join(map(str, value[: MAX_CELLS + 1]))
        return str(value) if isinstance(value, int | np.integer) else super().parse(value).strip()

    def names_file(self, value: str, folder: Path | None) -> bool:
        is_typed = value.lower().startswith("hex:") or re.fullmatch(r"[-\d\s,;*×\[\]()]*", value)
        if is_typed or value.lower() in named_rules():
            return False
        return bool(re.search(r"[/\\]|\.[A-Za-z]", value)) or bool(folder and os.path.exists(folder / value))  # noqa: PTH110


@dataclass(frozen=True)
class ParsedRules:
    """Rules as written, which may leave the number of cells and the radius open."""

    numbers: tuple[int, ...]
    radius: int | None

    @property
    def cells(self) -> int | None:
        return len(self.numbers) if len(self.numbers) > 1 else None

    def on(self, cells: int, radius: int) -> Rules:
        largest = 2 ** table_size(radius) - 1
        if max(self.numbers) > largest:
            raise InputError(
                f"Rule {quoted(max(self.numbers))} is too large for radius {radius}, whose rules run from 0 to "
                f"{largest}." + (" Set a larger radius if you meant one." if radius < 3 else "")
            )
        return Rules(self.numbers * (1 if self.cells else cells), radius)


def _read_token(token: str) -> tuple[int, int | None, int]:
    """A rule's number, its radius if the spelling tells it, and how often it repeats."""
    if not (match := _TOKEN.fullmatch(token)):
        advice = suggestion(token, named_rules()) or f" Use {RulesDomain.allowed}."
        raise ValueError(f"{quoted(token)} is not a rule, a rule's name or a file.{advice}")
    times = int(match["times"] or 1)
    if not times:
        raise ValueError(f"{quoted(token)} repeats a rule 0 times. Use 1 or more.")
    if not (digits := match["hex"]):
        if len(match["number"]) > 3 and match["number"].startswith("0"):
            raise ValueError(f"{quoted(token)} looks like a table. Write a Wolfram number, or hex: with no spaces.")
        return int(match["number"]), None, times
    if len(digits) not in _RADIUS_OF_HEX_DIGITS:
        raise ValueError(f"{quoted(token)} has {len(digits)} hex digits. Radius 1, 2 and 3 have 2, 8 and 32.")
    return int(f"{int(digits, 16):0{4 * len(digits)}b}"[::-1], 2), _RADIUS_OF_HEX_DIGITS[len(digits)], times


@lru_cache(maxsize=8)
def read_rules(value: str, contents: bytes | None = None) -> ParsedRules:
    """`contents` is given when `value` names a file."""
    text = (value if contents is None else decode(contents, value)).lower()
    radius = None
    if named := named_rules().get(re.sub("#.*", "", text).strip()):
        text = named["rules"]
        radius = None if "hex:" in text else 1
    numbers: list[int] = []
    for line_number, line in enumerate(text.split("\n"), 1):
        origin = "rules" if contents is None else f"{plain(value)}, line {line_number}"
        tidy = re.sub(r" ?([*×:]) ?", r"\1", " ".join(line.partition("#")[0].split(None, 4 * MAX_CELLS)))
        for token in filter(None, re.split(_SEPARATORS, tidy, maxsplit=2 * MAX_CELLS)):
            try:
                number, its_radius, times = _read_token(token)
            except ValueError as error:
                raise InputError(f"{origin}: {error}") from None
            if len(numbers) + times > MAX_CELLS:
                raise InputError(f"{origin}: {quoted(token)} takes the ring past the limit of {MAX_CELLS:,} cells.")
            if its_radius and radius not in (None, its_radius):
                raise InputError(
                    f"{origin}: {quoted(token)} has radius {its_radius}, but an earlier rule has {radius}."
                )
            radius = its_radius or radius
            numbers += [number] * times
    if not numbers:
        raise InputError(f"There is no rule in {quoted(value)}. Use {RulesDomain.allowed}.")
    return ParsedRules(tuple(numbers), radius)


def read_bits(text: str) -> Array:
    bits = re.sub(_SEPARATORS + "|_", "", text)
    if not re.fullmatch("[01]+", bits):
        raise InputError(f"start = {quoted(text)} is not allowed: use 0s and 1s, one for each cell.")
    if len(bits) > MAX_CELLS:
        raise InputError(f"A start of {len(bits):,} cells is past the limit of {MAX_CELLS:,}.")
    return np.frombuffer(bits.encode(), np.uint8) - np.uint8(ord("0"))


def spell_bits(row: Array) -> str:
    return (row + ord("0")).astype(np.uint8).tobytes().decode()
