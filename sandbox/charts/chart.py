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
    line = Line(np.arange(1, np.shape(y)[-1] + 1), y, **style)
    return Chart(title, [line], Axis("t", integer=True), axis or Axis(), description)
