"""Joint tests of the autocorrelations at lags 1..m, of a series or of its squares."""

from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, ClassVar

import numpy as np

from sandbox.core.arrays import Floats, Ints, as_paths
from sandbox.core.errors import InputError
from sandbox.core.parameters import Flag, Integer
from sandbox.diagnostics import calibration, truth
from sandbox.diagnostics.lags import MOST_LAGS, LagOption
from sandbox.diagnostics.loops import sums
from sandbox.diagnostics.loops.autoregression import arch_lm
from sandbox.diagnostics.loops.resampling import fit_sieves
from sandbox.diagnostics.nulls import ChiSquare, Null
from sandbox.diagnostics.test import SMALLEST_P, Computed, Test, paths_to_calibrate
from sandbox.diagnostics.truth import Truth
from sandbox.processes import Process

_LAGS = LagOption(10, low=1)
_MODEL_DF = Integer("fitted ARMA coefficients", 0, low=0, high=MOST_LAGS)


class JointTest(Test):
    """A χ² test over the first `lags` lags."""

    lags: Any
    model_df: Any = 0

    def __post_init__(self) -> None:
        if self.model_df and self.null == "simulated":
            raise InputError(
                "null='simulated' tests raw white noise, so it cannot allow for model_df. To "
                "simulate the test on residuals, use OnResiduals(null='simulated')."
            )
        if isinstance(self.lags, int):
            self.lag_count(0)

    def lag_count(self, n: int) -> int:
        lags = _LAGS.fixed(self.lags, n) or 1
        if lags <= self.model_df:
            raise InputError(
                f"lags must exceed model_df={self.model_df}, not be {lags}: their difference is "
                "the degrees of freedom."
            )
        return lags

    def known_null(self, n: int) -> Null:
        return ChiSquare(self.lag_count(n) - self.model_df)


class Portmanteau(JointTest):
    """Σ rₖ² / Var rₖ."""

    of_squares: ClassVar[bool] = False
    robust: Any = False

    def shortest(self, n: int) -> int:
        return self.lag_count(n) + 1

    def _variances(self, paths: Floats, lags: int) -> Floats:
        if self.robust:
            return sums.autocorrelation_variances(paths, lags)
        n = paths.shape[1]
        return (n - np.arange(lags + 1.0)[None, :]) / (n * (n + 2.0))

    def textbook_holds(self, n: int) -> bool:
        # Squares have heavy tails, and reach χ² far later.
        early = not self.of_squares and n >= 1000 and self.lag_count(n) <= n / 100
        return early or super().textbook_holds(n)

    def _null_sums(self, paths: Floats) -> Floats:
        """With `model_df`, of the residuals from an autoregression of that order."""
        if self.model_df:
            centred = paths - paths.mean(axis=1, keepdims=True)
            paths = fit_sieves(centred, np.full(len(paths), self.model_df))[1]
        return self._running_sums(paths)[0]

    def evidence(self, paths: Floats) -> Floats:
        return self._null_sums(paths)[:, -1]

    def _running_sums(self, paths: Floats) -> tuple[Floats, Ints]:
        lags = self.lag_count(paths.shape[1])
        return sums.portmanteau_sums(paths, self._variances(paths, lags), self.of_squares)

    def compute(self, paths: Floats) -> Computed:
        totals, failures = self._running_sums(paths)
        return Computed(totals[:, -1].copy(), np.full(len(paths), totals.shape[1]), failures)

    def by_lag(self, y: Any) -> Floats:
        """The p-value with m = 1..lags lags; NaN up to `model_df`. Choose one m beforehand."""
        paths, single = as_paths(y)
        if self.null == "simulated":
            counts = range(1, self.lag_count(paths.shape[1]) + 1)
            return np.stack([self.replace(lags=m)(y).pvalue for m in counts], axis=-1)
        self.textbook()(y if single else paths[:1])  # for its refusals
        totals = self._running_sums(paths)[0]
        pvalues, lags = np.full(totals.shape, np.nan), np.zeros(len(paths), np.int64)
        for m, null in enumerate(_nulls_by_lag(self, paths.shape[1]), self.model_df):
            pvalues[:, m] = np.maximum(null.pvalues(totals[:, m].copy(), lags), SMALLEST_P)
        return pvalues[0] if single else pvalues


@lru_cache(maxsize=64)
def _nulls_by_lag(test: Portmanteau, n: int) -> list[Null]:
    """Each number of lags' own null, with one simulation for all that need it."""
    sums = cache(lambda: test.under_null(n, test._null_sums, paths_to_calibrate(n)))
    return [
        test.replace(lags=m).ready_null(n) or calibration.from_draws(sums()[:, m - 1], n)
        for m in range(test.model_df + 1, test.lag_count(n) + 1)
    ]


class _OfValues(Portmanteau):
    null_hypothesis = "no autocorrelation"
    alternative_hypothesis = "autocorrelation at one or more of the lags"

    def conclusion(self, rejected: bool) -> str:
        if not rejected:
            return "No autocorrelation is detected; that does not prove white noise"
        caveat = "" if self.robust else "; changing volatility alone can also cause this"
        return f"The hypothesis of no autocorrelation is rejected{caveat}"

    def truth(self, process: Process, n: int) -> Truth:
        traits = process.traits
        if outside := truth.outside_the_model(traits, 1, 0):
            return Truth("neither", outside)
        if truth.correlated_within(process, self.lag_count(n)):
            return Truth("power", truth.notes(truth.fixed_start(process)))
        broken = {
            "correlated beyond the test's lags": not traits.uncorrelated,
            "model_df is set, but nothing was fitted": self.model_df,
            **({} if self.robust else truth.uneven_variance(traits)),
        }
        return Truth("size", truth.notes(broken))


@dataclass(frozen=True, kw_only=True, repr=False)
class LjungBox(_OfValues):
    """A joint test of no autocorrelation at lags 1..m: n (n + 2) Σ rₖ² / (n - k).

    Parameters
    ----------
    lags : int, str or callable
        The last lag, m, or "schwert4", "schwert12" or a function of n.
    model_df : int
        On residuals, p + q + P + Q; the constant does not count.
    robust : bool
        Estimate the variance of each rₖ from the squares, which keeps the size under GARCH.
    null, null_replications
        The null distribution, as for `Test`.

    Raises
    ------
    InputError
        When called on a series that is too short, has a gap, or leaves the statistic undefined.

    References
    ----------
    Ljung and Box (1978), Biometrika 65, 297-303.

    Examples
    --------
    >>> test = sb.LjungBox(lags=10)
    >>> [test(p.simulate(250, seed=2)).rejects() for p in (sb.WhiteNoise(), sb.MA(theta=0.5))]
    [False, True]
    """

    lags: LagOption = _LAGS
    model_df: Integer = _MODEL_DF
    robust: Flag = Flag("allow for heteroskedasticity", False)

    @property
    def name(self) -> str:
        return "Robust Ljung-Box" if self.robust else "Ljung-Box"


@dataclass(frozen=True, kw_only=True, repr=False)
class BoxPierce(_OfValues):
    """The first form of `LjungBox`: n Σ rₖ².

    Parameters
    ----------
    lags : int, str or callable
        The last lag, m, or "schwert4", "schwert12" or a function of n.
    model_df : int
        On residuals, p + q + P + Q; the constant does not count.
    null, null_replications
        The null distribution, as for `Test`.

    Raises
    ------
    InputError
        When called on a series that is too short, has a gap, or leaves the statistic undefined.

    References
    ----------
    Box and Pierce (1970), Journal of the American Statistical Association 65, 1509-1526.

    Examples
    --------
    >>> test = sb.BoxPierce(lags=10)
    >>> [test(p.simulate(250, seed=2)).rejects() for p in (sb.WhiteNoise(), sb.MA(theta=0.5))]
    [False, True]
    """

    name = "Box-Pierce"
    lags: LagOption = _LAGS
    model_df: Integer = _MODEL_DF

    def _variances(self, paths: Floats, lags: int) -> Floats:
        return np.full((1, lags + 1), 1 / paths.shape[1])


class _OfSquares(JointTest):
    null_hypothesis = "no ARCH effects"
    alternative_hypothesis = "volatility clusters, so that squares are autocorrelated"

    def conclusion(self, rejected: bool) -> str:
        if rejected:
            return (
                "Squared deviations are autocorrelated; in uncorrelated data, volatility clusters"
            )
        return "No volatility clustering is detected; that does not prove independence"

    def truth(self, process: Process, n: int) -> Truth:
        traits = process.traits
        outside = truth.outside_the_model(traits, 1, 0) or truth.notes(
            {
                "autocorrelation, which correlates the squares too": not traits.uncorrelated,
                "the variance changes": traits.changing_variance,
            }
        )
        if outside:
            return Truth("neither", outside)
        kind: truth.Kind = "power" if traits.volatility_clusters else "size"
        return Truth(kind, "" if traits.fourth_moment else "no fourth moment")


@dataclass(frozen=True, kw_only=True, repr=False)
class McLeodLi(_OfSquares, Portmanteau):
    """`LjungBox` on squared deviations from the mean, a test of no ARCH effects.

    Parameters
    ----------
    lags : int, str or callable
        The last lag, m, or "schwert4", "schwert12" or a function of n.
    null, null_replications
        The null distribution, as for `Test`.

    Raises
    ------
    InputError
        When called on a series that is too short, has a gap, or leaves the statistic undefined.

    References
    ----------
    McLeod and Li (1983), Journal of Time Series Analysis 4, 269-273.

    Examples
    --------
    >>> test = sb.McLeodLi()
    >>> arch = sb.WhiteNoise(shocks=sb.ARCH())
    >>> [test(p.simulate(999, seed=2)).rejects() for p in (sb.WhiteNoise(), arch)]
    [False, True]
    """

    name = "McLeod-Li"
    of_squares = True
    lags: LagOption = _LAGS


@dataclass(frozen=True, kw_only=True, repr=False)
class ARCHLM(_OfSquares):
    """A test of no ARCH effects: (n - m) R², from squared deviations regressed on their m lags.

    Parameters
    ----------
    lags : int, str or callable
        The last lag, m, or "schwert4", "schwert12" or a function of n.
    null, null_replications
        The null distribution, as for `Test`.

    Raises
    ------
    InputError
        When called on a series that is too short, has a gap, or leaves the statistic undefined.

    References
    ----------
    Engle (1982), Econometrica 50, 987-1007.

    Examples
    --------
    >>> test = sb.ARCHLM()
    >>> arch = sb.WhiteNoise(shocks=sb.ARCH())
    >>> [test(p.simulate(999, seed=2)).rejects() for p in (sb.WhiteNoise(), arch)]
    [False, True]
    """

    name = "ARCH-LM"
    lags: LagOption = _LAGS.but(default=5)

    def shortest(self, n: int) -> int:
        return 2 * self.lag_count(n) + 2

    def observations(self, n: int, lags: Any) -> Any:
        return n - lags

    def compute(self, paths: Floats) -> Computed:
        lags = self.lag_count(paths.shape[1])
        statistics, failures = arch_lm(paths, lags)
        return Computed(statistics, np.full(len(paths), lags), failures)
