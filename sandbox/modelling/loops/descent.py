"""Climbing to the nearest maximum: Gauss-Newton steps while they gain much, then BFGS."""

import math

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled
from sandbox.modelling.loops.algebra import solve
from sandbox.modelling.loops.likelihood import Shape, deviance

ITERATIONS = 300
TOLERANCE = 1e-7  # of the gain in log-likelihood that the next step promises
NARROW, WIDE = 2e-7, 1e-4  # forward differences, and central ones where rounding spoils those


@compiled
def descend(
    x: Floats, curvature: Floats, data: Floats, errors: Floats, columns: Floats, work: Floats,
    shape: Shape, known: Floats, known_value: float,
) -> tuple[float, bool]:  # fmt: skip
    """Move x to a local minimum of the deviance. Returns that, and whether it converged.

    Gives up on coming close to the `known` minimum, which it would only find again.
    """
    k, n = x.size, data.shape[1]
    vectors, factor = np.zeros((5, k)), np.empty((k, k))
    gradient, previous, step, trial, bent = (
        vectors[0],
        vectors[1],
        vectors[2],
        vectors[3],
        vectors[4],
    )
    residuals = columns[k]
    value = deviance(residuals, x, data, errors, work, shape, True)
    afresh, careful, length, calm = True, False, 0.0, 0
    for _ in range(ITERATIONS if math.isfinite(value) else 0):
        for i in range(k):
            here, width = x[i], WIDE if careful else NARROW
            previous[i], below = gradient[i], value
            if careful:
                x[i] = here - width
                below = deviance(columns[i], x, data, errors, work, shape, True)
            x[i] = here + width
            above = deviance(columns[i], x, data, errors, work, shape, True)
            gradient[i], x[i] = (above - below) / (width * (1 + careful)), here
        if afresh:
            _gauss_newton(curvature, columns, k, n, WIDE if careful else NARROW)
        else:
            _update(curvature, step, length, gradient, previous, bent)
        promised = _direction(step, curvature, gradient, factor)
        if promised < TOLERANCE and (calm or afresh):
            return value, True
        largest = 0.0
        for i in range(k):
            largest = max(largest, abs(step[i]))
        length, found = min(1.0, 0.6 / largest), math.inf
        for _ in range(12 if math.isfinite(promised) else 0):
            for i in range(k):
                trial[i] = x[i] + length * step[i]
            found = deviance(residuals, trial, data, errors, work, shape, True)
            if found < value - 1e-4 * length * promised:
                break
            shrink = length * promised / (found - value + 2 * length * promised)
            length *= min(shrink, 0.5) if shrink > 0.1 else 0.1
        if not found < value:
            if careful and afresh:
                return value, promised < 1e-3
            afresh, careful = True, True
            deviance(residuals, x, data, errors, work, shape, True)
            continue
        distance = 0.0
        for i in range(k):
            x[i] = trial[i]
            distance = max(distance, abs(x[i] - known[i]))
        afresh, calm, value = value - found > 1.0, value - found < 1e-4, found
        if distance < 0.03 and known_value <= value:
            return value, False
    return value, False


@compiled
def _gauss_newton(curvature: Floats, columns: Floats, k: int, n: int, width: float) -> None:
    """JᵀJ over the residuals' variance, from their values at x and at each shifted x."""
    squares = 0.0
    for t in range(n):
        squares += columns[k, t] ** 2
    for i in range(k):
        for t in range(n):
            columns[i, t] -= columns[k, t]
        for j in range(i + 1):
            total = 0.0
            for t in range(n):
                total += columns[i, t] * columns[j, t]
            curvature[i, j] = curvature[j, i] = total * n / (squares * width * width)
        curvature[i, i] += 0.5  # keeps steps finite along a ridge of common factors


@compiled
def _update(
    curvature: Floats, step: Floats, length: float, gradient: Floats, previous: Floats, bent: Floats
) -> None:
    """BFGS, with Powell's damping to stay positive definite."""
    k = step.size
    expected = actual = 0.0
    for i in range(k):
        bent[i], previous[i] = 0.0, (gradient[i] - previous[i]) / length
        for j in range(k):
            bent[i] += curvature[i, j] * step[j]
        expected += step[i] * bent[i]
        actual += step[i] * previous[i]
    if actual < 0.2 * expected:
        weight = 0.8 * expected / (expected - actual)
        for i in range(k):
            previous[i] = weight * previous[i] + (1 - weight) * bent[i]
        actual = 0.2 * expected
    for i in range(k):
        for j in range(k):
            curvature[i, j] += previous[i] * previous[j] / actual - bent[i] * bent[j] / expected


@compiled
def _direction(step: Floats, curvature: Floats, gradient: Floats, factor: Floats) -> float:
    """Newton's step, and the gain that it promises."""
    k = step.size
    for _ in range(8):
        for i in range(k):
            step[i] = -gradient[i]
        if solve(curvature, step, k, factor):
            promised = 0.0
            for i in range(k):
                promised -= step[i] * gradient[i] / 2
            return promised
        for i in range(k):
            curvature[i, i] = 1.01 * curvature[i, i] + 1
    return math.inf
