"""How quickly paths are found."""

import os
import time
from pathlib import Path

import numpy as np

import cla_tui
from tests.benchmarks.timing import row, table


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


BENCHMARKS = {"paths": paths}
