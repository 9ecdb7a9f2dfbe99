"""What earlier versions wrote opens whole, and goes on as it would have."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import cla_tui
from cla_tui.core.parameters import Whole, parameter
from cla_tui.learning.problems.consensus import Consensus
from cla_tui.learning.schemes import SCHEMES
from cla_tui.registry import PROBLEMS
from cla_tui.runs.run import Run
from cla_tui.runs.settings import Setting
from cla_tui.runs.sources import new_recipe
from cla_tui.runs.storage import migrations
from cla_tui.runs.storage.saved import SavedRun, read_saved
from cla_tui.runs.sweeps.plan import plan
from cla_tui.runs.sweeps.stamps import stamp
from tests.conftest import ROOT
from tests.fixtures import make
from tests.samples import PRESETS, edited, read_rows, state

FIXTURES = ROOT / "tests" / "fixtures"
SWEEPS = {
    "grid": "consensus --vary alpha=0.1,0.3 --set width=12 --set height=12 --runs 3 --steps 20",
    "ring": "density --vary cells=9,11 --runs 3 --steps 10",
    "graph": "coloring --set graph=queens.col --vary actions=3,5 --runs 3 --steps 300",
    "gkl": "gkl --vary cells=21,31 --runs 2",
    "denoise": "denoise --runs 3 --steps 10",
    "maze": "pathfinding --runs 3 --steps 100",
}


def own_code(path):
    """A user's file, if the run needs one."""
    with np.load(path) as arrays:
        if "file_problem" not in arrays:
            return {}
        Path("mine.py").write_bytes(arrays["file_problem"].tobytes())
    return {"problem": "mine.py"}


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("*.npz")), ids=lambda path: path.stem)
def test_files_of_every_format_version_open_and_replay_to_their_stored_state(path):
    """This pins the random streams and the arithmetic, which are part of the format."""
    named = own_code(path)
    stored = cla_tui.load(path, **named)
    replayed = Run(SavedRun(stored.timeline.recipe, stored.steps))
    saved = read_saved(str(path), Setting("problem", "mine.py", "") if named else None)
    arrays, now = saved.checkpoints[-1].state, replayed.model.state()
    assert {name: array.tobytes() for name, array in arrays.items()} == {name: now[name].tobytes() for name in arrays}
    assert stored.steps > 0
    assert state(replayed) == state(stored)
    np.testing.assert_equal(replayed.history, stored.history)


def test_the_current_version_has_a_fixture_for_each_presets_model_and_for_each_scheme():
    paths = FIXTURES.glob(f"version-{migrations.current_version()}-*.npz")
    recipes = [cla_tui.load(path, **own_code(path)).timeline.recipe for path in paths]
    assert {recipe.model for recipe in recipes} >= {new_recipe(preset).model for preset in PRESETS}
    assert {recipe.params.problem for recipe in recipes} >= set(PROBLEMS)
    assert {recipe.values().get("scheme") for recipe in recipes} >= set(SCHEMES)


def test_a_sweep_of_version_2_goes_on():
    whole = (FIXTURES / "version-2-sweep.csv").read_text()
    Path("a.csv").write_text("".join(whole.splitlines(keepends=True)[:2]))
    cla_tui.sweep("consensus", output="a.csv", **make.SWEEP)
    assert Path("a.csv").read_text() == whole


@pytest.mark.parametrize(
    ("name", "steps", "metrics"),
    [
        ("own-judge.npz", 10, {"rewarded": 0.35, "majority": 0.5875}),
        ("own-task.npz", 10, {"fitness": 0.56, "best": 0.61}),
        ("preset.toml", 40, {"conflicts": 317, "rewarded": 0.4357638888888889}),
    ],
)
def test_runs_and_presets_of_version_1_reach_what_that_version_reached(name, steps, metrics):
    path = FIXTURES / f"version-1-{name}"
    run = cla_tui.load(path, **own_code(path) if path.suffix == ".npz" else {"seed": 5})
    run.step(steps)
    assert run.metrics == metrics


@pytest.mark.parametrize("name", SWEEPS)
def test_an_interrupted_sweep_of_version_1_ends_as_that_version_ended_it(cli, name):
    whole = (FIXTURES / f"version-1-sweep-{name}.csv").read_text()
    shutil.copy(FIXTURES / "queens.col", ".")
    Path("a.csv").write_text("".join(whole.splitlines(keepends=True)[:4])[:-5])
    assert "from an earlier cla-tui" in cli(f"sweep {SWEEPS[name]} --jobs 1 --output a.csv").out
    assert Path("a.csv").read_text() == whole


def test_a_sweep_of_version_1_can_be_extended_but_takes_no_other_rows(cli):
    shutil.copy(FIXTURES / "version-1-sweep-grid.csv", "a.csv")
    command = f"sweep {SWEEPS['grid'].replace('--runs 3', '--runs 5')} --jobs 1 --output a.csv"
    assert "not from a sweep with these settings" in cli(f"{command} --set activity=0.5").err
    assert (cli(command).status, cli(command).status, len(read_rows("a.csv"))) == (0, 0, 10)


def test_every_preset_of_version_1_still_gives_its_stamp():
    stamps = json.loads((FIXTURES / "version-1-stamps.json").read_text())
    assert {name: stamp(plan(name, [], {}, None, is_version_1=True)).split("/")[1] for name in stamps} == stamps


@pytest.mark.parametrize("converts", [False, True])
def test_a_new_state_array_and_a_new_parameter_leave_older_files_whole(monkeypatch, converts):
    run = edited("consensus")
    run.save("a.npz")
    run.step(5)
    rows = cla_tui.sweep("consensus", runs=1, steps=3, jobs=1, output="a.csv")

    @dataclass(frozen=True)
    class NewParameters(Consensus.parameters):
        patience: int = parameter(3, Whole(0, 9), "A new one.")

    usual, extra = Consensus.state, {"extra": np.zeros(2)}
    monkeypatch.setattr(Consensus, "parameters", NewParameters)
    monkeypatch.setattr(Consensus, "state", lambda model: usual(model) | extra)
    with pytest.raises(cla_tui.InputError, match="damaged"):
        cla_tui.load("a.npz")
    migration = migrations.Migration(state=lambda state, recipe: state | extra) if converts else migrations.Migration()
    monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, migration])
    opened = cla_tui.load("a.npz")
    assert read_saved("a.npz").checkpoints[-1].fits(opened.model) == converts
    opened.step(5)
    assert (state(opened)[2], opened.params["patience"]) == (state(run)[2], 3)
    assert cla_tui.sweep("consensus", runs=2, steps=3, jobs=1, output="a.csv")[:1] == rows
