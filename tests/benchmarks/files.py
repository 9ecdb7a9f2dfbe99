"""How fast large graphs are read."""

import time

import numpy as np

from cla_tui.learning.formats.graphs import read_graph
from tests.benchmarks.timing import row, table

NODES, EDGES = 1_000_000, 10_000_000


def graph_files():
    table("10,000,000 edges among 1,000,000 nodes", "Size", "Reading")
    ends = np.random.default_rng(1).integers(1, NODES + 1, (EDGES, 2)).T.tolist()
    pairs = "".join(map("{} {}\n".format, *ends)).encode()
    del ends
    for label, name, make in (
        ("DIMACS", "g.col", lambda: b"p edge %d %d\ne " % (NODES, EDGES) + pairs[:-1].replace(b"\n", b"\ne ")),
        ("An edge list of numbers", "g.txt", lambda: pairs),
        (
            "A CSV of names",
            "g.csv",
            lambda: b"source,target\nn" + pairs[:-1].replace(b" ", b",n").replace(b"\n", b"\nn"),
        ),
        (
            "Matrix Market",
            "g.mtx",
            lambda: b"%%%%MatrixMarket matrix coordinate pattern general\n%d %d %d\n" % (NODES, NODES, EDGES) + pairs,
        ),
    ):
        data, began = make(), time.perf_counter()
        read_graph.__wrapped__(data, name)
        row(label, f"{len(data) >> 20} MB", f"{time.perf_counter() - began:.1f} s")


BENCHMARKS = {"graph-files": graph_files}
