"""Statistics for a unit root, and for its absence."""

import math

import numpy as np
from numba import uint64

from sandbox.core.arrays import Floats, Ints
from sandbox.core.compiling import compiled
from sandbox.diagnostics.loops.lag_search import FIXED, search_lags, search_robustly
from sandbox.diagnostics.loops.regression import (
    coefficient_of,
    coefficients,
    factor_space,
    factorise,
    solve_transposed,
)
from sandbox.diagnostics.loops.sums import (
    FINE,
    NO_VARIANCE,
    ROUNDING,
    accumulate,
    lagged_products,
    long_run_variance,
    standardise,
    workspace,
)

Found = tuple[Floats, Ints, Ints]  # each path's statistic, lags and failure code


@compiled
def nothing_found(count: int, lags: int) -> Found:
    return np.full(count, np.nan), np.full(count, lags, np.int64), np.zeros(count, np.int64)


@compiled
def difference(steps: Floats, level: Floats, m: int) -> None:
    for t in range(m):
        steps[t] = level[t + 1] - level[t]


@compiled
def _quasi_detrend(level: Floats, n: int, terms: int) -> None:
    """Remove a mean or trend fitted to quasi-differences, at Elliott, Rothenberg and Stock's c."""
    gap = (7.0 if terms == 1 else 13.5) / n
    on_one = on_time = level[0]
    one_one, one_time, time_time = 1 + (n - 1) * gap * gap, 1.0, 1.0
    for t in range(n - 1):
        value, time = level[t + 1] - (1 - gap) * level[t], 1 + gap * (np.int32(t) + 1.0)
        on_one += gap * value
        on_time += time * value
        one_time += gap * time
        time_time += time * time
    slope = 0.0
    if terms > 1:
        slope = (on_time * one_one - on_one * one_time) / (time_time * one_one - one_time**2)
    intercept = (on_one - slope * one_time) / one_one
    for t in range(n):
        level[t] -= intercept + slope * (np.int32(t) + 1.0)


@compiled
def dickey_fuller(
    paths: Floats, trend: int, most: int, rule: int, rho: bool, gls: bool, robust: bool
) -> Found:
    """ADF or DF-GLS. Lags are chosen on a common sample, then refitted on all that is left.

    DF-GLS chooses them on the OLS-detrended series, as Perron and Qu advise.
    """
    count, n = paths.shape
    m, terms = n - 1, 0 if gls else trend
    statistics, chosen, failures = nothing_found(count, most)
    level, steps = workspace(n), workspace(n)
    r, spare = factor_space(most)
    scratch = workspace(n if robust else 0), workspace(n if robust else 0)
    for row in range(count):
        lags, failure = most, standardise(level, paths[row], trend)
        difference(steps, level, m)
        if rule != FIXED and not failure:
            if robust:
                lags = search_robustly(r, spare, scratch, steps, m, most, terms, rule)
            else:
                lags = search_lags(r, spare, level, steps, m, most, terms, rule)
            failure = max(-lags, 0)
        if gls:
            _quasi_detrend(level, n, trend)
            difference(steps, level, m)
        failure = failures[row] = failure or factorise(r, spare, level, steps, m, lags, terms, 1)
        if failure:
            continue
        target, chosen[row] = terms + 1 + lags, lags
        if rho:
            coefficients(r, spare, target)
            remainder = 1.0
            for j in range(terms + 1, target):
                remainder -= spare[j]
            statistics[row] = (m - lags) * spare[terms] / remainder
        else:
            slope, variance = coefficient_of(r, spare, terms, target)
            freedom = m - lags - target
            statistics[row] = slope / (r[target, target] * math.sqrt(variance / freedom))
    return statistics, chosen, failures


@compiled
def adf_factor(y: Floats, terms: int, lags: int) -> Floats:
    """The triangular factor of one series' regression, in the upper left of the result."""
    level, steps = workspace(y.size), workspace(y.size)
    r, spare = factor_space(lags)
    standardise(level, y, terms)
    difference(steps, level, y.size - 1)
    factorise(r, spare, level, steps, y.size - 1, lags, terms, 1)
    return r


@compiled
def root_ratios(paths: Floats, terms: int, chosen: Ints, roots: Floats) -> Floats:
    """For each path and each of `roots`, the t-ratio of the hypothesis that it is a root.

    With k lags that is γ rᵏ + (r - 1) Σ δⱼ rᵏ⁻ʲ = (r - 1) rᵏ, which at r = 1 is ADF's γ = 0.
    """
    count, n = paths.shape
    m, ratios = n - 1, np.full((count, roots.size), np.nan)
    level, steps = workspace(n), workspace(n)
    r, weights = factor_space(int(chosen.max()))
    for row in range(count):
        lags, failure = chosen[row], standardise(level, paths[row], terms)
        difference(steps, level, m)
        if failure or factorise(r, weights, level, steps, m, lags, terms, 1):
            continue
        target = terms + 1 + lags
        for i in range(roots.size):
            power = 1.0
            for j in range(target - 1, terms, -1):
                weights[j] = (roots[i] - 1) * power
                power *= roots[i]
            for j in range(terms + 1):
                weights[j] = power * (j == terms)
            solve_transposed(r, weights, target)
            gap, variance = (1 - roots[i]) * power, 0.0
            for j in range(target):
                gap += weights[j] * r[j, target]
                variance += weights[j] ** 2
            ratios[row, i] = gap / (r[target, target] * math.sqrt(variance / (m - lags - target)))
    return ratios


@compiled
def phillips_perron(paths: Floats, terms: int, lags: int, rho: bool) -> Found:
    count, n = paths.shape
    m, target = n - 1, terms + 1
    statistics, chosen, failures = nothing_found(count, lags)
    level, steps = workspace(n), workspace(n)
    r, fitted = factor_space(0)
    for row in range(count):
        failure = standardise(level, paths[row], terms)
        difference(steps, level, m)
        failure = failures[row] = failure or factorise(r, fitted, level, steps, m, 0, terms, 1)
        if failure:
            continue
        coefficients(r, fitted, target)
        slope, spread = fitted[terms], r[terms, terms]
        constant, trend = fitted[0] if terms else 0.0, fitted[1] if terms > 1 else 0.0
        for t in range(m):
            steps[t] -= constant + trend * (np.int32(t) - (m - 1) / 2) + slope * level[t]
        accumulate(steps, m)
        long_run, short_run = long_run_variance(steps, m, lags), r[target, target] ** 2 / m
        correction = (long_run - short_run) * m / (2 * spread)
        if rho:
            statistics[row] = m * (slope - correction / spread)
        else:
            tau = slope * spread * math.sqrt((m - target) / m)
            statistics[row] = (tau - correction) / math.sqrt(long_run)
    return statistics, chosen, failures


@compiled
def _automatic_bandwidth(x: Floats, products: Floats, n: int, pilot: int) -> int:
    """Hobijn, Franses and Ooms's form of Newey and West's rule."""
    lagged_products(products, x, 0, n, pilot)
    plain, weighted = products[0], 0.0
    for k in range(1, pilot + 1):
        plain += 2 * products[k]
        weighted += 2 * k * products[k]
    lags = 1.1447 * ((weighted / plain) ** 2 * n) ** (1 / 3)
    return int(lags) if lags < n - 1 else n - 1


@compiled
def kpss(paths: Floats, terms: int, lags: int, automatic: bool) -> Found:
    """An automatic bandwidth is at most `lags`."""
    count, n = paths.shape
    pilot = int(n ** (2 / 9))
    statistics, chosen, failures = nothing_found(count, lags)
    x, products = workspace(n), workspace(pilot)
    for row in range(count):
        failures[row] = standardise(x, paths[row], terms)
        if failures[row]:
            continue
        if automatic:
            chosen[row] = min(_automatic_bandwidth(x, products, n, pilot), lags)
        accumulate(x, n)
        squares = 0.0
        for t in range(n):
            squares += x[t] * x[t]
        statistics[row] = squares / (n * float(n) * long_run_variance(x, n, chosen[row]))
    return statistics, chosen, failures


@compiled
def variance_ratio(
    paths: Floats, drift: bool, span: int, robust: bool, debiased: bool
) -> tuple[Found, Floats]:
    """Lo and MacKinlay's z from overlapping changes, and the ratio itself."""
    count, n = paths.shape
    m = n - 1
    statistics, chosen, failures = nothing_found(count, span)
    ratios = np.full(count, np.nan)
    level, squares, products = workspace(n), workspace(n), workspace(span)
    for row in range(count):
        failure = standardise(level, paths[row], 1)
        mean = (level[m] - level[0]) / m if drift else 0.0
        short = long = 0.0
        for t in range(m):
            squares[t] = (level[t + 1] - level[t] - mean) ** 2
            short += squares[t]
        for t in range(n - span):
            long += (level[uint64(t + span)] - level[t] - span * mean) ** 2
        variance = 2 * (2 * span - 1) * (span - 1) / (3.0 * span * m)
        if robust:
            lagged_products(products, squares, 0, m, span - 1)
            variance = 0.0
            for k in range(1, span):
                variance += 4 * (1 - k / span) ** 2 * products[k] / short**2
        varies = short > m * ROUNDING and variance * short > ROUNDING
        failures[row] = failure or (FINE if varies else NO_VARIANCE)
        if not failures[row]:
            bias = (m - 1.0) * m / ((n - span) * float(m - span)) if debiased else 1.0
            ratios[row] = bias * long / (span * short)
            statistics[row] = (ratios[row] - 1) / math.sqrt(variance)
    return (statistics, chosen, failures), ratios
