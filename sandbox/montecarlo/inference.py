"""Monte Carlo estimates with their standard errors and 95% intervals."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from sandbox.core.arrays import Bools, Floats
from sandbox.processes.ensemble import Z_95


class Estimate(NamedTuple):
    value: float
    se: float
    lower: float
    upper: float


UNKNOWN = Estimate(math.nan, math.nan, math.nan, math.nan)


def _wilson(rate: float, trials: float) -> tuple[float, float]:
    pull = Z_95**2 / trials
    margin = math.sqrt(pull * rate * (1 - rate) + pull**2 / 4)
    lower, upper = ((rate + pull / 2 + side * margin) / (1 + pull) for side in (-1, 1))
    return min(max(lower, 0), rate), max(min(upper, 1), rate)


def share(happened: Bools, trials: int | None = None) -> Estimate:
    """A rate with Wilson's interval, out of `trials` if some entries are failures."""
    trials = len(happened) if trials is None else trials
    if not trials:
        return UNKNOWN
    rate = int(np.count_nonzero(happened)) / trials
    return Estimate(rate, math.sqrt(rate * (1 - rate) / trials), *_wilson(rate, trials))


def mean(values: Floats) -> Estimate:
    if len(values) < 2:
        return UNKNOWN._replace(value=float(values[0])) if len(values) else UNKNOWN
    value, se = float(values.mean()), float(values.std(ddof=1)) / math.sqrt(len(values))
    return Estimate(value, se, value - Z_95 * se, value + Z_95 * se)


def root_mean_square(errors: Floats) -> Estimate:
    squares = mean(errors**2)
    value = math.sqrt(squares.value)
    se = squares.se / (2 * value) if value else 0.0
    return Estimate(value, se, value - Z_95 * se, value + Z_95 * se)


def _upper_cut(ordered: Floats, alpha: float) -> float:
    """The value that a share alpha of the draws exceed."""
    above = math.floor(alpha * len(ordered) * (1 + 1e-15))
    if alpha < 0 or above >= len(ordered):
        return math.copysign(math.inf, -alpha)
    return float(ordered[-1 - above])


def median(values: Floats) -> Estimate:
    return (
        upper_quantile(values, 0.5)._replace(value=float(np.median(values)))
        if len(values)
        else UNKNOWN
    )


def upper_quantile(values: Floats, alpha: float) -> Estimate:
    """A quantile. Its interval is between order statistics, so it assumes no shape."""
    ordered = np.sort(values[~np.isnan(values)])
    if not len(ordered):
        return UNKNOWN
    margin = Z_95 * math.sqrt(alpha * (1 - alpha) / len(ordered))
    lower, upper = _upper_cut(ordered, alpha + margin), _upper_cut(ordered, alpha - margin)
    return Estimate(_upper_cut(ordered, alpha), (upper - lower) / (2 * Z_95), lower, upper)


def size_adjusted(evidence: Floats, null: Floats, alpha: float) -> Estimate:
    """The share of `evidence` beyond the critical value of `null`, replication by replication.

    The error counts that of the critical value, through the slope of power in α, and the
    covariance that shared shocks bring. The interval is Wilson's at the equivalent sample size.
    """
    common = min(len(evidence), len(null))
    evidence, null = evidence[:common], null[:common]
    valid, null_valid = ~np.isnan(evidence), ~np.isnan(null)
    trials, ordered = int(valid.sum()), np.sort(null[null_valid])
    if not trials or not len(ordered):
        return UNKNOWN
    # Hall and Sheather's bandwidth for the slope of a quantile function.
    z = ndtri(alpha)
    shape = 1.5 * math.exp(-z * z) / (2 * math.pi) / (2 * z * z + 1)
    reach = min((Z_95**2 * shape / len(ordered)) ** (1 / 3), 0.9 * alpha, 0.9 * (1 - alpha))
    cut, high, low = (_upper_cut(ordered, alpha + step) for step in (0, -reach, reach))
    between = np.count_nonzero((ordered > low) & (ordered <= high)) / len(ordered)
    slope = np.count_nonzero((evidence > low) & (evidence <= high)) / trials / (between or 1)
    rejected, false = evidence > cut, null > cut
    rate, size = int(rejected.sum()) / trials, false.sum() / len(ordered)
    influence = valid * (rejected - rate) / trials - slope * null_valid * (false - size) / len(
        ordered
    )
    se = math.sqrt(float(influence @ influence))
    if rate in (0, 1):
        return Estimate(rate, se, *_wilson(rate, trials))
    return Estimate(rate, se, *_wilson(rate, rate * (1 - rate) / max(se**2, 1e-300)))
