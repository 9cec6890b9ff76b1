"""From a point to the polynomials and autocovariances that start the filter."""

import math
from typing import NamedTuple

import numpy as np
from numba import uint64

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled
from sandbox.modelling.loops.algebra import step_up, to_partials

COEFFICIENTS, PHI, THETA, COVARIANCE, PURE, SPARE = range(6)  # the rows of `work`
FARTHEST = 11.0  # tanh of this is within 1e-9 of a unit root


class Shape(NamedTuple):
    """A model's orders, as compiled code takes them."""

    p: int
    q: int
    big_p: int
    big_q: int
    period: int
    terms: int  # 1 for a mean, and 2 for a trend as well
    size: int  # of a point: p + q + P + Q


@compiled
def memory(shape: Shape) -> int:
    """The longest lag, and at least 1."""
    return max(shape.p + shape.period * shape.big_p, shape.q + shape.period * shape.big_q, 1)


@compiled
def work_for(shape: Shape) -> Floats:
    return np.zeros((SPARE + 1, 2 * memory(shape) + shape.size + 1))


@compiled
def to_coefficients(out: Floats, x: Floats, shape: Shape) -> None:
    for i in range(x.size):
        out[i] = x[i]
    for start, count in ((0, shape.p), (shape.p + shape.q, shape.big_p)):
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
    phi, theta, pure, out, spare = work[PHI], work[THETA], work[PURE], work[COVARIANCE], work[SPARE]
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


@compiled
def prepare(work: Floats, x: Floats, shape: Shape) -> None:
    """Fill the rows COEFFICIENTS, PHI, THETA and COVARIANCE; the last has NaN if x is unusable."""
    p, q, big_p, big_q, period = shape.p, shape.q, shape.big_p, shape.big_q, shape.period
    to_coefficients(work[COEFFICIENTS], x, shape)
    _multiply_out(work, PHI, 0, p, p + q, big_p, period)
    _multiply_out(work, THETA, p, q, p + q + big_p, big_q, period)
    if not _autocovariances(work, p + period * big_p, q + period * big_q, memory(shape)):
        work[COVARIANCE, 0] = math.nan
