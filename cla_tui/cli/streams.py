"""stdout and stderr, which may fail at any moment: a disk fills, a pipe closes or a link drops."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO

from cla_tui.core.files import reason


class StdoutError(Exception):
    def __init__(self, cause: OSError) -> None:
        super().__init__(f"Cannot print the result: {reason(cause)}.")
        self.cause = cause


class _Stream:
    def __init__(self, stream: TextIO, *, is_needed: bool) -> None:
        self._stream, self._is_needed = stream, is_needed

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _fail(self, error: OSError) -> None:
        with suppress(OSError):  # or Python would fail to write the rest again on its way out
            descriptor = self._stream.fileno()
            os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        if self._is_needed:
            raise StdoutError(error) from None

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._fail(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._fail(error)


@contextmanager
def guarded_streams() -> Iterator[None]:
    """A failure of stdout raises `StdoutError`. One of stderr is ignored, so that it costs no work."""
    out: Any = _Stream(sys.stdout, is_needed=True)
    err: Any = _Stream(sys.stderr, is_needed=False)
    with redirect_stdout(out), redirect_stderr(err):
        yield
