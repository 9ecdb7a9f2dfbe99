"""How an automaton learns."""

from typing import TYPE_CHECKING

from cla_tui.core.lazy_imports import imported

if TYPE_CHECKING:
    from cla_tui.learning.schemes.scheme import Scheme

SCHEMES = {
    "linear": "linear:Linear",
    "tsetlin": "tsetlin:Tsetlin",
    "pursuit": "pursuit:Pursuit",
}


def scheme_named(name: str) -> "type[Scheme]":
    return imported(__name__, SCHEMES[name])
