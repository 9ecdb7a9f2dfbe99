"""Small input files, and ways to look inside a run."""

import csv
import itertools
import json
from pathlib import Path

import numpy as np

import cla_tui
from cla_tui.core.abilities import Paintable
from cla_tui.core.parameters import Change
from cla_tui.runs.presets import preset_names

PRESETS = preset_names()


def write_graph(nodes, edges, name="graph.col"):
    Path(name).write_text(f"p edge {nodes} {len(edges)}\n" + "".join(f"e {u} {v}\n" for u, v in edges))
    return name


def queens(side):
    squares = list(itertools.product(range(side), repeat=2))
    pairs = itertools.combinations(enumerate(squares, 1), 2)
    return [(m, n) for (m, (a, b)), (n, (c, d)) in pairs if a == c or b == d or abs(a - c) == abs(b - d)]


def write_map(rows, name="terrain.map"):
    Path(name).write_text(f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows) + "\n")
    return name


def random_terrain(seed, width, height):
    letters = np.random.default_rng(seed).choice([".", "@"], (height, width), p=[0.75, 0.25])
    letters[0, 0] = letters[-1, -1] = "."
    return ["".join(row) for row in letters]


def chances(run):
    sheet = run.model.layout
    return run.model.probabilities(sheet.indices(np.arange(sheet.height), np.arange(sheet.width))).astype(float)


def grid(run, name):
    return run.model.layout.grid(getattr(run.model, name)).copy()


def state(run):
    return run.steps, run.params, {name: array.tobytes() for name, array in run.model.state().items()}


def solve(source, **params):
    run = cla_tui.load(source, **params)
    run.step(run.params["steps"])
    return run


def read_rows(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def edited(preset, **params):
    """A run with a change at step 5 and paint at step 9."""
    run = cla_tui.load(preset, seed=1, **params)
    run.step(5)
    declared = run.timeline.recipe.declarations
    live = [key for key in run.params if declared[key].change is Change.STEERS]
    run.set(**dict.fromkeys([key for key in ("beta", "mutation", "activity") if key in live][:1], 0.3))
    run.step(4)
    if isinstance(run.model, Paintable):
        x, y = (min(3, getattr(run.model.params, side, 9) - 1) for side in ("width", "height"))
        run.paint(x, y, next(iter(run.model.brushes()), 30))
    return run


def rewrite(path, change):
    """`change(header, arrays)` alters a saved run."""
    arrays = dict(np.load(path))
    header = json.loads(arrays["header"].tobytes())
    change(header, arrays)
    np.savez(path, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
