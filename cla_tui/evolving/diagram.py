"""Space-time diagrams: cases one after another, each with its verdict."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from cla_tui.core.errors import InputError, quoted
from cla_tui.core.layers import BLANK, FAILED, PASSED, Caption, Kind, Layer
from cla_tui.core.types import Array
from cla_tui.evolving.engine.ticking import space_time
from cla_tui.evolving.notation import read_bits
from cla_tui.evolving.tasks.task import Task
from cla_tui.kernels.randomness import Purpose, shares, stream, substream

VERDICTS = {True: ("solved", PASSED), False: ("failed", FAILED), None: ("tie", BLANK)}
LEGEND = ((0,), "0"), ((1,), "1"), ((PASSED,), "solved"), ((FAILED,), "failed")
_DEPTH = 512
_REMINDED_CASES = 10
_BAND = 3  # rows for a verdict: however they scroll, three pixels cover a whole line of text


@dataclass(frozen=True)
class Case:
    rows: Array  # the start, then a row a tick
    verdict: str  # solved, failed or tie; empty without a task


class Diagram:
    """It has its own clock and its own random stream, so watching it never changes a run."""

    def __init__(self, task: Task, seed: int) -> None:
        self._task, self._key = task, stream(seed, Purpose.DIAGRAM)
        self._rows = np.zeros((_DEPTH, task.cells), np.int8)
        self._captions: deque[Caption] = deque(maxlen=_DEPTH // _BAND)
        self._coming: Iterator[Array | int] = iter(())
        self._cases = self._own_case = self.drawn = 0
        self.own_verdict = ""  # on the last start that the user gave

    def tick(self, tables: Array) -> None:
        """Add a row. A case keeps the rules that it began with."""
        while (row := next(self._coming, None)) is None:
            self._cases += 1
            if self._cases > self._own_case + _REMINDED_CASES:
                self.own_verdict = ""
            self._coming = self._case(tables.copy(), self._task.starts(self._key, self._cases, 1 << 62)[0], "")
        self._rows[self.drawn % _DEPTH] = row
        self.drawn += 1

    def finish_case(self, tables: Array) -> None:
        for _ in range(self._task.ticks + self._task.extra_ticks + 1 + _BAND):
            self.tick(tables)

    def try_start(self, tables: Array, text: str, generation: int) -> None:
        start = self._read_start(text)
        self.own_verdict = f"Your start of {int(start.sum())} ones, tried at generation {generation}"
        self._own_case = self._cases
        self._coming = self._case(tables.copy(), start, "yours: ")
        for _ in range(_BAND + 1):
            self.tick(tables)

    def _read_start(self, text: str) -> Array:
        cells = self._task.cells
        if not re.search("[.%]", text):
            if len(start := re.sub(r"[\s,]", "", text)) != cells or start.strip("01"):
                raise InputError(f"{quoted(text)} is not a start: use {cells} bits, or a density such as 0.4 or 40%.")
            return read_bits(start)
        try:
            density = float(text.strip().removesuffix("%")) / (100 if "%" in text else 1)
        except ValueError:
            density = -1
        if not 0 <= density <= 1:
            raise InputError(f"The density {quoted(text)} is not allowed: use 0.0 to 1.0, or 0% to 100%.")
        places = np.argsort(shares(substream(self._key, -self.drawn), cells))
        return (places < round(density * cells)).astype(np.uint8)

    def _case(self, tables: Array, start: Array, whose: str) -> Iterator[Array | int]:
        if whose:
            yield from self._band("your start", BLANK)
        row = start
        yield row
        for first in range(0, ticks := self._task.ticks + self._task.extra_ticks, 64):
            rows = space_time(tables, row, min(ticks - first, 64))[1:]
            yield from rows
            row = rows[-1]
        word, code = VERDICTS[self._task.solves(tables, start)]
        if whose:
            self.own_verdict += f": {word}"
        yield from self._band(whose + word, code)

    def _band(self, text: str, code: int) -> Iterator[int]:
        self._captions.append(Caption(self.drawn + _BAND // 2, text, code))
        yield from [code] * _BAND

    def layer(self) -> Layer:
        first = max(self.drawn - _DEPTH, 0)
        captions = tuple(Caption(c.row - first, c.text, c.code) for c in self._captions if first <= c.row < self.drawn)
        return Layer.scrolling(Kind.STATES, self._rows, first, self.drawn, LEGEND, captions)
