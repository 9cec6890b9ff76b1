"""The few kinds of marks that charts are made of. NaN in a mark's data leaves a gap."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from numpy.typing import ArrayLike


@dataclass(frozen=True, kw_only=True, eq=False)
class Mark:
    """`label` puts the mark in the legend. `colour` is a name from `palette.LIGHT`.

    `theory` marks exact theory, which a lecturer can hide and then reveal. `name` is for
    downloads and readouts, where the label is absent or too brief.
    """

    label: str = ""
    name: str | Sequence[str] = ""
    colour: str = "sample"
    opacity: float = 1.0
    theory: bool = False


@dataclass(frozen=True, eq=False)
class Line(Mark):
    """One line, or one for each row of a two-dimensional `y`. NaN leaves a gap.

    Parameters
    ----------
    x, y : array_like
        `x` may hold `datetime64` dates.
    width : float
        In pixels.
    dashed : bool
    label : str
        Puts the mark in the legend.
    name : str or list of str
        What downloads and readouts call it, in place of its label or else the chart's own words.
        Readouts stop at a colon. A list has a name for each line, or for each of `Points`.
    colour : str
        "sample", "theory", "green", "purple", "amber", "sky", "ink", "muted", "crimson", "olive",
        "indigo", "brown", "teal" or "pink".
    opacity : float
        From 0 to 1.
    theory : bool
        Marks exact theory, which a lecturer can hide and then reveal.

    Examples
    --------
    >>> paths = sb.RandomWalk().simulate(50, paths=20, seed=1)
    >>> chart = sb.Chart("Walks", [sb.Line(range(1, 51), paths, colour="muted", opacity=0.4)])
    """

    x: ArrayLike
    y: ArrayLike
    width: float = 1.6
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Band(Mark):
    """The area between two curves, lightly shaded.

    Parameters
    ----------
    x, low, high : array_like
    label, name, colour, opacity, theory
        Its words in the legend and in downloads, its look, and whether it is theory; see `Line`.

    Examples
    --------
    >>> t = np.arange(1, 51)
    >>> band = sb.Band(t, -2 * np.sqrt(t), 2 * np.sqrt(t), colour="theory", theory=True)
    """

    x: ArrayLike
    low: ArrayLike
    high: ArrayLike


@dataclass(frozen=True, eq=False)
class Bars(Mark):
    """Bars from zero.

    Parameters
    ----------
    x, y : array_like
        Their centres and heights.
    width : float
        In the units of x.
    label, name, colour, opacity, theory
        Its words in the legend and in downloads, its look, and whether it is theory; see `Line`.

    Examples
    --------
    >>> chart = sb.Chart("Orders picked", [sb.Bars([0, 1, 2], [0.1, 0.7, 0.2])])
    """

    x: ArrayLike
    y: ArrayLike
    width: float = 0.8


@dataclass(frozen=True, eq=False)
class Stems(Mark):
    """Thin bars from zero, as in a correlogram.

    Parameters
    ----------
    x, y : array_like
    label, name, colour, opacity, theory
        Its words in the legend and in downloads, its look, and whether it is theory; see `Line`.

    Examples
    --------
    >>> chart = sb.Chart("Exact ACF", [sb.Stems(range(11), sb.AR(phi=0.7).acf(10))])
    """

    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True, eq=False)
class Points(Mark):
    """Markers, with or without error bars.

    Parameters
    ----------
    x, y : array_like
    low, high : array_like, optional
        The ends of the error bars.
    shape : {"dot", "ring", "cross", "square", "diamond", "triangle"}
    size : float
        In pixels.
    handle : str
        Lets the points be dragged on a page, which passes it to the experiment's `drag`.
    label, name, colour, opacity, theory
        Its words in the legend and in downloads, its look, and whether it is theory; see `Line`.

    Examples
    --------
    >>> estimates = sb.Points([1, 2], [0.4, 0.6], low=[0.3, 0.5], high=[0.5, 0.7])
    """

    x: ArrayLike
    y: ArrayLike
    low: ArrayLike | None = None
    high: ArrayLike | None = None
    shape: Literal["dot", "ring", "cross", "square", "diamond", "triangle"] = "dot"
    size: float = 3.0
    handle: str = ""


@dataclass(frozen=True, eq=False)
class Region(Mark):
    """A lightly shaded polygon with an outline.

    Parameters
    ----------
    x, y : array_like
        Its corners.
    label, name, colour, opacity, theory
        Its words in the legend and in downloads, its look, and whether it is theory; see `Line`.

    Examples
    --------
    >>> triangle = sb.Region([-2, 0, 2], [-1, 1, -1], label="stationary")
    """

    x: ArrayLike
    y: ArrayLike


@dataclass(frozen=True, kw_only=True, eq=False)
class Rule(Mark):
    """A line across the whole chart.

    Parameters
    ----------
    x, y : float, optional
        It is upright at `x`, or level at `y`.
    dashed : bool
    label, name, colour, opacity, theory
        Its words in the legend and in downloads, its look, and whether it is theory; see `Line`.

    Examples
    --------
    >>> promised = sb.Rule(y=0.05, label="5%")
    """

    x: float | None = None
    y: float | None = None
    colour: str = "muted"
    dashed: bool = True


@dataclass(frozen=True, eq=False)
class Label(Mark):
    """Words centred on a point.

    Parameters
    ----------
    x, y : float
    text : str
    label, name, colour, opacity, theory
        Its words in the legend and in downloads, its look, and whether it is theory; see `Line`.

    Examples
    --------
    >>> words = sb.Label(0, -0.8, "cycles", colour="muted")
    """

    x: float
    y: float
    text: str


@dataclass(frozen=True, eq=False)
class Heatmap(Mark):
    """Unit squares, centred on x = column and y = row. Name them with the `ticks` of an `Axis`.

    Parameters
    ----------
    values : array_like
        Of shape (rows, columns).
    limits : tuple of float
        The values with the lightest and the darkest colour.
    texts : list of list of str, optional
        Written in the squares.
    label, name, colour, opacity, theory
        Its words in the legend and in downloads, its look, and whether it is theory; see `Line`.

    Examples
    --------
    >>> squares = sb.Heatmap([[0.05, 0.9]], texts=[["5%", "90%"]])
    >>> chart = sb.Chart("Rejections", [squares], sb.Axis(ticks={0: "size", 1: "power"}))
    """

    values: ArrayLike
    limits: tuple[float, float] = (0.0, 1.0)
    texts: list[list[str]] | None = None
