"""Gaps and repeated dates: counting them, and closing them in the way that the user chooses."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sandbox.core.arrays import Ints
from sandbox.core.errors import InputError
from sandbox.core.parameters import Choice, Optional
from sandbox.core.text import count
from sandbox.data.dates import (
    Frequency,
    date_text,
    frequency,
    has_dates,
    on_calendar,
    stepped,
    timestamps,
)
from sandbox.data.questions import OptionNeeded

LONGEST_CLOSURE = 4  # weekdays: New York's exchanges closed for as long in September 2001

GAP_REMEDIES = {
    "interpolate": "fill with straight lines",
    "carry": "carry the last value forward",
    "drop": "close up, as if no time had passed",
    "longest": "use the longest unbroken stretch",
}
DUPLICATE_REMEDIES = {
    "first": "keep the first",
    "last": "keep the last",
    "mean": "take their mean",
    "sum": "take their sum",
}
GAPS = Optional(Choice("gaps", "interpolate", GAP_REMEDIES))
DUPLICATES = Optional(Choice("repeated dates", "last", DUPLICATE_REMEDIES))


@dataclass(frozen=True, eq=False)
class Coverage:
    """Which dates of a series have values, and the series with its gaps closed.

    Parameters
    ----------
    series : pandas.Series
        In time order, with NaN or no row where a value is missing.

    Attributes
    ----------
    present : pandas.Series
        The values that are not missing.
    frequency : Frequency
        How often they come: its `name` in words, and its `season`.
    missing : ndarray
        How many values are missing after each that is present but the last.
    holidays : int
        Weekdays without trading, which do not count as missing.
    repeated : pandas.Index
        A date for each value beyond the first that it has.

    Examples
    --------
    >>> from sandbox.data.gaps import Coverage
    >>> coverage = Coverage(sb.example("co2"))
    >>> coverage.gaps_text()
    '59 values missing in 22 gaps, the first after 1958-05-03'
    >>> len(coverage.completed(gaps="interpolate")) - len(coverage.present)
    59
    """

    series: pd.Series

    @cached_property
    def present(self) -> pd.Series:
        return self.series.dropna()

    @cached_property
    def frequency(self) -> Frequency:
        return frequency(self.present.index)

    @cached_property
    def repeated(self) -> pd.Index:
        """A date for each value beyond the first that it has."""
        index = self.present.index
        return index[index.duplicated()]

    @cached_property
    def _absent(self) -> Ints:
        if self.frequency.name in ("irregular", "no dates"):
            blank = np.diff(np.flatnonzero(self.series.notna())) - 1
            return np.maximum(self.frequency.steps - 1, blank)
        return np.maximum(self.frequency.steps - 1, 0)

    @cached_property
    def missing(self) -> Ints:
        """How many values are missing after each that is present. Holidays are not missing."""
        holiday = self.frequency.trading_days & (self._absent <= LONGEST_CLOSURE)
        return np.where(holiday, 0, self._absent)

    @property
    def holidays(self) -> int:
        """Weekdays without trading."""
        return int((self._absent - self.missing).sum())

    def gaps_text(self) -> str:
        """The gaps in words, or "none"."""
        gaps = np.flatnonzero(self.missing)
        if not len(gaps):
            return "none"
        return (
            f"{count(int(self.missing.sum()), 'value')} missing in {count(len(gaps), 'gap')}, "
            f"{'the first ' if len(gaps) > 1 else ''}after {date_text(self.present.index[gaps[0]])}"
        )

    def repeats_text(self) -> str:
        """The repeated dates in words, or "none"."""
        return repeats_text(self.repeated)

    def completed(self, gaps: str | None = None, duplicates: str | None = None) -> pd.Series:
        """One value for each date, with no gaps.

        Parameters
        ----------
        gaps : {"interpolate", "carry", "drop", "longest"}, optional
            Fill with straight lines or the last value, close up, or keep the longest stretch.
        duplicates : {"first", "last", "mean", "sum"}, optional
            What a repeated date gets.

        Raises
        ------
        OptionNeeded
            If that takes a choice not yet made, or more values would be filled in than exist.
        """
        gaps, duplicates = GAPS.check(gaps, "gaps"), DUPLICATES.check(duplicates, "duplicates")
        if len(self.repeated):
            if duplicates is None:
                cause = f"The series has {self.repeats_text()}."
                raise OptionNeeded(cause, "duplicates", DUPLICATE_REMEDIES)
            merged = self.present.groupby(level=0).agg(duplicates)
            return Coverage(merged.reindex(self.series.index.unique())).completed(gaps)
        if not self.missing.any() or gaps == "drop":
            return self.present
        if gaps is None:
            raise OptionNeeded(f"The series has {self.gaps_text()}.", "gaps", GAP_REMEDIES)
        return self._longest() if gaps == "longest" else self._filled(gaps == "interpolate")

    def _longest(self) -> pd.Series:
        edges = np.r_[0, np.flatnonzero(self.missing) + 1, len(self.present)]
        longest = np.argmax(np.diff(edges))
        return self.present.iloc[edges[longest] : edges[longest + 1]]

    def _filled(self, interpolate: bool) -> pd.Series:
        present = self.present
        if self.missing.sum() > len(present):
            raise OptionNeeded(
                f"The series has {self.gaps_text()}: more than the {len(present):,} it holds, and "
                "too many to fill.",
                "gaps",
                {remedy: GAP_REMEDIES[remedy] for remedy in ("drop", "longest")},
            )
        lengths = np.r_[self.missing, 0] + 1
        before = np.repeat(np.arange(len(present)), lengths)
        starts = np.cumsum(lengths) - lengths
        places = np.arange(len(before))
        values = present.to_numpy()
        filled = np.interp(places, starts, values) if interpolate else values[before]
        return pd.Series(filled, self._dates(before, places - starts[before]), name=present.name)

    def _dates(self, before: Ints, ahead: Ints) -> pd.Index:
        """The dates that lie `ahead` steps on from the values at positions `before`."""
        index, step = self.present.index, self.frequency.step
        if on_calendar(step) and isinstance(index, pd.DatetimeIndex):
            dates = pd.Series(index[before])
            new = np.flatnonzero(ahead)
            dates.iloc[new] = [stepped(index[before[i]], step, int(ahead[i])) for i in new]
            return pd.DatetimeIndex(dates)
        times = pd.Index(index.asi8) if has_dates(index) else index
        spans = np.r_[np.diff(times) / (self.missing + 1), 0]
        found = times[before] + (ahead * spans[before]).round(9).astype(times.dtype)
        if isinstance(index, pd.PeriodIndex):
            return pd.PeriodIndex.from_ordinals(found, freq=index.freq)
        return found.astype(index.dtype)


def repeats_text(repeated: pd.Index) -> str:
    dates = repeated.unique()
    if not len(dates):
        return "none"
    return f"{count(len(dates), 'date')} with several values, from {date_text(dates[0])}"


def between(series: pd.Series, start: object = None, end: object = None) -> pd.Series:
    """The values from `start` to `end`, both included.

    Parameters
    ----------
    series : pandas.Series
        Indexed by dates or by numbers.
    start, end : str, number or date, optional
        Such as 2008, "2008-09" or "2008-09-15". "2008" ends on the last day of 2008.

    Returns
    -------
    pandas.Series

    Raises
    ------
    InputError
        If either is no date, or no value lies between them.

    Examples
    --------
    >>> from sandbox.data.gaps import between
    >>> len(between(sb.example("gdp"), 1970, "1971-06"))
    6
    """
    keep = np.ones(len(series), bool)
    for name, given in {"start": start, "end": end}.items():
        if given is not None and given != "":
            times, first, last = _span(series.index, str(given).strip(), name)
            keep &= times >= first if name == "start" else times <= last
    if len(series) and not keep.any():
        raise InputError(
            f"No values lie between start and end. The series runs from "
            f"{date_text(series.index[0])} to {date_text(series.index[-1])}."
        )
    return series if keep.all() else series[keep]


def _span(index: pd.Index, text: str, name: str) -> tuple[pd.Index, object, object]:
    try:
        if not has_dates(index):
            return index, float(text), float(text)
        if text[:4].isdecimal():  # 01/02/2020 would need a guess
            period = pd.Period(text)
            return timestamps(index), period.start_time, period.end_time
    except (ValueError, OverflowError):
        pass
    like = "a date such as 2008, 2008-09 or 2008-09-15" if has_dates(index) else "a number"
    raise InputError(f"{name} must be {like}, not {text[:60]!r}.")
