"""Pursuit on a graph, and the generated map."""

import networkx as nx
import numpy as np
import pytest
from scipy import ndimage

import cla_tui
from cla_tui.core.errors import InputError
from cla_tui.core.panels import FAILED
from cla_tui.learning.problems.coloring.regions import generated_map
from tests.naive_turns import Turns
from tests.samples import solve

GRAPH = nx.gnp_random_graph(36, 0.5, seed=1)


@pytest.mark.parametrize(
    ("actions", "activity", "target"), [(6, 1, "given"), (2, 1, "given"), (6, 0.3, "given"), (20, 0.6, "fewest")]
)
def test_it_matches_the_reference_through_paint(actions, activity, target):
    run = cla_tui.load("coloring", graph=GRAPH, actions=actions, activity=activity, target=target, seed=3)
    run.step()
    naive = Turns(GRAPH, actions, 3, activity, target == "fewest", run.actions.tolist())
    naive.step()
    for epoch in range(1500 if actions == 2 else 400):  # with two colors, weights reach their limit
        if epoch % 90 == 0:
            run.paint(epoch // 90 % 6, 2, run.model.brushes()[1])
            naive.take(12 + epoch // 90 % 6, 1)
        run.step()
        naive.step()
        assert run.actions.tolist() == [naive.colors[node] for node in GRAPH]
        assert (run.metrics["conflicts"], run.rewards.tolist()) == (naive.conflicts(), naive.rewards())
        assert run.metrics["rewarded"] == np.mean(naive.rewards())
    assert run.model.nodes.weights.tolist() == [naive.weights[node] for node in GRAPH]


@pytest.mark.parametrize("given", [{"actions": 6}, {}])
def test_batches_rewinding_and_saving_change_nothing(given):
    whole, pieces = (cla_tui.load("coloring", graph=GRAPH, seed=2, **given) for _ in range(2))
    whole.step(3000)
    for step in (1, 7, 2500, 40, 1100):
        pieces.go_to(step)
    pieces.save("run.npz")
    pieces = cla_tui.load("run.npz")
    pieces.go_to(3000)
    np.testing.assert_equal(pieces.model.state(), whole.model.state())


def test_an_impossible_saved_state_is_refused():
    run = cla_tui.load("coloring", graph=GRAPH, actions=6, seed=2)
    run.step(5)
    run.model.nodes.queue[0] = 99
    run.save("run.npz")
    with pytest.raises(InputError, match="damaged"):
        cla_tui.load("run.npz")


def test_the_probabilities_predict_the_first_turn():
    expected, seen = np.zeros(2), np.zeros(2)
    for seed in range(8):
        model = cla_tui.load("coloring", graph=GRAPH, actions=5, activity=0.7, seed=seed).model
        model.advance(1)
        for _ in range(300):
            node = model.nodes.queue[0]
            own, chances = model.actions[node], model.probabilities(np.array(node))
            model.advance(1)
            assert chances.sum() == pytest.approx(1)
            assert chances[model.actions[node]] > 0 or model.step in (49, 145)  # weights start afresh
            expected += chances[own], chances[0]
            seen += model.actions[node] == own, model.actions[node] == 0
    assert seen == pytest.approx(expected, abs=60)


def test_a_dense_graph_with_planted_colors_is_solved():
    graph = nx.random_partition_graph([40] * 5, 0, 0.4, seed=1)
    run = cla_tui.load("coloring", graph=graph, actions=5, seed=1)
    run.step(2000)
    assert all(run.answer[u] != run.answer[v] for u, v in graph.edges)


def test_hubs_do_not_cost_colors():
    graph = nx.barabasi_albert_graph(3000, 3, seed=1)
    run = cla_tui.load("coloring", graph=graph, seed=1)
    run.step(2)
    assert run.findings["colors"] == max(nx.greedy_color(graph, "largest_first").values()) + 1


def test_a_dropped_color_cannot_be_painted():
    run = cla_tui.load("coloring", graph=nx.cycle_graph(9), seed=1)
    run.step(10)
    with pytest.raises(InputError, match="dropped"):
        run.paint(0, 0, 3)
    assert run.solved


@pytest.mark.parametrize(("width", "height", "regions"), [(72, 48, 48), (16, 9, 18), (40, 1, 5), (3, 3, 1)])
def test_each_region_of_a_map_is_in_one_piece(width, height, regions):
    region_map = generated_map(width, height, regions, 1)
    assert [ndimage.label(region_map.owners == region)[1] for region in range(regions)] == [1] * regions
    assert nx.is_planar(nx.Graph(region_map.graph.edges.tolist()))


@pytest.mark.parametrize("scheme", ["pursuit", "linear"])
def test_a_map_shows_a_painted_clash_and_mends_it(scheme):
    run = solve("map", regions=16, scheme=scheme, seed=1)
    owners, view = generated_map(72, 48, 16, 1).owners, run.view()

    def shown():
        return view.content("map").read(np.arange(48), np.arange(72))

    assert (shown() == run.actions[owners]).all()
    x = np.flatnonzero(np.diff(owners[30]))[0]
    run.paint(x, 30, run.actions[owners[30, x + 1]] + 1)
    assert shown()[30, x + 1] == FAILED
    assert set(owners[30, x : x + 2]) in map(set, view.content("graph").marked)
    assert view.inspect(x, 30, lambda: run.model).title.startswith(f"Region {owners[30, x] + 1} ")
    run.step(100_000)
    assert FAILED not in shown()


def test_the_inspector_says_why_a_node_that_clashes_stays():
    run = cla_tui.load("map", seed=1)
    run.step(3)
    nodes, region_map = run.model.nodes, generated_map(72, 48, 48, 1)
    region = np.flatnonzero((nodes.holds[:48] > 0) & (nodes.clashes[:48] > 0))[0]
    rivals = [n for n in run.model.neighbors(region) if run.model.actions[n] == run.model.actions[region]]
    assert not nodes.holds[rivals].any()
    assert "is waiting to move" in run.view().inspect(*region_map.sites[region], lambda: run.model).lines[1]
