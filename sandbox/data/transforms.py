"""Logs, returns, differences and detrending. Each value keeps the date on which it is known."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sandbox.core.errors import InputError
from sandbox.core.parameters import Choice, Flag, Integer, Number, Optional
from sandbox.core.values import Value
from sandbox.data.dates import date_text, frequency
from sandbox.data.fractional import fractional_difference
from sandbox.data.questions import OptionNeeded
from sandbox.data.series import as_series

SCALES = {
    "level": "values",
    "log": "logs",
    "returns": "simple returns",
    "log-returns": "log returns",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Transform(Value):
    """First the `scale`, then the differences, whole and fractional, then the removal of a line.

    Call it on a pandas Series for the transformed Series, oldest first, or on a sequence for an
    array; or give it to `analyze`. Each value keeps the date on which it becomes known.

    Parameters
    ----------
    scale : {"level", "log", "returns", "log-returns"}
        yₜ, log yₜ, yₜ / yₜ₋₁ − 1, or log yₜ − log yₜ₋₁.
    differences : int
        How often to take yₜ − yₜ₋₁, up to 3.
    seasonal_differences : int
        How often to take yₜ − yₜ₋ₛ, up to 2.
    period : int, optional
        The season's length s, which otherwise follows from the dates.
    detrend : bool
        Whether to remove the least-squares line.
    fractional : float
        A d from 0 to under 1, for (1 − B)ᵈ as in `fractional_difference`. It is taken of the
        changes since the first value, which is then dropped, so no level leaks in as a trend.

    Raises
    ------
    InputError
        When called: if logs or returns meet a value that is not positive, the series is too
        short, seasonal differences have no period, or a fractional one meets a missing value.

    Examples
    --------
    >>> growth = sb.Transform(scale="log", differences=1)
    >>> growth.words()
    'first differences of the logs'
    >>> growth(sb.example("gdp")).round(4).tolist()[:2]
    [0.0249, -0.0012]
    """

    scale: Choice[str] = Choice("transform", "level", SCALES)
    differences: Integer = Integer("differences", 0, low=0, high=3, slider=(0, 3, 1))
    seasonal_differences: Integer = Integer(
        "seasonal differences", 0, low=0, high=2, slider=(0, 2, 1)
    )
    period: Optional[int] = Optional(Integer("season", 12, low=1, high=100_000))
    detrend: Flag = Flag("remove a linear trend", False)
    fractional: Number = Number(
        "fractional difference", 0.0, symbol="d", low=0, below=1, slider=(0, 0.95, 0.05)
    )

    def __call__(self, series: Any) -> Any:
        transformed = self._applied(as_series(series)[0])
        labelled = isinstance(series, pd.Series | pd.DataFrame)
        return transformed if labelled else transformed.to_numpy(copy=True)

    def _applied(self, series: pd.Series) -> pd.Series:
        values = series.to_numpy(float)
        if self.scale != "level":
            _require_positive(series, SCALES[self.scale])
            values = values[1:] / values[:-1] - 1 if self.scale == "returns" else np.log(values)
        lags = [1] * (self.differences + (self.scale == "log-returns"))
        if self.seasonal_differences:
            lags += [self._season(series.index)] * self.seasonal_differences
        lost = sum(lags) + bool(self.fractional) + len(series) - len(values)
        needed, present = lost + 2, series.count()
        if present < needed:
            raise InputError(f"The {self.words()} need {needed:,} values or more, not {present:,}.")
        for lag in lags:
            values = values[lag:] - values[:-lag]
        if self.fractional:
            _require_complete(series)
            values = fractional_difference(values, self.fractional, level="first")[1:]
        if self.detrend:
            values = values - trend_line(values)
        return pd.Series(values, series.index[len(series) - len(values) :], name=series.name)

    def words(self) -> str:
        """Such as "second differences of the logs"."""
        steps = [
            "detrended " * self.detrend,
            f"fractional differences (d = {self.fractional:g}) of the " * bool(self.fractional),
            ("", "seasonal differences of the ", "second seasonal differences of the ")[
                self.seasonal_differences
            ],
            ("", "first ", "second ", "third ")[self.differences],
            "differences of the " * bool(self.differences),
        ]
        return ("".join(steps) + SCALES[self.scale]).removesuffix(" of the values")

    def _season(self, index: pd.Index) -> int:
        season = self.period or frequency(index).season
        if season < 2:
            raise OptionNeeded(
                "Seasonal differences need a season, and the dates suggest none.",
                "period",
                wanted="2 or more, such as 12 for months",
            )
        return season


def trend_line(values: np.ndarray) -> np.ndarray:
    """The least-squares straight line through the values that are not missing."""
    known = ~np.isnan(values)
    time = np.arange(len(values)) - np.flatnonzero(known).mean()
    mean = values[known].mean()
    return mean + time * (time[known] @ (values[known] - mean)) / (time[known] @ time[known])


def _require_complete(series: pd.Series) -> None:
    if len(missing := series.index[~np.isfinite(series)]):
        raise InputError(
            f"A fractional difference uses every earlier value, but the series has none at "
            f"{date_text(missing[0])}. Fill the gaps, or choose other dates."
        )


def _require_positive(series: pd.Series, what: str) -> None:
    bad = series[series <= 0]
    if len(bad):
        others = f", the first of {len(bad):,} such values" if len(bad) > 1 else ""
        raise InputError(
            f"The {what} need positive values, but the series has the value {bad.iloc[0]:g} at "
            f"{date_text(bad.index[0])}{others}. Choose other dates, or take "
            "differences instead."
        )
