"""The ring's kernels against the naive reference, and against published figures."""

import itertools
import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import cla_tui
from cla_tui.evolving.notation import named_rules
from cla_tui.evolving.tasks import TASKS
from tests import known, naive
from tests.conftest import EXAMPLES


def random_rules(seed, cells, radius):
    rng = random.Random(seed)
    return [rng.getrandbits(2 ** (2 * radius + 1)) for _ in range(cells)]


@given(st.integers(0, 999), st.integers(1, 3), st.lists(st.integers(0, 1), min_size=1, max_size=70), st.integers(0, 20))
def test_traces_match_the_reference(seed, radius, start, ticks):
    rules = random_rules(seed, len(start), radius)
    assert cla_tui.trace(rules, start, ticks, radius).tolist() == naive.rows_of(rules, radius, start, ticks)


@pytest.mark.parametrize(("rules", "rows"), known.TRACES)
def test_known_traces(cli, rules, rows):
    assert cli("trace", "--rules", rules, "--start", rows.split()[0], "--ticks", 3).out.split() == rows.split()


@pytest.mark.parametrize(
    ("problem", "cells", "ticks", "cases", "radius", "starts"),
    [
        ("density", 7, 7, 65, 1, "skewed"),
        ("density", 6, 19, 530, 1, "coin"),
        ("density", 67, 2, 9, 1, "uniform"),
        ("density", 16, 24, 321, 1, "skewed"),
        ("density", 32, 17, 5, 1, "coin"),
        ("sync", 64, 9, 3, 1, "coin"),
        ("sync", 3, 1, 33, 1, "coin"),
        ("sync", 10, 25, 30, 1, "uniform"),
        ("sync", 9, 5, 21, 2, "coin"),
        ("density", 11, 6, 17, 3, "skewed"),
    ],
)
def test_evolution_matches_the_reference_bit_for_bit(problem, cells, ticks, cases, radius, starts):
    run = cla_tui.load(
        problem, seed=9, cells=cells, ticks=ticks, cases=cases, radius=radius, starts=starts, mutation=0.05, keep="last"
    )
    generations = list(naive.evolve(problem, 9, cells, ticks, cases, radius, starts, 0.05, 6))
    for rules, fitness in generations:
        run.step()
        assert (list(run.rules), run.metrics["fitness"]) == (rules, fitness)
    run.set(keep="best")
    best = max(range(6), key=lambda at: (generations[at][1], at))
    assert (run.kept_generation, list(run.rules), run.metrics["best"]) == (best + 1, *generations[best])


@pytest.mark.parametrize(
    ("problem", "rules", "ticks"),
    [
        ("density", [232] * 4 + [184] * 4, 40),
        ("density", [232] * 9, 14),
        *(("sync", [31, 31, 17, 17, 7, 47, 47], t) for t in range(5, 9)),
    ],
)
def test_evaluation_matches_the_reference(problem, rules, ticks):
    """These rules settle early, which the kernel notices."""
    result = cla_tui.evaluate(problem, rules, ticks=ticks, starts="uniform", seed=4, test_cases=700)
    drawn = naive.starts(naive.key(4, 0, naive.TESTING), problem, "uniform", len(rules), 700)
    points, solved = zip(*(naive.play(problem, rules, 1, start, ticks) for start in drawn), strict=True)
    scores = np.mean(points, axis=1) / (3 if problem == "sync" else 1)
    assert (result.precision, result.solved_cases, result.cases) == (pytest.approx(scores.mean()), sum(solved), 700)
    if scores.std() > 0.05:
        low, high = result.precision_interval
        assert high - low == pytest.approx(2 * 1.96 * scores.std(ddof=1) / math.sqrt(700), rel=0.02)


@pytest.mark.parametrize(
    ("problem", "cells", "radius", "starts"),
    [("density", 4, 1, "coin"), ("density", 10, 1, "skewed"), ("sync", 11, 1, "uniform"), ("density", 9, 3, "uniform")],
)
def test_exact_evaluation_matches_the_reference(problem, cells, radius, starts):
    rules = {1: [232, 184, 31, 17] * 3, 3: [known.RECORDS["gkl"][0]] * 9}[radius][:cells]
    result = cla_tui.evaluate(problem, rules, radius=radius, starts=starts, exact=True)
    weights = naive.chances_of_ones(problem, starts, cells)
    every = [start for start in itertools.product((0, 1), repeat=cells) if problem == "sync" or 2 * sum(start) != cells]
    points, solved = zip(*(naive.play(problem, rules, radius, start, cells) for start in every), strict=True)
    odds = [weights[sum(start)] / math.comb(cells, sum(start)) for start in every]
    assert (result.cases, result.solved_cases) == (len(every), sum(solved))
    assert result.solved == pytest.approx(np.dot(odds, solved))
    assert result.precision == pytest.approx(np.dot(odds, np.mean(points, axis=1)) / (3 if problem == "sync" else 1))
    assert result.solved_by_ones[1] == np.mean([ok for start, ok in zip(every, solved, strict=True) if sum(start) == 1])
    assert not solved[every.index(tuple(map(int, result.failing_start)))]


@pytest.mark.parametrize(("name", "ticks", "solved_cases", "precision"), known.EXACT)
def test_known_exact_counts(name, ticks, solved_cases, precision):
    result = cla_tui.evaluate(name.split("-")[0], name, ticks=ticks, starts="coin", exact=True)
    assert (result.cases, result.solved_cases) == (2**29, solved_cases)
    assert result.precision == pytest.approx(precision, abs=1e-9)
    assert (result.failing_start is None) == (solved_cases == 2**29)


@pytest.mark.parametrize("name", known.AUTOMATA)
def test_published_automata(name):
    result = cla_tui.evaluate(name.split("-")[0], name, seed=1, test_cases=400_000)
    assert (result.precision, result.solved) == pytest.approx(known.AUTOMATA[name], abs=0.004)


@pytest.mark.parametrize("name", known.RECORDS)
def test_record_rules(name):
    number, published = known.RECORDS[name]
    assert cla_tui.load("density", rules=name).rules[0] == number
    result = cla_tui.evaluate(rules=name, seed=1, source="gkl", problem=named_rules()[name]["settings"]["problem"])
    assert result.solved == pytest.approx(published, abs=0.008)


def test_figures_do_not_depend_on_the_number_of_threads():
    results = [cla_tui.evaluate(rules="gkl", cells=99, seed=1, test_cases=300_001, jobs=jobs) for jobs in (1, 3)]
    assert results[0] == results[1]


@pytest.mark.parametrize("preset", ["density", "rectangle"])
def test_generations_do_not_depend_on_the_number_of_threads(preset):
    models = [cla_tui.load(preset, seed=1, cases=150_001 if preset == "density" else 20_000).model for _ in range(3)]
    for jobs, model in enumerate(models, 1):
        model.jobs = jobs
        model.advance(4)
    for model in models[1:]:
        np.testing.assert_equal(model.state(), models[0].state())


@pytest.mark.parametrize("problem", TASKS)
def test_a_generation_gives_the_points_that_evaluation_gives(problem):
    """The kernel for few cases keeps only the ticks that a task says it scores."""
    model = cla_tui.load(problem, seed=1, cases=50).model
    model.advance(1)
    key = naive.key(1, 0, naive.TRAINING, 1)
    cases = model.task.cases(key - (key >> 63 << 64), 0, 50)
    assert (model.population.points == model.task.outcomes(model.population.rules, cases).points.sum(axis=0)).all()


def test_skewed_starts_follow_their_definition():
    task, rng = cla_tui.load("density").model.task, np.random.default_rng(0)
    ours = np.concatenate([task.cases(5, block, 10**9).starts for block in range(200)])
    f = np.where(rng.random(10**6) < 0.6, rng.uniform(0, 1 / 3, 10**6), rng.uniform(0.2, 0.45, 10**6))
    ones = np.where(rng.random(10**6) < 0.5, (f * 29).astype(int), 29 - (f * 29).astype(int))
    assert np.bincount(ours.sum(axis=1).astype(int)) / len(ours) == pytest.approx(np.bincount(ones) / 10**6, abs=0.003)
    assert ours[ours.sum(axis=1) == 5].mean(axis=0) == pytest.approx(5 / 29, abs=0.025)


@pytest.mark.parametrize("cells", [29, 49])
def test_default_evolution_is_good_over_100_seeds(cells):
    def median(problem):
        return np.median([row["precision"] for row in cla_tui.sweep(problem, cells=cells, seed=0, runs=100, jobs=1)])

    assert median("sync") >= 0.999
    assert median("density") > max(0.87, cla_tui.evaluate("density", 232, cells=cells, seed=0).precision)


def test_a_result_carries_its_radius():
    run = cla_tui.load("density", radius=2, seed=3)
    run.step(20)
    assert cla_tui.evaluate("density", run.rules, seed=3) == run.test()


def test_a_tie_is_called_a_tie(cli):
    assert "tie" in cli("trace density --rules 232 --start 001101").out


def test_a_users_ring_task_is_learned():
    run = cla_tui.load(EXAMPLES / "any_one.py", seed=1)
    run.step(200)
    assert run.test(2000).precision > 0.9 > run.history["fitness"][0]
    assert cla_tui.evaluate(EXAMPLES / "any_one.py", 254, test_cases=2000).solved == 1


def test_search_beats_the_report_and_repeats_by_rounds():
    found, again = (cla_tui.search("density", rounds=2, seed=1, jobs=jobs) for jobs in (1, 3))
    assert found == again
    assert found.test.precision > 0.955
    assert found.test.solved > 0.8
    assert found.test == cla_tui.evaluate("density", found.rules, seed=1)


def test_a_timed_search_reports_rounds_that_reproduce_it(cli):
    timed = cli("search density --set cells=9 --seconds 0.5 --seed 2 --json").json()
    assert cli(f"search density --set cells=9 --rounds {timed['rounds']} --seed 2 --json").json() == timed


def test_search_stops_at_rules_that_solve_every_start():
    found = cla_tui.search("sync", cells=19, rounds=50, seed=1)
    assert found.is_perfect
    assert cla_tui.evaluate("sync", found.rules, exact=True).solved_cases == 2**19
