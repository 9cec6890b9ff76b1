"""Zivot and Andrews' search over break dates, at the cost of one regression.

Each date's dummies are added to the regression without a break by the Frisch-Waugh theorem.
Their products with its orthonormal columns are running sums, taken from the end backwards.
"""

import math

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.compiling import compiled
from sandbox.diagnostics.loops.regression import (
    coefficient_of,
    factor_space,
    factorise,
    fill_row,
    solve_transposed,
)
from sandbox.diagnostics.loops.sums import FINE, PERFECT_FIT, SINGULAR, standardise, workspace
from sandbox.diagnostics.loops.unit_roots import difference

EXPLAINED = 1e-11  # a share of a sum of squares that subtraction can no longer resolve


@compiled
def _tau(
    fit: tuple[float, float, float],
    weights: Floats,
    step: Floats,
    ramp: Floats,
    target: int,
    after: float,
    shifts: bool,
    bends: bool,
) -> float:
    """The t-ratio with the last `after` rows broken: infinite if singular, NaN if perfect."""
    slope, variance, squares = fit
    step_size, ramp_size = after, after * (after + 1) * (2 * after + 1) / 6
    step_step, step_ramp, ramp_ramp = step_size, after * (after + 1) / 2, ramp_size
    step_level = ramp_level = 0.0
    for j in range(target):
        step_step -= step[j] * step[j]
        step_ramp -= step[j] * ramp[j]
        ramp_ramp -= ramp[j] * ramp[j]
        step_level += weights[j] * step[j]
        ramp_level += weights[j] * ramp[j]
    step_target, ramp_target = step[target], ramp[target]
    unexplained = 1.0
    if shifts:
        if step_step < EXPLAINED * step_size:
            return math.inf
        slope -= step_level * step_target * math.sqrt(squares) / step_step
        variance += step_level**2 / step_step
        unexplained -= step_target**2 / step_step
        share = step_ramp / step_step
        ramp_ramp -= share * step_ramp
        ramp_level -= share * step_level
        ramp_target -= share * step_target
    if bends:
        if ramp_ramp < EXPLAINED * ramp_size:
            return math.inf
        slope -= ramp_level * ramp_target * math.sqrt(squares) / ramp_ramp
        variance += ramp_level**2 / ramp_ramp
        unexplained -= ramp_target**2 / ramp_ramp
    if unexplained < EXPLAINED:
        return math.nan
    return slope / math.sqrt(variance * squares * unexplained)


@compiled
def zivot_andrews(
    paths: Floats, chosen: Ints, trimmed: int, shifts: bool, bends: bool
) -> tuple[Floats, Ints, Ints]:
    """The least t-ratio, the last date before its break (counting from 1), and failure codes."""
    count, n = paths.shape
    m = n - 1
    statistics = np.full(count, np.nan)
    dates, failures = np.zeros(count, np.int64), np.zeros(count, np.int64)
    level, steps = workspace(n), workspace(n)
    r, weights = factor_space(int(chosen.max()))
    values, step, ramp = weights.copy(), weights.copy(), weights.copy()
    earliest = trimmed + 1 if shifts else trimmed
    for row in range(count):
        lags = chosen[row]
        failure = standardise(level, paths[row], 2)
        difference(steps, level, m)
        failure = failures[row] = failure or factorise(r, weights, level, steps, m, lags, 2, 1)
        if failure:
            continue
        target = lags + 3
        slope, variance = coefficient_of(r, weights, 2, target)
        fit = slope, variance, r[target, target] ** 2
        for j in range(target + 1):
            step[j] = ramp[j] = 0.0
        least = math.inf
        for date in range(m, max(earliest, lags + 2) - 1, -1):
            fill_row(values, level, steps, date - 1, m, lags, 2, 1)
            solve_transposed(r, values, target + 1)
            for j in range(target + 1):
                step[j] += values[j]
                ramp[j] += step[j]
            if date < earliest + n - 2 * trimmed:
                tau = _tau(fit, weights, step, ramp, target, float(n - date), shifts, bends)
                if not tau > least:
                    least, dates[row] = tau, date
                if math.isnan(tau):
                    break
        failures[row] = FINE if math.isfinite(least) else SINGULAR if least > 0 else PERFECT_FIT
        if not failures[row]:
            statistics[row] = least * math.sqrt(m - lags - target - shifts - bends)
    return statistics, dates, failures
