"""The genetic method against the naive reference, through the shared code, and its search."""

import itertools

import numpy as np
import pytest

import cla_tui
from cla_tui.core.errors import InputError
from cla_tui.evolving.algorithms.genes import Genes
from cla_tui.evolving.algorithms.pools import Pool, TriedRules, unscored
from cla_tui.evolving.notation import read_rules
from tests import naive_genetic
from tests.conftest import EXAMPLES

SMALL = {"cells": 29, "seed": 3, "population": 30, "cases": 100}


def table_of(name):
    return cla_tui.load("gkl", rules=name).rules.tables()[0]


@pytest.mark.parametrize(
    ("problem", "radius", "training", "crossover", "symmetric"),
    [
        ("density", 3, "uniform", "one-point", "no"),
        ("density", 2, "skewed", "uniform", "yes"),
        ("sync", 1, "coin", "uniform", "no"),
    ],
)
def test_evolution_matches_the_reference_bit_for_bit(problem, radius, training, crossover, symmetric):
    choices = {"radius": radius, "training": training, "crossover": crossover, "symmetric": symmetric}
    sizes = {"cells": 9, "ticks": 11, "cases": 20, "population": 8, "elite": 0.4, "mutation": 0.05}
    run = cla_tui.load(problem, method="genetic", seed=9, keep="last", **choices, **sizes)
    reference = naive_genetic.evolve(problem, 9, 9, 11, 20, radius, training, 8, 3, crossover, 0.05, symmetric == "yes")
    for rule, fitness, mean in itertools.islice(reference, 6):
        run.step()
        assert (list(run.rules), run.metrics["fitness"], run.metrics["mean"]) == ([rule], fitness, mean)


def test_the_preset_beats_gkl_with_the_same_bits_on_any_number_of_threads():
    runs = [cla_tui.load("genetic", seed=1, jobs=jobs) for jobs in (1, 3)]
    for run in runs:
        run.step(run.params["warmup"] + 5)
    np.testing.assert_equal(*(run.model.state() for run in runs))
    assert runs[0].test().solved_interval[0] > 0.816


def test_the_kept_rule_is_the_best_that_was_checked():
    run, fittest = cla_tui.load("genetic", keep="last", **SMALL), []
    for _ in range(25):
        run.step()
        fittest.append(run.rules)
    run.set(keep="best")
    checked = run.history["checked"]
    assert (checked[run.kept_generation - 1], run.rules) == (checked.max(), fittest[run.kept_generation - 1])
    assert all(checked[int(generation) - 1] == share for share, generation in run.model.leaps_so_far())
    assert run.model.leaps_so_far()[-1, 0] > checked.max() - 0.02


def test_a_run_rewinds_and_resumes_through_a_change():
    run = cla_tui.load("genetic", warmup=9, **SMALL)
    run.step(5)
    run.set(mutation=0.1, training="coin", elite=0.5)
    run.step(3)
    run.save("run.npz")
    run.step(6)
    end, resumed = {name: array.copy() for name, array in run.model.state().items()}, cla_tui.load("run.npz")
    run.go_to(2)
    for other in run, resumed:
        other.go_to(14)
        np.testing.assert_equal(other.model.state(), end)
    assert cla_tui.evaluate("run.npz", test_cases=999) == cla_tui.load("run.npz").test(999)
    assert cla_tui.evaluate("run.npz", cells=41, test_cases=999) == cla_tui.evaluate(
        "genetic", cla_tui.load("run.npz").rules, cells=41, seed=3, test_cases=999
    )


@pytest.mark.parametrize(
    ("source", "params"),
    [(EXAMPLES / "any_one.py", {"warmup": 2}), ("density-2d", {"cells": 5, "rows": 5}), ("sync", {"radius": 2})],
)
def test_any_task_evolves_is_shown_and_can_be_searched(source, params):
    run = cla_tui.load(source, method="genetic", seed=1, population=20, cases=50, **params)
    run.step(12)
    assert run.metrics["mean"] > run.history["mean"][0]
    view = run.view()
    assert all(view.content(panel.name) for panel in view.panels(run.model.params))
    assert "of 20 rules" in view.inspect(1, 0, None).lines[0]
    params = {key: value for key, value in params.items() if key != "warmup"}
    assert len(cla_tui.search(source, method="genetic", rounds=3, seed=1, **params).rules) == 1


def test_the_chart_marks_the_records():
    run = cla_tui.load("genetic", seed=1)
    run.step()
    assert dict(run.view().references()) == pytest.approx(
        {"gkl": 0.816, "coevolution2": 0.86, "wolz": 0.883}, abs=0.004
    )


def test_the_shipped_rule_beats_the_best_published_one():
    ours, theirs = (cla_tui.evaluate(rules=name, seed=1, test_cases=500_000) for name in ("genetic-best", "wolz"))
    assert ours.solved_interval[0] > max(theirs.solved_interval[1], 0.883)


def test_evolution_can_start_from_a_rule():
    run = cla_tui.load("genetic", rules="gkl", **SMALL)
    run.step()
    assert set(run.rules) == set(read_rules("gkl").numbers)


@pytest.mark.parametrize(
    ("source", "params", "words"),
    [
        ("genetic", {"rules": "coevolution2"}, "not symmetric"),
        ("density", {"method": "genetic", "rules": "density-29-1"}, "these rules differ"),
        ("genetic", {"population": 10_000, "cases": 10_000}, "population × cells"),
        ("density", {"population": 50}, "no effect when method = cellular"),
    ],
)
def test_refusals(source, params, words):
    with pytest.raises(InputError, match=words):
        cla_tui.load(source, **params)


@pytest.mark.parametrize("is_symmetric", [False, True])
def test_a_mirrored_rule_runs_in_mirror_image(is_symmetric):
    genes, start = Genes(3, is_symmetric), np.random.default_rng(0).integers(0, 2, 31)
    own = genes.random(5, 1)
    one, other = ("".join(map(str, genes.tables(its)[0])) for its in (own, genes.mirrored(own)))
    one, other = (f"hex:{int(bits, 2):032x}" for bits in (one, other))
    assert cla_tui.trace(one, start, 9).tolist() == cla_tui.trace(other, start[::-1], 9)[:, ::-1].tolist()


def test_a_pool_keeps_the_best_of_twins_and_drops_the_hopeless():
    task, genes = cla_tui.load("genetic", seed=1).model.task, Genes(3, is_symmetric=True)
    wolz, gkl, das = (genes.of(table_of(name)) for name in ("wolz", "gkl", "das"))
    twin = genes.mirrored(wolz ^ (np.arange(64) == 9))
    pool = Pool(task, genes, 2, 1, (128, 8192), 1, unscored(np.empty((0, 64), np.uint8)))
    pool = pool.admitting(pool.qualifiers(np.array([twin, gkl, wolz, das ^ 1]), 1, float), 2)
    assert pool.members.genes.tolist() == [wolz.tolist(), gkl.tolist()]
    assert not len(pool.qualifiers(np.array([twin, das ^ 1]), 3, float).genes)


def test_a_rule_is_tried_once():
    tried, genes = TriedRules(16), Genes(3, is_symmetric=False).random(1, 6)
    assert tried.untried(genes[[0, 1, 0, 2]]).tolist() == genes[:3].tolist()
    assert tried.untried(genes).tolist() == genes[3:].tolist()


def test_search_finds_particles_and_the_same_rule_on_any_number_of_threads():
    one, other = (cla_tui.search("genetic", cells=49, rounds=33, seed=1, jobs=jobs) for jobs in (1, 2))
    assert one == other
    assert one.test.solved > 0.85
