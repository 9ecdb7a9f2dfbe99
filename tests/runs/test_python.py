"""What Python and notebooks put in and get out."""

import re

import networkx as nx
import numpy as np
import pytest
from jupyter_client.manager import run_kernel
from PIL import Image

import cla_tui
from tests.samples import solve, state

PIXELS = np.random.default_rng(0).integers(256, size=(9, 12, 3), dtype=np.uint8)


@pytest.mark.parametrize(
    ("source", "given"),
    [
        ("coloring", {"graph": nx.grid_2d_graph(3, 3)}),
        ("coloring", {"graph": [("a", "b"), ("b", "c")]}),
        ("denoise", {"image": PIXELS}),
        ("denoise", {"image": Image.fromarray(PIXELS)}),
        ("pathfinding", {"map": np.array([[0, 1, 0], [0, 0, 0]])}),
    ],
)
def test_objects_stand_in_for_files_and_such_runs_save_and_resume(source, given):
    run = cla_tui.load(source, seed=1, **given)
    run.step(1)
    run.save("a.npz")
    again = cla_tui.load("a.npz")
    for each in (run, again):
        each.step(500)
    assert state(again) == state(run)
    np.testing.assert_equal(again.answer, run.answer)


def test_a_coloring_comes_back_by_node_and_a_sweep_takes_graphs():
    graph = nx.relabel_nodes(nx.petersen_graph(), lambda node: f"node {node}")
    colors = solve("coloring", graph=graph, actions=3, seed=1).answer
    assert colors.keys() == set(graph) and all(colors[one] != colors[other] for one, other in graph.edges)
    rows = cla_tui.sweep("coloring", {"graph": [graph, nx.complete_graph(5)]}, actions=3, runs=1, seed=1, jobs=1)
    assert [row["solved"] for row in rows] == [True, False]


def test_a_grid_gives_copies_of_its_arrays():
    run = solve("consensus", seed=1, width=5, height=4, actions=3, steps=9)
    before = state(run)
    assert (run.actions.shape, run.probabilities.shape) == ((4, 5), (4, 5, 3))
    assert run.rewards.mean() == pytest.approx(run.metrics["rewarded"])
    assert run.probabilities.sum(axis=-1) == pytest.approx(1, abs=1e-4)
    for array in (run.actions, run.probabilities, run.rewards):
        array.fill(0)
    assert state(run) == before
    with pytest.raises(cla_tui.InputError, match="has no actions"):
        _ = cla_tui.load("sync").actions


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: cla_tui.sweep("consensus", {"alpha": [7]}),
        lambda: cla_tui.sweep("consensus", jobs=1, scheduler="unused"),
        lambda: cla_tui.sweep("consensus", {"alpha": [0], "alpha,beta": [1]}),
        lambda: cla_tui.evaluate("density", 232, cases=5),
        lambda: cla_tui.evaluate("density", 232, exact=True, test_cases=5),
        lambda: cla_tui.load("mine.toml"),
        lambda: cla_tui.load(nx.path_graph(3)),
        lambda: cla_tui.load("coloring", actions=3).answer,
        lambda: cla_tui.evaluate("density", "232*37", exact=True),
        lambda: cla_tui.evaluate("density"),
        lambda: cla_tui.search("density", seconds=1, rounds=1),
        lambda: cla_tui.trace(30, "center"),
    ],
)
def test_a_python_caller_is_never_told_of_command_line_options(mistake, tmp_path):
    (tmp_path / "mine.toml").write_text('problem = "j.py"')
    with pytest.raises(cla_tui.InputError) as caught:
        mistake()
    assert not re.search(r"--\w|[Pp]ress ", str(caught.value))


def test_a_run_and_its_figure_show_themselves_in_a_real_kernel(monkeypatch, tmp_path):
    for name in ("JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(name, str(tmp_path))
    cells = "import cla_tui\nrun = cla_tui.load(seed=1)\nrun.step(5)\nrun", "run.plot('actions')"
    messages = []
    with run_kernel() as kernel:
        for cell in cells:
            kernel.execute_interactive(cell, timeout=120, output_hook=messages.append)
    shown = [message["content"]["data"] for message in messages if "data" in message["content"]]
    assert [data["image/png"][:5] for data in shown] == ["iVBOR"] * 2
    assert shown[0]["text/plain"] == "<Run consensus, seed 1, epoch 5>"
