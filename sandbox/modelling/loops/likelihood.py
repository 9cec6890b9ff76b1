"""The exact Gaussian likelihood of a stationary ARMA, by Chandrasekhar's recursions.

They give the Kalman filter's gains at a cost a step that is linear in the order. The mean, the
trend and σ² are concentrated out, so only the ARMA coefficients are searched for.
"""

import math
from typing import Any

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled, inlined
from sandbox.modelling.loops.covariances import (
    COVARIANCE,
    PHI,
    Shape,
    covariance_space,
    memory,
    prepare,
)
from sandbox.modelling.loops.lanes import WIDTH, lanes_array, load, spread, square_root, store

# The series above a centred trend; their errors; the filter; and `prepare`'s work.
Space = tuple[Floats, Floats, Floats, Floats]

# The rows of the filter. STATE is followed by one row for each term.
AR, GAIN, CHANGE, FOUND, STATE = range(5)
# The entries of the row FOUND.
MEAN, SLOPE, SIGMA2, MEAN_SCALE, SLOPE_SCALE, VARIANCE, LOGS, PRODUCT, MOVING = range(9)
SETTLED = 1e-15  # the gains have stopped changing
STRIDE = 8  # steps between looks at that, and at a product that could overflow


@compiled
def space_for(n: int, shape: Shape) -> Space:
    data = np.empty((2, n))
    for t in range(n):
        data[1, t] = (t - (n - 1) / 2) / n
    state = lanes_array(STATE + 3, max(memory(shape), MOVING) + 1)
    return data, lanes_array(shape[5] + 1, n), state, covariance_space(shape)


@compiled
def _start(state: Floats, work: Floats, points: Floats, shape: Shape) -> None:
    """A point in each lane. Spare lanes repeat the last."""
    r = memory(shape)
    for lane in range(WIDTH):
        if lane < len(points):
            prepare(work, points[lane], shape)
        state[FOUND, VARIANCE, lane], state[FOUND, LOGS, lane] = work[COVARIANCE, 0], 0.0
        for j in range(r):
            gain = work[COVARIANCE, j + 1]
            for i in range(min(j, shape[0] + shape[2] * shape[4])):
                gain -= work[PHI, i] * work[COVARIANCE, j - i]
            state[AR, j, lane] = work[PHI, j]
            state[GAIN, j, lane] = state[CHANGE, j, lane] = gain
    for c in range(3):
        for j in range(r):
            store(state, STATE + c, j, spread(0.0))


@inlined
def advance_gains(state: Floats, r: int, variance: Any, inverse: Any) -> Any:
    """One step on. Returns the next prediction's variance."""
    lead = load(state, CHANGE, 0)
    partial, moving = lead * inverse, spread(0.0)
    for j in range(r):
        shifted = load(state, AR, j) * lead + load(state, CHANGE, j + 1)
        gain = load(state, GAIN, j)
        store(state, GAIN, j, gain - partial * shifted)
        shifted -= partial * gain
        store(state, CHANGE, j, shifted)
        moving += shifted * shifted
    store(state, FOUND, MOVING, moving * inverse * inverse)
    return variance - partial * lead


@inlined
def _observe(
    errors: Floats, state: Floats, c: int, t: int, value: float, last: Any, by: Any
) -> Any:
    """Record series c's error. Returns its prediction, its error over the variance, and the next.

    The chain of predictions stays in registers, as it sets the pace.
    """
    predicted, (scale, inverse) = last[2], by
    error, gain = spread(value) - predicted, load(state, GAIN, 0) * inverse
    store(errors, c, t, error * scale)
    known = load(state, AR, 0) * predicted + load(state, STATE + c, 1)
    return predicted, error * inverse, known + gain * error


@inlined
def _carry(state: Floats, c: int, j: int, news: Any) -> None:
    store(state, STATE + c, j, load(state, STATE + c, j + 1) + news)


@compiled
def _filter(errors: Floats, data: Floats, state: Floats, r: int) -> None:
    """Standardised prediction errors of each series, and the sum of the logs of their variances."""
    series, n, _ = errors.shape
    variance, product = load(state, FOUND, VARIANCE), spread(1.0)
    inverse = scale = product
    y = one = time = spread(0.0), spread(0.0), spread(0.0)
    first, moving = 0, True
    while first < n:
        stop = min(first + STRIDE, n) if moving else n
        for t in range(first, stop):
            if moving or t == first:
                inverse = spread(1.0) / variance
                scale = square_root(inverse)
            y = _observe(errors, state, 0, t, data[0, np.uint64(t)], y, (scale, inverse))
            if series > 1:
                one = _observe(errors, state, 1, t, 1.0, one, (scale, inverse))
            if series > 2:
                time = _observe(errors, state, 2, t, data[1, np.uint64(t)], time, (scale, inverse))
            for j in range(1, r):
                ar, gain = load(state, AR, j), load(state, GAIN, j)
                _carry(state, 0, j, ar * y[0] + gain * y[1])
                if series > 1:
                    _carry(state, 1, j, ar * one[0] + gain * one[1])
                if series > 2:
                    _carry(state, 2, j, ar * time[0] + gain * time[1])
            if moving:
                product *= variance
                variance = advance_gains(state, r, variance, inverse)
        store(state, FOUND, VARIANCE, variance)
        store(state, FOUND, PRODUCT, product)
        settled, largest, change = 0 if moving else stop - first, 0.0, 0.0
        for lane in range(WIDTH):
            largest += state[FOUND, PRODUCT, lane]
            change += state[FOUND, MOVING, lane]
        if stop == n or not largest < 1e100:
            for lane in range(WIDTH):
                logs = settled * math.log(state[FOUND, VARIANCE, lane])
                state[FOUND, LOGS, lane] += logs + math.log(state[FOUND, PRODUCT, lane])
            product = spread(1.0)
        first, moving = stop, not change < SETTLED
    for c, last in enumerate((y, one, time)):
        store(state, STATE + c, 0, last[2])


@compiled
def _remove_terms(errors: Floats, state: Floats) -> None:
    """Generalised least squares: leaves the residuals in the first row of errors."""
    terms, n = len(errors) - 1, errors.shape[1]
    zero, one = spread(0.0), spread(1.0)
    one_one = one_y = one_time = time_time = time_y = squares = zero
    for t in range(n if terms else 0):
        y, constant = load(errors, 0, t), load(errors, 1, t)
        one_one += constant * constant
        one_y += constant * y
        if terms > 1:
            time = load(errors, 2, t)
            one_time += constant * time
            time_time += time * time
            time_y += time * y
    mean_scale = one / one_one if terms else zero
    share = one_time * mean_scale
    slope_scale = one / (time_time - share * one_time) if terms > 1 else zero
    slope = (time_y - share * one_y) * slope_scale
    mean = one_y * mean_scale - share * slope
    for t in range(n):
        error = load(errors, 0, t) - mean * load(errors, min(terms, 1), t)
        error -= slope * load(errors, terms, t)
        store(errors, 0, t, error)
        squares += error * error
    store(state, FOUND, MEAN, mean)
    store(state, FOUND, SLOPE, slope)
    store(state, FOUND, SIGMA2, squares / spread(n))
    store(state, FOUND, MEAN_SCALE, mean_scale + share * share * slope_scale)
    store(state, FOUND, SLOPE_SCALE, slope_scale)


@compiled
def deviances(out: Floats, residuals: Floats, points: Floats, space: Space, shape: Shape) -> None:
    """Minus the log-likelihood at each point, less a constant: n/2 log of the mean residual².

    Any rows of `residuals` get the errors, scaled so that least squares is maximum likelihood.
    """
    data, errors, state, work = space
    n = data.shape[1]
    for first in range(0, len(points), WIDTH):
        _start(state, work, points[first:], shape)
        _filter(errors, data, state, memory(shape))
        _remove_terms(errors, state)
        for lane in range(min(WIDTH, len(points) - first)):
            logs = state[FOUND, LOGS, lane]
            value = (n * math.log(state[FOUND, SIGMA2, lane]) + logs) / 2
            out[first + lane] = value if math.isfinite(value) else math.inf
            if first + lane < len(residuals):
                scale = math.exp(logs / (2 * n))
                for t in range(n):
                    residuals[first + lane, t] = errors[0, t, lane] * scale


@compiled
def deviance(x: Floats, space: Space, shape: Shape) -> float:
    """At one point, whose filter and residuals stay in lane 0 of the space."""
    out = np.empty(1)
    deviances(out, space[0][:0], x.reshape((1, x.size)), space, shape)
    return out[0]


@compiled
def set_series(space: Space, series: Floats) -> None:
    data = space[0]
    for t in range(data.shape[1]):
        data[0, t] = series[t]
