"""The one shift in level or change of slope that fits a series best."""

import math

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.compiling import compiled
from sandbox.diagnostics.loops.resampling import burg
from sandbox.diagnostics.loops.sums import standardise, workspace

SHIFT, SHIFT_IN_TREND, BEND = range(3)
TRIM = 0.05


@compiled
def _dummy_sums(n: int, date: int, kind: int) -> tuple[float, float, float]:
    """A dummy's sum, its product with centred time, and its squares around the line."""
    after = float(n - date)
    total, squares = after, after
    timed = after * date / 2
    if kind == BEND:
        total, squares = after * (after + 1) / 2, after * (after + 1) * (2 * after + 1) / 6
        timed = squares + total * (date - 1 - (n - 1) / 2)
    timed *= kind != SHIFT
    return total, timed, squares - total**2 / n - 12 * timed**2 / (n * (n * float(n) - 1))


@compiled
def break_weights(n: int) -> Floats:
    """One over each kind of dummy's squares at each date, and zero at the trimmed ends."""
    weights, edge = np.zeros((3, n)), max(int(TRIM * n), 3)
    for kind in range(3):
        for date in range(edge, n - edge + 1):
            weights[kind, date] = 1 / _dummy_sums(n, date, kind)[2]
    return weights


@compiled
def best_breaks(paths: Floats, order: int) -> tuple[Floats, Ints, Ints]:
    """Each path's t-ratio, position and kind of break.

    The ratio's long-run variance is that of an autoregression of this order on what is left. A
    plain shift is preferred to the other two, which cost a coefficient more.
    """
    count, n = paths.shape
    ratios, rest = np.full(count, np.nan), np.zeros(n)
    dates, kinds = np.zeros(count, np.int64), np.zeros(count, np.int64)
    level, line, phi = workspace(n), workspace(n), np.zeros(order)
    weights, spread = break_weights(n), n * (n * float(n) - 1) / 12
    for row in range(count):
        if standardise(level, paths[row], 1) or standardise(line, paths[row], 2):
            continue
        around_level = around_line = 0.0
        for t in range(n):
            around_level += level[t] ** 2
            around_line += line[t] ** 2
        plain = step = ramp = 0.0
        best, product, penalty = math.inf, 0.0, n ** (3 / n)
        for date in range(n - 1, 0, -1):
            plain += level[date]
            step += line[date]
            ramp += step
            scores = (
                around_level - plain**2 * weights[SHIFT, date],
                (around_line - step**2 * weights[SHIFT_IN_TREND, date]) * penalty,
                (around_line - ramp**2 * weights[BEND, date]) * penalty,
            )
            if min(scores) < best and weights[SHIFT, date]:
                best = min(scores)
                kind = SHIFT if best == scores[0] else SHIFT_IN_TREND if best == scores[1] else BEND
                dates[row], kinds[row], product = date, kind, (plain, step, ramp)[kind]
        date, kind = dates[row], kinds[row]
        total, timed, squares = _dummy_sums(n, date, kind)
        size, source = product / squares, level if kind == SHIFT else line
        for t in range(n):
            time = np.int32(t) - (n - 1) / 2
            dummy = (np.int32(t) - date + 1.0 if kind == BEND else 1.0) * (t >= date)
            rest[t] = source[t] - size * (dummy - total / n - timed * time / spread)
        variance, pull = burg(phi, order, rest, level, line), 1.0
        for j in range(order):
            pull -= phi[j]
        explained = size * size * squares
        if kind == SHIFT:  # a slight trend fits a shift too, so it must beat a line as well
            explained = min(explained, 2 * max(around_line - best, 0.0))
        ratios[row] = abs(pull) * math.sqrt(explained / variance)
    return ratios, dates, kinds
