"""Pictures as the models see them: codes with a meaning, and no colors."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from cla_tui.core.types import Array

CONFIDENCES = 5
SHADES = 12

# Codes that mean the same in a layer of any kind.
BLANK, WALL, ROUTE, START, GOAL, PASSED, FAILED, CURSOR, RELATED, MIXED = range(-1, -11, -1)


class Kind(Enum):
    ACTIONS = auto()  # the action's number
    PROBABILITIES = auto()  # the likeliest action times CONFIDENCES, plus 0 (unsure) to CONFIDENCES - 1 (certain)
    SCORE = auto()  # 0 for a penalty, 1 for a reward
    GRAY = auto()  # 0 to 255
    AMOUNT = auto()  # 0 to SHADES - 1
    STATES = auto()  # 0 or 1
    RULES = auto()  # 0 to 255, equal for equal rules


Legend = tuple[tuple[tuple[int, ...], str], ...]  # codes, and the label that follows them
Reader = Callable[[Array, Array], Array]

Finder = Callable[[Array, Array, int], Array]
"""Given the first rows and columns of square blocks, and their size: which blocks hold a certain thing."""


@dataclass(frozen=True)
class Caption:
    """Words across one row of a layer."""

    row: int
    text: str
    code: int


@dataclass(frozen=True)
class Layer:
    """`read(rows, columns)` gives the codes where those rows and columns cross, so a view costs only its own size."""

    kind: Kind
    height: int
    width: int
    read: Reader
    legend: Legend
    first_moment: int | None = None  # given if rows are moments in time, the latest last
    phase: int = 0  # the part of a step that changes it
    rare: tuple[tuple[int, Finder], ...] = ()  # codes that shrinking must not hide, and where they are
    captions: tuple[Caption, ...] = ()

    @classmethod
    def scrolling(
        cls, kind: Kind, log: Array, first: int, end: int, legend: Legend, captions: tuple[Caption, ...] = ()
    ) -> "Layer":
        """The moments from `first` to before `end`, from a circular log."""

        def read(rows: Array, columns: Array) -> Array:
            return log[(first + rows[:, None]) % len(log), columns].astype(np.int16)

        return cls(kind, end - first, log.shape[1], read, legend, first_moment=first, captions=captions)


def block_minimum(array: Array, size: int) -> Array:
    """The least value in each square block. Rows go first, because NumPy does those at the speed of memory."""
    whole = len(array) // size * size
    bands = [array[:whole].reshape(-1, size, array.shape[1]).min(axis=1)]
    if whole < len(array):
        bands.append(array[whole:].min(axis=0, keepdims=True))
    return np.minimum.reduceat(np.concatenate(bands), np.arange(0, array.shape[1], size), axis=1)
