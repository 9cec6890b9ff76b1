"""A chart as plain data: marks on two axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from sandbox.charts.marks import Mark

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Axis:
    """`limits` fix either end; an end left as None follows the data.

    `ticks` are positions, or map positions to words. An axis shows dates when its marks hold
    `datetime64` values.
    """

    label: str = ""
    limits: tuple[float | None, float | None] = (None, None)
    log: bool = False
    percent: bool = False
    integer: bool = False
    ticks: Mapping[float, str] | Sequence[float] | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    """`description` is the text alternative. `note` is shown on the chart itself."""

    title: str
    marks: Sequence[Mark]
    x: Axis = Axis()
    y: Axis = Axis()
    description: str = ""
    note: str = ""
    square: bool = False
    wide: bool = False

    def adding(self, *marks: Mark) -> "Chart":
        """This chart with more marks on top."""
        return replace(self, marks=[*self.marks, *marks])

    def but(self, **changes: object) -> "Chart":
        """This chart with, say, another title or axis."""
        return replace(self, **changes)  # type: ignore[arg-type]

    def plot(self) -> "Figure":
        """Draw with matplotlib."""
        from sandbox.charts.output import figure

        return figure([self])
