"""The `kernel` decorator. It loads numba at the first call, so any module can declare kernels and import fast.

A kernel cannot use `:=`. numba 0.68 fails to type it, even in a plain `njit` function.
"""

from collections.abc import Callable
from functools import cached_property, update_wrapper
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


class _Kernel:
    def __init__(self, function: Callable[..., Any], *, callable_from_python: bool) -> None:
        self._function = function
        self._callable_from_python = callable_from_python
        update_wrapper(self, function, updated=())

    @cached_property
    def _dispatcher(self) -> Any:
        from cla_tui.kernels.compiler import dispatcher

        return dispatcher(self._function, self._callable_from_python)

    @property
    def _numba_type_(self) -> Any:
        """Lets one kernel call another, which is then compiled into it."""
        from cla_tui.kernels.compiler import dispatcher

        return dispatcher(self._function, callable_from_python=False)._numba_type_

    def __call__(self, *arguments: Any) -> Any:
        return self._dispatcher(*arguments)


def kernel(function: F) -> F:
    """Compiled, cached on disk, and run without the GIL. A kernel allocates nothing: callers pass every array."""
    return cast(F, _Kernel(function, callable_from_python=True))


def inlined(function: F) -> F:
    """A part of a kernel, compiled into its callers. Python cannot call it."""
    return cast(F, _Kernel(function, callable_from_python=False))
