"""The sieve wild bootstrap: an autoregression fitted to a series, and run on its own residuals."""

import numpy as np
from numba import uint64

from sandbox.core.arrays import Floats, Ints
from sandbox.core.compiling import compiled, compiled_in_order
from sandbox.processes.loops.normals import scrambled

LANES = 32  # paths that are filtered side by side


@compiled
def burg(phi: Floats, order: int, x: Floats, ahead: Floats, behind: Floats) -> float:
    """Fit phi[:order] by Burg's method, which is always stationary. Gives the shocks' variance."""
    n, variance = x.size, 0.0
    for t in range(n):
        ahead[t] = behind[t] = x[t]
        variance += x[t] * x[t] / n
    for k in range(order):
        both = squares = 0.0
        later = ahead[k + 1 : n]
        for t in range(later.size):
            both += later[t] * behind[t]
            squares += later[t] * later[t] + behind[t] * behind[t]
        partial = 2 * both / squares if squares > 0 else 0.0
        for t in range(later.size):
            later[t], behind[t] = later[t] - partial * behind[t], behind[t] - partial * later[t]
        for j in range((k + 1) // 2):
            first, last = phi[j], phi[k - 1 - j]
            phi[j], phi[k - 1 - j] = first - partial * last, last - partial * first
        phi[k] = partial
        variance *= 1 - partial * partial
    return variance


@compiled
def fit_sieves(steps: Floats, orders: Ints) -> tuple[Floats, Floats]:
    """Each row's coefficients, padded with zeros, and its residuals from rest."""
    count, m = steps.shape
    phi, residuals = np.zeros((count, int(orders.max()))), steps.copy()
    ahead, behind = np.empty(m), np.empty(m)
    for row in range(count):
        x = steps[row]
        burg(phi[row], orders[row], x, ahead, behind)
        for j in range(orders[row]):
            later = residuals[row, j + 1 :]
            for t in range(later.size):
                later[t] -= phi[row, j] * x[t]
    return phi, residuals


@compiled_in_order
def wild_paths(
    phi: Floats, orders: Ints, residuals: Floats, root: float, keys: Ints, first: int, each: int
) -> Floats:
    """Draws `first` to `first + each - 1` of every row: y = root × y₋₁ + an AR of ± its residuals.

    A draw's signs are bits of a hash of the row's key and the date.
    """
    count, m = residuals.shape
    out, lanes = np.empty((count * each, m + 1)), min(each, LANES)
    x, total = np.zeros((phi.shape[1] + m, lanes)), np.empty(lanes)
    for row in range(count):
        for start in range(0, each, lanes):
            key = scrambled(uint64(keys[row]) ^ scrambled(first + start))
            for t in range(m):
                word, shock = scrambled(key + uint64(t)), residuals[row, t]
                for lane in range(lanes):
                    total[lane] = shock if (word >> uint64(lane)) & uint64(1) else -shock
                now = phi.shape[1] + t
                for j in range(orders[row]):
                    weight, before = phi[row, j], uint64(now - 1 - j)
                    for lane in range(lanes):
                        total[lane] += weight * x[before, lane]
                for lane in range(lanes):
                    x[uint64(now), lane] = total[lane]
            for lane in range(min(lanes, each - start)):
                path, level = out[row * each + start + lane], 0.0
                path[0] = 0.0
                for t in range(m):
                    level = root * level + x[uint64(phi.shape[1] + t), lane]
                    path[t + 1] = level
    return out
