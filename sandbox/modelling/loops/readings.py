"""What follows from a point: its likelihood and residuals, standard errors, and forecasts.

Series come centred and scaled, and everything here is in those units.
"""

import math

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled
from sandbox.modelling.loops.algebra import solve
from sandbox.modelling.loops.fitting import with_regressors
from sandbox.modelling.loops.likelihood import (
    COEFFICIENTS,
    FOUND,
    GAIN,
    MEAN,
    PHI,
    SIGMA2,
    SLOPE,
    STATE,
    VARIANCE,
    Shape,
    advance_gains,
    deviance,
    memory,
    to_coefficients,
    workspace,
)
from sandbox.processes.recursions import divide, far_lags

WIDTH = 1e-3  # of second differences


@compiled
def likelihoods(series: Floats, points: Floats, shape: Shape) -> tuple[Floats, ...]:
    """Each row's log-likelihood, coefficients, FOUND entries, and residuals of variance σ²."""
    (count, n), k = series.shape, points.shape[1]
    values, coefficients = np.empty(count), np.empty((count, k))
    found, residuals = np.empty((6, count)), np.empty((count, n))
    data, errors, work = with_regressors(n), np.zeros((3, n)), workspace(shape)
    for row in range(count):
        for t in range(n):
            data[0, t] = series[row, t]
        value = deviance(residuals[row], points[row], data, errors, work, shape, True)
        values[row] = -value - n * (1 + math.log(2 * math.pi)) / 2
        for t in range(n):
            fitted = work[FOUND, MEAN] * errors[1, t] + work[FOUND, SLOPE] * errors[2, t]
            residuals[row, t] = errors[0, t] - fitted
        for i in range(k):
            coefficients[row, i] = work[COEFFICIENTS, i]
        for i in range(6):
            found[i, row] = work[FOUND, i]
    return values, coefficients, found, residuals


@compiled
def standard_errors(series: Floats, points: Floats, shape: Shape) -> Floats:
    """From the observed information; NaN where that is not positive definite."""
    (count, n), k = series.shape, points.shape[1]
    out = np.full((count, k), np.nan)
    data, errors, work = with_regressors(n), np.zeros((3, n)), workspace(shape)
    information, slopes, factor = np.empty((k, k)), np.empty((k, k)), np.empty((k, k))
    x, vector, residuals = np.empty(k), np.empty(k), np.empty(n)
    for row in range(count):
        for t in range(n):
            data[0, t] = series[row, t]
        centre = deviance(residuals, points[row], data, errors, work, shape, True)
        for i in range(k if math.isfinite(centre) else 0):
            for j in range(i, -1, -1):
                bend = -2 * centre
                for sign in (1.0, -1.0):
                    for m in range(k):
                        x[m] = points[row, m] + sign * WIDTH * (m in (i, j))
                    bend += deviance(residuals, x, data, errors, work, shape, True)
                    if i == j:
                        to_coefficients(vector, x, shape)
                        for m in range(k):
                            slopes[m, i] = vector[m] if sign > 0 else slopes[m, i] - vector[m]
                others = 0.0 if i == j else information[i, i] + information[j, j]
                information[i, j] = (bend / WIDTH**2 - others) / (1 if i == j else 2)
        for m in range(k if math.isfinite(centre) else 0):
            for i in range(k):
                vector[i] = slopes[m, i]
            if solve(information, vector, k, factor):
                variance = 0.0
                for i in range(k):
                    variance += vector[i] * slopes[m, i]
                out[row, m] = math.sqrt(variance) / (2 * WIDTH)
    return out


@compiled
def forecasts(
    series: Floats, points: Floats, shape: Shape, unit: Floats, horizon: int
) -> tuple[Floats, Floats]:
    """Forecasts of each row, and the standard errors of their sums through 1 / unit(B)."""
    (count, n), r = series.shape, memory(shape)
    means, variances = np.zeros((count, horizon)), np.zeros((count, horizon))
    data, errors, work = with_regressors(n), np.zeros((3, n)), workspace(shape)
    residuals, response, ar = np.empty(n), np.empty(horizon), np.ones(r + 1)
    unit_lags = far_lags(unit)
    for row in range(count):
        for t in range(n):
            data[0, t] = series[row, t]
        deviance(residuals, points[row], data, errors, work, shape, False)
        mean, slope, variance = work[FOUND, MEAN], work[FOUND, SLOPE], work[FOUND, VARIANCE]
        for j in range(r):
            ar[j + 1] = -work[PHI, j]
        for j in range(min(r, horizon)):
            means[row, j] = work[STATE, j] - mean * work[STATE + 1, j] - slope * work[STATE + 2, j]
        ar_lags = far_lags(ar)
        divide(means[row], ar, ar_lags)
        for step in range(horizon):
            means[row, step] += mean + slope * (step + (n + 1) / 2) / n
            # What the surprise at this step adds to every later error.
            ahead = response[: horizon - step]
            for j in range(ahead.size):
                ahead[j] = work[GAIN, j - 1] / variance + ar[j] if 0 < j <= r else j == 0
            divide(ahead, ar, ar_lags)
            divide(ahead, unit, unit_lags)
            for j in range(ahead.size):
                variances[row, step + j] += work[FOUND, SIGMA2] * variance * ahead[j] ** 2
            variance = advance_gains(work, r, variance)[0]
    return means, np.sqrt(variances)
