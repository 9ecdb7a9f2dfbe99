"""What cellular programming did, in words, on a ring or a torus."""

from collections.abc import Callable

import numpy as np

from cla_tui.core.metrics import percent
from cla_tui.evolving.cellular_ring import CellularRing
from cla_tui.evolving.notation import Rules


def result_notes(ring: CellularRing, test_note: Callable[[str], str]) -> list[str]:
    if ring.step < ring.params.steps:
        return []
    return [test_note("Painted" if ring.painted.any() else f"Kept generation {ring.kept_step():,}")]


def cell_fate(ring: CellularRing, cell: int, compared: Callable[[str, list[str]], list[str]]) -> list[str]:
    """`compared` lays out the cell's fitness beside that of its neighbors."""
    population = ring.population
    if ring.painted[cell]:
        return ["Painted. The next generation scores it."]
    if not ring.step:
        return []
    if not np.array_equal(ring.shown(), population.rules):
        return [f"From generation {ring.kept_step():,}, the best."]
    own, *around = population.points[[cell, *population.neighbors[cell]]] / population.most_points
    fitter = sum(fitness > own for fitness in around)
    fate = ("kept its rule", "copied that one's rule", "crossed two rules")[min(fitter, 2)]
    return [
        *compared(percent(own), list(map(percent, around))),
        f"{fitter or 'None'} fitter, so it {fate}",
        f"Next generation: rule {Rules.from_tables(population.offspring[cell : cell + 1])}",
    ]
