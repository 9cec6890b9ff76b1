"""Which part of a pandas Series' index can stand for time."""

from typing import Any

from sandbox.core.arrays import oldest_first
from sandbox.core.errors import InputError


def dates_of(y: Any) -> Any:
    """A Series' dates, oldest first, or its index of rising numbers. Otherwise None.

    Numbers out of order are the row labels that sorting or reversing a table leaves behind.
    """
    if not hasattr(y, "iloc"):
        return None
    import pandas as pd

    index = oldest_first(y).index
    if index.inferred_type in ("date", "datetime"):
        index = pd.DatetimeIndex(index)
    if not isinstance(index, pd.DatetimeIndex | pd.PeriodIndex):
        return index if index.dtype.kind in "iuf" and index.is_monotonic_increasing else None
    if index.hasnans:
        raise InputError(
            f"y has no date (NaT) at position {y.index.isna().argmax()}, counting from 0. "
            "Give that value a date, or drop it."
        )
    return index
