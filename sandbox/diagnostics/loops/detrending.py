"""Detrending by GLS near a unit root, and the statistics that are made from it."""

import math

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.compiling import compiled
from sandbox.diagnostics.loops.sums import standardise

# What `dickey_fuller` makes of its regression.
TAU, RHO, LONG_RUN_VARIANCE, POINT_OPTIMAL, MZA, MZT, MSB, MPT = range(8)


@compiled
def usual_c(terms: int) -> float:
    """Where the power envelope is one half, for Elliott, Rothenberg and Stock's root 1 - c/n."""
    return 7.0 if terms == 1 else 13.5


@compiled
def _quasi_fit(level: Floats, n: int, terms: int, gap: float) -> tuple[float, float, float]:
    """The intercept, slope and squared residuals of a fit to quasi-differences at 1 - gap."""
    on_one = on_time = level[0]
    squares = level[0] * level[0]
    one_one, one_time, time_time = 1 + (n - 1) * gap * gap, 1.0, 1.0
    for t in range(n - 1):
        value, time = level[t + 1] - (1 - gap) * level[t], 1 + gap * (np.int32(t) + 1.0)
        squares += value * value
        on_one += gap * value
        on_time += time * value
        one_time += gap * time
        time_time += time * time
    slope = 0.0
    if terms > 1:
        slope = (on_time * one_one - on_one * one_time) / (time_time * one_one - one_time**2)
    intercept = (on_one - slope * one_time) / one_one
    return intercept, slope, squares - intercept * on_one - slope * on_time


@compiled
def quasi_detrend(level: Floats, n: int, terms: int, c: float) -> float:
    """Remove a mean or trend fitted to quasi-differences, and give their squared residuals."""
    intercept, slope, squares = _quasi_fit(level, n, terms, c / n)
    for t in range(n):
        level[t] -= intercept + slope * (np.int32(t) + 1.0)
    return squares


@compiled
def detrended(paths: Floats, terms: int, gls: bool, c: float) -> tuple[Floats, Ints]:
    """Each path less its mean or trend, in units of its mean absolute value, and failure codes."""
    count, n = paths.shape
    out, failures = np.zeros((count, n)), np.zeros(count, np.int64)
    for row in range(count):
        failures[row] = standardise(out[row], paths[row], terms)
        if gls:
            quasi_detrend(out[row], n, terms, c)
    return out, failures


@compiled
def m_statistic(level: Floats, m: int, terms: int, long_run: float, form: int) -> float:
    """One of Ng and Perron's four, from level[0..m] detrended by GLS."""
    squares = 0.0
    for t in range(m):
        squares += level[t] * level[t]
    spread, end = squares / (m * float(m) * long_run), level[m] ** 2 / (m * long_run)
    if form == MZA:
        return (end - 1) / (2 * spread)
    if form == MZT:
        return (end - 1) / (2 * math.sqrt(spread))
    if form == MSB:
        return math.sqrt(spread)
    c = usual_c(terms)
    return c * c * spread + (c + terms - 1) * end
