"""A sweep's rows, and the CSV file that lets an interrupted sweep go on."""

import csv
import io
import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import appending, check_writable, decode, located, read_bytes, replacing
from cla_tui.core.parameters import SEED, spelled
from cla_tui.core.progress import Progress, no_progress
from cla_tui.runs.sweeps.executors import executor_for
from cla_tui.runs.sweeps.plan import Row, Sweep, results

_MAX_BYTES = 2 << 30
_STAMP = "sweep"  # the column that holds the first seed and a fingerprint of the other settings


def _cell(value: Any) -> str:
    if isinstance(value, str):
        looks_like_formula = value.startswith(("=", "+", "-", "@"))  # a spreadsheet would run it
        return plain(f"'{value}" if looks_like_formula else value)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else spelled(value)


def _csv(lines: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, line) for line in lines)
    return text.getvalue().encode()


class SweepTable:
    def __init__(self, sweep: Sweep, path: str | Path | None) -> None:
        """If the file holds part of this sweep, those rows count as done, and the seed is taken from it."""
        self.sweep, self._path, self._fingerprint = sweep, path, sweep.fingerprint()
        self._rows: dict[tuple[int, int], Row] = {}
        if path is not None:
            check_writable(path)
            if located(path).is_file() and located(path).stat().st_size:
                self._resume(path)
                self._tidy()

    def __len__(self) -> int:
        return len(self._rows)

    def rows(self) -> list[tuple[int, Row]]:
        """In order, each with the number of its combination."""
        return [(combination, self._rows[combination, seed]) for combination, seed in sorted(self._rows)]

    def fill(self, jobs: int | None, scheduler: str | None, progress: Progress = no_progress) -> None:
        with executor_for(jobs, scheduler) as (executor, width):
            for combination, outcomes in results(self.sweep, frozenset(self._rows), executor, width):
                self._add(combination, outcomes)
                progress(len(self) / (len(self.sweep.recipes) * self.sweep.runs))
        self._tidy()

    def _resume(self, path: str | Path) -> None:
        text = decode(read_bytes(path, _MAX_BYTES), str(path))
        combinations = range(len(self.sweep.recipes))
        by_cells = {tuple(map(_cell, self.sweep.varied(at).values())): at for at in combinations}
        try:
            csv.field_size_limit(1 << 20)
            header, *lines = filter(any, csv.reader(io.StringIO(text)))
            if header != [*self.sweep.columns(), _STAMP]:
                raise ValueError
            if lines and not text.endswith("\n") and not lines[-1][-1].endswith(self._fingerprint):
                del lines[-1]  # it was cut off in mid-write
            if lines and not self.sweep.seed_is_given:
                self.sweep = self.sweep.from_seed(SEED.parse(lines[0][-1].partition("/")[0]))
            for line in lines:
                fields, count = dict(zip(header, line, strict=True)), len(self.sweep.keys)
                row: Row = {
                    name: cell if name == "rules" else json.loads(cell.lower() or "null")
                    for name, cell in list(fields.items())[count:-1]
                }
                combination = by_cells[tuple(line[:count])]
                if fields[_STAMP] != self._stamp() or row["seed"] not in self.sweep.seeds:
                    raise ValueError
                self._rows[combination, row["seed"]] = self.sweep.varied(combination) | row
        except (ValueError, KeyError, csv.Error):
            raise InputError(
                f"{plain(path)} exists, and is not from a sweep with these settings. "
                "Repeat the command that made it, or choose another --output."
            ) from None

    def _stamp(self) -> str:
        return f"{self.sweep.seeds[0]}/{self._fingerprint}"

    def _lines(self, rows: list[Row], *, with_header: bool) -> bytes:
        lines = [[*row.values(), self._stamp()] for row in rows]
        return _csv([[*self.sweep.columns(), _STAMP], *lines] if with_header else lines)

    def _add(self, combination: int, outcomes: list[Row]) -> None:
        rows, is_first = [self.sweep.varied(combination) | outcome for outcome in outcomes], not self._rows
        if self._path is not None:
            with (replacing if is_first else appending)(self._path) as file:
                file.write(self._lines(rows, with_header=is_first))
        self._rows.update({(combination, row["seed"]): row for row in rows})

    def _tidy(self) -> None:
        """Put the file in order, so that it is the same however the work was shared out."""
        if self._rows and self._path is not None and located(self._path).is_file():
            with replacing(self._path) as file:
                file.write(self._lines([row for _, row in self.rows()], with_header=True))
