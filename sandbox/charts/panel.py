"""What there is to draw in one panel: marks on two axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sandbox.charts.marks import Mark


@dataclass(frozen=True)
class Axis:
    """One axis of a chart. It shows dates when its marks hold `datetime64` values.

    Parameters
    ----------
    label : str
    limits : tuple
        Fixes either end; an end left as None follows the data.
    log, percent, integer : bool
        A logarithmic scale; shares written as per cent; ticks at whole numbers only.
    ticks : sequence or dict, optional
        Positions, or a map from positions to words.

    Examples
    --------
    >>> rate = sb.Axis("rejection rate", (0, 1), percent=True)
    >>> [float(end) for end in sb.Axis.covering([-1, 8], -6, 6).limits]
    [-6.0, 8.0]
    """

    label: str = ""
    limits: tuple[float | None, float | None] = (None, None)
    log: bool = False
    percent: bool = False
    integer: bool = False
    ticks: Mapping[float, str] | Sequence[float] | None = None

    @classmethod
    def covering(cls, values: ArrayLike, low: float, high: float, label: str = "") -> "Axis":
        """From `low` to `high`, so that it keeps still under a slider, or as far as `values` go."""
        found = np.asarray(values)
        return cls(label, (min(low, found.min()), max(high, found.max())))


@dataclass(frozen=True, eq=False)
class Panel:
    """The data of a `Chart`, which is all that drawing needs."""

    title: str
    marks: Sequence[Mark]
    x: Axis = Axis()
    y: Axis = Axis()
    description: str = ""
    note: str = ""
    square: bool = False
    wide: bool = False
