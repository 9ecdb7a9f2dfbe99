"""Rewinding, saving and resuming."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cla_tui
from cla_tui.runs.checkpoints import Checkpoint, Checkpoints
from cla_tui.runs.history import OLDER, RECENT
from cla_tui.runs.run import Run
from cla_tui.runs.storage import autosave
from cla_tui.runs.storage.saved import SavedRun, read_saved
from tests.conftest import ROOT
from tests.samples import PRESETS, queens, state, write_graph

FIXTURES = sorted((ROOT / "tests" / "fixtures").glob("*.npz"))


def edited(preset):
    """A run with a change at step 5 and paint at step 9."""
    run = cla_tui.load(preset, seed=1)
    run.step(5)
    run.set(**{"mutation" if hasattr(run.model.params, "mutation") else "beta": 0.3})
    run.step(4)
    run.paint(3, 3, 30 if hasattr(run.model.params, "mutation") else run.model.brushes()[0])
    return run


@pytest.mark.parametrize("preset", PRESETS)
def test_saving_in_the_middle_changes_nothing(cli, preset):
    whole = edited(preset)
    whole.save("a.npz")
    whole.step(20)
    assert cli("run a.npz --steps 10 --save a.npz").status in (0, 1)
    resumed = cla_tui.load("a.npz")
    for _ in range(10):
        resumed.step()
    assert state(resumed) == state(whole)
    np.testing.assert_equal(resumed.history, whole.history)


@pytest.mark.parametrize("preset", PRESETS)
def test_rewinding_goes_through_changes_and_edits(preset):
    run = edited(preset)
    at_edit = state(run)
    run.step(30)
    at_end = state(run)
    run.save("a.npz")
    for again in (run, cla_tui.load("a.npz")):
        again.go_to(0)
        assert state(again) == state(cla_tui.load(preset, seed=1))
        again.go_to(9)
        assert state(again) == at_edit
        again.go_to(39)
        assert state(again) == at_end


def test_a_new_edit_branches():
    run, direct = edited("consensus"), cla_tui.load(seed=1)
    run.step(5000)
    run.go_to(3)
    direct.step(3)
    for each in (run, direct):
        each.paint(0, 0, "orange", 5)
        each.step(6000)
    assert state(run) == state(direct)
    np.testing.assert_equal(run.history, direct.history)


@settings(max_examples=15)
@given(st.lists(st.integers(0, 6000), min_size=1, max_size=6))
def test_any_route_through_time_reaches_the_same_state(stops):
    run, direct = edited("density"), edited("density")
    for stop in stops:
        run.go_to(stop)
    direct.go_to(stops[-1])
    assert state(run) == state(direct)


def test_a_saved_history_is_thinned_and_comes_back_whole(cli):
    cli("run consensus --set height=3 --set threshold=6 --steps 90000 --save a.npz --history a.csv")
    steps = np.load("a.npz")["history_steps"]
    assert len(steps) <= RECENT + OLDER
    assert steps[-RECENT:].tolist() == list(range(80_001, 90_001))
    cli("run a.npz --steps 0 --history b.csv")
    table = np.genfromtxt("a.csv", delimiter=",", names=True)
    assert Path("a.csv").read_text() == Path("b.csv").read_text()
    assert table["step"].tolist() == list(range(1, 90_001))
    assert (table["rewarded"] == cla_tui.load("a.npz").history["rewarded"]).all()


def test_checkpoints_stay_few_and_are_densest_near_the_present():
    checkpoints = Checkpoints(50)
    for step in range(5000):
        checkpoints.add(Checkpoint(step, 0, {}), step)
    steps = [checkpoint.step for checkpoint in checkpoints.kept]
    assert (len(steps), steps[0], steps[-3:]) == (50, 0, [4997, 4998, 4999])


def test_a_saved_run_carries_its_input_files():
    run = cla_tui.load("coloring", graph=write_graph(25, queens(5)), actions=5, seed=1)
    run.save("a.npz")
    Path("graph.col").unlink()
    resumed = cla_tui.load("a.npz")
    resumed.step(10**6)
    assert resumed.solved


def test_a_saved_run_takes_only_changes_that_need_no_restart(cli):
    cli("run consensus --seed 1 --steps 5 --save a.npz")
    assert "width cannot change" in cli("run a.npz --set width=9").err
    assert "seed cannot change" in cli("run a.npz --seed 2").err
    direct = cla_tui.load(seed=1)
    direct.step(5)
    direct.set(alpha=0.5)
    direct.step(495)
    assert cli("run a.npz --set alpha=0.5 --json").json()["metrics"] == direct.metrics


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.stem)
def test_files_of_every_format_version_open_and_replay_to_their_stored_state(path):
    """This pins the random streams and the arithmetic, which are part of the format."""
    stored = cla_tui.load(path)
    replayed = Run(SavedRun(stored.timeline.recipe, stored.steps))
    arrays, now = read_saved(str(path)).checkpoints[-1].state, replayed.model.state()
    assert {name: array.tobytes() for name, array in arrays.items()} == {name: now[name].tobytes() for name in arrays}
    assert stored.steps > 0
    assert state(replayed) == state(stored)
    np.testing.assert_equal(replayed.history, stored.history)


def rewrite(path, change):
    arrays = dict(np.load(path))
    header = json.loads(arrays["header"].tobytes())
    change(header, arrays)
    np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda header, arrays: header.update(version=99), "newer cla-tui"),
        (lambda header, arrays: header.update(format="other"), "not a run saved"),
        (lambda header, arrays: header["params"].update(width=9), "damaged"),
        (lambda header, arrays: arrays.pop("state_0_beliefs"), "damaged"),
        (lambda header, arrays: arrays.update(history_steps=np.array([print])), "damaged"),
        (lambda header, arrays: header["params"].update(problem="denoise", image="/etc/passwd"), "damaged"),
    ],
)
def test_a_damaged_foreign_or_newer_file_gets_a_clear_error(cli, change, complaint):
    edited("consensus").save("a.npz")
    rewrite("a.npz", change)
    assert complaint in cli("run a.npz").err


@pytest.mark.parametrize("preset", ["consensus", "pathfinding", "coloring", "denoise", "sync"])
def test_a_fuzzed_saved_run_opens_or_gets_an_input_error(preset):
    edited(preset).save("good.npz")
    good, rng, refused = Path("good.npz").read_bytes(), np.random.default_rng(0), 0
    odd = [None, -1, 1.5, "x", [], {}, 10**30, True]

    def scramble(header, arrays):
        if rng.random() < 0.4:
            name = rng.choice([name for name in arrays if name.startswith("state")])
            arrays[name] = np.frombuffer(rng.bytes(arrays[name].nbytes), arrays[name].dtype).reshape(arrays[name].shape)
        else:
            table = [header, header["params"], *header["log"], *header["checkpoints"]][rng.integers(5)]
            table[rng.choice(list(table))] = odd[rng.integers(len(odd))]

    for attempt in range(120):
        at = rng.integers(len(good))
        Path("a.npz").write_bytes([good, good, good[:at], good[:at] + rng.bytes(1) + good[at + 1 :]][attempt % 4])
        if attempt % 4 < 2:
            rewrite("a.npz", scramble)
        try:
            with np.errstate(all="ignore"):
                run = cla_tui.load("a.npz")
                run.step(3)
                run.go_to(2)
        except cla_tui.InputError:
            refused += 1
    assert 50 < refused < 120


def test_a_kill_during_a_save_leaves_the_earlier_file_whole():
    script = "import cla_tui\nrun = cla_tui.load(width=1500, height=1500)\nwhile True: run.step(); run.save('a.npz')"
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        while process.poll() is None and not (Path("a.npz").exists() and any(Path().glob(".*.part"))):
            time.sleep(0.001)
        process.kill()
    assert cla_tui.load("a.npz").steps >= 1


def test_ctrl_c_in_python_leaves_a_whole_step():
    run = cla_tui.load(seed=1)
    with pytest.raises(KeyboardInterrupt):
        run.step(10**9, progress=lambda share: os.kill(os.getpid(), signal.SIGINT) if run.steps > 50 else None)
    direct = cla_tui.load(seed=1)
    direct.step(run.steps)
    assert state(run) == state(direct)


def test_autosaves_of_two_apps_stay_apart_and_the_folder_is_capped(monkeypatch):
    monkeypatch.setattr(autosave, "MAX_FILES", 4)
    for seed in range(5):
        runs = [(name, cla_tui.load(name, seed=seed).timeline.saved()) for name in ("sync", "consensus")]
        autosave.Autosave().write(runs)
        time.sleep(0.01)
    assert len(list(autosave.folder().iterdir())) == 4
    resumed = [(saved.recipe.name, saved.recipe.params.seed) for saved in autosave.resume([])]
    assert resumed == [("sync", 4), ("consensus", 4)]


def test_a_failed_write_leaves_the_old_file_and_no_litter(monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    Path("a.npz").write_text("old")
    run = cla_tui.load()
    monkeypatch.setattr(os, "fsync", full)
    with suppress(cla_tui.InputError):
        run.save("a.npz")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]
