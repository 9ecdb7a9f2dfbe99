"""How good the answers are."""

import os
import time
from pathlib import Path

import networkx
import numpy as np
from PIL import Image

import cla_tui
from tests.benchmarks.pictures import corrupt, median, picture
from tests.benchmarks.timing import row, table

FIRST_PICTURE = 1000  # the judge was tuned on lower seeds
COLORS = {"myciel5": 6, "queen5_5": 5, "queen6_6": 7, "jean": 10, "anna": 11, "huck": 11, "games120": 9}
COLORS |= {"miles250": 8, "miles500": 20, "le450_5a": 5}


def _wrong_pixels(kind, seed, noise, levels, **params):
    """Ours, a median filter's, and that filter's after 20 passes."""
    clean = picture(kind, seed, levels)
    noisy, grays = corrupt(clean, noise, seed, levels), np.linspace(0, 255, levels).round().astype(np.uint8)
    Image.fromarray(grays[noisy]).save("noisy.png")
    run = cla_tui.load("denoise", image="noisy.png", actions=levels, seed=seed, **params)
    run.step(run.params["steps"])
    return [
        (result != clean).sum() for result in (np.searchsorted(grays, run.answer), median(noisy), median(noisy, 20))
    ]


def denoise():
    table("Levels", "Noise", "Mix", "Its worst picture", "Shapes, `weight = 1`", "The same, beside 20 passes")
    seeds = range(FIRST_PICTURE, FIRST_PICTURE + 20)
    for levels in (2, 4, 8):
        for noise in (0.1, 0.2, 0.3):
            mix = np.array(
                [_wrong_pixels(kind, s, noise, levels) for kind in ("text", "lines", "blobs") for s in seeds[:10]]
            )
            shapes = np.sum([_wrong_pixels("shapes", seed, noise, levels, weight=1) for seed in seeds], axis=0)
            ratios = mix[:, 0].sum() / mix[:, 1].sum(), max(mix[:, 0] / mix[:, 1]), *(shapes[0] / shapes[1:])
            row(levels, f"{noise:.0%}", *(f"{ratio:.2f}x" for ratio in ratios))


def coloring():
    """The environment variable DIMACS gives the full path of a folder with the graphs."""
    table("Graph", "Fewest colors", "Seeds solved, of 10", "Slowest", "NetworkX's DSATUR")
    for name, colors in COLORS.items():
        times, path = [], Path(os.environ["DIMACS"]) / f"{name}.col"
        for seed in range(10):
            run = cla_tui.load("coloring", graph=path, actions=colors, seed=seed)
            run.step()
            began = time.perf_counter()
            while not run.solved and time.perf_counter() < began + 2:
                run.step(10_000)
            times += [time.perf_counter() - began] * run.solved
        greedy = networkx.greedy_color(networkx.Graph(run.model.graph.edges.tolist()), "DSATUR")
        row(name, colors, len(times), f"{max(times):.3f} s" if times else "", f"{max(greedy.values()) + 1} colors")


def search():
    """Takes 14 minutes."""
    table("Search, 10 seeds", "Rounds", "Precision", "Solved", "Solve every start")
    for source, seconds in (("density", 20), ("density-49", 20), ("sync", 5), ("sipper-density", 40)):
        results = [cla_tui.search(source, seconds=seconds, seed=seed) for seed in range(1, 11)]
        rounds, precision, solved = zip(*((r.rounds, r.test.precision, r.test.solved) for r in results), strict=True)
        shares = (f"{min(column):.1%} to {max(column):.1%}" for column in (precision, solved))
        row(
            f"`{source} --seconds {seconds}`",
            f"{min(rounds)} to {max(rounds)}",
            *shares,
            sum(r.is_perfect for r in results),
        )


def _solving(**params):
    began = time.perf_counter()
    run = cla_tui.load("pathfinding", **params)
    run.step(run.params["steps"])
    return run.metrics["path_length"] if run.solved else np.nan, time.perf_counter() - began


def paths():
    """The environment variable SCENARIOS gives the full path of a Moving AI .map.scen file, beside its map."""
    table("Paths", "Optimal", "Slowest")
    path, results = Path(os.environ["SCENARIOS"]), []
    _solving()
    for line in path.read_text().splitlines()[1:]:
        x, y, goal_x, goal_y, optimal = line.split()[4:]
        length, seconds = _solving(map=path.with_suffix(""), start=(x, y), goal=(goal_x, goal_y), seed=1)
        results.append((abs(length - float(optimal)) < 1e-3, seconds))
    mazes = [_solving(width=255, height=255, seed=seed) for seed in range(10)]
    for name, outcomes in ((path.name, results), ("255x255 mazes", [(n > 0, seconds) for n, seconds in mazes])):
        row(name, f"{sum(ok for ok, _ in outcomes)} of {len(outcomes)}", f"{max(s for _, s in outcomes):.3f} s")
