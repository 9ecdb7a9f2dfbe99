"""The ways in which papers, programs and spreadsheets print rules. Each raises ValueError with the reason."""

import re
from typing import NamedTuple

from cla_tui.core.errors import quoted

SEPARATORS = r"[\s,;\[\](){}\"']+"
_TOKEN = re.compile(
    r"(?:hex:(?:0x)?(?P<table>[0-9a-f]+)|0x(?P<hex>[0-9a-f]{1,32})|w?(?P<number>[0-9]{1,60})(?:\.0)?"
    r"|(?P<float>[0-9]\.[0-9]{1,30}e\+0[0-9]))(?:[*×](?P<times>[0-9]{1,60}))?"
)
_LOST_VALUE = re.compile(
    r"^[^#\n]*?(?:(?P<error>#(?:n/a|div/0!|value!|ref!|name\?|num!|null!))|\d[ \t]*[,;][ \t]*[,;][ \t,;]*\d)",
    re.IGNORECASE | re.MULTILINE,
)
_RADIUS_OF_BITS = {8: 1, 32: 2, 128: 3}
_WIDEST = 128


class Token(NamedTuple):
    number: int  # Wolfram's
    radius: int | None = None  # if the spelling tells it
    times: int = 1


def _bits(digits: str) -> str:
    return f"{int(digits, 16):0{4 * len(digits)}b}"


def _wrong_length(text: str, digits: str) -> ValueError:
    return ValueError(f"{quoted(text)} has {len(digits)} hex digits. Radius 1, 2 and 3 have 2, 8 and 32.")


def _as_in_papers(bits: str) -> Token:
    """The first bit is for the neighborhood of all zeros."""
    return Token(int(bits[::-1], 2), _RADIUS_OF_BITS[len(bits)])


def _either_way(text: str, bits: str) -> Token:
    """Programs print a table from the other end than papers do.

    Papers' tables for density are told by their size and their ends, since they keep all 0s and all 1s as they are.
    """
    if len(bits) == _WIDEST and (bits[0], bits[-1]) == ("0", "1"):
        return _as_in_papers(bits)
    first, last = (f"hex:{int(order, 2):0{len(bits) // 4}x}" for order in (bits, bits[::-1]))
    raise ValueError(
        f"{quoted(text)} looks like a table of {len(bits)} bits, which can be read from either end. If its first bit "
        f"is for the neighborhood of all zeros, as in papers, write {first}. If it is for all ones, as in a Wolfram "
        f"number, write {last if len(bits) > 8 else int(bits, 2)}."
    )


def whole_table(words: list[str]) -> Token | None:
    """One rule that is printed in groups, or with no prefix. None if the words are something else."""
    text, is_marked = " ".join(words), words[0].startswith("hex:")
    groups = [words[0].removeprefix("hex:").removeprefix("0x"), *words[1:]]
    digits, is_even = "".join(groups), len(set(map(len, groups))) == 1
    if re.fullmatch("[01]+", "".join(words)):
        if len(digits) in _RADIUS_OF_BITS and is_even and len(groups[0]) != 2 and len(set(words)) + len(words[0]) > 2:
            return _either_way(text, digits)
        if len(words) > 1 and min(map(len, groups)) >= 4 and any(group[0] == "0" for group in groups):
            raise ValueError(f"{quoted(text)} looks like a table of {len(digits)} bits. A table has 8, 32 or 128.")
    elif re.fullmatch("[0-9a-f]+", digits) and is_even and re.search("[a-f]", "".join(words[is_marked:]).lstrip("0x")):
        if words[0].startswith("0x"):
            return _either_way(text, _bits(digits)) if 4 * len(digits) == _WIDEST else None
        if 4 * len(digits) == _WIDEST or (is_marked and 4 * len(digits) in _RADIUS_OF_BITS):
            return _as_in_papers(_bits(digits))
        if len(digits) == 8:
            return _either_way(text, _bits(digits))
        if len(digits) > 8:
            raise _wrong_length(text, digits)
    return None


def read_token(word: str) -> Token | None:
    """None if it is no rule at all."""
    if not (match := _TOKEN.fullmatch(word)):
        return None
    times = int(match["times"] or 1)
    if not times:
        raise ValueError(f"{quoted(word)} repeats a rule 0 times. Use 1 or more.")
    if digits := match["table"]:
        if 4 * len(digits) not in _RADIUS_OF_BITS:
            raise _wrong_length(word, digits)
        return _as_in_papers(_bits(digits))._replace(times=times)
    if digits := match["hex"]:
        if 4 * len(digits) == _WIDEST:
            return _either_way(word, _bits(digits))._replace(times=times)
        return Token(int(digits, 16), {8: 2}.get(len(digits)), times)
    if match["float"]:  # as NumPy's savetxt writes it
        return Token(int(number), None, times) if (number := float(match["float"])).is_integer() else None
    if len(match["number"]) > 3 and match["number"].startswith("0"):
        raise ValueError(f"{quoted(word)} looks like a table. Write a Wolfram number, or hex: with no spaces.")
    return Token(int(match["number"]), None, times)


def looks_like_path(text: str) -> bool:
    return bool(re.search(r"[/\\]|\.[A-Za-z]", text))


def lost_value(text: str) -> str:
    """Where a spreadsheet has no value, if anywhere. Skipping that one would shift all the others."""
    if not (match := _LOST_VALUE.search(text)):
        return ""
    line = text.count("\n", 0, match.start()) + 1
    value = f"{quoted(match['error'])} is a spreadsheet's error" if match["error"] else "a value is missing"
    return f"line {line}: {value}. Fill it in."


def is_indexed(lines: list[list[str]]) -> bool:
    """Whether they are two columns, of which the first counts up from 0 or 1."""
    if len(lines) < 2 or any(len(words) != 2 for words in lines):
        return False
    return any([words[0] for words in lines] == [str(first + at) for at in range(len(lines))] for first in (0, 1))
