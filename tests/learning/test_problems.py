"""Coloring, denoising and pathfinding, from input files to answers."""

from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import cla_tui
from tests import naive
from tests.benchmarks.pictures import corrupt, median, picture
from tests.samples import grid, queens, random_terrain, write_graph, write_map


def solve(source, **params):
    run = cla_tui.load(source, **params)
    run.step(run.params["steps"])
    return run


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
    run = solve("pathfinding", map=write_map(rows), goal=(len(rows[0]) - 1, 0), steps=5000)
    assert run.metrics["path_length"] == length


@pytest.mark.parametrize("side", [3, 4, 48, 255])
def test_mazes_can_be_solved(side):
    assert solve("pathfinding", width=side, height=side, seed=side).solved


def denoised(noisy, **params):
    Image.fromarray(noisy * 255).save("noisy.png")
    return solve("denoise", image="noisy.png", seed=1, **params).answer // 255


@pytest.mark.parametrize("noise", [0.1, 0.2, 0.3])
def test_denoising_beats_a_median_filter(noise):
    def ratio(kind, **params):
        pairs = [(clean := picture(kind, seed), corrupt(clean, noise, seed)) for seed in range(6)]
        ours = sum((denoised(noisy, **params) != clean).sum() for clean, noisy in pairs)
        return ours / sum((median(noisy) != clean).sum() for clean, noisy in pairs)

    assert max(map(ratio, ("text", "lines", "blobs"))) <= 0.9
    assert ratio("shapes", weight=1) <= 0.5


def test_images_of_every_kind_read_alike():
    bits = picture("text", 1)[:30, :50]
    gray = Image.fromarray(bits * 255)
    turned = Image.Exif()
    turned[0x0112] = 6
    transparent = Image.new("RGBA", gray.size, "black")
    transparent.putalpha(Image.fromarray(255 - bits * 255))
    gray.convert("RGB").save("rgb.bmp")
    gray.convert("P").save("palette.gif")
    gray.convert("1").save("bits.png")
    transparent.save("transparent.png")
    Image.fromarray(bits.astype(np.uint16) * 3000 + 1000).save("deep.png")
    gray.transpose(Image.Transpose.ROTATE_90).save("turned.png", exif=turned)
    for path in Path().glob("*.*"):
        assert (grid(cla_tui.load("denoise", image=path), "noisy") == bits).all(), path


def test_reducing_an_image_is_said_and_its_own_levels_are_kept(cli):
    Image.linear_gradient("L").save("ramp.png")
    assert "reduced from 256 gray levels to 4" in cli("run denoise --set image=ramp.png --set actions=4 --steps 1").out
    Image.fromarray(picture("blobs", 1) * 90 + 30).save("two.png")
    assert "reduced" not in cli("run denoise --set image=two.png --output out.png").out
    assert np.unique(Image.open("out.png")).tolist() == [30, 120]


def test_specks_do_not_decide_the_gray_levels():
    clean, specks = picture("shapes", 1) * 80 + 30, np.random.default_rng(0).random((128, 128))
    Image.fromarray(np.where(specks < 0.05, (specks < 0.025) * 255, clean).astype(np.uint8)).save("specks.png")
    assert (solve("denoise", image="specks.png", seed=1).answer == clean).mean() > 0.99
