"""Whether a header that comes again under a title begins a new page, or a new table."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sandbox.core.arrays import Bools
from sandbox.core.errors import InputError
from sandbox.data.date_formats import parse_dates
from sandbox.data.dates import timestamps
from sandbox.data.numbers import parse_numbers


@dataclass
class Pages:
    """The `keys` that date a sheet's rows, of which some are `kept` as data."""

    keys: np.ndarray
    kept: Bools

    @cached_property
    def _dates(self) -> tuple[np.ndarray, ...]:
        """Each row's date, the earliest and the latest so far, and the span of its period."""
        dates, spans = np.full(len(self.keys), "NaT", "M8[s]"), np.full(len(self.keys), "")
        with suppress(InputError):
            found = parse_dates(self.keys[self.kept])
            dates[self.kept] = timestamps(found.index)
            spans[self.kept] = "" if found.spans is None else found.spans
        return dates, np.fmin.accumulate(dates), np.fmax.accumulate(dates), spans

    @cached_property
    def _are_counted(self) -> bool:
        return bool((np.diff(parse_numbers(self.keys[self.kept])) == 1).all())

    def go_on(self, i: int) -> bool:
        """Whether the rows under row `i` have dates like those above it, and lie beyond them."""
        if self._are_counted:
            return True
        dates, earliest, latest, spans = self._dates
        first = int(np.argmax(self.kept))
        if not self.kept[i + 1 : i + 2].any() or spans[i + 1] != spans[first]:
            return False
        below = dates[i + 1 :][: np.argmin(self.kept[i + 1 :]) or None]
        gap = max(np.min(below) - latest[i], earliest[i] - np.max(below))
        shared = (np.diff(dates[first:i][:3]) == np.timedelta64(0, "s")).any()  # by a year's months
        return bool(gap >= np.timedelta64(0 if shared else 1, "s"))
