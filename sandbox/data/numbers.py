"""Numbers as files spell them: 1,234.5 or 1.234,5, with signs, currencies and codes for missing."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from sandbox.core.arrays import Floats

MISSING_WORDS = [
    "", ".", "..", "...", "-", "--", "–", "—", ":", "?", "***", "na", "n/a", "n.a.", "nan", "nd",
    "null", "none", "missing", "#n/a", "<na>",
]  # fmt: skip
_CODES = [-9.99, -99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -99999]
_SUFFIXES = {"K": "e3", "M": "e6", "B": "e9"}
_DRESSING = str.maketrans({"−": "-", "–": "-", "’": "'"} | dict.fromkeys("$€£¥₹%"))


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:(?:[{group}]\d\d)*[{group}]\d{{3}}|(?:[{group} ']\d{{3}})+)|\d+"
    return re.compile(rf"[-+]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?")


_SPELLINGS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def _bare(cell: str) -> str:
    cell = unicodedata.normalize("NFKC", cell[:400]).translate(_DRESSING).strip()
    if cell[-1:] == "-":  # as ledgers export it
        cell = "-" + cell[:-1]
    if cell[:1] == "(" and cell[-1:] == ")":  # accountants' minus
        return "-" + cell[1:-1]
    return cell[:-1] + _SUFFIXES[cell[-1]] if cell[-1:] in _SUFFIXES and "." in cell else cell


def _marks(cell: str) -> str:
    """The decimal marks under which the cell is a number."""
    bare = _bare(cell)
    return "".join(mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(bare))


def is_number(cell: str) -> bool:
    return bool(_marks(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_WORDS


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The mark that more of the cells insist on. 12,5 insists on the comma; 1,234 on neither."""
    marks = list(map(_marks, cells))
    points, commas = marks.count("."), marks.count(",")
    return None if points == commas else "." if points > commas else ","


def parse_numbers(cells: np.ndarray, decimal: str = ".") -> Floats:
    """The cells' values, with NaN for any that is not a finite number."""
    values = np.full(len(cells), np.nan)
    grouping = "," if decimal == "." else "."
    given = np.ones(len(cells), bool)
    for word in ("", ".", "NA", "null"):
        given &= cells != word
    if not any((np.strings.find(cells[given], mark) >= 0).any() for mark in ("_", grouping)):
        with suppress(ValueError):  # plain numbers need no loop
            values[given] = np.strings.replace(cells[given], decimal, ".").astype(float)
            given[:] = False
    plain = str.maketrans({grouping: "", " ": "", "'": "", decimal: "."})
    spelled = _SPELLINGS[decimal].fullmatch
    bare = map(_bare, cells[given].tolist())
    values[given] = [float(cell.translate(plain)) if spelled(cell) else np.nan for cell in bare]
    return np.where(np.isfinite(values), values, np.nan)


def missing_code(values: Floats) -> float | None:
    """A code such as -999 that stands for "missing": far below every real value."""
    lowest = np.nanmin(values)
    others = values[values > lowest]
    if lowest in _CODES and len(others) >= 10 and others.min() - lowest > np.ptp(others):
        return float(lowest)
    return None
