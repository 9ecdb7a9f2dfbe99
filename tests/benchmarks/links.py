"""The real app on a pseudo-terminal, behind emulated links."""

import re
import statistics
import subprocess
import sys
import tempfile
import time

import cla_tui
from tests.benchmarks.timing import row, table
from tests.terminal import APP, QUERY, Terminal

NOISE = ["--set", "alpha=0", "--set", "beta=0"]
LINKS = [
    ("local, 200x50, `--fps 60 --speed max`", (200, 50), None, 0, ["--fps", "60", "--speed", "max"]),
    ("2 Mbit/s, 60 ms, 200x50", (200, 50), 2000, 0.06, []),
    ("256 kbit/s, 300 ms, 80x24", (80, 24), 256, 0.3, []),
    ("50 Mbit/s, 200 ms, 120x36", (120, 36), 50_000, 0.2, []),
]
EMPTY_APP = "from textual.app import App\nfrom textual.widgets import Static\n" + (
    "class Empty(App):\n def compose(self): yield Static('Epoch')\nEmpty().run()"
)


def _step(terminal):
    return int(re.findall(rb"(?:Epoch|Generation) (\d+)", terminal.stream[-200_000:])[-1])


def _pauses(terminal):
    times = []
    for _ in range(5):
        terminal.type(" ")
        times.append(terminal.seconds_until("paused"))
        terminal.wait(0.3)
        terminal.type(" ")
        terminal.wait(1.5)
    return times


def precompile():
    """Or the app would do it in the middle of a measurement."""
    with subprocess.Popen([sys.executable, "-m", "cla_tui.tui.precompiling"], stdin=subprocess.PIPE) as process:
        process.wait()


def latency():
    precompile()
    table("Link and size", "Run", "`space` to `paused`, worst of 5", "Frames a second")
    for label, size, kbit, round_trip, options in LINKS:
        # A grid draws only when it has stepped, so it must step at least as often as it may draw.
        runs = {
            "noise": [*NOISE, *["--speed", "30"] * ("--speed" not in options)],
            "density": ["density"],
            "sync": ["sync"],
        }
        for name, words in runs.items():
            endless = ["--set", "steps=1000000000"]
            with Terminal(*APP, *words, *endless, *options, size=size, kbit=kbit, round_trip=round_trip) as terminal:
                terminal.wait(4)
                first = terminal.stream.count(QUERY)
                terminal.wait(4)
                frames = (terminal.stream.count(QUERY) - first) / 4
                row(label, name, f"{max(_pauses(terminal)) * 1000:.0f} ms", f"{frames:.0f}")


def _first_frame(*command, env=()):
    with Terminal(*command, env=env) as terminal:
        return terminal.seconds_until("Epoch")


def _share_of_headless(source, **params):
    params["seed"] = 1  # or the app would size the run to the terminal
    run = cla_tui.load(source, **params)
    run.timeline.history.whole = False
    run.step(10)
    began = time.monotonic()
    run.step(10**9, seconds=2)
    headless = run.steps / (time.monotonic() - began)
    words = [word for key, value in params.items() for word in ("--set", f"{key}={value}")]
    with Terminal(*APP, source, *words, "--speed", "max", "--fps", "60", size=(200, 50)) as terminal:
        terminal.wait(2)
        first = _step(terminal)
        terminal.wait(4)
        return (_step(terminal) - first) / 4 / headless


def _quitting(*words, env=(), after):
    with Terminal(*APP, *words, env=env) as terminal:
        terminal.wait(after)
        began = time.monotonic()
        terminal.type("q")
        while terminal.process.poll() is None:
            terminal.wait(0.002)
        return f"{time.monotonic() - began:.2f} s"


def app():
    precompile()
    table("Measure", "Result")
    pairs = [(_first_frame(*APP), _first_frame(sys.executable, "-c", EMPTY_APP)) for _ in range(9)]
    ours, empty = map(statistics.median, zip(*pairs, strict=True))
    row("First frame, warm", f"{ours * 1000:.0f} ms, {ours / empty:.2f}x an empty Textual app")
    with Terminal(*APP, "density", "--paused", size=(200, 50)) as terminal:
        terminal.wait(3)
        sent, used = len(terminal.stream), terminal.cpu_seconds()
        terminal.wait(5)
        row("Paused", f"{len(terminal.stream) - sent} bytes, {(terminal.cpu_seconds() - used) / 5:.1%} of a core")
    row("`--speed max`, share of headless speed: noise", f"{_share_of_headless('consensus', alpha=0, beta=0):.0%}")
    row("The same: density", f"{_share_of_headless('density', steps=10**9):.0%}")
    row("The same: 2048x2048", f"{_share_of_headless('consensus', width=2048, height=2048):.0%}")
    row("Quitting", _quitting(after=2))
    row("Quitting 4096x4096", _quitting("--set", "width=4096", "--set", "height=4096", "--speed", "max", after=3))
    with tempfile.TemporaryDirectory() as folder:
        row("Quitting in mid-compile", _quitting("density", env={"NUMBA_CACHE_DIR": folder}, after=1.5))


def first_use():
    """A newcomer watches consensus on a cold cache, and then presses 2 and 3."""
    table("From a cold cache", "Seconds")
    with tempfile.TemporaryDirectory() as folder, Terminal(*APP, env={"NUMBA_CACHE_DIR": folder}) as terminal:
        first = terminal.seconds_until("Epoch [1-9]")
        row("To the first epoch", f"{first:.2f}")
        row("`space` to `paused` meanwhile, worst of 5", f"{max(_pauses(terminal)):.3f}")
        terminal.wait(15 - first - 9.1)
        for key, words in (("2", "2 density"), ("3", "3 sync")):
            terminal.type(key)
            row(
                f"After 15 s, `{key}` to a generation",
                f"{terminal.seconds_until(f'(?s) {words} .*Generation [1-9]'):.2f}",
            )
            terminal.wait(0.5)


def memory():
    """Takes ten minutes."""
    table("Minutes at `--speed max`", "Epochs", "Peak memory")
    with Terminal(*APP, *NOISE, "--speed", "max") as terminal:
        for minute in range(1, 11):
            terminal.wait(60)
            row(minute, f"{_step(terminal):,}", f"{terminal.peak_megabytes():.0f} MB")


BENCHMARKS = {"links": latency, "app": app, "first-use": first_use, "memory": memory}
