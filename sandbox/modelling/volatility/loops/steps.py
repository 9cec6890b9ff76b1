"""The best step of a quadratic model that stays within linear limits, by an active set."""

from typing import NamedTuple

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.compiling import compiled, compiled_in_order
from sandbox.modelling.loops.algebra import solve

RIDGE = 1e-9  # without clustering, ω and β are one direction


class Limits(NamedTuple):
    """rows @ x ≥ floors. These include `lower` ≤ x, onto which rounding is snapped."""

    rows: Floats
    floors: Floats
    lower: Floats


class Room(NamedTuple):
    matrix: Floats
    factor: Floats
    pushes: Floats
    coupling: Floats
    free: Floats
    target: Floats
    forces: Floats
    active: Ints


@compiled_in_order
def room_for(size: int) -> Room:
    a, b, v = np.zeros((4, size, size)), np.zeros((3, size)), np.zeros(size, np.int64)
    return Room(a[0], a[1], a[2], a[3], b[0], b[1], b[2], v)


@compiled_in_order
def solved(matrix: Floats, vector: Floats, size: int, factor: Floats) -> bool:
    """One copy of `solve`, which is otherwise compiled into every caller."""
    return solve(matrix, vector, size, factor)


@compiled
def _along(rows: Floats, row: int, vector: Floats) -> float:
    total = 0.0
    for j in range(len(vector)):
        total += rows[row, j] * vector[j]
    return total


@compiled_in_order
def _aim(room: Room, count: int, x: Floats, held: int, limits: Limits) -> bool:
    """`target` becomes the best step that ends on all the active limits."""
    size = len(x)
    for a in range(count):
        row, push = room.active[a], room.pushes[a]
        for j in range(size):
            push[j] = 0.0 if j == held else limits.rows[row, j]
        solved(room.matrix, push, size, room.factor)
        for b in range(a + 1):
            room.coupling[a, b] = _along(limits.rows, room.active[b], push)
        slack = _along(limits.rows, row, x) - limits.floors[row]
        room.forces[a] = -slack - _along(limits.rows, row, room.free)
    if not solved(room.coupling, room.forces, count, room.factor):
        return False
    for j in range(size):
        room.target[j] = room.free[j]
        for a in range(count):
            room.target[j] += room.forces[a] * room.pushes[a, j]
    return True


@compiled_in_order
def best_step(
    step: Floats, x: Floats, gradient: Floats, curvature: Floats, held: int, limits: Limits,
    room: Room,
) -> float:  # fmt: skip
    """Fill `step`, which leaves coefficient `held` alone, and return the slope along it."""
    size, count = len(x), 0
    matrix, target, active, rows = room.matrix, room.target, room.active, limits.rows
    for i in range(size):
        for j in range(i):
            matrix[i, j] = 0.0 if i == held or j == held else curvature[i, j]
        matrix[i, i] = curvature[i, i] * (1 + RIDGE) + RIDGE
        room.free[i], step[i] = 0.0 if i == held else gradient[i], 0.0
    if not solved(matrix, room.free, size, room.factor):
        return np.nan
    for i in range(size):
        target[i] = room.free[i]
    for _ in range(4 * size):
        reach, blocking = 1.0, -1
        for row in range(len(rows)):
            slack, closing, idle = -limits.floors[row], 0.0, True
            for j in range(size):
                slack += rows[row, j] * (x[j] + step[j])
                closing += rows[row, j] * (step[j] - target[j])
            for a in range(count):
                idle &= active[a] != row
            if idle and closing > 1e-13 and max(slack, 0.0) < reach * closing:
                reach, blocking = max(slack, 0.0) / closing, row
        for j in range(size):
            step[j] += reach * (target[j] - step[j])
        if blocking >= 0:
            if count == size:
                break
            active[count] = blocking
            count += 1
        else:
            weakest = 0
            for a in range(count):
                weakest = a if room.forces[a] < room.forces[weakest] else weakest
            if not count or room.forces[weakest] >= 0:
                break
            count -= 1
            active[weakest] = active[count]
        if not _aim(room, count, x, held, limits):
            break
    slope = 0.0
    for j in range(size):
        slope += gradient[j] * step[j]
    return slope
