"""Saving and resuming."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cla_tui
from cla_tui.runs.history import OLDER, RECENT
from cla_tui.runs.storage import archive, saved
from tests.samples import PRESETS, edited, queens, rewrite, state, write_graph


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
    cla_tui.load(scheme="tsetlin").save("b.npz")
    assert "alpha has no effect" in cli("run b.npz --set alpha=0.5").err
    assert "seed cannot change" in cli("run a.npz --seed 2").err
    direct = cla_tui.load(seed=1)
    direct.step(5)
    direct.set(alpha=0.5)
    direct.step(495)
    assert cli("run a.npz --set alpha=0.5 --json").json()["metrics"] == direct.metrics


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


def test_a_failed_write_leaves_the_old_file_and_no_litter(monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    Path("a.npz").write_text("old")
    run = cla_tui.load()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(cla_tui.InputError, match=r"Cannot write a\.npz: No space left"):
        run.save("a.npz")
    assert [path.read_text() for path in Path().iterdir()] == ["old"]


def test_a_kill_during_a_save_leaves_the_earlier_file_whole():
    edited("consensus").save("a.npz")
    script = "import os, cla_tui; os.fsync = lambda _: os.kill(os.getpid(), 9); cla_tui.load('sync').save('a.npz')"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == -9
    assert cla_tui.load("a.npz").steps == 9


def test_a_saved_run_holds_neither_folders_nor_a_photos_tags():
    Path("secret").mkdir()
    Path("secret/j.py").write_text("def judge(actions, neighbors): return actions == 0")
    exif = Image.Exif()
    exif[0x010E], exif[0x0112] = "secret place", 6  # a description, and a quarter turn
    Image.fromarray(np.random.default_rng(0).integers(256, size=(16, 24, 3), dtype=np.uint8)).save(
        "secret/a.jpg", exif=exif
    )
    for source, named in (("secret/a.jpg", {}), ("secret/j.py", {"problem": "secret/j.py"})):
        run = cla_tui.load(source, seed=1)
        run.step(3)
        run.save("a.npz")
        assert b"secret" not in Path("a.npz").read_bytes()
        again = cla_tui.load("a.npz", **named)
        again.go_to(0)
        again.step(3)
        assert state(again)[2] == state(run)[2]


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("consensus --seed 2 --steps 50", "another run (consensus, seed 1, step 20)"),
        ("consensus --seed 1 --steps 50 --set alpha=0.2", "another run"),
        ("sync --seed 1 --steps 50", "another run"),
        ("consensus --seed 1 --steps 19", "further on"),
        ("consensus --seed 1 --steps 20", ""),
        ("consensus --seed 1 --steps 50 --set speed=3", ""),
        ("keep.npz --steps 5 --set alpha=0.2", ""),
        ("consensus --seed 2 --steps 1 --force", ""),
    ],
)
def test_save_replaces_only_this_same_run_no_further_on(cli, command, complaint):
    cli("run consensus --seed 1 --steps 20 --save keep.npz")
    before, result = Path("keep.npz").read_bytes(), cli(f"run {command} --save keep.npz")
    assert result.status == (2 if complaint else 0)
    assert not complaint or (complaint in result.err and Path("keep.npz").read_bytes() == before)


def test_save_spares_an_edited_run_and_a_foreign_file(cli):
    edited("consensus").save("edited.npz")
    np.savez("data.npz", measured=[1, 2])
    for name in ("edited.npz", "data.npz"):
        assert "--force" in cli(f"run consensus --seed 1 --save {name}").err


def test_the_limit_admits_a_color_photo_of_12_megapixels_and_a_larger_state_is_replayed(monkeypatch):
    run = cla_tui.load("denoise", image=np.random.default_rng(0).integers(1 << 16, size=(90, 120, 4), dtype=np.uint16))
    run.step(2)
    run.save("a.npz")
    assert Path("a.npz").stat().st_size * 12e6 / (90 * 120) < archive.MAX_BYTES / 2
    monkeypatch.setattr(saved, "MAX_BYTES", 0)
    run.save("a.npz")
    assert not saved.read_saved("a.npz").checkpoints
    assert state(cla_tui.load("a.npz")) == state(run)
