"""Seasonal and plain ARIMA by exact Gaussian likelihood."""

from functools import cached_property
from typing import Any

import numpy as np

from sandbox.core.arrays import Floats, as_floats, as_paths
from sandbox.core.errors import InputError
from sandbox.core.outcomes import failures_from
from sandbox.core.text import fixed
from sandbox.diagnostics.loops.sums import NO_VARIANCE, ROUNDING
from sandbox.modelling.fitted import Fitted
from sandbox.modelling.loops import estimates, fitting
from sandbox.modelling.orders import Model
from sandbox.processes import Process

ON_BOUNDARY = 1 - 1e-6
MOST_WORK = 2e8  # length × longest lag of one series: some minutes


def fit(y: Any, order: Any = (1, 0, 0), *, seasonal: Any = None, trend: str | None = None) -> "Fit":
    """Fit ARIMA `order` (p, d, q) × `seasonal` (P, D, Q, s) to a series, or to each row of a batch.

    `trend` is "n", "c" or "ct". "c" is a mean, or after differencing a drift; it is the default
    only without differencing. "ct" is a linear trend with ARMA errors.
    """
    found = Fit(y, Model.of(order, seasonal, trend))
    if found.single and found.codes[0] and found.codes[0] < fitting.NOT_CONVERGED:
        raise InputError(f"{found.model} cannot be fitted to this series: {found.status}.")
    return found


class Fit(Fitted):
    """The likelihood is that of the differenced series, so criteria compare only at equal d and D.

    In a batch, a fit that fails has NaN, and is listed in `failures`.
    """

    def __init__(self, y: Any, model: Model) -> None:
        self.paths, self.single = as_paths(y)
        self.given, self.model = y, model
        self.name, self.arma_count = str(model), model.arma_count
        self.period = model.seasonal[3] or 1
        model.check_length(n := self.paths.shape[1])
        if n * model.reach > MOST_WORK:
            raise InputError(f"{model} can take {MOST_WORK // model.reach:,.0f} values, not {n:,}.")
        with np.errstate(all="ignore"):
            w = as_floats(model.differenced(self.paths))
            self.nobs = w.shape[1]
            self._points, self._ma_roots, self.codes = fitting.maximise(w, model.shape)
            self._origin = w[:, :1] if model.trend != "n" else 0 * w[:, :1]
            self._scale = abs(w - self._origin).max(axis=1, keepdims=True)
            self._standard = (w - self._origin) / self._scale
            if model.difference_lags:  # differences keep the rounding of the levels
                flat = self._scale[:, 0] < ROUNDING**0.5 * abs(self.paths).max(axis=1)
                self.codes[flat] = NO_VARIANCE
        if not self.single:
            self._standard[self.codes != 0] = self._points[self.codes != 0] = np.nan
        self._found = estimates.estimates_at(self._standard, self._points, model.shape)

    def _per_path(self, values: Floats) -> Any:
        if self.single:
            return self.shaped(values)
        return np.where((self.codes != 0).reshape(-1, *[1] * (values.ndim - 1)), np.nan, values)

    # Status.

    @property
    def converged(self) -> Any:
        return self.shaped(self.codes == 0)

    @property
    def failures(self) -> dict[str, Any]:
        return failures_from(self.codes, fitting.REASONS)

    @property
    def status(self) -> str:
        self.one_series("status")
        return fitting.REASONS.get(self.codes[0], "converged")

    @property
    def largest_ma_root(self) -> Any:
        """The largest modulus of an inverse root of θ or Θ."""
        return self._per_path(self._ma_roots)

    @property
    def on_boundary(self) -> Any:
        """Whether an MA root is on the unit circle: valid, and a sign of over-differencing."""
        return self.largest_ma_root > ON_BOUNDARY

    # Estimates.

    def _named(self, arma: Floats, constant: Floats, slope: Floats) -> dict[str, Any]:
        values = [*arma.T, constant, slope]
        return {k: self._per_path(v) for k, v in zip(self.model.names, values, strict=False)}

    @cached_property
    def coefficients(self) -> dict[str, Any]:
        scale, n = self._scale[:, 0], self.nobs
        slope = self._found.slope * scale / n
        constant = self._origin[:, 0] + self._found.mean * scale - slope * (n + 1) / 2
        return self._named(self._found.arma, constant, slope)

    @cached_property
    def standard_errors(self) -> dict[str, Any]:
        arma = estimates.standard_errors(self._standard, self._points, self.model.shape)
        n, found = self.nobs, self._found
        slope = found.slope_scale / n**2
        # By symmetry in time, the slope is uncorrelated with the level at mid-sample.
        constant = found.mean_scale + slope * ((n + 1) / 2) ** 2
        return self._named(arma, np.sqrt(constant) * self._sigma, np.sqrt(slope) * self._sigma)

    @property
    def _sigma(self) -> Floats:
        return np.sqrt(self._found.sigma2) * self._scale[:, 0]

    @property
    def sigma(self) -> Any:
        return self._per_path(self._sigma)

    @cached_property
    def loglik(self) -> Any:
        with np.errstate(all="ignore"):
            return self._per_path(self._found.loglik - self.nobs * np.log(self._scale[:, 0]))

    @property
    def aic(self) -> Any:
        return 2 * self.model.parameter_count - 2 * self.loglik

    @property
    def aicc(self) -> Any:
        k = self.model.parameter_count
        return self.aic + 2 * k * (k + 1) / (self.nobs - k - 1)

    @property
    def bic(self) -> Any:
        return float(np.log(self.nobs)) * self.model.parameter_count - 2 * self.loglik

    @property
    def residuals(self) -> Floats:
        """One-step errors, each scaled to variance σ². The first d + sD values yield none."""
        return self._per_path(self._found.residuals * self._scale)

    @cached_property
    def process(self) -> Process:
        self.one_series("process")
        return self.model.process(self.coefficients, self.sigma)

    def refitted(self, y: Any) -> "Fit":
        return Fit(y, self.model)

    def predict(self, horizon: int) -> tuple[Floats, Floats]:
        if self.single and not self.converged:
            raise InputError(f"{self.model} gives no forecast: {self.status}.")
        model = self.model
        means, errors = estimates.forecasts(
            self._standard, self._points, model.shape, model.unit, horizon
        )
        failed = (self.codes != 0)[:, None]
        means = np.where(failed, np.nan, means) * self._scale + self._origin
        history = np.where(failed, np.nan, self.paths[:, -len(model.unit) :])
        stages = []
        for lag in model.difference_lags:
            stages.append((lag, history[:, -lag:]))
            history = history[:, lag:] - history[:, :-lag]
        for lag, last in reversed(stages):
            for season in range(min(lag, horizon)):
                means[:, season::lag] = last[:, [season]] + means[:, season::lag].cumsum(axis=1)
        return means, np.where(failed, np.nan, errors) * self._scale

    def remarks(self) -> list[str]:
        criteria = {"Log-likelihood": self.loglik, "AIC": self.aic, "AICc": self.aicc}
        criteria["BIC"] = self.bic
        lines = [
            f"Exact likelihood of {self.nobs:,} observations: "
            + ("converged." if self.converged else f"FAILED, as {self.status}."),
            ", ".join(f"{name} {fixed(value, 2)}" for name, value in criteria.items()),
        ]
        if self.on_boundary:
            lines.append(
                "An MA root is on the unit circle, so the series is possibly over-differenced, "
                "and the standard errors do not hold."
            )
        return lines

    def to_statsmodels(self) -> Any:
        """The results of statsmodels' ARIMA at these estimates, for its own tools."""
        from statsmodels.tsa.arima.model import ARIMA

        self.one_series("to_statsmodels")
        model, found = self.model, list(self.coefficients.values())
        arma, terms = found[: self.arma_count], found[self.arma_count :]
        # It puts the trend in the levels, where a drift is a power of t.
        degree = len(model.difference_lags)
        size = model.differenced(np.arange(len(model.unit), dtype=float) ** degree)[0]
        theirs = ARIMA(
            self._for_statsmodels(),
            order=model.order,
            seasonal_order=model.seasonal,
            trend=[0] * degree + [1] * len(terms) if terms else "n",
            enforce_invertibility=False,
        )
        theirs.use_exact_diffuse = True
        theirs.initialize_default()
        theirs.loglikelihood_burn = 0
        return theirs.smooth([*np.divide(terms, size), *arma, self.sigma**2])

    def _for_statsmodels(self) -> Any:
        """It forecasts only from dates without gaps, so any others are left out."""
        import pandas as pd

        index, y = self.index, self.paths[0]
        if isinstance(index, pd.PeriodIndex) and (np.diff(index.asi8) == 1).all():
            return pd.Series(y, index)
        if isinstance(index, pd.DatetimeIndex):
            regular = pd.DatetimeIndex(index, freq="infer")
            return pd.Series(y, regular if regular.freq else None)
        return y if index is None else pd.Series(y)
