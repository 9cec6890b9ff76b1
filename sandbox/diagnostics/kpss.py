"""The test whose null is stationarity."""

from dataclasses import dataclass
from types import MappingProxyType

from sandbox.core.arrays import Floats
from sandbox.core.parameters import Choice
from sandbox.diagnostics import tables, truth
from sandbox.diagnostics.kernels import KERNEL, Deviations
from sandbox.diagnostics.lags import LagOption
from sandbox.diagnostics.nulls import Null
from sandbox.diagnostics.test import Computed, Test
from sandbox.diagnostics.truth import Truth
from sandbox.diagnostics.unit_roots import AROUND, LEVEL_OR_TREND, TERMS
from sandbox.processes import Process


@dataclass(frozen=True, kw_only=True, repr=False)
class KPSS(Test):
    """A test whose null is stationarity: Σ Sₜ² / (n² λ²).

    S are the partial sums of the detrended series, and λ² is its long-run variance.

    Parameters
    ----------
    trend : {"c", "ct"}
        Stationarity around a constant, or around a line.
    lags : int, str or callable
        The bandwidth of λ²: a count, "auto" to choose it from the series,
        or "schwert4", "schwert12" or a function of n.
    kernel : {"bartlett", "parzen", "qs"}
        The weights of λ².
    null, null_replications
        The null distribution, as for `Test`.

    Raises
    ------
    InputError
        When called on a series that is too short, has a gap, or leaves the statistic undefined.

    References
    ----------
    Kwiatkowski, Phillips, Schmidt and Shin (1992), Journal of Econometrics 54, 159-178.

    Examples
    --------
    >>> test = sb.KPSS()
    >>> [test(p.simulate(250, seed=2)).rejects() for p in (sb.WhiteNoise(), sb.ARIMA(d=2))]
    [False, True]
    """

    name = "KPSS"
    alternative_hypothesis = "a unit root"
    trend: Choice[str] = LEVEL_OR_TREND
    lags: LagOption = LagOption("auto", "auto", high=10**8)
    kernel: Choice[str] = KERNEL

    formerly = MappingProxyType({"kernel": "bartlett"})

    @property
    def null_hypothesis(self) -> str:
        return "stationary" if self.trend == "c" else "trend-stationary"

    def conclusion(self, rejected: bool) -> str:
        subject = f"Stationarity around {AROUND[self.trend]}"
        if rejected:
            return f"{subject} is rejected; a unit root, a break or high persistence can cause this"
        return f"{subject} is not rejected; that does not prove it"

    def shortest(self, n: int) -> int:
        return (KPSS.lags.fixed(self.lags, n) or 0) + 1

    def compute(self, paths: Floats) -> Computed:
        n = paths.shape[1]
        lags = KPSS.lags.fixed(self.lags, n)
        # Near n the bandwidth leaves the statistic at one half, whatever the series.
        widest = n // 5 if self.null == "calibrated" else n - 1
        most = widest if lags is None else lags
        found = Deviations.of(paths, TERMS[self.trend], self.kernel, most, lags is None)
        return Computed(found.squared_sums / (n * n * found.long_run), found.lags, found.failures)

    def known_null(self, n: int) -> Null:
        return tables.from_arch("kpss", self.trend)

    def truth(self, process: Process, n: int) -> Truth:
        traits = process.traits
        if outside := truth.outside_the_model(traits, TERMS[self.trend], 1):
            return Truth("neither", outside)
        if traits.unit_roots:
            return Truth("power")
        if traits.changing_variance:
            return Truth("neither", "no unit root, but the variance changes")
        broken = {
            "over-differenced, with no long-run variance": traits.ma_unit_root,
            "autocorrelation, corrected only in large samples": not traits.uncorrelated,
        }
        return Truth("size", truth.notes(broken | truth.fixed_start(process)))
