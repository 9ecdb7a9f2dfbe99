"""The grid's kernels against the naive reference, and the facts of consensus."""

import itertools
import math

import numpy as np
import pytest

import cla_tui
from tests import naive
from tests.conftest import EXAMPLES
from tests.samples import chances, grid, queens, random_terrain, write_graph, write_map


def check_epochs(run, judge, epochs=4, places=None):
    """`judge(actions, x, y)` gives a reward. Yields after each epoch that agrees with the reference."""
    params, sheet = run.model.params, run.model.layout
    places = places or list(itertools.product(range(sheet.width), range(sheet.height)))
    for _ in range(epochs):
        before = chances(run)
        run.step()
        actions, rewards, after = grid(run, "actions"), grid(run, "rewards"), chances(run)
        stream = naive.key(run.seed, 0, naive.ACTIONS, run.steps)
        for x, y in places:
            assert naive.choose(before[y, x], naive.share(stream, sheet.index(x, y))) in (None, actions[y, x])
            assert rewards[y, x] == judge(actions, x, y), (x, y)
            learned = naive.learn(before[y, x], actions[y, x], rewards[y, x], params.alpha, params.beta)
            assert np.abs(after[y, x] - learned).max() < 1e-6
        assert run.metrics["rewarded"] == pytest.approx(rewards[grid(run, "absent") == 0].mean())
        yield actions
        if run.solved:
            return


@pytest.mark.parametrize(
    ("width", "height", "actions", "neighborhood", "alpha", "beta"),
    [
        (3, 3, 2, "moore", 0.1, 0.1),
        (67, 5, 2, "von-neumann", 0.3, 0),
        (3, 70, 2, "moore", 1, 1),
        (62, 4, 3, "moore", 0.2, 0.05),
        (9, 11, 64, "von-neumann", 0.5, 0.4),
        (101, 47, 64, "moore", 0.9, 0.1),  # several bands
        (2100, 3, 64, "moore", 0.9, 0.1),  # a row longer than a band
    ],
)
def test_consensus_matches_the_reference(width, height, actions, neighborhood, alpha, beta):
    run = cla_tui.load(
        width=width, height=height, actions=actions, neighborhood=neighborhood, alpha=alpha, beta=beta, seed=5
    )
    count = 8 if neighborhood == "moore" else 4

    def score(chosen, x, y):
        return naive.neighbors(chosen, x, y, count, wrap=True).count(chosen[y, x])

    for chosen in check_epochs(run, lambda *cell: score(*cell) >= math.ceil(count / actions), 2 if width > 99 else 5):
        scores = [score(chosen, x, y) for x in range(width) for y in range(height)]
        assert run.metrics["agreement"] == pytest.approx(np.mean(scores) / count)
        assert run.metrics["majority"] == pytest.approx(np.bincount(chosen.ravel()).max() / chosen.size)


def test_a_large_two_action_grid_is_judged_across_its_bands():
    run = cla_tui.load(width=701, height=333, seed=1)
    run.step(3)
    actions = grid(run, "actions")
    score = sum((np.roll(actions, shift, (1, 0)) == actions).astype(int) for shift in naive.AROUND)
    assert (grid(run, "rewards") == (score >= 4)).all()


@pytest.mark.parametrize(("actions", "neighborhood", "count"), [(2, "von-neumann", 4), (5, "moore", 8)])
def test_lattice_coloring_matches_the_reference(actions, neighborhood, count):
    run = cla_tui.load("coloring", width=19, height=7, actions=actions, neighborhood=neighborhood, seed=2)

    def clashes(chosen, x, y):
        return naive.neighbors(chosen, x, y, count, wrap=False).count(chosen[y, x])

    for chosen in check_epochs(run, lambda *cell: clashes(*cell) == 0):
        assert 2 * run.metrics["conflicts"] == sum(clashes(chosen, x, y) for x in range(19) for y in range(7))


def test_graph_coloring_matches_the_reference():
    edges = queens(11)  # more edges than are looked at in one go
    run = cla_tui.load("coloring", graph=write_graph(125, edges), scheme="linear", actions=30, seed=2)
    width = run.model.layout.width

    def clashing(chosen):
        return [(u, v) for u, v in edges if chosen.flat[u - 1] == chosen.flat[v - 1]]

    def judge(chosen, x, y):
        return all(y * width + x + 1 not in edge for edge in clashing(chosen))

    for chosen in check_epochs(run, judge, 2, [(node % width, node // width) for node in range(125)]):
        assert run.metrics["conflicts"] == len(clashing(chosen))


@pytest.mark.parametrize(("levels", "weight"), [(2, 3), (2, 0), (2, 2), (5, 3), (8, 1)])
def test_denoise_matches_the_reference(levels, weight):
    run = cla_tui.load("denoise", width=21, height=13, actions=levels, weight=weight, noise=0.3, seed=3)
    noisy, clean = grid(run, "noisy"), grid(run, "clean")
    assert np.take_along_axis(chances(run), noisy[..., None], 2) == pytest.approx(0.9)
    for chosen in check_epochs(run, lambda chosen, x, y: naive.wins_vote(chosen, noisy, x, y, weight, levels)):
        assert run.metrics["changed"] == pytest.approx((chosen != noisy).mean())
        assert run.metrics["wrong"] == pytest.approx((chosen != clean).mean())


@pytest.mark.parametrize(("moves", "alpha"), [(8, 1), (4, 1), (8, 0.6)])
def test_pathfinding_matches_a_reference_that_skips_nothing(moves, alpha):
    terrain = random_terrain(4, 19, 6)
    run = cla_tui.load("pathfinding", map=write_map(terrain), moves=moves, alpha=alpha, beta=0.3, seed=1)
    free = [(x, y) for x in range(19) for y in range(6) if terrain[y][x] == "."]
    announced, next_announced = dict.fromkeys(free, math.inf), {}

    def judge(chosen, x, y):
        costs = {move: length + announced[to] for move, (to, length) in naive.open_moves(terrain, x, y, moves).items()}
        costs = {move: cost for move, cost in costs.items() if cost <= math.sqrt(2) * len(free)}
        own = next_announced[x, y] = 0 if (x, y) == (18, 5) else costs.get(chosen[y, x], math.inf)
        return own <= min(costs.values(), default=math.inf) + 1e-9

    for _ in check_epochs(run, judge, 120, free):
        announced.update(next_announced)
        assert run.metrics["reached"] == pytest.approx(np.isfinite(list(announced.values())).mean())
    assert run.metrics["reached"] > 0.2


def test_a_users_judge_sees_the_neighbors_in_order():
    def judge(chosen, x, y):
        north, east, south, west = (other == chosen[y, x] for other in naive.neighbors(chosen, x, y, 4, wrap=True))
        return sum([east, west, not north, not south]) >= 3

    assert len(list(check_epochs(cla_tui.load(EXAMPLES / "stripes.py", width=9, height=6, seed=1), judge))) == 4


def test_the_facts_of_consensus():
    run = cla_tui.load(width=512, height=512, seed=1)
    run.step(300)
    rewarded = run.history["rewarded"]
    assert rewarded[0] == pytest.approx(163 / 256, abs=0.004)
    assert rewarded[[9, 49, 99, 299]] == pytest.approx([0.69, 0.95, 0.99, 1], abs=0.01)
    assert run.metrics["majority"] < 0.55


def test_a_lone_automaton_has_the_textbook_mean_and_variance(tmp_path):
    (tmp_path / "lone.py").write_text(
        "def judge(actions, neighbors, rng): return rng.random(actions.shape) >= 0.2 + 0.4 * actions"
    )
    run = cla_tui.load("lone.py", width=128, height=128, seed=1)
    run.step(300)
    first, mean = chances(run)[..., 0], 0.6 / 0.8
    assert first.mean() == pytest.approx(mean, abs=0.004)
    assert first.var() == pytest.approx(0.1 * mean * (1 - mean) / (0.1 + 2 * 0.9 * 0.8), rel=0.05)


@pytest.mark.parametrize("actions", [2, 3])
def test_no_color_is_favored_however_long_the_run(actions):
    run = cla_tui.load(width=200, height=200, threshold=0, actions=actions, seed=1)  # every cell locks in by itself
    run.step(5000)
    locked = run.answer
    assert np.bincount(locked.ravel()) / locked.size == pytest.approx(1 / actions, abs=0.01)
    assert (np.sort(chances(run))[..., :-1] == 0).all()
    run.step(5000)
    assert (run.answer == locked).all()


def test_a_two_action_grid_needs_under_ten_bytes_a_cell():
    import tracemalloc

    cla_tui.load().step()
    tracemalloc.start()
    cla_tui.load(width=2048, height=2048).step(20)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * 2048**2
