"""Handing over a command's results, however its work ends."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from types import TracebackType
from typing import Self

from cla_tui.cli.streams import StdoutError
from cla_tui.core.errors import InputError, plain
from cla_tui.core.files import reason
from cla_tui.core.interrupts import holding_interrupts


class MissingFilesError(Exception):
    """Each has been named on stderr."""


class NothingToWriteError(Exception):
    """The work gave no result for this file. It is named, and the exit status stays that of the work."""


@dataclass(frozen=True)
class Output:
    path: str | None  # None if it was not asked for
    write: Callable[[str], object]
    is_slow: bool = False  # Ctrl+C gives it up at once


class Delivery:
    """Goes around the work. Afterward it writes every file that it can, reports, and names the files that are missing.

    The same happens when the work is interrupted or fails, and that exception then goes on its way.
    """

    def __init__(self, report: Callable[[], object], *outputs: Output) -> None:
        self._report, self._waiting = report, [output for output in outputs if output.path is not None]
        self._missing: list[str] = []
        self._failures: list[BaseException] = []

    def __enter__(self) -> Self:
        return self

    def write_files(self) -> None:
        """Ahead of more work that they do not depend on. An interrupt meanwhile is raised once they are done."""
        self._write_waiting()
        for failure in self._failures:
            if isinstance(failure, KeyboardInterrupt):
                raise failure

    def _write_waiting(self) -> None:
        while self._waiting:
            output = self._waiting.pop(0)
            path, why = str(output.path), "it was interrupted."
            try:
                with nullcontext() if output.is_slow else holding_interrupts():
                    output.write(path)
                    why = ""
            except NothingToWriteError as error:
                why = str(error)
            except (InputError, OSError, MemoryError) as error:
                words = reason(error).removeprefix(f"Cannot write {plain(path)}: ") or "there is not enough memory"
                why = words.removesuffix(".") + "."
                self._failures.append(MissingFilesError())
            except (Exception, KeyboardInterrupt) as error:
                why = why and (why if isinstance(error, KeyboardInterrupt) else "there was an internal error.")
                self._failures.insert(0, error)
            if why:
                self._missing.append(f"cla-tui: {plain(path)} was not written: {why}")

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        self._write_waiting()
        try:
            with holding_interrupts():
                self._report()
                sys.stdout.flush()
        except StdoutError as failure:
            if error is None:
                raise
            self._missing.append(f"cla-tui: {failure}")  # a dropped link ends the work and stdout at once
        finally:
            for line in self._missing:
                print(line, file=sys.stderr)
        if self._failures and error is None:
            raise self._failures[0]
