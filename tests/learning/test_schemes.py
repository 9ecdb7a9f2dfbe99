"""Each scheme, schedule and topology against naive automata, and what the inspector says of them."""

import re
from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import cla_tui
from cla_tui.core.errors import InputError
from tests import naive
from tests.naive_schemes import ACTIVITY, ENVIRONMENT, SCHEMES
from tests.samples import state, write_graph

KARATE = nx.Graph(nx.karate_club_graph().edges)
KARATE.add_node(34)  # with no neighbors
KARATE = nx.Graph({node: KARATE[node] for node in sorted(KARATE)})


def karate():
    return write_graph(35, [(u + 1, v + 1) for u, v in KARATE.edges])


def on_lattice(wrap):
    return lambda actions, place: naive.neighbors(actions, place[1], place[0], 8, wrap)


def on_karate(actions, place):
    return [actions[other] for other in KARATE[place[0]]]


def inspection(run, place):
    model, (y, x) = run.model, place if len(place) == 2 else divmod(place[0], run.model.layout.width)

    def before():
        follower = run.timeline.follower()
        while follower.step < run.steps - 1:
            follower.advance(1)
        return follower.model

    return model.view(model.params, run.steps)(model).inspect(x, y, before)


def check_epochs(run, around, judge, affinity, epochs=12):
    """`judge(action, neighbors, index)` gives a reward. Yields the actions of each epoch that agrees."""
    model, params = run.model, run.model.params
    indices = model.topology.cells()
    cells = {place: SCHEMES[params.scheme](model.action_count, params, affinity) for place in np.ndindex(indices.shape)}
    held = None
    for epoch in range(1, epochs + 1):
        run.step()
        actions, rewards, chances = map(model.observe, ("actions", "rewards", "probabilities"))
        choices, turns = (naive.key(run.seed, 0, purpose, epoch) for purpose in (naive.ACTIONS, ACTIVITY))
        for place, cell in cells.items():
            index, neighbors = int(indices[place]), around(actions, place)
            assert rewards[place] == pytest.approx(float(judge(actions[place], neighbors, index)))
            if epoch == 1 or naive.share(turns, index) < params.activity:
                assert naive.choose(cell.chances, naive.share(choices, index)) in (None, actions[place])
                cell.learn(actions[place], rewards[place], neighbors)
            else:
                assert actions[place] == held[place]
            assert np.abs(chances[place] - cell.chances).max() < 1e-5
        assert run.metrics["rewarded"] == pytest.approx(rewards.mean())
        place, held = list(cells)[epoch], actions
        lines = "\n".join(inspection(run, place).lines)
        assert ("idle" in lines) == (epoch > 1 and naive.share(turns, int(indices[place])) >= params.activity)
        for name, shown in re.findall(r"P\((.+?)\) = .* = (.*)", lines):
            assert float(shown) == pytest.approx(chances[place][model.action_names().index(name)], abs=6e-4)
        yield actions


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("activity", [1, 0.4])
def test_a_scheme_on_a_torus_matches_the_reference(scheme, activity):
    run = cla_tui.load(width=23, height=5, scheme=scheme, activity=activity, seed=1)
    assert len(list(check_epochs(run, on_lattice(True), lambda own, others, _: others.count(own) >= 4, 1))) == 12


def test_pursuit_on_a_lattice_avoids_its_neighbors_and_solves_it():
    run = cla_tui.load("coloring", width=17, height=6, scheme="pursuit", actions=5, seed=1)
    assert len(list(check_epochs(run, on_lattice(False), lambda own, others, _: own not in others, -1))) == 12
    run.step(20_000)
    assert run.solved


@pytest.mark.parametrize(("scheme", "activity"), [("linear", 0.5), ("tsetlin", 0.7), ("pursuit", 1)])
def test_consensus_on_a_graph_matches_the_reference(scheme, activity):
    run = cla_tui.load(graph=karate(), actions=19, scheme=scheme, activity=activity, seed=1)

    def judge(own, others, index):
        return all(others.count(own) >= others.count(other) for other in others)

    for actions in check_epochs(run, on_karate, judge, 1):
        groups = [np.flatnonzero(actions == action).tolist() for action in set(actions)]
        assert run.metrics["modularity"] == pytest.approx(nx.community.modularity(KARATE, groups, weight=None))
        assert run.metrics["agreement"] == pytest.approx(np.mean([actions[u] == actions[v] for u, v in KARATE.edges]))
        assert run.metrics["majority"] == pytest.approx(max(map(len, groups)) / 35)
    assert run.answer == dict(enumerate(actions + 1, 1))


@pytest.mark.parametrize(("scheme", "chances"), [("linear", (0.2, 1, 0, 1)), ("pursuit", (0.7, 0.4))])
def test_a_bandit_matches_the_reference(scheme, chances):
    run = cla_tui.load("bandit", width=9, height=8, chances=chances, scheme=scheme, activity=0.8, seed=1)

    def judge(own, others, index):
        return naive.share(naive.key(1, 0, ENVIRONMENT, run.steps), index) < chances[own]

    for _ in check_epochs(run, lambda *_: [], judge, 0):
        of_best = run.model.observe("probabilities")[..., np.equal(chances, max(chances))]
        assert run.metrics["best_action"] == pytest.approx(of_best.sum(axis=-1).mean())


@pytest.mark.parametrize("actions", [2, 3])
def test_a_users_judge_grades_a_graph(actions):
    Path("mine.py").write_text(
        "def judge(actions, neighbors): return (1 + (neighbors == actions).sum(0)) / (1 + (neighbors >= 0).sum(0))"
    )
    run = cla_tui.load("mine.py", graph=karate(), actions=actions, alpha=0.3, activity=0.7, seed=1)
    epochs = check_epochs(run, on_karate, lambda own, others, _: (1 + others.count(own)) / (1 + len(others)), 0)
    assert len(list(epochs)) == 12


@pytest.mark.parametrize("scheme", ["tsetlin", "pursuit"])
def test_the_other_schemes_take_a_grade_as_a_chance(scheme):
    Path("mine.py").write_text("def judge(actions, neighbors): return 0.7 - 0.3 * actions")
    graded, bandit = (cla_tui.load(source, scheme=scheme, seed=1) for source in ("mine.py", "bandit"))
    graded.step(60)
    bandit.step(60)
    assert graded.model.observe("probabilities")[..., 0].mean() == pytest.approx(
        bandit.metrics["best_action"], abs=0.03
    )


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_run_with_paint_and_a_change_of_activity_rewinds_and_resumes(scheme):
    run = cla_tui.load(width=20, height=20, scheme=scheme, seed=1)
    run.step(5)
    run.set(activity=0)
    run.paint(3, 3, "orange", size=5)
    run.save("run.npz")
    resumed = cla_tui.load("run.npz")
    assert state(resumed) == state(run)
    assert (resumed.model.painted == run.model.painted).all()
    assert resumed.model.rewards.max() == 1
    for each in (run, resumed):
        each.step(3)
        assert (each.model.observe("actions")[1:6, 1:6] == 1).all()
        each.set(activity=0.5)
        each.step(20)
    assert state(resumed) == state(run)


@pytest.mark.parametrize("params", [{"depth": 5}, {"scheme": "tsetlin", "alpha": 1}, {"scheme": "pursuit", "beta": 0}])
def test_a_parameter_of_another_scheme_is_refused(params):
    with pytest.raises(InputError, match="has no effect when scheme = "):
        cla_tui.load(**params)
