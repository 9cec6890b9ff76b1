"""Scoring forecasts on values that the model never saw, beside the naive forecast."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from sandbox.charts import Table
from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import Integer
from sandbox.core.printing import Report
from sandbox.core.text import count, number, percent
from sandbox.modelling.fitted import HORIZON, Fitted, check_units
from sandbox.processes.ensemble import Z_95

if TYPE_CHECKING:
    from pandas import DataFrame

MEASURES = "MSE", "RMSE", "MAE", "MAPE", "MASE", "coverage"


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Report):
    """One entry for each forecast. `origins` is how many values each had seen.

    The naive forecast is the last value seen, or for a seasonal model the last of the same season.
    MASE divides by its mean absolute one-step error before the first origin. A fit that failed has
    NaN, and its origin is left out for both.
    """

    title: str
    origins: np.ndarray
    actual: Floats
    forecast: Floats
    se: Floats
    naive: Floats
    naive_se: Floats
    scale: float
    one_sign: bool

    @property
    def failures(self) -> int:
        return int(np.isnan(self.forecast).sum())

    @property
    def scores(self) -> dict[str, dict[str, float]]:
        """MAPE is a share, and NaN for a series that touches zero. Coverage is of 95% intervals."""
        made = ~np.isnan(self.forecast)
        pairs = {"model": (self.forecast, self.se), "naive": (self.naive, self.naive_se)}
        found = {}
        for name, (forecast, se) in pairs.items():
            errors = abs(self.actual - forecast)[made]
            mse, mae = np.mean(errors**2), errors.mean()
            mape = np.mean(errors / abs(self.actual[made])) if self.one_sign else math.nan
            values = mse, mse**0.5, mae, mape, mae / self.scale, np.mean(errors <= Z_95 * se[made])
            found[name] = dict(zip(MEASURES, map(float, values), strict=True))
        return found

    def table(self) -> "DataFrame":
        import pandas as pd

        return pd.DataFrame(self.scores).T

    def block(self, of_logs: bool = False) -> Table:
        """Logs have no MAPE, since theirs would change with the series' units."""
        shown = [measure for measure in MEASURES if not (of_logs and measure == "MAPE")]
        rows = [
            [name, *((percent if k in ("MAPE", "coverage") else number)(row[k]) for k in shown)]
            for name, row in self.scores.items()
        ]
        notes = [self.title + ", in logs" * of_logs]
        if not (self.one_sign or of_logs):
            notes.append("no MAPE, as the series touches or crosses zero")
        notes += [f"{count(self.failures, 'fit')} failed"] * bool(self.failures)
        return Table(["forecast", *shown], rows, "; ".join(notes))

    def as_text(self) -> str:
        return str(self.block())


def holdout(fitted: Fitted, size: int) -> Evaluation:
    n = fitted.paths.shape[1]
    size = HORIZON.but(high=min(n - 1, HORIZON.high)).check(size, "size")
    return _score(fitted, [n - size], np.arange(size), f"Hold-out of the last {size:,}")


def rolling_origin(fitted: Fitted, horizon: int, origins: int | None) -> Evaluation:
    n = fitted.paths.shape[1]
    horizon = HORIZON.but(high=min(n - 1, HORIZON.high)).check(horizon, "horizon")
    origins = min(max((n - horizon) // 4, 1), 100) if origins is None else origins
    origins = Integer("origins", 1, low=1, high=n - horizon).check(origins)
    seen = list(range(n - horizon - origins + 1, n - horizon + 1))
    title = f"Step {horizon} from {count(origins, 'rolling origin')}"
    return _score(fitted, seen, np.array([horizon - 1]), title)


def _score(fitted: Fitted, origins: list[int], steps: np.ndarray, title: str) -> Evaluation:
    y, season = fitted.paths[0], fitted.period
    check_units(y)
    parts = []
    for origin in origins:
        try:
            # As a batch of one, a fit that fails gives NaN and the rest go on.
            mean, se = fitted.refitted(y[None, :origin]).predict(int(steps[-1]) + 1)
        except InputError as error:
            raise InputError(
                f"Too little is left to fit before the first origin. {error}"
            ) from None
        changes = y[season:origin] - y[: origin - season]
        naive_se = np.sqrt(np.mean(changes**2) * (steps // season + 1))
        naive = y[origin - season + steps % season]
        parts.append([y[origin + steps], mean[0, steps], se[0, steps], naive, naive_se])
    actual, forecast, se, naive, naive_se = np.concatenate(parts, axis=1)
    if np.isnan(forecast).all():
        raise InputError(f"{fitted.name} could not be fitted at any origin.")
    scale = np.mean(abs(y[season : origins[0]] - y[: origins[0] - season])) or math.nan
    seen, one_sign = np.repeat(origins, len(steps)), bool((y > 0).all() or (y < 0).all())
    return Evaluation(title, seen, actual, forecast, se, naive, naive_se, scale, one_sign)
