"""How an automaton learns."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cla_tui.learning.schemes.scheme import Scheme

SCHEMES = {
    "linear": "linear:Linear",
    "tsetlin": "tsetlin:Tsetlin",
    "pursuit": "pursuit:Pursuit",
}


def scheme_named(name: str) -> "type[Scheme]":
    module, scheme = SCHEMES[name].split(":")
    found: type[Scheme] = getattr(import_module(f"{__name__}.{module}"), scheme)
    return found
