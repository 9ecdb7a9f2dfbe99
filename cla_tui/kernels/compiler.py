"""Sets numba up for our kernels. All use of its private API is here, in `parts` and in the two `_lowering` modules."""

import hashlib
import inspect
import pickle
import sys
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numba
from numba.core import caching, compiler, serialize

from cla_tui.core.errors import InputError
from cla_tui.core.files import replacing
from cla_tui.kernels.cache_files import PACKAGE, cache_folder, read_own, source_digest
from cla_tui.kernels.parts import PartCompiler

_creating = threading.Lock()


def _identity(function: Callable[..., Any]) -> bytes:
    """All that its compiled code depends on: the packages that it can import from, and what it closes over."""
    own = Path(function.__code__.co_filename)
    if own.is_relative_to(PACKAGE):
        parts = [PACKAGE / name for name in ("core", "kernels", own.relative_to(PACKAGE).parts[0])]
    else:
        parts = [PACKAGE, own]
    place = f"{sys.version} {numba.__version__} {function.__code__.co_qualname} {function.__code__.co_firstlineno}"
    closed_over = (cell.cell_contents for cell in function.__closure__ or ())
    values = (
        _identity(inspect.unwrap(value)) if hasattr(value, "__wrapped__") else pickle.dumps(value)
        for value in closed_over
    )
    return hashlib.sha256(b"".join([place.encode(), *map(source_digest, parts), *values])).digest()


class _KernelCache(caching.NullCache):
    """One checksummed file a compiled kernel, keyed by all the sources that it can reach.

    numba's own cache serves stale code when a callee in another file changes, and raises when it is damaged
    or has nowhere to write. Here each of these is only a miss.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function

    def _path(self, arguments: Any, context: Any) -> Path:
        variant = f"{[str(argument) for argument in arguments]} {context.codegen().magic_tuple()}"
        digest = hashlib.sha256(_identity(self._function) + variant.encode())
        return cache_folder() / f"{self._function.__module__}.{self._function.__name__}-{digest.hexdigest()[:24]}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            payload = zlib.decompress(read_own(self._path(sig, target_context)))
        except (OSError, zlib.error):
            import_module("cla_tui.kernels.bytewise_lowering")  # with simd_lowering; only a real compilation needs them
            return None
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: Any, cres: Any) -> None:
        with suppress(OSError, InputError):
            path = self._path(sig, cres.target_context)
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with replacing(path) as file:
                Path(file.name).chmod(0o600)
                file.write(zlib.compress(serialize.dumps(cres._reduce())))


@cache
def _dispatcher(function: Callable[..., Any], callable_from_python: bool) -> Any:
    if function.__closure__:  # or two closures loaded from the cache could have one symbol, and run one's code
        function.__qualname__ += f"_{_identity(function).hex()[:16]}"
    # Without the runtime (_nrt) there is no reference counting in the loops, and far less to compile and load.
    compiled = numba.njit(
        nogil=True,
        error_model="numpy",
        _nrt=False,
        no_cfunc_wrapper=True,
        no_cpython_wrapper=not callable_from_python,
        forceinline=not callable_from_python,
        pipeline_class=compiler.Compiler if callable_from_python else PartCompiler,
    )(function)
    if callable_from_python:
        compiled._cache = _KernelCache(function)
    return compiled


def dispatcher(function: Callable[..., Any], callable_from_python: bool) -> Any:
    with _creating:  # two threads may make a kernel's first call at once
        return _dispatcher(function, callable_from_python)


@contextmanager
def reporting_compilation(report: Callable[[bool], None]) -> Iterator[None]:
    """Call `report(True)` whenever a compilation begins, on any thread, and `report(False)` when it ends."""

    class Listener(numba.core.event.Listener):
        depth = 0

        def on_start(self, event: object) -> None:
            self.depth += 1
            report(True)

        def on_end(self, event: object) -> None:
            self.depth -= 1
            report(self.depth > 0)

    with numba.core.event.install_listener("numba:compile", Listener()):
        yield
