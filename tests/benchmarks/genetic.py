"""One rule for the whole ring. SEEDS and SEARCH_SECONDS in the environment set the length of all but the first."""

import json
import os
import statistics
import subprocess
import sys
import time
from functools import partial

import cla_tui
from cla_tui.evolving.engine.scoring import tally_kernel
from cla_tui.evolving.engine.ticking import blocks_of
from tests.benchmarks.timing import best_seconds, row, table

GKL = 0.816
PARTICLES = 0.72  # block-expanding rules stay under this on 149 cells


def seeds(usual):
    return range(1, int(os.environ.get("SEEDS", usual)) + 1)


def one_rule():
    table("100,000 starts, one core", "One-rule kernel", "Kernel for a rule a cell", "Ratio")
    for name in "gkl", "wolz":
        ring, cases = cla_tui.load("gkl", rules=name).model, (1, blocks_of(100_000), 100_000)
        task, tables = ring.task, ring.result()
        general = tally_kernel(task.deal, task.mark), task.workspace(), task.program(tables)
        ways = partial(task.tally, tables, *cases), partial(*general, 1, 0, len(cases[1]), cases[2])
        assert ways[0]()[1:] == ways[1]()
        ours, theirs = map(best_seconds, ways)
        row(f"`{name}`", f"{ours * 1000:.0f} ms", f"{theirs * 1000:.0f} ms", f"{theirs / ours:.1f}x")


def preset():
    table("`cla-tui run genetic`", "Beat GKL", "Median solved", "Longest, with starting and testing")
    solved, seconds = [], []
    for seed in 0, *seeds(10):  # the first warms the kernel cache
        began, command = time.perf_counter(), ["run", "genetic", "--seed", str(seed), "--json"]
        report = subprocess.run([sys.executable, "-m", "cla_tui", *command], capture_output=True, check=True).stdout
        if seed:
            seconds.append(time.perf_counter() - began)
            solved.append(json.loads(report)["test"]["solved"])
    beat = sum(share > GKL for share in solved)
    row(f"{len(solved)} seeds", beat, f"{statistics.median(solved):.1%}", f"{max(seconds):.1f} s")


def evca():
    """The published figure is for SEEDS=300."""
    table("`evca` seed", "Solved on 149 cells", "On 599")
    solved = []
    for seed in seeds(30):
        run = cla_tui.load("evca", seed=seed)
        run.step(run.params["steps"])
        solved.append(run.test().solved)
        if solved[-1] >= PARTICLES - 0.03:
            row(
                seed,
                f"{solved[-1]:.1%}",
                f"{cla_tui.evaluate('gkl', run.rules, cells=599, seed=1, test_cases=10_000).solved:.1%}",
            )
    found, default = sum(share >= PARTICLES for share in solved), sum(share < 0.55 for share in solved)
    print(f"\n{found} of {len(solved)} reach {PARTICLES:.0%}, and {default} stay under 55%.")
    print(f"The median is {statistics.median(solved):.1%}.")


def search():
    seconds = float(os.environ.get("SEARCH_SECONDS", "20"))
    table(f"`search genetic --seconds {seconds:g}`, seed", "Rounds", "Solved", "Rule")
    cla_tui.search("genetic", rounds=1)  # compiles
    for seed in seeds(2):
        found = cla_tui.search("genetic", seconds=seconds, seed=seed)
        row(seed, found.rounds, f"{found.test.solved:.2%}", f"`{found.rules}`")


BENCHMARKS = {"one-rule": one_rule, "genetic": preset, "evca": evca, "genetic-search": search}
