"""The one error that users are meant to see, and the wording of its parts."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass


class InputError(ValueError):
    """Bad input. The message names the value, where it came from and what is allowed."""


class UnsuitableSeedError(InputError):
    """The parameters do not suit the world that this seed generates, though they may suit another's."""


def plain(text: object) -> str:
    """Text that is safe to print on one line: control characters are spelled out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in str(text))


def quoted(value: object) -> str:
    """A user's value as it appears in a message."""
    if isinstance(value, int) and value.bit_length() > 256:
        return "a huge number"  # Python refuses to print the largest ones
    text = str(value)
    text = plain(text if len(text) <= 60 else text[:57] + "...")
    return f"'{text}'" if isinstance(value, str) else text


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known word, or nothing."""
    nearest = difflib.get_close_matches(word[:100].lower(), list(known), n=1)
    return f" Did you mean '{nearest[0]}'?" if nearest else ""


@dataclass
class _Interface:
    is_command_line: bool = False


_interface = _Interface()


@contextmanager
def on_command_line() -> Iterator[None]:
    """Messages name options as a shell takes them. Otherwise they do so as Python takes them."""
    _interface.is_command_line = True
    try:
        yield
    finally:
        _interface.is_command_line = False


def option(name: str) -> str:
    """`--test-cases` or `test_cases`, whichever the user would type."""
    return f"--{name.replace('_', '-')}" if _interface.is_command_line else name


def assignment(key: str, value: object) -> str:
    """How the user would set a parameter."""
    return f"--set {key}={plain(value)}" if _interface.is_command_line else plain(f"{key}={value!r}")
