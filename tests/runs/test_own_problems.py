"""Problems that users write."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import cla_tui
from cla_tui.core.user_thread import dedicated_user_thread
from cla_tui.runs.settings import Setting, restarted
from tests.samples import read_rows, solve, state

NOISY = """
from cla_tui import Parameter

def judge(actions, neighbors, rng, wanted=Parameter(0, 0, 1, "The action that pays."), luck=0.05):
    return (actions == wanted) | (rng.random(actions.shape) < luck)
"""


def wanting(wanted):
    return lambda actions, neighbors: actions == wanted


def test_own_parameters_are_set_steered_saved_and_swept(cli):
    Path("j.py").write_text(NOISY)
    run = solve("j.py", seed=1, width=8, height=8, steps=150, wanted=1)
    assert run.actions.mean() > 0.9
    run.set(wanted=0)
    run.step(150)
    run.save("a.npz")
    again = cla_tui.load("a.npz", problem="j.py")
    again.go_to(0)
    again.go_to(300)
    assert run.actions.mean() < 0.1 and state(again) == state(run)
    assert run.timeline.recipe.declarations["wanted"].help == "The action that pays."
    assert restarted(run.timeline.recipe, 300, [Setting("luck", "0.5", "")]).values().items() >= {
        ("luck", 0.5),
        ("wanted", 0),
    }
    assert "a whole number from 0 to 1" in cli("run j.py --set wanted=2").err
    cli("sweep j.py --vary luck=0,1 --runs 1 --steps 1 --jobs 2 --output a.csv")
    assert [row["rewarded"] == "1" for row in read_rows("a.csv")] == [False, True]


def test_the_generator_differs_by_epoch_and_by_seed():
    def judge(actions, neighbors, rng):
        return rng.random(actions.shape) < 0.5

    assert len({solve(judge, seed=seed, steps=steps).rewards.tobytes() for seed in (1, 2) for steps in (1, 2)}) == 4


def test_graded_rewards_teach_the_better_action():
    run = solve(lambda actions, neighbors: np.where(actions, 0.6, 0.3), seed=1, beta=0, alpha=0.05, width=12, height=12)
    assert run.actions.mean() > 0.95
    assert run.metrics["rewarded"] == pytest.approx(0.3 + 0.3 * run.actions.mean())


@pytest.mark.parametrize(
    "functions",
    [
        lambda actions, neighbors: np.random.default_rng().random(actions.shape) < 0.5,
        (
            lambda rng, cases, cells: np.random.default_rng().random((cases, cells)) < 0.5,
            lambda start, last, after: last,
        ),
    ],
)
def test_code_that_is_random_by_other_means_is_caught(functions):
    with pytest.raises(cla_tui.InputError, match=r"two results for the same arguments.*rng"):
        cla_tui.load(functions).step()


def test_a_run_of_a_function_resumes_only_with_that_function(cli):
    run = solve(wanting(1), seed=1, steps=5)
    run.save("a.npz")
    assert state(cla_tui.load("a.npz", problem=wanting(1))) == state(run)
    with pytest.raises(cla_tui.InputError, match="differs"):
        cla_tui.load("a.npz", problem=wanting(0))
    assert "Open it in Python" in cli("run a.npz").err
    assert solve(wanting(0), seed=1, steps=1).metrics["rewarded"] + run.history["rewarded"][0] == pytest.approx(1)


def test_a_ring_takes_a_pair_of_functions_with_parameters():
    def starts(rng, cases, cells, density=0.5):
        return rng.random((cases, cells)) < density

    def score(start, last, after):
        return last

    assert [cla_tui.evaluate((starts, score), 204, test_cases=9, density=share).solved for share in (0, 1)] == [0, 1]
    assert cla_tui.load((starts, score), jobs=2).test(9).cases == 9


def test_each_problem_imports_the_module_beside_it():
    for wanted in (0, 1):
        (folder := Path(f"problem{wanted}")).mkdir()
        (folder / "helpers.py").write_text(f"WANTED = {wanted}")
        (folder / "j.py").write_text("import helpers\ndef judge(actions, neighbors): return actions == helpers.WANTED")
        assert round(solve(folder / "j.py", seed=1, steps=50, width=8, height=8).actions.mean()) == wanted


def test_the_apps_threads_all_call_the_code_on_one():
    threads = set()

    def judge(actions, neighbors):
        threads.add(threading.current_thread())
        return actions == 0

    with dedicated_user_thread(), ThreadPoolExecutor(2) as pool:
        steps = [*pool.map(lambda seed: solve(judge, seed=seed, steps=5).steps, (1, 2)), solve(judge, steps=5).steps]
    assert (steps, len(threads)) == ([5, 5, 5], 1)


def test_a_mistake_in_mid_run_keeps_the_steps_before_it(cli):
    Path("j.py").write_text("def judge(a, n):\n    print('hi')\n    assert a.mean() > 0.3\n    return a == 0")
    result = cli("run j.py --seed 3 --save a.npz --history a.csv")
    steps = len(read_rows("a.csv"))
    assert (result.status, result.out, cla_tui.load("a.npz", problem="j.py").steps) == (2, "", steps)
    assert f"line 3: AssertionError. That was after {steps} steps with seed 3" in result.err
    assert steps > 2


def test_own_parameters_may_be_switches_choices_or_text_but_take_no_built_in_name():
    seen, side = [], cla_tui.Parameter("left", choices=("left", "right"))

    def judge(actions, neighbors, is_kind=True, side=side, word="a", width=3):
        seen.append((is_kind, side, word, width))
        return actions == 0

    solve(judge, is_kind="False", side="RIGHT", word="b", width=9, steps=1)
    assert seen[-1] == (False, "right", "b", 3)
    with pytest.raises(cla_tui.InputError, match="left or right"):
        cla_tui.load(judge, side="up")
    with pytest.raises(cla_tui.InputError, match="cannot be called alpha"):
        cla_tui.load(lambda actions, neighbors, alpha=side: actions)
