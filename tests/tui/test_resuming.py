"""Autosaves lose no run, and hide none."""

import shutil

import pytest

import cla_tui
from cla_tui.runs.settings import Setting
from cla_tui.runs.storage import autosave
from cla_tui.runs.storage.autosave import Autosave, Entry, Role
from tests.conftest import EXAMPLES, ROOT
from tests.samples import state
from tests.terminal import APP, Terminal
from tests.tui.pilot import showing, watching


def entries(seed, *names):
    runs = [cla_tui.load(name, seed=seed) for name in names or ["consensus"]]
    for run in runs:
        run.step(3)
    return [
        Entry(Role("own" if "." in name else name), run.timeline.saved())
        for name, run in zip(names or ["consensus"], runs, strict=True)
    ]


def resumed(*overrides):
    return [(entry.saved.recipe.name, entry.saved.recipe.params.seed) for entry in autosave.resume(overrides).entries]


def test_two_apps_stay_apart_and_the_folder_is_capped(monkeypatch):
    monkeypatch.setattr(autosave, "MAX_FILES", 4)
    for seed in range(5):
        Autosave().write(entries(seed, "sync", "consensus"))
    assert len(list(autosave.folder().iterdir())) == 4
    assert resumed() == [("sync", 4), ("consensus", 4)]


@pytest.mark.parametrize("is_pruned", [False, True])
def test_an_unchanged_run_is_the_latest_again_when_its_app_saves(is_pruned):
    first, runs = Autosave(), entries(1)
    first.write(runs)
    if is_pruned:
        shutil.rmtree(autosave.folder())
    Autosave().write(entries(2))
    first.write(runs)
    assert resumed() == [("consensus", 1)]


def test_resuming_makes_no_copies():
    Autosave().write(entries(1, "sync", "consensus"))
    for _ in range(3):
        opened = autosave.resume([])
        Autosave(opened.sources).write(opened.entries)
    assert (len(autosave.files()), resumed()) == (2, [("sync", 1), ("consensus", 1)])


def test_a_damaged_file_is_named_and_kept_and_blocks_no_other():
    Autosave().write(entries(1))
    Autosave().write(entries(2, "sync", "consensus"))
    damaged = autosave.files()[0].path
    damaged.write_bytes(b"oops")
    opened = autosave.resume([])
    assert (resumed(), damaged.name in opened.complaints[0]) == ([("consensus", 2)], True)
    autosave.files()[0].path.with_name(opened.sources[0].path.name).write_bytes(b"")
    assert (resumed(), damaged.exists()) == ([("consensus", 1)], True)


def test_a_damaged_run_of_ones_own_problem_blocks_no_earlier_one():
    shutil.copy(EXAMPLES / "stripes.py", "mine.py")
    Autosave().write(entries(1))
    Autosave().write(entries(2, "mine.py"))
    autosave.files()[0].path.write_bytes(b"oops")
    assert resumed() == [("consensus", 1)]


def test_a_run_of_ones_own_problem_waits_until_it_is_named():
    shutil.copy(EXAMPLES / "stripes.py", "mine.py")
    Autosave().write(entries(1, "density", "mine.py"))
    opened = autosave.resume([])
    assert "cla-tui mine.py --resume" in opened.complaints[0]
    Autosave(opened.sources).write(opened.entries)
    assert resumed(Setting("problem", "mine.py", "SOURCE")) == [("mine", 1)]


def test_the_autosaves_of_format_version_1_resume():
    autosave.folder().mkdir(parents=True)
    for name, role in (("density", "undo0_density"), ("consensus", "consensus")):
        shutil.copy(
            ROOT / "tests" / "fixtures" / f"version-1-{name}.npz",
            autosave.folder() / f"20260101-120000-abc123-{role}.npz",
        )
    assert [entry.role for entry in autosave.resume([]).entries] == [Role("consensus"), Role("density", "undo", 0)]


async def test_a_run_that_redo_would_bring_back_is_autosaved():
    async with watching() as user:
        await user.press("n", "i", "x", "n", "n")
        painted = state(await user.run())
        await user.press("u")
        user.app.writer.autosave()
        await user.until(lambda: len(autosave.files()) == 2)
    async with showing(autosave.resume([])) as user:
        await user.press("U")
        assert state(await user.run()) == painted


async def test_earlier_runs_are_listed_with_their_name_step_and_time():
    Autosave().write(entries(7, "sync"))
    async with watching() as user:
        await user.press("p")
        await user.sees(r"Earlier runs[^$]*sync +step 3, \d{4}-\d\d-\d\d \d\d:\d\d")
        await user.press(*"earlier", "enter")
        await user.sees("seed 7 +Generation 3 ")


def test_a_glance_does_not_hide_a_run_that_was_cut_off():
    with Terminal(*APP, "--paused", "--seed", 5) as terminal:
        terminal.type("nnn")
        terminal.shows("Epoch 3 ")
        terminal.hang_up()
        terminal.exit_status()
    with Terminal(*APP) as terminal:
        terminal.shows("was cut off at step 3")
        terminal.runs_on()
        terminal.type("q")
        terminal.exit_status()
    assert resumed() == [("consensus", 5)]
    assert len(autosave.files()) == 2


def test_the_advice_on_quitting_keeps_a_run_of_ones_own_that_is_out_of_view():
    shutil.copy(EXAMPLES / "stripes.py", "mine.py")
    with Terminal(*APP, "mine.py", "--paused") as terminal:
        terminal.type("nn2")
        terminal.shows("Generation 0 ")
        terminal.type("q")
        terminal.exit_status()
        assert b"cla-tui mine.py --resume" in terminal.stream
    assert [name for name, _ in resumed(Setting("problem", "mine.py", "SOURCE"))] == ["mine", "density"]
