"""The app as a real process on a pseudo-terminal."""

import getpass
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import cla_tui
from cla_tui.runs.storage import autosave
from tests.conftest import ROOT
from tests.samples import state
from tests.terminal import APP, QUERY, Terminal

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these tests read /proc and set XDG_STATE_HOME")
ENTER, BACKSPACE, PALETTE, DOWN = "\r", "\x7f", "\x10", "\x1b[B"
NOISE = ["--set", "alpha=0", "--set", "beta=0", "--speed", "max"]


def picture_colors(terminal, columns):
    """The colors that are visible in part of the first rows."""
    chars = [terminal.screen().buffer[y][x] for y in range(3, 12) for x in columns]
    return {char.fg for char in chars if char.data != " "} | {char.bg for char in chars if char.data != "█"}


def test_watch_pause_step_switch_and_quit():
    with Terminal(*APP, "--seed", 1) as terminal:
        terminal.runs_on()
        terminal.type(" ")
        terminal.shows("paused")
        terminal.type("rnn")
        terminal.shows("Epoch 2 ")
        terminal.type("2 ")
        terminal.shows(r"density.*Generation [1-9]\d* +running")
        terminal.type("q")
        assert terminal.exit_status() == 0
        assert terminal.is_restored()
    with Terminal(*APP, "--resume") as terminal:
        terminal.shows("density.*paused")
        terminal.type("1")
        terminal.shows("seed 1 +Epoch 2 +paused")


def test_the_screen_after_many_updates_equals_a_full_repaint():
    def appearance():
        screen = terminal.screen()
        halves = {"▀": "fb", "▄": "bf", "█": "ff", " ": "bb"}
        return [
            [
                [{"f": c.fg, "b": c.bg}.get(part, part) for part in halves.get(c.data, c.data + "fb")]
                for c in (screen.buffer[y][x] for x in range(80))
            ]
            for y in range(24)
        ]

    with Terminal(*APP, "--speed", 50) as terminal:
        terminal.until(lambda: terminal.step() > 30)
        terminal.type(" ")
        terminal.shows("paused")
        for keys, outcome in (
            ("z\t\t", r"\A.*\n╭ Local score"),
            ("i", "x paints"),
            ("\t\tz", "Discrete actions"),
            (DOWN * 2 + "i", "3 of"),
        ):
            terminal.type(keys)
            terminal.shows(outcome)
        terminal.settle()
        updated = appearance()
        terminal.type("?")
        terminal.shows("Keys")
        terminal.type("?")
        terminal.until(lambda: appearance() == updated)


def test_a_burst_of_keys_reaches_the_right_places():
    with Terminal(*APP, "--paused") as terminal:
        terminal.shows("paused")
        set_alpha, jump_to_50 = f"{ENTER}0.239{BACKSPACE}{ENTER}", f"{PALETTE}jump{ENTER}50{ENTER}"
        terminal.type(set_alpha + jump_to_50 + "nnn")
        assert terminal.shows(r"Epoch 53 [^$]*alpha +0\.23 ")


def test_paused_it_sends_nothing():
    with Terminal(*APP, "--paused") as terminal:
        terminal.type("n")
        terminal.shows("Epoch 1 ")
        terminal.settle()
        sent = len(terminal.stream)
        terminal.wait(1.5)
        assert len(terminal.stream) == sent


def test_a_slow_link_drops_frames_and_says_so():
    with Terminal(*APP, *NOISE, kbit=128, round_trip=0.1) as terminal:
        terminal.shows(r"link: \d+ fps")
        terminal.wait(2)
        assert sum(len(data) for _, data in terminal._outbound) < 10_000


def test_a_terminal_that_never_answers_gets_frames():
    with Terminal(*APP, answers=False) as terminal:
        assert terminal.until(lambda: terminal.step() > 15)


def test_a_byte_budget_is_kept():
    with Terminal(*APP, *NOISE, "--bandwidth", 100) as terminal:
        terminal.runs_on()
        sent = len(terminal.stream)
        terminal.wait(3)
        assert len(terminal.stream) - sent < 3 * 12_500 + 6000


@pytest.mark.parametrize("ending", ["hang up", "ignored SIGHUP", "stall, then hang up", "SIGTERM", "ctrl+c"])
def test_however_it_ends_it_exits_and_keeps_the_run(ending):
    wrapper = ["sh", "-c", 'trap "" HUP; exec "$@"', "sh"] if ending == "ignored SIGHUP" else []
    with Terminal(
        *wrapper, *APP, *NOISE, "--seed", 1, size=(200, 50), answers=ending != "stall, then hang up"
    ) as terminal:
        terminal.seconds_until("Epoch [1-9]")
        if ending in ("SIGTERM", "ctrl+c"):
            terminal.process.terminate() if ending == "SIGTERM" else terminal.type("\x03")
            assert terminal.exit_status() == 0
            assert terminal.is_restored()
        else:
            if ending.startswith("stall"):
                with pytest.raises(subprocess.TimeoutExpired):
                    terminal.process.wait(2)
            terminal.hang_up()
            terminal.exit_status()
    assert autosave.resume([]).entries[0].saved.step > 0


def test_a_large_run_is_resumed_from_its_recipe():
    with Terminal(*APP, "--set", "width=2000", "--set", "height=2000", "--seed", 1, "--paused") as terminal:
        step, inspect_and_paint = "n", "ix"
        terminal.type(step + inspect_and_paint + 2 * step)
        terminal.shows("Epoch 3 ")
        terminal.type("q")
        terminal.exit_status()
    (path,) = autosave.folder().glob("*-consensus.npz")
    expected = cla_tui.load(width=2000, height=2000, seed=1)
    expected.step()
    expected.paint(1000, 1000, "Blue", 3)
    expected.step(2)
    assert path.stat().st_size < 10_000
    assert state(cla_tui.load(path)) == state(expected)


@pytest.mark.parametrize("streams", [{"stdin": subprocess.DEVNULL}, {"env": {"TERM": "dumb"}}])
def test_with_no_terminal_it_says_what_to_type(streams):
    with Terminal(*APP, **streams) as terminal:
        assert terminal.exit_status() == 2
        assert "ssh -t" in terminal.text()


def test_a_report_that_stalls_is_not_typed_and_caps_lock_disables_nothing():
    with Terminal(*APP, "--paused", "--seed", 1) as terminal:
        terminal.shows("paused")
        terminal.type("\x1b[24")
        terminal.type(";1R" + "\x1b[99;99z" + "NN", stall=0.4)
        terminal.shows("seed 1 +Epoch 2 ")
        assert not re.search(rb"\x1b\[>\d+u", terminal.stream)


def test_frames_are_synchronized_where_the_terminal_can():
    with Terminal(*APP) as terminal:
        terminal.runs_on()
        assert b"[?2026h" not in terminal.stream
        terminal.type("\x1b[?2026;2$y")
        terminal.until(lambda: terminal.stream.count(b"\x1b[?2026l" + QUERY) > 3)


def test_quitting_prints_a_command_that_repeats_the_fitted_run(cli):
    with Terminal(*APP, "--paused", size=(120, 36)) as terminal:
        terminal.type("nnn")
        seed, rewarded = terminal.shows(r"38×36 +seed (\d+) +Epoch 3 [^$]*rewarded ([\d.]+%)").groups()
        terminal.type("q")
        terminal.exit_status()
        words = re.search(r"To repeat this run: cla-tui (.*)\r", terminal.stream.decode())[1]
    assert f"--seed {seed} " in words
    assert re.search(f"rewarded +{rewarded}", cli(f"run {words} --steps 3").out)


def test_a_slow_link_gets_indexed_colors():
    with Terminal(*APP, "--set", "threshold=6", "--speed", 30, env={"COLORTERM": "truecolor"}, kbit=128) as terminal:
        assert terminal.until(lambda: b"8;5;214" in terminal.stream)


def test_odd_input_bytes_are_ignored():
    with Terminal(*APP) as terminal:
        terminal.runs_on()
        for odd in (b"\xe9", b"\x1b[M\x20\x98\x25", b"\x1b[M q!"):
            terminal.type(odd)
            terminal.runs_on()
        terminal.type(" ")
        assert terminal.shows("paused")


@pytest.mark.parametrize(
    ("env", "options", "present", "absent"),
    [
        *(({"TERM": term}, [], b"38;2;|48;2;", b"$^") for term in ("alacritty", "foot", "xterm-ghostty", "wezterm")),
        *(({"TERM": term}, [], b"8;5;214", b"8;2;") for term in ("xterm", "screen")),
        ({"TERM": "linux"}, [], rb"\[(9\d|10\d)", b"8;[25];"),
        ({"COLORTERM": "truecolor"}, ["--color", "16"], rb"\[(9\d|10\d)", b"8;[25];"),
    ],
)
def test_states_are_told_apart_in_the_colors_there_are(env, options, present, absent):
    with Terminal(*APP, "--paused", *options, env=env) as terminal:
        terminal.type("n")
        terminal.until(
            lambda: len(picture_colors(terminal, range(1, 25))) == len(picture_colors(terminal, range(55, 78))) == 2
        )
        terminal.type("?")
        terminal.shows("Keys")
        assert re.search(present, terminal.stream)
        assert not re.search(absent, terminal.stream)


@pytest.mark.parametrize(
    ("env", "options", "glyphs"),
    [
        ({"NO_COLOR": "1"}, [], "░█"),
        ({}, ["--color", "none", "--ascii"], ".#"),
        ({"PYTHONIOENCODING": "latin-1", "NO_COLOR": "1"}, [], ".#"),
        ({"LANG": "C", "NO_COLOR": "1"}, [], ".#"),
    ],
)
def test_without_color_or_unicode_glyphs_tell_the_states(env, options, glyphs):
    with Terminal(*APP, "--paused", *options, env=env) as terminal:
        terminal.type("n")
        terminal.until(
            lambda: {glyph for line in terminal.screen().display[3:12] for glyph in line[1:25]} == set(glyphs)
        )
        for keys, shown in (("?", "Keys"), ("?p", "Load which"), ("\r\x10", "Search")):
            terminal.type(keys)
            terminal.shows(shown)
        assert terminal.until(lambda: terminal.screen().buffer[4][5].underscore)  # the chosen command
        assert not re.search(rb"\x1b\[([\d;]*;)?([34][0-8]|9[0-7]|10[0-7])(;[\d;]*)?m", terminal.stream)
        assert terminal.stream.isascii() == glyphs.isascii()


def test_it_follows_the_real_size_down_to_1x1_and_back():
    with Terminal(*APP, "--seed", 1, env={"COLUMNS": "70", "LINES": "20"}, size=(120, 36)) as terminal:
        terminal.until(lambda: "space" in terminal.screen().display[35])
        terminal.resize(40, 10)
        terminal.shows("needs 60x20")
        for size in ((1, 1), (200, 2), (3, 50), (100, 30)):
            terminal.resize(*size)
            terminal.wait(0.15)
        terminal.until(lambda: "space" in terminal.screen().display[29])
        terminal.runs_on()


def test_ctrl_z_restores_the_terminal_and_a_still_screen_comes_back():
    with Terminal(*APP, "--paused") as terminal:
        terminal.shows("Blue")
        terminal.type("\x1a")
        terminal.until(
            lambda: ") T " in Path(f"/proc/{terminal.process.pid}/stat").read_text() and terminal.is_restored()
        )
        terminal.screen().reset()
        terminal.process.send_signal(signal.SIGCONT)
        terminal.shows("Discrete actions")
        terminal.type("n")
        terminal.shows("Epoch 1 ")


def broken(module, method):
    script = f"import cla_tui.{module} as m, cla_tui.cli.main as c; m.{method} = lambda *a: 1 / 0; c.main()"
    return sys.executable, "-c", script


def test_an_error_in_the_worker_is_shown_and_a_crash_is_not_a_success():
    with Terminal(*broken("learning.problems.consensus", "Consensus._advance")) as terminal:
        terminal.shows("Internal error: ZeroDivisionError")
        terminal.type("q")
        assert terminal.exit_status() == 1
    with Terminal(*broken("tui.panels.board", "Board._line_changes")) as terminal:
        assert terminal.exit_status() == 1
        assert terminal.is_restored()
        assert b"ZeroDivisionError" in terminal.stream


def test_a_run_that_cannot_start_exits_with_2():
    with Terminal(*APP, "pathfinding", "--set", "start=0,0") as terminal:
        assert terminal.exit_status() == 2
        assert b"in a wall" in terminal.stream


def test_two_apps_on_a_cold_cache_and_then_a_damaged_one(tmp_path):
    env = {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    with Terminal(*APP, env=env) as one, Terminal(*APP, env=env) as other, Terminal(*APP, "sync", env=env) as quitter:
        quitter.shows("Compiling")
        quitter.type(" ")
        quitter.shows("paused")
        quitter.type("q")
        assert quitter.exit_status() == 0
        one.runs_on()
        other.runs_on()
    files = [path for path in (tmp_path / "cache").rglob("cla_tui.*") if "evolving" not in path.name]
    assert files
    for number, path in enumerate(files):
        data = path.read_bytes()
        path.write_bytes([b"", data[:-99], data[:500] + bytes(8) + data[508:]][number % 3])
    with Terminal(*APP, env=env) as terminal:
        terminal.runs_on()


def test_other_presets_are_compiled_meanwhile_and_nothing_outlives_the_app(tmp_path):
    def others():
        """The processes in the app's session that still run."""
        for path in Path("/proc").glob("[0-9]*/stat"):
            with suppress(OSError):
                state, _, _, session = path.read_text().rpartition(") ")[2].split()[:4]
                if int(session) == terminal.process.pid and state != "Z":
                    yield path.parent.name

    with Terminal(*APP, "--paused", env={"NUMBA_CACHE_DIR": str(tmp_path)}) as terminal:
        terminal.until(lambda: len(list(others())) == 2)
        (child,) = {*map(int, others())} - {terminal.process.pid}
        terminal.until(lambda: os.getpriority(os.PRIO_PROCESS, child) == 19)
        with suppress(PermissionError):
            os.setpriority(os.PRIO_PROCESS, child, 0)  # or other tests could starve it
        terminal.until(lambda: any(tmp_path.rglob("cla_tui.evolving.*")), 240)
        terminal.process.kill()
        assert terminal.until(lambda: not any(others()))


def test_it_needs_no_writable_folder():
    nowhere = "/dev/null/home"  # not even root can write there
    with Terminal(
        *APP, env={"HOME": nowhere, "XDG_STATE_HOME": nowhere, "XDG_CACHE_HOME": nowhere, "NUMBA_CACHE_DIR": ""}
    ) as terminal:
        terminal.runs_on()
        terminal.type("q")
        assert terminal.exit_status() == 0
        assert b"Autosave failed" in terminal.stream
    assert not [*(ROOT / "cla_tui").rglob("kernels-*"), *Path().rglob("kernels-*")]


@pytest.mark.skipif(not shutil.which("tmux"), reason="tmux is not installed")
def test_through_tmux(tmp_path):
    tmux = ["tmux", "-f", "/dev/null", "-L", f"cla-tui-test-{os.getpid()}"]
    try:
        with Terminal(*tmux, "new-session", shlex.join(APP)) as terminal:
            terminal.until(lambda: terminal.step() > 3 and "▀" in terminal.text())
            terminal.type(" ")
            terminal.shows("paused")
            terminal.type("q")
            assert terminal.exit_status() == 0
    finally:
        subprocess.run([*tmux, "kill-server"], capture_output=True)


@pytest.fixture
def ssh(tmp_path):
    """The start of a command that logs in to an OpenSSH server of our own, on loopback."""
    sshd = shutil.which("sshd", path=f"{os.environ['PATH']}:/usr/sbin")
    if not sshd or not shutil.which("ssh"):
        pytest.skip("OpenSSH's server and client are not installed")
    if os.geteuid() == 0 and not Path("/run/sshd").is_dir():
        pytest.skip("sshd needs the folder /run/sshd when root runs it")
    for name in ("host", "user"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", tmp_path / name], check=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (tmp_path / "known").write_text(f"[127.0.0.1]:{port} {(tmp_path / 'host.pub').read_text()}")
    (tmp_path / "config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {tmp_path}/host\nAuthorizedKeysFile {tmp_path}/user.pub\n"
        "PidFile none\nStrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
        f"UsePAM {'yes' if os.geteuid() == 0 else 'no'}\nSetEnv XDG_STATE_HOME={tmp_path}/state\n"
    )
    with subprocess.Popen([sshd, "-D", "-e", "-f", tmp_path / "config"], stderr=subprocess.PIPE) as server:
        assert b"listening" in server.stderr.readline()
        options = ["-o", f"UserKnownHostsFile={tmp_path}/known", "-o", "BatchMode=yes", "-o", "IdentitiesOnly=yes"]
        yield [
            "ssh",
            "-F",
            "/dev/null",
            *options,
            "-i",
            tmp_path / "user",
            "-p",
            str(port),
            f"{getpass.getuser()}@127.0.0.1",
        ]
        server.kill()


def test_through_openssh_a_dropped_link_loses_nothing(ssh):
    refused = subprocess.run([*ssh, shlex.join(APP)], capture_output=True, stdin=subprocess.DEVNULL)
    assert (refused.returncode, b"ssh -t" in refused.stderr) == (2, True)
    with Terminal(*ssh, "-t", shlex.join([*APP, "--paused"])) as terminal:
        terminal.shows("paused")
        terminal.type("nnn")
        terminal.shows("Epoch 3 ")
        terminal.process.kill()
        terminal.until(lambda: list(autosave.folder().glob("*.npz")))
    with Terminal(*ssh, "-t", shlex.join([*APP, "--resume"])) as terminal:
        terminal.shows("Epoch 3 +paused")
        terminal.type(" ")
        terminal.runs_on()
        terminal.type("q")
        assert terminal.exit_status() == 0


def test_a_replaced_run_survives_quitting_and_an_export_is_finished_first():
    with Terminal(*APP, "--paused", "--seed", 1) as terminal:
        terminal.shows("paused")
        three_steps, export_a_gif, reseed, quit_ = "nnn", f"eg{ENTER}{ENTER}", "R", "q"
        terminal.type(three_steps + export_a_gif + reseed + quit_)
        assert terminal.exit_status() == 0
    assert Path("consensus-seed1.gif").exists()
    with Terminal(*APP, "--resume") as terminal:
        terminal.shows("Epoch 0 ")
        terminal.type("u")
        terminal.shows("seed 1 +Epoch 3 ")
