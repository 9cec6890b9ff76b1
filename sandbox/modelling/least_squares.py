"""The two models that ordinary least squares fits: an autoregression, and a line plus noise."""

from functools import cached_property
from typing import Any

import numpy as np

from sandbox.core.arrays import Floats, as_paths
from sandbox.core.errors import InputError
from sandbox.core.outcomes import failures_from
from sandbox.core.parameters import Choice, Integer
from sandbox.diagnostics.lags import MOST_LAGS
from sandbox.diagnostics.lines import LineFit
from sandbox.diagnostics.loops import sums
from sandbox.diagnostics.loops.autoregression import autoregression
from sandbox.modelling.fitted import Fitted, check_units
from sandbox.processes import AR, Process, Trend, WhiteNoise

AR_ORDER = Integer("p", 1, low=1, high=MOST_LAGS // 2)
CONSTANT = Choice("trend", "c", {"n": "none", "c": "constant"})


def check_ar_length(n: int, p: int) -> None:
    if n < 2 * p + 3:
        raise InputError(f"A least-squares AR({p}) needs at least {2 * p + 3} values, not {n}.")


def fit_ar(y: Any, p: int = 1, *, trend: str = "c") -> "Autoregression":
    """Regress yₜ on its last p values. The estimate need not be stationary."""
    found = Autoregression(y, AR_ORDER.check(p), CONSTANT.check(trend))
    if found.single and found.failures:
        raise InputError(f"{found.name} cannot be fitted: {next(iter(found.failures))}.")
    return found


def fit_trend(y: Any) -> "LinearTrend":
    """yₜ = intercept + slope t + white noise. Its errors are wrong if the noise is correlated."""
    return LinearTrend(y)


class Autoregression(Fitted):
    def __init__(self, y: Any, p: int, trend: str) -> None:
        self.paths, self.single = as_paths(y)
        self.given, self.arma_count, self.trend = y, p, trend
        self.name = f"AR({p}) by least squares"
        check_ar_length(self.paths.shape[1], p)
        if self.single:
            check_units(self.paths)
        self.phi, self.phi_errors, codes = autoregression(self.paths, p, int(trend == "c"))
        self.failures = failures_from(codes, sums.REASONS)

    @cached_property
    def _filtered(self) -> tuple[Floats, Floats]:
        """The constant and the residuals."""
        p, n = self.arma_count, self.paths.shape[1]
        left = self.paths[:, p:].copy()
        for lag in range(1, p + 1):
            left -= self.phi[:, [lag - 1]] * self.paths[:, p - lag : n - lag]
        constant = left.mean(axis=1) * (self.trend == "c")
        return constant, left - constant[:, None]

    def _by_lag(self, values: Floats) -> dict[str, Any]:
        return {f"phi{lag}": self.shaped(column) for lag, column in enumerate(values.T, 1)}

    @property
    def coefficients(self) -> dict[str, Any]:
        constant = {"constant": self.shaped(self._filtered[0])} if self.trend == "c" else {}
        return self._by_lag(self.phi) | constant

    @property
    def standard_errors(self) -> dict[str, Any]:
        return self._by_lag(self.phi_errors)

    @property
    def _sigma(self) -> Floats:
        residuals = self._filtered[1]
        freedom = residuals.shape[1] - self.arma_count - (self.trend == "c")
        return np.sqrt((residuals**2).sum(axis=1) / freedom)

    @property
    def sigma(self) -> Any:
        return self.shaped(self._sigma)

    @property
    def residuals(self) -> Floats:
        return self.shaped(self._filtered[1])

    @property
    def process(self) -> AR:
        self.one_series("process")
        return AR(phi=self.phi[0], constant=self._filtered[0][0], sigma=self.sigma)

    def refitted(self, y: Any) -> "Autoregression":
        return Autoregression(y, self.arma_count, self.trend)

    def predict(self, horizon: int) -> tuple[Floats, Floats]:
        p = self.arma_count
        values, weights = np.zeros((2, len(self.paths), p + horizon))
        values[:, :p], values[:, p:] = self.paths[:, -p:], self._filtered[0][:, None]
        weights[:, p] = 1
        oldest_first = self.phi[:, ::-1]
        with np.errstate(over="ignore", invalid="ignore"):  # the estimate may be explosive
            for step in range(horizon):
                for series in values, weights:
                    series[:, p + step] += (series[:, step : p + step] * oldest_first).sum(axis=1)
            errors = self._sigma[:, None] * np.sqrt(np.cumsum(weights[:, p:] ** 2, axis=1))
        finite = np.isfinite(values[:, p:]) & np.isfinite(errors)
        return np.where(finite, values[:, p:], np.nan), np.where(finite, errors, np.nan)


class LinearTrend(Fitted):
    name = "Linear trend by least squares"
    arma_count = 0

    def __init__(self, y: Any) -> None:
        self.paths, self.single = as_paths(y)
        self.given, self.n = y, self.paths.shape[1]
        if self.n < 4:
            raise InputError(f"A linear trend needs at least 4 values, not {self.n}.")
        spare = np.empty(self.n)
        codes = np.array([sums.standardise(spare, path, 2) for path in self.paths])
        self.failures = failures_from(codes, sums.REASONS)
        if self.single:
            check_units(self.paths)
            if self.failures:
                raise InputError(f"A linear trend cannot be fitted: {sums.REASONS[codes[0]]}.")
        usable = np.where(codes[:, None] == 0, self.paths, np.nan) if self.failures else self.paths
        with np.errstate(all="ignore"):
            self.line = LineFit.of(usable, np.arange(1.0, self.n + 1))
        self._sigma = np.sqrt((self.line.residuals**2).sum(axis=1) / (self.n - 2))

    def _line_variance(self, t: Any) -> Floats:
        distance = (t - (self.n + 1) / 2) * self.line.se[:, None]
        return self._sigma[:, None] ** 2 / self.n + distance**2

    @property
    def coefficients(self) -> dict[str, Any]:
        return {
            "intercept": self.shaped(self.line.intercept),
            "slope": self.shaped(self.line.slope),
        }

    @property
    def standard_errors(self) -> dict[str, Any]:
        intercept = np.sqrt(self._line_variance(0)[:, 0])
        return {"intercept": self.shaped(intercept), "slope": self.shaped(self.line.se)}

    @property
    def sigma(self) -> Any:
        return self.shaped(self._sigma)

    @property
    def residuals(self) -> Floats:
        return self.shaped(self.line.residuals)

    @property
    def process(self) -> Process:
        self.one_series("process")
        return Trend(**self.coefficients) + WhiteNoise(sigma=self.sigma)

    def refitted(self, y: Any) -> "LinearTrend":
        return LinearTrend(y)

    def predict(self, horizon: int) -> tuple[Floats, Floats]:
        """The errors include those of the fitted line."""
        t = self.n + np.arange(1.0, horizon + 1)
        means = self.line.intercept[:, None] + self.line.slope[:, None] * t
        return means, np.sqrt(self._sigma[:, None] ** 2 + self._line_variance(t))
