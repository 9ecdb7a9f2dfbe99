"""Sets numba up for our kernels. All use of its private API is here and in `simd_lowering`."""

import hashlib
import os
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
import platformdirs
from numba.core import caching, compiler, serialize

from cla_tui.core.errors import InputError
from cla_tui.core.files import replacing

_PACKAGE = Path(__file__).parent.parent
_creating = threading.Lock()


@cache
def _cache_folder() -> Path:
    digest = hashlib.sha256(f"{sys.version} {numba.__version__}".encode())
    for part in ("core", "kernels", "learning", "evolving"):
        for source in sorted((_PACKAGE / part).rglob("*.py")):
            digest.update(source.read_bytes())
    base = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("cla-tui")
    return Path(base) / f"kernels-{digest.hexdigest()[:16]}"


class _KernelCache(caching.NullCache):
    """One checksummed file a compiled kernel, keyed by the sources of all kernels.

    numba's own cache serves stale code when a callee in another file changes, and raises when it is damaged
    or has nowhere to write. Here each of these is only a miss.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__}.{function.__name__}"

    def _path(self, arguments: Any, context: Any) -> Path:
        variant = f"{[str(argument) for argument in arguments]} {context.codegen().magic_tuple()}"
        return _cache_folder() / f"{self._name}-{hashlib.sha256(variant.encode()).hexdigest()[:16]}"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            payload = zlib.decompress(self._path(sig, target_context).read_bytes())
        except (OSError, zlib.error):
            import_module("cla_tui.kernels.simd_lowering")  # only a real compilation needs it
            return None
        return compiler.CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: Any, cres: Any) -> None:
        path = self._path(sig, cres.target_context)
        with suppress(OSError, InputError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as file:
                file.write(zlib.compress(serialize.dumps(cres._reduce())))


@cache
def _dispatcher(function: Callable[..., Any], callable_from_python: bool) -> Any:
    # Without the runtime (_nrt) there is no reference counting in the loops, and far less to compile and load.
    compiled = numba.njit(
        nogil=True,
        error_model="numpy",
        _nrt=False,
        no_cfunc_wrapper=True,
        no_cpython_wrapper=not callable_from_python,
        forceinline=not callable_from_python,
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
