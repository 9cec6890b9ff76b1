"""Text as rows of cells: which mark separates them, and where a quotation goes wrong."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

import numpy as np

from sandbox.core.errors import InputError
from sandbox.data.date_formats import CLOCK, looks_like_date, month_number
from sandbox.data.numbers import is_number

NO_SEPARATOR = "\0"
_MOST_BROKEN = 100
_QUOTED = re.compile(r'"[^"]*"')
_WORDED_DATE = re.compile(r"(?<!\S)(?:\d\d?\.? ([^\W\d]+)\.?|([^\W\d]+)\.? \d\d?),? \d{4}(?!\S)")


def find_separator(opening: str) -> str:
    """Of the usual separators that split most lines of figures, the first that does so cleanly.

    `csv.Sniffer` is misled by titles, footers and decimal commas.
    """
    lines = [line.strip(" ") for line in opening.splitlines()[:1000] if line[:1] != "#"]
    figures = [line for line in lines if re.search(r"\d", line)][-200:]
    bare = [_QUOTED.sub('""', line) for line in figures]
    marks = [
        mark
        for mark in "\t;|, "
        if 2 * sum(mark in line.strip() or line.startswith(mark) for line in bare) > len(bare)
    ]
    if not marks or (marks[0] in ", " and _one_column(lines, figures, marks[0])):
        return NO_SEPARATOR
    return max(marks, key=lambda mark: _splits_cleanly(figures[-20:], mark))


def _splits_cleanly(figures: list[str], mark: str) -> bool:
    """Whether, in most lines, every cell with a digit is a number, a date or a time."""

    def is_clean(cell: str) -> bool:
        plain = not re.search(r"\d", cell) or is_number(cell)
        return plain or looks_like_date(cell) or bool(CLOCK.match(cell))

    rows = (_split([line[:1000]], mark) for line in figures)
    return 2 * sum(all(map(is_clean, next(row, []))) for row in rows) > len(figures)


def _one_column(lines: list[str], figures: list[str], mark: str) -> bool:
    """Whether lines such as 12,5 or 1 234 are single numbers rather than a time and a value."""
    named = mark == "," and mark in lines[0] and lines[0][:1] not in "0123456789-+"
    numbers = sum(is_number(line.strip('"')) for line in figures)
    if named or numbers < max(1, 0.9 * (len(figures) - 1)):
        return False
    if len(figures) == 1:
        return figures[0].count(mark) < 2
    leading = [line.partition(mark)[0] for line in figures]
    steps = np.diff([float(part) for part in leading if part.isdecimal()])
    one_way = len(steps) > 1 and ((steps > 0).all() or (steps < 0).all())
    return not one_way


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (
            _WORDED_DATE.sub(_quoted, line.strip().replace("\t", " ")) + "\n" for line in lines
        )
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _quoted(match: re.Match[str]) -> str:
    """Between spaces, "3 March 2020" is still one cell."""
    inside_quotes = match.string.count('"', 0, match.start()) % 2
    is_date = month_number(match[1] or match[2]) and not inside_quotes
    return f'"{match[0]}"' if is_date else match[0]


def records(
    lines: Iterable[str], separator: str, broken: list[int]
) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the number of the line on which it starts.

    A line that leaves a quotation open is split as it stands, and its number put in `broken`.
    """
    lines, number = iter(lines), 1
    taken: list[str] = []
    again: list[str] = []

    def noted(line: str) -> str:
        taken.append(line)
        return line

    while True:
        waiting = iter(again)
        with suppress(csv.Error):
            for row in _split(map(noted, chain(waiting, lines)), separator):
                if len(taken) > 1 and _swallows_rows(row, separator):
                    break
                yield number, row
                number += len(taken)
                taken.clear()
        if not taken:
            return
        broken.append(number)
        if len(broken) > _MOST_BROKEN:
            raise open_quotation(broken[0])
        yield number, taken[0][:10_000].split(separator.strip(" ") or None)
        again, number = [*taken[1:], *waiting], number + 1
        taken.clear()


def open_quotation(line: int) -> InputError:
    return InputError(
        f"Line {line:,} opens a quotation mark that it does not close, or has a very long "
        "cell. Correct or remove that line."
    )


def _swallows_rows(row: list[str], separator: str) -> bool:
    further = [line for cell in row for line in cell.split("\n")[1:]]
    parts = (part for line in further for part in line.split(separator))
    return len(further) > 50 or any(map(is_number, parts))
