"""A series from a file, with an account of what was read and what was assumed."""

import numbers
import os
import warnings
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import Choice, Optional
from sandbox.core.text import count, listing
from sandbox.data.date_formats import DATE_ORDER, Timing
from sandbox.data.layout import TIME_WORD, find_grid, kind, spread
from sandbox.data.numbers import decimal_mark, is_missing, is_number, missing_code, parse_numbers
from sandbox.data.sheets import MAX_BYTES, load_sheet
from sandbox.data.timing import find_timing

Source = str | os.PathLike[str] | bytes | IO[str] | IO[bytes]
Column = str | int | None  # a name, a position from 0, or left to be found
DECIMAL = Optional(Choice("decimal mark", ".", {".": "point: 1,234.5", ",": "comma: 1.234,5"}))
_LIKELIEST = ["adj close", "close", "close/last", "price", "value", "obs_value", "average", "y"]


@dataclass(frozen=True, eq=False)
class LoadedSeries:
    """A series and how it was come by.

    Attributes
    ----------
    series : pandas.Series
        Oldest first, with NaN where missing.
    source : str
        The file's name, or an example's credit.
    skipped : tuple of int
        The lines that were left out, counting from 1.
    notes, cautions : tuple of str
        What was done on the way, and choices that the series' owner should check.
    """

    series: pd.Series
    source: str = ""
    skipped: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    cautions: tuple[str, ...] = ()


class Options(TypedDict, total=False):
    """What a file may leave open, beside the column and the sheet."""

    group: str | None
    date_column: Column
    date_order: str | None
    decimal: str | None


def read_series(
    source: Source, column: Column = None, *, sheet: str | None = None, **options: Unpack[Options]
) -> pd.Series:
    r"""One column of a CSV, TSV, text or xlsx file, as it was downloaded.

    Titles, footers, separators, dates and decimal marks are found from the cells. Any choice that
    you should check is given as a warning.

    Parameters
    ----------
    source : path, file, bytes or str
        A path, an open file, a file's bytes, or text that contains a line break.
    column : str or int, optional
        A name, or a position from 0. By default Adj Close, Close, Price, Value or the like, or
        else the first column of numbers.
    sheet : str, optional
        A workbook's sheet. By default the largest.
    **options
        group : one of several series stacked in the same columns; by default the first.
        date_column : a name, a position, or "none" to take the rows as they come.
        date_order : "dmy", "mdy" or "ymd", for dates that the file does not settle.
        decimal : "." or ",", for numbers that the file does not settle.

    Returns
    -------
    pandas.Series
        Oldest first, with NaN where missing. Without dates, it is indexed from 1.

    Raises
    ------
    InputError
        If the file cannot be read, is too large, or is ambiguous. The message names the line, or
        the option that would settle it.

    Examples
    --------
    >>> prices = sb.read_series("Datum;Kurs\n16.01.2024;1.243,50\n15.01.2024;1.234,00\n")
    >>> prices.tolist(), str(prices.index[0].date())
    ([1234.0, 1243.5], '2024-01-15')
    """
    loaded = read(source, column, sheet=sheet, **options)
    for caution in loaded.cautions:
        warnings.warn(caution, stacklevel=2)
    return loaded.series


def read(
    source: Source, column: Column = None, *, sheet: str | None = None, **options: Unpack[Options]
) -> LoadedSeries:
    r"""The series that `read_series` gives, with an account of what was assumed.

    Parameters
    ----------
    source, column, sheet, **options
        As for `read_series`.

    Returns
    -------
    LoadedSeries
        The `series`, the lines `skipped`, and `notes` and `cautions` in words.

    Raises
    ------
    InputError
        As `read_series` does.

    Examples
    --------
    >>> loaded = sb.data.read("Harvest\nyear,wheat,rye\n2021,5.5,2\n2022,6.5,3\n2023,6,4\n")
    >>> loaded.series.tolist(), loaded.skipped
    ([5.5, 6.5, 6.0], (1,))
    >>> loaded.cautions
    ("The column 'wheat' was chosen; the file also has 'rye'.",)
    """
    name, content = _content(source)
    file = DataFile(content.encode() if isinstance(content, str) else content, name, sheet)
    return file.read(column, **options)


def _content(source: Source) -> tuple[str, str | bytes]:
    if isinstance(source, bytes) or (isinstance(source, str) and "\n" in source):
        return "", source
    if hasattr(source, "read"):
        return "", source.read(MAX_BYTES + 1)
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"source must be a path, a file, bytes or text, not {type(source).__name__}."
        )
    path = Path(source).expanduser()
    try:
        with path.open("rb") as file:
            return path.name, file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {str(source)[:200]!r}: {error.strerror}.") from None


class DataFile:
    """A table that has been found in a file, from which one series after another can be read."""

    def __init__(self, content: bytes, name: str = "", sheet: str | None = None) -> None:
        found = load_sheet(content, sheet)
        self.name = name
        self.sheets = found.names
        self.grid = find_grid(found)
        self._sheet_chosen = sheet is not None
        self._timings: dict[tuple[Any, ...], Timing | None] = {}

    @cached_property
    def kinds(self) -> list[str]:
        """What each column mostly holds: "number", "date", "text" or "missing"."""
        most = max(10, min(200, 30_000 // len(self.grid.names)))
        kinds = []
        for cells in self.grid.cells.T:
            seen = Counter(map(kind, spread(cells, most)))
            if set(seen) == {"missing"}:
                seen = Counter(map(kind, spread(cells[cells != ""], most)))
            del seen["missing"]
            kinds.append(seen.most_common(1)[0][0] if seen else "missing")
        return kinds

    def timing(self, date_column: Column, date_order: str | None) -> Timing | None:
        key = (date_column, DATE_ORDER.check(date_order, "date_order"))
        if key not in self._timings and date_column != "none":
            chosen = None if date_column is None else self._position(date_column, "date_column")
            self._timings[key] = find_timing(self.grid, self.kinds, chosen, date_order)
        return self._timings.get(key)

    def columns(self, timing: Timing | None) -> list[str]:
        """The columns that could be the series, in the file's order."""
        times = timing.columns if timing else []
        found = [j for j, held in enumerate(self.kinds) if held == "number" and j not in times]
        first = parse_numbers(self.grid.cells[:1000, 0])
        numbers_rows = first[0] in (0, 1) and (np.diff(first) == 1).all()
        return [self.grid.names[j] for j in found if j or not numbers_rows or len(found) == 1]

    def groups(self, timing: Timing | None) -> dict[str, np.ndarray]:
        """The rows of each series, where a column of labels tells repeated dates apart."""
        if timing and timing.index.duplicated().mean() > 0.2:
            for j in [j for j, found in enumerate(self.kinds) if found == "text"][:8]:
                labels = pd.Series(self.grid.cells[:, j].tolist())
                if (
                    labels.nunique() <= len(labels) / 3
                    and pd.MultiIndex.from_arrays([labels, timing.index]).duplicated().mean() < 0.01
                ):
                    return labels.groupby(labels, sort=False).indices
        return {}

    def read(
        self,
        column: Column = None,
        group: str | None = None,
        date_column: Column = None,
        date_order: str | None = None,
        decimal: str | None = None,
    ) -> LoadedSeries:
        grid, timing = self.grid, self.timing(date_column, date_order)
        cautions = list(grid.cautions)
        if len(self.sheets) > 1 and not self._sheet_chosen:
            cautions.append(_chosen("sheet", list(self.sheets), self.sheets[0]))
        if timing and date_column is None and self.kinds.count("date") > 1:
            dated = [grid.names[j] for j, held in enumerate(self.kinds) if held == "date"]
            cautions.append(_chosen("date column", dated, grid.names[timing.columns[0]]))
        if column is None:
            column = self._likeliest(self.columns(timing), cautions)
        j = self._position(column, "column")
        rows: Any = slice(None)
        name = grid.names[j]
        if groups := self.groups(timing):
            if group is None:
                group = next(iter(groups))
                cautions.append(_chosen("group", list(groups), group))
            if group not in groups:
                raise InputError(f"group must be one of {_some(list(groups))}, not {group!r}.")
            rows, name = groups[group], f"{name}, {group}"
        elif group is not None:
            raise InputError(f"group is {group!r}, but the file has no groups of rows. Omit it.")
        values = self._values(j, rows, DECIMAL.check(decimal, "decimal"), cautions)
        notes = [timing.note] if timing and timing.note else []
        if "%" in "".join(spread(grid.cells[:, j])):
            notes.append("Percentages were read as written: 1.5% is 1.5.")
        if timing:
            series = pd.Series(values, timing.index[rows].rename(grid.names[timing.columns[0]]))
        else:
            series = self._undated(values, grid.lines[:, j])
            if date_column is None and "text" in self.kinds:
                cautions.append("No dates were recognised, so the rows are in the file's order.")
        series, ordering = in_time_order(series.rename(name))
        return LoadedSeries(series, self.name, grid.skipped, (*notes, *ordering), tuple(cautions))

    def _likeliest(self, names: list[str], cautions: list[str]) -> str:
        if not names:
            raise InputError(
                f"None of the columns {_some(self.grid.names)} holds a series of numbers."
            )
        known = {name.lower(): name for name in names}
        plain = [name for name in names if not TIME_WORD.search(name)] or names
        name = next((known[word] for word in _LIKELIEST if word in known), plain[0])
        if len(names) > 1:
            cautions.append(_chosen("column", names, name))
        return name

    def _position(self, column: str | int, argument: str) -> int:
        names = self.grid.names
        if isinstance(column, str):
            if column in names:
                return names.index(column)
            wanted = column.strip().casefold()
            for row in [names, *self.grid.headings]:
                matches = [j for j, name in enumerate(row) if name.casefold() == wanted]
                if len(matches) == 1:
                    return matches[0]
            column = int(column) if column.isdecimal() and len(column) < 9 else column
        if isinstance(column, numbers.Integral) and -len(names) <= int(column) < len(names):
            return int(column) % len(names)
        raise InputError(
            f"{argument} must be one of {_some(names)}, or a position from 0 to {len(names) - 1}, "
            f"not {column!r}."
        )

    def _values(self, j: int, rows: Any, decimal: str | None, cautions: list[str]) -> Floats:
        cells, lines = self.grid.cells[rows, j], self.grid.lines[rows, j]
        values = parse_numbers(cells, decimal or self._decimal_mark(cells, cautions))
        unread = [i for i in np.flatnonzero(np.isnan(values)) if not is_missing(cells[i])]
        where = listing(
            [f"{cells[i][:40]!r} on line {lines[i]:,}" for i in unread[:3]] or ["nothing"]
        )
        read = np.isfinite(values).sum()
        if not read or len(unread) > max(3, read / 20):
            raise InputError(
                f"Column {self.grid.names[j]!r} must hold numbers, all with the same decimal mark, "
                f"but it has {where}. Correct it, or choose another column."
            )
        if unread:
            cautions.append(
                f"{count(len(unread), 'cell')} could not be read as a number and counted as "
                f"missing: {where}{', and others' if len(unread) > 3 else ''}."
            )
        if code := missing_code(values):
            amount = count((values == code).sum(), "row")
            cautions.append(f"{code:g} was taken as a code for missing, in {amount}.")
            values[values == code] = np.nan
        return values

    def _decimal_mark(self, cells: np.ndarray, cautions: list[str]) -> str:
        """The column's own evidence, then its neighbours', then the separator's."""
        marked = (np.strings.find(cells, ",") >= 0) | (np.strings.find(cells, ".") >= 0)
        sample = list(filter(is_number, spread(cells[marked & (cells != ".")], 2000)))
        found = decimal_mark(sample) or decimal_mark(spread(self.grid.cells, 50)[:, :50].ravel())
        separator = self.grid.separator
        if found or not sample or (separator == "," and "." in sample[0]):
            return found or "."
        # 987 beside 1.250 suggests thousands, where three decimals in every row do not.
        all_marked = not any(map(is_number, spread(cells[~marked])))
        if separator != "," and (separator == ";" or "," in sample[0] or not all_marked):
            raise InputError(
                f"In numbers such as {sample[0]!r} the mark could be for decimals or for "
                "thousands. Set the decimal mark to '.' or ','."
            )
        cautions.append(
            f"{sample[0]!r} was read as {parse_numbers(np.array(sample[:1]))[0]:g}. If that is "
            "wrong, set the decimal mark to ','."
        )
        return "."

    def _undated(self, values: Floats, lines: np.ndarray) -> pd.Series:
        """In a lone column a blank line is an empty cell, unless the file is double-spaced."""
        places = lines - lines[0] + 1
        if len(self.grid.names) == 1 and len(values) < places[-1] < 1.5 * len(values):
            return pd.Series(values, places).reindex(pd.RangeIndex(1, places[-1] + 1))
        return pd.Series(values, pd.RangeIndex(1, len(values) + 1))


def in_time_order(series: pd.Series) -> tuple[pd.Series, tuple[str, ...]]:
    """The series oldest first, and a note if that took any doing."""
    if series.index.is_monotonic_increasing:
        return series, ()
    if series.index.is_monotonic_decreasing:
        return series.iloc[::-1], ("The rows were newest first, and have been put in time order.",)
    return series.sort_index(kind="stable"), ("The rows have been sorted into time order.",)


def _some(names: list[str]) -> str:
    more = [f"{len(names) - 8:,} more"] if len(names) > 8 else []
    return listing([*(repr(name[:60]) for name in names[:8]), *more])


def _chosen(what: str, names: list[str], name: str) -> str:
    others = _some([other for other in names if other != name])
    return f"The {what} {name!r} was chosen; the file also has {others}."
