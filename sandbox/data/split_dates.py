"""Dates that are spread over several columns: the year, the month, the day and the hour."""

import re
from itertools import takewhile

import numpy as np
import pandas as pd

from sandbox.core.arrays import Floats
from sandbox.data.cells import WHOLE_YEAR, CellGrid, each, part_of_year, share, spread, up_to
from sandbox.data.date_formats import MONTHS
from sandbox.data.numbers import parse_numbers
from sandbox.data.sheets import TEXT

_PARTS = {
    "month": r"month|mth|mon|mo|mn|mm?|period|monat|mes|mês|mese|mois|maand|m[eě]s[ií]c",
    "quarter": r"quarter|qtr|q|quartal|trimestre",
    "week": r"week|wk|kw|woche|semana|semaine",
    "day": r"#?day|dd?|da|dy|doy|tag|d[ií]a|jour",
    "hour": r"hr|hh?|<time>|stunde|(hour|hora|heure)( \(?(utc|gmt|lst|ending)\)?)?",
    "minute": r"minute|mi|mn|mm|minuto",
    "second": r"second|sec|ss",
}
_MOST = {"month": 13, "quarter": 4, "week": 53, "day": 366}
_PACKED_CLOCK = re.compile(r"^([0-2]\d)([0-5]\d)([0-5]\d)?\b")
Joined = tuple[np.ndarray, list[int]]  # the dates as text, and the columns that they are from


def from_year(grid: CellGrid, year: int, years: np.ndarray) -> Joined | None:
    """The dates, if other columns say where in its year each row lies."""
    parts = max(named_parts(grid, year), _parts_by_content(grid, year), key=len)
    parts = parts or _counted_days(grid, year)
    worded = [j for j in range(min(40, len(grid.names))) if _holds_seasons(grid.cells[:, j])]
    if worded:
        within, seasons = worded[0], each(_season, grid.cells[:, worded[0]])
    elif len(set(years)) == len(years) > 3 or not _MOST.keys() & parts:
        return None
    else:
        part = next(part for part in _MOST if part in parts)
        within, numbers = parts[part], _whole(grid, parts[part])
        if share(up_to(_MOST[part]), numbers) + share(part_of_year, numbers) < 0.8:
            return None  # "mm" may be of rain
        if part == "day":
            return _days_of_year(grid, years, parts, year)
        letter = {"quarter": "Q", "week": "W"}.get(part)
        seasons = "-" + letter + numbers if letter else each(_month, numbers)
    cells, used = years + seasons, [year, within]
    if (
        "day" in parts
        and str(seasons[0])[1:] in MONTHS
        and share(up_to(31), _whole(grid, parts["day"])) > 0.9
    ):
        cells, clocks = with_clock(grid, cells + "-" + _whole(grid, parts["day"]), parts)
        used += [parts["day"], *clocks]
    return cells, used


def named_parts(grid: CellGrid, besides: int) -> dict[str, int]:
    """The columns that are named as a part of a date or of a time of day."""
    found: dict[str, int] = {}
    for part, words in _PARTS.items():
        for j, name in enumerate(grid.names):
            bare = name.partition(" ")[0] if name.endswith(f" column {j}") else name
            if j not in (besides, *found.values()) and re.fullmatch(words, bare, re.IGNORECASE):
                found.setdefault(part, j)
    return found


def _parts_by_content(grid: CellGrid, year: int) -> dict[str, int]:
    """While the dates so far repeat, the next column may hold the months, the days or the hours.

    Columns with names, in whatever language, must also run through the calendar evenly.
    """
    parts: dict[str, int] = {}
    cells = grid.cells[:400]
    for j, (part, most) in enumerate({"month": 12, "day": 31, "hour": 24}.items(), year + 1):
        repeats = len(set(map(tuple, cells[:, year:j]))) < 0.7 * len(cells)
        if j == len(grid.names) or not repeats:
            break
        if not (all(map(up_to(most, part != "hour"), cells[:, j])) or _holds_seasons(cells[:, j])):
            break
        parts[part] = j
    dates = cells[:, year : year + len(parts) + 1]
    years = len(set(dates[:, 0]))
    if len(set(map(tuple, dates))) == years:
        return {}
    if not all(map(grid.is_unnamed, parts.values())):
        numbers = parse_numbers(dates.ravel()).reshape(dates.shape)
        fitting = (n for n in range(len(parts), 0, -1) if _is_calendar(numbers[:, : n + 1]))
        return dict(list(parts.items())[: next(fitting, 0)])
    if list(parts) == ["month"] and not _holds_seasons(dates[:, 1]):
        months = {int(cell) for cell in dates[:, 1]}
        if months == {1, 2, 3, 4} and years > 1:
            return {"quarter": year + 1}
        if max(months) < 12 and years > 2:  # more likely the numbers of several series
            return {}
    return parts


def _counted_days(grid: CellGrid, year: int) -> dict[str, int]:
    """Days of the year, which show by running to 365 or by having their 24 hours beside them."""
    after = [parse_numbers(cells) for cells in grid.cells[:800, year + 1 : year + 3].T]
    if len(after) < 2 or not np.isin(after[0], range(1, 367)).all():
        return {}
    if set(after[1]) == {*range(24)} and (np.diff(24 * after[0] + after[1]) == 1).mean() > 0.9:
        return {"day": year + 1, "hour": year + 2}
    daily = after[0].max() >= 365 and (np.diff(after[0]) == 1).mean() > 0.9
    return {"day": year + 1} if daily else {}


def _is_calendar(numbers: Floats) -> bool:
    """Whether years, months, days and hours run on evenly where the last of them starts again.

    Shops 1 to 10 in each month would leave gaps, if they were taken for days.
    """
    hours = numbers @ np.array([12 * 730.5, 730.5, 24, 1])[: numbers.shape[1]]
    steps, turns = np.abs(np.diff(hours)), np.diff(numbers[:, -2]) != 0
    within = steps[~turns & (steps > 0)]
    if not (turns.any() and len(within)):
        return False
    slack = 72 if numbers.shape[1] == 3 else 0  # weekends, and months' lengths
    return bool(abs(np.median(steps[turns]) - np.median(within)) <= slack)


def with_clock(grid: CellGrid, days: np.ndarray, parts: dict[str, int]) -> Joined:
    """The days with their hours, minutes and seconds, and the columns that held those."""
    if "hour" not in parts:
        return days, []
    used = [parts[part] for part in takewhile(parts.__contains__, ("hour", "minute", "second"))]
    cells = days + " " + each(_with_colons, _whole(grid, used[0]))
    for j in used[1:]:
        cells = cells + ":" + np.strings.zfill(_whole(grid, j), 2)
    return cells + ":00" if len(used) == 1 and ":" not in cells[0] else cells, used


def _with_colons(clock: str) -> str:
    return _PACKED_CLOCK.sub(lambda match: ":".join(filter(None, match.groups())), clock)


def _days_of_year(
    grid: CellGrid, years: np.ndarray, parts: dict[str, int], year: int
) -> Joined | None:
    numbers = _whole(grid, parts["day"])
    dates = pd.to_datetime((years + "-" + numbers).tolist(), format="%Y-%j", errors="coerce")
    cells, clocks = with_clock(grid, np.array(dates.strftime("%Y-%m-%d").fillna(""), TEXT), parts)
    return cells, [year, parts["day"], *clocks]


def _holds_seasons(cells: np.ndarray) -> bool:
    sample = [cell for cell in [*cells[:24], *spread(cells, 50)] if cell]
    seasons = list(filter(None, map(part_of_year, sample)))
    return len(set(seasons)) > 1 and len(seasons) > 0.7 * len(sample)


def _season(cell: str) -> str:
    """What follows the year. A row without a month is of the whole year."""
    part = part_of_year(cell)
    return "" if part == WHOLE_YEAR or not cell else f"-{part or cell}"


def _month(cell: str) -> str:
    return _season(f"M{cell:0>2}" if cell.isdecimal() else cell)


def _whole(grid: CellGrid, j: int) -> np.ndarray:
    return each(lambda cell: cell.removesuffix(".0"), grid.cells[:, j])
