"""What kind of terminal this is. It loads before Textual, which reads some of its settings on import."""

import locale
import os
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from cla_tui.render.colors import TerminalAbilities

_TRUE_COLOR = ("alacritty", "foot", "ghostty", "wezterm", "kitty", "contour", "iterm", "direct", "truecolor")


def colors_of(environment: Mapping[str, str]) -> str:
    """SSH passes TERM on, but seldom COLORTERM."""
    term = environment.get("TERM", "").lower()
    if environment.get("NO_COLOR") or term.startswith(("vt1", "vt2", "dumb")) or term.endswith(("-mono", "-m")):
        return "none"
    if "STY" in environment or (term.startswith("screen") and "TMUX" not in environment):
        return "256"  # GNU screen 4 passes COLORTERM on, but garbles 24-bit colors
    if environment.get("COLORTERM", "").lower() in ("truecolor", "24bit") or any(n in term for n in _TRUE_COLOR):
        return "truecolor"
    return "256" if "256" in term or term in ("xterm", "screen", "tmux", "putty") else "16"


def _locale_name() -> str:
    """As the user set it. Python overwrites LC_CTYPE in the C locale, but Linux remembers what it started with."""
    environment: Mapping[str, str] = os.environ
    with suppress(OSError):
        entries = os.fsdecode(Path("/proc/self/environ").read_bytes()).split("\0")
        environment = dict(entry.partition("=")[::2] for entry in entries)
    return next(filter(None, map(environment.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")


def lacks_unicode() -> bool:
    """Python may write UTF-8 whatever the locale, so it is the locale that tells what the terminal reads."""
    name = _locale_name()
    encodings = [sys.stdout.encoding or ""]
    if os.name == "posix":
        encodings.append(name.partition(".")[2] or locale.getencoding())
    if name in ("C", "POSIX") or not all(encoding.lower().startswith("utf") for encoding in encodings):
        return True
    if "TMUX" not in os.environ:
        return False
    import subprocess

    try:
        answer = subprocess.run(["tmux", "display", "-p", "#{client_utf8}"], capture_output=True, timeout=1)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return answer.stdout == b"0\n"


def detect_abilities(color: str = "auto", force_ascii: bool = False) -> TerminalAbilities:
    return TerminalAbilities(colors_of(os.environ) if color == "auto" else color, force_ascii or lacks_unicode())


def hides_link(environment: Mapping[str, str]) -> bool:
    """tmux, screen and Zellij answer queries themselves, so the answers say nothing about the link behind them."""
    term = environment.get("TERM", "")
    multiplexed = term.startswith(("tmux", "screen")) or any(name in environment for name in ("TMUX", "STY", "ZELLIJ"))
    return multiplexed and any(name in environment for name in ("SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"))


def prepare_environment(abilities: TerminalAbilities) -> None:
    os.environ["TEXTUAL_COLOR_SYSTEM"] = {"16": "standard", "none": "standard"}.get(abilities.colors, abilities.colors)
    os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"  # plain keys work on every keypad and layout
    for name in ("COLUMNS", "LINES", "NO_COLOR"):  # the first two would pin the size, and we see to the third
        os.environ.pop(name, None)


def say_goodbye(lines: list[str]) -> None:
    """Gives up soon, because the link may have stalled."""

    def say() -> None:
        with suppress(OSError):
            for line in lines:
                print(line, file=sys.stderr, flush=True)

    thread = threading.Thread(target=say, daemon=True)
    thread.start()
    thread.join(0.1)
