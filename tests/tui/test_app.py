"""The app, driven by Textual's pilot."""

import asyncio
import os
import random
import re
import shlex
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image
from textual import events
from textual.geometry import Size

import cla_tui
from cla_tui.render.colors import TerminalAbilities
from cla_tui.runs.band import bands
from cla_tui.runs.storage import autosave
from cla_tui.tui import app as live_app
from cla_tui.tui.commands import BY_KEY
from cla_tui.tui.simulation import step_limiter
from cla_tui.tui.simulation.step_limiter import StepLimiter
from tests.conftest import EXAMPLES
from tests.samples import PRESETS, chances, queens, state, write_graph
from tests.tui.pilot import headless, watching

RANDOM_KEYS = int(os.environ.get("RANDOM_KEYS", 500))  # for each preset


async def test_a_live_run_equals_the_headless_one_whatever_is_looked_at():
    async with watching(paused=False, speed="max", threshold=6) as user:
        await user.press(
            "i", "l", "right_square_bracket", "a", "tab", "z", "z", "full_stop", "full_stop", "n", "b", "escape"
        )
        assert state(await user.run()) == state(headless("consensus", user.snapshot.step, speed="max", threshold=6))


async def test_changes_are_marked_and_restarts_are_announced_and_undone():
    async with watching() as user:
        await user.press("n", "n", "right", "n")
        await user.sees("┊alpha 0.15")
        before = state(await user.run())
        await user.choose_parameter("width")
        await user.sees("Changing it restarts")
        await user.press("enter")
        await user.answer("20")
        assert (user.snapshot.step, user.snapshot.edited.params.width, user.snapshot.edited.params.alpha) == (
            0,
            20,
            0.15,
        )
        await user.until(lambda: user.snapshot.frame.chart.curves[-1].label == "previous")
        await user.press("R", "u", "u")
        assert state(await user.run()) == before
        await user.press("U")
        assert user.snapshot.edited.params.width == 20


async def test_a_bad_value_is_explained_and_changes_nothing():
    async with watching() as user:
        await user.press("n", "enter")
        await user.answer("[red]7")
        await user.sees(r"alpha = '\[red\]7'.*not allowed")
        assert state(await user.run()) == state(headless("consensus", 1))


async def test_each_model_keeps_its_run_and_loading_is_undone_ten_deep():
    async with watching() as user:
        await user.press("n", "2", "n", "n", "3", "1")
        assert user.snapshot.step == 1
        await user.press("2", "p", *"density-4", "enter")
        assert user.snapshot.edited.recipe.name == "density-49"
        await user.press(*"r" * 9, *"u" * 10)
        assert (user.snapshot.edited.recipe.name, user.snapshot.step) == ("density", 2)


async def test_an_epoch_is_shown_part_by_part():
    async with watching(width=20, height=20) as user:
        known = []
        for _ in range(3):
            frame = user.snapshot.frame
            await user.press("full_stop")
            await user.until(lambda: user.snapshot.frame is not frame)  # noqa: B023
            actions, probabilities, score = (drawing.picture.codes for drawing in user.snapshot.frame.drawings.values())
            known.append((user.snapshot.stage, actions.min() >= 0, score.min() >= 0, probabilities.max() > 0))
        assert known == [("choose", True, False, False), ("judge", True, True, False), ("learn", True, True, True)]


async def test_the_inspector_shows_the_update_that_happened():
    async with watching(alpha=0.3, beta=0.2) as user:
        await user.press("n", "n", "n", "right", "i", "l")
        name, old, rate, new = (await user.sees(r"P\((\w+)\) = ([\d.]+) . ([\d.]+)×.* = ([\d.]+)")).groups()
        before, after = (chances(headless("consensus", steps, alpha=0.3, beta=0.2))[24, 25] for steps in (2, 3))
        action = ["Blue", "Orange"].index(name)
        assert "Cell 25,24" in user.text()
        assert (float(old), float(new)) == pytest.approx((before[action], after[action]), abs=6e-4)
        assert rate == ("0.3" if ": reward" in user.text() else "0.2")


async def test_painting_branches_and_the_old_future_comes_back():
    async with watching() as user:
        await user.press(*"nnnnb", "i", "c", "x", "n")
        expected = headless("consensus", 3)
        expected.paint(24, 24, "Orange", 3)
        expected.step()
        assert state(await user.run()) == state(expected)
        await user.press("u", "n", "x", "l", "x", "u")
        assert state(await user.run()) == state(headless("consensus", 4))


async def test_the_mouse_inspects_paints_zooms_and_pans():
    async with watching(width=300, height=300) as user:

        def shown():
            return user.drawing("actions").picture

        left, top = shown().left, shown().top
        await user.pilot.click(offset=(4, 4))
        await user.sees(f"Cell {left + 3},{top + 4}")
        await user.pilot.click(offset=(5, 4), button=3)
        await user.sees("painted")
        await user.pilot.mouse_down(offset=(20, 8))
        user.app.post_message(events.MouseMove(None, 10, 8, 0, 0, 1, False, False, False))
        await user.until(lambda: shown().left == left + 10)
        user.app.post_message(events.MouseScrollUp(None, 10, 8, 0, 0, 0, False, False, False))
        await user.until(lambda: shown().scale.zoom == 2)
        await user.press("f")
        await user.until(lambda: shown().framing.startswith("shrunk") and shown().left == 0)


async def test_tabs_hints_and_parameters_can_be_clicked():
    async with watching(size=(120, 36)) as user:
        for words, outcome in (("n step", "Epoch 1 "), ("threshold", "Matches needed"), ("density", "Generation 0 ")):
            y, line = next(entry for entry in enumerate(user.text().splitlines()) if words in entry[1])
            await user.pilot.click(offset=(line.index(words), y))
            await user.sees(outcome)


async def test_the_brush_is_as_wide_as_it_says():
    async with watching() as user:
        await user.press("i", "w", "c")
        await user.sees("x paints Orange, 5 wide")
        await user.press("x")
        assert np.argwhere(chances(await user.run())[..., 1] == 1).tolist() == [
            [y, x] for y in range(22, 27) for x in range(22, 27)
        ]


async def test_a_finished_ring_shows_its_result_and_goes_on_drawing():
    async with watching("sync", (200, 50), paused=False, speed="max") as user:
        await user.sees(r"precision[^$]*99.9%,[^$]*solved[^$]*100.0%[^$]*\(100,000[^$]*coin")
        commonest, count = Counter(headless("sync", 500).rules).most_common(1)[0]
        await user.sees(f"■ {commonest} .*×{count}")
        frame = user.snapshot.frame
        await user.until(lambda: user.snapshot.frame is not frame)
        assert user.snapshot.step == 500


async def test_a_ring_tests_a_start_and_takes_a_painted_rule():
    async with watching("density", (120, 36), rules="232", cells=9) as user:
        for start, outcome in (
            ("000 010 000", "1 of 9 are 1: want all 0[^$]*✓ solved at tick 1"),
            ("0.99", "9 of 9 are 1: want all 1[^$]*✓ solved at tick 0"),
            ("111100000", "4 of 9 are 1: want all 0[^$]*✗ stuck at tick 0, 4 wrong"),
        ):
            await user.press("t")
            await user.answer(start)
            await user.press(*["full_stop"] * 4)
            await user.sees(outcome)
        await user.press("i", "c")
        await user.answer("30")
        await user.sees(r"Cell 4: rule 30[^$]*111→0 110→0 101→0 100→1[^$]*011→1 010→1 001→1 000→0")
        await user.press("n")
        await user.sees("2 fitter, so it crossed two rules")


async def test_the_inspector_marks_a_nodes_neighbors_and_moves_the_goal():
    async with watching("coloring", graph=write_graph(25, queens(5))) as user:
        await user.press("n", "i")
        inspection = user.snapshot.inspected.inspection
        assert len(inspection.related) == sum(inspection.node + 1 in edge for edge in queens(5))
    async with watching("pathfinding", paused=False, speed="max") as user:
        await user.sees("Solved")
        await user.press("i", "g")
        await user.until(lambda: user.snapshot.edited.params.goal == "11,11" and user.snapshot.stage == "solved")


async def test_the_palette_jumps_to_a_step_and_the_band_fills_in():
    async with watching() as user:
        await user.press("ctrl+p", *"jump")
        await user.press("enter")
        await user.sees("Jump to which epoch")
        await user.answer("99")
        assert user.snapshot.step == 99
        await user.press("ctrl+p", *"2345", "enter")
        await user.press("B", "a")
        assert state(await user.run()) == state(headless("consensus", 2245))
        await user.until(lambda: any(curve.label == "median of 100" for curve in user.snapshot.frame.chart.curves))


def test_the_band_is_the_spread_of_the_next_100_seeds():
    band = list(bands(headless("consensus", 0, width=9, height=9).timeline.recipe, 1, 30, lambda share: None))[-1]
    runs = [cla_tui.load(seed=seed, width=9, height=9) for seed in range(2, 102)]
    for run in runs:
        run.step(30)
    expected = np.percentile([run.history["agreement"] for run in runs], (10, 50, 90), axis=0)
    assert band.steps.tolist() == list(range(1, 31))
    np.testing.assert_allclose([band.low, band.median, band.high], expected)


def test_a_speed_is_so_many_steps_a_second(monkeypatch):
    now, steps, limiter = [0.0], 0, StepLimiter()
    monkeypatch.setattr(step_limiter, "time", SimpleNamespace(monotonic=lambda: now[0]))
    while now[0] < 10:
        due, wait = limiter.due(37)
        limiter.took(due)
        steps, now[0] = steps + due, now[0] + wait + 0.004
    assert (steps, limiter.speed) == pytest.approx((370, 37), abs=1)


async def test_it_autosaves_while_it_runs(monkeypatch):
    monkeypatch.setattr(live_app, "AUTOSAVE_SECONDS", 0.05)
    async with watching() as user:
        await user.press("n", "n")
        await user.until(
            lambda: [its and its.step for its in (autosave.summary(file.path) for file in autosave.files())] == [2]
        )


async def test_help_opens_on_the_run_with_its_rates_and_has_the_keys_behind():
    async with watching(size=(120, 70), alpha=0.37) as user:
        await user.press("question_mark")
        await user.sees(r"Consensus[^$]*P \+ 0.37 ×")
        await user.press("tab")
        await user.sees("Time[^$]*Pause or resume")
        await user.press("escape")
        await user.sees("Epoch 0")


async def test_saving_asks_before_it_overwrites(cli):
    Path("a.npz").write_text("precious")
    async with watching() as user:
        await user.press(*"n" * 10, "s")
        await user.answer("a")
        await user.sees("a.npz exists")
        await user.press("enter", "s")
        assert Path("a.npz").read_text() == "precious"
        await user.answer("a.npz")
        await user.press("down", "enter")
        await user.sees("Saved")
    cli("run a.npz --steps 5 --save a.npz")
    async with watching("a.npz") as user:
        await user.press(*"n" * 5)
        assert state(await user.run()) == state(headless("consensus", 20))


@pytest.mark.parametrize(("preset", "edit"), [("consensus", ["right"]), ("density", [])])
async def test_every_export_is_written_with_a_command_that_reproduces_the_run(cli, preset, edit):
    async with watching(preset) as user:
        await user.press("n", *edit, "n", "n")
        for choice in range(6):
            await user.press("e", *["down"] * choice, "enter", "enter")
            message = await user.until(lambda: "Wrote" in (text := user.app.view.message) and text)
        metrics = (await user.run()).metrics
    assert cli(*shlex.split(message.partition("cla-tui ")[2]), "--json").json()["metrics"] == metrics
    assert Image.open(f"{preset}-seed1.gif").n_frames == 4
    assert len(Path(f"{preset}-seed1.csv").read_text().splitlines()) == 4
    assert cla_tui.load(f"{preset}-seed1.toml").seed == 1
    assert len(list(Path().glob("*.png"))) + len(list(Path().glob("*.txt"))) == 3


async def test_a_users_text_stays_text():
    Path("[b]x.toml").write_text('problem = "sync"\ndescription = "[red]hot\\u001b[2J[/]"')
    async with watching() as user:
        await user.press("p", *"open", "enter")
        await user.answer("[b]x.toml")
        await user.sees(re.escape("[red]hot\\x1b[2J[/]"))
        assert "[b]x" in user.text()


async def test_a_mistake_in_a_users_judge_is_shown_and_the_run_is_kept():
    Path("j.py").write_text("def judge(actions, neighbors):\n    assert actions.mean() > 0.3\n    return actions == 0")
    async with watching("j.py", paused=False, speed="max") as user:
        await user.sees("j.py, line 2: AssertionError")
        await user.sees("Epoch [1-9] +paused")


async def test_a_failed_autosave_is_reported_and_the_run_goes_on():
    Path("state").write_text("in the way")
    async with watching(paused=False) as user:
        await user.until(lambda: user.snapshot.step > 0)
        user.app.writer.autosave()
        await user.sees("Autosave failed")
        step = user.snapshot.step
        await user.until(lambda: user.snapshot.step > step)


@pytest.mark.parametrize(
    "source", [*PRESETS, EXAMPLES / "stripes.py", EXAMPLES / "any_one.py"], ids=lambda source: Path(source).stem
)
async def test_random_keys_and_resizes_break_nothing(source):
    rng = random.Random(Path(source).stem)
    keys = [
        command.binding.split(",")[0] for key, command in BY_KEY.items() if key not in ("q", "ctrl+c", "ctrl+z", "e")
    ]
    keys += [*"0459", "backspace", "escape", "escape"]
    abilities = rng.choice([TerminalAbilities(), TerminalAbilities("16"), TerminalAbilities("none", ascii=True)])
    async with watching(source, paused=False, abilities=abilities) as user:
        for count in range(RANDOM_KEYS):
            key = rng.choice(keys)
            if key in [*"123456789p"] and count < 0.8 * RANDOM_KEYS:  # stay on this preset for a while
                continue
            if count % 40 == 0:
                size = Size(rng.choice([1, 59, 60, 80, 131, 200]), rng.choice([1, 20, 24, 24, 50]))
                user.app.post_message(events.Resize(size, size))
            user.app.post_message(events.Key(key, " " if key == "space" else key if len(key) == 1 else None))
            await asyncio.sleep(0.001)
        await user.press(*["escape"] * 4)
        user.app.post_message(events.Resize(Size(80, 24), Size(80, 24)))
        await user.press("1", "n", "r", "n")
        await user.sees(r"Epoch 1 +paused")


async def test_the_inspector_opens_beside_a_wall_and_not_on_it():
    Path("maze.txt").write_text("#####\n#S  #\n### #\n#G  #\n#####\n")
    async with watching("maze.txt") as user:
        await user.press("n", "i")
        await user.sees("Cell 2,1 ")


async def test_a_key_plays_one_tick_of_an_evolving_torus():
    async with watching("density-2d", (120, 36)) as user:
        await user.press(*["full_stop"] * 3)
        await user.sees("tick 3/30")


@pytest.mark.parametrize(("preset", "panel"), [("density", "diagram"), ("density-2d", "states")])
async def test_after_a_jump_the_case_in_view_has_the_rules_of_that_generation(preset, panel):
    jump, ticks, pictures = ["ctrl+p", "4", "0", "enter"], ["full_stop"] * 2, []
    for keys in (ticks, [*ticks, *jump], [*jump, *ticks]):
        async with watching(preset, (120, 36)) as user:
            await user.press(*keys)
            await user.next_frame()
            pictures.append(user.drawing(panel).cells.tobytes())
            assert "gen 0" not in user.text()
    assert pictures[0] != pictures[1] == pictures[2]
