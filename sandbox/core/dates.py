"""Which part of a pandas Series' index can stand for time."""

from typing import Any

from sandbox.core.errors import InputError


def oldest_first(y: Any) -> Any:
    """A pandas Series with dates in time order; anything else as it is."""
    index: Any = getattr(y, "index", None)
    if getattr(index, "inferred_type", "") not in ("datetime64", "datetime", "date", "period"):
        return y
    if index.hasnans:
        raise InputError(
            f"y has no date (NaT) at position {index.isna().argmax()}, counting from 0. "
            "Give that value a date, or drop it."
        )
    return y if index.is_monotonic_increasing else y.sort_index(kind="stable")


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
    return index
