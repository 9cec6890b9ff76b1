"""A column's cells as a series' values: the decimal mark, and what counts as missing."""

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.errors import InputError
from sandbox.core.text import count, listing
from sandbox.data.layout import spread
from sandbox.data.numbers import decimal_mark, is_missing, is_number, missing_code, parse_numbers
from sandbox.data.questions import OptionNeeded

MARKS = {".": "point: 1,234.5", ",": "comma: 1.234,5"}


def values_of(cells: np.ndarray, lines: Ints, name: str, mark: str, cautions: list[str]) -> Floats:
    values = parse_numbers(cells, mark)
    unread = [i for i in np.flatnonzero(np.isnan(values)) if not is_missing(cells[i])]
    where = listing([f"{cells[i][:40]!r} on line {lines[i]:,}" for i in unread[:3]] or ["nothing"])
    read = np.isfinite(values).sum()
    if not read or len(unread) > max(3, read / 20):
        raise InputError(
            f"Column {name!r} must hold numbers, all with the same decimal mark, "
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


def settled_mark(
    cells: np.ndarray, neighbours: np.ndarray, separator: str | None, cautions: list[str]
) -> str:
    """The decimal mark by the column's own evidence, then its neighbours', then the separator's."""
    marked = (np.strings.find(cells, ",") >= 0) | (np.strings.find(cells, ".") >= 0)
    sample = list(filter(is_number, spread(cells[marked & (cells != ".")], 2000)))
    found = decimal_mark(sample) or decimal_mark(neighbours.ravel())
    if found or not sample or (separator == "," and "." in sample[0]):
        return found or "."
    # 987 beside 1.250 suggests thousands, where three decimals in every row do not.
    all_marked = not any(map(is_number, spread(cells[~marked])))
    if separator != "," and (separator == ";" or "," in sample[0] or not all_marked):
        cause = f"{sample[0]!r} could have a decimal mark, or a mark between thousands."
        raise OptionNeeded(cause, "decimal", MARKS)
    cautions.append(
        f"{sample[0]!r} was read as {parse_numbers(np.array(sample[:1]))[0]:g}. If that is "
        "wrong, set the decimal mark to ','."
    )
    return "."
