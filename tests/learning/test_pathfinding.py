"""Pathfinding."""

from itertools import pairwise

import pytest

import cla_tui
from tests import naive
from tests.samples import random_terrain, solve, write_map


@pytest.mark.parametrize("moves", [4, 8])
@pytest.mark.parametrize("seed", range(8))
def test_paths_are_shortest_or_truly_absent(seed, moves):
    terrain = random_terrain(seed, 25, 14)
    run = solve("pathfinding", map=write_map(terrain), moves=moves, seed=seed, steps=50_000)
    shortest = naive.shortest_path(terrain, (0, 0), (24, 13), moves)
    if shortest is None:
        assert (run.solved, run.metrics["path_length"]) == (False, None)
        with pytest.raises(cla_tui.InputError, match="cannot be reached"):
            _ = run.answer
        return
    path = run.answer
    steps = [dict(naive.open_moves(terrain, *here, moves).values())[there] for here, there in pairwise(path)]
    assert (path[0], path[-1]) == ((0, 0), (24, 13))
    assert sum(steps) == pytest.approx(shortest) == run.metrics["path_length"]


def test_walls_and_a_moved_goal_get_new_routes():
    run = solve("pathfinding", map=write_map([".....", ".@@@.", "....."]), start="0,0", goal="4,0", seed=1)
    lengths = [run.metrics["path_length"]]
    for edit in (lambda: run.paint(2, 0, "wall"), lambda: run.set(goal=(4, 2)), lambda: run.paint(2, 2, "wall")):
        edit()
        run.step(20_000)
        lengths.append(run.metrics["path_length"])
    assert lengths == [4, 8, 6, None]
    assert run.metrics["reached"] == 0.5  # the part that is cut off has stopped counting up
    with pytest.raises(cla_tui.InputError, match="in a wall"):
        run.set(goal="1,1")
    run.paint(2, 0, "floor")
    run.step(20_000)
    assert (run.solved, run.params["goal"], run.metrics["path_length"]) == (True, "4,2", 6)


@pytest.mark.parametrize(
    ("rows", "length"), [([".GS."], 3), ([".W."], None), (["WWW"], 2), ([".T.", ".O.", "..."], 6), (["."], 0)]
)
def test_terrain_letters(rows, length):
    run = solve("pathfinding", map=write_map(rows), goal=(len(rows[0]) - 1, 0), steps=5000, seed=1)
    assert run.metrics["path_length"] == length


@pytest.mark.parametrize("side", [3, 4, 48, 255])
def test_mazes_can_be_solved(side):
    assert solve("pathfinding", width=side, height=side, seed=side).solved
