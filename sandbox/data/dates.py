"""The rhythm of a series' dates: how often they come, which are absent, and which come next."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sandbox.core.arrays import Ints

DAY = pd.Timedelta(1, "D")
_MONTHS = {1: "monthly", 3: "quarterly", 6: "half-yearly", 12: "yearly"}
_SPANS = {pd.Timedelta(1, "h"): ("hourly", 24), DAY: ("daily", 7), 7 * DAY: ("weekly", 52)}


@dataclass(frozen=True, eq=False)
class Frequency:
    """`step` leads from one date to the next, and `steps` counts those between neighbours.

    `season` is the number of steps in the natural cycle: 12 for months, 1 if there is none.
    """

    name: str
    step: Any
    steps: Ints
    season: int = 1

    @property
    def trading_days(self) -> bool:
        return isinstance(self.step, pd.offsets.BusinessDay)


def has_dates(index: pd.Index) -> bool:
    return isinstance(index, pd.DatetimeIndex | pd.PeriodIndex)


def frequency(index: pd.Index) -> Frequency:
    """The frequency of an index in time order, of which some dates may be absent or repeated."""
    if len(index) < 2 or index[0] == index[-1] or not index.is_monotonic_increasing:
        return Frequency("unknown", None, np.ones(max(len(index) - 1, 0), np.int64))
    if not has_dates(index):
        return _numbered(index)
    dates = timestamps(index)
    spans = np.diff(dates.to_numpy())
    usual = pd.Timedelta(_usual(spans))
    if usual < 0.9 * DAY and getattr(index, "tz", None):
        spans = np.diff(index.tz_convert(None).to_numpy())  # clocks change, but hours stay hours
    if usual >= 28 * DAY and (found := _in_months(dates)):
        return found
    if abs(usual - DAY) < DAY / 10 and (found := _in_trading_days(dates)):
        return found
    return _evenly_spaced(spans, usual)


def future_dates(index: pd.Index, horizon: int) -> pd.Index:
    """The `horizon` dates that follow the last. Future holidays are not known, so they count."""
    found = frequency(index)
    ahead = np.arange(1, horizon + 1)
    if isinstance(index, pd.PeriodIndex):
        step = _usual(np.diff(index.asi8)) if found.step else 1
        return pd.PeriodIndex.from_ordinals(index.asi8[-1] + step * ahead, freq=index.freq)
    if found.step is None:
        return pd.RangeIndex(len(index), len(index) + horizon)
    if isinstance(index, pd.DatetimeIndex) and index.unit == "ns" and not index[-1].nanosecond:
        index = index[-1:].as_unit("us")  # nanoseconds end in 2262
    last = index[-1]
    if isinstance(found.step, pd.Timedelta) and found.step % DAY == pd.Timedelta(0):
        days = pd.DateOffset(found.step.days)
        return pd.date_range(last, periods=horizon + 1, freq=days, unit=last.unit)[1:]
    if isinstance(found.step, pd.offsets.BaseOffset):
        return pd.DatetimeIndex([last + found.step * int(k) for k in ahead], dtype=index.dtype)
    return last + pd.Index(ahead) * found.step


def axis_values(index: pd.Index) -> np.ndarray:
    """An index as the x of a chart's marks: `datetime64` for dates, otherwise numbers."""
    if has_dates(index):
        return timestamps(index).to_numpy()
    return index.to_numpy(float) if index.dtype.kind in "iuf" else np.arange(1.0, len(index) + 1)


def date_text(date: Any) -> str:
    """ "2020-03-16", "1991Q1", or "observation 7" in a series without dates."""
    if isinstance(date, pd.Timestamp | pd.Period):
        return str(date).replace(" 00:00:00", "")
    return f"observation {date}"


def timestamps(index: pd.Index) -> pd.DatetimeIndex:
    return index.to_timestamp() if isinstance(index, pd.PeriodIndex) else index.tz_localize(None)


def _usual(spans: np.ndarray) -> Any:
    """The lower median of the spans that are not zero, which is itself one of them."""
    positive = spans[spans.astype(bool)]
    middle = (len(positive) - 1) // 2
    return np.partition(positive, middle)[middle]


def _numbered(index: pd.Index) -> Frequency:
    if index.dtype.kind not in "iuf":
        return Frequency("no dates", None, np.ones(len(index) - 1, np.int64))
    spans = np.diff(index)
    step = _usual(spans)
    return Frequency("no dates", step, _steps(spans / step)[0])


def _steps(ratios: np.ndarray) -> tuple[Ints, bool]:
    """Spans as whole numbers of the usual one, and whether they come close enough to that."""
    steps = np.rint(np.minimum(ratios, 1e12)).astype(np.int64)
    regular = ((np.abs(ratios - steps) < 0.15) & ((steps > 0) | (ratios == 0))).mean() >= 0.9
    return (steps if regular else np.ones_like(steps)), bool(regular)


def _in_months(dates: pd.DatetimeIndex) -> Frequency | None:
    months = np.diff(12 * dates.year + dates.month).astype(np.int64)
    days = np.diff(dates.to_numpy())
    every = int(_usual(months)) if months.any() else 1
    four_weekly = len(days) > 1 and (days == days[0]).all() and days[0] % (7 * DAY) == 0 * DAY
    if four_weekly or (months % every).any() or ((months == 0) & days.astype(bool)).any():
        return None
    offsets = pd.offsets
    anchors = (offsets.MonthBegin, offsets.MonthEnd, offsets.BMonthEnd, offsets.BMonthBegin)
    fitting = (kind(every) for kind in anchors if all(map(kind().is_on_offset, dates[-6:])))
    step = next(fitting, pd.DateOffset(months=every))
    name = _MONTHS.get(every, f"every {every} months")
    return Frequency(name, step, months // every, 12 // every if 12 % every == 0 else 1)


def _in_trading_days(dates: pd.DatetimeIndex) -> Frequency | None:
    """Days with a weekend: Saturday and Sunday in most markets, but not in all."""
    counts = np.bincount(dates.day_of_week, minlength=7)
    week = counts > counts.max() / 10
    if dates[-1] - dates[0] < 21 * DAY:  # too short to tell an absent day from a day of rest
        week = (np.arange(7) < 5) | counts[5:].any() | (np.diff(dates.day_of_week) >= 0).all()
    if week.all():
        return None
    days = dates.to_numpy().astype("datetime64[D]")
    steps = np.busday_count(days[:-1], days[1:], weekmask=week.tolist())
    step = pd.offsets.CustomBusinessDay(weekmask=week.tolist())
    return Frequency("trading days", step, steps, int(week.sum()))


def _evenly_spaced(spans: np.ndarray, usual: pd.Timedelta) -> Frequency:
    steps, regular = _steps(spans / usual.to_timedelta64())
    if not regular:
        return Frequency("irregular", usual, steps)
    per_day = DAY // usual if DAY % usual == pd.Timedelta(0) else 1
    parts = usual.components._asdict().items()
    words = " ".join(f"{n} {unit[:-1] if n == 1 else unit}" for unit, n in parts if n)
    name, season = _SPANS.get(usual, (f"every {words.removeprefix('1 ')}", per_day))
    return Frequency(name, usual, steps, season)
