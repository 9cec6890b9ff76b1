"""Scoring forecasts on values that the model never saw, beside the naive forecast."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from sandbox.charts import Table
from sandbox.core.arrays import Floats, Ints
from sandbox.core.printing import Report
from sandbox.core.text import count, number, percent
from sandbox.modelling.forecasts import normal_interval

if TYPE_CHECKING:
    from pandas import DataFrame

MEASURES = "MSE", "RMSE", "MAE", "MAPE", "MASE", "coverage"


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Report):
    """Forecasts of values that the model never saw, scored beside the naive forecast.

    The naive forecast is the last value seen, or for a seasonal model the last of the same season.
    A fit that failed has NaN, and its origin is left out for both. Arrays have an entry a forecast.

    Attributes
    ----------
    scores : dict
        Under "model" and "naive": MSE, RMSE, MAE, MAPE, MASE and the coverage of 95% intervals.
        MAPE is a share, and NaN unless `one_sign`.
    title : str
        Which forecasts were made.
    origins : ndarray
        How many values each forecast had seen.
    actual, forecast, se, naive, naive_se : ndarray
        What happened, and both forecasts of it with their standard errors.
    scale : float
        What MASE divides by: the naive mean absolute one-step error before the first origin.
    one_sign : bool
        Whether the series stays clear of zero.
    failures : int
        How many forecasts could not be made.
    """

    title: str
    origins: Ints
    actual: Floats
    forecast: Floats
    se: Floats
    naive: Floats
    naive_se: Floats
    scale: float
    one_sign: bool

    @classmethod
    def of(
        cls, title: str, y: Floats, origins: Ints, steps: Ints, mean: Floats, se: Floats, lag: int
    ) -> Self:
        """Of forecasts from each origin of each step, counted from 0. `lag` is the season's."""
        changes = y[lag:] - y[:-lag]
        seen, ahead = np.repeat(origins, len(steps)), np.tile(steps, len(origins))
        variances = np.repeat([np.mean(changes[: end - lag] ** 2) for end in origins], len(steps))
        naive, naive_se = y[seen - lag + ahead % lag], np.sqrt(variances * (ahead // lag + 1))
        scale = float(np.mean(abs(changes[: origins[0] - lag]))) or math.nan
        one_sign = bool((y > 0).all() or (y < 0).all())
        return cls(title, seen, y[seen + ahead], mean, se, naive, naive_se, scale, one_sign)

    @property
    def failures(self) -> int:
        return int(np.isnan(self.forecast).sum())

    @property
    def scores(self) -> dict[str, dict[str, float]]:
        made = ~np.isnan(self.forecast)
        pairs = {"model": (self.forecast, self.se), "naive": (self.naive, self.naive_se)}
        found = {}
        for name, (forecast, se) in pairs.items():
            errors = abs(self.actual - forecast)[made]
            mse, mae = np.mean(errors**2), errors.mean()
            mape = np.mean(errors / abs(self.actual[made])) if self.one_sign else math.nan
            covered = normal_interval(errors, se[made])[0] <= 0
            values = mse, mse**0.5, mae, mape, mae / self.scale, covered.mean()
            found[name] = dict(zip(MEASURES, map(float, values), strict=True))
        return found

    def table(self) -> "DataFrame":
        """The `scores`, a row a forecaster."""
        import pandas as pd

        return pd.DataFrame(self.scores).T

    def block(self, of_logs: bool = False) -> Table:
        """The scores, formatted. Logs have no MAPE, since theirs would change with the units."""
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
