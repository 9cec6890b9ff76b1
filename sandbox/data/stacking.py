"""Tables with a row for each year or month, and a column for each part of it."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from sandbox.core.arrays import Ints
from sandbox.data.cells import (
    WHOLE_YEAR,
    CellGrid,
    each,
    part_of_year,
    share,
    year_of,
)
from sandbox.data.date_formats import (
    MONTHS,
    month_number,
    parse_dates,
    spans_two_years,
    without_footnotes,
)
from sandbox.data.headers import distinct
from sandbox.data.numbers import parse_numbers
from sandbox.data.sheets import TEXT

_NUMBERED = [str(day) for day in range(1, 32)]
_PAIRS = list(pairwise([MONTHS[-1], *MONTHS]))  # December and January are known in January
_TWELVES = [
    _NUMBERED[:12],
    ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"],
    [month[0] for month in MONTHS],
    [a[0] + b[0] for a, b in _PAIRS],
    [(a + b).upper() for a, b in _PAIRS],
]
_CYCLES = {"month": MONTHS, "quarter": ["Q1", "Q2", "Q3", "Q4"]}


def seasons_stacked(grid: CellGrid) -> CellGrid:
    """A row for each year and a column for each month or quarter, as one series."""
    parts = list(map(part_of_year, grid.names[:60]))
    if any(map(month_number, grid.names[:60])):  # DJF beside the months is no month
        parts = [
            part * (part not in MONTHS or bool(month_number(without_footnotes(name))))
            for part, name in zip(parts, grid.names, strict=False)
        ]
    dated = (j for j, part in enumerate(parts) if part in ("", WHOLE_YEAR))
    year = next((j for j in dated if share(_first_year, grid.cells[:, j]) > 0.8), None)
    if year is None:
        return grid
    if by_day := _days_stacked(grid, year, parts):
        return by_day
    grid = _without_second_rows(grid, year)
    if _twelve_months(grid, year):
        parts[year + 1 : year + 13] = MONTHS
        caution = "The twelve columns after the year were taken as January to December."
        grid = replace(grid, cautions=(*grid.cautions, caution))
    for span, cycle in _CYCLES.items():
        columns = [j for j, part in enumerate(parts) if part in cycle][: len(cycle)]
        steps = np.diff([cycle.index(parts[j]) for j in columns]) % len(cycle)
        fewest = 3 if cycle is MONTHS else 4  # Q1 to Q3 may be three questions
        if len(columns) >= fewest and set(steps) in ({1}, {len(cycle) - 1}):
            return _stacked(grid, year, columns if steps[0] == 1 else columns[::-1], parts, span)
    return grid


def _stacked(
    grid: CellGrid, year: int, columns: list[int], parts: list[str], span: str
) -> CellGrid:
    """From July to June, a plain year may be July's or June's, so both readings are made."""
    cycle, seasons = _CYCLES[span], [parts[j] for j in columns]
    later = np.array([cycle.index(season) < cycle.index(seasons[0]) for season in seasons])
    years = each(_first_year, grid.cells[:, year])
    order = np.argsort(years, kind="stable")
    table, years = grid.cells[order], years[order, None]
    labels = [j for j in range(min(columns)) if j != year and year < min(columns)]
    kept = [table[:, columns].ravel(), *(np.repeat(table[:, j], len(columns)) for j in labels)]
    lines = grid.lines[order][:, columns].reshape(-1, 1)
    name = f"{seasons[0]} to {seasons[-1]}".replace("Jan to Dec", "January to December")
    names = [span, name, *(grid.names[j] for j in labels)]

    def reading(shift: int, *label: str) -> np.ndarray:
        written = np.where(years > 0, (years + later - shift).astype(TEXT), table[:, [year]])
        dates = (written + " " + np.array(seasons, TEXT)).ravel()
        return np.column_stack([dates, *kept, *(np.full(len(dates), x, TEXT) for x in label)])

    cells, question = reading(0), ""
    if later.any() and share(year_of, table[:, year]) >= 0.2:
        cells = np.vstack([reading(0, "year of the start"), reading(1, "year of the end")])
        lines, names = np.vstack([lines, lines]), [*names, "reading"]
        question = f"Each row runs from {name}, and its year may be that of its start or its end."
    return replace(_in_place_of(grid, names, cells, lines), question=question)


def _first_year(cell: str) -> int:
    """2020 for "2020", and for "2020-21"."""
    return year_of(cell[:4] if spans_two_years(f"{cell[:4]}-{cell[5:]}") else cell)


def _without_second_rows(grid: CellGrid, year: int) -> CellGrid:
    """Under each year's months and their mean, a row without a mean may give their coverage."""
    upper, lower = grid.cells[::2], grid.cells[1::2]
    paired = upper.shape == lower.shape == (len(upper), year + 14) and grid.is_unnamed(year + 13)
    if not (paired and (upper[:, year] == lower[:, year]).all() and (lower[:, -1] == "").all()):
        return grid
    cautions = (*grid.cautions, "Each year has a second, shorter row, which was left out.")
    skipped = tuple(sorted([*grid.skipped, *grid.lines[1::2, 0].tolist()]))
    return replace(grid, cells=upper, lines=grid.lines[::2], skipped=skipped, cautions=cautions)


def _twelve_months(grid: CellGrid, year: int) -> bool:
    """Columns such as 1 to 12 or I to XII, or twelve without names and their mean or sum."""
    rest = range(year + 1, len(grid.names))
    bare = _bare(grid.names[year + 1 : year + 14])
    if bare[:12] in _TWELVES and bare[12:] != ["13"]:
        return True
    one_each = len(set(grid.cells[:, year])) == len(grid.cells)
    if len(rest) not in (12, 13) or not one_each or not all(map(grid.is_unnamed, rest)):
        return False
    cells = grid.cells[:200, year + 1 :]
    values = parse_numbers(cells.ravel()).reshape(cells.shape)
    with np.errstate(all="ignore"):
        mean, room = values[:, :12].mean(axis=1), values[:, :12].std(axis=1) / 10
        closes = any((np.abs(values[:, -1] / n - mean) <= room).mean() > 0.5 for n in (1, 12))
    return len(rest) == 12 or closes


def _bare(names: list[str]) -> list[str]:
    return [re.sub(r" COLUMN \d+$|^0|[^\dA-Z]", "", name.upper()) for name in names]


def _days_stacked(grid: CellGrid, year: int, parts: list[str]) -> CellGrid | None:
    """A year, a month and 31 days, or a year, a day and 12 months, less days that do not exist."""
    years, second = grid.cells[:, year], grid.cells[:, year + 1 : year + 2].ravel()
    after = range(year + 2, len(grid.names))
    names = [name.removeprefix("DAY").removeprefix("D") for name in _bare(grid.names[year + 2 :])]
    bare_months = len(after) == 12 and all(map(grid.is_unnamed, after))
    if [name.lstrip("0") for name in names[:31]] == _NUMBERED:
        name, width = "days 1 to 31", 31
        months, days = second[:, None], np.arange(1, 32)
    elif (bare_months or parts[year + 2 : year + 14] == MONTHS) and _are_days(second):
        name, width = "January to December", 12
        months, days = np.array(MONTHS, TEXT), np.arange(len(second))[:, None] % 31 + 1
    else:
        return None
    shape = (len(years), width)
    periods = parse_dates(np.broadcast_to(years[:, None] + "-" + months, shape).ravel()).index
    if not isinstance(periods, pd.PeriodIndex):
        return None
    days = np.broadcast_to(days, shape).ravel()
    dates = (periods.asfreq("D", "start").asi8 + days - 1).astype("datetime64[D]")
    real = np.flatnonzero(days <= periods.days_in_month)
    if width == 12:  # month by month, within each year's rows
        real = real[np.lexsort((real % 12, real // (12 * 31)))]
    values = grid.cells[:, year + 2 : year + 2 + width].ravel()[real]
    labels = [grid.cells[:, j][real // width] for j in range(year)]
    cells = np.column_stack([dates[real].astype(str).astype(TEXT), values, *labels])
    lines = grid.lines[real // width, :1]
    return _in_place_of(grid, ["day", name, *grid.names[:year]], cells, lines)


def _are_days(cells: np.ndarray) -> bool:
    numbers = parse_numbers(cells)
    return len(cells) >= 31 and bool((numbers == np.arange(len(cells)) % 31 + 1).all())


def _in_place_of(grid: CellGrid, names: list[str], cells: np.ndarray, lines: Ints) -> CellGrid:
    stacked = replace(grid, names=distinct(names, []), headings=[], cells=cells, reshaped=True)
    return replace(stacked, lines=np.broadcast_to(lines, cells.shape), by_year=grid)
