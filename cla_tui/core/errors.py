"""The one error that users are meant to see, and the wording of its parts."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the value, where it came from and what is allowed."""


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
