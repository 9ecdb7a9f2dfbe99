"""Watch cells learn: cellular learning automata, and rings that evolve their own rules."""

from typing import TYPE_CHECKING, Any

from cla_tui.core.errors import InputError

if TYPE_CHECKING:
    from cla_tui.api import Parameter, Run, evaluate, load, search, sweep, trace

__all__ = ["InputError", "Parameter", "Run", "evaluate", "load", "search", "sweep", "trace"]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    """Loads NumPy only when it is needed, so that `cla-tui --help` is instant."""
    if name not in __all__:
        raise AttributeError(f"module 'cla_tui' has no attribute {name!r}")
    from cla_tui import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
