"""What follows from a point: its likelihood and residuals, standard errors, and forecasts."""

import math
from typing import NamedTuple

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled
from sandbox.modelling.loops import likelihood
from sandbox.modelling.loops.algebra import copy, solve
from sandbox.modelling.loops.covariances import Shape, memory, to_coefficients
from sandbox.modelling.loops.likelihood import Found, at_point, deviance, deviances, space_for
from sandbox.processes.loops.recursions import divide, far_lags

STEP = 3e-4  # of second differences


class Estimates(NamedTuple):
    """An entry for each series. The residuals have variance σ²."""

    loglik: Floats
    arma: Floats
    residuals: Floats
    found: Found


@compiled
def estimates_at(series: Floats, points: Floats, shape: Shape) -> Estimates:
    count, n = series.shape
    loglik, arma, residuals = np.empty(count), np.empty(points.shape), np.empty((count, n))
    space, f = space_for(np.empty(n), shape), np.empty((6, count))
    for row in range(count):
        copy(space.series, series[row])
        found = at_point(points[row], space, shape)
        loglik[row] = -deviance(found.sigma2, found.logs, n) - n * (1 + math.log(2 * math.pi)) / 2
        to_coefficients(arma[row], points[row], shape)
        for t in range(n):
            residuals[row, t] = space.errors[likelihood.SERIES, t, 0]
        for field, value in enumerate(found):
            f[field, row] = value
    return Estimates(loglik, arma, residuals, Found(f[0], f[1], f[2], f[3], f[4], f[5]))


@compiled
def standard_errors(series: Floats, points: Floats, shape: Shape) -> Floats:
    """From the observed information; NaN where that is not positive definite."""
    (count, n), k = series.shape, points.shape[1]
    out, space = np.full((count, k), np.nan), space_for(np.empty(n), shape)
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
        copy(space.series, series[row])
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
            copy(vector, slopes[m])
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
    space, response, ar = space_for(np.empty(n), shape), np.empty(horizon), np.ones(r + 1)
    state, unit_lags = space.state[:, :, 0], far_lags(unit)
    gain = state[likelihood.GAIN]
    for row in range(count):
        copy(space.series, series[row])
        found = at_point(points[row], space, shape)
        mean, slope, variance = found.mean, found.slope, state[likelihood.VARIANCE, 0]
        for j in range(r):
            ar[j + 1] = -state[likelihood.AR, j]
        for j in range(min(r, horizon)):
            fitted = mean * state[likelihood.CONSTANT, j] + slope * state[likelihood.TIME, j]
            means[row, j] = state[likelihood.SERIES, j] - fitted
        ar_lags = far_lags(ar)
        divide(means[row], ar, ar_lags)
        for step in range(horizon):
            means[row, step] += mean + slope * (step + (n + 1) / 2) / n
            # What the surprise at this step adds to every later error.
            ahead = response[: horizon - step]
            for j in range(ahead.size):
                ahead[j] = gain[j - 1] / variance + ar[j] if 0 < j <= r else j == 0
            divide(ahead, ar, ar_lags)
            divide(ahead, unit, unit_lags)
            for j in range(ahead.size):
                errors[row, step + j] += found.sigma2 * variance * ahead[j] ** 2
            errors[row, step] = math.sqrt(errors[row, step])
            variance = likelihood.next_variance(space.state, r, variance)
    return means, errors
