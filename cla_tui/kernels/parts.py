"""Compiling a function that only other kernels call.

numba optimizes every function and emits its machine code, and then does both again inside each of its callers. That is
most of the wait from an empty cache. A part is only linked, so that all this is done once, in the outermost kernel.
"""

from types import SimpleNamespace
from typing import Any

from numba.core import codegen, compiler


class _PartLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """Without machine code, there is no place for an environment."""
        return SimpleNamespace(set_env=lambda name, environment: None)


class PartCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _PartLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
