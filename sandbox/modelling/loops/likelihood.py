"""The exact Gaussian likelihood of a stationary ARMA, by Chandrasekhar's recursions.

They give the Kalman filter's gains at a cost a step that is linear in the order. The mean, the
trend and σ² are concentrated out, so only the ARMA coefficients are searched for.
"""

import math

import numpy as np
from numba import uint64

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled, inlined
from sandbox.modelling.loops.algebra import step_up, to_partials

Shape = tuple[int, int, int, int, int, int]

# The rows of a workspace. STATE is followed by one row for each term.
COEFFICIENTS, PHI, THETA, COVARIANCE, PURE, GAIN, CHANGE, FOUND, STATE = range(9)
# The entries of the row FOUND.
MEAN, SLOPE, SIGMA2, VARIANCE, MEAN_SCALE, SLOPE_SCALE = range(6)
SETTLED = 1e-15  # the gains have stopped changing
FARTHEST = 11.0  # tanh of this is within 1e-9 of a unit root


@compiled
def memory(shape: Shape) -> int:
    p, q, big_p, big_q, period, _ = shape
    return max(p + period * big_p, q + period * big_q, 1)


@compiled
def workspace(shape: Shape) -> Floats:
    return np.zeros((STATE + 3, 2 * memory(shape) + 8))


@compiled
def to_coefficients(out: Floats, x: Floats, shape: Shape) -> None:
    p, q, big_p = shape[:3]
    for i in range(x.size):
        out[i] = x[i]
    for start, count in ((0, p), (p + q, big_p)):
        for order in range(count):
            out[start + order] = math.tanh(min(max(x[start + order], -FARTHEST), FARTHEST))
            step_up(out, start, order)


@compiled
def _multiply_out(
    work: Floats, row: int, first: int, count: int, later: int, seasons: int, period: int
) -> None:
    """A plain and a seasonal polynomial, as the coefficients of lags 1, 2, ... of their product."""
    sign = -1.0 if row == PHI else 1.0
    for j in range(count + seasons * period):
        work[row, j] = work[COEFFICIENTS, first + j] if j < count else 0.0
    for k in range(seasons):
        weight, lag = work[COEFFICIENTS, later + k], (k + 1) * period
        work[row, lag - 1] += weight
        for j in range(count):
            work[row, lag + j] += sign * weight * work[COEFFICIENTS, first + j]


@compiled
def _autocovariances(work: Floats, p: int, q: int, r: int) -> bool:
    """For unit shocks, at lags 0..r: those of the pure AR, passed through the MA filter."""
    phi, theta, pure, out, spare = work[PHI], work[THETA], work[PURE], work[COVARIANCE], work[GAIN]
    for j in range(p):
        spare[j] = phi[j]
    if not to_partials(spare, 0, p):
        return False
    pure[0] = 1.0
    for j in range(p):
        pure[0] /= (1 - spare[j]) * (1 + spare[j])
    for lag in range(1, r + q + 1):
        if lag <= p:
            step_up(spare, 0, lag - 1)
        total = 0.0
        for j in range(min(lag, p)):
            total += spare[j] * pure[uint64(lag - 1 - j)]
        pure[lag] = total
    for lag in range(r + 1):
        out[lag] = 0.0
    for k in range(q + 1):
        weight = theta[k - 1] if k else 0.5
        for j in range(q - k):
            weight += theta[j] * theta[uint64(j + k)] * (1.0 if k else 0.5)
        for lag in range(r + 1 if weight else 0):
            out[lag] += weight * (pure[uint64(lag + k)] + pure[uint64(abs(lag - k))])
    return True


@inlined
def advance_gains(work: Floats, r: int, variance: float) -> tuple[float, float]:
    """One step on. Returns the next prediction's variance, and the size of the next change."""
    lead = work[CHANGE, 0]
    partial, change = lead / variance, 0.0
    for j in range(r):
        shifted, gain = work[PHI, j] * lead + work[CHANGE, j + 1], work[GAIN, j]
        work[GAIN, j] = gain - partial * shifted
        work[CHANGE, j] = shifted = shifted - partial * gain
        change += shifted * shifted
    return variance - partial * lead, change


@compiled
def _filter(errors: Floats, data: Floats, work: Floats, series: int, r: int, settle: bool) -> float:
    """Standardised prediction errors of each row of data. Returns Σ log of their variances."""
    n = data.shape[1]
    variance = work[COVARIANCE, 0]
    for j in range(r):
        gain = work[COVARIANCE, j + 1]
        for i in range(j):
            gain -= work[PHI, i] * work[COVARIANCE, uint64(j - i)]
        work[GAIN, j] = work[CHANGE, j] = gain
    work[CHANGE, r] = 0.0
    for c in range(series):
        for j in range(r + 1):
            work[STATE + c, j] = 0.0
    logs, product, done = 0.0, 1.0, n
    for t in range(n):
        inverse = 1 / variance
        scale = math.sqrt(inverse)
        for c in range(series):
            row = uint64(STATE + c)
            predicted = work[row, 0]
            error = data[c, t] - predicted
            errors[c, t] = error * scale
            error *= inverse
            for j in range(r):
                work[row, j] = work[PHI, j] * predicted + work[row, j + 1] + work[GAIN, j] * error
        product *= variance
        if product > 1e150:
            logs, product = logs + math.log(product), 1.0
        variance, change = advance_gains(work, r, variance)
        if settle and change < SETTLED * variance * variance:
            done = t + 1
            break
    work[FOUND, VARIANCE] = variance
    for c in range(series if done < n else 0):
        _filter_settled(errors[c, done:], data[c, done:], work, STATE + c, r, variance)
    return logs + math.log(product) + (n - done) * math.log(variance)


@compiled
def _filter_settled(
    errors: Floats, data: Floats, work: Floats, row: int, r: int, variance: float
) -> None:
    """The same with constant gains, which is the plain ARMA recursion."""
    n, scale = data.size, 1 / math.sqrt(variance)
    for t in range(n):
        errors[t] = data[t] * scale
    for j in range(min(r, n)):
        errors[j] -= work[row, j] * scale
        weight = work[PHI, j] * scale
        for t in range(n - j - 1 if weight else 0):
            errors[uint64(t + j + 1)] -= weight * data[t]
    order = 0
    for j in range(r):
        work[PURE, j] = work[GAIN, j] / variance - work[PHI, j]
        order = j + 1 if abs(work[PURE, j]) > 1e-14 else order
    first, second, third = work[PURE, 0], work[PURE, 1] * (r > 1), work[PURE, 2] * (r > 2)
    last = before = earlier = 0.0
    for t in range(n if order else 0):
        value = errors[t] - third * earlier - second * before
        for j in range(min(order, t) - 3):
            value -= work[PURE, j + 3] * errors[uint64(t - j - 4)]
        last, before, earlier = value - first * last, last, before
        errors[t] = last


@compiled
def deviance(
    residuals: Floats, x: Floats, data: Floats, errors: Floats, work: Floats, shape: Shape,
    settle: bool,
) -> float:  # fmt: skip
    """Minus the log-likelihood, less a constant: n/2 log Σ residuals².

    `data` holds the series and then the terms' regressors. `residuals` are the standardised
    errors, scaled so that least squares on them is maximum likelihood.
    """
    p, q, big_p, big_q, period, terms = shape
    n, r = data.shape[1], memory(shape)
    to_coefficients(work[COEFFICIENTS], x, shape)
    _multiply_out(work, PHI, 0, p, p + q, big_p, period)
    _multiply_out(work, THETA, p, q, p + q + big_p, big_q, period)
    if not _autocovariances(work, p + period * big_p, q + period * big_q, r):
        return math.inf
    logs = _filter(errors, data, work, terms + 1, r, settle)
    one_one = one_y = one_time = time_time = time_y = 0.0
    for t in range(n if terms else 0):
        one_one += errors[1, t] ** 2
        one_y += errors[1, t] * errors[0, t]
        one_time += errors[1, t] * errors[2, t]
        time_time += errors[2, t] ** 2
        time_y += errors[2, t] * errors[0, t]
    share = one_time / one_one if terms > 1 else 0.0
    slope_scale = 1 / (time_time - share * one_time) if terms > 1 else 0.0
    slope = (time_y - share * one_y) * slope_scale
    mean = one_y / one_one - share * slope if terms else 0.0
    scale, squares = math.exp(logs / (2 * n)), 0.0
    for t in range(n):
        error = errors[0, t] - mean * errors[1, t] - slope * errors[2, t]
        residuals[t] = error * scale
        squares += error * error
    work[FOUND, MEAN], work[FOUND, SLOPE], work[FOUND, SIGMA2] = mean, slope, squares / n
    work[FOUND, MEAN_SCALE] = 1 / one_one + share * share * slope_scale
    work[FOUND, SLOPE_SCALE] = slope_scale
    value = (n * math.log(squares / n) + logs) / 2
    return value if math.isfinite(value) else math.inf
