"""A chart: plain data that can be changed and drawn."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sandbox.charts.marks import Line, Mark
from sandbox.charts.panel import Axis, Panel

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False)
class Chart(Panel):
    """Marks on two axes, as plain data. A page paints it, and `plot` draws it with matplotlib.

    Parameters
    ----------
    title : str
    marks : sequence
        Such as `Line` and `Points`, from back to front.
    x, y : Axis
    description : str
        The text alternative, for those who cannot see it.
    note : str
        Shown on the chart itself.
    square : bool
        Gives both axes one scale.
    wide : bool
        Asks for a row of its own.

    Examples
    --------
    >>> chart = sb.Chart("Squares", [sb.Line([1, 2, 3], [1, 4, 9])], description="They rise.")
    >>> len(chart.adding(sb.Rule(y=4)).but(wide=True).marks)
    2
    >>> figure = chart.plot()
    """

    def adding(self, *marks: Mark) -> "Chart":
        """This chart with more marks on top."""
        return replace(self, marks=[*self.marks, *marks])

    def but(self, **changes: object) -> "Chart":
        """This chart with, say, another title or axis."""
        return replace(self, **changes)  # type: ignore[arg-type]

    def plot(self) -> "Figure":
        """Draw with matplotlib."""
        from matplotlib import pyplot

        from sandbox.charts.drawing import draw_grid

        return draw_grid(pyplot.figure(), [self], 1, "")


def path_chart(
    title: str, y: ArrayLike, description: str, axis: Axis | None = None, **style: Any
) -> Chart:
    """A series, or each path of a batch, against t = 1..n.

    Parameters
    ----------
    title : str
    y : array_like
    description : str
        The text alternative.
    axis : Axis, optional
        The upright axis.
    **style
        Options of `Line`.

    Returns
    -------
    Chart

    Examples
    --------
    >>> y = sb.RandomWalk().simulate(100, seed=1)
    >>> chart = sb.path_chart("A walk", y, "It wanders.", sb.Axis.covering(y, -25, 25), width=1)
    """
    line = Line(np.arange(1, np.shape(y)[-1] + 1), y, **style)
    return Chart(title, [line], Axis("t", integer=True), axis or Axis(), description)
