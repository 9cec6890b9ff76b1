"""Tails and quantiles of mixtures of Student's t laws."""

import math

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.compiling import compiled_in_order

MANY = 12  # degrees of freedom, from which Hill's expansion is within 1e-7
CLOSE = 1e-4  # of the last step, over the scale; what is left is about its square


@compiled_in_order
def below(t: float, freedom: float) -> float:
    """P(T < t), for whole or infinite degrees of freedom.

    By the finite series for few, and else by Hill's normal score (1970, CACM 13, 617-619).
    """
    if freedom < MANY:
        odd, cosine2 = int(freedom) % 2, freedom / (freedom + t * t)
        term, total = abs(t) * (cosine2 if odd else math.sqrt(cosine2)) / math.sqrt(freedom), 0.0
        for j in range(2 + odd, int(freedom) + 1, 2):
            total, term = total + term, term * cosine2 * (j - 1) / j
        within = (total + math.atan(abs(t) / math.sqrt(freedom))) * 2 / math.pi if odd else total
        return (1 + math.copysign(within, t)) / 2
    if math.isfinite(freedom):
        a = freedom - 0.5
        b, y = 48 * a * a, a * math.log1p(t * t / freedom)
        bend = (((0.4 * y + 3.3) * y + 24) * y + 85.5) / (0.8 * y * y + 100 + b)
        t = math.copysign(math.sqrt(y) * (1 + (y + 3 - bend) / b), t)
    return math.erfc(-t / math.sqrt(2)) / 2


@compiled_in_order
def _mass(
    x: float, side: float, weights: Floats, freedom: Floats, centres: Floats, scales: Floats
) -> float:
    """Below x for side 1, and above it for side -1."""
    mass = total = 0.0
    for i in range(len(weights)):
        mass += weights[i] * below(side * (x - centres[i]) / scales[i], freedom[i])
        total += weights[i]
    return mass / total


@compiled_in_order
def tails(
    at: Floats, sides: Floats, starts: Ints, weights: Floats, freedom: Floats, centres: Floats,
    scales: Floats,
) -> Floats:  # fmt: skip
    out = np.empty(at.shape)
    for row in range(len(at)):
        own = slice(starts[row], starts[row + 1])
        for j in range(at.shape[1]):
            parts = weights[own], freedom[own], centres[own, j], scales[own, j]
            out[row, j] = _mass(at[row, j], sides[row, j], *parts)
    return out


@compiled_in_order
def _solve(
    tail: float, side: float, weights: Floats, freedom: Floats, centres: Floats, scales: Floats
) -> float:
    """Secants on a scale where a normal tail is nearly straight, kept within a bracket."""
    mean = scale = total = 0.0
    for i in range(len(weights)):
        mean, total = mean + weights[i] * centres[i], total + weights[i]
    mean /= total
    for i in range(len(weights)):
        scale += weights[i] * math.sqrt(scales[i] ** 2 + (centres[i] - mean) ** 2) / total
    if not scale > 0:
        return mean
    goal, low, high = math.sqrt(-2 * math.log(tail)), -math.inf, math.inf
    z, slope, last, last_gap = goal - 2.4 / (1 + 0.85 * goal), 0.85, 0.0, 0.0
    for turn in range(200):
        mass = _mass(mean - side * scale * z, side, weights, freedom, centres, scales)
        gap = math.sqrt(max(-2 * math.log(mass), 0.0)) - goal
        if gap < 0:
            low = z
        else:
            high = z
        slope = (gap - last_gap) / (z - last) if turn else slope
        last, last_gap, reach = z, gap, 2 + abs(z)
        z -= min(max(gap / slope, -reach), reach)
        if turn and abs(z - last) < CLOSE * min(1.0, 0.3 / abs(slope)) and abs(gap) < 0.01:
            break
        if not low <= z <= high:
            bounded = math.isfinite(high - low)
            z = (low + high) / 2 if bounded else last - math.copysign(reach, gap)
        if z == last:
            break
    return mean - side * scale * z


@compiled_in_order
def quantiles(
    tail: float, side: float, starts: Ints, weights: Floats, freedom: Floats, centres: Floats,
    scales: Floats,
) -> Floats:  # fmt: skip
    """The points with `tail` below them for side 1, or above them for side -1."""
    out = np.empty((len(starts) - 1, centres.shape[1]))
    for row in range(len(out)):
        own = slice(starts[row], starts[row + 1])
        for j in range(out.shape[1]):
            parts = weights[own], freedom[own], centres[own, j], scales[own, j]
            out[row, j] = _solve(tail, side, *parts)
    return out


@compiled_in_order
def averages(starts: Ints, weights: Floats, values: Floats) -> Floats:
    out = np.zeros((len(starts) - 1, values.shape[1]))
    for row in range(len(out)):
        total = 0.0
        for i in range(starts[row], starts[row + 1]):
            total += weights[i]
            for j in range(out.shape[1]):
                out[row, j] += weights[i] * values[i, j]
        for j in range(out.shape[1]):
            out[row, j] /= total
    return out
