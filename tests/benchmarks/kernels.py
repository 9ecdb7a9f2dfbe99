"""The kernels on one core, through the Python interface, beside the usual ways."""

import cellpylib
import numpy as np

import cla_tui
from tests.benchmarks import baselines
from tests.benchmarks.timing import best_seconds, row, table
from tests.samples import grid, queens, write_graph


def _stepping(source, steps, **params):
    """Seconds for the first steps of a run, opening it left out."""
    run = cla_tui.load(source, seed=1, jobs=1, **params)
    return best_seconds(lambda: run.step(steps))


def _compare(work, updates, ours, theirs):
    row(work, f"{updates / ours / 1e6:,.0f}", f"{updates / theirs / 1e6:,.0f}", f"{theirs / ours:,.0f}x")


def _cellpylib_rates():
    def majority(neighborhood, cell, step):
        return int(neighborhood.sum() > neighborhood.size / 2)

    ring, square = cellpylib.init_random(149), cellpylib.init_random2d(48, 48)
    yield 149 * 149 / best_seconds(lambda: cellpylib.evolve(ring, 150, majority, memoize=True))
    yield 48 * 48 * 20 / best_seconds(lambda: cellpylib.evolve2d(square, 21, majority, memoize=True))


def _evaluation(radius, rule):
    """These rules never settle, so no tick is skipped."""
    params = {"cells": 149, "radius": radius, "starts": "coin"}
    tables = cla_tui.load("density", rules=rule, **params).rules.tables()
    ours = best_seconds(lambda: cla_tui.evaluate("density", rule, test_cases=500_000, jobs=1, **params))
    theirs = best_seconds(lambda: baselines.table_evaluate(tables, radius, 149, 5000)) * 100
    _compare(f"`evaluate`, 149 cells, radius {radius}", 149 * 149 * 500_000, ours, theirs)


def _evolution(problem):
    ours = best_seconds(lambda: cla_tui.load(problem, cells=49, seed=1, jobs=1).step(500))
    theirs = best_seconds(lambda: baselines.table_evolve(49, problem == "sync", 500))
    _compare(f"500 generations of {problem}, 49 cells", 49 * 49 * 100 * 500, ours, theirs)


def beside_peers():
    table("Work", "Million cell updates a second", "The baseline's", "Ratio")
    for radius, rule in ((1, 30), (2, 0x96696996), (3, 0x96696996_69969669_69969669_96696996)):
        _evaluation(radius, rule)
    _evolution("density")
    _evolution("sync")
    tables = cla_tui.load("density", rules=30).rules.tables()
    ours = best_seconds(lambda: cla_tui.evaluate("density", 30, exact=True, jobs=1), 2)
    theirs = best_seconds(lambda: baselines.table_evaluate(tables, 1, 29, 2**16)) * 2**13
    _compare("`evaluate --exact`, 29 cells", 29 * 29 * 2**29, ours, theirs)
    for work, rate in zip(("a ring", "a grid"), _cellpylib_rates(), strict=True):
        row(f"CellPyLib: the majority rule on {work}", "", f"{rate / 1e6:.1f}", "")


def _lattice(problem, size, epochs):
    colors, noisy = 4 if problem == "coloring" else 2, grid(cla_tui.load("denoise", width=size, height=size), "noisy")
    ours = _stepping(problem, epochs, width=size, height=size, actions=colors)
    theirs = best_seconds(lambda: baselines.lattice_numba(noisy, colors, problem == "coloring", epochs))
    _compare(f"{problem}, {size}x{size}", size * size * epochs, ours, theirs)


def _graph(name, nodes, edges, colors, epochs):
    params = {"graph": write_graph(nodes, edges), "scheme": "linear", "actions": colors}
    pairs = cla_tui.load("coloring", **params).model.topology.graph.edges
    theirs = best_seconds(lambda: baselines.graph_numba(nodes, pairs, colors, epochs))
    _compare(f"coloring, {name}", nodes * epochs, _stepping("coloring", epochs, **params), theirs)


def problems():
    table("Epochs of", "Million cell updates a second", "A plain numba loop's", "Ratio")
    for problem in ("coloring", "denoise"):
        _lattice(problem, 48, 500)
        _lattice(problem, 512, 20)
    maze = {"width": 101, "height": 101, "seed": 1}
    free = grid(cla_tui.load("pathfinding", **maze), "terrain") > 0
    ours = best_seconds(lambda: cla_tui.load("pathfinding", **maze).step(1000))
    _compare(
        "pathfinding, 101x101", free.size * 1000, ours, best_seconds(lambda: baselines.pathfinding_numba(free, 1000))
    )
    rng = np.random.default_rng(1)
    _graph("6x6 queens", 36, queens(6), 6, 20_000)
    _graph("450 nodes, 5,700 edges", 450, rng.integers(1, 451, (5700, 2)), 5, 2000)
    _graph("100,000 nodes, 500,000 edges", 100_000, rng.integers(1, 100_001, (500_000, 2)), 4, 20)


def sizes():
    table("Run", "Nanoseconds a cell and action")
    shapes = [(48, 48, 2), (152, 152, 2), (480, 480, 2), (4096, 4096, 2), (3, 4096, 2), (4096, 3, 2)]
    for width, height, actions in [*shapes, (48, 48, 3), (48, 48, 64), (480, 480, 64)]:
        work = width * height * actions
        steps = max(10**8 // work, 2)
        seconds = _stepping("consensus", steps, width=width, height=height, actions=actions)
        row(f"{width}x{height}, {actions} actions", f"{seconds / steps / work * 1e9:.2f}")
    table("Ring", "Picoseconds a cell, tick and case")
    for cells, cases in ((29, 100), (290, 100), (2900, 100), (1001, 65), (29, 512), (1001, 512), (149, 5000)):
        work = cells * cells * cases
        steps = max(10**9 // work, 2)
        seconds = _stepping("density", steps, cells=cells, cases=cases, rules=30, mutation=0)
        row(f"{cells:,} cells, {cases:,} cases", f"{seconds / steps / work * 1e12:.1f}")


BENCHMARKS = {"kernels": beside_peers, "problems": problems, "sizes": sizes}
