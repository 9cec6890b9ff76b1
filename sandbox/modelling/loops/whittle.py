"""The minimum of the local Whittle objective, which is convex in d."""

import math

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled_in_order

REACH = 1.0  # leakage keeps the periodogram's slope within this, whatever the series


@compiled_in_order
def whittle_minima(power: Floats, logs: Floats) -> Floats:
    """For each row, the d in ±REACH at which Σ power exp(2 d logs) is least.

    `logs` sum to zero. Newton's steps are kept within a bracket that closes on the minimum.
    """
    found = np.empty(power.shape[0])
    for row in range(found.size):
        d, low, high = 0.0, -math.inf, math.inf
        for _ in range(100):
            total = first = second = 0.0
            for j in range(logs.size):
                weight = power[row, j] * math.exp(2 * d * logs[j])
                total += weight
                first += weight * logs[j]
                second += weight * logs[j] ** 2
            slope = first / total
            if slope > 0:
                high = d
            else:
                low = d
            step = -slope / (2 * max(second / total - slope**2, 1e-12))
            before, d = d, min(max(d + step, -REACH), REACH)
            if not abs(d - before) > 1e-5:  # the next step would be about its square
                break
            if not low < d < high:
                d = (low + high) / 2
        found[row] = d
    return found
