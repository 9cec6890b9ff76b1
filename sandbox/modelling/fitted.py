"""What every fitted model has: coefficients, intervals, criteria, checks, forecasts, evaluation."""

import math
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from sandbox.charts import Table
from sandbox.core.arrays import Bools, Floats, Ints, PerPath, as_paths
from sandbox.core.dates import dates_of
from sandbox.core.errors import InputError
from sandbox.core.outcomes import failures_from
from sandbox.core.parameters import Integer
from sandbox.core.printing import Report
from sandbox.core.text import count, fixed, number, subscript
from sandbox.modelling.checks import ResidualCheck
from sandbox.modelling.evaluation import Evaluation
from sandbox.modelling.forecasts import Forecast, normal_interval, time_axis

if TYPE_CHECKING:
    from pandas import Index

T = TypeVar("T")
HORIZON = Integer("horizon", 12, symbol="h", low=1, high=10_000, slider=(1, 60, 1))
_GREEK = {"alpha": "α", "beta": "β", "gamma": "γ", "theta": "θ", "sigma": "σ", "phi": "φ"}


def on_demand(method: Callable[[Any], T]) -> T:
    """A cached property that type checkers let stand for a declared attribute."""
    return cast(T, cached_property(method))


def symbol(name: str) -> str:
    """φ₁ for phi1, and the capital for seasonal_phi1."""
    stem = name.rstrip("0123456789")
    letter = _GREEK.get(stem.removeprefix("seasonal_"))
    shown = letter.upper() if letter and stem not in _GREEK else letter
    return (shown or stem) + subscript(name[len(stem) :])


def check_units(y: Floats) -> None:
    """For results that are squares of the series' units, such as a variance or an MSE."""
    size = float(abs(y).max())
    if size and not 1e-100 < size < 1e100:
        raise InputError(
            f"Values of size {size:.0e} cannot be squared safely. Rescale the series to between "
            "1e-100 and 1e100, or take logs."
        )


class Fitted(Report):
    """A model fitted to one series, or to each row of a batch.

    Attributes are numbers for one series. For a batch they have one entry a path, which is NaN
    where the fit failed.

    A subclass sets the attributes down to `parameter_count`, at once or `on_demand`,
    passing its arrays through `per_path` or `named`. It also supplies `predict`.

    Attributes
    ----------
    name : str
        The model, in words.
    coefficients, standard_errors : dict
        By name.
    residuals, standardised_residuals : ndarray
        One-step errors, and the same over their standard deviations. They end with the series.
    loglik : float or ndarray
        The log-likelihood.
    nobs, parameter_count : int
        How many observations the likelihood is of, and how many parameters were estimated.
    aic, aicc, bic : float or ndarray
        The criteria that follow from those three.
    converged : bool or ndarray
        Whether the fit succeeded.
    status : str
        "converged", or why not.
    failures : dict
        The paths that failed, by reason.
    model_df : int
        The degrees of freedom that Ljung-Box loses on the residuals.
    season : int
        The lag of the naive forecast that the model is scored against: 1, or the season's length.
    """

    name: str
    coefficients: dict[str, PerPath]
    standard_errors: dict[str, PerPath]
    residuals: Floats
    standardised_residuals: Floats
    loglik: PerPath
    nobs: int
    parameter_count: int
    model_df = 0
    season = 1
    reasons: ClassVar[dict[int, str]] = {}  # of each of the `codes` but zero

    def __init__(self, y: ArrayLike, *settings: object) -> None:
        """`settings` are the subclass's own arguments after y, which `refitted` passes again."""
        self.given, self._settings = y, settings
        self.paths, self.single = as_paths(y)
        self.codes: Ints = np.zeros(len(self.paths), np.int64)

    def refitted(self, y: ArrayLike) -> Self:
        """The same model, fitted to another series or batch."""
        return type(self)(y, *self._settings)

    def predict(self, horizon: int) -> tuple[Floats, Floats]:
        """Means and standard errors, a row for each path, and NaN where the fit failed."""
        raise NotImplementedError

    def _shaped(self, values: np.ndarray) -> Any:
        if not self.single:
            return values
        return values[0].item() if values.ndim == 1 else values[0]

    def per_path(self, values: Floats) -> PerPath:
        """An entry a path as users see it: alone for one series, and NaN for a batch's failures."""
        if not self.single and self.codes.any():
            values = np.where(self.codes.reshape(-1, *[1] * (values.ndim - 1)), np.nan, values)
        return self._shaped(values)

    def named(self, **values: Floats) -> dict[str, PerPath]:
        """`per_path` of each."""
        return {name: self.per_path(value) for name, value in values.items()}

    def one_series(self, what: str) -> None:
        """Refuse `what` to a batch."""
        if not self.single:
            raise InputError(f"{what} is for the fit of one series, and this is a batch.")

    @cached_property
    def index(self) -> "Index | None":
        """The dates of a pandas Series, or None."""
        dates = dates_of(self.given)
        return None if dates is None or dates[0] == dates[-1] else dates

    @property
    def converged(self) -> bool | Bools:
        return self._shaped(self.codes == 0)

    @property
    def failures(self) -> dict[str, Ints]:
        return failures_from(self.codes, self.reasons)

    @property
    def status(self) -> str:
        self.one_series("status")
        return self.reasons.get(self.codes[0], "converged")

    def intervals(self, coverage: float = 0.95) -> dict[str, tuple[PerPath, PerPath]]:
        """(lower, upper) for each coefficient that has a standard error: the estimate ± z se.

        That is a large-sample interval. In short or persistent series it covers less than it says.
        """
        found = {}
        for name, se in self.standard_errors.items():
            ends = normal_interval(np.atleast_1d(self.coefficients[name]), se, coverage)
            found[name] = self._shaped(ends[0]), self._shaped(ends[1])
        return found

    @property
    def aic(self) -> PerPath:
        return cast(PerPath, 2 * self.parameter_count - 2 * self.loglik)

    @property
    def aicc(self) -> PerPath:
        k, spare = self.parameter_count, self.nobs - self.parameter_count - 1
        return cast(PerPath, self.aic + (2 * k * (k + 1) / spare if spare > 0 else math.inf))

    @property
    def bic(self) -> PerPath:
        return cast(PerPath, float(np.log(self.nobs)) * self.parameter_count - 2 * self.loglik)

    def forecast(self, horizon: int = 12) -> Forecast:
        """The next `horizon` values, with their standard errors and intervals."""
        mean, se = map(self._shaped, self.predict(HORIZON.check(horizon, "horizon")))
        if self.single and np.isnan(se).any():
            raise InputError(
                f"{self.name} is explosive, and its forecasts overflow. Use a horizon of at most "
                f"{np.isnan(se).argmax():,}."
            )
        return Forecast(mean, se, self._shaped(self.paths), self.index)

    def check(self, lags: int | None = None) -> ResidualCheck:
        """Whether the residuals look like Gaussian white noise, over `lags` autocorrelations."""
        self.one_series("check")
        x = time_axis(self.index, self.paths.shape[1])
        return ResidualCheck.of(self.standardised_residuals, x, lags, self.model_df, self.season)

    def holdout(self, size: int = 12) -> Evaluation:
        """Refit without the last `size` values, and score the forecasts of them."""
        n = self.paths.shape[1]
        size = self._steps_within("holdout", size, "size")
        return self._scored(f"Hold-out of the last {size:,}", np.r_[n - size], np.arange(size))

    def rolling_origin(self, horizon: int = 1, origins: int | None = None) -> Evaluation:
        """Refit at each of the last `origins` origins, and score step `horizon` alone.

        By default the origins are the last quarter of the series, and at most 100.
        """
        horizon = self._steps_within("rolling_origin", horizon, "horizon")
        last = self.paths.shape[1] - horizon
        origins = min(max(last // 4, 1), 100) if origins is None else origins
        origins = Integer("origins", 1, low=1, high=last).check(origins)
        title = f"Step {horizon} from {count(origins, 'rolling origin')}"
        return self._scored(title, np.arange(last - origins, last) + 1, np.r_[horizon - 1])

    def _steps_within(self, what: str, steps: int, argument: str) -> int:
        self.one_series(what)
        return HORIZON.but(high=min(self.paths.shape[1] - 1, HORIZON.high)).check(steps, argument)

    def _scored(self, title: str, origins: Ints, steps: Ints) -> Evaluation:
        y, horizon = self.paths[0], int(steps[-1]) + 1
        check_units(y)
        try:
            # As a batch of one, a fit that fails gives NaN and the rest go on.
            fits = (self.refitted(y[None, :origin]) for origin in origins)
            forecast, se = np.hstack([np.vstack(fit.predict(horizon))[:, steps] for fit in fits])
        except InputError as error:
            raise InputError(
                f"Too little is left to fit before the first origin. {error}"
            ) from None
        if np.isnan(forecast).all():
            raise InputError(f"{self.name} could not be fitted at any origin.")
        return Evaluation.of(title, y, origins, steps, forecast, se, self.season)

    def estimates(self) -> dict[str, PerPath]:
        """Everything that was estimated: the coefficients, and any scale beside them."""
        return self.coefficients

    def table(self, truth: Mapping[str, float] | None = None) -> Table:
        """Estimates with standard errors, and beside them any true values."""
        self.one_series("table")
        rows = [
            [symbol(name), number(value, 4), number(self.standard_errors.get(name, math.nan), 3)]
            + ([] if truth is None else [number(truth.get(name, math.nan), 4)])
            for name, value in self.estimates().items()
        ]
        columns = ["coefficient", "estimate", "s.e."] + ["true"] * (truth is not None)
        return Table(columns, rows, self.name)

    def remarks(self) -> list[str]:
        """The lines that are printed under the table."""
        criteria = {"Log-likelihood": self.loglik, "AIC": self.aic, "AICc": self.aicc}
        criteria["BIC"] = self.bic
        return [", ".join(f"{name} {fixed(value, 2)}" for name, value in criteria.items())]

    def summary(self) -> str:
        """What `print` shows."""
        return repr(self)

    def as_text(self) -> str:
        if not self.single:
            return f"{self.name}, fitted to each of {len(self.paths):,} paths"
        return "\n".join([str(self.table()), *self.remarks()])


class ConstantVariance(Fitted):
    """A model whose residuals all have one standard deviation, `sigma`."""

    sigma: PerPath

    @on_demand
    def standardised_residuals(self) -> Floats:
        return self.residuals / np.expand_dims(self.sigma, -1)

    def estimates(self) -> dict[str, PerPath]:
        return {**self.coefficients, "sigma": self.sigma}
