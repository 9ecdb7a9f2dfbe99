"""Rules as people write them, and as the tables that the kernels read."""

import os
import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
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
from cla_tui.evolving.space import MAX_CELLS, Space
from cla_tui.evolving.spellings import SEPARATORS, is_indexed, looks_like_path, lost_value, read_token, whole_table

_MAX_BYTES = 1 << 20
_HEADINGS = {"rule", "rules"}


def table_size(radius: int) -> int:
    return 2 ** (2 * radius + 1)


class Rules(tuple[int, ...]):
    """A Wolfram number for each cell, or one for all. `str` gives the form that `--rules` reads."""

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
        counts = Counter(self).most_common() if len(self) > 1 else []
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
            return " ".join(map(str, (value.ravel() if isinstance(value, np.ndarray) else value)[: MAX_CELLS + 1]))
        return str(value) if isinstance(value, int | np.integer) else super().parse(value).strip()

    def names_file(self, value: str, folder: Path | None) -> bool:
        is_typed = value.lower().startswith("hex:") or re.fullmatch(r"[-\d\s,;*×\[\]()]*", value)
        if is_typed or value.lower() in named_rules():
            return False
        return looks_like_path(value) or bool(folder and os.path.exists(folder / value))  # noqa: PTH110


@dataclass(frozen=True)
class ParsedRules:
    """Rules as written, which may leave the number of cells and the radius open."""

    numbers: tuple[int, ...]
    radius: int | None

    @property
    def cells(self) -> int | None:
        return len(self.numbers) if len(self.numbers) > 1 else None

    def on(self, space: Space) -> Rules:
        """One rule goes in every cell. A list fills a torus row by row."""
        radius, largest = space.radius, 2 ** table_size(space.radius) - 1
        if space.is_torus and (self.radius not in (None, radius) or max(self.numbers) > largest):
            raise InputError("A torus needs rules of 32 bits, such as hex:0117177f, but these have another size.")
        if max(self.numbers) > largest:
            raise InputError(
                f"Rule {quoted(max(self.numbers))} is too large for radius {radius}, whose rules run from 0 to "
                f"{largest}." + (" Set a larger radius if you meant one." if radius < 3 else "")
            )
        if self.cells not in (None, space.cells):
            raise InputError(f"There are rules for {self.cells:,} cells, which do not fill {space}.")
        return Rules(self.numbers * (1 if self.cells else space.cells), radius)


def _lines(text: str) -> dict[int, list[str]]:
    """The words of each line that has any, by its number."""
    tidy = re.sub(r" ?([*×:]) ?", r"\1", re.sub(r"[^\S\n]+", " ", re.sub("#.*", "", text)))
    lines = (list(filter(None, re.split(SEPARATORS, line))) if line else [] for line in tidy.split("\n"))
    return {number: words for number, words in enumerate(lines, 1) if words}


def _number(word: str) -> float:
    try:
        return float(word)
    except ValueError:
        return np.nan


def _rule_column(lines: dict[int, list[str]], file: str) -> dict[int, list[str]]:
    """Of a table under a heading. A column `cell` must count up, since the order of the rules is that of the cells."""
    (_, heading), *rows = lines.items()
    at = heading.index("cell") if "cell" in heading else None
    for place, (number, words) in enumerate(rows):
        if len(words) != len(heading):
            raise InputError(f"{file}, line {number}: it has {len(words)} values for {len(heading)} headings.")
        if at is not None and _number(words[at]) != _number(rows[0][1][at]) + place:
            raise InputError(f"{file}, line {number}: the column cell must count up, with a line for each cell.")
    column = heading.index(min(_HEADINGS.intersection(heading)))
    return {number: [words[column]] for number, words in rows}


def _without_labels(lines: dict[int, list[str]], file: str) -> dict[int, list[str]]:
    """Drops the word `rule`, and the other columns if a heading says which holds the rules."""
    rows = list(lines.values())
    heading = rows[0] if rows and not re.search(r"\d", "".join(rows[0])) else []
    if len(heading) > 1 and _HEADINGS.intersection(heading):
        return _rule_column(lines, file)
    if is_indexed(rows[1:]) and rows[0][-1] in _HEADINGS:  # as pandas writes it, with no heading for its index
        return {number: words[1:] for number, words in list(lines.items())[1:]}
    bare = {number: [re.sub("^rules?[:=_-]?", "", word) for word in words] for number, words in lines.items()}
    return {number: list(filter(None, words)) for number, words in bare.items() if any(words)}


def _one_table(rows: list[list[str]]) -> ParsedRules | None:
    """Raises ValueError if the rows may be something other than a list of rules."""
    if is_indexed(rows) or (len(rows) > 3 and len(rows[0]) <= 2 and is_indexed(rows[1:])):
        raise ValueError(
            "the first column counts up, so it may be the cells' numbers rather than rules. If it is, make the first "
            "line cell,rule or delete that column. If it is not, put the rules on one line."
        )
    table = whole_table([word for words in rows for word in words])
    return table and ParsedRules((table.number,), table.radius)


def _read_list(lines: dict[int, list[str]], radius: int | None, file: str) -> ParsedRules:
    numbers: list[int] = []
    for number, words in lines.items():
        try:
            for word in words:
                if not (token := read_token(word)):
                    advice = suggestion(word, named_rules()) or f" Use {RulesDomain.allowed}."
                    raise ValueError(f"{quoted(word)} is not a rule, a rule's name or a file.{advice}")
                if len(numbers) + token.times > MAX_CELLS:
                    raise ValueError(f"{quoted(word)} takes the ring past the limit of {MAX_CELLS:,} cells.")
                if token.radius and radius not in (None, token.radius):
                    raise ValueError(f"{quoted(word)} has radius {token.radius}, but an earlier rule has {radius}.")
                radius = token.radius or radius
                numbers += [token.number] * token.times
        except ValueError as error:
            raise InputError(f"{f'{file}, line {number}' if file else 'rules'}: {error}") from None
    return ParsedRules(tuple(numbers), radius)


@lru_cache(maxsize=8)
def read_rules(value: str, contents: bytes | None = None) -> ParsedRules:
    """`contents` is given when `value` names a file."""
    if len(contents or value) > _MAX_BYTES:
        raise InputError(
            f"{plain(value) if contents else 'rules'} is past the limit of {_MAX_BYTES >> 20} MB for rules."
        )
    text, file = (value, "") if contents is None else (decode(contents, value), plain(value))
    if lost := lost_value(text):
        raise InputError(f"{file or 'rules'}, {lost}")
    lines = _without_labels(_lines(text.lower()), file or "rules")
    if not (rows := list(lines.values())):
        raise InputError(f"There is no rule in {quoted(value)}. Use {RulesDomain.allowed}.")
    if len(rows) == len(rows[0]) == 1 and (named := named_rules().get(rows[0][0])):
        return _read_list(_lines(named["rules"]), None if "hex:" in named["rules"] else 1, "")
    try:
        table = _one_table(rows)
    except ValueError as error:
        raise InputError(f"{file or 'rules'}: {error}") from None
    return table or _read_list(lines, None, file)


def respelled_from_version_1(text: str) -> str:
    """Version 1 took any numbers for a list, even if they looked like a table or had a column of cell numbers."""
    rows = list(_lines(text.lower()).values())
    with suppress(ValueError):
        if not (rows and (len(text.encode()) > _MAX_BYTES or lost_value(text) or _one_table(rows))):
            return text
    return " ".join(f"{word}*1" if word.isdigit() else word for words in rows for word in words)


def spell_bits(row: Array) -> str:
    return (row + ord("0")).astype(np.uint8).tobytes().decode()
