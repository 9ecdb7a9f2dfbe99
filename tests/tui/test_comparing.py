"""Two runs side by side."""

import pytest

from cla_tui.runs.storage import autosave
from tests.samples import state
from tests.tui.pilot import headless, showing, watching


def changed_at(step, steps, **changes):
    run = headless("consensus", step)
    run.set(**changes)
    run.step(steps - step)
    return run


async def test_changes_go_to_b_and_both_step_and_rewind_together():
    async with watching() as user:
        await user.press("n", "n", "v", "right", *"nnnnb")
        await user.sees("A: alpha 0.1 .*B: alpha 0.15")
        assert list(map(state, await user.runs())) == [
            state(headless("consensus", 5)),
            state(changed_at(2, 5, alpha=0.15)),
        ]
        await user.until(
            lambda: [curve.label for curve in user.snapshot.frame.chart.curves] == ["A rewarded", "B rewarded"]
        )
        await user.press("v")
        assert list(map(state, await user.runs())) == [state(changed_at(2, 5, alpha=0.15))]
        await user.press("u")
        assert [run.params["alpha"] for run in await user.runs()] == [0.1, 0.15]


async def test_a_restart_takes_both_to_the_start_and_they_keep_one_seed():
    async with watching(paused=False, speed="max") as user:
        await user.press("v")
        await user.choose_parameter("width")
        await user.press("enter")
        await user.answer("400")
        await user.press("R")
        await user.until(lambda: user.snapshot.step > 50)
        await user.press("space")
        one, other = await user.runs()
        assert (one.steps, one.seed, one.params["width"], other.params["width"]) == (other.steps, other.seed, 48, 400)
        assert one.seed != 1


async def test_one_goes_on_when_the_other_is_solved():
    async with watching("coloring", width=8, height=8) as user:
        await user.press("v", "enter")
        await user.answer("0.05")
        await user.press("ctrl+p", *"5000", "enter")
        one, other = await user.runs()
        assert (one.solved, one.steps < 5000, other.steps, user.snapshot.step) == (True, True, 5000, 5000)


async def test_both_are_autosaved_and_resumed():
    async with watching() as user:
        await user.press("v", "right", "n", "n")
        user.app.writer.autosave()
        await user.until(lambda: len(autosave.files()) == 2)
    async with showing(autosave.resume([])) as user:
        await user.sees("A: alpha 0.1 .*B: alpha 0.15")
        assert list(map(state, await user.runs())) == [
            state(headless("consensus", 2)),
            state(changed_at(0, 2, alpha=0.15)),
        ]


@pytest.mark.parametrize(
    ("difference", "complaint"),
    [("seed=2", "share it"), ("bta=0", "Did you mean 'beta'"), ("beta=0 --versus beta=1", "twice")],
)
def test_a_bad_difference_is_refused(cli, difference, complaint):
    assert complaint in cli(f"consensus --versus {difference}").err


async def test_quitting_prints_a_command_that_the_app_accepts():
    async with watching("density") as user:
        await user.press("n", "v", "right")
        await user.choose_parameter("steps")
        await user.press("right")
        _, words = user.app.finish()
    assert words[0] == "To compare these from the start: cla-tui density --seed 1 --versus mutation=0.02"


async def test_a_node_that_only_b_has_can_be_inspected():
    async with watching("communities", (120, 36), nodes=12) as user:
        await user.press("v")
        user.app.worker.send(lambda runs: runs.set("nodes", 100))
        user.app.worker.send(lambda runs: runs.camera.point_at(9, 9))
        await user.until(lambda: user.snapshot.inspected and user.drawing("graph", 0) and user.drawing("graph", 1))
        await user.next_frame()
        assert user.snapshot.inspected.inspection.node == 99
