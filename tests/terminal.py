"""A real pseudo-terminal with an emulated screen, and optionally a slow link in between."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from collections import deque
from contextlib import suppress
from pathlib import Path

import pyte

APP = [sys.executable, "-m", "cla_tui"]
QUERY, ANSWER = b"\x1b[6n", b"\x1b[24;1R"
ESCAPE = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]")
PRIVATE_ESCAPE = re.compile(rb"\x1b\[[<>][0-9]*u")  # pyte would print the end of these
INHERITED = ("COLORTERM", "COLUMNS", "LINES", "NO_COLOR", "TMUX", "STY", "SSH_", "LC_")


class Terminal:
    """`stream` is all that has reached the user's end. Like SSH, the link takes in whatever it is given."""

    def __init__(self, *command, size=(80, 24), env=(), kbit=None, round_trip=0.0, answers=True, **options):
        self.stream, self.answers = bytearray(), answers
        self._kbit, self._delay, self._busy_until = kbit, round_trip / 2, 0.0
        self._outbound, self._inbound = deque(), deque()
        self._screen = pyte.Screen(*size)
        self._emulator, self._emulated, self._queries = pyte.ByteStream(self._screen), 0, 0
        self.fd, theirs = os.openpty()
        self.resize(*size)
        self.first_settings = termios.tcgetattr(self.fd)
        environment = {name: value for name, value in os.environ.items() if not name.startswith(INHERITED)}
        environment |= {"TERM": "xterm-256color", "LANG": "C.UTF-8", **dict(env)}
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs} | options
        self.process = subprocess.Popen(
            [str(word) for word in command],
            env=environment,
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),
            **streams,
        )
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        if self.fd is not None:
            os.close(self.fd)
            self.fd = None

    def resize(self, columns, rows):
        self.screen().resize(rows, columns)
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("4H", rows, columns, 0, 0))

    def type(self, keys, stall=0):
        """All later input, answers included, waits behind a stall."""
        self._inbound.append((time.monotonic() + self._delay + stall, keys.encode() if isinstance(keys, str) else keys))

    def _carry(self):
        if select.select([self.fd], [], [], 0.001)[0]:
            with suppress(OSError):  # the program has exited
                data = os.read(self.fd, 65536)
                self._busy_until = max(self._busy_until, time.monotonic()) + len(data) / 125 / (self._kbit or 1e12)
                self._outbound.append((self._busy_until + self._delay, data))
        now, known = time.monotonic(), len(self.stream)
        while self._outbound and self._outbound[0][0] <= now:
            self.stream += self._outbound.popleft()[1]
        if self.answers and (queries := self.stream.count(QUERY, max(known - len(QUERY) + 1, 0))):
            self.type(ANSWER * queries)
        while self._inbound and self._inbound[0][0] <= now:
            with suppress(OSError):
                os.write(self.fd, self._inbound.popleft()[1])

    def wait(self, seconds):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self._carry()

    def settle(self):
        """Until nothing more arrives."""
        known = -1
        while known < len(self.stream):
            known = len(self.stream)
            self.wait(0.7)

    def screen(self):
        self._emulator.feed(PRIVATE_ESCAPE.sub(b"", self.stream[self._emulated :]))
        self._emulated = len(self.stream)
        return self._screen

    def text(self):
        return "\n".join(self.screen().display)

    def until(self, condition, seconds=60):
        end = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < end, f"Timed out. The screen shows:\n{self.text()}"
            self.wait(0.02)
        return result

    def shows(self, pattern):
        return self.until(lambda: re.search(pattern, self.text()))

    def step(self):
        return int(self.shows(r"(?:Epoch|Generation) (\d+) ")[1])

    def runs_on(self):
        first = self.step()
        self.until(lambda: self.step() > first)

    def seconds_until(self, word):
        """By the raw stream, because emulating the screen is too slow to time anything by."""
        began, offset = time.monotonic(), len(self.stream)
        while not re.compile(word.encode()).search(self.stream, offset):
            assert time.monotonic() < began + 60, word
            self._carry()
        return time.monotonic() - began

    def exit_status(self):
        if self.fd is None:
            return self.process.wait(30)
        self.until(lambda: self.process.poll() is not None, 30)
        self.wait(0.05 + 2 * self._delay)
        return self.process.returncode

    def is_restored(self):
        modes_are_off = all(self.stream.rfind(b"[?%dl" % m) > self.stream.rfind(b"[?%dh" % m) for m in (1049, 1003))
        return modes_are_off and termios.tcgetattr(self.fd) == self.first_settings

    def cpu_seconds(self):
        ticks = Path(f"/proc/{self.process.pid}/stat").read_text().split(") ")[-1].split()[11:13]
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self):
        return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[1]) / 1024
