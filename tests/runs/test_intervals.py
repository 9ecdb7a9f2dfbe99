"""A sweep's 95% intervals."""

import numpy as np
import pytest
from scipy import stats

from cla_tui.runs.sweeps.intervals import mean_and_interval
from tests.samples import solve


def coverage(population, is_share):
    samples = np.random.default_rng(0).choice(population, (600, 20)).tolist()
    _, lows, highs = np.transpose([mean_and_interval(sample, is_share=is_share) for sample in samples])
    return np.mean((lows <= np.mean(population)) & (np.mean(population) <= highs))


def test_they_hold_at_20_runs_on_skewed_results():
    epochs = [solve("checkerboard", width=10, height=10, seed=seed).steps for seed in range(150)]
    rng = np.random.default_rng(1)
    assert stats.skew(epochs) > 1.5
    assert coverage(epochs, False) >= 0.94
    assert coverage(rng.lognormal(size=10**4), False) >= 0.94
    assert coverage(rng.beta(8, 0.3, 10**4), True) >= 0.94


def test_they_are_less_than_twice_students_on_normal_results():
    values = np.random.default_rng(0).normal(0.8, 0.005, 20)
    _, low, high = mean_and_interval(values.tolist(), is_share=True)
    assert 1 <= (high - low) / np.ptp(stats.ttest_1samp(values, 0).confidence_interval()) < 2


@pytest.mark.parametrize("solved", [0, 1, 7, 20])
def test_for_yes_or_no_they_are_the_exact_binomial_ones(solved):
    found = mean_and_interval([True] * solved + [False] * (20 - solved), is_share=True)
    assert found == pytest.approx((solved / 20, *stats.binomtest(solved, 20).proportion_ci()))
