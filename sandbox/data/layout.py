"""Where the table lies in a sheet: below titles, above footers, and perhaps on its side."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from sandbox.core.arrays import Ints
from sandbox.core.errors import InputError
from sandbox.core.text import count, listing
from sandbox.data.date_formats import looks_like_date, month_number
from sandbox.data.delimited import open_quotation
from sandbox.data.numbers import is_missing, is_number, parse_numbers
from sandbox.data.sheets import TEXT, Rows, Sheet

TIME_WORD = re.compile(
    r"(?<![a-z])(date|datetime|time|timestamp|day|week|month|quarter|year|yr|period|t|ds|dt"
    r"|yyyy\w*|datum|zeit|jahr|monat|fecha|año|mes|periodo|année|mois|anno|ano)(?![a-z])",
    re.IGNORECASE,
)
_SUMMARY = re.compile(r"(grand )?(totals?|sum|average|mean|summe)\b", re.IGNORECASE)
_QUARTER = re.compile(r"(q|qtr|quarter) ?[1-4]", re.IGNORECASE)
_YEAR = re.compile(r"(1\d|2[0-2])\d\d( \[YR\d+\])?")


@dataclass(frozen=True, eq=False)
class CellGrid:
    """A table with time running down it. `lines` holds each cell's line in the file.

    `headings` are all the rows above the data: any of their cells may be used to name a column.
    """

    names: list[str]
    headings: list[list[str]]
    cells: np.ndarray
    lines: Ints
    separator: str | None
    skipped: tuple[int, ...]
    cautions: tuple[str, ...] = ()
    reshaped: bool = False


def spread(cells: np.ndarray, most: int = 200) -> np.ndarray:
    """At most `most` rows, evenly spaced from the first to the last."""
    return cells[np.linspace(0, len(cells) - 1, min(most, len(cells))).astype(int)]


def kind(cell: str) -> str:
    if is_missing(cell):
        return "missing"
    return "number" if is_number(cell) else "date" if looks_like_date(cell) else "text"


def find_grid(sheet: Sheet, rows: Rows, key: int | None = None, reshape: bool = True) -> CellGrid:
    """The first table in those rows. `key` is the column of dates, if the user has said so."""
    if len(sheet.cells) == 1 and sheet.cells.shape[1] > 2 and reshape:  # one line of values
        ones = np.ones(sheet.cells.shape[1], np.int64)
        sheet = Sheet(sheet.cells.T, ones, ones, sheet.separator)
    span = rows.of(sheet)
    below, sheet = sheet.lines[span.stop :].tolist(), sheet.part(slice(span.stop))
    grid = _table(sheet, span.start, rows, key, reshape)
    for line in sheet.broken:
        if grid.lines.min() <= line <= grid.lines.max():
            raise open_quotation(line)
    return replace(grid, skipped=(*grid.skipped, *below))


def _table(sheet: Sheet, first: int, given: Rows, key: int | None, reshape: bool) -> CellGrid:
    sample = spread(sheet.cells[first:], max(5, min(200, 20_000 // sheet.cells.shape[1])))
    kinds = np.array([list(map(kind, row)) for row in sample if not _is_comment(row)] or [[""]])
    kinds = kinds[(kinds == "number").any(axis=1)]
    if not len(kinds):
        last = listing([repr(cell[:40]) for cell in sheet.cells[-1] if cell][:5])
        raise InputError(
            f"The file has no column of numbers. Its last line, {sheet.lines[-1]:,}, has {last}."
        )
    dated = (kinds == "date").mean(axis=0) > 0.5
    if reshape and not dated.any() and (sideways := _on_its_side(sheet, first)):
        return sideways
    numeric = (kinds == "number").mean(axis=0)
    if key is None or not (dated[key] or numeric[key] > 0.5):
        key = int(np.argmax(dated if dated.any() else numeric >= 0.8 * numeric.max()))
    numbers = int(np.median((kinds == "number").sum(axis=1)))
    rows = _Rows(sheet, key, "date" if dated[key] else "number", numbers, first, given)
    grid = rows.grid(numeric > 0.2)
    return _seasons_stacked(grid) if reshape else grid


def _is_comment(row: np.ndarray) -> bool:
    return row[0].startswith("#") and not re.fullmatch(r"#N/A|#[A-Z/0]+[!?]|#{4,9}", row[0])


@dataclass
class _Rows:
    """Rows of data have a date, or else a number, in column `key`, and about `numbers` numbers."""

    sheet: Sheet
    key: int
    key_kind: str
    numbers: int
    first: int
    given: Rows

    def grid(self, numeric: np.ndarray) -> CellGrid:
        sheet = self.sheet
        start = self._start()
        body, cautions = self._body(start, numeric)
        above = self._above(start)
        header = self._header(above, numeric)
        headings = [[cell.lstrip("# ") for cell in sheet.cells[i]] for i in above]
        if header is not None and self._has_row_names(header, body):
            headings = [["", *row[:-1]] for row in headings]
        else:
            self._check_fields(None if self.given.first else header, body)
        names = headings[above.index(header)] if header is not None else [""] * len(numeric)
        used = np.zeros(len(sheet.lines), bool)
        used[body] = True
        used[[] if header is None else header] = True
        whole = body[-1] - start + 1 == len(body)
        cells = sheet.cells[start : body[-1] + 1] if whole else sheet.cells[body]
        lines = np.broadcast_to(sheet.lines[body, None], cells.shape)
        skipped = tuple(sheet.lines[~used].tolist())
        cautions += self._undated_neighbours(body, header)
        names = _distinct(names, headings)
        return CellGrid(names, headings, cells, lines, sheet.separator, skipped, cautions)

    def _keyed(self, i: int) -> bool:
        row = self.sheet.cells[i]
        return kind(row[self.key]) == self.key_kind and not _is_comment(row)

    def _count(self, i: int) -> int:
        row = self.sheet.cells[i]
        return 0 if _is_comment(row) else sum(map(is_number, row))

    def _start(self) -> int:
        last = len(self.sheet.lines) - 1
        keyed = filter(self._keyed, range(self.first, last + 1))
        start = next(
            (i for i in keyed if self._count(i) >= self.numbers or self._keyed(min(i + 1, last))),
            last,
        )
        while start > self.first and self._is_damaged_data(start - 1):
            start -= 1
        return start

    def _is_damaged_data(self, i: int) -> bool:
        """A row whose key is missing or mistyped, but which is no title or header."""
        row = self.sheet.cells[i]
        if self.key_kind == "date":
            return row[self.key][:1].isdigit() and self._count(i) >= self.numbers
        figures = [cell for cell in row if is_number(cell)]
        pandas_header = figures == list(map(str, range(len(figures)))) and not row[0]
        wordless = all(kind(cell) in ("missing", "number") for cell in row)
        return wordless and not pandas_header and (bool(figures) or len(row) == 1)

    def _body(self, start: int, numeric: np.ndarray) -> tuple[Ints, tuple[str, ...]]:
        cells, lines = self.sheet.cells, self.sheet.lines
        keep = np.arange(len(cells)) >= start
        cautions: tuple[str, ...] = ()
        for i in self._doubtful(start, numeric).tolist():
            alone = cells.shape[1] == 1 and not _is_comment(cells[i])
            if alone or self._keyed(i) or self._count(i) or all(map(is_missing, cells[i])):
                continue
            keep[i] = False
            apart = lines[i] > lines[i - 1] + 1 or not keep[i - 1]
            unnamed = np.flatnonzero(numeric & (cells[i] == "")).tolist()
            heads = len(unnamed) < min(2, numeric.sum()) and not _is_comment(cells[i])
            if (
                not self.given.last
                and apart
                and heads
                and i + 1 < len(cells)
                and self._count(i + 1)
            ):
                keep[i:] = False
                cautions = (f"A second table, from line {lines[i]:,}, was left out.",)
                break
        body = np.flatnonzero(keep)
        while len(body) > 1 and self._is_footer(body[-1]):
            body = body[:-1]
        return body, cautions

    def _doubtful(self, start: int, numeric: np.ndarray) -> Ints:
        """The rows that need a closer look, so that a million plain ones get none."""
        cells = self.sheet.cells
        initials = np.strings.lstrip(cells[start:, self.key], "+-.").astype("U1")
        rows = start + np.flatnonzero(~np.strings.isdigit(initials))
        digits = np.strings.lstrip(cells[rows, np.argmax(numeric)], "+-")
        for mark in ".,":
            digits = np.strings.replace(digits, mark, "", 1)
        return rows[~np.strings.isdigit(digits) | np.strings.startswith(cells[rows, 0], "#")]

    def _undated_neighbours(self, body: Ints, header: int | None) -> tuple[str, ...]:
        """A full row of numbers that touches the table may be data with a mistyped date."""
        cells, lines = self.sheet.cells, self.sheet.lines
        return tuple(
            f"Line {lines[i]:,} has numbers but no date, and was left out."
            for i, edge in [(body[0] - 1, body[0]), (body[-1] + 1, body[-1])]
            if self.first <= i < len(lines) and i != header and abs(lines[i] - lines[edge]) == 1
            if self._count(i) >= self.numbers and not any(map(_SUMMARY.match, cells[i]))
        )

    def _is_footer(self, i: int) -> bool:
        row = self.sheet.cells[i]
        if self.key_kind == "number" and (self._keyed(i) or is_missing(row[self.key])):
            return any(map(_SUMMARY.match, row))
        return not self._keyed(i) and not (self._count(i) and row[self.key][:1].isdigit())

    def _above(self, start: int) -> list[int]:
        """The lines that may be the header. Of comments, only the last may."""
        while self.first and start and self._keyed(start - 1) and self._count(start - 1):
            start -= 1  # the user's first row lies within the table
        near = range(max(0, start - 40), start)
        return [i for i in near if i == start - 1 or not _is_comment(self.sheet.cells[i])]

    def _header(self, above: list[int], numeric: np.ndarray) -> int | None:
        """The line that names most columns; then the first to name the time; then the last."""

        valued = numeric & ((np.arange(len(numeric)) != self.key) | (numeric.sum() == 1))

        def merit(i: int) -> tuple[int, ...]:
            row = self.sheet.cells[i]
            names = set(row[valued]) - {""}
            timed = len(row[self.key].split()) < 2 and bool(TIME_WORD.search(row[self.key] or "t"))
            return len(names), timed, -i if timed else i

        best = max(above, key=merit, default=None)
        if best is None or not merit(best)[0]:
            return None
        title = self.sheet.fields[best] == 1 and self.sheet.fields[above[-1] + 1] > 2
        return None if title or self.sheet.cells[best, 0].startswith("```") else best

    def _has_row_names(self, header: int, body: Ints) -> bool:
        """R and pandas count the rows, or their years, in a column that the header leaves out."""
        sheet = self.sheet
        short = (sheet.fields[body] == sheet.fields[header] + 1).all()
        counts = (np.diff(parse_numbers(sheet.cells[body[:3], 0])) == 1).all()
        # Otherwise "t,y" above "1,12,5" would pass, though that is a decimal comma.
        unnamed = sheet.separator != "," and not TIME_WORD.fullmatch(sheet.cells[header, 0])
        return bool(short and counts and (unnamed or kind(sheet.cells[body[0], 1]) == "date"))

    def _check_fields(self, header: int | None, body: Ints) -> None:
        """A separator inside a number shifts the cells after it, which would go unnoticed."""
        sheet = self.sheet
        usual = int(np.median(sheet.fields[body]))
        expected = usual if header is None else sheet.fields[header]
        wrong = (sheet.cells[:, expected:] != "").any(axis=1)[body]
        if sheet.separator == " ":
            wrong |= sheet.fields[body] != expected
        if wrong.any():
            i = body[np.argmax(wrong)]
            other = "most lines have" if header is None else f"line {sheet.lines[header]:,} names"
            raise InputError(
                f"Line {sheet.lines[i]:,} has {count(int(sheet.fields[i]), 'field')}, but {other} "
                f"{expected}. Put quotation marks round any cell that contains "
                f"{sheet.separator!r}, or separate the columns with tabs."
            )


def _distinct(names: list[str], headings: list[list[str]]) -> list[str]:
    """Repeated names are told apart by the other headings, or failing that by position."""
    names = [" ".join(name.split()) for name in names]
    seen = Counter(names)
    names = [
        " ".join(filter(None, (row[j] for row in headings[-3:])))
        if name and seen[name] > 1
        else name
        for j, name in enumerate(names)
    ]
    seen = Counter(names)
    return [
        name if name and seen[name] == 1 else f"{name} column {j}".strip()
        for j, name in enumerate(names)
    ]


def _on_its_side(sheet: Sheet, first: int) -> CellGrid | None:
    """A table with a date at the top of each column and a series in each row."""
    for i in range(min(30, len(sheet.cells) - 1)):
        row = sheet.cells[i]
        dated = np.array([bool(_YEAR.fullmatch(cell)) or kind(cell) == "date" for cell in row])
        dated &= np.strings.str_len(row) > 2  # Q1 has no year
        if dated.sum() >= 4 and _heads_columns(row, dated):
            left_out = (np.arange(len(sheet.lines)) < first) & (sheet.lines > sheet.lines[i])
            grid = _turned(sheet.part(~left_out), i, dated)
            return replace(grid, skipped=(*grid.skipped, *sheet.lines[left_out].tolist()))
    return None


def _turned(sheet: Sheet, i: int, dated: np.ndarray) -> CellGrid:
    table = sheet.cells[i:]
    headings = table[:, np.flatnonzero(~dated)[:8]].T.tolist()
    labels = max(headings, key=_as_labels, default=[""] * len(table))
    cells = table[:, dated].T.copy()
    cells[:, 0] = [cell.partition(" [")[0] for cell in cells[:, 0]]
    lines = np.broadcast_to(sheet.lines[i:], cells.shape)
    names = _distinct(["date", *labels[1:]], headings)
    skipped = tuple(sheet.lines[:i].tolist())
    return CellGrid(names, headings, cells, lines, sheet.separator, skipped, reshaped=True)


def _as_labels(names: list[str]) -> tuple[int, int]:
    """How well a column tells the rows apart: "United States" does better than "USA"."""
    return len(set(names)), sum(map(len, names))


def _heads_columns(row: np.ndarray, dated: np.ndarray) -> bool:
    """Dates, or years in order with no other number beside them: not prices near 2000."""
    years = [int(cell[:4]) for cell in row[dated] if _YEAR.fullmatch(cell)]
    steps = np.diff(years)
    in_order = len(years) < 2 or (
        abs(np.median(steps)) in (1, 5, 10) and abs(np.sign(steps).mean()) == 1
    )
    return in_order and not any(map(is_number, row[~dated]))


def _seasons_stacked(grid: CellGrid) -> CellGrid:
    """A row for each year and a column for each month or quarter, as one series."""
    months = [str(month_number(name) or "") for name in grid.names]
    quarters = [f"Q{name[-1]}" if _QUARTER.fullmatch(name) else "" for name in grid.names]
    for seasons, cycle, names in [
        (months, 12, ["month", "January to December"]),
        (quarters, 4, ["quarter", "Q1 to Q4"]),
    ]:
        found = list(filter(None, seasons))
        years = [j for j, cell in enumerate(grid.cells[0]) if _YEAR.fullmatch(cell)]
        years = [j for j in years if not seasons[j]]
        if years and [int(season.lstrip("Q")) for season in found] == list(range(1, cycle + 1)):
            columns = np.flatnonzero(seasons)
            dates = grid.cells[:, years[:1]] + "-" + np.array(found, TEXT)
            cells = np.column_stack([dates.ravel(), grid.cells[:, columns].ravel()])
            lines = np.broadcast_to(grid.lines[:, columns].reshape(-1, 1), cells.shape)
            return replace(grid, names=names, headings=[], cells=cells, lines=lines, reshaped=True)
    return grid
