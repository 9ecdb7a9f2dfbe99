"""Graphs as a line an edge: two nodes, then anything else, such as a weight."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import chain, count, islice

import numpy as np

from cla_tui.core.errors import InputError, plain, quoted
from cla_tui.core.types import Array
from cla_tui.learning.formats.edge_tables import (
    HEAD,
    LATER_COMMENT,
    NUMBER,
    REMARK,
    Row,
    find_layout,
    find_separator,
    read_rows,
)
from cla_tui.learning.formats.listing import LIMIT, MAX_EDGES, Converters, Listing, bad_line, regular_rows
from cla_tui.learning.formats.packing import without_hint

_WHOLE = re.compile(r"-?(0|[1-9][0-9]{0,30})(\.0+|(\.[0-9]+)?[eE]\+?[0-9]{1,2})?")
_PADDED = re.compile(r"0(?<![\d.]0)\d")  # as in a postal code


def _from_numbers(ends: Array) -> Listing:
    if ends.min() < 0 or ends.max() > 4 * ends.size:
        names, ends = np.unique(ends, return_inverse=True)
        return Listing(len(names), ends.reshape(-1, 2), names.tolist())
    is_used = np.zeros(ends.max() + 1, bool)
    is_used[ends] = True
    names = np.flatnonzero(is_used)
    return Listing(len(names), (np.cumsum(is_used, dtype=np.int32) - 1)[ends], names.tolist())


def _from_words(words: list[str], ends: Array) -> Listing:
    spellings = _respelled(words)
    names = list(dict.fromkeys(spellings)) if isinstance(spellings[0], str) else sorted(set(spellings))
    places = {node: place for place, node in enumerate(names)}
    return Listing(len(names), np.array([places[node] for node in spellings])[ends].reshape(-1, 2), names)


def _regular(text: str, separator: str | None, first: Row, columns: tuple[int, int]) -> Listing | None:
    """The usual large file, whose lines are all alike, at once."""
    body = text.split("\n", first[0] - 1)[-1]
    if any(mark in body for mark in "#%/"):
        body = LATER_COMMENT.sub("", body)
    if separator is None and ("{" in body or "#" in body):
        body = REMARK.sub("", body)
    if len(first[1]) <= max(columns) or '"' in body:
        return None
    other = "S1" if separator else np.float32
    kinds = [(str(column), np.int64 if column in columns else other) for column in range(len(first[1]))]

    def read(converters: Converters | None = None) -> Array | None:
        rows = regular_rows(body, kinds, separator, converters)
        return None if rows is None else np.stack([rows[str(column)] for column in columns], axis=1)

    if (ends := read()) is not None and not _PADDED.search(body):
        return _from_numbers(ends)
    numbers: dict[str, int] = defaultdict(count().__next__)
    ends, words = read(dict.fromkeys(columns, numbers.__getitem__)), [word.strip() for word in numbers]
    return _from_words(words, ends) if ends is not None and all(words) else None


def _line_by_line(rows: Iterator[Row], name: str, separator: str | None, columns: tuple[int, int]) -> Listing:
    numbers: dict[str, int] = defaultdict(count().__next__)
    ends, (source, target), widest = array("i"), columns, 0
    for number, cells in rows:
        widest = widest or max(len(cells), 3)
        if len(cells) <= max(columns) or not (cells[source] and cells[target]):
            raise bad_line(name, number, "an edge list has two nodes on each line", (separator or " ").join(cells))
        if not separator and len(cells) > 2 and (len(cells) > widest or not NUMBER.fullmatch(cells[2])):
            complaint = "expected two nodes and perhaps a weight (put commas between names that have spaces)"
            raise bad_line(name, number, complaint, " ".join(cells))
        ends.append(numbers[cells[source]])
        ends.append(numbers[cells[target]])
    return _from_words(list(numbers), np.asarray(ends))


def _respelled(names: list[str]) -> list[str] | list[int]:
    """Spellings that mean the same become one: `2.0` is 2, and an accent is the same however it was typed."""
    names = [unicodedata.normalize("NFC", node).replace("\xa0", " ") for node in names]
    if not all(map(_WHOLE.fullmatch, names)):
        return names
    numbers = [Decimal(node) for node in names]
    return list(map(int, numbers)) if all(number == int(number) for number in numbers) else names


def _doubts(listing: Listing, first: list[str], has_header: bool) -> Iterator[str]:
    """What may be a slip in a file whose nodes are words."""
    names = [node for node in listing.names or () if isinstance(node, str)]
    words = [node for node in names if not NUMBER.fullmatch(node)]
    if not has_header and words and len(listing.ends) > 2 and listing.ends[1:].min() > 1:
        yield f"{' and '.join(map(quoted, first[:2]))} are read as nodes. If they are a header, start that line with #."
    elif 0 < 2 * len(words) < len(names):
        yield f"Most nodes are numbers, but {quoted(words[0])} is read as a node too."
    earlier: dict[str, str] = {}
    for word in words:
        if (twin := earlier.setdefault(word.casefold(), word)) != word:
            yield f"{quoted(twin)} and {quoted(word)} are read as two nodes."
            return


def _check_names(listing: Listing, text: str, name: str) -> None:
    for node in listing.names or ():
        if not isinstance(node, str):
            return
        if "\ufffd" in node:
            raise InputError(f"{plain(name)}: the name {quoted(node)} is not UTF-8. Save the file as UTF-8.")
        if node[0] in "#%" and re.search(rf"(?m)^[ \t]*{node[0]}\w", text):
            raise InputError(
                f"{plain(name)} has the node {quoted(node)}, so its lines that start with {node[0]} could be edges or "
                "comments. Put such names in double quotes."
            )


def _counted(listing: Listing, name: str, is_expected: bool) -> Listing | None:
    """The graph, if the first pair is no edge but says how many nodes and edges follow."""
    nodes, edges = ((listing.names or ())[end] for end in listing.ends[0])
    if not isinstance(nodes, int) or edges != len(listing.ends) - 1 or not edges:
        return None
    ends: Array = np.array(listing.names)[listing.ends[1:]]
    first = min(int(ends.min()), 1)
    if first < 0 or ends.max() >= first + nodes:
        return None
    if not is_expected and len(ends) < nodes:
        raise InputError(
            f"{plain(name)} starts with {nodes} and {edges}, which could be an edge or the numbers of nodes and edges. "
            "If they are counts, end the file's name in .col. If not, add a first line that says: source target."
        )
    note = f"The first line is read as the numbers of nodes and edges: {nodes:,} and {edges:,}."
    return Listing(nodes, ends - first, range(first, first + nodes), (note,))


def read_edge_list(text: str, name: str, expects_counts: bool = False) -> Listing:
    if text.count("\n") > 2 * MAX_EDGES + HEAD:  # each edge may be listed in both directions
        raise InputError(f"{plain(name)} has more than {2 * MAX_EDGES:,} lines, but {LIMIT}.")
    text = without_hint(text)
    separator = find_separator(text)
    rows = read_rows(text, name, separator)
    head = list(islice(rows, HEAD))
    columns, header = find_layout(head)
    body = head[head.index(header) + 1 :] if header else head
    if not body:
        raise InputError(f"{plain(name)} lists no edges.")
    listing = _regular(text, separator, body[0], columns)
    listing = listing or _line_by_line(chain(body, rows), name, separator, columns)
    _check_names(listing, text, name)
    if len(body) > 2 < len(body[0][1]) and set(islice(listing.names or (), 3)) <= {0, 1}:
        raise InputError(f"{plain(name)} is a table of 0s and 1s, but an edge list has two nodes on each line.")
    counted = None if header else _counted(listing, name, expects_counts)
    notes = list(_doubts(listing, body[0][1], bool(header)))
    if sum(map(bool, body[0][1])) > 2:
        notes.append(
            f"Columns {columns[0] + 1} and {columns[1] + 1} are read as the nodes, and the others are ignored."
        )
    return counted or listing._replace(notes=tuple(notes))
