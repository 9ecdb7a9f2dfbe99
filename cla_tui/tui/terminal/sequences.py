"""Cuts a terminal's input into whole escape sequences and plain text, however the link has split it."""

import codecs
import re

ESCAPE = "\x1b"
_SEQUENCE = re.compile(rb"(\x1b(?:\[M...|\[[0-?]*[ -/]*[@-~]|O[@-~])?)", re.DOTALL)
_UNFINISHED = re.compile(rb"\x1b(?:\[M.{0,2}|\[[0-?]{0,64}[ -/]?|O)?\Z", re.DOTALL)
_REST_OF_A_REPORT = re.compile(rb"\[[<?]?\d")
_CODED_KEY = re.compile(r"\x1b\[(\d{1,7})[\d:]*(?:;(\d{0,3})[\d:]*)?(?:;(\d{1,7})[\d:]*)?u")
_MODIFIER_KEYS = {*range(57358, 57361), *range(57441, 57455)}
_CONTROL = 4
_CYRILLIC_PLACES = {ord("с"): ord("c"), ord("я"): ord("z"), ord("з"): ord("p")}


def _plain_key(sequence: str) -> str:
    """Some terminals report keys by number (`CSI u`) unasked. Gives what a plain terminal would send."""
    if not (match := _CODED_KEY.fullmatch(sequence)):
        return "" if sequence.startswith("\x1b[M") else sequence  # an old mouse report, whose bytes look like keys
    code, modifiers, text = int(match[1]), int(match[2] or 1) - 1, int(match[3] or 0)
    if 32 <= text <= 0x10FFFF:
        return chr(text)
    if modifiers & _CONTROL and ord("a") <= (letter := _CYRILLIC_PLACES.get(code, code)) <= ord("z"):
        return chr(letter & 31)
    return "" if code in _MODIFIER_KEYS or text or code > 0x10FFFF else sequence


class SequenceSplitter:
    """Half a sequence waits for the rest, however long that takes: typed as keys, `24;1R` would restart the run."""

    def __init__(self) -> None:
        self._held, self._escape_was_released = b"", False
        self._decode = codecs.getincrementaldecoder("utf-8")("ignore").decode

    def feed(self, data: bytes) -> list[str]:
        if self._escape_was_released and _REST_OF_A_REPORT.match(data):
            data = b"\x1b" + data
        data, self._escape_was_released = self._held + data, False
        end = unfinished.start() if (unfinished := _UNFINISHED.search(data)) else len(data)
        data, self._held = data[:end], data[end:]
        parts = enumerate(_SEQUENCE.split(data))
        return [
            text for at, part in parts if (text := _plain_key(part.decode("latin-1")) if at % 2 else self._decode(part))
        ]

    def pause(self) -> list[str]:
        """Nothing has come for a moment, so an ESC by itself was the escape key."""
        if self._held != b"\x1b":
            return []
        self._held, self._escape_was_released = b"", True
        return [ESCAPE]
