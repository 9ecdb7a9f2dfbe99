"""How often a sweep's 95% intervals hold the true mean. The figures do not depend on the machine."""

import numpy as np
from scipy import stats

import cla_tui
from cla_tui.runs.sweeps.intervals import mean_and_interval
from tests.benchmarks.timing import row, table

RESULTS = [
    ("checkerboard", {"width": 10, "height": 10}, "step"),
    ("pathfinding", {}, "step"),
    ("sync", {}, "precision"),
    ("density", {}, "solved"),
]


def intervals():
    """300 seeds stand for all, and 2,000 samples of 20 are drawn from them."""
    table("Result", "Skewness", "Covered", "By Student's interval", "Median width over Student's")
    for source, params, column in RESULTS:
        results = np.array([its[column] for its in cla_tui.sweep(source, runs=300, seed=1, **params)])
        samples, mean = np.random.default_rng(0).choice(results, (2000, 20)), results.mean()
        ours = np.array([mean_and_interval(sample, is_share=column != "step")[1:] for sample in samples.tolist()]).T
        students = np.array(stats.ttest_1samp(samples, 0, axis=1).confidence_interval())
        covered = (f"{np.mean((low <= mean) & (mean <= high)):.1%}" for low, high in (ours, students))
        widths = np.median(np.ptp(ours, axis=0) / np.ptp(students, axis=0))
        row(f"{source}, {column}", f"{stats.skew(results):.1f}", *covered, f"{widths:.1f}")


BENCHMARKS = {"intervals": intervals}
