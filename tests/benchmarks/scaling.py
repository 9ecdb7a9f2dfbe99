"""Each kind of run at about 1, 10 and 100 times its usual size, through Python, the command line and the app."""

import subprocess
import time

import networkx as nx
import numpy as np
from PIL import Image

import cla_tui
from tests.benchmarks.links import precompile
from tests.benchmarks.timing import row, table
from tests.terminal import APP, Terminal

STEPS = 20


def _graph(nodes):
    nx.write_edgelist(nx.gnm_random_graph(nodes, 5 * nodes, seed=nodes), name := f"{nodes}.edges", data=False)
    return name, {}


def _photo(side):
    rng = np.random.default_rng(side)
    pixels = np.array(Image.fromarray(rng.integers(0, 256, (12, 12, 3), np.uint8)).resize((side, side), Image.BICUBIC))
    pixels[rng.random(pixels.shape) < 0.1] = 255
    Image.fromarray(pixels).save(name := f"{side}.png", compress_level=1)
    return name, {}


def _square(preset, **params):
    return lambda side: (preset, {"width": side, "height": side, **params})


KINDS = {  # what makes a run of some size, and the sizes, which stop at any limit
    "`tsetlin`, side": (_square("consensus", scheme="tsetlin"), (48, 152, 480)),
    "`pursuit`, side": (_square("consensus", scheme="pursuit"), (48, 152, 480)),
    "`bandit`, side": (_square("bandit"), (48, 152, 480)),
    "`communities`, nodes": (lambda nodes: ("communities", {"nodes": nodes}), (60, 600, 6000)),
    "`map`, regions": (lambda regions: ("map", {"regions": regions, "width": 200, "height": 200}), (48, 480, 2000)),
    "An edge list, nodes": (_graph, (450, 4500, 45_000)),
    "A color photo, side": (_photo, (400, 1265, 4000)),
    "`density-2d`, side": (lambda side: ("density-2d", {"cells": side, "rows": side}), (15, 47, 100)),
    "`ordering`, cells": (lambda cells: ("ordering", {"cells": cells}), (49, 490, 4900)),
    "`genetic`, population": (lambda population: ("genetic", {"population": population}), (200, 2000, 10_000)),
}


def _times(source, params):
    words = [source, "--seed", "1", *(word for key, value in params.items() for word in ("--set", f"{key}={value}"))]
    began = time.monotonic()
    cla_tui.load(source, seed=1, **params).step(STEPS)
    in_python = time.monotonic()
    subprocess.run([*APP, "run", *words, "--steps", str(STEPS)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    in_shell = time.monotonic()
    with Terminal(*APP, *words, size=(120, 36)) as terminal:
        first = terminal.seconds_until("(Epoch|Generation) [1-9]")
        terminal.wait(0.5)
        terminal.type(" ")
        return in_python - began, in_shell - in_python, first, terminal.seconds_until("paused")


def scaling():
    precompile()
    table("Seconds", "Sizes", f"{STEPS} steps in Python", "By `run`", "The app's first step", "A pause")
    for name, (make, sizes) in KINDS.items():
        source, params = make(sizes[0])
        cla_tui.load(source, seed=1, **params).step()  # loads its kernels
        columns = zip(*(_times(*make(size)) for size in sizes), strict=True)
        row(name, " / ".join(f"{size:,}" for size in sizes), *(" / ".join(f"{t:.2f}" for t in its) for its in columns))


BENCHMARKS = {"scaling": scaling}
