"""A 95% interval for a mean, which holds on skewed results.

Student's interval is too narrow there, because a small sample often lacks the rare long or poor run. So each end comes
from the sample plus one run that was not seen, further out than any that was, under Dirichlet weights (Gaffke's bound).
For results of yes or no, that run is the other answer, and this is the exact interval of Clopper and Pearson.
"""

import math
from collections.abc import Sequence

import numpy as np

from cla_tui.core.types import Array

_TAIL = 0.025
_BEYOND = 1.25  # how far the unseen run lies past the sample's extreme, in that extreme's distances from the mean


def _weighted_mean(values: Array, quantile: float) -> float:
    """A quantile of their mean under Dirichlet weights, by the beta distribution with the same mean and variance."""
    from scipy.special import betaincinv

    low, span = values.min(), np.ptp(values)
    if not span:
        return float(low)
    scaled = (values - low) / span
    mean = scaled.mean()
    size = mean * (1 - mean) * (len(values) + 1) / scaled.var() - 1
    return float(low + span * betaincinv(mean * size, (1 - mean) * size, quantile))


def mean_and_interval(values: Sequence[float], *, is_share: bool) -> tuple[float, float, float]:
    from scipy.special import stdtrit

    if not values:
        return math.nan, math.nan, math.nan
    sample, mean = np.array(values, float), math.fsum(values) / len(values)
    if isinstance(values[0], bool):
        return mean, _weighted_mean(np.append(sample, 0), _TAIL), _weighted_mean(np.append(sample, 1), 1 - _TAIL)
    if len(values) == 1:
        return mean, math.nan, math.nan
    limits = 0 if sample.min() >= 0 else -math.inf, 1 if is_share else math.inf
    unseen = np.clip([end + _BEYOND * (end - mean) for end in (sample.min(), sample.max())], *limits)
    low, high = (_weighted_mean(np.append(sample, end), q) for end, q in zip(unseen, (_TAIL, 1 - _TAIL), strict=True))
    error = sample.std(ddof=1) / math.sqrt(len(sample))
    student = float(stdtrit(len(sample) - 1, 1 - _TAIL) * error)  # which is the wider for a few runs
    return mean, max(min(low, mean - student), limits[0]), min(max(high, mean + student), limits[1])
