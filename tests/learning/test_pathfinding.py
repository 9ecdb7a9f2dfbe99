"""Pathfinding."""

from itertools import pairwise

import numpy as np
import pytest

import cla_tui
from cla_tui.core.panels import LEVELS
from cla_tui.learning.problems.pathfinding.generated_maze import maze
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


@pytest.mark.parametrize(("width", "height"), [(3, 3), (4, 9), (21, 14)])
def test_a_maze_matches_the_reference(width, height):
    ys, xs = np.nonzero(maze(width, height, seed=width))
    assert set(zip(xs.tolist(), ys.tolist(), strict=True)) == naive.maze(width, height, width)


def test_an_unreachable_goal_stops_the_command_at_once(cli):
    result = cli(f"run pathfinding --set map={write_map(['.T.'])} --json")
    assert (result.json()["steps"], result.json()["solved"]) == (0, False)
    assert "cannot be reached" in result.json()["notes"][0]


def test_a_larger_map_is_shown_at_a_higher_speed():
    maps = {}, {"width": 201, "height": 101}, {"map": np.zeros((100, 300))}, {"map": np.zeros((100, 300)), "speed": 5}
    assert [cla_tui.load("pathfinding", **params).params["speed"] for params in maps] == [50, 302, 400, 5]


def test_the_spread_of_costs_shows_in_the_main_picture():
    run, everything = cla_tui.load("pathfinding", seed=1), np.arange(23)
    lit = []
    for _ in range(3):
        run.step(40)
        codes = run.view().content("path").read(everything, everything)
        lit.append(((codes >= 0) & (codes < LEVELS)).sum())
    assert 0 < lit[0] < lit[1] < lit[2]
