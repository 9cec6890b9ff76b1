"""Which columns of a table tell the time, and the dates that they give."""

import re
from dataclasses import replace
from itertools import takewhile

import numpy as np
import pandas as pd

from sandbox.data.date_formats import (
    CLOCK,
    NO_DATES,
    Timing,
    month_number,
    numeric_dates,
    parse_dates,
)
from sandbox.data.dates import frequency
from sandbox.data.layout import TIME_WORD, CellGrid, spread
from sandbox.data.numbers import decimal_mark, parse_numbers
from sandbox.data.questions import OptionNeeded
from sandbox.data.sheets import TEXT

_PARTS = {
    "month": r"month|mon|mo|mm?|period|monat|mes|mois",
    "quarter": r"quarter|qtr|q|quartal|trimestre",
    "week": r"week|wk|kw|woche|semana|semaine",
    "day": r"day|dd?|dy|tag|d[ií]a|jour",
    "hour": r"hour|hr|hh?|stunde|hora|heure",
    "minute": r"minute|mi|mn|minuto",
    "second": r"second|sec|ss",
}


def find_timing(
    grid: CellGrid, kinds: list[str], chosen: int | None, order: str | None
) -> Timing | None:
    """Written dates come first, then numbers in a column named as time, then any run of years."""
    titles = zip(grid.names, *grid.headings[-3:], strict=True)
    named = [j == chosen or any(map(TIME_WORD.search, words)) for j, words in enumerate(titles)]
    candidates = [j for j, kind in enumerate(kinds) if kind in ("date", "number")]
    fixed = {j for j in candidates if kinds[j] == "date" and len(set(spread(grid.cells[:, j]))) < 2}
    candidates.sort(key=lambda j: (kinds[j] != "date", j in fixed, not named[j]))
    if chosen is None and len(candidates) < 2:
        return None
    counter = None
    for j in candidates[:12] if chosen is None else [chosen]:
        if kinds[j] != "number":
            return _written(grid, j, order)
        sample = spread(grid.cells[:, j])
        mark = decimal_mark(sample) or "."
        if not named[j] and not _one_way(parse_numbers(sample, mark)):
            continue
        values = parse_numbers(grid.cells[:, j], mark)
        if np.isnan(values).any():
            if named[j] and _is_time_alone(grid.names[j]):
                return _checked(grid, Timing(pd.Index(values)), [j], grid.cells[:, j])
            continue
        if found := _numeric(grid, j, values, named[j], j == chosen, order):
            return found
        steps = np.abs(np.diff(values))
        counts = (j == 0 and (steps == 1).all()) or (_is_time_alone(grid.names[j]) and steps.all())
        if not counter and (j == chosen or (counts and _one_way(values))):
            whole = (values == np.rint(values)).all() and np.abs(values).max() < 2**53
            counter = Timing(pd.Index(values.astype(np.int64) if whole else values), columns=[j])
    return counter


def _is_time_alone(name: str) -> bool:
    return bool(TIME_WORD.fullmatch(name.partition(" (")[0]))


def _one_way(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool(steps.any() and ((steps >= 0).all() or (steps <= 0).all()))


def _written(grid: CellGrid, j: int, order: str | None) -> Timing:
    """A column of dates, with the column of times of day if there is one."""
    cells = grid.cells[:, j]
    clocks = [k for k, cell in enumerate(grid.cells[0]) if CLOCK.match(cell)][:1]
    if clocks and ":" not in cells[0]:
        cells = cells + " " + grid.cells[:, clocks[0]]
    elif ":" not in cells[0] and len(set(cells[:50])) < len(cells[:50]):
        cells, clocks = _with_clock(grid, cells, _parts(grid, j))
    return _checked(grid, parse_dates(cells, order), [j, *clocks], cells)


def _numeric(
    grid: CellGrid, j: int, values: np.ndarray, named: bool, chosen: bool, order: str | None
) -> Timing | None:
    alone = chosen or _is_time_alone(grid.names[j])
    cells = grid.cells[:, j]
    if (
        named
        and all(re.fullmatch(r"\d\d?\.[12]\d{3}", cell) for cell in spread(cells))
        and values.max() < 13
    ):
        return _written(grid, j, None)  # 01.2020
    found = numeric_dates(
        values, alone or ((named or grid.names[j] == "column 0") and _one_way(values)), order
    )
    if found is None:
        return None
    if getattr(found.index, "freqstr", "") == "Y-DEC" and (split := _split(grid, j, found.index)):
        return split
    if not alone:  # prices near 2000 are no years: those come in order, evenly
        rhythm = frequency(found.index.dropna().unique().sort_values())
        even = rhythm.name not in ("irregular", "unknown") and (rhythm.steps == 1).mean() > 0.8
        if not (even and _one_way(values) and found.index.dtype.kind != "f"):
            return None
    return _checked(grid, found, [j], cells)


def _split(grid: CellGrid, year: int, years: pd.Index) -> Timing | None:
    """Dates spread over columns for the year, the month or quarter, the day and the hour."""
    parts = _parts(grid, year)
    if not parts and grid.names[year] == f"column {year}":
        for j, (part, most) in enumerate({"month": 12, "day": 31}.items(), year + 1):
            so_far = grid.cells[:400, year:j]
            repeats = len(set(map(tuple, so_far))) < len(so_far) / 2
            following = grid.cells[:400, j : j + 1].ravel()
            if not (repeats and len(following) and all(_within(cell, most) for cell in following)):
                break
            parts[part] = j
    within = next((part for part in ("month", "quarter", "week") if part in parts), None)
    if within is None or years.is_unique:
        return None
    used = [year, parts[within]]
    second = _whole(grid, used[1])
    letter = {"quarter": "Q", "week": "W"}.get(within, "") if second[0].isdigit() else ""
    cells = _whole(grid, year) + "-" + letter + second
    if within == "month" and "day" in parts:
        cells, clocks = _with_clock(grid, cells + "-" + _whole(grid, parts["day"]), parts)
        used += [parts["day"], *clocks]
    return _checked(grid, parse_dates(cells), used, cells)


def _parts(grid: CellGrid, besides: int) -> dict[str, int]:
    """The columns that are named as a part of a date or of a time of day."""
    return {
        part: j
        for part, words in _PARTS.items()
        for j, name in enumerate(grid.names)
        if j != besides and re.fullmatch(words, name, re.IGNORECASE)
    }


def _whole(grid: CellGrid, j: int) -> np.ndarray:
    return np.array([cell.removesuffix(".0") for cell in grid.cells[:, j].tolist()], TEXT)


def _with_clock(
    grid: CellGrid, days: np.ndarray, parts: dict[str, int]
) -> tuple[np.ndarray, list[int]]:
    """The days with their hours, minutes and seconds, and the columns that held those."""
    if "hour" not in parts:
        return days, []
    used = [parts[part] for part in takewhile(parts.__contains__, ("hour", "minute", "second"))]
    cells = days + " " + _whole(grid, used[0])
    for j in used[1:]:
        cells = cells + ":" + np.strings.zfill(_whole(grid, j), 2)
    return cells + ":00" if len(used) == 1 and ":" not in cells[0] else cells, used


def _within(cell: str, most: int) -> bool:
    return bool(month_number(cell)) or (
        cell.isdecimal() and len(cell) < 3 and 0 < int(cell) <= most
    )


def _checked(grid: CellGrid, dates: Timing, columns: list[int], cells: np.ndarray) -> Timing:
    unread = dates.index.isna()
    if unread.any():
        i = int(np.argmax(unread))
        like = "" if unread.all() else f" like {cells[np.argmin(unread)][:60]!r}"
        raise OptionNeeded(
            f"Line {grid.lines[i, columns[0]]:,}: {cells[i][:60]!r} in column "
            f"{grid.names[columns[0]]!r} is not a date{like}, and needs correcting if the dates "
            "are to be used.",
            "date_column",
            NO_DATES,
        )
    return replace(dates, columns=columns)
