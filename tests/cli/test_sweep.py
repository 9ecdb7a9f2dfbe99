"""Sweeps, and the files that let them go on."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cla_tui
from cla_tui.runs.sweeps.table import SweepTable
from cla_tui.runs.sweeps.varying import MAX_COMBINATIONS, read_values
from tests.samples import queens, read_rows, solve, write_graph
from tests.terminal import APP

SWEEP = "sweep density --vary cells=9,11 --vary mutation=0.01,0.1 --runs 5 --steps 20"
QUICK = "sweep consensus --set width=8 --set height=8 --steps 30 --jobs 1"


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


def test_a_file_name_in_a_sweep_is_not_a_formula():
    cla_tui.sweep("coloring", {"graph": [write_graph(2, [(1, 2)], "=1+1.col")]}, runs=1, jobs=1, output="a.csv")
    assert read_rows("a.csv")[0]["graph"] == "'=1+1.col"


def test_a_sweep_says_how_many_runs_a_mean_covers(cli):
    rows = cla_tui.sweep("pathfinding", runs=6, steps=600, seed=1, jobs=1)
    solved = sum(row["solved"] for row in rows)
    assert 0 < solved < 6
    assert f" in {solved} " in cli("sweep pathfinding --runs 6 --steps 600 --seed 1 --jobs 1").out


def test_a_killed_sweep_goes_on_with_its_seed_and_leaves_no_worker_behind(cli):
    command = "sweep consensus --vary threshold=4,5 --runs 12 --steps 50 --output"
    script = f"""
import os
from cla_tui.cli.main import execute
from cla_tui.runs.sweeps.table import SweepTable
add = SweepTable._add
SweepTable._add = lambda table, some: os.kill(os.getpid(), 9) if len(table) > 2 else add(table, some)
execute("{command} a.csv --jobs 2".split())
"""
    killed = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120, check=False)
    assert killed.returncode == -9  # and its pipes have closed, which its workers held too
    Path("a.csv").write_bytes(Path("a.csv").read_bytes()[:-9])
    assert 2 < len(read_rows("a.csv")) < 24
    assert cli(f"{command} a.csv --jobs 1").status == 0
    cli(f"{command} b.csv --jobs 1 --seed {read_rows('a.csv')[0]['seed']}")
    for other in ("--set alpha=0.2", "--seed 1000001"):
        assert "not from a sweep with these settings" in cli(f"{command} a.csv {other}").err
    assert Path("a.csv").read_text() == Path("b.csv").read_text()


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("0.1:0.5:0.1", "0.1 0.2 0.3 0.4 0.5"),
        ("0, 9:11,1e2", "0 9 10 11 1e2"),
        ("1:0:-0.4", "1.0 0.6 0.2"),
        ("1,1; 3,5;", "1,1 3,5"),
        ("hex:1234,a:b", "hex:1234 a:b"),
    ],
)
def test_values_and_ranges(text, values):
    assert read_values(text) == values.split()


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*"01-:::,;e² ", ".5", "9e99", "1e-99", "nan", "9" * 40]), max_size=7))
def test_fuzzed_values_are_read_or_get_an_input_error(pieces):
    try:
        values = read_values("".join(pieces))
    except cla_tui.InputError as error:
        assert "range" in str(error)
    else:
        assert all(values) and len(values) <= MAX_COMBINATIONS


def test_many_ranges_are_refused_before_they_are_all_spelled_out():
    with pytest.raises(cla_tui.InputError, match="limit"):
        read_values("1:9999," * 10_000)


def test_keys_move_together(cli):
    cli(f"{QUICK} --vary alpha,beta=0.05,0.1 --vary threshold=4:5 --runs 1 --output a.csv")
    found = [(row["alpha"], row["beta"], row["threshold"]) for row in read_rows("a.csv")]
    assert found == [(rate, rate, threshold) for rate in ("0.05", "0.1") for threshold in "45"]


def test_a_key_needs_to_matter_to_only_one_combination(cli):
    assert "depth=5" in cli(f"{QUICK} --vary scheme=linear,tsetlin --set depth=5 --runs 1").out
    assert "no effect" in cli(f"{QUICK} --vary alpha=0.1,0.2 --set depth=5 --runs 1").err


def test_a_stopped_sweep_is_an_even_sample(cli, monkeypatch):
    add = SweepTable._add

    def stop_midway(table, some):
        for outcome in some:
            add(table, [outcome])
            if len(table) == 7:
                raise KeyboardInterrupt

    monkeypatch.setattr(SweepTable, "_add", stop_midway)
    assert cli(f"{QUICK} --vary beta=0,0.1,0.2 --seed 1 --output a.csv").status == 130
    assert "".join(row["seed"] for row in read_rows("a.csv")) == "123" + "12" + "12"


def test_more_runs_extend_a_file_and_fewer_are_refused(cli):
    for runs, name in ((2, "a"), (4, "a"), (4, "b")):
        cli(f"{QUICK} --vary beta=0,0.1 --seed 1 --runs {runs} --output {name}.csv")
    assert "already goes up to 4" in cli(f"{QUICK} --vary beta=0,0.1 --runs 3 --output a.csv").err
    assert Path("a.csv").read_text() == Path("b.csv").read_text()


def test_curves_are_the_runs_own_histories_even_after_resuming(cli):
    command = "sweep checkerboard --set width=4 --set height=4 --vary beta=0.05,0.1 --seed 1 --jobs 1 --output a.csv"
    cli(f"{command} --runs 2")
    cli(f"{command} --runs 5 --curves c.csv")
    rows = [row for row in read_rows("c.csv") if row["beta"] == "0.1"]
    steps = np.array([int(row["step"]) for row in rows])
    histories = [solve("checkerboard", width=4, height=4, seed=seed).history["conflicts"] for seed in range(1, 6)]
    values = np.array([history.take(steps - 1, mode="clip") for history in histories])
    assert len(steps) > 10 and rows[-1]["conflicts_p90"] == "0" and len(read_rows("a.csv")) == 10
    for name, expected in {"mean": values.mean(axis=0), "p10": np.percentile(values, 10, axis=0)}.items():
        assert [float(row[f"conflicts_{name}"]) for row in rows] == pytest.approx(expected)


def test_the_chart_tells_close_means_apart(cli):
    out = cli("sweep consensus --vary beta=0,0.01,0.1 --runs 4 --seed 1 --jobs 1").out
    places = [re.search("[●o]", line).start() for line in out.split("by beta:\n")[1].splitlines()[:3]]
    assert places[0] + 20 < places[1] <= places[2]


def test_a_script_needs_no_main_guard_where_processes_are_spawned():
    Path("script.py").write_text("""
import cla_tui, cla_tui.runs.sweeps.workers as workers
workers.START_METHOD = "spawn"
def judge(actions, neighbors, wanted=0):
    return actions == wanted
print([cla_tui.sweep(judge, {"wanted": [0, 1]}, runs=1, steps=3, seed=1, jobs=jobs) for jobs in (2, 1)])
""")
    spawned, here = ast.literal_eval(subprocess.check_output([sys.executable, "script.py"], text=True))
    assert spawned == here and len(here) == 2


def test_python_writes_the_same_files(cli):
    cli(f"{QUICK} --vary beta=0,0.1 --seed 1 --runs 2 --output a.csv --curves c.csv")
    settings = {"width": 8, "height": 8, "steps": 30, "seed": 1, "runs": 2, "jobs": 1}
    cla_tui.sweep("consensus", {"beta": np.array([0, 0.1])}, output="b.csv", curves="d.csv", **settings)
    assert (read_rows("b.csv"), read_rows("d.csv")) == (read_rows("a.csv"), read_rows("c.csv"))


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [("1 / 0", "In the run with seed 1: j.py, line 3: ZeroDivisionError"), ("os._exit(1)", "A worker was killed")],
)
def test_a_run_that_fails_in_a_worker_gets_a_sentence(cli, fault, complaint):
    Path("j.py").write_text(
        f"import os\ndef judge(actions, neighbors, bad=False):\n    return {fault} if bad else actions"
    )
    result = cli("sweep j.py --vary bad=false,true --seed 1 --runs 1 --steps 1 --jobs 2")
    assert (result.status, complaint in result.err) == (2, True)


def test_methods_with_different_metrics_can_be_compared(cli):
    command = (
        f"sweep {write_graph(25, queens(5))} --vary scheme=linear,pursuit --seed 1 --jobs 1 --steps 50 --output a.csv"
    )
    cli(f"{command} --runs 1")
    assert cli(f"{command} --runs 2 --curves c.csv --plot a.svg").status == 0
    rows, curves = read_rows("a.csv"), read_rows("c.csv")
    assert [bool(row["colors"]) for row in rows] == [False, False, True, True]
    assert {row["scheme"] for row in curves if row["colors_left_mean"]} == {"pursuit"}
    assert all(row["conflicts_mean"] for row in curves)


def test_rows_go_once_to_a_redirected_stdout():
    with Path("a.txt").open("a") as file:
        print("earlier", file=file, flush=True)
        subprocess.run([*APP, *f"{QUICK} --runs 3 --output /dev/stdout".split()], stdout=file, check=True)
    assert Path("a.txt").read_text().count("/2-") == 3
