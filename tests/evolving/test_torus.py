"""The torus, rectangle and ordering against the naive reference."""

import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cla_tui
from cla_tui.evolving.notation import Rules
from tests import naive, naive_torus
from tests.conftest import EXAMPLES

MAJORITY = sum(1 << seen for seen in range(32) if seen.bit_count() > 2)
MINORITY = MAJORITY ^ (2**32 - 1)
FILL = sum(1 << seen for seen in range(32) if seen & 4 or seen.bit_count() > 1)
ANY = 2**32 - 2


@given(st.integers(0, 999), st.integers(3, 7), st.integers(3, 7), st.integers(0, 9))
def test_frames_match_the_reference(seed, width, height, ticks):
    rng = random.Random(seed)
    rules, start = ([rng.getrandbits(bits) for _ in range(width * height)] for bits in (32, 1))
    frames = cla_tui.trace(rules, np.reshape(start, (height, width)), ticks, rows=height)
    assert frames.shape == (ticks + 1, height, width)
    assert frames.reshape(ticks + 1, -1).tolist() == naive_torus.frames_of(rules, width, start, ticks)


def test_north_is_the_most_significant_bit(cli):
    out = cli("trace --rules 0xffff0000 --start center --set cells=3 --set rows=3 --ticks 1").out
    assert out == "000\n010\n000\n\n000\n000\n010\n"


@pytest.mark.parametrize(
    ("problem", "rule", "width", "height", "ticks"),
    [
        ("density", MAJORITY, 4, 3, 9),
        ("sync", MINORITY, 3, 4, 8),
        ("rectangle", FILL, 7, 8, 3),
        ("rectangle", FILL, 3, 3, 4),
        ("ordering", [136, *[184] * 5, 252], 7, 1, 4),
    ],
)
def test_evaluation_matches_the_reference(problem, rule, width, height, ticks):
    rules, count = rule if height == 1 else [rule] * (width * height), 60 if width * height > 20 else 530
    starts = {} if problem == "rectangle" else {"starts": "uniform"}
    result = cla_tui.evaluate(problem, rules, rows=height, ticks=ticks, seed=4, test_cases=count, **starts)
    cases = naive_torus.cases_of(problem, naive.key(4, 0, naive.TESTING), width, height, count)
    scores, solved = zip(*(naive_torus.play(rules, width, *case, ticks) for case in cases), strict=True)
    assert (result.precision, result.solved_cases) == (pytest.approx(np.mean(scores)), sum(solved))
    assert 0 < sum(solved) < count


@pytest.mark.parametrize(
    ("problem", "rules", "rows"), [("ordering", [184] * 9 + [252], 1), ("sync", [MINORITY] * 9, 3)]
)
def test_exact_evaluation_matches_the_reference(problem, rules, rows):
    cells = len(rules)
    result = cla_tui.evaluate(problem, rules, rows=rows, ticks=6, starts="uniform", exact=True)
    every = [list(start) for start in itertools.product((0, 1), repeat=cells)]
    played = [naive_torus.play(rules, cells // rows, s, sorted(s) if rows == 1 else None, 6) for s in every]
    odds = [1 / (cells + 1) / math.comb(cells, sum(start)) for start in every]
    assert result.solved_cases == sum(solved for _, solved in played)
    assert result.precision == pytest.approx(np.dot(odds, [np.mean(scores) for scores, _ in played]))


@pytest.mark.parametrize("preset", ["density-2d", "sync-2d", "rectangle"])
def test_evolution_matches_the_reference(preset):
    run = cla_tui.load(preset, seed=9, cells=4, rows=3, cases=20, mutation=0.05, keep="last")
    rules = list(run.rules)
    for generation in range(1, 5):
        cases = naive_torus.cases_of(run.params["problem"], naive.key(9, 0, naive.TRAINING, generation), 4, 3, 20)
        scores = np.mean([naive_torus.play(rules, 4, *case, 7)[0] for case in cases], axis=0)
        run.step()
        assert (list(run.rules), run.metrics["fitness"]) == (rules, pytest.approx(scores.mean()))
        rules = naive_torus.breed(rules, scores, 4, 0.05, naive.key(9, 0, naive.BREEDING, generation))


def test_rectangles_follow_their_definition():
    task = cla_tui.load("rectangle").model.task
    starts, answers = map(np.concatenate, zip(*(task.cases(1, block, 10**6) for block in range(20)), strict=True))
    filled = answers.reshape(-1, 15, 15)
    heights, widths = (filled.any(axis=axis).sum(axis=1) for axis in (2, 1))
    assert set(heights) == set(widths) == set(range(3, 13))
    assert (answers.sum(axis=1) == heights * widths).all()
    assert (starts <= answers).all()
    assert starts.sum() / answers.sum() == pytest.approx(0.3, abs=0.005)


def test_a_given_start_wants_the_smallest_rectangle():
    start = np.zeros((5, 6), int)
    start[1, 1] = start[2, 4] = 1
    assert cla_tui.evaluate("rectangle", 0, test_cases=[start]).precision == pytest.approx(1 - 8 / 30)


def test_trace_and_evaluate_agree_on_drawn_rectangles(cli):
    words = f"rectangle --rules {FILL} --set cells=6 --set rows=6 --seed 1 --test-cases 300"
    assert cli(f"trace {words}").out.count("solved") == cli(f"evaluate {words} --json").json()["solved_cases"] > 0


def test_a_users_task_works_on_a_torus():
    assert cla_tui.evaluate(EXAMPLES / "any_one.py", ANY, cells=5, rows=4, test_cases=600).solved == 1


def test_paint_covers_a_square_that_wraps():
    run = cla_tui.load("density-2d", rules=0, cells=5, rows=4)
    run.paint(0, 0, MAJORITY, size=3)
    painted = np.reshape(run.rules, (4, 5)) == MAJORITY
    assert np.argwhere(painted).tolist() == [[y, x] for y in (0, 1, 3) for x in (0, 1, 4)]


def test_a_case_names_the_generation_that_it_began_in():
    run = cla_tui.load("density-2d", seed=1)
    view = run.view()
    assert view.remark("states") == "tick 0/30"
    run.step(3)
    assert view.remark("states") == "gen 0, tick 0/30"


def test_no_two_rules_share_a_color():
    run = cla_tui.load("rectangle", seed=1)
    view = run.view()
    for _ in range(10):
        run.step(50)
        colors = view.content("rules").read(np.arange(15), np.arange(15)).ravel()
        rules = Rules.from_tables(run.model.shown())
        pairs = {(color, rules.name(rule)) for color, rule in zip(colors, rules, strict=True) if color >= 0}
        assert len(pairs) == len(dict(pairs)) > 1
        assert pairs == {(row[0], row[1][0]) for row in view.content("census").rows if row[0] >= 0}


@pytest.mark.parametrize(("preset", "y", "side"), [("density", 0, "right"), ("density-2d", 2, "E")])
def test_the_inspector_compares_a_cell_with_its_neighbors(preset, y, side):
    run = cla_tui.load(preset, seed=1)
    run.step(3)
    text, fitness = "\n".join(run.view().inspect(4, y, None).lines), run.model.population.points / run.params["cases"]
    assert f"Fitness {fitness[15 * y + 4]:.1%}" in text
    assert f"{side} {fitness[15 * y + 5]:.1%}" in text


def test_the_view_plays_a_users_start_to_its_verdict():
    view = cla_tui.load("density-2d", rules=MAJORITY, cells=3, rows=3, steps=0).view()
    view.try_start("110 111 111")
    view.next_case()
    assert view.content("states").legend[0].label == "8 of 9 are 1: want all 1 (yours)"
    assert view.remark("states") == "solved at tick 1"
    assert view.content("states").read(np.arange(3), np.arange(3)).all()
    assert "= 11111 → 1" in view.inspect(2, 1, None).lines[0]


@pytest.mark.parametrize(
    ("preset", "rounds", "least"), [("sync-2d", 1, 1), ("rectangle", 2, 0.979), ("ordering", 1, 0.95)]
)
def test_search_soon_beats_the_best_of_100_evolutions(preset, rounds, least):
    assert cla_tui.search(preset, rounds=rounds, seed=1).test.precision >= least


def test_a_torus_is_swept_and_plotted(cli):
    rows = cla_tui.sweep("rectangle", {"rows": [5, 6]}, cells=6, steps=5, runs=1, seed=1, jobs=1)
    assert [row["rules"].count("hex:") for row in rows] == [30, 36]
    run = cla_tui.load("rectangle", cells=6, rows=5, seed=1)
    run.step(5)
    assert rows[0]["precision"] == run.test().precision
    assert run.plot("fitness").axes[0].images[0].get_array().shape[:2] == (5, 6)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run density-2d --set rows=2", "north and south"),
        ("run density-2d --set rows=700", "limit of 10,000"),
        ("run density-2d --set radius=2", "no effect"),
        ("run density-2d --set rules=gkl", "32 bits"),
        ("run density-2d --set rules=1*31", "do not fill 15×15"),
        ("run ordering --set rows=3", "is for a ring"),
        ("run rectangle --set rows=1", "is for a torus"),
        ("run rectangle --set starts=coin", "no effect"),
        ("evaluate rectangle --rules 0 --exact", "odds"),
        ("trace density-2d --rules 0 --particles", "is for a ring"),
    ],
)
def test_refusals(cli, words, message):
    result = cli(words)
    assert result.status == 2
    assert message in result.err
