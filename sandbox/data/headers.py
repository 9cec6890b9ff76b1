"""Which of the rows above a table names its columns."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from sandbox.core.arrays import Bools
from sandbox.data.cells import TIME_WORD, is_comment, kind
from sandbox.data.numbers import is_number, parse_numbers
from sandbox.data.sheets import Sheet

_NAMING = re.compile(r"title|titel|libellé|name.*|", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    """The `rows` that give the `labels` to so many `fields`, among all the `headings`."""

    rows: list[int]
    labels: list[str]
    fields: int
    headings: list[list[str]]

    def names(self, width: int) -> list[str]:
        return distinct([*self.labels, *[""] * width][:width], self.headings[-3:])

    def has(self, row: np.ndarray) -> bool:
        return _uncommented(row) in self.headings


def find_header(sheet: Sheet, near: range, key: int, valued: Bools, fields: int) -> Header:
    """The header, among the rows `near` above a table of so many `fields` and `valued` columns."""
    above = _candidates(sheet, near)
    shifted = bool(above) and _has_row_names(sheet, above[-1], near.stop)
    above = [i for i in above if _fits(sheet, i, fields - shifted, key)]
    rows = {i: _uncommented(sheet.cells[i]) for i in above}
    rows = {i: ["", *row[:-1]] if shifted else row for i, row in rows.items()}
    named = np.flatnonzero(valued).tolist() or [key]

    def merit(i: int) -> tuple[int, ...]:
        """Naming the time and most columns; in words; the most names; titles before the rest."""
        label, labels = rows[i][key], [rows[i][j] for j in named if rows[i][j]]
        timed = len(label.split()) < 2 and bool(TIME_WORD.search(label))
        leads = timed or bool(_NAMING.fullmatch(label))
        full = timed and 3 * len(labels) >= 2 * len(named)
        worded = any(kind(label) == "text" for label in labels)
        return bool(labels), full, worded, len(set(labels)), leads, -i if leads else i

    best = max(above, key=merit, default=None)
    if best is None or not merit(best)[0]:
        return Header([], [], 0, list(rows.values()))
    if not is_comment(sheet.cells[best, 0]):
        return Header([best], rows[best], sheet.fields[best] + shifted, list(rows.values()))
    # Comments may spell a name over two lines, that leave the first column unnamed.
    lines = [i for i in above if is_comment(sheet.cells[i, 0]) and not rows[i][0]]
    lines = lines if best in lines else [best]
    labels = [" ".join(words) for words in zip(*(rows[i] for i in lines), strict=True)]
    return Header(lines, labels, 0, list(rows.values()))


def _uncommented(row: np.ndarray) -> list[str]:
    return [row[0].lstrip("#% ") if is_comment(row[0]) else row[0], *row[1:]]


def _candidates(sheet: Sheet, near: range) -> list[int]:
    """The lines that may be the header. Of comments, only the last few may."""
    last = 3 if sheet.separator == " " else 1
    rows = [i for i in near if i >= near.stop - last or not is_comment(sheet.cells[i, 0])]
    return [i for i in rows if not sheet.cells[i, 0].startswith("```")]


def _fits(sheet: Sheet, i: int, fields: int, key: int) -> bool:
    """The words of a title would name the wrong columns."""
    cells = list(filter(None, sheet.cells[i]))
    if 2 * len(cells) < fields and all(map(is_number, cells)):
        return False
    if sheet.fields[i] == fields:
        return True
    if is_comment(sheet.cells[i, 0]):
        return False
    if sheet.separator == " ":  # a header that is short of the figures must not pass unnoticed
        return 1 < sheet.fields[i] < fields and bool(TIME_WORD.fullmatch(sheet.cells[i, key]))
    return sheet.fields[i] > 1 or fields < 3


def _has_row_names(sheet: Sheet, header: int, start: int) -> bool:
    """R and pandas count the rows, or their years, in a column that the header leaves out."""
    short = (sheet.fields[start : start + 3] == sheet.fields[header] + 1).all()
    counts = (np.diff(parse_numbers(sheet.cells[start : start + 3, 0])) == 1).all()
    # Otherwise "t,y" above "1,12,5" would pass, though that is a decimal comma.
    unnamed = sheet.separator != "," and not TIME_WORD.fullmatch(sheet.cells[header, 0])
    return bool(short and counts and (unnamed or kind(sheet.cells[start, 1]) == "date"))


def distinct(names: list[str], headings: list[list[str]]) -> list[str]:
    """Repeated names are told apart by the other headings, or failing that by position."""
    names = [" ".join(name.split()) for name in names]
    seen = Counter(names)
    for j, name in enumerate(names):
        if name and seen[name] > 1:
            words = [" ".join(row[j].split()) for row in headings]
            names[j] = " ".join(filter(None, words if name in words else [name, *words]))
    seen = Counter(names)
    return [
        name if name and seen[name] == 1 else f"{name} column {j}".strip()
        for j, name in enumerate(names)
    ]
