"""Lo and MacKinlay's test that a series' steps are uncorrelated."""

from dataclasses import dataclass, replace
from typing import Any

from sandbox.core.arrays import Floats
from sandbox.core.parameters import Choice, Flag
from sandbox.diagnostics import truth
from sandbox.diagnostics.lags import LagOption
from sandbox.diagnostics.loops.unit_roots import variance_ratio
from sandbox.diagnostics.nulls import Null, TwoSidedNormal
from sandbox.diagnostics.test import Computed, Test
from sandbox.diagnostics.truth import Truth
from sandbox.processes import Process, RandomWalk


@dataclass(frozen=True, kw_only=True, repr=False)
class VarianceRatio(Test):
    """A test of a random walk, for which Var(yₜ - yₜ₋q) / (q Var(yₜ - yₜ₋₁)) is 1. Pass levels.

    The statistic is a z score, and the result's `ratio` is the ratio itself.

    Parameters
    ----------
    lags : int, str or callable
        The span q, or "schwert4", "schwert12" or a function of n.
    trend : {"c", "n"}
        With a drift, or without.
    robust : bool
        Allow for heteroskedasticity.
    debiased : bool
        Correct both variances for small samples.
    null, null_replications
        The null distribution, as for `Test`.

    Raises
    ------
    InputError
        When called on a series that is too short, has a gap, or leaves the statistic undefined.

    References
    ----------
    Lo and MacKinlay (1988), Review of Financial Studies 1, 41-66.

    Examples
    --------
    >>> test = sb.VarianceRatio()
    >>> [test(p.simulate(250, seed=2)).rejects() for p in (sb.RandomWalk(), sb.ARIMA(phi=0.4, d=1))]
    [False, True]
    """

    name = "Variance ratio"
    null_hypothesis = "a random walk"
    alternative_hypothesis = "correlated steps"
    null_process = RandomWalk()
    columns = 4
    tail = "both"
    lags: LagOption = LagOption(2, low=2)
    trend: Choice[str] = Choice("trend", "c", {"n": "no drift", "c": "drift"})
    robust: Flag = Flag("allow for heteroskedasticity", True)
    debiased: Flag = Flag("correct the small-sample bias", True)

    def conclusion(self, rejected: bool) -> str:
        if rejected:
            return (
                "A random walk is rejected; the steps are correlated, with or without a unit root"
            )
        return "A random walk is not rejected; that does not prove that the series is one"

    def _span(self, n: int) -> int:
        return VarianceRatio.lags.fixed(self.lags, n) or 2

    def shortest(self, n: int) -> int:
        return self._span(n) + 2

    def observations(self, n: int, lags: Any) -> Any:
        return n - 1

    def compute(self, paths: Floats) -> Computed:
        span, drift = self._span(paths.shape[1]), self.trend == "c"
        found, ratios = variance_ratio(paths, drift, span, self.robust, self.debiased)
        return Computed(*found, {"ratio": ratios})

    def known_null(self, n: int) -> Null:
        return TwoSidedNormal()

    def truth(self, process: Process, n: int) -> Truth:
        traits = replace(process.traits, fractional=0.0)  # below d = 1.5, just correlated steps
        if outside := truth.outside_the_model(traits, 2 if self.trend == "c" else 1, 1):
            return Truth("neither", outside)
        if traits.uncorrelated_steps:
            return Truth("size", "" if self.robust else truth.notes(truth.uneven_variance(traits)))
        unseen = traits.unit_roots and not truth.correlated_within(process, self._span(n) - 1)
        return Truth("power", "correlated only beyond the test's lags" if unseen else "")
