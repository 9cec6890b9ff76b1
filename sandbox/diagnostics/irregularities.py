"""Outliers and breaks: what a unit-root test mistakes for mean reversion, or for a unit root."""

from typing import Literal, NamedTuple

import numpy as np
from scipy.special import ndtri, stdtrit

from sandbox.core.arrays import Floats
from sandbox.diagnostics.loops import shifts

FEWEST_VALUES = 20
FALSE_ALARMS = 0.015  # the chance that a Gaussian series has a step too large
NEIGHBOURS = 12  # steps on each side that set the local scale
USUAL_SHARE = 0.8


class Irregularity(NamedTuple):
    """`position` counts from 0; for a break it is the first value after it.

    `size` is in the series' units, and for a bend in units a period.
    """

    kind: Literal["outlier", "shift", "bend"]
    position: int
    size: float


def _scale(steps: Floats) -> Floats:
    """The standard deviation along the last axis, heedless of the largest fifth."""
    return np.quantile(abs(steps), USUAL_SHARE, axis=-1) / ndtri((1 + USUAL_SHARE) / 2)


def _oddness(y: Floats) -> tuple[Floats, Floats]:
    """Each step less the usual one, and the same in units of what would be too large there."""
    steps = np.diff(y)
    steps -= np.median(steps)
    m, overall = len(steps), float(_scale(steps))
    if m < FEWEST_VALUES - 1 or not overall > 1e-10 * abs(y).max():
        return steps, np.zeros(m)
    limit = -stdtrit(0.6 * m, FALSE_ALARMS / (2 * m))
    scales = np.full(m, overall)
    # A turbulent stretch is not a run of outliers, so large steps are held to their neighbours'.
    large = np.flatnonzero(abs(steps) > 0.5 * limit * overall)
    padded = np.pad(steps, NEIGHBOURS + 1, "reflect")
    for offset in 0, NEIGHBOURS + 3:
        near = padded[large[:, None] + offset + np.arange(NEIGHBOURS)]
        local = _scale(near)  # rough, so heeded only where clearly larger, and then with a margin
        scales[large] = np.maximum(scales[large], 1.3 * local * (local > 1.5 * overall))
    return steps, steps / (limit * scales)


def without_outliers(y: Floats) -> tuple[Floats, list[Irregularity]]:
    """The series with each lone value far from both its neighbours put between them.

    Where there are many, they are the series' own shape, such as a season's peaks.
    """
    steps, odd = _oddness(y)
    lone = (odd[:-1] * odd[1:] < 0) & (np.minimum(abs(odd[:-1]), abs(odd[1:])) > 0.8)
    sizes = {int(t) + 1: (steps[t] - steps[t + 1]) / 2 for t in np.flatnonzero(lone)}
    for t in sorted(sizes, key=lambda t: -abs(sizes[t])):
        if t in sizes:  # its neighbours look odd only beside it
            sizes.pop(t - 1, None), sizes.pop(t + 1, None)
    for end, inner, sign in (0, 1, -1), (len(y) - 1, len(y) - 2, 1):
        if abs(odd[min(end, inner)]) > 1 and inner not in sizes:
            sizes[end] = sign * steps[min(end, inner)]
    if len(sizes) > max(3, 0.02 * len(y)):
        return y, []
    cleaned = y.copy()
    cleaned[list(sizes)] -= list(sizes.values())
    return cleaned, [Irregularity("outlier", t, float(sizes[t])) for t in sorted(sizes)]


def largest_jump(y: Floats) -> Irregularity | None:
    """A step far larger than those around it, which is a shift with or without a unit root."""
    steps, odd = _oddness(y)
    t = int(abs(odd).argmax())
    return Irregularity("shift", t + 1, float(steps[t])) if abs(odd[t]) > 1 else None


def _order(n: int) -> int:
    return min(n // 50 + 1, 4)


def break_ratios(paths: Floats) -> Floats:
    return shifts.best_breaks(paths, _order(paths.shape[1]))[0]


class BestBreak(NamedTuple):
    """`ratio` is the break's t-ratio, if the series is stationary around it."""

    position: int
    n: int
    bends: bool
    trending: bool
    ratio: float

    def _fitted(self, paths: Floats) -> tuple[Floats, Floats]:
        """Its dummy, at the same share of the paths' length, and its size in each."""
        n = paths.shape[1]
        t, date = np.arange(n), self.position * n // self.n
        dummy = np.maximum(t - date + 1.0, 0) if self.bends else (t >= date).astype(float)
        own = dummy - np.polyval(np.polyfit(t / n, dummy, int(self.trending)), t / n)
        return dummy, (paths - paths[:, :1]) @ own / (own @ own)

    def removed(self, paths: Floats) -> Floats:
        dummy, sizes = self._fitted(paths)
        return paths - sizes[:, None] * dummy

    def of(self, y: Floats) -> Irregularity:
        size = float(self._fitted(y[None])[1][0])
        return Irregularity("bend" if self.bends else "shift", self.position, size)


def best_break(y: Floats) -> BestBreak:
    (ratio,), (date,), (kind,) = shifts.best_breaks(y[None], _order(len(y)))
    return BestBreak(int(date), len(y), kind == shifts.BEND, kind != shifts.SHIFT, ratio)
