"""Regressions of a series, or of its squares, on its own past."""

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.compiling import compiled
from sandbox.diagnostics.loops.regression import (
    coefficient_of,
    factor_space,
    factorise,
)
from sandbox.diagnostics.loops.sums import standardise, standardise_squares, workspace


@compiled
def arch_lm(paths: Floats, lags: int) -> tuple[Floats, Ints]:
    """Engle's (n - lags) R² of squared deviations on their lags, and failure codes."""
    count, n = paths.shape
    statistics, failures = np.full(count, np.nan), np.zeros(count, np.int64)
    x, deviations = workspace(n), workspace(n)
    r, spare = factor_space(lags)
    target = lags + 1
    for row in range(count):
        failure = standardise_squares(x, deviations, paths[row])
        failure = failures[row] = failure or factorise(r, spare, x, x, n, lags, 1, 0)
        if not failure:
            explained = 0.0
            for j in range(1, target):
                explained += r[j, target] ** 2
            statistics[row] = (n - lags) * explained / (explained + r[target, target] ** 2)
    return statistics, failures


@compiled
def autoregression(paths: Floats, lags: int, terms: int) -> tuple[Floats, Floats, Ints]:
    """Least-squares φ, its standard errors, and failure codes, with a constant if `terms` is 1."""
    count, n = paths.shape
    phi, errors = np.full((count, lags), np.nan), np.full((count, lags), np.nan)
    failures = np.zeros(count, np.int64)
    x = workspace(n)
    r, spare = factor_space(lags)
    target = terms + lags
    for row in range(count):
        failure = standardise(x, paths[row], terms)
        failure = failures[row] = failure or factorise(r, spare, x, x, n, lags, terms, 0)
        if failure:
            continue
        noise = r[target, target] ** 2 / (n - lags - target)
        for k in range(lags):
            phi[row, k], variance = coefficient_of(r, spare, terms + k, target)
            errors[row, k] = np.sqrt(noise * variance)
    return phi, errors, failures
