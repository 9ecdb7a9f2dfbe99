"""A user's own problem. Callers make sure that the user named it."""

import itertools
import sys
import traceback
import types
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from cla_tui.core.errors import InputError, plain
from cla_tui.core.parameters import Parameters
from cla_tui.core.types import Array
from cla_tui.core.user_functions import FunctionFile
from cla_tui.core.user_parameters import Parameter, arguments_of, declared_by, domain_of
from cla_tui.core.user_thread import on_user_thread

_GIVEN = {"judge": 2, "starts": 3, "score": 3}  # the arguments that each is always called with
_ALWAYS_CHECKED, _CHECK_EVERY = 16, 64

_imported_beside: set[str] = set()


def _print_to_stderr(*values: object, **options: Any) -> None:
    """stdout is for the results."""
    print(*values, **{"file": sys.stderr, **options})


class UserCode:
    def __init__(self, source: bytes, path: str) -> None:
        self._path, self._folder, self._calls = path, "", {name: itertools.count(1) for name in _GIVEN}
        self._module = types.ModuleType("cla_tui_problem")
        if isinstance(source, FunctionFile):
            self._module.__dict__.update(source.functions, __doc__=list(source.functions.values())[-1].__doc__)
        else:
            self._folder = str(Path(path).expanduser().resolve().parent)
            self._run("", lambda: self._load(source))
        self._arguments = {name: arguments_of(self.get(name)) for name in _GIVEN if callable(self.get(name))}

    def _load(self, source: bytes) -> None:
        while _imported_beside:  # another problem may have had a module of the same name beside it
            sys.modules.pop(_imported_beside.pop(), None)
        sys.modules["cla_tui_problem"], before = self._module, set(sys.modules)  # dataclasses look it up
        self._module.__dict__.update(__file__=self._path, print=_print_to_stderr)
        exec(compile(source, self._path, "exec"), self._module.__dict__)
        for name in sys.modules.keys() - before:
            top, file = name.partition(".")[0], Path(getattr(sys.modules[name], "__file__", None) or "")
            is_beside = file == Path(self._folder, f"{top}.py") or Path(self._folder, top) in file.parents
            if is_beside and top not in before:
                _imported_beside.add(name)

    @property
    def description(self) -> str:
        return str(self._module.__doc__ or "").strip()

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(self._module, name, default)

    def parameters(self, taken: Collection[str]) -> dict[str, Parameter]:
        """Those that its functions declare. `taken` names the built-in ones."""
        found: dict[str, Parameter] = {}
        for name in self._arguments:
            try:
                for key, declared in declared_by(self.get(name), _GIVEN[name], taken):
                    domain_of(declared).check(key, declared.default)
                    if found.setdefault(key, declared) != declared:
                        raise ValueError(f"{key} has two different defaults: give it the same in both functions")
            except (ValueError, TypeError, OverflowError) as error:
                raise self._mistake(name, str(error).removesuffix(".")) from None
        return found

    def judge(self, actions: Array, neighbors: Array, params: Parameters, step: int) -> Array:
        """The rewards of epoch `step`, in the shape of `actions`: booleans, or else numbers from 0 to 1."""

        def arguments() -> tuple[Array, ...]:
            return actions.astype(np.int16), neighbors.astype(np.int16)

        return self._result("judge", actions.shape, arguments, params, step, lambda: step)

    def starts(self, seed: int, cases: int, cells: int, params: Parameters) -> Array:
        """Bits of shape (cases, cells), drawn by a generator with that seed."""

        def arguments() -> tuple[Any, ...]:
            return np.random.default_rng(seed), cases, cells

        number = next(self._calls["starts"])
        return self._result("starts", (cases, cells), arguments, params, number, lambda: seed).astype(np.uint8)

    def score(self, start: Array, last: Array, after: Array, params: Parameters) -> Array:
        """From 0 to 1, for each cell of each case."""

        def arguments() -> tuple[Array, ...]:
            return tuple(row.astype(np.int16) for row in (start, last, after))

        number = next(self._calls["score"])
        scores = self._result("score", start.shape, arguments, params, number, lambda: zlib.crc32(start.tobytes()))
        return scores.astype(float)

    def _result(
        self,
        name: str,
        shape: tuple[int, ...],
        arguments: Callable[[], tuple[Any, ...]],
        params: Parameters,
        number: int,
        key: Callable[[], int],
    ) -> Array:
        """Some calls, by their `number`, are made twice to see that they replay. `key` picks the random stream."""
        wanted = self._arguments[name]
        optional = list(wanted)[_GIVEN[name] :]
        own = {key: getattr(params, key) for key in getattr(params, "own_keys", ()) if key in optional}
        wants_generator = name != "starts" and "rng" in optional

        def call() -> Array:
            generator = {"rng": np.random.default_rng((params.seed, key()))} if wants_generator else {}
            return np.array(self.get(name)(*arguments(), **own, **generator))

        result = self._checked(name, shape, self._run(name, call))
        is_repeated = number <= _ALWAYS_CHECKED or number % _CHECK_EVERY == 0
        if is_repeated and not np.array_equal(result, self._run(name, call)):
            has_generator = "rng" in wanted or name == "starts"
            mend = "Use only its argument rng" if has_generator else "Add an argument rng, and use it"
            raise self._mistake(
                name,
                f"{name} gave two results for the same arguments, so the run could not be rewound or resumed. "
                f"{mend} for random numbers, and keep nothing from one call to the next",
            )
        return result

    def _checked(self, name: str, shape: tuple[int, ...], result: Array) -> Array:
        bits = name == "starts"
        if result.shape != shape:
            raise self._mistake(name, f"{name} must return an array of shape {shape}, not {result.shape}")
        if result.dtype != bool:
            numeric = result.dtype.kind in "iuf"
            if not numeric or not ((result == 0) | (result == 1) if bits else (result >= 0) & (result <= 1)).all():
                allowed = "1 and 0" if bits else "numbers from 0 to 1"
                raise self._mistake(name, f"{name} must return only True and False, or {allowed}")
        return result

    def _mistake(self, name: str, message: str, line: int | None = None) -> InputError:
        line = line or getattr(getattr(self.get(name), "__code__", None), "co_firstlineno", 1)
        return InputError(plain(f"{self._path}, line {line}: {message}."))

    def _run(self, name: str, work: Callable[[], Any]) -> Any:
        def in_its_folder() -> Any:
            with _importing_from(self._folder):
                return work()

        try:
            return on_user_thread(in_its_folder)
        except (Exception, SystemExit) as error:
            own = self._path if self._folder else getattr(getattr(self.get(name), "__code__", None), "co_filename", "")
            frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == own]
            line = frames[-1].lineno if frames else getattr(error, "lineno", None)
            message = f"{type(error).__name__}: {getattr(error, 'msg', error)}".rstrip(": .")
            raise self._mistake(name, message, line) from error


@contextmanager
def _importing_from(folder: str) -> Iterator[None]:
    """Last on the path, and only meanwhile, so that nothing there can stand in for a library that we load."""
    if folder:
        sys.path.append(folder)
    try:
        yield
    finally:
        if folder in sys.path[-1:]:
            sys.path.pop()


user_code = lru_cache(maxsize=8)(UserCode)
