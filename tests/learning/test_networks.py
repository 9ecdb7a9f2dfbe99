"""Communities, and how graphs are drawn."""

import networkx as nx
import numpy as np
import pytest

import cla_tui
from cla_tui.core.errors import InputError
from cla_tui.core.panels import Layer, Network
from cla_tui.learning.graph_layout import node_places
from cla_tui.learning.problems.communities import planted_graph
from cla_tui.learning.topologies.graph import from_edges
from tests.samples import queens, solve, write_graph


def view(run):
    return run.model.view(run.model.params, run.steps)(run.model)


def test_the_planted_groups_are_found():
    runs = [solve("communities", seed=seed) for seed in range(20)]
    found = [run.metrics["modularity"] / view(run).references()[0].value for run in runs]
    assert np.median(found) == pytest.approx(1)
    assert min(found) > 0.7


@pytest.mark.parametrize("seed", range(5))
def test_communities_are_shown_in_the_plainest_colors(seed):
    run = solve("communities", seed=seed)
    shown, actions = view(run).content("graph").codes, run.model.observe("actions")
    assert shown.max() < 6
    assert len(set(zip(shown, actions, strict=True))) == len(set(shown)) == len(set(actions))
    bars = view(run).chances(0, 0)
    assert (bars.labels[shown[0]], bars.shares[shown[0]]) == (f"#{actions[0] + 1}", 1)


def test_unsettled_communities_say_so():
    early, late = (" ".join(solve("communities", steps=steps, seed=1).model.notes()) for steps in (2, 100))
    assert "more epochs" in early
    assert "more epochs" not in late


@pytest.mark.parametrize("mixing", [0, 0.3, 1])
def test_mixing_is_the_share_of_edges_between_groups(mixing):
    graph = planted_graph(3000, 3, mixing, 1)
    assert (graph.edges[:, 0] // 1000 != graph.edges[:, 1] // 1000).mean() == pytest.approx(mixing, abs=0.02)
    assert np.diff(graph.firsts).min() > 0


def test_a_graph_with_no_edges_has_no_modularity():
    run = solve("communities", graph=write_graph(3, []), steps=2)
    assert (run.metrics["modularity"], run.metrics["rewarded"]) == (None, 1)


def test_a_hub_too_large_for_a_users_judge_is_refused(tmp_path):
    (tmp_path / "mine.py").write_text("def judge(actions, neighbors): return actions == 0")
    with pytest.raises(InputError, match="one with 11,999 neighbors"):
        cla_tui.load("mine.py", graph=write_graph(12_000, [(1, n) for n in range(2, 12_001)]))


@pytest.mark.parametrize("side", [8, 30])
def test_a_layout_keeps_neighbors_close_and_nodes_apart(side):
    edges = np.array(nx.convert_node_labels_to_integers(nx.grid_2d_graph(side, side)).edges)
    graph = from_edges(side * side, np.random.default_rng(1).permutation(side * side)[edges])
    places = node_places(graph)
    assert (places == node_places(graph)).all()
    assert len(np.unique(places.round(2), axis=0)) == graph.nodes
    assert np.linalg.norm(np.diff(places[graph.edges], axis=1), axis=-1).mean() < 2 / side


@pytest.mark.parametrize(("nodes", "edges"), [(1, []), (2, [(0, 1)]), (9, []), (9, [(3, 4)]), (600, [(0, 1), (7, 8)])])
def test_any_graph_has_a_layout(nodes, edges):
    places = node_places(from_edges(nodes, np.array(edges, int).reshape(-1, 2)))
    assert places.shape == (nodes, 2)
    assert ((places >= 0) & (places <= 1)).all()


def test_a_network_marks_each_clash_once_and_shows_paint():
    run = cla_tui.load("coloring", graph=write_graph(25, queens(5)), scheme="linear", actions=9, seed=1)
    run.step(4)
    run.paint(2, 3, 1)
    network, colors = view(run).content("graph"), run.model.observe("actions")
    colors[17] = 0
    assert (network.codes == colors).all()
    assert tuple(network.addresses[17]) == (2, 3)
    clashes = [[u - 1, v - 1] for u, v in queens(5) if colors[u - 1] == colors[v - 1]]
    assert sorted(np.sort(network.marked).tolist()) == clashes != []


@pytest.mark.parametrize(("nodes", "kind"), [(60, Network), (60_000, Layer)])
def test_a_huge_graph_is_shown_as_pixels(nodes, kind):
    run = cla_tui.load("communities", nodes=nodes, actions=3, seed=1)
    assert all(isinstance(view(run).content(panel.name), kind) for panel in view(run).panels(run.model.params))
