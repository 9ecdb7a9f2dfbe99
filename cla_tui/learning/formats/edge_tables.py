"""How an edge list is laid out: what parts its cells, whether it has a header, and which columns hold the nodes."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from cla_tui.learning.formats.listing import bad_line

HEAD = 50  # rows that the layout is judged by
_NOUN = r"([ _.-]?(node|vertex|id|name))*"
_SOURCE = re.compile(rf"(source|src|from|start|origin){_NOUN}|(node|vertex|id|v)[ _]?(1|a|from)|u", re.IGNORECASE)
_TARGET = re.compile(rf"(target|dst|dest|destination|to|end){_NOUN}|(node|vertex|id|v)[ _]?(2|b|to)|v", re.IGNORECASE)
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE | re.ASCII)
REMARK = re.compile(r"[ \t][{#].*")  # NetworkX's attributes, or a comment
_MARK = r"(?:%|//|#(?!N/A|[A-Z/0]+[!?]))"  # of a comment, but not of a spreadsheet's error value
_COMMENT = re.compile(rf"\s*{_MARK}")
LATER_COMMENT = re.compile(rf"\n[^\S\n]*{_MARK}.*")

Row = tuple[int, list[str]]  # a line's number, and its cells


class Layout(NamedTuple):
    columns: tuple[int, int] = (0, 1)
    header: Row | None = None


def find_separator(text: str) -> str | None:
    """None for any run of spaces and tabs. Commas come last, since they may be decimal marks."""
    found = islice(re.finditer(r"(?m)^[ \t]*+[^#%\s].*", text), HEAD)
    lines = [re.sub(r'"[^"]*"', "x", REMARK.sub("", line[0])).strip() for line in found]
    for separator in "\t;|,":
        if 2 * sum(separator in line for line in lines) > len(lines):
            is_weight = separator == "," and all(
                re.fullmatch(r"[^\s,]+ +[^\s,]+ +-?\d+(,\d+)?", line) for line in lines[1:] or lines
            )
            return None if is_weight else separator
    return None


def read_rows(text: str, name: str, separator: str | None) -> Iterator[Row]:
    for number, line in enumerate(map(bytes.decode, io.BytesIO(text.encode())), 1):
        if _COMMENT.match(line):
            continue
        if separator is None and ("{" in line or "#" in line):
            line = REMARK.sub("", line)
        if '"' in line:
            try:
                cells = next(
                    csv.reader([line.strip("\n ")], delimiter=separator or " ", skipinitialspace=True, strict=True)
                )
            except csv.Error:
                raise bad_line(name, number, "a quoted name must end before the next cell", line) from None
        else:
            cells = line.split(separator)
        if separator:
            cells = [cell.strip() for cell in cells]
        if any(cells):
            yield number, cells


def _named_columns(cells: list[str]) -> tuple[int, int] | None:
    source, target = ([n for n, cell in enumerate(cells) if word.fullmatch(cell)] for word in (_SOURCE, _TARGET))
    return (source[0], target[0]) if source and target else None


def find_layout(head: list[Row]) -> Layout:
    """A header names the two columns, or has words where the rows have numbers. A title may stand above it."""
    titles = next((n for n, (_, cells) in enumerate(head) if sum(map(bool, cells)) > 1), 0)
    if not head:
        return Layout()
    first, later = head[titles][1], [cells for _, cells in head[titles + 1 :]]
    columns = _named_columns(first)
    if columns and not any(first[column] in cells for column in columns for cells in later):
        return Layout(columns, head[titles])
    used = [n for n in range(len(first)) if first[n] or any(any(cells[n : n + 1]) for cells in later)]
    if not first[0] and used[0] == 0 and len(used) > 2:  # pandas and R write their row numbers first
        return Layout((used[1], used[2]), head[titles])
    columns = (used[0], used[1]) if len(used) > 1 else (0, 1)
    numeric = [n for n in range(len(first)) if later and all(NUMBER.fullmatch("".join(c[n : n + 1])) for c in later)]
    if any(first[n] and not NUMBER.fullmatch(first[n]) for n in numeric) and not any(map(NUMBER.fullmatch, first)):
        return Layout(columns, head[titles])
    return Layout(columns)
