"""Coloring."""

from pathlib import Path

import networkx as nx
import numpy as np
import pytest

import cla_tui
from tests import naive
from tests.samples import queens, solve, write_graph


def test_a_graph_gets_a_proper_coloring(cli):
    write_graph(36, queens(6))
    result = cli("run coloring --set graph=graph.col --set actions=7 --seed 1 --json --output colors.txt")
    colors = dict(np.loadtxt("colors.txt", int))
    assert (result.status, result.json()["solved"], result.json()["metrics"]["conflicts"]) == (0, True, 0)
    assert (sorted(colors), set(colors.values())) == (list(range(1, 37)), set(range(1, 8)))
    assert all(colors[u] != colors[v] for u, v in queens(6))


@pytest.mark.parametrize("preset", ["coloring", "checkerboard", "pathfinding"])
def test_a_run_stops_at_the_epoch_that_solves_it(preset):
    whole, single = solve(preset, seed=5), cla_tui.load(preset, seed=5)
    while not single.solved:
        single.step()
    single.step(10)
    assert (single.steps, single.answer) == (whole.steps, whole.answer)


def test_too_few_colors_is_said_and_nothing_is_written(cli):
    write_graph(25, queens(5))
    result = cli("run coloring --set graph=graph.col --set actions=4 --steps 500 --json --output colors.txt")
    assert (result.status, result.json()["solved"], Path("colors.txt").exists()) == (1, False, False)
    assert "at least 5" in result.err


def test_an_unsolved_coloring_claims_no_more_than_it_knows(cli):
    write_graph(5, [(1, 2), (2, 3), (3, 4), (4, 5), (5, 1)])
    assert "may need more" in cli("run coloring --set graph=graph.col --set actions=2 --steps 99").err


def test_a_painted_clash_is_mended():
    run = solve("coloring", seed=1)
    solved_at = run.steps
    run.paint(5, 5, 1, size=3)
    assert not run.solved
    run.step(100_000)
    assert run.solved
    assert run.steps > solved_at + 1


@pytest.mark.parametrize("scheme", ["linear", "pursuit"])
def test_an_unsolved_coloring_gives_its_best_epoch(scheme):
    run = cla_tui.load("coloring", graph=nx.mycielski_graph(6), actions=5, scheme=scheme, seed=1)
    run.step(500)
    conflicts = run.history["conflicts"]
    assert run.findings == {"best_conflicts": conflicts.min(), "best_epoch": conflicts.argmin() + 1}
    assert f"at epoch {conflicts.argmin() + 1}" in run.failure()


def test_a_hopeless_coloring_stops_at_once(cli):
    result = cli("run coloring --set actions=3 --json")
    assert (result.status, result.json()["steps"]) == (1, 0)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, ("pursuit", "fewest")),
        ({"actions": 9}, ("pursuit", "given")),
        ({"actions": 9, "target": "fewest"}, ("pursuit", "fewest")),
        ({"beta": 0.2}, ("linear", None)),
    ],
)
def test_what_is_given_with_a_graph_picks_the_method(given, expected):
    params = cla_tui.load("coloring", graph=nx.petersen_graph(), **given).params
    assert (params["scheme"], params.get("target")) == expected


@pytest.mark.parametrize(
    ("graph", "colors", "is_proved"),
    [
        (nx.Graph(queens(5)), 5, True),
        (nx.les_miserables_graph(), 10, True),
        (nx.empty_graph(3), 1, True),
        (nx.empty_graph(1), 1, True),
        (nx.complete_graph(40), 40, True),
        (nx.mycielski_graph(5), 5, False),
    ],
)
def test_the_fewest_colors_are_found_and_only_a_clique_proves_them(graph, colors, is_proved):
    run = cla_tui.load("coloring", graph=graph, seed=1)
    run.step(20_000)
    assert (run.findings["colors"], run.findings["proved"], run.steps < 20_000) == (colors, is_proved, is_proved)
    assert (set(run.answer), set(run.answer.values())) == (set(graph), set(range(1, colors + 1)))
    assert all(run.answer[u] != run.answer[v] for u, v in graph.edges)


def test_a_proved_run_shows_its_answer():
    run = solve("coloring", graph=nx.les_miserables_graph(), seed=1)
    assert (run.metrics["colors_left"], run.view().actions().legend[0].label) == (10, "10 colors")
    assert (run.actions + 1).tolist() == list(run.answer.values())


def test_a_graph_alone_reports_its_colors_and_writes_the_best(cli):
    write_graph(36, queens(6))
    result = cli("run graph.col --steps 20000 --seed 1 --json --output colors.txt")
    colors = dict(np.loadtxt("colors.txt", int))
    assert (result.status, result.json()["colors"], result.json()["proved"]) == (0, 7, False)
    assert all(colors[u] != colors[v] for u, v in queens(6))


def test_a_clique_is_never_overstated():
    for seed in range(30):
        graph = nx.gnp_random_graph(25, 0.1 + seed / 40, seed)
        largest = max(map(len, nx.find_cliques(graph)))
        found = cla_tui.load("coloring", graph=graph).findings["lower_bound"]
        assert largest - 1 <= found <= largest
        assert found == naive.greedy_clique({node: set(graph[node]) for node in graph})
