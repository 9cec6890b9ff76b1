"""A file's raw cells as a control, on which its rows and columns are named; see cells.js."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from sandbox.data.files import DataFile
from sandbox.data.tables import Place
from widgets import Form

HEAD, TAIL, COLUMNS = 100, 20, 40
LONGEST_CELL = 60


def column_letters(position: int) -> str:
    """As a spreadsheet heads the column: A for 0, and AA for 26."""
    before, last = divmod(position, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)


def show_cells(form: Form, file: DataFile, options: Mapping[str, Any], place: Place | None) -> None:
    """Mark where the series was found or, with no `place`, what has been named so far."""
    if place:
        first, last, dates = place.first_row, place.last_row, list(place.date_columns)
        values = [] if place.column is None else [place.column]
    else:
        first, last = options["first_row"], options["last_row"]
        dates, values = (
            [options[name]] if isinstance(options[name], int) else []
            for name in ("date_column", "column")
        )
    marked = {"first_row": first, "last_row": last, "date_column": dates, "column": values}
    words = _where(first, last, dates, values) if place else "no series has been read from them"
    control = {"kind": "cells", "style": "main", "label": "The file's cells"}
    content = {**_preview(file), "marked": marked, "summary": words, "needed": not place}
    form.controls.append({**control, "content": content})


def _where(first: int | None, last: int | None, dates: list[int], values: list[int]) -> str:
    rows = f"row {first:,}" if first == last else f"rows {first:,} to {last:,}"
    if not values:
        return f"read across {rows}"
    letters = " and ".join(map(column_letters, dates))
    dated = f"dates in {letters}" if dates else "no dates"
    return f"{rows}, values in column {column_letters(values[0])}, {dated}"


@lru_cache(maxsize=1)
def _preview(file: DataFile) -> dict[str, Any]:
    preview = file.preview(HEAD, TAIL, COLUMNS)
    rows = [[n, [cell[:LONGEST_CELL] for cell in row]] for n, row in preview.rows.items()]
    left_out = []
    if len(rows) >= HEAD + TAIL:
        left_out.append(
            "For a row that is not shown, type its number under “first row” or “last row”."
        )
    if preview.width > COLUMNS:
        left_out.append(f"These are the first {COLUMNS} of {preview.width:,} columns.")
    letters = list(map(column_letters, range(min(preview.width, COLUMNS))))
    return {"rows": rows, "letters": letters, "note": " ".join(left_out)}
