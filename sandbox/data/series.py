"""The one door for a series that is given in Python, and what is said of any series' dates."""

from typing import Any

import pandas as pd

from sandbox.core.arrays import as_reals
from sandbox.core.dates import dates_of, oldest_first, with_one_clock
from sandbox.core.errors import InputError
from sandbox.core.text import listing
from sandbox.data.dates import date_text, frequency


def as_series(y: Any) -> tuple[pd.Series, tuple[str, ...]]:
    """Real numbers, oldest first, with NaN where missing; and a note if they were put in order.

    A sequence is indexed from 1. An index that holds no dates is kept, as is its order.
    """
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    values = as_reals(y)
    if values.ndim != 1:
        raise InputError(f"y must be one series, not of shape {values.shape}. Pick one column.")
    if not isinstance(y, pd.Series):
        return pd.Series(values, pd.RangeIndex(1, len(values) + 1)), ()
    series = with_one_clock(pd.Series(values, y.index, name=y.name))
    return (oldest_first(series), ()) if dates_of(series) is None else in_time_order(series)


def in_time_order(series: pd.Series) -> tuple[pd.Series, tuple[str, ...]]:
    """The series oldest first, and a note if that took any doing."""
    if series.index.is_monotonic_increasing:
        return series, ()
    if series.index.is_monotonic_decreasing:
        return series.iloc[::-1], ("The rows were newest first, and have been put in time order.",)
    return series.sort_index(kind="stable"), ("The rows have been sorted into time order.",)


def odd_dates(series: pd.Series, lines: pd.Series | None = None) -> tuple[str, ...]:
    """A caution that names the dates off the others' calendar, and the `lines` that have them."""
    found = frequency(series.index)
    if not len(found.odd):
        return ()
    named = [
        date_text(date) + ("" if lines is None else f" on line {lines[[date]].iloc[0]:,}")
        for date in series.index[found.odd[:3]]
    ]
    more = [f"{len(found.odd) - 3:,} more"] * (len(found.odd) > 3)
    return (
        f"The dates are {found.name}, on the same day of the month but for "
        f"{listing([*named, *more])}, counted with the nearest such day.",
    )
