"""The highest peak of each standardised path's likelihood, and how sharp it is."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import fdtrc

from sandbox.core.arrays import Bools, Floats, Ints
from sandbox.diagnostics.loops import sums
from sandbox.modelling.volatility.loops import recursion, search
from sandbox.modelling.volatility.model import Model

NO_PEAK = max(sums.REASONS) + 1
REASONS = sums.REASONS | {
    sums.PERFECT_FIT: "its mean fits most values perfectly, or one outlier dwarfs them",
    NO_PEAK: "the search found no peak of the likelihood",
    search.UNSQUARABLE: "its size is outside 1e-100 to 1e100, so it cannot be squared safely",
}
EXACT = 7.0  # a log-likelihood a value that only residuals of no size can reach
TOLERANCE, ROUGH = 1e-7, 1e-4  # of twice the log-likelihood
WEAK_RATIO, PLAIN_RATIO = 6, 16
TAME_KURTOSIS = 12


def highest(
    z: Floats, rows: Ints, starts: Floats, model: Model, held: Ints | None = None,
    tolerance: float = TOLERANCE,
) -> tuple[Floats, Floats, Bools]:  # fmt: skip
    """The best point, its height and whether it converged, from starts (rows, tries, size)."""
    count, tries, size = starts.shape
    points = starts.reshape(-1, size).copy()
    held = np.full(len(points), -1) if held is None else held.repeat(tries)
    heights, converged = search.climb(
        z, rows.repeat(tries), points, held, model.shape, model.limits, tolerance
    )
    if tries == 1:
        return points, heights, converged
    # The earliest of those that tie, so that rounding cannot choose among them.
    table = heights.reshape(count, tries)
    best = (table >= table.max(axis=1, keepdims=True) - tolerance).argmax(axis=1)
    best += tries * np.arange(count)
    return points[best], heights[best], converged[best]


def _without_clustering(z: Floats, model: Model) -> Floats:
    if not (model.ar or model.shape.tails):
        return np.full(len(z), -z.shape[1] / 2 * (1 + math.log(math.tau)))
    steady = Model((0, 0), False, model.innovations, model.ar)
    starts = steady.starts[None, :1].repeat(len(z), 0)
    return highest(z, np.arange(len(z)), starts, steady, tolerance=ROUGH)[1]


@dataclass(frozen=True, eq=False)
class Estimates:
    """For paths z, which are y less `centres` over `scales`. Arrays have a row a path."""

    model: Model
    z: Floats
    centres: Floats
    scales: Floats
    codes: Ints
    points: Floats
    heights: Floats
    steady_heights: Floats  # of the same model with a constant variance
    peaks: search.Peaks

    @classmethod
    def of(cls, paths: Floats, model: Model) -> "Estimates":
        z, centres, scales, codes = search.standardised(paths)
        first = model.starts[None, :1].repeat(len(z), 0)
        points, heights, converged = highest(z, np.arange(len(z)), first, model)
        peaks, steady = search.describe(z, points, model.shape), _without_clustering(z, model)
        if model.ar:
            codes[(codes == 0) & (steady > EXACT * z.shape[1])] = sums.PERFECT_FIT
        found = cls(model, z, centres, scales, codes, points, heights, steady, peaks)
        # Weak clustering, outliers and higher orders each give the likelihood several peaks.
        tame = converged & (peaks.kurtosis < TAME_KURTOSIS) & (max(model.order) == 1)
        ratios = np.where(tame, found.ratios, 0)
        if (ratios < PLAIN_RATIO).any():
            few = (ratios >= WEAK_RATIO) & (ratios < PLAIN_RATIO)
            found._search_again(np.flatnonzero(few), model.starts[1:3], converged)
            found._search_again(np.flatnonzero(ratios < WEAK_RATIO), model.starts[1:], converged)
            codes[(codes == 0) & ~converged] = NO_PEAK
        return found

    def _search_again(self, rows: Ints, starts: Floats, converged: Bools) -> None:
        if not len(rows):
            return
        z, model, means = self.z, self.model, self.model.ar + 1
        tries = starts[None].repeat(len(rows), 0)
        tries[:, :, :means] = self.points[rows, None, :means]
        points, heights, _ = highest(z, rows, tries, model, tolerance=ROUGH)
        better = (heights > self.heights[rows] + ROUGH) | ~converged[rows]
        rows, points = rows[better], points[better, None]
        self.points[rows], self.heights[rows], converged[rows] = highest(z, rows, points, model)
        peaks = search.describe(z[rows], self.points[rows], model.shape)
        for old, new in zip(self.peaks, peaks, strict=True):
            old[rows] = new

    @property
    def nobs(self) -> int:
        return self.z.shape[1] - self.model.ar

    @property
    def inflation(self) -> Floats:
        """How many times too large a likelihood ratio is, where innovations are wrongly normal."""
        if self.model.shape.tails:
            return np.ones(len(self.z))
        return np.maximum((self.peaks.kurtosis - 1) / 2, 0.4)

    @property
    def ratios(self) -> Floats:
        """The likelihood ratio against a constant variance, less its `inflation`."""
        return np.maximum(2 * (self.heights - self.steady_heights), 0) / self.inflation

    @cached_property
    def freedom(self) -> Floats:
        """Satterthwaite's: with heavy tails, the inflation is itself uncertain."""
        if self.model.shape.tails:
            return np.full(len(self.z), float(self.nobs))
        _, kurtosis, spread = self.peaks
        freedom = 2 * self.nobs * (kurtosis - 1) ** 2 / np.fmax(spread, 1e-300)
        return np.fmin(np.fmax(freedom, 3), self.nobs).round()

    @cached_property
    def clustered(self) -> Bools:
        """Whether a constant variance is rejected at 5%."""
        reactions = self.model.shape.alphas + self.model.shape.gammas
        rejected = fdtrc(reactions, self.freedom, self.ratios / reactions) < 0.05
        return rejected & self.points[:, self.model.columns("alpha", "gamma")].any(axis=1)

    def moments(self, horizon: int, later: Floats | None = None) -> tuple[Floats, Floats]:
        """Each value's mean and variance given its past, in the units of z.

        They run on over any `later` values of y, and then `horizon` steps ahead.
        """
        z, seen = self.z, self.z.shape[1]
        if later is not None and later.size:
            z = np.hstack([z, (later - self.centres[:, None]) / self.scales[:, None]])
        means, variances = recursion.moments(z, self.points, self.model.shape, seen, horizon)
        return means[:, self.model.ar :], variances[:, self.model.ar :]

    def innovations(self, means: Floats, variances: Floats) -> Floats:
        """The standardised residuals, from `moments`."""
        residuals = self.z[:, self.model.ar :] - means[:, : self.nobs]
        return residuals / np.sqrt(variances[:, : self.nobs])

    @cached_property
    def units(self) -> Floats:
        """What each coefficient is multiplied by, to be in the units of y."""
        units = np.ones(self.points.shape)
        units[:, 0], units[:, self.model.ar + 1] = self.scales, self.scales**2
        return units

    def in_units(self, points: Floats) -> Floats:
        """Points as coefficients of y, with ν for 1 / ν."""
        values = points * self.units
        values[..., 0] += self.centres
        if self.model.shape.tails:
            values[..., -1] = 1 / values[..., -1]
        return values
