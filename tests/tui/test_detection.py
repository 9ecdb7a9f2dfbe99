"""Telling what a terminal can do, and reading what it sends."""

import os
import subprocess
import sys

import pytest

from cla_tui.tui.terminal.detection import colors_of, hides_link
from cla_tui.tui.terminal.sequences import SequenceSplitter


def test_gnu_screen_gets_no_24_bit_colors():
    outer = {"TERM": "screen-256color", "COLORTERM": "truecolor"}
    assert [colors_of(outer | more) for more in ({"STY": "1.pts"}, {}, {"TMUX": "x"})] == ["256", "256", "truecolor"]


@pytest.mark.parametrize("multiplexer", ["TMUX", "STY", "ZELLIJ"])
def test_a_multiplexer_hides_the_link_behind_it(multiplexer):
    assert hides_link({multiplexer: "0", "SSH_CONNECTION": "y"})
    assert not hides_link({multiplexer: "0"})


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux remembers the locale that Python started with")
@pytest.mark.parametrize("utf8_mode", "01")
@pytest.mark.parametrize(
    ("locale", "lacks"),
    [
        ({"LANG": "en_US.ISO-8859-1"}, True),
        ({"LANG": "C", "LC_CTYPE": "C.UTF-8"}, False),
        ({"LANG": "C"}, True),
        ({"LANG": "C.UTF-8"}, False),
    ],
)
def test_the_locale_decides_on_unicode(utf8_mode, locale, lacks):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("LC_", "TMUX"))}
    script = "from cla_tui.tui.terminal.detection import lacks_unicode; print(lacks_unicode())"
    assert (
        subprocess.check_output([sys.executable, "-c", script], env=env | locale | {"PYTHONUTF8": utf8_mode}, text=True)
        == f"{lacks}\n"
    )


@pytest.mark.parametrize("sequence", [b"\x1b[24;1R", b"\x1b[<0;12;30M", b"\x1b[?2026;2$y"])
def test_a_sequence_that_stalls_anywhere_is_never_typed(sequence):
    for at in range(1, len(sequence)):
        splitter = SequenceSplitter()
        pieces = [*splitter.feed(b"a" + sequence[:at]), *splitter.pause(), *splitter.feed(sequence[at:] + b"b")]
        assert [piece for piece in pieces if piece != "\x1b"] == ["a", sequence.decode(), "b"]


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        (b"\x1b[57413;129;43u", ["+"]),
        (b"\x1b[110;65;78u", ["N"]),
        (b"\x1b[57441;2u", []),
        (b"\x1b[1089;5u", ["\x03"]),
        (b"\x1bn", ["\x1b", "n"]),
    ],
)
def test_keys_reported_by_number_are_plain_keys(sent, typed):
    assert SequenceSplitter().feed(sent) == typed
