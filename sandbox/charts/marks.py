"""The few kinds of marks that charts are made of. NaN in a mark's data leaves a gap."""

from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike


@dataclass(frozen=True, kw_only=True, eq=False)
class Mark:
    """`label` puts the mark in the legend. `colour` is a name from `palette.LIGHT`.

    `theory` marks exact theory, which a lecturer can hide and then reveal.
    """

    label: str = ""
    colour: str = "sample"
    opacity: float = 1.0
    theory: bool = False


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """One line, or one for each row of a two-dimensional `y`."""

    x: ArrayLike
    y: ArrayLike
    width: float = 1.6
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two curves, lightly shaded."""

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Bars from zero, centred on `x`, with `width` in the units of x."""

    x: ArrayLike
    y: ArrayLike
    width: float = 0.8


@dataclass(frozen=True, eq=False)
class Stems(Mark):
    """Thin bars from zero, as in a correlogram."""

    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Markers, with error bars from `low` to `high`. A page reports drags of a `handle`."""

    x: ArrayLike
    y: ArrayLike
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    shape: Literal["dot", "ring", "cross", "square", "diamond", "triangle"] = "dot"
    size: float = 3.0
    handle: str = ""


@dataclass(frozen=True, eq=False)
class Region(Mark):
    """A lightly shaded polygon with an outline."""

    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule(Mark):
    """A line across the whole chart, upright at `x` or level at `y`."""

    x: float | None = None
    y: float | None = None
    colour: str = "muted"
    dashed: bool = True


@dataclass(frozen=True, eq=False)
class Label(Mark):
    """Words centred on a point."""

    x: float
    y: float
    text: str


@dataclass(frozen=True, eq=False)
class Heatmap(Mark):
    """Unit squares coloured by `values[row, column]`, centred on x = column and y = row.

    Name the rows and columns with `Axis.ticks`. `texts` are written in the squares.
    """

    values: ArrayLike
    limits: tuple[float, float] = (0.0, 1.0)
    texts: list[list[str]] | None = None
