"""An interval for the largest autoregressive root, by Hansen's grid bootstrap.

It holds each r that a test of "r is a root" does not reject. That test's quantiles change
smoothly with c = n (r - 1), so they are resampled at a few c and interpolated.
"""

import math
from functools import partial

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.diagnostics.bootstrap import Sieve
from sandbox.diagnostics.loops.unit_roots import root_ratios
from sandbox.diagnostics.test import NULL_SEED
from sandbox.diagnostics.unit_root_verdict import robust_adf
from sandbox.diagnostics.unit_roots import TERMS
from sandbox.processes import Draws

NODES = (-150, -45, -18, -7, -2.5, 0, 2, 5)
DRAWS = 399
LONGEST, SHORTENED = 500, 250
LARGEST_ROOT = 10


def root_interval(y: Floats, trend: str, coverage: float = 0.95) -> tuple[float, float]:
    """Of the largest positive root. It starts at 0 where there may be none."""
    n, terms, test = len(y), TERMS[trend], robust_adf(trend)
    lags, t = test.checked(y).lags, np.arange(n) / n
    deviations = (y - np.polyval(np.polyfit(t, y - y.mean(), terms - 1), t) - y.mean())[None]

    def ratios(paths: Floats, root: float) -> Floats:
        return root_ratios(paths, terms, test.compute(paths).lags, np.array([root]))[:, 0]

    nodes = np.unique([max(1 + c / n, 0.3) for c in NODES])
    bounds = []
    for root in nodes:
        sieve = Sieve.of_order(deviations, lags, Draws(NULL_SEED, 0, 1), root)
        sieve = sieve.shortened(SHORTENED) if n > LONGEST else sieve
        found = sieve.statistics(partial(ratios, root=sieve.root), DRAWS)[0]
        bounds.append(
            np.nanquantile(found, [(1 - coverage) / 2, (1 + coverage) / 2], method="weibull")
        )
    near_one = np.sinh(np.linspace(math.asinh(LARGEST_ROOT * n), math.asinh(-n), 400)) / n
    roots = np.unique(np.r_[1 + near_one, np.linspace(0, 1, 201)])
    roots = roots[roots >= 0][::-1].copy()
    own = root_ratios(y[None], terms, lags, roots)[0]
    low, high = (np.interp(roots, nodes, side) for side in np.transpose(bounds))
    # Above every root the ratio is far below its quantiles, and it rises as r comes down.
    return _first_crossing(roots, own - high), _first_crossing(roots, own - low)


def _first_crossing(roots: Floats, gaps: Floats) -> float:
    if not (gaps >= 0).any():
        return 0.0
    if not (at := int(np.argmax(gaps >= 0))):
        return math.inf
    return float(np.interp(0, gaps[at - 1 : at + 1], roots[at - 1 : at + 1]))
