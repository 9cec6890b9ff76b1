"""Tables in which time runs across: with a row for each series, or for each year."""

from dataclasses import replace

import numpy as np

from sandbox.core.arrays import Bools
from sandbox.data.cells import (
    WHOLE_YEAR,
    CellGrid,
    each,
    is_comment,
    kind,
    part_of_year,
    share,
    year_of,
)
from sandbox.data.date_formats import MONTHS, month_number, without_footnotes
from sandbox.data.headers import distinct
from sandbox.data.numbers import decimal_mark, is_number, parse_numbers
from sandbox.data.repairs import carried_years
from sandbox.data.sheets import TEXT, Sheet

_NUMBERED = [str(month) for month in range(1, 13)]
_CYCLES = [
    (MONTHS, ["month", "January to December"]),
    (["Q1", "Q2", "Q3", "Q4"], ["quarter", "Q1 to Q4"]),
]


def on_its_side(sheet: Sheet, first: int) -> CellGrid | None:
    """A table with a date at the top of each column, and a series in each row from `first`."""
    above = range(min(first, len(sheet.cells) - 2), max(first - 1000, -1), -1)
    near = [*above, *range(first + 1, min(first + 60, len(sheet.cells) - 1))]
    found = ((i, dates) for i in near if (dates := _dates_across(sheet, i)) is not None)
    top, dates = next(found, (0, np.array([""])))
    dated, first = dates != "", max(first, top + 1)
    below = sheet.cells[first:]
    if not dated.any() or any(_runs_down(below[:, j]) for j in (0, np.argmax(dated), -1)):
        return None
    rows, cautions = _series_rows(sheet, top, first, dated)
    if not len(rows):
        return None
    rows = np.r_[top, rows]
    table = sheet.cells[rows]
    beside = ~dated & ((table[0] != "") | (np.cumsum(dated) == 0))  # not the columns of flags
    headings = table[:, np.flatnonzero(beside)[:12]].T.tolist()
    labels = max(headings, key=_as_labels, default=[""] * len(table))
    cells = table[:, dated].T.copy()
    cells[:, 0] = dates[dated]
    lines = np.broadcast_to(sheet.lines[rows], cells.shape)
    names = distinct(["date", *labels[1:]], [row for row in headings if len(set(row[1:])) > 1])
    skipped = tuple(np.delete(sheet.lines, rows).tolist())
    return CellGrid(names, headings, cells, lines, sheet.separator, skipped, cautions, True)


def _runs_down(cells: np.ndarray) -> bool:
    """Whether a column holds dates, so that the dates across are only of its columns' releases."""
    years = len(cells) > 2 and share(year_of, cells) > 0.8
    in_order = years and (np.abs(np.diff(parse_numbers(cells[-4:]))) == 1).all()
    varied = len(set(cells[:50])) > min(len(cells), 50) / 2
    return bool(in_order) or (varied and share(lambda cell: kind(cell) == "date", cells) > 0.5)


def _series_rows(
    sheet: Sheet, top: int, first: int, dated: Bools
) -> tuple[np.ndarray, tuple[str, ...]]:
    """The rows that have cells under the dates, as far as any second row of dates."""
    rows = first + np.flatnonzero((sheet.cells[first:, dated] != "").any(axis=1))
    leading = sheet.cells[rows, np.argmax(dated)]
    wordy = [kind(cell) == "text" for cell in leading]
    for i, cell in zip(rows.tolist(), leading, strict=True):
        if (year_of(cell) or kind(cell) == "date") and _is_header_like(sheet, i, top):
            caution = f"A second table, from line {sheet.lines[i]:,}, was left out."
            return rows[(rows < i) & ~np.array(wordy)], (caution,)
    notes = [
        w and not any(map(is_number, sheet.cells[i, dated]))
        for i, w in zip(rows, wordy, strict=True)
    ]
    return rows[~np.array(notes, bool)], ()


def _is_header_like(sheet: Sheet, i: int, top: int) -> bool:
    return sheet.cells[i, 0] == sheet.cells[top, 0] and _dates_across(sheet, i) is not None


def _dates_across(sheet: Sheet, i: int) -> np.ndarray | None:
    """The date at the head of each column, or "", if row `i` has them or has the years' months."""
    row = sheet.cells[i]
    if (row != "").sum() < 3 or is_comment(row[0]) or share(_is_value, row) > 0.3:
        return None
    row = np.array([cell.partition(" [")[0] for cell in row], TEXT)
    years = np.array(list(map(year_of, row)))
    dated = (years > 0) | [kind(cell) == "date" for cell in row]
    if not dated.any():
        return _under_years(sheet.cells[i - 1], row) if i else None
    if i + 1 < len(sheet.cells) and _under_years(row, sheet.cells[i + 1]) is not None:
        return None
    others = [cell for cell in row[~dated] if cell]
    if i and dated.all() and (sheet.cells[i - 1] != "").all():  # figures near 2000, under a header
        return None
    below = sheet.cells[i + 1 : i + 14, 0].tolist()
    months_down = below[:12] == _NUMBERED or any(map(part_of_year, below[:1]))
    if dated.sum() < (2 if months_down else 3) or len(others) > 12 + dated.sum():
        return None
    steps = np.diff(years[years > 0])  # prices near 2000 are not in order, or so close together
    in_order = not len(steps) or (abs(np.median(steps)) <= 10 and abs(np.sign(steps).mean()) == 1)
    if not in_order or len(set(row[dated])) < dated.sum() or any(map(is_number, others)):
        return None
    return np.where(years > 0, years.astype(TEXT), np.where(dated, row, ""))


def _is_value(cell: str) -> bool:
    return kind(cell) == "number" and not year_of(cell)


def _under_years(above: np.ndarray, row: np.ndarray) -> np.ndarray | None:
    parts = np.array(list(map(part_of_year, row)), object)
    dated = (parts != "") & (np.arange(len(row)) > 0)
    years = np.array(list(map(year_of, above))) * dated
    if dated.sum() < 3 or not years.any() or ((above != "") & dated & (years == 0)).any():
        return None
    dates = np.full(len(row), "", TEXT)
    found = zip(carried_years(years[dated], parts[dated]), parts[dated], strict=True)
    dates[dated] = [f"{year} {part}".removesuffix(f" {WHOLE_YEAR}") for year, part in found]
    return dates


def _as_labels(names: list[str]) -> tuple[bool, int, int]:
    """How well a column tells the rows apart: "United States" does better than "USA", or than 7."""
    worded = share(lambda name: kind(name) in ("text", "measure"), np.array(names[1:])) > 0.5
    return worded, len(set(names[1:])), sum(map(len, names[1:]))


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
    if _twelve_unnamed(grid, year):
        parts[year + 1 : year + 13] = MONTHS
        caution = "The twelve columns after the year were taken as January to December."
        grid = replace(grid, cautions=(*grid.cautions, caution))
    for cycle, names in _CYCLES:
        columns = [j for j, part in enumerate(parts) if part in cycle][: len(cycle)]
        places = np.array([cycle.index(parts[j]) for j in columns], np.int64)
        steps = np.diff(places)
        fewest = 3 if cycle is MONTHS else 4  # Q1 to Q3 may be three questions
        if len(columns) < fewest or set(steps % len(cycle)) not in ({1}, {len(cycle) - 1}):
            continue
        if (steps == -1).all():
            return _stacked(grid, year, columns[::-1], parts, names)
        # From July to June, only a year such as 2020-21 says which the months belong to.
        if (steps == 1).all() or share(year_of, grid.cells[:, year]) < 0.2:
            return _stacked(grid, year, columns, parts, names, places < places[0])
    return grid


def _stacked(
    grid: CellGrid,
    year: int,
    columns: list[int],
    parts: list[str],
    names: list[str],
    later: Bools | int = 0,
) -> CellGrid:
    """`later` marks the columns that belong to the year after their row's."""
    years = each(_first_year, grid.cells[:, year])
    order = np.argsort(years, kind="stable")
    table, years = grid.cells[order], years[order, None]
    written = np.where(years > 0, (years + later).astype(TEXT), table[:, [year]])
    dates = written + " " + np.array([parts[j] for j in columns], TEXT)
    labels = [j for j in range(min(columns)) if j != year and year < min(columns)]
    kept = [np.repeat(table[:, j], len(columns)) for j in labels]
    cells = np.column_stack([dates.ravel(), table[:, columns].ravel(), *kept])
    lines = np.broadcast_to(grid.lines[order][:, columns].reshape(-1, 1), cells.shape)
    if (parts[columns[0]], parts[columns[-1]]) != ("Jan", "Dec"):
        names = [names[0], f"{parts[columns[0]]} to {parts[columns[-1]]}"]
    names = distinct([*names, *(grid.names[j] for j in labels)], [])
    return replace(
        grid, names=names, headings=[], cells=cells, lines=lines, reshaped=True, by_year=grid
    )


def _first_year(cell: str) -> int:
    """2020 for "2020", and for "2020-21"."""
    year = year_of(cell[:4])
    return year if year and cell[5:] in (str(year + 1), str(year + 1)[2:]) else year_of(cell)


def _twelve_unnamed(grid: CellGrid, year: int) -> bool:
    """Columns 1 to 12, or twelve without names, after which may come their mean or their sum."""
    rest = range(year + 1, len(grid.names))
    if [name.lstrip("0") for name in grid.names[year + 1 : year + 14]] == _NUMBERED:
        return True
    one_each = len(set(grid.cells[:, year])) == len(grid.cells)
    if len(rest) not in (12, 13) or not one_each or not all(map(grid.is_unnamed, rest)):
        return False
    cells = grid.cells[:200, year + 1 :]
    values = parse_numbers(cells.ravel(), decimal_mark(cells.ravel()) or ".").reshape(cells.shape)
    with np.errstate(all="ignore"):
        mean, room = values[:, :12].mean(axis=1), values[:, :12].std(axis=1) / 10
        closes = any((np.abs(values[:, -1] / n - mean) <= room).mean() > 0.5 for n in (1, 12))
    return len(rest) == 12 or closes
