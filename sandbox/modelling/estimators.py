"""Fitting, selecting and forecasting as things that a study can repeat."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from sandbox.core.arrays import Floats, as_floats
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Estimator, Outcome
from sandbox.core.parameters import Checked, Choice, Choices, Flag, Integer, Optional
from sandbox.diagnostics import LjungBox, Test
from sandbox.diagnostics.nulls import Null
from sandbox.diagnostics.test import Computed
from sandbox.diagnostics.truth import Truth
from sandbox.modelling.arima import Fit
from sandbox.modelling.fitted import HORIZON
from sandbox.modelling.least_squares import AR_ORDER, CONSTANT, Autoregression, check_ar_length
from sandbox.modelling.loops import fitting
from sandbox.modelling.orders import ORDER, SEASONAL, TREND, Model, Orders
from sandbox.modelling.selection import CRITERION, NEARLY_UNIT
from sandbox.processes import Process, WhiteNoise
from sandbox.processes.ensemble import Z_95


def _with_intervals(values: dict[str, Floats], errors: dict[str, Floats]) -> dict[str, Floats]:
    found = dict(values)
    for name, se in errors.items():
        found[f"{name}.lower"], found[f"{name}.upper"] = values[name] + Z_95 * np.array([-se, se])
    return found


class _OfModel:
    order: Any
    seasonal: Any
    trend: Any

    def __post_init__(self) -> None:
        self.model  # noqa: B018 (refuses orders that do not go together)

    @property
    def model(self) -> Model:
        return Model.of(self.order, self.seasonal, self.trend)


@dataclass(frozen=True, kw_only=True, repr=False)
class LeastSquaresAR(Estimator):
    """The quantities phi1, phi2, ... from `fit_ar`, with their usual 95% intervals."""

    p: Integer = AR_ORDER
    trend: Choice[str] = CONSTANT

    @property
    def columns(self) -> int:
        return 3 * self.p

    def check_length(self, n: int) -> None:
        check_ar_length(n, self.p)

    def estimate(self, paths: Floats, process: Any) -> Outcome:
        found = Autoregression(paths, self.p, self.trend)
        errors = found.standard_errors
        phi = dict(zip(errors, found.phi.T, strict=True))
        return Outcome(_with_intervals(phi, errors), found.failures)

    def targets(self, process: Any, n: int) -> dict[str, float]:
        if not isinstance(process, Process) or not process.linear_parts:
            return {}
        form, traits = process.form, process.traits
        phi = -np.convolve(form.ar, form.unit)[1:]
        bent = traits.level_shifts or traits.trend_breaks or traits.seasons
        omitted = traits.trend_degree >= (self.trend == "c") + traits.unit_roots
        if traits.ma_errors or len(phi) > self.p or bent or omitted:
            return {}
        return {f"phi{k}": float(v) for k, v in enumerate(np.pad(phi, (0, self.p - len(phi))), 1)}


@dataclass(frozen=True, kw_only=True, repr=False)
class MaximumLikelihood(_OfModel, Estimator):
    """The coefficients and sigma from `fit`, with 95% intervals.

    With MA terms, the mean of "on_boundary" is the share of estimates with a unit MA root.
    """

    order: Orders = ORDER
    seasonal: Orders = SEASONAL
    trend: Optional[str] = TREND

    @property
    def columns(self) -> int:
        return 3 * self.model.parameter_count

    def check_length(self, n: int) -> None:
        self.model.check_length(n)

    def estimate(self, paths: Floats, process: Any) -> Outcome:
        found = Fit(paths, self.model)
        values = _with_intervals(found.coefficients, found.standard_errors) | {"sigma": found.sigma}
        if self.order[2] + self.seasonal[2]:
            values["on_boundary"] = np.where(found.converged, found.on_boundary, np.nan)
        return Outcome(values, found.failures)

    def targets(self, process: Any, n: int) -> dict[str, float]:
        return self.model.true_coefficients(process)


@dataclass(frozen=True, kw_only=True, repr=False)
class ForecastErrors(_OfModel, Estimator):
    """Fits all but the last `horizon` values. Gives forecast less outcome as step1, step2, ...

    So the coverage in a study is the real coverage of the 95% forecast intervals.
    """

    order: Orders = ORDER
    seasonal: Orders = SEASONAL
    trend: Optional[str] = TREND
    horizon: Integer = HORIZON.but(default=1)

    @property
    def columns(self) -> int:
        return 3 * self.horizon

    def check_length(self, n: int) -> None:
        if n < (needed := self.model.shortest + self.horizon):
            raise InputError(f"{self!r} needs at least {needed:,} values, not {n:,}.")

    def estimate(self, paths: Floats, process: Any) -> Outcome:
        found = Fit(paths[:, : -self.horizon], self.model)
        means, errors = found.predict(self.horizon)
        names = self.targets(process, 0)
        misses = dict(zip(names, (means - paths[:, -self.horizon :]).T, strict=True))
        return Outcome(
            _with_intervals(misses, dict(zip(names, errors.T, strict=True))), found.failures
        )

    def targets(self, process: Any, n: int) -> dict[str, float]:
        return {f"step{step}": 0.0 for step in range(1, self.horizon + 1)}


@dataclass(frozen=True, kw_only=True, repr=False)
class SelectedOrder(Estimator):
    """The p and q that each criterion picks from a full grid, passing over fits as `select` does.

    The quantities are aic_p, aic_q and aic_found, whose mean is how often the true order is found.
    """

    criteria: Choices[str] = Choices("criteria", ("aic", "bic"), CRITERION.options)
    max_p: Integer = Integer("", 3, low=0, high=12)
    max_q: Integer = Integer("", 0, low=0, high=12)
    d: Integer = Integer("", 0, low=0, high=3)
    trend: Optional[str] = TREND

    @property
    def columns(self) -> int:
        return 3 * len(self.criteria)

    def _model(self, p: int, q: int) -> Model:
        return Model.of((p, self.d, q), None, self.trend)

    def check_length(self, n: int) -> None:
        self._model(self.max_p, self.max_q).check_length(n)

    def _true_order(self, process: Any) -> tuple[int, int] | None:
        if not isinstance(process, Process) or len(process.form.unit) - 1 != self.d:
            return None
        return len(process.form.ar) - 1, len(process.form.ma) - 1

    def estimate(self, paths: Floats, process: Any) -> Outcome:
        orders = np.array(list(itertools.product(range(self.max_p + 1), range(self.max_q + 1))))
        fits = [Fit(paths, self._model(p, q)) for p, q in orders.tolist()]
        usable = np.array([fit.largest_ma_root <= NEARLY_UNIT for fit in fits])
        values: dict[str, Any] = {}
        truth = self._true_order(process)
        for name in self.criteria:
            scores = np.where(usable, [getattr(fit, name) for fit in fits], np.inf)
            chosen = orders[scores.argmin(axis=0)]
            values |= {f"{name}_p": chosen[:, 0], f"{name}_q": chosen[:, 1]}
            if truth:
                values[f"{name}_found"] = (chosen == truth).all(axis=1)
        # White noise fails only where the series itself is at fault.
        values = {name: np.where(usable[0], value, np.nan) for name, value in values.items()}
        return Outcome(values, fits[0].failures)

    def targets(self, process: Any, n: int) -> dict[str, float]:
        pairs = list(zip("pq", self._true_order(process) or (), strict=False))
        return {f"{name}_{key}": float(order) for name in self.criteria for key, order in pairs}


@dataclass(frozen=True, kw_only=True, repr=False)
class OnResiduals(_OfModel, Test):
    """A test of the residuals of a fitted model. Its null is that the model is right.

    With `adjust`, Ljung-Box and Box-Pierce lose p + q + P + Q degrees of freedom.
    """

    quick = False
    reasons = fitting.REASONS

    test: Checked[Any] = Checked("test", LjungBox(), "a test", lambda test: isinstance(test, Test))
    order: Orders = ORDER
    seasonal: Orders = SEASONAL
    trend: Optional[str] = TREND
    adjust: Flag = Flag("adjust the degrees of freedom", True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.test.null == "simulated":
            raise InputError(
                "Give null='simulated' to OnResiduals itself, not to its test, so that the fit is "
                "simulated too."
            )
        self._inner  # noqa: B018 (refuses lags that leave no degrees of freedom)

    @property
    def _inner(self) -> Test:
        adjusts = self.adjust and "model_df" in self.test.options()
        return self.test.replace(model_df=self.model.arma_count) if adjusts else self.test

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"{self.test.name} on residuals"

    @property
    def tail(self) -> Any:  # type: ignore[override]
        return self.test.tail

    @property
    def null_hypothesis(self) -> str:
        return f"{self.test.null_hypothesis} in the shocks of {self.model}"

    @property
    def alternative_hypothesis(self) -> str:
        return self.test.alternative_hypothesis

    @property
    def null_process(self) -> Process:
        return self.model.process(dict.fromkeys(self.model.names, 0.0), 1.0)

    def conclusion(self, rejected: bool) -> str:
        return self.test.conclusion(rejected)

    def _left(self, n: int) -> int:
        return n - sum(self.model.difference_lags)

    def shortest(self, n: int) -> int:
        return max(self.model.shortest, n - self._left(n) + self._inner.shortest(self._left(n)))

    def observations(self, n: int, lags: Any) -> Any:
        return self.test.observations(self._left(n), lags)

    def compute(self, paths: Floats) -> Computed:
        fitted = Fit(paths, self.model)
        found = self._inner.compute(as_floats(fitted.residuals))
        codes = np.where(fitted.codes, fitted.codes, found.failures)
        return Computed(found.statistics, found.lags, codes, found.details)

    def known_null(self, n: int) -> Null:
        return self._inner.null_distribution(self._left(n))

    def truth(self, process: Process, n: int) -> Truth:
        of_correlation = "model_df" in self.test.options()
        if not self.model.contains(process):
            return Truth("power" if of_correlation else "neither", "the model is wrong")
        first, *others = process.linear_parts
        if others and not process.traits.gaussian:
            return Truth("size" if of_correlation else "neither", "the residuals mix shocks")
        # The fit has used up the degrees of freedom that the test's own model_df speaks of.
        plain = self.test.replace(model_df=0) if of_correlation else self.test
        kind, note = plain.truth(WhiteNoise(shocks=first.shocks), self._left(n))
        unadjusted = of_correlation and self._inner.options()["model_df"] != self.model.arma_count
        if unadjusted and self.null != "simulated":
            note = "degrees of freedom not adjusted"
        return Truth(kind, note)
