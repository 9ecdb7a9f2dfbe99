"""What a panel can hold: codes with a meaning, and no colors. `render` decides what each looks like."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from cla_tui.core.types import Array

CONFIDENCES = 16
LEVELS = 32

# Codes that mean the same whatever the kind.
BLANK, WALL, ROUTE, START, GOAL, PASSED, FAILED, CURSOR, RELATED, MIXED, RARE, EDGE = range(-1, -13, -1)


class Kind(Enum):
    ACTIONS = auto()  # the action's number, or any other category
    PROBABILITIES = auto()  # the likeliest action times CONFIDENCES, plus 0 (unsure) to CONFIDENCES - 1 (certain)
    SCORE = auto()  # 0 for a penalty, 1 for a reward
    GRAY = auto()  # 0 to 255
    COLOR = auto()  # 0xRRGGBB
    AMOUNT = auto()  # 0 to LEVELS - 1, for a quantity that is the point of its picture
    BACKDROP = auto()  # the same, for one that lies behind something else
    STATES = auto()  # 0 or 1
    PARTICLES = auto()  # a state, plus 2 outside the regular domains


class Key(NamedTuple):
    """Part of a legend: some codes, and what they mean."""

    codes: tuple[int, ...]
    label: str


class Ramp(NamedTuple):
    """Part of a legend: codes in order, and what the two ends mean."""

    low: str
    codes: tuple[int, ...]
    high: str


Legend = tuple[Key | Ramp, ...]
Reader = Callable[[Array, Array], Array]

Finder = Callable[[Array, Array, int], Array]
"""Given the first rows and columns of square blocks, and their size: which blocks hold a certain thing."""


@dataclass(frozen=True)
class Layer:
    """A picture. `read(rows, columns)` gives the codes where those cross, so a window costs only its own size."""

    kind: Kind
    height: int
    width: int
    read: Reader
    legend: Legend = ()
    first_step: int | None = None  # given if rows are steps, the latest last
    rare: tuple[tuple[int, Finder], ...] = ()  # codes that shrinking must not hide, and where they are
    axis_names: tuple[str, str] | None = None  # for figures, if its columns and rows are not cells

    @classmethod
    def of(cls, kind: Kind, codes: Array, legend: Legend = ()) -> "Layer":
        return cls(kind, len(codes), codes.shape[1], lambda rows, columns: codes[np.ix_(rows, columns)], legend)


@dataclass(frozen=True, eq=False)
class Case:
    question: str
    rows: Array  # codes: the start, then a row a tick
    verdict: str = ""  # empty while it runs
    outcome: int = BLANK  # PASSED or FAILED, if it is either


@dataclass(frozen=True, eq=False)
class Diagram:
    """Space-time diagrams, one case after another. The last may still be running."""

    kind: Kind
    cases: tuple[Case, ...]
    legend: Legend = ()
    strip: Array | None = None  # a category for each cell's rule


@dataclass(frozen=True, eq=False)
class Network:
    """A graph, as nodes and edges."""

    kind: Kind
    codes: Array  # one for each node
    places: Array  # x and y from 0 to 1 for each node
    addresses: Array  # for each node, the x and y that inspecting and painting take
    edges: Array  # pairs of nodes
    marked: Array  # the pairs that stand out, such as clashes
    legend: Legend = ()


class Row(NamedTuple):
    code: int
    words: tuple[str, ...]  # a column each; the first stands out, and the last is kept when room is short


@dataclass(frozen=True)
class Table:
    kind: Kind
    rows: tuple[Row, ...]


@dataclass(frozen=True, eq=False)
class Plot:
    """A small chart of shares."""

    x: Array  # from 0 up
    shares: Array  # NaN where there is none
    x_name: str


@dataclass(frozen=True)
class Bars:
    """Shares that add up to 1. Bar `n` has the color of action `n`."""

    labels: tuple[str, ...]
    shares: tuple[float, ...]


Content = Layer | Diagram | Network | Table | Plot | Bars


def block_minimum(array: Array, size: int) -> Array:
    """The least value in each square block. Rows go first, because NumPy does those at the speed of memory."""
    whole = len(array) // size * size
    bands = [array[:whole].reshape(-1, size, array.shape[1]).min(axis=1)]
    if whole < len(array):
        bands.append(array[whole:].min(axis=0, keepdims=True))
    return np.minimum.reduceat(np.concatenate(bands), np.arange(0, array.shape[1], size), axis=1)
