"""What the headless commands print and write."""

import csv
import json
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cla_tui
from cla_tui.runs.reproducing import as_command, as_preset
from tests.conftest import EXAMPLES
from tests.samples import PRESETS, queens, write_graph
from tests.terminal import APP, Terminal

SWEEP = "sweep density --vary cells=9,11 --vary mutation=0.01,0.1 --runs 5 --steps 20"


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def test_a_rings_result_can_be_evaluated_again(cli):
    result = cli("run density --set cells=49 --seed 1 --json --output rules.txt --save a.npz").json()
    run = cla_tui.load("density", seed=1, cells=49)
    run.step(500)
    assert (result["steps"], result["params"]["ticks"], result["rules"]) == (500, 49, str(run.rules))
    assert result["kept_generation"] == 500 - run.history["fitness"][::-1].argmax()
    for words in (["density", "--rules", result["rules"]], ["density", "--rules", "rules.txt"], ["a.npz"]):
        again = cli("evaluate", *words, "--seed", 1, "--json").json()
        assert {key: again[key] for key in result["test"]} == result["test"]
        assert again["solved_interval"][0] < again["solved"] < again["solved_interval"][1]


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


@pytest.mark.parametrize("preset", ["consensus", "sync", "denoise", "pathfinding", "coloring", "gkl"])
def test_figures_and_recordings(cli, preset):
    cli(f"run {preset} --seed 77 --steps 12 --plot a.svg --record a.gif")
    assert "seed=77" in Path("a.svg").read_text()
    assert Image.open("a.gif").n_frames == 13


def test_a_long_recording_has_200_frames_and_the_grid_is_an_image(cli):
    cli("run consensus --seed 1 --steps 999 --record a.gif --output a.png --plot a.pdf")
    run = cla_tui.load(seed=1)
    run.step(999)
    assert Image.open("a.gif").n_frames == 200
    assert ((np.asarray(Image.open("a.png").convert("RGB"))[..., 0] > 128) == run.answer).all()
    assert Path("a.pdf").read_bytes().startswith(b"%PDF")


def test_the_failing_start_of_an_exact_evaluation_fails_in_trace(cli):
    command = cli("evaluate density --rules 232*11 --exact").out.splitlines()[-1]
    assert "failed" in cli(*shlex.split(command)[1:]).out


def test_trace_draws_cases_with_their_verdicts(cli):
    out = cli("trace sync --rules sync-29-1 --test-cases 4 --seed 1 --plot a.png").out
    assert (out.count("solved"), sum(len(line) == 29 for line in out.splitlines())) == (4, 4 * 30)
    assert Image.open("a.png").width > 500


def test_on_a_terminal_there_are_colors_charts_and_progress():
    for words, expected in [
        (["trace", "--rules", "30", "--start", "0001000"], b"48;5;"),
        (["evaluate", "density", "--rules", "232*11", "--exact"], "█".encode()),
        (["run", "consensus", "--steps", "10000000000"], b"Epochs"),
    ]:
        with Terminal(*APP, *words) as terminal:
            assert terminal.until(lambda: expected in terminal.stream)  # noqa: B023


def test_ctrl_c_keeps_the_work_so_far():
    with Terminal(*APP, "run", "consensus", "--steps", 10**11, "--save", "a.npz", "--json") as terminal:
        terminal.shows("Epochs.*[1-9]")
        terminal.type("\x03")
        assert terminal.exit_status() == 130
        steps = json.loads(terminal.stream[terminal.stream.rindex(b'{"problem": "consensus", "seed"') :])["steps"]
    assert cla_tui.load("a.npz").steps == steps > 0


def test_each_row_of_a_sweep_is_what_run_gives(cli):
    result = cli(f"{SWEEP} --seed 3 --jobs 1 --output a.csv --plot a.svg")
    rows = read_rows("a.csv")
    assert [row["seed"] for row in rows] == list("34567") * 4
    assert "95% intervals" in result.out
    for row in rows[::7]:
        run = cli(
            "run density --set cells={cells} --set mutation={mutation} --seed {seed} --steps 20 --json".format(**row)
        ).json()
        assert (run["rules"], run["test"]["precision"], run["metrics"]["fitness"]) == (
            row["rules"],
            float(row["precision"]),
            float(row["fitness"]),
        )


def test_a_killed_sweep_goes_on_with_its_seed_and_other_settings_are_refused(cli):
    command = "sweep consensus --vary threshold=4,5 --runs 12 --steps 60000 --output"
    with subprocess.Popen([*APP, *command.split(), "a.csv", "--jobs", "2"]) as process:
        while process.poll() is None and not (Path("a.csv").exists() and len(read_rows("a.csv")) > 2):
            time.sleep(0.005)
        process.send_signal(signal.SIGKILL)
    Path("a.csv").write_bytes(Path("a.csv").read_bytes()[:-9])
    assert len(read_rows("a.csv")) < 24
    assert cli(f"{command} a.csv --jobs 1").status == 0
    cli(f"{command} b.csv --jobs 1 --seed {read_rows('a.csv')[0]['seed']}")
    whole = Path("b.csv").read_text()
    for other in ("--set alpha=0.2", "--seed 1000001"):
        assert "not from a sweep with these settings" in cli(f"{command} a.csv {other}").err
    assert Path("a.csv").read_text() == whole


def test_a_file_name_in_a_sweep_is_not_a_formula():
    cla_tui.sweep("coloring", {"graph": [write_graph(2, [(1, 2)], "=1+1.col")]}, runs=1, jobs=1, output="a.csv")
    assert read_rows("a.csv")[0]["graph"] == "'=1+1.col"


def test_a_dask_cluster_gives_the_same_rows_though_a_worker_is_killed(tmp_path):
    distributed = pytest.importorskip("distributed")
    write_graph(36, queens(6))
    (elsewhere := tmp_path / "elsewhere").mkdir()  # the workers cannot see the graph
    words = "sweep coloring --set graph=graph.col --vary actions=6,7 --runs 20 --steps 100000 --seed 1"
    command = [*APP, *words.split()]
    subprocess.run([*command, "--output", "local.csv"], check=True)
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address=None, processes=False, protocol="tcp"
    ) as cluster:
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address, "--nthreads", "1"]
        options = ["--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]
        workers = [subprocess.Popen([*worker, *options], cwd=elsewhere) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            with subprocess.Popen(
                [*command, "--output", "dask.csv", "--scheduler", cluster.scheduler_address]
            ) as sweep:
                while sweep.poll() is None and not Path("dask.csv").exists():
                    time.sleep(0.005)
                workers[0].kill()
                assert len(read_rows("dask.csv")) < 40
        finally:
            for process in workers:
                process.kill()
                process.wait()
    assert Path("dask.csv").read_text() == Path("local.csv").read_text()


def test_written_rules_carry_their_radius(cli):
    first = cli("run density --set rules=hex:ff000000 --steps 0 --seed 1 --output rules.txt --json").json()
    assert cli("evaluate density --rules rules.txt --seed 1 --json").json()["precision"] == first["test"]["precision"]


@pytest.mark.parametrize("command", ["run denoise --output", "sweep denoise --plot"])
def test_an_input_file_is_never_an_output(cli, command):
    Image.new("L", (9, 9)).save("in.png")
    assert "already reads" in cli(f"{command} in.png --set image=in.png").err


def test_a_mistake_in_mid_run_keeps_the_steps_before_it(cli):
    Path("j.py").write_text("calls = iter([0] * 5)\ndef judge(a, n):\n    print('hi')\n    return a == next(calls)")
    result = cli("run j.py --seed 3 --save a.npz --history a.csv")
    assert (result.status, result.out, len(read_rows("a.csv"))) == (2, "", 5)
    assert "after 5 steps with seed 3" in result.err


def test_ctrl_c_during_a_long_test_still_reports_the_rules():
    with Terminal(*APP, "run", "density", "--test-cases", 10**11) as terminal:
        terminal.shows("Testing")
        terminal.type("\x03")
        assert terminal.exit_status() == 130
        assert "cells by rule" in terminal.text()


def test_a_sweep_says_how_many_runs_a_mean_covers(cli):
    rows = cla_tui.sweep("pathfinding", runs=6, steps=600, seed=1, jobs=1)
    solved = sum(row["solved"] for row in rows)
    assert 0 < solved < 6
    assert f" in {solved} " in cli("sweep pathfinding --runs 6 --steps 600 --seed 1 --jobs 1").out


def test_a_path_with_a_tilde_is_guarded_like_any_other(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("mine.csv").write_text("precious")
    Image.new("L", (9, 9)).save("in.png")
    assert "not from a sweep" in cli("sweep consensus --runs 3 --jobs 1 --output=~/mine.csv").err
    assert "already reads" in cli("run denoise --set image=in.png --output=~/in.png").err
    assert cli("sweep consensus --runs 3 --jobs 1 --output=~/new.csv").status == 0
    assert (Path("mine.csv").read_text(), len(read_rows("new.csv"))) == ("precious", 3)
