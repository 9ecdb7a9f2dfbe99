"""Python functions that stand in for a problem file."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

import numpy as np

from cla_tui.core.errors import InputError

Function = Callable[..., Any]
Functions = Function | tuple[Function, Function]
"""A judge, or a ring's starts and score."""


def _text(function: Function) -> str:
    """Tells one function from another: its source, and a digest of the plain values that it reads from outside."""
    function = getattr(function, "func", function)  # a partial's keywords are parameters
    text, digest = getattr(function, "__qualname__", type(function).__qualname__), hashlib.sha256()
    with suppress(OSError, TypeError):
        text = inspect.getsource(function)
    with suppress(TypeError, ValueError):
        outside = inspect.getclosurevars(function)
        for name, value in sorted({**outside.globals, **outside.nonlocals}.items()):
            if isinstance(value, int | float | str | np.generic | np.ndarray):
                digest.update(name.encode() + np.asarray(value).tobytes())
    return f"{text}\n# {digest.hexdigest()[:12]}\n"


class FunctionFile(bytes):
    """A run keeps these in place of a file's contents. Only the text is ever saved."""

    functions: dict[str, Function]

    def __new__(cls, functions: dict[str, Function], text: bytes = b"") -> Self:
        self = super().__new__(cls, text or "".join(map(_text, functions.values())).encode(errors="backslashreplace"))
        self.functions = functions
        return self

    @classmethod
    def of(cls, given: Functions) -> Self:
        return cls({"judge": given} if callable(given) else {"starts": given[0], "score": given[1]})

    @property
    def name(self) -> str:
        return f"{getattr(list(self.functions.values())[-1], '__name__', 'function')}()"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, FunctionFile) and self.functions == other.functions and bytes(self) == bytes(other)

    __hash__ = bytes.__hash__

    def __reduce__(self) -> tuple[Any, ...]:
        """For a sweep's workers. Plain pickle cannot carry a function from a notebook."""
        import cloudpickle  # type: ignore[import-untyped, unused-ignore]

        try:
            return _unpickled, (cloudpickle.dumps(self.functions), bytes(self))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(f"{self.name} cannot be sent to other processes ({error}). Use jobs=1.") from None


def _unpickled(functions: bytes, text: bytes) -> FunctionFile:
    return FunctionFile(pickle.loads(functions), text)


def are_functions(value: object) -> bool:
    return callable(value) or (isinstance(value, tuple | list) and len(value) == 2 and all(map(callable, value)))
