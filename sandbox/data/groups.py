"""Several series stacked in the same columns, and what tells them apart."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from sandbox.core.arrays import Ints
from sandbox.data.cells import TIME_WORD, CellGrid, spread
from sandbox.data.choosing import VALUE_NAMES, answering_to
from sandbox.data.date_formats import SPANS, Timing
from sandbox.data.questions import OptionNeeded

_CALENDAR_COUNTS = {31, 52, 53, 365, 366}


@dataclass(frozen=True, eq=False)
class Groups:
    """The `rows` of each series by name, shortest spans first, and the `keys` that name them."""

    rows: dict[str, Ints] = field(default_factory=dict)
    keys: list[int] = field(default_factory=list)

    def named(self, wanted: object, grid: CellGrid, labels: list[int]) -> list[str]:
        """The groups that have this name, or this among their cells in the `labels` columns."""
        if (text := str(wanted)) in self.rows:
            return [text]
        names = list(self.rows)
        firsts = grid.cells[[rows[0] for rows in self.rows.values()]][:, [*self.keys, *labels]]
        spans = [name.rpartition(", ")[2] for name in names]
        found, _ = answering_to(text, [names, spans, *firsts.T.tolist()])
        if not found:
            cause = f"The file has no group {text[:60]!r}."
            raise OptionNeeded(cause, "group", dict.fromkeys(names, ""))
        return [names[i] for i in found]


def find_groups(grid: CellGrid, kinds: list[str], timing: Timing) -> Groups:
    """Series differ in the span of their dates, in their labels, or by starting the dates again."""
    spans = np.full(len(timing.index), "") if timing.spans is None else timing.spans
    if timing.spans is None and timing.index.is_unique and not grid.question:
        return Groups()
    dates = _joined(pd.factorize(timing.index)[0], pd.factorize(spans)[0])
    keys = _keys(grid, kinds, timing, dates)
    if grid.question:
        keys = sorted({*keys, len(kinds) - 1})
    parts = [_labels(grid, j, timing) for j in keys] or _restarts(dates)
    if timing.spans is not None:
        parts.append(pd.Series(spans).map(SPANS).to_numpy())
    if not parts:
        return Groups()
    found = pd.Series(dates).groupby(_joined(*(pd.factorize(part)[0] for part in parts))).indices
    ordered = sorted(found.values(), key=lambda rows: (list(SPANS).index(spans[rows[0]]), rows[0]))
    names = [", ".join(part[rows[0]] or "(blank)" for part in parts) for rows in ordered]
    return Groups(dict(zip(names, ordered, strict=True)), keys)


def _joined(*codes: Ints) -> Ints:
    """A number for each combination of the codes."""
    joined = codes[0]
    for more in codes[1:]:
        joined = pd.factorize(joined * (more.max() + 1) + more)[0]
    return joined


def _repeats(*codes: Ints) -> int:
    return len(codes[0]) - int(_joined(*codes).max()) - 1


def _keys(grid: CellGrid, kinds: list[str], timing: Timing, dates: Ints) -> list[int]:
    """The fewest columns of labels or ids that leave each series one value for each date."""
    allowed = len(dates) // 100
    left = _repeats(dates)
    if left <= max(len(dates) / 20, 1):
        return []
    found: dict[int, Ints] = {}
    for j in _candidates(grid, kinds, timing):
        cells = grid.cells[:, j]
        if left and (cells != cells[0]).any():
            codes = pd.factorize(_labels(grid, j, timing))[0]
            fewer = _repeats(dates, *found.values(), codes)
            if (
                fewer < left
                and codes.max() < len(dates) / 2
                and (left > allowed or kinds[j] == "text")
            ):
                found[j], left = codes, fewer
    if left > allowed:
        return []
    for j in reversed(list(found)):
        if _repeats(dates, *(codes for k, codes in found.items() if k != j)) <= left:
            del found[j]
    sizes = np.bincount(_joined(*found.values()))
    labelled = len(found) == 1 and kinds[next(iter(found))] == "text"
    # Otherwise amounts, or the days of a year whose column has no name, would pass for ids.
    whole = sizes.max() >= max(2, (dates.max() + 1) * 0.5)
    yearly = getattr(timing.index, "freqstr", "") == "Y-DEC"
    days = any(
        yearly and grid.is_unnamed(j) and c.max() + 1 in _CALENDAR_COUNTS for j, c in found.items()
    )
    return list(found) if labelled or (whole and not days) else []


def _candidates(grid: CellGrid, kinds: list[str], timing: Timing) -> list[int]:
    """Columns of words, and then of numbers, but for that which is most like the values."""
    free = [j for j in range(min(len(kinds), 60)) if j not in timing.columns]
    numbers = [j for j in free if kinds[j] == "number" and not TIME_WORD.fullmatch(grid.names[j])]

    def likeness(j: int) -> tuple[bool, int, int]:
        named = grid.names[j].lower() in VALUE_NAMES or (grid.by_year is not None and j == 1)
        return named, len(set(spread(grid.cells[:, j], 1000))), j

    values = max(numbers, key=likeness, default=None)
    return [j for j in free if kinds[j] in ("text", "date")] + [j for j in numbers if j != values]


def _labels(grid: CellGrid, j: int, timing: Timing) -> np.ndarray:
    """Before the dates, a label may be written only in the first row of its series."""
    cells = grid.cells[:, j].astype(object)
    if j < min(timing.columns) and cells[0]:
        return cells[np.maximum.accumulate(np.arange(len(cells)) * (cells != ""))]
    return cells


def _restarts(dates: Ints) -> list[np.ndarray]:
    """ "part 1", "part 2" and so on, if the same run of dates comes several times over."""
    turns = pd.Series(dates).groupby(dates).cumcount().to_numpy()
    in_blocks = (np.diff(turns) >= 0).all() and np.bincount(turns).min() > max(
        2, (dates.max() + 1) / 2
    )
    return ["part " + (turns + 1).astype(str).astype(object)] if turns.any() and in_blocks else []
