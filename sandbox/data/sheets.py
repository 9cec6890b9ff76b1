"""A file's bytes as a grid of text cells, within the limits of size."""

import io
import re
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, zip_longest
from typing import IO

import numpy as np
from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from sandbox.core.arrays import Ints
from sandbox.core.errors import InputError
from sandbox.core.parameters import Choice, Integer, Optional
from sandbox.data.delimited import find_separator, records
from sandbox.data.questions import OptionNeeded

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 25_000_000
TEXT = np.dtypes.StringDType()
ROW = Optional(Integer("row", 1, low=1))
ENCODINGS = {
    "utf-8": "Unicode", "utf-16-le": "Unicode, 16 bits", "cp1252": "Western European",
    "cp1250": "Central European", "cp1251": "Cyrillic", "cp932": "Japanese",
    "gb18030": "Chinese", "cp949": "Korean", "cp1253": "Greek", "cp1254": "Turkish",
    "mac-roman": "old Mac",
}  # fmt: skip
_ENCODINGS = ["utf-8", "windows-1252", "latin-1"]  # in turn, unless there is a byte-order mark
_NOT_A_TABLE = "This is not a text file or an .xlsx workbook. Unpack it, or save it as CSV."
_BATCH = 500  # rows: larger batches of Python lists keep the garbage collector busy


@dataclass(frozen=True, eq=False)
class Sheet:
    """The rows that are not blank, with each one's line number and number of fields.

    `separator` is None in a workbook, whose sheets are `names`, this one first. `broken` are
    the lines that leave a quotation open.
    """

    cells: np.ndarray
    lines: Ints
    fields: Ints
    separator: str | None
    names: tuple[str, ...] = ()
    broken: tuple[int, ...] = ()

    def part(self, rows: slice | np.ndarray) -> "Sheet":
        cells, lines, fields = self.cells[rows], self.lines[rows], self.fields[rows]
        return replace(self, cells=cells, lines=lines, fields=fields)


@dataclass(frozen=True)
class Rows:
    """The lines between which the user says that the values lie, counting from 1."""

    first: int | None = None
    last: int | None = None

    def __bool__(self) -> bool:
        return bool(self.first or self.last)

    def of(self, sheet: Sheet) -> slice:
        """Their places among the rows that are not blank."""
        first, last = self.first or 1, self.last or int(sheet.lines[-1])
        start, stop = np.searchsorted(sheet.lines, [first, last + 1])
        if start >= stop:
            raise OptionNeeded(
                f"Nothing lies from row {first:,} to row {last:,}.",
                "first_row" if self.first else "last_row",
                wanted=f"a row from {sheet.lines[0]:,} to {min(last, sheet.lines[-1]):,}"
                if start
                else f"a row from {sheet.lines[0]:,} on, with the last row after the first",
            )
        return slice(int(start), int(stop))


def load_sheet(content: bytes, sheet: str | None, encoding: str | None, rows: Rows) -> Sheet:
    """The cells of a text file, or of the named or else the largest sheet of a workbook."""
    check_limit(len(content), MAX_BYTES, "bytes")
    if content.startswith(b"PK\x03\x04"):
        try:
            return _workbook(content, sheet)
        except (zipfile.BadZipFile, zlib.error, CalamineError, RuntimeError, EOFError):
            raise InputError(_NOT_A_TABLE) from None
    return _text(content, encoding, rows)


def _decoded(content: bytes, encoding: str | None) -> str:
    if encoding is None:
        return UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""
    try:
        return content.decode(encoding).removeprefix("\ufeff")
    except (LookupError, TypeError, ValueError):
        others = {name: words for name, words in ENCODINGS.items() if name != encoding}
        cause = f"The file cannot be read as text in the encoding {str(encoding)[:40]!r}."
        raise OptionNeeded(cause, "encoding", others) from None


def _text(content: bytes, encoding: str | None, rows: Rows) -> Sheet:
    check_limit(max(content.count(b"\n"), content.count(b"\r")) - 1, MAX_ROWS, "rows")
    text = _decoded(content, encoding).rstrip("\0\x1a")
    if text.startswith("%PDF"):
        raise InputError(_NOT_A_TABLE)
    if (at := text.find("\0")) >= 0:
        line = text.count("\n", 0, at) + 1
        raise InputError(f"{_NOT_A_TABLE} Line {line:,} holds a NUL character.")
    if re.match(r"\s*(<(!doctype|html|\?xml)|\{|\[\s*[\[{])", text, re.IGNORECASE):
        raise InputError("This is a web page, XML or JSON, not a table. Download it as CSV.")
    if listed := re.fullmatch(r"\s*\[([^\[\]]*)\]\s*", text):  # as Python prints a list
        text = " ".join(listed[1].split())
    # StringIO would hold four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode(errors="replace")), "utf-8")
    first = min(rows.first or 1, MAX_ROWS) - 1
    opening = "".join(islice(lines, first, min(rows.last or MAX_ROWS, first + 1000))) or text
    separator = find_separator(opening[:200_000])
    if separator != " ":
        check_limit(text.count(separator), MAX_CELLS, "cells")
    del text, opening
    lines.seek(0)
    broken: list[int] = []
    return replace(_grid(records(lines, separator, broken), separator), broken=tuple(broken))


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(
            f"The file has more than {limit:,} {what}, which is the limit. "
            "Keep only the dates and the column that you need."
        )


def _grid(numbered: Iterator[tuple[int, list[str]]], separator: str | None) -> Sheet:
    parts = []
    lines, fields = array("q"), array("q")
    width = 1
    while batch := list(islice(numbered, _BATCH)):
        numbers, rows = zip(*batch, strict=True)
        lines.extend(numbers)
        fields.extend(map(len, rows))
        width = max(width, *map(len, rows))
        _check_shape(*((width, 1) if len(lines) == 1 else (len(lines), width)))  # a line of values
        columns = list(zip_longest(*rows, fillvalue="")) or [("",) * len(rows)]
        parts.append(np.strings.strip(np.array(columns, TEXT)))
    cells = np.zeros((width, len(lines)), TEXT)
    while parts:
        part = parts.pop()
        cells[: len(part), _BATCH * len(parts) : _BATCH * (len(parts) + 1)] = part
    kept = (cells != "").any(axis=0)
    if not kept.any():
        raise InputError("The file is empty.")
    cells = cells if kept.all() else cells[:, kept]
    return Sheet(cells.T, np.array(lines)[kept], np.array(fields)[kept], separator)


def _check_shape(rows: int, columns: int) -> None:
    check_limit(rows - 1, MAX_ROWS, "rows")
    check_limit(columns, MAX_COLUMNS, "columns")
    check_limit(rows * columns, MAX_CELLS, "cells")


def _workbook(content: bytes, name: str | None) -> Sheet:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = archive.infolist()
        check_limit(sum(m.file_size for m in members), MAX_UNPACKED_BYTES, "bytes when unpacked")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(_NOT_A_TABLE)
        for member in members:
            with archive.open(member) as file:
                _check_extent(file)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names = (
        book.sheet_names if name is None else [Choice("sheet", "", book.sheet_names).check(name)]
    )
    sheets = (book.get_sheet_by_name(each, load_merged_cells=False) for each in names)
    chosen = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    rows = enumerate(chosen.to_python(skip_empty_area=False), 1)
    found = _grid(((i, list(map(_cell_text, row))) for i, row in rows), None)
    return replace(found, names=tuple(dict.fromkeys([chosen.name, *book.sheet_names])))


def _cell_text(cell: object) -> str:
    """A fourth decimal keeps the number 1.234 from ever being read as a thousand and more."""
    text = str(cell)
    if not isinstance(cell, float):
        return text
    return text + "0" if text[-4:-3] == "." and "e" not in text else text.removesuffix(".0")


def _check_extent(xml: IO[bytes]) -> None:
    """A sheet is loaded as a full rectangle, so one stray far cell can fill the memory.

    Cells and rows that have only a style hold no other tag, and are not loaded.
    """
    rows, columns, block = 1, 1, b""
    while more := xml.read(4_000_000):
        block = block[-1000:] + more
        rows = max([rows, *map(int, re.findall(rb'row r=["\'](\d{1,12})[^>/]*+>\s*<\w', block))])
        for letters in set(re.findall(rb' r=["\']([A-Z]{1,9})\d[^>/]*+>', block)):
            place = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(letters)))
            columns = max(columns, place)
        _check_shape(rows, columns)
