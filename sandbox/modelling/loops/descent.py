"""Climbing to the nearest maximum: Gauss-Newton steps while they gain much, then BFGS."""

import math

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled
from sandbox.modelling.loops.algebra import solve
from sandbox.modelling.loops.covariances import Shape
from sandbox.modelling.loops.likelihood import Space, deviances

ITERATIONS = 300
TOLERANCE = 1e-7  # of the gain in log-likelihood that the next step promises
NARROW, WIDE = 2e-7, 1e-4  # forward differences, and central ones where rounding spoils those


@compiled
def _look(
    values: Floats, residuals: Floats, points: Floats, careful: bool, space: Space, shape: Shape
) -> float:
    """The deviance at points[0], with its neighbours' for a gradient."""
    k = points.shape[1]
    count = 1 + k * (1 + careful)
    for row in range(1, count):
        for i in range(k):
            points[row, i] = points[0, i]
        points[row, (row - 1) % k] += (WIDE if row <= k else -WIDE) if careful else NARROW
    deviances(values, residuals, points[:count], space, shape)
    return values[0]


@compiled
def descend(
    x: Floats, curvature: Floats, residuals: Floats, space: Space, shape: Shape, known: Floats,
    known_value: float,
) -> tuple[float, bool]:  # fmt: skip
    """Move x to a local minimum of the deviance. Returns that, and whether it converged.

    Gives up on coming close to the `known` minimum, or on plainly settling above it.
    """
    k = x.size
    vectors, factor = np.zeros((4, k)), np.empty((k, k))
    gradient, previous, step, bent = vectors[0], vectors[1], vectors[2], vectors[3]
    points, values = np.empty((2 * k + 1, k)), np.empty(2 * k + 1)
    value, length, afresh, careful, calm, moved = math.inf, 0.0, True, False, False, False
    for iteration in range(ITERATIONS):
        if not moved:
            for i in range(k):
                points[0, i] = x[i]
            value = _look(values, residuals, points, careful, space, shape)
        for i in range(k):
            below, width = (values[k + 1 + i], 2 * WIDE) if careful else (value, NARROW)
            previous[i], gradient[i] = gradient[i], (values[i + 1] - below) / width
        if afresh:
            gauss_newton(curvature, residuals, WIDE if careful else NARROW)
        else:
            _update(curvature, step, length, gradient, previous, bent)
        promised = _direction(step, curvature, gradient, factor)
        if promised < TOLERANCE and (calm or afresh):
            return value, True
        if iteration > 2 and not afresh and value - 5 * promised - 0.1 > known_value:
            return value, False
        largest = 0.0
        for i in range(k):
            largest = max(largest, abs(step[i]))
        length, found = min(1.0, 0.6 / largest), math.inf
        for _ in range(12 if math.isfinite(promised) else 0):
            for i in range(k):
                points[0, i] = x[i] + length * step[i]
            found = _look(values, residuals[: afresh * (k + 1)], points, careful, space, shape)
            if found < value - 1e-4 * length * promised:
                break
            shrink = length * promised / (found - value + 2 * length * promised)
            length *= min(shrink, 0.5) if shrink > 0.1 else 0.1
        moved = found < value
        if not moved:
            if careful and afresh:
                return value, promised < 1e-3
            afresh = careful = True
            continue
        distance = 0.0
        for i in range(k):
            x[i] = points[0, i]
            distance = max(distance, abs(x[i] - known[i]))
        afresh, calm, value = afresh and value - found > 1.0, value - found < 1e-4, found
        if distance < 0.08 and known_value <= value:
            return value, False
    return value, False


@compiled
def gauss_newton(curvature: Floats, residuals: Floats, width: float) -> None:
    """JᵀJ over the residuals' variance, from their values at x and at each shifted x."""
    n, squares = residuals.shape[1], 0.0
    for t in range(n):
        squares += residuals[0, t] ** 2
    for i in range(len(curvature)):
        for t in range(n):
            residuals[i + 1, t] -= residuals[0, t]
        for j in range(i + 1):
            total = 0.0
            for t in range(n):
                total += residuals[i + 1, t] * residuals[j + 1, t]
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
