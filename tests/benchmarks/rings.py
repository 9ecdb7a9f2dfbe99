"""What a torus costs beside a ring, and what a generation costs on one core and on two."""

from statistics import mean

import cla_tui
from tests.benchmarks.timing import best_seconds, row, table

PARITY = 0x96696996  # it never settles on these sizes, so no tick is skipped


def torus():
    table("Cells", "Picoseconds an update of a torus", "Of a ring of radius 2", "Ratio")
    for side, cases in (5, 2_000_000), (15, 100_000), (49, 5000):
        shapes = {"cells": side, "rows": side}, {"cells": side**2, "radius": 2}
        common = {"ticks": 2 * side, "starts": "uniform", "test_cases": cases, "jobs": 1}
        ours, ring = (
            best_seconds(lambda params=shape | common: cla_tui.evaluate("density", PARITY, **params))
            / (2 * side**3 * cases)
            for shape in shapes
        )
        row(f"{side}x{side}", f"{ours * 1e12:.1f}", f"{ring * 1e12:.1f}", f"{ours / ring:.2f}x")


def _generation_seconds(source, steps, seed=1, **params):
    """From random rules, and with the opening of the run left out."""
    runs = [cla_tui.load(source, seed=seed, **params) for _ in range(6)]
    return best_seconds(lambda: runs.pop().model.advance(steps)) / steps


def generations():
    table("Preset", "Microseconds a generation, over 500 and 20 seeds")
    for preset in "density", "sync", "density-49", "sipper-density", "density-2d":
        row(preset, f"{mean(_generation_seconds(preset, 500, seed) for seed in range(20)) * 1e6:.2f}")
    table("Preset and cases", "Milliseconds a generation on one core", "On two", "Ratio")
    for preset, cases, steps in (
        ("density", 10**5, 100),
        ("density", 10**6, 20),
        ("density-2d", 10**4, 100),
        ("sipper-density", 10**5, 20),
    ):
        one, two = (_generation_seconds(preset, steps, cases=cases, jobs=jobs) for jobs in (1, 2))
        row(f"{preset}, {cases:,}", f"{one * 1e3:.2f}", f"{two * 1e3:.2f}", f"{one / two:.2f}x")


BENCHMARKS = {"torus": torus, "generations": generations}
