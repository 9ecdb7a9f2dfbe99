"""Coloring."""

from pathlib import Path

import numpy as np
import pytest

import cla_tui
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
