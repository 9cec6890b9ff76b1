"""A table whose rows have been dated, and the choice of one series in it."""

import numbers
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.data.date_formats import Timing
from sandbox.data.layout import TIME_WORD, CellGrid, kind, spread
from sandbox.data.numbers import parse_numbers
from sandbox.data.questions import OptionNeeded, chosen, some
from sandbox.data.timing import find_timing
from sandbox.data.values import settled_mark, values_of

Column = str | int | None  # a name, a position from 0, or left to be found
_LIKELIEST = ["adj close", "close", "close/last", "price", "value", "obs_value", "average", "y"]


@dataclass(frozen=True)
class Place:
    """Where a series lies in its file: rows count from 1, and columns from 0.

    A series that runs across the columns has no `column` and no `date_columns`.
    """

    first_row: int
    last_row: int
    column: int | None = None
    date_columns: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Found:
    """A series in the file's order, with what there is to say of it."""

    series: pd.Series
    place: Place
    skipped: tuple[int, ...]
    notes: list[str]
    cautions: list[str]


@dataclass(frozen=True, eq=False)
class Table:
    """`kinds` says what each column mostly holds: "number", "date", "text" or "missing"."""

    grid: CellGrid
    kinds: list[str]
    timing: Timing | None
    dates_chosen: bool

    @classmethod
    def dated(cls, grid: CellGrid, date_column: Column, order: str | None) -> "Table":
        kinds, timing = _kinds(grid), None
        if date_column != "none":
            j = None if date_column is None else _position(grid, date_column, "date_column")
            timing = find_timing(grid, kinds, j, order)
        return cls(grid, kinds, timing, date_column is not None)

    @cached_property
    def columns(self) -> list[str]:
        """The columns that could be the series, in the file's order."""
        times = self.timing.columns if self.timing else []
        found = [j for j, held in enumerate(self.kinds) if held == "number" and j not in times]
        first = parse_numbers(self.grid.cells[:1000, 0])
        numbers_rows = first[0] in (0, 1) and (np.diff(first) == 1).all()
        return [self.grid.names[j] for j in found if j or not numbers_rows or len(found) == 1]

    @cached_property
    def groups(self) -> dict[str, np.ndarray]:
        """The rows of each series, where a column of labels tells repeated dates apart."""
        timing = self.timing
        if timing and timing.index.duplicated().mean() > 0.2:
            for j in [j for j, found in enumerate(self.kinds) if found == "text"][:8]:
                labels = pd.Series(self.grid.cells[:, j].tolist())
                if (
                    labels.nunique() <= len(labels) / 3
                    and pd.MultiIndex.from_arrays([labels, timing.index]).duplicated().mean() < 0.01
                ):
                    return labels.groupby(labels, sort=False).indices
        return {}

    def read(self, column: Column, group: str | None, decimal: str | None) -> Found:
        grid, timing = self.grid, self.timing
        cautions = list(grid.cautions)
        if timing and not self.dates_chosen and self.kinds.count("date") > 1:
            dated = [grid.names[j] for j, held in enumerate(self.kinds) if held == "date"]
            cautions.append(chosen("date column", dated, grid.names[timing.columns[0]]))
        j = _position(grid, self._likeliest(cautions) if column is None else column, "column")
        rows: Any = slice(None)
        name = grid.names[j]
        if groups := self.groups:
            if group is None:
                group = next(iter(groups))
                cautions.append(chosen("group", list(groups), group))
            if group not in groups:
                cause = f"The file has no group {group!r}."
                raise OptionNeeded(cause, "group", dict.fromkeys(groups, ""))
            rows, name = groups[group], f"{name}, {group}"
        elif group is not None:
            raise InputError(f"group is {group!r}, but the file has no groups of rows. Omit it.")
        cells, lines = grid.cells[rows, j], grid.lines[rows, j]
        times = timing.columns if timing else []
        neighbours = np.delete(spread(grid.cells, 50), times, axis=1)[:, :50]
        mark = decimal or settled_mark(cells, neighbours, grid.separator, cautions)
        values = values_of(cells, lines, grid.names[j], mark, cautions)
        notes = [timing.note] if timing and timing.note else []
        if "%" in "".join(spread(cells)):
            notes.append("Percentages were read as written: 1.5% is 1.5.")
        if timing:
            series = pd.Series(values, timing.index[rows].rename(grid.names[timing.columns[0]]))
        else:
            series = self._undated(values, lines)
            if not self.dates_chosen and "text" in self.kinds:
                cautions.append("No dates were recognised, so the rows are in the file's order.")
        columns = () if grid.reshaped else (j, tuple(times))
        place = Place(int(lines.min()), int(lines.max()), *columns)
        return Found(series.rename(name), place, grid.skipped, notes, cautions)

    def _likeliest(self, cautions: list[str]) -> str:
        names = self.columns
        if not names:
            raise InputError(
                f"None of the columns {some(self.grid.names)} holds a series of numbers."
            )
        known = {name.lower(): name for name in names}
        plain = [name for name in names if not TIME_WORD.search(name)] or names
        name = next((known[word] for word in _LIKELIEST if word in known), plain[0])
        if len(names) > 1:
            cautions.append(chosen("column", names, name))
        return name

    def _undated(self, values: Floats, lines: np.ndarray) -> pd.Series:
        """In a lone column a blank line is an empty cell, unless the file is double-spaced."""
        places = lines - lines[0] + 1
        if len(self.grid.names) == 1 and len(values) < places[-1] < 1.5 * len(values):
            return pd.Series(values, places).reindex(pd.RangeIndex(1, places[-1] + 1))
        return pd.Series(values, pd.RangeIndex(1, len(values) + 1))


def _kinds(grid: CellGrid) -> list[str]:
    most = max(10, min(200, 30_000 // len(grid.names)))
    kinds = []
    for cells in grid.cells.T:
        seen = Counter(map(kind, spread(cells, most)))
        if set(seen) == {"missing"}:
            seen = Counter(map(kind, spread(cells[cells != ""], most)))
        del seen["missing"]
        kinds.append(seen.most_common(1)[0][0] if seen else "missing")
    return kinds


def as_position(column: Column, width: int) -> int | None:
    """A column that is given by its position, perhaps in a command's text, counted from 0."""
    if isinstance(column, str) and column.isdecimal() and len(column) < 9:
        column = int(column)
    if isinstance(column, numbers.Integral) and -width <= int(column) < width:
        return int(column) % width
    return None


def _position(grid: CellGrid, column: str | int, option: str) -> int:
    names = grid.names
    if isinstance(column, str):
        if column in names:
            return names.index(column)
        wanted = column.strip().casefold()
        for row in [names, *grid.headings]:
            matches = [j for j, name in enumerate(row) if name.casefold() == wanted]
            if len(matches) == 1:
                return matches[0]
    if (position := as_position(column, len(names))) is not None:
        return position
    cause, positions = f"The file has no column {column!r}.", f"a position up to {len(names) - 1}"
    raise OptionNeeded(cause, option, dict.fromkeys(names, ""), positions)
