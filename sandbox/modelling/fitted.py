"""What every fitted model has: coefficients, residuals, checks, and a printed summary."""

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from sandbox.charts import Table
from sandbox.core.arrays import Floats
from sandbox.core.dates import dates_of
from sandbox.core.errors import InputError
from sandbox.core.parameters import Integer
from sandbox.core.printing import Report
from sandbox.core.text import number, subscript
from sandbox.modelling.forecasts import Forecast
from sandbox.processes import Process

if TYPE_CHECKING:
    from sandbox.modelling.checks import ResidualCheck
    from sandbox.modelling.evaluation import Evaluation

HORIZON = Integer("horizon", 12, symbol="h", low=1, high=10_000, slider=(1, 60, 1))
_SYMBOLS = {"phi": "φ", "theta": "θ", "seasonal_phi": "Φ", "seasonal_theta": "Θ", "sigma": "σ"}


def symbol(name: str) -> str:
    """φ₁ for phi1."""
    stem = name.rstrip("0123456789")
    return _SYMBOLS.get(stem, stem) + subscript(name[len(stem) :])


def check_units(y: Floats) -> None:
    """For results that are squares of the series' units, such as a variance or an MSE."""
    size = float(abs(y).max())
    if size and not 1e-100 < size < 1e100:
        raise InputError(
            f"Values of size {size:.0e} cannot be squared safely. Rescale the series to between "
            "1e-100 and 1e100, or take logs."
        )


class Fitted(Report):
    """Attributes are numbers for one series. For a batch they have one entry a path."""

    name: str
    paths: Floats
    single: bool
    given: Any
    arma_count: int
    period: int = 1  # of the season

    @property
    def coefficients(self) -> Mapping[str, Any]:
        raise NotImplementedError

    @property
    def standard_errors(self) -> Mapping[str, Any]:
        raise NotImplementedError

    @property
    def sigma(self) -> Any:
        raise NotImplementedError

    @property
    def residuals(self) -> Floats:
        raise NotImplementedError

    @property
    def process(self) -> Process:
        raise NotImplementedError

    def refitted(self, y: Any) -> "Fitted":
        """The same model, fitted to another series."""
        raise NotImplementedError

    def predict(self, horizon: int) -> tuple[Floats, Floats]:
        """Means and standard errors, a row for each path."""
        raise NotImplementedError

    def remarks(self) -> list[str]:
        return []

    def shaped(self, values: Any) -> Any:
        """Without the batch's axis, for one series."""
        if not self.single:
            return values
        return values[0].item() if values.ndim == 1 else values[0]

    def one_series(self, what: str) -> None:
        if not self.single:
            raise InputError(f"{what} is for the fit of one series, and this is a batch.")

    @cached_property
    def index(self) -> Any:
        """The dates of a pandas Series, or None."""
        dates = dates_of(self.given)
        return None if dates is None or dates[0] == dates[-1] else dates

    def forecast(self, horizon: int = 12) -> Forecast:
        """The next `horizon` values."""
        mean, se = map(self.shaped, self.predict(HORIZON.check(horizon, "horizon")))
        if self.single and np.isnan(se).any():
            raise InputError(
                f"{self.name} is explosive, and its forecasts overflow. Use a horizon of at most "
                f"{np.isnan(se).argmax():,}."
            )
        return Forecast(mean, se, self.shaped(self.paths), self.index)

    def check(self, lags: int | None = None) -> "ResidualCheck":
        """Whether the residuals look like Gaussian white noise."""
        from sandbox.modelling.checks import ResidualCheck

        self.one_series("check")
        return ResidualCheck.of(self, lags)

    def holdout(self, size: int = 12) -> "Evaluation":
        """Refit without the last `size` values, and score the forecasts of them."""
        from sandbox.modelling.evaluation import holdout

        self.one_series("holdout")
        return holdout(self, size)

    def rolling_origin(self, horizon: int = 1, origins: int | None = None) -> "Evaluation":
        """Refit at each of the last `origins` origins, and score step `horizon` alone."""
        from sandbox.modelling.evaluation import rolling_origin

        self.one_series("rolling_origin")
        return rolling_origin(self, horizon, origins)

    def table(self, truth: Mapping[str, float] | None = None) -> Table:
        """Estimates with standard errors, and beside them any true values."""
        self.one_series("table")
        nan = float("nan")
        rows = [
            [symbol(name), number(value, 4), number(self.standard_errors.get(name, nan), 3)]
            + ([] if truth is None else [number(truth.get(name, nan), 4)])
            for name, value in {**self.coefficients, "sigma": self.sigma}.items()
        ]
        columns = ["coefficient", "estimate", "s.e."] + ["true"] * (truth is not None)
        return Table(columns, rows, self.name)

    def summary(self) -> str:
        return repr(self)

    def as_text(self) -> str:
        if not self.single:
            return f"{self.name}, fitted to each of {len(self.paths):,} paths"
        return "\n".join([str(self.table()), *self.remarks()])
