"""Signs in what was read that the file's calendar was missed, whatever its layout."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from sandbox.core.errors import InputError
from sandbox.core.text import count
from sandbox.data.cells import TIME_WORD, CellGrid, part_of_year, share, year_of
from sandbox.data.date_formats import NO_DATES
from sandbox.data.dates import frequency
from sandbox.data.groups import Groups
from sandbox.data.numbers import parse_numbers
from sandbox.data.questions import OptionNeeded

_YEAR = r"(?:1[89]|20)\d\d"
_YEAR_IN_WORDS = re.compile(rf"(?<!\d){_YEAR}(?:\d\d){{0,2}}(?!\d)|\d年\d")
_YEAR_IN_DIGITS = re.compile(rf"{_YEAR}\d{{2,10}}|\d{{2,10}}{_YEAR}")
_PARTS_OF = {"yearly": {12, 52, 53, 365, 366}, "monthly": {31}, "daily": {24, 48, 50, 96}}
_REWRITE = "else write the dates as 2024, 2024-01 or 2024-01-15"


def check_undated(grid: CellGrid, kinds: list[str]) -> None:
    """Without its dates, a series may run backwards, or be a slice of the one that is meant."""
    for j, held in enumerate(kinds[:60]):
        cells = grid.cells[:400, j]
        if len(cells) > 5 and _look_like_dates(cells, held):
            cause = (
                f"Column {grid.names[j][:60]!r} seems to hold dates, but {cells[0][:60]!r} is not "
                "written in a way that is understood."
            )
            raise OptionNeeded(cause, "date_column", NO_DATES, _REWRITE)
    if (columns := kinds.count("number")) > max(12, 4 * len(grid.cells)):
        cause = (
            f"The table has {columns:,} columns of numbers and only {count(len(grid.cells), 'row')}"
            ", so time seems to run across it, but no dates were found above the columns."
        )
        raise OptionNeeded(cause, "date_column", NO_DATES, _REWRITE)


def _look_like_dates(cells: np.ndarray, held: str) -> bool:
    """Labels that each have a year, a run of years, or digits that have one and tick evenly."""
    distinct = pd.unique(cells.astype(object))
    if held != "number":
        if len(distinct) > 5 and share(_has_year, cells) > 0.9:
            return True
        distinct = [re.sub(r"\D", "", cell) for cell in distinct]  # a station's code and its year
    years = np.array([year_of(cell) for cell in distinct if cell])
    if len(years) > 2 and years.all() and (np.abs(np.diff(years)) == 1).all():
        return bool(np.ptp(years) + 1 == len(years))
    if len(distinct) < 6 or not all(map(_YEAR_IN_DIGITS.fullmatch, distinct)):
        return False
    _, times = np.unique(np.diff(list(map(int, distinct))), return_counts=True)
    return bool(times.max() > times.sum() / 2)


def _has_year(cell: str) -> bool:
    return len(cell) < 45 and bool(_YEAR_IN_WORDS.search(cell))


def check_default_column(grid: CellGrid, columns: list[str]) -> None:
    """One of 24 numbered columns is an hour of each day, and one "Day" across is one of a year."""
    numbered = Counter(re.sub(r"\d+", "#", name) for name in columns if not grid.reshaped)
    del numbered["column #"]
    across = {24, 25, 31, 48} & {*numbered.values()}
    down = grid.reshaped and any(
        row[0].lower() in ("day", "week") and share(str.isdecimal, np.array(row[1:])) > 0.9
        for row in grid.headings
    )
    if across or down:
        cause = "Time seems to run both down the table and across it, so a column is only a part."
        whole = "else rewrite the table with a row for each time"
        raise OptionNeeded(cause, "column", dict.fromkeys(columns, ""), whole)


def check_group(grid: CellGrid, groups: Groups, dates: pd.Index) -> None:
    """Numbers that count the months or hours within `dates` would leave only the first of each."""
    parts = _PARTS_OF.get(frequency(dates.unique().sort_values()).name, set())
    for j in groups.keys:
        numbers = parse_numbers(grid.cells[:20_000, j])
        known = np.unique(numbers)
        counted = len(known) in parts and known[0] in (0, 1) and (np.diff(known) == 1).all()
        named = TIME_WORD.search(grid.names[j]) and not np.isnan(known).any()
        seasons = 12 in parts and share(part_of_year, grid.cells[:, j]) == 1
        if seasons or ((counted or named) and (np.diff(numbers) != 0).mean() > 0.5):
            cause = (
                f"Column {grid.names[j][:60]!r} may be a part of the date or time, or may name "
                "several series. If it names series, choose one as the group."
            )
            if len(groups.keys) > 1:
                raise OptionNeeded(cause, "group", dict.fromkeys(groups.rows, ""), _REWRITE)
            raise OptionNeeded(cause, "date_column", NO_DATES, _REWRITE)


def repeated_dates(index: pd.Index, dates_chosen: bool) -> list[str]:
    """Dates that mostly repeat belong to several series, or lack a part that was not found."""
    if len(index) - index.nunique() < max(2, len(index) / 3):
        return []
    cause = (
        f"The {len(index):,} values have only {count(index.nunique(), 'date')} among them, and "
        "no column was found that tells them apart."
    )
    if getattr(index, "freqstr", "") == "Y-DEC" and not dates_chosen:
        raise InputError(f"{cause} Give each row its month, or the name of its series.")
    return [cause]
