"""Tables in which time runs across, with a row for each series."""

import re

import numpy as np

from sandbox.core.arrays import Bools
from sandbox.data.cells import (
    WHOLE_YEAR,
    CellGrid,
    is_comment,
    kind,
    part_of_year,
    share,
    year_of,
)
from sandbox.data.headers import distinct
from sandbox.data.numbers import is_number, parse_numbers
from sandbox.data.questions import second_table
from sandbox.data.repairs import carried_years
from sandbox.data.sheets import TEXT, Sheet

_YEAR_POINT_MONTH = re.compile(r"(1[89]|20)\d\d\.(0[1-9]|1[0-2])")
_LABELLED_DATE = re.compile(r"([^\W\d].*) ((?:1[89]|20)\d\d(?:[MQK]\d\d?)?)")
_NUMBERED = [str(month) for month in range(1, 13)]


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
    series, cautions = _series_rows(sheet, top, first, dated)
    if not series:
        return None
    rows = [top, *series]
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
) -> tuple[list[int], tuple[str, ...]]:
    """The rows that have cells under the dates, as far as any second row of dates."""
    rows = first + np.flatnonzero((sheet.cells[first:, dated] != "").any(axis=1))
    kept: list[int] = []
    for i, cell in zip(rows.tolist(), sheet.cells[:, np.argmax(dated)][rows], strict=True):
        like_top = sheet.cells[i, 0] == sheet.cells[top, 0] and (
            year_of(cell) or kind(cell) == "date"
        )
        if like_top and _dates_across(sheet, i) is not None:
            return kept, (second_table(sheet.lines[i]),)
        if kind(cell) != "text" or any(map(is_number, sheet.cells[i][dated])):
            kept.append(i)
    return kept, ()


def _dates_across(sheet: Sheet, i: int) -> np.ndarray | None:
    """The date at the head of each column, or "", if row `i` has them or has the years' months."""
    row = _with_dashes(_without_common_label(sheet.cells[i]))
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


def _without_common_label(row: np.ndarray) -> np.ndarray:
    """Offices that use PxWeb name the measure before each date: "Index 2020M01"."""
    found = [_LABELLED_DATE.fullmatch(cell[:400]) for cell in row]
    labels = [match[1] for match in found if match]
    if (
        len(labels) < max(3, len(row) / 2)
        or len(set(labels)) > 1
        or kind(f"{labels[0]} 2020") == "date"
    ):
        return row
    return np.array([m[2] if m else cell for m, cell in zip(found, row, strict=True)], TEXT)


def _with_dashes(row: np.ndarray) -> np.ndarray:
    """1991.01 and 1991.02 are months, if the row has many and no other numbers."""
    months = share(_YEAR_POINT_MONTH.fullmatch, row)
    dated = len(row) > 6 and months > 0.5 and months == share(is_number, row)
    return np.strings.replace(row, ".", "-") if dated else row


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
