"""A user's own problem file. Callers make sure that the user named it."""

import sys
import traceback
import types
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.types import Array


def _print_aside(*values: object, **options: Any) -> None:
    """stdout is for the results."""
    print(*values, **{"file": sys.stderr, **options})


class UserCode:
    def __init__(self, source: bytes, path: str) -> None:
        self._path = path
        self._module = sys.modules["cla_tui_problem"] = types.ModuleType("cla_tui_problem")  # dataclasses look it up
        self._module.__dict__.update(__file__=path, print=_print_aside)
        with self._blaming():
            exec(compile(source, path, "exec"), self._module.__dict__)

    @property
    def description(self) -> str:
        return str(self._module.__doc__ or "").strip()

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(self._module, name, default)

    def shares(self, name: str, shape: tuple[int, ...], *arguments: Any, bits: bool) -> Array:
        """Call one of the file's functions, which must return an array of 0s and 1s, or of shares between them."""
        with self._blaming(name):
            result = np.asarray(self.get(name)(*arguments))
        if result.shape != shape:
            raise self._mistake(
                self._line_of(name), f"{name} must return an array of shape {shape}, not {result.shape}"
            )
        if result.dtype != bool:
            numeric = result.dtype.kind in "iuf"
            if not numeric or not ((result == 0) | (result == 1) if bits else (result >= 0) & (result <= 1)).all():
                allowed = "True and False, or 1 and 0" if bits else "numbers from 0 to 1"
                raise self._mistake(self._line_of(name), f"{name} must return only {allowed}")
        return result

    def _line_of(self, name: str) -> int:
        return getattr(getattr(self.get(name), "__code__", None), "co_firstlineno", 1)

    def _mistake(self, line: int, message: str) -> InputError:
        return InputError(plain(f"{self._path}, line {line}: {message}."))

    @contextmanager
    def _blaming(self, name: str = "") -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == self._path]
            line = frames[-1].lineno if frames else getattr(error, "lineno", None)
            detail = getattr(error, "msg", error)
            raise self._mistake(line or self._line_of(name), f"{type(error).__name__}: {detail}") from error


user_code = lru_cache(maxsize=8)(UserCode)
