"""Parameters that a user's functions declare, as arguments with defaults."""

import inspect
import numbers
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, make_dataclass
from functools import cache
from typing import Any

from cla_tui.core.errors import plain
from cla_tui.core.model import Model
from cla_tui.core.parameters import RATE, Change, Choice, Domain, Real, Whole, parameter

_LARGEST = 10**15
Default = bool | int | float | str


@dataclass(frozen=True)
class Parameter:
    """As an argument's default, it gives that parameter a range or some choices, and a line of help."""

    default: Default
    low: float = -_LARGEST
    high: float = _LARGEST
    help: str = "A parameter of your own."
    choices: tuple[str, ...] = ()


class _Switch(Domain):
    allowed = "true or false"

    def parse(self, value: Any) -> bool:
        return bool(("false", "true", "0", "1").index(str(value).strip().lower()) % 2)

    def nudge(self, value: Any, direction: int) -> bool:
        return not value


def domain_of(declared: Parameter) -> Domain:
    low, high = declared.low, declared.high
    if declared.choices:
        return Choice(*declared.choices)
    if isinstance(declared.default, bool | str):
        return _Switch() if isinstance(declared.default, bool) else Domain()
    if isinstance(declared.default, numbers.Integral):
        return Whole(int(low), int(high))
    if high - low < _LARGEST:
        return Real(low, high, tuple(round(low + (high - low) * rung / 20, 12) for rung in range(21)))
    return Real(low, high, (*RATE.ladder, 2, 5, 10, 20, 50, 100))


def declared_by(function: Callable[..., Any], given: int, taken: Collection[str]) -> Iterator[tuple[str, Parameter]]:
    """Those past the `given` arguments that it is always called with. Raises ValueError for a name that cannot be."""
    for name, argument in list(arguments_of(function).items())[given:]:
        default = argument.default
        if not isinstance(default, Parameter | numbers.Real | str) or argument.kind is argument.POSITIONAL_ONLY:
            continue
        if name not in taken and name == name.lower() and not name.startswith("_"):
            yield name, default if isinstance(default, Parameter) else Parameter(default)  # type: ignore[arg-type]
        elif isinstance(default, Parameter):
            raise ValueError(f"a parameter cannot be called {name}: use a name in lower case that is not built in")


def arguments_of(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # as for a function that is written in C
        return {}


def extended(model: type[Model[Any]], own: Mapping[str, Parameter], change: Change) -> type[Model[Any]]:
    """The model and its variants, with these parameters beside their own."""
    fields = []
    for key, declared in own.items():
        domain = domain_of(declared)
        fields.append((key, Any, parameter(domain.parse(declared.default), domain, plain(declared.help), change)))
    parameters = make_dataclass(
        "OwnParameters", fields, bases=(model.parameters,), namespace={"own_keys": tuple(own)}, frozen=True
    )

    @cache
    def subclass(base: type[Model[Any]]) -> type[Model[Any]]:
        variant = staticmethod(lambda params: subclass(model.variant(params)))
        return type(base.__name__, (base,), {"parameters": parameters, "variant": variant})

    return subclass(model)
