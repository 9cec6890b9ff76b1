"""What follows from a point: its likelihood and residuals, standard errors, and forecasts.

Series come centred and scaled, and everything here is in those units.
"""

import math

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled
from sandbox.modelling.loops.algebra import solve
from sandbox.modelling.loops.covariances import Shape, memory, to_coefficients
from sandbox.modelling.loops.lanes import load, spread, store
from sandbox.modelling.loops.likelihood import (
    AR,
    FOUND,
    GAIN,
    MEAN,
    SIGMA2,
    SLOPE,
    STATE,
    VARIANCE,
    advance_gains,
    deviance,
    deviances,
    set_series,
    space_for,
)
from sandbox.processes.recursions import divide, far_lags

STEP = 3e-4  # of second differences


@compiled
def likelihoods(series: Floats, points: Floats, shape: Shape) -> tuple[Floats, ...]:
    """Each row's log-likelihood, coefficients, FOUND entries, and residuals of variance σ²."""
    count, n = series.shape
    values, coefficients = np.empty(count), np.empty(points.shape)
    found, residuals = np.empty((VARIANCE, count)), np.empty((count, n))
    space = space_for(n, shape)
    errors, state = space[1], space[2]
    for row in range(count):
        set_series(space, series[row])
        values[row] = -deviance(points[row], space, shape) - n * (1 + math.log(2 * math.pi)) / 2
        to_coefficients(coefficients[row], points[row], shape)
        for t in range(n):
            residuals[row, t] = errors[0, t, 0]
        for i in range(VARIANCE):
            found[i, row] = state[FOUND, i, 0]
    return values, coefficients, found, residuals


@compiled
def standard_errors(series: Floats, points: Floats, shape: Shape) -> Floats:
    """From the observed information; NaN where that is not positive definite."""
    (count, n), k = series.shape, points.shape[1]
    out, space = np.full((count, k), np.nan), space_for(n, shape)
    information, slopes, factor = np.empty((k, k)), np.empty((k, k)), np.empty((k, k))
    # A step up and a step down in each coordinate and each pair of them, and last the centre.
    around, values = np.empty((k * (k + 1) + 1, k)), np.empty(k * (k + 1) + 1)
    above, vector = np.empty(k), np.empty(k)
    for row in range(count):
        for m in range(k):
            around[-1, m] = centre = points[row, m]
            for i in range(k):
                for j in range(i + 1):
                    pair, step = i * (i + 1) + 2 * j, STEP * ((m == i) | (m == j))
                    around[pair, m], around[pair + 1, m] = centre + step, centre - step
        set_series(space, series[row])
        deviances(values, series[:0], around, space, shape)
        for i in range(k):
            to_coefficients(above, around[i * (i + 3)], shape)
            to_coefficients(vector, around[i * (i + 3) + 1], shape)
            for m in range(k):
                slopes[m, i] = (above[m] - vector[m]) / (2 * STEP)
            for j in range(i, -1, -1):
                pair = i * (i + 1) + 2 * j
                bend = (values[pair] + values[pair + 1] - 2 * values[-1]) / STEP**2
                others = 0.0 if i == j else information[i, i] + information[j, j]
                information[i, j] = (bend - others) / (1 if i == j else 2)
        for m in range(k):
            for i in range(k):
                vector[i] = slopes[m, i]
            if solve(information, vector, k, factor):
                variance = 0.0
                for i in range(k):
                    variance += vector[i] * slopes[m, i]
                out[row, m] = math.sqrt(variance)
    return out


@compiled
def forecasts(
    series: Floats, points: Floats, shape: Shape, unit: Floats, horizon: int
) -> tuple[Floats, Floats]:
    """Forecasts of each row, and the standard errors of their sums through 1 / unit(B)."""
    (count, n), r = series.shape, memory(shape)
    means, errors = np.zeros((count, horizon)), np.zeros((count, horizon))
    space, response, ar = space_for(n, shape), np.empty(horizon), np.ones(r + 1)
    lanes, state, unit_lags = space[2], space[2][:, :, 0], far_lags(unit)
    for row in range(count):
        set_series(space, series[row])
        deviance(points[row], space, shape)
        mean, slope = state[FOUND, MEAN], state[FOUND, SLOPE]
        for j in range(r):
            ar[j + 1] = -state[AR, j]
        for j in range(min(r, horizon)):
            fitted = mean * state[STATE + 1, j] + slope * state[STATE + 2, j]
            means[row, j] = state[STATE, j] - fitted
        ar_lags = far_lags(ar)
        divide(means[row], ar, ar_lags)
        for step in range(horizon):
            means[row, step] += mean + slope * (step + (n + 1) / 2) / n
            # What the surprise at this step adds to every later error.
            ahead, variance = response[: horizon - step], state[FOUND, VARIANCE]
            for j in range(ahead.size):
                ahead[j] = state[GAIN, j - 1] / variance + ar[j] if 0 < j <= r else j == 0
            divide(ahead, ar, ar_lags)
            divide(ahead, unit, unit_lags)
            for j in range(ahead.size):
                errors[row, step + j] += state[FOUND, SIGMA2] * variance * ahead[j] ** 2
            errors[row, step] = math.sqrt(errors[row, step])
            now = load(lanes, FOUND, VARIANCE)
            store(lanes, FOUND, VARIANCE, advance_gains(lanes, r, now, spread(1.0) / now))
    return means, errors
