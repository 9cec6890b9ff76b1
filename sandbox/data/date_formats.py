"""Dates as files spell them. One format must fit the whole column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from babel.dates import get_day_names, get_month_names

from sandbox.core.arrays import Floats
from sandbox.core.parameters import Choice, Optional
from sandbox.data.dates import frequency
from sandbox.data.questions import OptionNeeded

ORDERS = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
DATE_ORDER = Optional(Choice("date order", "dmy", ORDERS))
NO_DATES = {"none": "no dates: the rows in the file's order"}
CLOCK = re.compile(
    r"(?:^|[T ,]+)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([AP]M)? ?"
    r"(?:Z|UTC|[A-Z]{2,3}T|([-+]\d\d):?(\d\d)?)?$",
    re.IGNORECASE,
)
_MONTHS = list(get_month_names("abbreviated", locale="en").values())
_SHAPE = re.compile(r"(?=.*\d)(?:\d{1,4}|[A-Z]\w*)(?:-(?:W-\d\d?|\d{1,4}|[A-Z]\w*)){1,2}")
# Dates in digits alone, by their number of digits, besides those that begin with a full year.
_PACKED = {6: r"(..)(..)(..)", 8: r"(..)(..)([12]...)"}
_PACKED_TIMES = {10: "%Y%m%d%H", 12: "%Y%m%d%H%M", 14: "%Y%m%d%H%M%S"}
# Each format, after `_tidy`, with the period that it names and the order that it assumes.
_FORMATS = [
    ("%Y-%m-%d", "", ""), ("%Y-%b-%d", "", ""), ("%d-%b-%Y", "", ""), ("%b-%d-%Y", "", ""),
    ("%d-%m-%Y", "", "dmy"), ("%m-%d-%Y", "", "mdy"), ("%d-%b-%y", "", ""), ("%b-%d-%y", "", ""),
    ("%d-%m-%y", "", "dmy"), ("%m-%d-%y", "", "mdy"), ("%y-%m-%d", "", "ymd"),
    ("%Y-%m", "M", ""), ("%m-%Y", "M", ""), ("%Y-%b", "M", ""), ("%b-%Y", "M", ""),
    ("%b-%y", "M", ""), ("%y-%b", "M", ""), ("%Y-Q-%m", "Q", ""), ("Q-%m-%Y", "Q", ""),
    ("%m-Q-%Y", "Q", ""), ("%G-W-%V-%u", "", ""), ("%Y", "Y", ""),
]  # fmt: skip


@dataclass(frozen=True, eq=False)
class Timing:
    """The time of each row (NaT where none fits), what was assumed, and the columns it is from."""

    index: pd.Index
    note: str = ""
    columns: Sequence[int] = ()


@cache
def _words() -> dict[str, str]:
    """What each word in a date means: a month, a quarter, a week or nothing."""
    words = {}
    for language in ("nl", "pt", "it", "es", "fr", "de", "en_GB", "en"):
        for width in ("wide", "abbreviated"):
            for month, name in get_month_names(width, locale=language).items():
                words[name.lower().rstrip(".")] = _MONTHS[month - 1]
    days = [name.lower() for name in get_day_names(locale="en").values()]
    idle = [*days, *(day[:3] for day in days), "st", "nd", "rd", "th", "m", "de", "年", "月", "日"]
    return words | dict.fromkeys(idle, "") | {"q": "Q", "t": "Q", "w": "W", "mär": "Mar"}


def _tidy(cell: str) -> str:
    """ "Tue 3rd März, 2020" as "3-Mar-2020"."""
    if len(cell) in (6, 8) and cell.isdecimal():
        return f"{cell[:4]}-{cell[4:6]}-{cell[6:]}".rstrip("-")
    tokens = re.findall(r"\d+|[^\W\d_]+", cell[:60].lower())
    tidy = "-".join(filter(None, (_words().get(token, token) for token in tokens)))
    return tidy + "-1" if "W" in tidy and len(tokens) == 3 else tidy


def month_number(cell: str) -> int:
    """1 for "Jan" or "January", and 0 for what is not a month's name."""
    name = _words().get(cell.lower().rstrip("."))
    return _MONTHS.index(name) + 1 if name in _MONTHS else 0


def looks_like_date(cell: str) -> bool:
    tidy = _tidy(CLOCK.sub("", cell[:60]))
    return bool(_SHAPE.fullmatch(tidy)) and len(re.findall(r"\d{3,}", tidy)) < 2


def parse_dates(cells: np.ndarray, order: str | None = None) -> Timing:
    """Dates with or without times of day, months, quarters, weeks or years."""
    texts = pd.Series(cells.tolist(), dtype=object)
    if (
        re.fullmatch(r"\d{4}-\d\d-\d\d([T ][\d:.]+Z?)?", texts[0])
        and len(set(map(len, texts))) == 1
    ):
        dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
        return Timing(pd.DatetimeIndex(dates).tz_localize(None))
    timed = any(map(CLOCK.search, texts[:50]))
    cuts = [max(text.find(":") - 2, 0) or None if timed else None for text in texts]
    codes, days = pd.factorize(
        np.array([t[:cut] for t, cut in zip(texts, cuts, strict=True)], object)
    )
    tidy = pd.Index([_tidy(day.rstrip("T")) for day in days], dtype=object)
    found = _days(tidy, order, days[0])
    index = found.index[codes]
    if isinstance(index, pd.PeriodIndex) or not timed:
        return Timing(index, found.note)
    rests = [text[cut:] if cut else "0:00" for text, cut in zip(texts, cuts, strict=True)]
    codes, clocks = pd.factorize(np.array(rests, object))
    clock, offset = np.array(list(map(_seconds, clocks)))[codes].T
    # Offsets matter only where the clocks change between values within days.
    to_utc = len(days) < len(texts) / 2 and np.ptp(offset) > 0
    index += pd.to_timedelta(np.rint(1e6 * (clock - to_utc * offset)), unit="us")
    return Timing(index, f"{found.note} Times are in UTC.".strip() if to_utc else found.note)


def _seconds(clock: str) -> tuple[float, float]:
    """A time of day and its offset from UTC."""
    if not (match := CLOCK.match(clock[:60])):
        return np.nan, 0
    hour, minute, second, half, zone, zone_minutes = match.groups()
    hours = int(hour) % 12 + 12 * (half.upper() == "PM") if half else int(hour)
    offset = 3600 * int(zone) + 60 * int(zone[0] + (zone_minutes or "0")) if zone else 0
    return 3600 * hours + 60 * int(minute) + float(second or 0), offset


def _days(tidy: pd.Index, order: str | None, first: str) -> Timing:
    sample = tidy[:: -(-len(tidy) // 97)]
    if len(tidy) > 2 and all(map(_spans_two_years, sample)):
        years = _with_format(tidy.str[:4].where(tidy.map(_spans_two_years)), "%Y", "Y")
        return Timing(years, f"Years such as {first!r} are dated by the year in which they start.")
    _require_years(tidy[:200], first)
    formats = [entry for entry in _FORMATS if not order or entry[2] in ("", order)]
    fits = [pd.to_datetime(sample, format=f, errors="coerce").notna().sum() for f, *_ in formats]
    rivals = [entry for entry, fit in zip(formats, fits, strict=True) if fit == max(fits)]
    parsed = {(f, assumed): _with_format(tidy, f, period) for f, period, assumed in rivals}
    fewest = min(index.isna().sum() for index in parsed.values())
    best = {
        key[1]: index for key, index in reversed(parsed.items()) if index.isna().sum() == fewest
    }
    if len(best) > 1 and not fewest:
        best = _most_regular(best, first)
    assumed, index = best.popitem()
    return Timing(index, f"Dates were read {ORDERS[assumed]}." if assumed else "")


def _spans_two_years(tidy: str) -> bool:
    """2009-10 as a financial year."""
    start, _, end = tidy.partition("-")
    return (
        len(start) == 4 and start.isdecimal() and end in (after := str(int(start) + 1), after[2:])
    )


def _require_years(tidy: pd.Index, first: str) -> None:
    """Jan-05, Jan-06 and Jan-07 are days, though they fit the format of months with short years."""
    parts = tidy.str.extract(r"^(?:[0-3]?\d-([A-Z]\w\w)|([A-Z]\w\w)-[0-3]?\d)$").fillna("")
    months = (parts[0] + parts[1]).to_numpy()
    if len(months) > 1 and (months != "").all() and (months[1:] == months[:-1]).mean() >= 0.5:
        cause = f"Dates such as {first!r} seem to have no year, or it is not written in full."
        raise OptionNeeded(cause, "date_column", NO_DATES)


def _most_regular(by_order: dict[str, pd.Index], first: str) -> dict[str, pd.Index]:
    """Of the orders that all fit, the one that alone gives a regular run of dates."""
    regular = {}
    for order, index in by_order.items():
        found = frequency(index[::-1] if index[0] > index[-1] else index)
        longest = 4 if found.trading_days else 1
        if found.name not in ("irregular", "unknown") and found.steps.max() <= longest:
            regular[order] = index
    if len(regular) != 1:
        raise OptionNeeded(
            f"Dates such as {first!r} can be read in more than one way, and nothing in the "
            "column settles it.",
            "date_order",
            {order: words for order, words in ORDERS.items() if order in by_order},
        )
    return regular


def _with_format(tidy: pd.Index, spelling: str, period: str) -> pd.Index:
    dates = pd.to_datetime(tidy, format=spelling, errors="coerce")
    if dates.hasnans:
        return dates
    if "%y" in spelling:
        dates = _in_their_centuries(dates)
    # "1991:1" to "1992:4" are quarters: no monthly series stops each year in April.
    if period == "Q" or (spelling == "%Y-%m" and len(dates) > 4 and dates.month.max() == 4):
        quarters = 4 * (dates.year - 1970) + dates.month - 1
        return pd.PeriodIndex.from_ordinals(quarters, freq="Q").where(dates.month <= 4)
    return dates.to_period(period) if period else dates


def _in_their_centuries(dates: pd.DatetimeIndex) -> pd.DatetimeIndex:
    """Two-digit years run on through 99 to 00, and end no later than ten years from now."""
    years = np.unwrap(dates.year.to_numpy(np.int64), period=100)
    years -= 100 * -((pd.Timestamp.now().year + 10 - years.max()) // 100)
    parts = {"year": years, "month": dates.month, "day": dates.day}
    return pd.DatetimeIndex(pd.to_datetime(parts, errors="coerce"))


def numeric_dates(values: Floats, named: bool, order: str | None = None) -> Timing | None:
    """Dates written as numbers. Most need a column that is `named` as time."""
    low, high = values.min(), values.max()
    years = np.floor(values + 1e-6)
    if (values == years).all() and low >= 1000 and high < 1e14:
        digits = values.astype(np.int64).astype(str)
        if any(1000 * k <= low and high < 2300 * k for k in (1, 100, 1e4)):
            found = parse_dates(digits)
            if found.index.isna().mean() <= 0.1:
                return found
        if named and low > 10_000 and (packed := _packed(digits, order)):
            return packed
    if low >= 1000 and high < 2300:
        return _fractional_years(years, values - years)
    if named and low >= 3000 and high < 60_000:
        dates = pd.to_datetime(values, unit="D", origin="1899-12-30").round("s")
        return Timing(dates, "Dates were read as spreadsheet day numbers.")
    for unit, scale in {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}.items():
        if named and low >= 1e8 * scale and high < 5e9 * scale:
            return Timing(pd.to_datetime(values, unit=unit), "Times were read as Unix time, UTC.")
    return None


def _packed(digits: np.ndarray, order: str | None) -> Timing | None:
    """31122020, 201231 or 202012312359, if every value is such a date."""
    width = int(np.strings.str_len(digits).max())
    if width in _PACKED_TIMES and min(digits) > "1900" and max(digits) < "2100":
        dates = pd.to_datetime(digits, format=_PACKED_TIMES[width], errors="coerce")
        return None if dates.hasnans else Timing(dates)
    if width not in _PACKED:
        return None
    padded = pd.Index(np.strings.zfill(digits, width))  # spreadsheets drop a leading zero
    found = parse_dates(padded.str.replace(_PACKED[width], r"\1/\2/\3", regex=True).values, order)
    return None if found.index.hasnans else found


def _fractional_years(years: Floats, shares: Floats) -> Timing:
    """1991.25 as R writes a second quarter, 1991.2 as gretl does, or 1991.04 for April."""
    for period, cycle, position in [
        ("Q", 4, 4 * shares), ("M", 12, 12 * shares), ("M", 12, 12 * shares - 0.5),
        ("Q", 4, 10 * shares - 1), ("M", 12, 100 * shares - 1),
    ]:  # fmt: skip
        whole = np.rint(position)
        if np.abs(position - whole).max() < 0.07 and whole.min() >= 0 and whole.max() < cycle:
            ordinals = (cycle * (years - 1970) + whole).astype(np.int64)
            return Timing(pd.PeriodIndex.from_ordinals(ordinals, freq=period))
    return Timing(pd.Index(years + shares))
