"""A graph as a file lists it, and what the readers of text share."""

import io
import warnings
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from cla_tui.core.errors import InputError, plain, quoted
from cla_tui.core.types import Array

MAX_NODES = 4_000_000
MAX_EDGES = 10_000_000
LIMIT = f"the limit is 1 to {MAX_NODES:,} nodes and {MAX_EDGES:,} edges"

Converters = dict[int | str, Callable[[str], int]]  # by column


class Listing(NamedTuple):
    nodes: int
    ends: Array  # pairs of nodes from 0, which may repeat
    names: Sequence[Hashable] | None = None
    notes: tuple[str, ...] = ()


def check_counts(nodes: int, edges: int, name: str) -> None:
    if not 1 <= nodes <= MAX_NODES or edges > MAX_EDGES:
        raise InputError(f"{plain(name)} has {nodes:,} nodes and {edges:,} edges, but {LIMIT}.")


def bad_line(name: str, number: int, complaint: object, line: str) -> InputError:
    return InputError(f"{plain(name)}, line {number}: {complaint}, but it says {quoted(line.strip())}.")


def regular_rows(
    text: str, columns: DTypeLike, separator: str | None = None, converters: Converters | None = None
) -> Array | None:
    """The fast way through a large file. None if any line is out of the ordinary, and must be looked at by itself."""
    if not (converters or text.isascii()):  # NumPy's own parser of whole numbers can crash on other letters
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # of a file with no rows
            return np.loadtxt(
                io.BytesIO(text.encode()), columns, None, separator, converters, ndmin=1, encoding="utf-8"
            )
    except ValueError:
        return None
