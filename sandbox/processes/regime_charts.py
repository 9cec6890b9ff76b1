"""Charts of a threshold autoregression's two regimes."""

from typing import Any

import numpy as np

from sandbox.charts import Axis, Chart, Label, Line, Points, Region, Rule
from sandbox.core.text import number


def region_chart(process: Any, draggable: bool) -> Chart:
    below, above = process.below, process.above
    low, high = min(-3.2, below - 0.2, above - 0.2), max(1.6, below + 0.2, above + 0.2)
    curve = -np.geomspace(-low, -1 / low, 41)
    corners = np.append(curve, [1, 1, low]), np.append(1 / curve, [low, 1, 1])
    marks = [
        Region(*corners, name="stationary", colour="green", theory=True),
        Line([low, high], [low, high], name="an AR(1)", dashed=True, width=1, colour="muted"),
        Label(-1.8, 0.4, "stationary", colour="muted", theory=True),
        Points([below], [above], size=5, handle="regimes" if draggable else ""),
    ]
    return Chart(
        "Where the regimes are stationary",
        marks,
        Axis("φ below", (low, high)),
        Axis("φ above", (low, high)),
        f"The coefficients {number(below)} and {number(above)}, against the region where both of "
        "them and their product are below 1. On the diagonal the process is an AR(1).",
    )


def skeleton_chart(process: Any) -> Chart:
    threshold, constant = process.threshold, process.constant
    reach = 1.2 * abs(threshold) + 4 * process.sigma
    last = np.array([-reach, threshold, threshold, threshold, reach])
    slopes = np.array([process.below, process.below, np.nan, process.above, process.above])
    marks = [
        Line([-reach, reach], [-reach, reach], label="no change", width=1, colour="muted"),
        Rule(x=threshold, label="threshold", dashed=True, colour="muted"),
        Line(last, constant + slopes * last, name="expected", colour="theory", theory=True),
    ]
    return Chart(
        "Expected next value",
        marks,
        Axis("last value"),
        Axis(),
        f"A line of slope {number(process.below)} below {number(threshold)}, and of slope "
        f"{number(process.above)} from there on.",
    )
