"""One declaration a parameter. Presets, --set, Python keywords, the app and the docs all read it."""

import dataclasses
import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Any

from cla_tui.core.errors import InputError, quoted


class Domain:
    """The values that a parameter may take. This one is any text."""

    allowed = "text"

    def parse(self, value: Any) -> Any:
        """The value in its proper type. Raises ValueError or TypeError if it is not allowed."""
        if not isinstance(value, str):
            raise TypeError
        return value

    def nudge(self, value: Any, direction: int) -> Any:
        """The next value up or down, for the arrow keys. None if values have no order."""
        return None

    def names_file(self, value: Any, folder: Path | None) -> bool:
        return False

    def check(self, name: str, value: Any, origin: str = "") -> Any:
        try:
            return self.parse(value)
        except (ValueError, TypeError, OverflowError):
            source = f" (from {origin})" if origin else ""
            raise InputError(f"{name} = {quoted(value)}{source} is not allowed: use {self.allowed}.") from None


class File(Domain):
    """A path. A run keeps the file's contents."""

    allowed = "a file's path"

    def parse(self, value: Any) -> str:
        return super().parse(os.fspath(value))

    def names_file(self, value: Any, folder: Path | None) -> bool:
        return bool(value)

    def in_memory(self, value: object) -> tuple[str, bytes] | None:
        """A Python object that can stand for a file, such as an array, as that file's name and contents."""
        return None

    def shareable(self, contents: bytes, name: str) -> bytes:
        """What a saved run keeps of the file: all that the run needs, and nothing private besides."""
        return contents


class Real(Domain):
    def __init__(self, low: float, high: float, ladder: tuple[float, ...] = ()) -> None:
        self.low, self.high, self.ladder = low, high, ladder
        self.allowed = f"a number from {low:,} to {high:,}"

    def convert(self, value: Any) -> float:
        return float(value) + 0.0  # turns -0.0 into 0.0

    def parse(self, value: Any) -> Any:
        number = self.convert(value)
        if isinstance(value, bool) or not self.low <= number <= self.high:
            raise ValueError
        return number

    def nudge(self, value: Any, direction: int) -> Any:
        rungs = self.ladder or (value - 1, value + 1)
        beyond = [rung for rung in rungs if (rung - value) * direction > 0 and self.low <= rung <= self.high]
        return min(beyond, key=lambda rung: abs(rung - value), default=value)


class Whole(Real):
    def __init__(self, low: int, high: int, ladder: tuple[int, ...] = ()) -> None:
        super().__init__(low, high, ladder)
        self.allowed = f"a whole number from {low:,} to {high:,}"

    def convert(self, value: Any) -> int:
        if isinstance(value, str) and not re.search("[.eE]", value):
            return int(value)
        number = float(value) if isinstance(value, str) else value
        if number != int(number):
            raise ValueError
        return int(number)


class Choice(Domain):
    def __init__(self, *options: str | int) -> None:
        self.options = options
        self.allowed = f"{', '.join(map(str, options[:-1]))} or {options[-1]}"

    def parse(self, value: Any) -> Any:
        spelled = re.sub("[ _]", "-", str(value).strip().lower())
        return self.options[[str(option) for option in self.options].index(spelled)]

    def nudge(self, value: Any, direction: int) -> Any:
        return self.options[(self.options.index(value) + direction) % len(self.options)]


class Point(Domain):
    """A cell, kept as the text `X,Y`."""

    allowed = "X,Y: a column and a row, counted from 0"

    def parse(self, value: Any) -> str:
        x, y = re.split(r"[,;\s]+", value.strip("()[] ")) if isinstance(value, str) else value
        coordinate = Whole(0, 1 << 30)
        return f"{coordinate.parse(x)},{coordinate.parse(y)}"


def coordinates(point: str) -> tuple[int, int]:
    x, y = point.split(",")
    return int(x), int(y)


def one_two_five(low: int, high: int) -> tuple[int, ...]:
    return tuple(digit * 10**power for power in range(low, high + 1) for digit in (1, 2, 5))


class Speed(Real):
    """Steps a second, or `max`."""

    def __init__(self) -> None:
        super().__init__(0.01, 1_000_000, one_two_five(0, 3))
        self.allowed += ", or max"

    def parse(self, value: Any) -> Any:
        if str(value).strip().lower() == "max":
            return "max"
        number = super().parse(value)
        return int(number) if number.is_integer() else number

    def nudge(self, value: Any, direction: int) -> Any:
        number = self.high if value == "max" else value
        return "max" if direction > 0 and number >= self.ladder[-1] else super().nudge(number, direction)


RATE = Real(0, 1, (0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1))
SEED = Whole(0, 2**63 - 1)
STEPS = Whole(0, 10**12, one_two_five(1, 8))
TEST_CASES = Whole(1, 10**11)


class Change(Enum):
    """What changing a parameter does to a run in progress."""

    RESTARTS = "restarts the run"
    STEERS = "takes effect from the next step"
    FREE = "takes effect at once"  # no step depends on it, so the run's log leaves it out


@dataclass(frozen=True)
class Declaration:
    domain: Domain
    help: str
    change: Change
    follows: str = ""  # another parameter, to which it keeps its proportion when only that one is changed


def parameter(default: Any, domain: Domain, help: str, change: Change = Change.RESTARTS, follows: str = "") -> Any:
    """A saved run that lacks a parameter takes `default`, so a new one must default to how things were without it."""
    return dataclasses.field(default=default, metadata={"declaration": Declaration(domain, help, change, follows)})


def steps_parameter(default: int) -> Any:
    return parameter(default, STEPS, "The run's total number of steps.", Change.FREE)


@dataclass(frozen=True)
class Parameters:
    """The keys that every problem has."""

    problem: str = parameter("", Domain(), "Which problem the cells work on.")
    description: str = parameter("", Domain(), "A line about the preset.", Change.FREE)
    seed: int = parameter(0, SEED, "Fixes every random choice. Without it, one is drawn.")
    steps: int = steps_parameter(500)
    speed: float | str = parameter(10, Speed(), "Steps a second in the app.", Change.FREE)

    @property
    def pace(self) -> float:
        return math.inf if self.speed == "max" else float(self.speed)


def declarations(parameters: type[Parameters]) -> dict[str, Declaration]:
    return {field.name: field.metadata["declaration"] for field in dataclasses.fields(parameters)}


def with_values(params: Parameters, values: Mapping[str, Any]) -> Parameters:
    """For keys that are known only at run time."""
    return dataclasses.replace(params, **values)


def spelled(value: object) -> str:
    """A value as users would type it."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
