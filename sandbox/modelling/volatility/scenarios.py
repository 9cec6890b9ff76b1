"""The law of future values, as a mixture over re-estimates and over the shocks on the way.

Series are made from the fit and its own residuals, and fitted again (Pascual, Romo and Ruiz, 2006).
Each re-estimate then runs over the real series, and on into a few futures.
"""

from dataclasses import dataclass

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.modelling.laws import Mixture
from sandbox.modelling.loops.tails import MANY
from sandbox.modelling.volatility.estimates import ROUGH, Estimates, highest
from sandbox.modelling.volatility.loops import recursion, search

SEED = 19820701
FUTURES, MOST_CELLS = 2048, 500_000
REFITS, MOST_VALUES = (16, 128), 256_000  # a long series leaves little doubt, so needs few


@dataclass(frozen=True, eq=False)
class Scenarios(Mixture):
    """Its errors are standard deviations, which for heavy tails are well above the scales."""

    variances: Floats

    def error(self, guess: Floats) -> Floats:
        gaps = self.centres - (guess - self.origin) / self.unit
        return self.unit * np.sqrt(self.average(self.variances + gaps**2))


def _re_estimates(found: Estimates, row: int, pool: Floats, random: np.random.Generator) -> Floats:
    z, point, model = found.z[row], found.points[row : row + 1], found.model
    count = int(np.clip(2 ** int(np.log2(MOST_VALUES / len(z) + 1)), *REFITS))
    picks = random.integers(len(pool), size=(count, len(z)))
    series = recursion.continued(z, point, model.shape, pool, picks)[0]
    series, centres, scales, codes = search.standardised(series)
    starts = point[None].repeat(count, 0)
    points = highest(series, np.arange(count), starts, model, tolerance=ROUGH)[0]
    points[:, 0] = centres + scales * points[:, 0]
    points[:, model.ar + 1] *= scales**2
    return np.where(codes[:, None], point, points)


def scenarios(found: Estimates, innovations: Floats, horizon: int, rows: slice) -> Mixture:
    """For the one path in `rows`."""
    row, shape = rows.start, found.model.shape
    origin, unit = (
        np.full((1, horizon), found.centres[row]),
        np.full((1, horizon), found.scales[row]),
    )
    if found.codes[row]:
        return Mixture.student(origin * np.nan, unit, np.inf)
    random, own = np.random.default_rng(SEED), innovations[row]
    pool = (own - own.mean()) / own.std()
    points = _re_estimates(found, row, pool, random)
    each = max(min(FUTURES, MOST_CELLS // horizon) // len(points), 1)
    picks = random.integers(len(pool), size=(horizon, each * len(points))).T.copy()
    _, means, variances = recursion.continued(found.z[row], points, shape, pool, picks)
    freedom, scales = np.full(len(means), np.inf), np.sqrt(variances)
    if shape.tails:
        df = (1 / points[:, -1]).repeat(each)
        scales *= np.sqrt(1 - 2 / df)[:, None]
        # A mixture takes few degrees of freedom only whole, so the futures share the two nearest.
        dither = np.tile((np.arange(each) + 0.5) / each, len(points))
        freedom = np.where(df < MANY, np.floor(df + dither), df)
    weights, starts = np.ones(len(means)), np.array([0, len(means)])
    return Scenarios(starts, weights, freedom, means, scales, origin, unit, variances)
