"""Tables that were laid out for the eye, put as a program would have written them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from sandbox.core.arrays import Ints
from sandbox.data.cells import WHOLE_YEAR, each, kind, part_of_year, share, spread, year_of
from sandbox.data.date_formats import MONTHS
from sandbox.data.sheets import TEXT, Sheet


def in_one_order(sheet: Sheet) -> Sheet:
    """Below a header that comes again with its columns swapped, they are swapped back."""
    cells = sheet.cells
    headers = {
        frozenset(row): row
        for row in reversed(cells[:60].tolist())
        if (named := [cell for cell in row if cell]) and 1 < len(named) == len(set(named))
        if all(kind(cell) == "text" for cell in named)
    }
    if not headers:
        return sheet
    firsts = pd.Index(cells[:, 0].tolist(), dtype=object).isin(frozenset().union(*headers))
    again = [i for i in np.flatnonzero(firsts) if frozenset(cells[i]) in headers]
    for start, stop in zip(again, [*again[1:], None], strict=False):
        row = cells[start].tolist()
        if row != (header := headers[frozenset(row)]) and sorted(row) == sorted(header):
            blanks = iter(j for j, cell in enumerate(row) if not cell)
            order = [row.index(name) if name else next(blanks) for name in header]
            cells = cells.copy() if cells is sheet.cells else cells
            cells[start:stop] = cells[start:stop, order]
    return replace(sheet, cells=cells)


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
                cells[wanting, j - 1] = carried_years(years, parts)[wanting].astype(str)
                return replace(sheet, cells=cells)
        if named and any(map(_year_in, spread(cells[:, j], 2000))):
            parts, years = each(_part_in, cells[:, j]), each(_year_in, cells[:, j])
            wanting = (years == 0) & each(_is_season, cells[:, j])
            cells = cells.copy()
            dates = carried_years(years, parts).astype(TEXT) + " " + parts
            dated = (wanting | (years > 0)) & (parts != "")
            cells[dated, j] = dates[dated]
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
    return (
        MONTHS[int(cell) - 1] if cell.isdecimal() and len(cell) < 3 and 0 < int(cell) < 13 else ""
    )


def _year_in(cell: str) -> int:
    """The year of "2020 Jan", "Jan 2020" or "2020"."""
    return (year_of(cell[:4]) or year_of(cell[-4:])) if year_of(cell) or _part_in(cell) else 0


def _part_in(cell: str) -> str:
    rest = cell[4:] if year_of(cell[:4]) else cell[:-4] if year_of(cell[-4:]) else cell
    return part_of_year(rest.strip(" -:/"))
