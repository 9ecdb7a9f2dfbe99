"""How well graphs are colored."""

import os
import time
from pathlib import Path

import networkx

import cla_tui
from tests.benchmarks.timing import row, table

FIRST_PICTURE = 1000  # the judge was tuned on lower seeds
COLORS = {"myciel5": 6, "queen5_5": 5, "queen6_6": 7, "jean": 10, "anna": 11, "huck": 11, "games120": 9}
COLORS |= {"miles250": 8, "miles500": 20, "le450_5a": 5}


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


BENCHMARKS = {"coloring": coloring}
