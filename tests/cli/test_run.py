"""What `run` and `presets` print and write."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cla_tui
from cla_tui.core.model import Model
from cla_tui.core.parallel import job_count
from cla_tui.runs.reproducing import as_command, as_preset
from tests.conftest import EXAMPLES
from tests.samples import PRESETS, queens, read_rows, write_graph, write_map
from tests.terminal import APP, Terminal


def test_a_rings_summary_counts_its_rules(cli):
    assert "232 in 20, 184 in 9" in cli("run density --set rules=232*20,184*9 --steps 0").out


def test_a_drawn_seed_reproduces_the_run(cli):
    first = cli("run consensus --json").json()
    assert cli(f"run consensus --json --seed {first['seed']}").json() == first


@pytest.mark.parametrize("preset", PRESETS)
def test_a_printed_preset_loads_like_the_original(cli, preset):
    assert preset in cli("presets").out
    Path("mine.toml").write_text(cli(f"presets {preset}").out)
    assert cla_tui.load("mine.toml", seed=1).params == cla_tui.load(preset, seed=1).params


@pytest.mark.parametrize(
    ("source", "params"),
    [
        ("density-49", {"ticks": 29}),
        ("gkl", {}),
        ("checkerboard", {"beta": 0.2}),
        ("coloring", {"graph": "graph.col"}),
        (EXAMPLES / "stripes.py", {}),
    ],
)
def test_the_exported_command_and_preset_reproduce_a_run(cli, source, params):
    write_graph(25, queens(5))
    run = cla_tui.load(source, **params)
    run.step(7)
    Path("mine.toml").write_text(as_preset(run.timeline.recipe, 7))
    assert cli(*shlex.split(as_command(run.timeline.recipe, 7))[1:], "--json").json()["metrics"] == run.metrics
    assert (
        cli("run", "mine.toml", "--steps", 7, "--set", f"problem={run.params['problem']}", "--json").json()["metrics"]
        == run.metrics
    )


def test_a_long_recording_has_200_frames_and_the_grid_is_an_image(cli):
    cli("run consensus --seed 1 --steps 999 --record a.gif --output a.png --plot a.pdf")
    run = cla_tui.load(seed=1)
    run.step(999)
    assert Image.open("a.gif").n_frames == 200
    assert ((np.asarray(Image.open("a.png").convert("RGB"))[..., 0] > 128) == run.answer).all()
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize("command", ["run denoise --output", "sweep denoise --plot"])
def test_an_input_file_is_never_an_output(cli, command):
    Image.new("L", (9, 9)).save("in.png")
    assert "already reads" in cli(f"{command} in.png --set image=in.png").err


def test_a_path_with_a_tilde_is_guarded_like_any_other(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("mine.csv").write_text("precious")
    Image.new("L", (9, 9)).save("in.png")
    assert "not from a sweep" in cli("sweep consensus --runs 3 --jobs 1 --output=~/mine.csv").err
    assert "already reads" in cli("run denoise --set image=in.png --output=~/in.png").err
    assert cli("sweep consensus --runs 3 --jobs 1 --output=~/new.csv").status == 0
    assert (Path("mine.csv").read_text(), len(read_rows("new.csv"))) == ("precious", 3)


def test_on_a_terminal_there_are_colors_charts_and_progress():
    for words, expected in [
        (["trace", "--rules", "30", "--start", "0001000"], b"48;5;"),
        (["evaluate", "density", "--rules", "232*11", "--exact"], "█".encode()),
        (["run", "consensus", "--steps", "10000000000"], b"Epochs"),
    ]:
        with Terminal(*APP, *words) as terminal:
            assert terminal.until(lambda: expected in terminal.stream)  # noqa: B023


@pytest.mark.parametrize("source", ["coloring --set actions=3", "pathfinding --set map=terrain.map"])
def test_a_hopeless_run_stops_at_once_unless_steps_are_asked_for(cli, source):
    write_map([".@.", ".@."])
    result = cli(f"run {source} --json")
    assert (result.status, result.json()["steps"], result.json()["solved"]) == (1, 0, False)
    assert "cannot be solved" in result.err
    assert cli(f"run {source} --steps 7 --json").json()["steps"] == 7
    assert cli(f"run {source} --set steps=7 --json").json()["steps"] == 7
    assert "took no steps" in cli(f"sweep {source} --runs 2 --jobs 1 --output a.csv").out
    cli(f"sweep {source} --runs 2 --jobs 1 --steps 7 --output b.csv")
    assert [row["step"] for name in ("a.csv", "b.csv") for row in read_rows(name)] == ["0", "0", "7", "7"]


def test_seconds_stop_a_run_and_steps_repeat_it(cli):
    first = cli("run consensus --steps 100000000000 --seconds 0.01 --json")
    repeat = re.search("--seed .* --steps \\d+", first.err)[0]
    assert cli(f"run consensus {repeat} --json").json() == first.json()
    assert cli("run consensus --seconds 999 --json").json()["steps"] == 500


def test_the_commands_need_nothing_that_windows_lacks():
    write_graph(2, [(1, 2)])
    script = """
import os, signal, sys
import numba, scipy.special, matplotlib.figure, plotext, platformdirs, multiprocessing.synchronize
lacking = {os: "fork getuid nice sched_getaffinity setpriority", signal: "SIGHUP SIGWINCH SIGTSTP SIGPIPE"}
for module, names in lacking.items():
    for name in names.split():
        delattr(module, name)
sys.modules.update(dict.fromkeys(["termios", "tty", "fcntl", "resource"]))
from cla_tui.cli.main import execute
commands = [
    "presets",
    "run consensus --save a.npz --plot a.png",
    "run graph.col --steps 9 --set actions=9",
    "sweep consensus --vary beta=0,1 --runs 2 --jobs 1",
    "trace --rules 30 --start 010",
    "evaluate density --rules 232 --test-cases 9",
    "search sync --set cells=7 --rounds 1",
]
sys.exit(max(execute(command.split()) for command in commands))
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_jobs_reach_the_model_and_a_sweeps_runs_take_one_each(cli, monkeypatch):
    seen, advance = [], Model.advance
    monkeypatch.setattr(Model, "advance", lambda model, count: seen.append(model.jobs) or advance(model, count))
    for command in ("run consensus --jobs 3", "run consensus", "sweep consensus --runs 1"):
        cli(f"{command} --steps 1")
    run = cla_tui.load(jobs=5, width=1024, height=1024)  # too large for a checkpoint, so rewinding makes a new model
    for step in (1, 0, 1):
        run.go_to(step)
    assert seen == [3, job_count(None), 1, 5, 5]
