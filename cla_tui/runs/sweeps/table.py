"""A sweep's rows, and the CSV file that lets an interrupted sweep go on."""

import csv
import io
import json
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from cla_tui.core.errors import InputError, option, plain
from cla_tui.core.files import (
    appending,
    check_text_ending,
    check_writable,
    decode,
    is_stream,
    located,
    read_bytes,
    replacing,
)
from cla_tui.core.parallel import job_count
from cla_tui.core.parameters import SEED, spelled
from cla_tui.core.progress import Progress, no_progress
from cla_tui.core.types import Array
from cla_tui.runs.settings import Setting
from cla_tui.runs.sources import Source
from cla_tui.runs.sweeps import curves, stamps
from cla_tui.runs.sweeps.cluster import cluster_workers
from cla_tui.runs.sweeps.jobs import Outcome, outcomes
from cla_tui.runs.sweeps.plan import RUNS, Row, Sweep, plan
from cla_tui.runs.sweeps.varying import Vary
from cla_tui.runs.sweeps.workers import local_workers

_MAX_BYTES = 2 << 30


def _cell(value: Any) -> str:
    if isinstance(value, str):
        looks_like_formula = value.startswith(("=", "+", "-", "@"))  # a spreadsheet would run it
        return plain(f"'{value}" if looks_like_formula else value)
    return "" if value is None else str(value).lower() if isinstance(value, bool) else spelled(value)


def _csv(lines: Iterable[Iterable[Any]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_cell, line) for line in lines)
    return text.getvalue().encode()


def _foreign(path: str | Path | None) -> InputError:
    return InputError(
        f"{plain(path)} exists, and is not from a sweep with these settings. "
        f"Repeat the sweep that made it, or choose another {option('output')}."
    )


def _read_lines(path: str | Path) -> list[list[str]]:
    if is_stream(Path(path)) or not located(path).is_file():
        return []
    text = decode(read_bytes(path, _MAX_BYTES), str(path))
    csv.field_size_limit(1 << 20)
    try:
        lines = list(filter(any, csv.reader(io.StringIO(text))))
    except csv.Error:
        raise _foreign(path) from None
    is_cut_off = len(lines) > 1 and not text.endswith("\n") and not stamps.is_whole(lines[-1][-1])
    return lines[:-1] if is_cut_off else lines


def open_table(
    source: Source, overrides: Sequence[Setting], vary: Vary, runs: Any, path: str | Path | None
) -> "SweepTable":
    """If the file holds part of this sweep, those rows count as done, and the seed is taken from it."""
    lines = []
    if path is not None:
        check_text_ending(path)
        check_writable(path)
        lines = _read_lines(path)
    is_version_1 = len(lines) > 1 and stamps.is_version_1(lines[1][-1])
    return SweepTable(plan(source, overrides, vary, runs, is_version_1=is_version_1), path, lines)


class SweepTable:
    def __init__(self, sweep: Sweep, path: str | Path | None, lines: list[list[str]]) -> None:
        self.sweep, self._path = sweep, path
        self._rows: dict[tuple[int, int], Row] = {}
        self._curves: dict[tuple[int, int], Array] = {}
        self._obstacles: dict[str, None] = {}
        self._is_file_tidy = False  # otherwise rows cannot be appended to it
        try:
            if lines:
                self._resume(lines[0], lines[1:])
        except InputError:
            raise
        except (ValueError, KeyError):
            raise _foreign(path) from None
        self._stamp = stamps.stamp(self.sweep)

    def __len__(self) -> int:
        return len(self._rows)

    def rows(self) -> list[tuple[int, Row]]:
        """In order, each with the number of its combination."""
        return [(combination, self._rows[combination, seed]) for combination, seed in sorted(self._rows)]

    def curves(self) -> dict[int, curves.Curve]:
        return curves.summarized(self.sweep, self._curves, max((row["step"] for row in self._rows.values()), default=0))

    def notes(self) -> list[str]:
        stopped = [f"Runs that cannot be solved took no steps. {why}" for why in sorted(self._obstacles)[:3]]
        earlier = f"{plain(self._path)} is from an earlier cla-tui, so all its runs have that version's defaults."
        return stopped + [earlier] * self.sweep.is_version_1

    def fill(
        self,
        jobs: int | None,
        scheduler: str | None,
        progress: Progress = no_progress,
        *,
        with_curves: bool = False,
        tell: Callable[[str], None] = warnings.warn,
    ) -> None:
        """Seed by seed, so that a sweep that is stopped is an even sample. A file holds no curves: they are rerun."""
        sweep, done = self.sweep, self._curves if with_curves else self._rows
        total = len(sweep.recipes) * sweep.runs
        if scheduler is not None and jobs is not None:
            raise InputError(f"{option('jobs')} has no effect with {option('scheduler')}: the cluster decides.")
        if with_curves and total > curves.MAX_RUNS:
            raise InputError(f"{option('curves')} of {total:,} runs is past the limit of {curves.MAX_RUNS:,}.")
        left = ((at, seed) for seed in sweep.seeds for at in range(len(sweep.recipes)) if (at, seed) not in done)
        width = min(job_count(jobs), total - len(done))
        with local_workers(width) if scheduler is None else cluster_workers(scheduler, tell) as workers:
            for some in outcomes(sweep, left, workers, with_curves=with_curves):
                self._add(some)
                progress(len(done) / total)

    def write(self, path: str | Path) -> None:
        """All rows in order, so that the file is the same however the work was shared out."""
        if not self._is_file_tidy or not is_stream(Path(path)):  # a pipe has had its rows
            with replacing(path) as file:
                file.write(_csv([[*self.sweep.columns(), stamps.COLUMN]]) + self._lines(row for _, row in self.rows()))
        self._is_file_tidy = True

    def write_curves(self, path: str | Path) -> None:
        with replacing(path) as file:
            file.write(_csv(curves.curve_lines(self.sweep, self.curves())))

    def _resume(self, header: list[str], lines: list[list[str]]) -> None:
        if header != [*self.sweep.columns(), stamps.COLUMN]:
            raise ValueError
        if not lines:
            return
        if not self.sweep.seed_is_given:
            self.sweep = self.sweep.from_seed(SEED.parse(lines[0][-1].partition("/")[0]))
        sweep, count = self.sweep, len(self.sweep.keys)
        varied = [sweep.varied(at) for at in range(len(sweep.recipes))]
        by_cells = {tuple(map(_cell, values.values())): at for at, values in enumerate(varied)}
        for line in lines:
            cells = list(zip(header, line, strict=True))[count:-1]
            row = {name: cell if name == "rules" else json.loads(cell.lower() or "null") for name, cell in cells}
            combination = by_cells[tuple(line[:count])]
            self._rows[combination, SEED.parse(row["seed"])] = varied[combination] | row
        seeds = [seed for _, seed in self._rows]
        needed = max(seeds) - sweep.seeds[0] + 1
        possible = (stamps.stamp(replace(sweep, runs=runs)) for runs in (sweep.runs, needed, RUNS))  # version 1 had it
        if len({line[-1] for line in lines}) > 1 or lines[0][-1] not in possible or min(seeds) < sweep.seeds[0]:
            raise ValueError
        if needed > sweep.runs:
            raise InputError(
                f"{plain(self._path)} already goes up to {needed:,} seeds. Raise {option('runs')} to that."
            )

    def _lines(self, rows: Iterable[Row]) -> bytes:
        return _csv([*row.values(), self._stamp] for row in rows)

    def _add(self, some: list[Outcome]) -> None:
        new = []
        for combination, row, curve, obstacle, _ in some:
            if (key := (combination, row["seed"])) not in self._rows:
                results = {name: row.get(name) for name in self.sweep.results}
                new.append(self._rows.setdefault(key, self.sweep.varied(combination) | results))
            if curve is not None:
                self._curves[key] = curves.widened(self.sweep, combination, curve)
            if obstacle:
                self._obstacles[obstacle] = None
        if self._path is None:
            return
        if self._is_file_tidy:
            with appending(self._path) as file:
                file.write(self._lines(new))
        else:
            self.write(self._path)
