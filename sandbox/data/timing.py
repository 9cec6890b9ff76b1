"""Which columns of a table tell the time, and the dates that they give."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from sandbox.core.arrays import Floats, Ints
from sandbox.core.errors import InputError
from sandbox.data.cells import (
    PACKED_DATE,
    TIME_WORD,
    CellGrid,
    each,
    part_of_year,
    share,
    spread,
    year_of,
)
from sandbox.data.date_formats import CLOCK, NO_DATES, Timing, in_their_centuries, parse_dates
from sandbox.data.date_numbers import numeric_dates
from sandbox.data.dates import frequency
from sandbox.data.numbers import parse_numbers
from sandbox.data.questions import OptionNeeded
from sandbox.data.sheets import TEXT
from sandbox.data.split_dates import from_year, named_parts, with_clock

_PACKED_WEEK = re.compile(r"(19|20)\d\d[0-5]\d")
_REFERENCE_PERIOD = re.compile(r"(time|ref)[ _](period|date)\b", re.IGNORECASE)
_ENDS_IN_YEAR = re.compile(r"(\d\d?\.|\d{3,4})(19|20)\d\d")
_TWO_DIGITS = re.compile(r"\d\d")
_MONTH_POINT_YEAR = re.compile(r"(0?[1-9]|1[0-2])\.(19|20)\d\d")


def find_timing(
    grid: CellGrid, kinds: list[str], chosen: int | None, order: str | None
) -> Timing | None:
    """Written dates come first, then numbers in a column named as time, then any run of years."""
    if chosen is not None and share(part_of_year, grid.cells[:, chosen]) > 0.7:
        chosen = None  # months need the column of their years
    titles = zip(grid.names, *grid.headings[-3:], strict=True)
    named = [j == chosen or any(map(TIME_WORD.search, words)) for j, words in enumerate(titles)]
    if chosen is None and kinds.count("date") + kinds.count("number") < 2:
        return None
    counter = None
    for j in _candidates(grid, kinds, named) if chosen is None else [chosen]:
        if kinds[j] != "number":
            return _written(grid, j, order)
        sample = spread(grid.cells[:, j])
        sure = j == chosen or _spells_dates(grid.cells[:200, j])
        named[j] |= sure
        if not (named[j] or _one_way(parse_numbers(sample)) or _are_dates(grid.cells[:, j])):
            continue
        values = parse_numbers(grid.cells[:, j])
        if np.isnan(values).any():
            years = share(year_of, sample) > 0.8 and (named[j] or _are_dates(grid.cells[:, j]))
            if years or share(PACKED_DATE.fullmatch, sample) > 0.8:
                return _written(grid, j, order)
            if j == chosen or _is_time_alone(grid.names[j]):
                return _checked(grid, Timing(pd.Index(values)), [j], grid.cells[:, j])
            continue
        if found := _numeric(grid, j, values, named[j], sure, order):
            return found
        steps = np.abs(np.diff(values))
        counts = (j == 0 and (steps == 1).all()) or (_is_time_alone(grid.names[j]) and steps.all())
        if not counter and (j == chosen or (counts and _one_way(values))):
            whole = (values == np.rint(values)).all() and np.abs(values).max() < 2**53
            counter = Timing(pd.Index(values.astype(np.int64) if whole else values), columns=[j])
    return counter


def _candidates(grid: CellGrid, kinds: list[str], named: list[bool]) -> list[int]:
    """Dates that hardly vary, or that belie a column of years, are those of a release or a code."""
    numbers = sorted(
        (j for j, held in enumerate(kinds) if held == "number"), key=lambda j: not named[j]
    )
    samples = {j: spread(grid.cells[:, j]) for j, held in enumerate(kinds[:200]) if held == "date"}
    variety = {j: len(set(cells)) for j, cells in samples.items()}
    years = [
        spread(grid.cells[:, j])
        for j in numbers[:12]
        if named[j] and share(year_of, grid.cells[:, j]) == 1 and _is_time_alone(grid.names[j])
    ]

    def suspect(j: int) -> bool:
        if variety[j] < 2 < len(grid.cells) or 2 * variety[j] < max(variety.values()):
            return True
        if not years or _is_time_alone(grid.names[j]):
            return False
        pairs = zip(years[0], samples[j], strict=True)
        return sum(year[2:4] in date for year, date in pairs) < 0.4 * len(years[0])

    written = sorted(samples, key=lambda j: not named[j])
    return [*(j for j in written if not suspect(j)), *numbers[:12], *filter(suspect, written)]


def _is_time_alone(name: str) -> bool:
    return bool(TIME_WORD.fullmatch(name.partition(" (")[0]) or _REFERENCE_PERIOD.match(name))


def _spells_dates(cells: np.ndarray) -> bool:
    """Whether numbers such as 01.2024 or 31012024, read as dates, come one after another."""
    distinct = pd.unique(cells.astype(object))
    if len(distinct) < 6 or not all(map(_ENDS_IN_YEAR.fullmatch, distinct)):
        return False
    padded = [cell if "." in cell else cell.zfill(8) for cell in distinct]
    spellings = ("%m.%Y", "%d%m%Y", "%m%d%Y")
    readings = (pd.to_datetime(padded, format=each, errors="coerce") for each in spellings)
    whole = (dates for dates in readings if not dates.hasnans)
    return any(_is_even(dates) and frequency(dates.sort_values()).season > 1 for dates in whole)


def _is_even(index: pd.Index) -> bool:
    rhythm = frequency(index.dropna().unique().sort_values())
    return rhythm.name not in ("irregular", "unknown") and bool((rhythm.steps == 1).mean() > 0.8)


def _one_way(values: Floats) -> bool:
    steps = np.diff(values[~np.isnan(values)])
    return bool(steps.any() and ((steps >= 0).all() or (steps <= 0).all()))


def _are_dates(cells: np.ndarray) -> bool:
    """Years one after another, or packed dates. Either may stand still, and start again."""
    if share(PACKED_DATE.fullmatch, cells) == 1 and len(set(spread(cells))) > 12:
        return True
    years = np.array(list(map(year_of, cells[:2000])))
    known = years[years > 0]
    if len(known) < max(2, 0.8 * len(years)):
        return False
    steps, again = np.diff(known), (known[1:] == known[0]) & (known[:-1] == known[-1])
    return any((np.isin(steps, (0, step)) | again).mean() >= 0.85 for step in (1, -1))


def _written(grid: CellGrid, j: int, order: str | None) -> Timing:
    """A column of dates, with the column of times of day if there is one."""
    cells = grid.cells[:, j]
    clocks = [k for k, cell in enumerate(grid.cells[0, :200]) if CLOCK.match(cell)][:1]
    if clocks and ":" not in cells[0]:
        cells = cells + " " + grid.cells[:, clocks[0]]
    elif ":" not in cells[0] and len(set(cells[:50])) < len(cells[:50]):
        cells, clocks = with_clock(grid, cells, named_parts(grid, j))
    return _checked(grid, parse_dates(cells, order), [j, *clocks], cells)


def _numeric(
    grid: CellGrid, j: int, values: Floats, named: bool, chosen: bool, order: str | None
) -> Timing | None:
    alone = chosen or _is_time_alone(grid.names[j])
    cells = grid.cells[:, j]
    if (named or j == 0) and share(_MONTH_POINT_YEAR.fullmatch, cells) == 1:
        return _written(grid, j, None)
    days = named and len(cells[0]) == 8 and share(PACKED_DATE.fullmatch, cells) == 1
    if days and "hour" in named_parts(grid, j):
        return _written(grid, j, order)
    if alone and (abs(values - 1.9) < 0.2).all() and np.allclose(abs(np.diff(values)), 0.001):
        values = np.rint(1000 * values)  # 1.989, 1.99: a spreadsheet took thousands for decimals
    in_order = _one_way(values) or _are_dates(cells)
    first = j == 0 and grid.is_unnamed(0)
    if alone and share(_TWO_DIGITS.fullmatch, cells) == 1 and "month" in named_parts(grid, j):
        return _split(grid, j, in_their_centuries(values.astype(np.int64)))
    if "week" in grid.names[j].lower() and share(_PACKED_WEEK.fullmatch, cells) == 1:
        weeks = each(lambda cell: f"{cell[:4]}-W{cell[4:]}", cells)
        return _checked(grid, parse_dates(weeks), [j], cells)
    padded = share(lambda cell: cell[:1] == "0", cells) > 0
    found = numeric_dates(values, alone or ((named or first) and in_order), order, padded)
    if found is None:
        return None
    year = _column_of_years(grid, j, values) if alone or named or in_order else None
    if year is not None and (split := _split(grid, year, values.astype(np.int64))):
        return split
    if alone or _is_regular(found.index, in_order, named, first):
        return _checked(grid, found, [j], cells)
    return None


def _is_regular(index: pd.Index, in_order: bool, named: bool, first: bool) -> bool:
    """Prices near 2000 are no years: those come in order, evenly."""
    if index.dtype.kind == "f":  # decimal years that are no months or quarters
        steps = np.abs(np.diff(index))
        return bool((named or first) and in_order and np.ptp(steps) < np.median(steps) / 2 < 0.05)
    return (in_order or named) and _is_even(index)


def _split(grid: CellGrid, j: int, years: Ints) -> Timing | None:
    joined = from_year(grid, j, years.astype(TEXT))
    return joined and _checked(grid, parse_dates(joined[0]), joined[1], joined[0])


def _column_of_years(grid: CellGrid, j: int, values: Floats) -> int | None:
    """This column if it holds whole years, or one before it that has its decimal years' own."""
    if grid.reshaped or values.max() >= 2300:
        return None
    if (values % 1 == 0).all():
        return j
    whole = np.floor(spread(values)).tolist()
    same = (k for k in range(j) if list(map(year_of, spread(grid.cells[:, k]))) == whole)
    return next(same, None)


def _checked(grid: CellGrid, dates: Timing, columns: list[int], cells: np.ndarray) -> Timing:
    """The dates, if all were read. Otherwise a remedy is named only if it leaves the rest right."""
    unread = dates.index.isna()
    if not unread.any():
        return replace(dates, columns=columns)
    i, lines, good = int(np.argmax(unread)), grid.lines[:, columns[0]], np.flatnonzero(~unread)
    like = f" like {cells[good[0]][:60]!r}" if len(good) else ""
    name = grid.names[columns[0]][:60]
    cause = f"Line {lines[i]:,}: {cells[i][:60]!r} in column {name!r} is not a date{like}."
    if not len(good):
        raise OptionNeeded(cause, "date_column", NO_DATES, "another column")
    if not grid.reshaped and len(good) > unread.sum() and good[-1] - good[0] + 1 == len(good):
        option, row = ("first_row", good[0]) if i < good[0] else ("last_row", good[-1])
        choices = {int(lines[row]): f"row {lines[row]:,}, if what lies beyond it is not data"}
        raise OptionNeeded(cause, option, choices)
    raise InputError(f"{cause} Correct it, or remove that line.")
