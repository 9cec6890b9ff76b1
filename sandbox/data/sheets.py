"""A file's bytes as a grid of text cells, within the limits of size."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, zip_longest

import charset_normalizer
import numpy as np
from python_calamine import CalamineError, CalamineWorkbook

from sandbox.core.arrays import Ints
from sandbox.core.errors import InputError
from sandbox.core.parameters import Choice
from sandbox.data.numbers import is_number

MAX_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 25_000_000
TEXT = np.dtypes.StringDType()
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
_NOT_A_TABLE = "This is not a text file or an .xlsx workbook. Unpack it, or save it as CSV."


@dataclass(frozen=True, eq=False)
class Sheet:
    """The rows that are not blank, with each one's line number and number of fields.

    `separator` is None in a workbook, whose sheets are `names`, this one first.
    """

    cells: np.ndarray
    lines: Ints
    fields: Ints
    separator: str | None
    names: tuple[str, ...] = ()


def load_sheet(content: bytes, sheet: str | None = None) -> Sheet:
    """The cells of a text file, or of the named or else the largest sheet of a workbook."""
    check_limit(len(content), MAX_BYTES, "bytes")
    if content.startswith(b"PK\x03\x04"):
        try:
            return _workbook(content, sheet)
        except (zipfile.BadZipFile, zlib.error, CalamineError, RuntimeError, EOFError):
            raise InputError(_NOT_A_TABLE) from None
    check_limit(max(content.count(b"\n"), content.count(b"\r")) - 1, MAX_ROWS, "rows")
    decoded = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=9).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError(_NOT_A_TABLE)
    if re.match(r"\s*(<(!doctype|html|\?xml)|\{|\[\s*[\[{])", text, re.IGNORECASE):
        raise InputError("This is a web page, XML or JSON, not a table. Download it as CSV.")
    separator = _separator(text)
    return _grid(_records(text, separator), separator)


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise InputError(
            f"The file has more than {limit:,} {what}, which is the limit. "
            "Keep only the dates and the column that you need."
        )


def _separator(text: str) -> str:
    """The first of the usual separators that splits most lines of figures.

    `csv.Sniffer` is misled by titles, footers and decimal commas.
    """
    lines = [line.strip(" ") for line in text[:200_000].splitlines()[:1000] if line[:1] != "#"]
    figures = [line for line in lines if re.search(r"\d", line)][-200:]
    for mark in "\t;|, ":
        if 2 * sum(mark in line.strip() or line.startswith(mark) for line in figures) > len(
            figures
        ):
            return "\0" if mark in ", " and _one_column(lines, figures, mark) else mark
    return "\0"


def _one_column(lines: list[str], figures: list[str], mark: str) -> bool:
    """Whether lines such as 12,5 or 1 234 are single numbers rather than a time and a value."""
    named = any(
        mark == "," and mark in line and line[:1] not in "0123456789-+" for line in lines[:1]
    )
    if named or sum(is_number(line.strip('"')) for line in figures) < max(
        1, 0.9 * (len(figures) - 1)
    ):
        return False
    leading = [line.partition(mark)[0] for line in figures]
    steps = np.diff([float(part) for part in leading if part.isdecimal()])
    return len(figures) == 1 or not (
        len(steps) > 1
        and np.median(np.abs(steps)) >= 1
        and ((steps > 0).all() or (steps < 0).all())
    )


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    lines: Iterable[str] = io.StringIO(text, newline=None)
    if separator == " ":
        lines = (line.strip().replace("\t", " ") + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if reader.line_num > line and _swallows_rows(row, separator):
                raise csv.Error
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"Line {line:,} opens a quotation mark that it does not close, or has a very long "
            "cell. Correct or remove that line."
        ) from None


def _swallows_rows(row: list[str], separator: str) -> bool:
    further = [line for cell in row for line in cell.split("\n")[1:]]
    return any(is_number(part) for line in further for part in line.split(separator))


def _grid(records: Iterator[tuple[int, list[str]]], separator: str | None) -> Sheet:
    parts = []
    lines: list[int] = []
    fields: list[int] = []
    width = 1
    while chunk := list(islice(records, 500)):
        numbers, rows = zip(*chunk, strict=True)
        lines += numbers
        fields += map(len, rows)
        width = max(width, *map(len, rows))
        _check_shape(len(lines), width)
        columns = list(zip_longest(*rows, fillvalue="")) or [("",) * len(rows)]
        parts.append(np.strings.strip(np.array(columns, TEXT)))
    cells = np.zeros((width, len(lines)), TEXT)
    for i, part in enumerate(parts):
        cells[: len(part), 500 * i : 500 * (i + 1)] = part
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
            _check_extent(archive.read(member))
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    names = (
        book.sheet_names if name is None else [Choice("sheet", "", book.sheet_names).check(name)]
    )
    sheets = (book.get_sheet_by_name(each, load_merged_cells=False) for each in names)
    chosen = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    rows = enumerate(chosen.to_python(skip_empty_area=False), 1)
    found = _grid(((i, [str(cell).removesuffix(".0") for cell in row]) for i, row in rows), None)
    return replace(found, names=tuple(dict.fromkeys([chosen.name, *book.sheet_names])))


def _check_extent(xml: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one stray far cell can fill the memory."""
    letters = set(re.findall(rb' r=["\']([A-Z]{1,9})\d', xml))
    if letters:
        furthest = max(letters, key=lambda name: (len(name), name))
        columns = sum((letter - 64) * 26**i for i, letter in enumerate(reversed(furthest)))
        _check_shape(max(map(int, re.findall(rb'row r=["\'](\d{1,12})', xml)), default=1), columns)
