"""Tables that were laid out for the eye, put as a program would have written them."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from sandbox.core.arrays import Ints
from sandbox.data.cells import (
    PACKED_DATE,
    TIME_WORD,
    WHOLE_YEAR,
    each,
    kind,
    part_of_year,
    share,
    spread,
    up_to,
    year_of,
)
from sandbox.data.date_formats import MONTHS
from sandbox.data.numbers import is_number
from sandbox.data.sheets import TEXT, Sheet

_MARKED = re.compile(r"\d{1,3}([.,'’\s]\d{3}){1,2}")


def with_plain_years(sheet: Sheet) -> Sheet:
    """A spreadsheet may write the year 1991 as 1.991, and its first month as 199.101."""
    for across, most in [(False, 4), (True, 10)]:
        runs = sheet.cells if across else sheet.cells.T
        for j, run in enumerate(runs[:most] if len(runs) > 1 else []):
            if share(_unmarked, run) >= 0.5 and _are_dates(run, across or j == 0):
                runs, dates = runs.copy(), each(_unmarked, run)
                runs[j] = np.where(dates == "", run, dates)
                return replace(sheet, cells=runs if across else runs.T)
    return sheet


def _are_dates(cells: np.ndarray, leading: bool) -> bool:
    """Whether marked numbers are named as time, or lead the table and come one after another."""
    dates = each(_unmarked, cells)
    marked = dates != ""
    named = any(map(TIME_WORD.fullmatch, cells[: np.argmax(marked)]))
    steps = np.abs(np.diff(pd.unique(dates[marked].astype(np.int64))))
    counts = leading and len(steps) > 1 and (steps == 1).mean() > 0.7
    return bool(named or counts) and not any(map(is_number, spread(cells[~marked])))


def _unmarked(cell: str) -> str:
    digits = re.sub(r"\D", "", cell) if _MARKED.fullmatch(cell) else ""
    year = len(digits) == 4 and "1700" <= digits <= "2100"
    return digits if year or PACKED_DATE.fullmatch(digits) else ""


def in_one_order(sheet: Sheet, strictly: bool) -> Sheet:
    """Below a header that comes again with its columns swapped, they are swapped back.

    Unless it must `strictly` have the same names, a few may have come or gone.
    """
    cells = sheet.cells
    if not (headers := list(filter(_may_be_header, cells[:60].tolist()))):
        return sheet
    worded = np.flatnonzero(~np.strings.isdigit(cells[:, 0].astype("U1")))
    firsts = pd.Index(cells[:, 0][worded].tolist(), dtype=object).isin(set().union(*headers))
    again = {
        i: header
        for i in worded[firsts].tolist()
        if kind(cells[i, 1]) != "number"
        for header in reversed(headers)
        if _is_repeat(cells[i].tolist(), header, strictly)
    }
    for start, stop in pairwise([*again, len(cells)]):
        row, header = cells[start].tolist(), again[start]
        if row != header:
            places = {name: j for j, name in enumerate(row)}
            blanks = (j for j, cell in enumerate(row) if not cell)
            order = np.array([places.get(n, -1) if n else next(blanks, -1) for n in header])
            cells = cells.copy() if cells is sheet.cells else cells
            cells[start:stop] = np.where(order < 0, "", cells[start:stop, order])
            cells[start] = header
    return replace(sheet, cells=cells)


def _may_be_header(row: list[str]) -> bool:
    names = list(filter(None, row))
    worded = all(kind(name) in ("text", "measure") for name in names)
    return 1 < len(names) == len(set(names)) and worded and kind(names[0]) == "text"


def _is_repeat(row: list[str], header: list[str], strictly: bool) -> bool:
    if strictly or row[0] != header[0] or not TIME_WORD.fullmatch(row[0]):
        return sorted(row) == sorted(header)
    names, own = set(row) - {""}, set(header) - {""}
    return 4 * len(names & own) >= 3 * len(names | own)


def with_every_year(sheet: Sheet) -> Sheet:
    """A year that is written once, beside or above its first month, is given to all of them."""
    cells = sheet.cells
    for j in range(min(4, cells.shape[1])):
        named = share(_is_season, cells[:, j]) > 0.4
        if j and (named or share(_numbered_month, cells[:, j]) > 0.4):
            parts = each(part_of_year if named else _numbered_month, cells[:, j])
            years, blank = each(year_of, cells[:, j - 1]), cells[:, j - 1] == ""
            wanting = blank & (parts != "")
            written = years[(parts != "") & ~blank]
            year_by_year = written.all() and np.isin(np.diff(written), (-1, 0, 1)).sum() >= 0.8 * (
                len(written) - 1
            )
            if years.any() and year_by_year and wanting.sum() >= max(1, len(written)):
                cells = cells.copy()
                cells[:, j - 1][wanting] = carried_years(years, parts)[wanting].astype(str)
                return replace(sheet, cells=cells)
        if named and any(map(_year_in, spread(cells[:, j], 2000))):
            parts, years = each(_part_in, cells[:, j]), each(_year_in, cells[:, j])
            wanting = (years == 0) & each(_is_season, cells[:, j])
            cells = cells.copy()
            dates = carried_years(years, parts).astype(TEXT) + " " + parts
            dated = (wanting | (years > 0)) & (parts != "")
            cells[:, j][dated] = dates[dated]
            return replace(sheet, cells=cells)
    return sheet


def carried_years(years: Ints, parts: np.ndarray) -> Ints:
    """Each row's year, counted on from the last one written by how often the months start again."""
    spans = np.array(["M" if part in MONTHS else part[:1] for part in parts])
    rows = np.flatnonzero(spans == max("MQH", key=spans.tolist().count))
    places = [MONTHS.index(part) if part in MONTHS else int(part[1]) for part in parts[rows]]
    signs = np.sign(np.diff(places))
    direction = 1 if signs.sum() >= 0 else -1
    turns = np.zeros(len(years), np.int64)
    turns[rows[1:]] = direction * (signs == -direction)
    turns = np.cumsum(turns)
    written = np.flatnonzero(years)
    nearest = written[np.maximum(np.searchsorted(written, np.arange(len(years)), "right") - 1, 0)]
    # A year on a row of its own is that of the month after it.
    first = np.r_[rows, len(years) - 1][np.searchsorted(rows, nearest)].astype(np.int64)
    before_its_months = (nearest <= np.arange(len(years))) & (np.arange(len(years)) < first)
    return years[nearest] + np.where(before_its_months, 0, turns - turns[first])


def _is_season(cell: str) -> bool:
    return part_of_year(cell) not in ("", WHOLE_YEAR)


def _numbered_month(cell: str) -> str:
    return MONTHS[int(cell) - 1] if up_to(12)(cell) else ""


def _year_in(cell: str) -> int:
    """The year of "2020 Jan", "Jan 2020" or "2020"."""
    return (year_of(cell[:4]) or year_of(cell[-4:])) if year_of(cell) or _part_in(cell) else 0


def _part_in(cell: str) -> str:
    rest = cell[4:] if year_of(cell[:4]) else cell[:-4] if year_of(cell[-4:]) else cell
    return part_of_year(rest.strip(" -:/"))
