"""ADF on a real series, with the choice of trend and the search for a break counted in."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from sandbox.core.arrays import Floats, Ints, as_floats
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome
from sandbox.diagnostics import irregularities
from sandbox.diagnostics.bootstrap import Sieve
from sandbox.diagnostics.nulls import Null, Simulated
from sandbox.diagnostics.result import TestResult
from sandbox.diagnostics.test import NULL_SEED
from sandbox.diagnostics.unit_roots import ADF, TERMS
from sandbox.processes import Draws

Textbook = Callable[[], TestResult[ADF]]

DRAWS = 999
LONGEST, SHORTENED = 1000, 500  # a longer series is resampled at the shorter length
TRENDING = 0.3  # the share of the variance that a line must explain to be allowed for
FOR_A_BREAK = 0.1  # the share of the level that is spent on stationarity around a break
SURE_BREAK = 0.02  # the p-value of a break that a unit root would not explain
CLEAR_BREAK = 5.0  # the t-ratio of one in a stationary series


def robust_adf(trend: str) -> ADF:
    return ADF(trend=trend, lags="bic", null="bootstrap", null_replications=DRAWS)


def trending(paths: Floats) -> np.ndarray:
    t = np.arange(paths.shape[1]) - (paths.shape[1] - 1) / 2
    centred = paths - paths.mean(axis=1, keepdims=True)
    return (centred @ t) ** 2 > TRENDING * (t @ t) * np.einsum("ij,ij->i", centred, centred)


@dataclass(frozen=True, eq=False)
class _Share(Null):
    """A null that may spend only a share of the level, and rejects at no level below `least`."""

    name: str
    inner: Simulated
    share: float
    least: float = 0.0

    def pvalues(self, evidence: Floats, lags: Ints) -> Floats:
        return np.clip(self.inner.pvalues(evidence, lags) / self.share, self.least, 1)

    def critical(self, alpha: float, lags: int) -> float:
        return self.inner.critical(alpha * self.share, lags) if alpha >= self.least else math.inf


class Trial:
    """One series held against its own bootstrap. `trend` may be "auto".

    `prepared` is done to the series and to every draw alike, such as taking a break out.
    """

    def __init__(
        self, y: Floats, trend: str, prepared: Callable[[Floats], Floats] = as_floats
    ) -> None:
        self.y = y = prepared(y[None])[0]
        self.prepared, self.chooses = prepared, trend == "auto"
        self.trend = ("ct" if trending(y[None])[0] else "c") if self.chooses else trend
        self.test = robust_adf(self.trend)
        self.computed = self.test.checked(y)

    def sieve(self, root: float = 1.0) -> Sieve:
        """The series' own steps, summed with this root."""
        sieve = Sieve.of(self.y[None], TERMS[self.trend], Draws(NULL_SEED, 0, 1))
        sieve = replace(sieve, root=root)
        return sieve.shortened(SHORTENED) if len(self.y) > LONGEST else sieve

    def _evidence(self, paths: Floats) -> Floats:
        """Columns for the test with a constant, that with a trend, and whether to take the last."""
        paths = self.prepared(paths)
        if not self.chooses:
            return np.repeat(self.test.evidence(paths)[:, None], 3, axis=1) * [1, 1, 0]
        each = [robust_adf(trend).evidence(paths) for trend in ("c", "ct")]
        return np.column_stack([*each, trending(paths)])

    @cached_property
    def _under_null(self) -> Floats:
        return self.sieve().statistics(self._evidence, DRAWS)[0]

    def draws(self, root: float = 1.0) -> Floats:
        """The evidence of each draw's own choice of test, on the scale of this series' choice."""
        null = self._under_null
        found = null if root == 1 else self.sieve(root).statistics(self._evidence, DRAWS)[0]
        own = int(self.trend == "ct")
        ordered = np.sort(null[np.isfinite(null).all(axis=1)], axis=0)
        # A draw that chose otherwise keeps its rank among the draws of its own test.
        ranked = np.interp(found[:, 1 - own], ordered[:, 1 - own], ordered[:, own])
        return np.where(found[:, 2] == own, found[:, own], ranked)

    def result(self, book: Textbook, share: float = 1.0, least: float = 0.0) -> TestResult[ADF]:
        name = f"sieve wild bootstrap of the whole procedure, {DRAWS} draws"
        null = _Share(name, Simulated.of(name, self.draws()), share, least)
        found = self.computed
        pvalue = null.pvalues(-found.statistics, found.lags)
        values = {"statistic": found.statistics, "pvalue": pvalue, "lags": found.lags}
        return TestResult(self.test, len(self.y), Outcome(values), null, True, None, book)


@dataclass(frozen=True, eq=False)
class UnitRootVerdict:
    """`adjusted` is the series without the break, if that is allowed for, and else `whole`."""

    adf: TestResult[ADF]
    whole: Trial
    adjusted: Trial
    found: irregularities.Irregularity | None

    @property
    def decisive(self) -> Trial:
        """The one that gave `adf`."""
        own = self.adf.statistic == self.whole.computed.statistics[0]
        return self.whole if own else self.adjusted


def judge(y: Floats, trend: str, raw: Floats) -> UnitRootVerdict:
    """The unit root falls if the series rejects it as it is, or both without a break and for one.

    The second route needs both, since a break placed by the data makes any walk look tamer, and
    a true one may sit in a walk. The textbook's test beside it sees the `raw` series.
    """
    whole = Trial(y, trend)
    book = partial(ADF(trend=whole.trend).textbook(), raw)
    if len(y) < irregularities.FEWEST_VALUES:
        return UnitRootVerdict(whole.result(book), whole, whole, None)
    adf, best = whole.result(book, 1 - FOR_A_BREAK), irregularities.best_break(y)
    # Where the series returns to its mean, a large step is undone and is no shift.
    jump = None if adf.rejects() else irregularities.largest_jump(y)
    unbroken = UnitRootVerdict(adf, whole, whole, jump)
    if not best.ratio > CLEAR_BREAK:
        return unbroken
    ratios = whole.sieve().statistics(irregularities.break_ratios, DRAWS)[0]
    chance = Simulated.of("", ratios).pvalues(np.array([best.ratio]), whole.computed.lags)[0]
    if chance > SURE_BREAK and not (adf.rejects() or ADF(trend=whole.trend)(y).rejects(0.01)):
        return unbroken
    if trend == "auto":
        trend = "ct" if best.trending else "c"
    try:
        adjusted = Trial(y, trend, best.removed)
    except InputError:  # nothing is left but rounding
        return replace(unbroken, found=best.of(y))
    around = adjusted.result(book, least=min(chance / FOR_A_BREAK, 1))
    return UnitRootVerdict(
        around if around.pvalue < adf.pvalue else adf, whole, adjusted, best.of(y)
    )
