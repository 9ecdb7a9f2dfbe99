"""The values that a sweep tries."""

import itertools
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from cla_tui.core.errors import InputError, option, quoted

MAX_COMBINATIONS = 10_000
_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*"
_RANGE = re.compile(f"{_NUMBER}:{_NUMBER}(?::{_NUMBER})?")

Vary = Mapping[str, Collection[Any]]
"""Values by key. Keys that are joined by commas move together."""


@dataclass(frozen=True)
class Axis:
    keys: tuple[str, ...]  # all take the same value
    values: tuple[Any, ...]


def _expanded(text: str) -> list[str]:
    """In decimal, so that 0.1:0.3:0.1 ends at exactly 0.3."""
    if not (match := _RANGE.fullmatch(text)):
        return [text]
    first, last, stride = (Decimal(number or 1) for number in match.groups())
    if not stride or (last - first) / stride < 0 or (not match[3] and any(end != int(end) for end in (first, last))):
        raise InputError(f"The range {quoted(text)} is not allowed: use FIRST:LAST:STEP, with a step toward LAST.")
    if (count := int((last - first) / stride) + 1) > MAX_COMBINATIONS:
        raise InputError(f"The range {quoted(text)} is past the limit of {MAX_COMBINATIONS:,} combinations.")
    return [f"{first + stride * at:f}" for at in range(count)]


def read_values(text: str) -> list[str]:
    """Values and ranges, between commas, or between semicolons if there are any."""
    words = (word.strip() for word in text.split(";" if ";" in text else ","))
    values = list(
        itertools.islice((value for word in words if word for value in _expanded(word)), MAX_COMBINATIONS + 1)
    )
    if len(values) > MAX_COMBINATIONS:
        raise InputError(f"The values {quoted(text)} are past the limit of {MAX_COMBINATIONS:,} combinations.")
    return values


def axes_of(vary: Vary) -> tuple[Axis, ...]:
    axes = []
    for names, values in vary.items():
        if not isinstance(values, Collection) or isinstance(values, str) or not len(values):
            raise InputError(f"{quoted(names)} must be varied over a list of one value or more.")
        keys = names if isinstance(names, tuple) else str(names).split(",")  # type: ignore[unreachable, unused-ignore]
        axes.append(
            Axis(tuple(key.strip().lower() for key in keys), tuple(itertools.islice(values, MAX_COMBINATIONS + 1)))
        )
    if (count := math.prod(map(len, vary.values()))) > MAX_COMBINATIONS:
        raise InputError(f"{count:,} combinations are past the limit of {MAX_COMBINATIONS:,}.")
    keys = [key for axis in axes for key in axis.keys]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise repeated_key(repeated[0])
    return tuple(axes)


def repeated_key(key: str) -> InputError:
    return InputError(f"{option('vary')} names {quoted(key)} twice. List all its values in one.")


def combinations(axes: Sequence[Axis]) -> Iterator[dict[str, tuple[int, Any]]]:
    """Each key's value, with its place on its axis. The last axis changes fastest."""
    for chosen in itertools.product(*(enumerate(axis.values) for axis in axes)):
        yield {key: pair for axis, pair in zip(axes, chosen, strict=True) for key in axis.keys}
