"""The time to color graphs, beside gcol's TabuCol and NetworkX's DSATUR."""

import csv
import os
import random
import signal
import statistics
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import networkx as nx
import numpy as np

import cla_tui
from tests.benchmarks.timing import row, table
from tests.samples import queens

SECONDS = 2
SEEDS = 10


def _generated():
    geometric = nx.random_geometric_graph(150, 0.4, seed=1)
    starts = np.random.default_rng(1).random(400).tolist()
    intervals = nx.interval_graph([(start, start + 0.1 * (at % 7) / 6 + 0.001) for at, start in enumerate(starts)])
    yield "random, 125 nodes", nx.gnp_random_graph(125, 0.5, seed=1), 18
    yield "geometric", geometric, 30  # its largest clique has 29 nodes, which nothing here reaches
    yield "intervals", intervals, max(map(len, nx.find_cliques(intervals)))
    yield "5 planted", nx.random_partition_graph([40] * 5, 0, 0.4, seed=1), 5
    yield "20 planted", nx.random_partition_graph([15] * 20, 0, 0.5, seed=1), 20
    yield "queens, 8x8", nx.Graph(queens(8)), 9
    yield "queens, 10x10", nx.Graph(queens(10)), 11
    yield "Mycielski", nx.mycielski_graph(8), 8
    yield "Latin square", nx.cartesian_product(nx.complete_graph(20), nx.complete_graph(20)), 20


def _listed(folder):
    with (folder / "colors.csv").open() as file:
        for name, colors, *_ in list(csv.reader(file))[1:]:
            edges = cla_tui.load(folder / f"{name}.col").model.topology.graph.edges
            yield name, nx.Graph(edges.tolist()), int(colors)


def _ours(graph, colors):
    """Each seed's time, from a graph that has been read."""
    failures = 0
    for seed in range(SEEDS):
        run = cla_tui.load("coloring", graph=graph, actions=colors, seed=seed, jobs=1)
        began = time.perf_counter()
        run.step(run.params["steps"], seconds=SECONDS)
        if run.solved:
            yield time.perf_counter() - began
        elif (failures := failures + 1) == 2:
            return


@contextmanager
def _at_most(seconds):
    def stop(*_):
        raise TimeoutError

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    with suppress(TimeoutError):
        yield
        signal.setitimer(signal.ITIMER_REAL, 0)


def _tabucol(graph, colors):
    import gcol

    random.seed(1)
    began = time.perf_counter()
    with _at_most(SECONDS), suppress(ValueError):  # which it raises when it gives up
        gcol.node_k_coloring(graph, colors, opt_alg=2, it_limit=10**9)
        return time.perf_counter() - began
    return None


def _milliseconds(seconds):
    return "–" if seconds is None else f"{seconds * 1000:,.1f} ms"


def coloring():
    """DIMACS may give the full path of a folder of .col files, with a colors.csv of names and colors under a header.

    A graph gets no more seeds once two have failed.
    """
    table("Graph", "Colors", f"Seeds solved, of {SEEDS}", "Median", "Slowest", "gcol's TabuCol", "NetworkX's DSATUR")
    folder, ratios = os.environ.get("DIMACS"), []
    list(_ours(nx.petersen_graph(), 3))  # loads the kernels
    for name, graph, colors in _listed(Path(folder)) if folder else _generated():
        graph = nx.convert_node_labels_to_integers(graph, ordering="sorted")
        times, theirs, began = list(_ours(graph, colors)), _tabucol(graph, colors), time.perf_counter()
        greedy = f"{max(nx.greedy_color(graph, 'DSATUR').values()) + 1} colors"
        greedy += f" in {_milliseconds(time.perf_counter() - began)}"
        median = statistics.median(times) if times else None
        row(name, colors, len(times), *map(_milliseconds, (median, max(times, default=None), theirs)), greedy)
        ratios += [theirs / median] if theirs and median else []
    print(f"\nOn the {len(ratios)} graphs that both solve, gcol takes {statistics.median(ratios):.0f}x as long.")


def fewest():
    """A default run on a large graph, without the reading of it."""
    table("Graph", "Nodes", "Edges", "Colors", "Clique", "Epochs", "Time", "NetworkX's largest first")
    graphs = {
        "random": lambda: nx.fast_gnp_random_graph(100_000, 1e-4, seed=1),
        "geometric": lambda: nx.random_geometric_graph(100_000, 0.006, seed=1),
        "scale-free": lambda: nx.barabasi_albert_graph(100_000, 5, seed=1),
        "dense": lambda: nx.gnp_random_graph(1000, 0.5, seed=1),
    }
    list(_ours(nx.petersen_graph(), 3))
    for name, build in graphs.items():
        run = cla_tui.load("coloring", graph=(graph := build()), seed=1)
        began = time.perf_counter()
        run.step(run.params["steps"])
        found, seconds = run.findings, time.perf_counter() - began
        figures = len(graph), graph.size(), found["colors"], found["lower_bound"], run.steps
        row(name, *(f"{n:,}" for n in figures), f"{seconds:.1f} s", max(nx.greedy_color(graph).values()) + 1)


BENCHMARKS = {"coloring": coloring, "fewest": fewest}
