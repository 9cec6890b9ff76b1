"""One model run forwards: over a series, on into the future, or from nothing."""

import math

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.compiling import compiled, compiled_in_order
from sandbox.modelling.volatility.loops.layout import MOST_ALPHAS, MOST_AR, Shape, places

PAST = max(MOST_AR, MOST_ALPHAS)  # columns of a track that come before the series
VALUE, SQUARE, FALL, VARIANCE = range(4)  # its rows; FALL is the square of a negative residual


@compiled
def _mean(track: Floats, t: int, x: Floats, ar: int) -> float:
    mean = x[0]
    for lag in range(1, ar + 1):
        mean += x[lag] * (track[VALUE, t - lag] - x[0])
    return mean


@compiled
def _variance(track: Floats, t: int, x: Floats, shape: Shape) -> float:
    omega, alpha, gamma, beta, _ = places(shape)
    variance = x[omega]
    for lag in range(shape.alphas):
        variance += x[alpha + lag] * track[SQUARE, t - 1 - lag]
    for lag in range(shape.gammas):
        variance += x[gamma + lag] * track[FALL, t - 1 - lag]
    for lag in range(shape.betas):
        variance += x[beta + lag] * track[VARIANCE, t - 1 - lag]
    return variance


@compiled
def _record(track: Floats, t: int, residual: float, variance: float) -> None:
    track[SQUARE, t], track[VARIANCE, t] = residual * residual, variance
    track[FALL, t] = min(residual, 0.0) ** 2


@compiled
def _expect(track: Floats, t: int, variance: float) -> None:
    track[SQUARE, t], track[FALL, t], track[VARIANCE, t] = variance, variance / 2, variance


@compiled_in_order
def _follow(track: Floats, means: Floats, y: Floats, x: Floats, shape: Shape, seen: int) -> None:
    """Run over y, from the mean squared residual of its first `seen` values."""
    start = 0.0
    for t in range(len(y)):
        track[VALUE, PAST + t] = y[t]
    for t in range(shape.ar, len(y)):
        means[t] = _mean(track, PAST + t, x, shape.ar)
        start += (y[t] - means[t]) ** 2 if t < seen else 0.0
    for t in range(PAST + shape.ar):
        _expect(track, t, start / (seen - shape.ar))
    for t in range(shape.ar, len(y)):
        _record(track, PAST + t, y[t] - means[t], _variance(track, PAST + t, x, shape))


@compiled_in_order
def moments(
    paths: Floats, points: Floats, shape: Shape, seen: int, horizon: int
) -> tuple[Floats, Floats]:
    """The mean and variance of each value given its past, and `horizon` more given them all.

    The first `ar` columns are not filled.
    """
    count, n = paths.shape
    means, variances = np.empty((2, count, n + horizon))
    track = np.zeros((4, PAST + n + horizon))
    for row in range(count):
        x = points[row]
        _follow(track, means[row], paths[row], x, shape, seen)
        for t in range(PAST + n, PAST + n + horizon):
            track[VALUE, t] = means[row, t - PAST] = _mean(track, t, x, shape.ar)
            _expect(track, t, _variance(track, t, x, shape))
        for t in range(n + horizon):
            variances[row, t] = track[VARIANCE, PAST + t]
    return means, variances


@compiled_in_order
def continued(
    y: Floats, points: Floats, shape: Shape, pool: Floats, picks: Ints
) -> tuple[Floats, Floats, Floats]:
    """Futures of y, with innovations `pool[picks]`, shared evenly among the points.

    It gives their values, and the mean and variance of each value given its past.
    """
    (futures, horizon), n = picks.shape, len(y)
    values, means, variances = np.empty((3, futures, horizon))
    track, fitted, each = np.zeros((4, PAST + n + horizon)), np.empty(n), futures // len(points)
    for future in range(futures):
        x = points[future // each]
        if future % each == 0:
            _follow(track, fitted, y, x, shape, n)
        for step in range(horizon):
            t = PAST + n + step
            mean, variance = _mean(track, t, x, shape.ar), _variance(track, t, x, shape)
            residual = math.sqrt(variance) * pool[picks[future, step]]
            _record(track, t, residual, variance)
            track[VALUE, t] = values[future, step] = mean + residual
            means[future, step], variances[future, step] = mean, variance
    return values, means, variances
