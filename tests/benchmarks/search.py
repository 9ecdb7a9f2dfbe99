"""What search finds. SEEDS in the environment says how many seeds to try."""

import os

import numpy as np

import cla_tui
from tests.benchmarks.timing import row, table


def _searches(usual_seeds, *searches):
    seeds = range(1, int(os.environ.get("SEEDS", usual_seeds)) + 1)
    headings = "Rounds", "Precision", "Solved", "Solve every start", "Evolution's median precision", "And solved"
    table(f"Search, {len(seeds)} seeds", *headings)
    for source, seconds, params in searches:
        cla_tui.search(source, rounds=1, seed=0, **params)  # compiles
        results = [cla_tui.search(source, seconds=seconds, seed=seed, **params) for seed in seeds]
        rounds, precision, solved = zip(*((r.rounds, r.test.precision, r.test.solved) for r in results), strict=True)
        evolved = cla_tui.sweep(source, seed=0, runs=100, **params)
        row(
            " ".join(
                [f"`{source}", *(f"--set {key}={value}" for key, value in params.items()), f"--seconds {seconds}`"]
            ),
            f"{min(rounds)} to {max(rounds)}",
            *(f"{min(column):.2%} to {max(column):.2%}" for column in (precision, solved)),
            sum(r.is_perfect for r in results),
            *(f"{np.median([run[key] for run in evolved]):.1%}" for key in ("precision", "solved")),
        )


def search():
    """Takes 80 seconds a seed."""
    _searches(10, ("density", 20, {}), ("density-49", 20, {}), ("sync", 5, {}), ("sipper-density", 40, {}))


def search_2d():
    """Takes 80 seconds a seed."""
    _searches(1, *((name, 20, {}) for name in ("density-2d", "sync-2d", "rectangle")), ("ordering", 20, {"cells": 149}))


BENCHMARKS = {"search": search, "search-2d": search_2d}
