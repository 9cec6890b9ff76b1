"""Figures of estimators: sampling distributions, and accuracy along n or a parameter."""

import math

import numpy as np

from sandbox.charts import Axis, Chart, Line, Mark, Rule
from sandbox.charts.mathematics import joined
from sandbox.charts.palette import series_colour, series_dashed
from sandbox.core.errors import InputError
from sandbox.core.text import number
from sandbox.montecarlo.cells import Cells, one_of
from sandbox.montecarlo.curves import FAILED, Coordinates, grouped
from sandbox.montecarlo.inference import Estimate
from sandbox.montecarlo.rate_charts import rate_marks
from sandbox.montecarlo.rows import Row, estimate_rows
from sandbox.processes.ensemble import Z_95

# Each measure's words, and what an estimator must have for it.
_MEASURES = {
    "bias": ("bias", "a truth"),
    "median_bias": ("median bias", "a truth"),
    "rmse": ("RMSE", "a truth"),
    "coverage": ("coverage", "a truth and intervals"),
    "length": ("mean length of the interval", "intervals"),
}
KINDS = ("distribution", *_MEASURES)
MOST_BINS = 40


def charts(
    results: Cells,
    places: Coordinates,
    kind: str,
    x: str,
    sizes: list[int],
    panels: str,
    quantity: str | None,
) -> list[Chart]:
    if not results.design.estimators:
        raise InputError(f"A {kind!r} plot is of estimators, and the study has none.")
    rows = [row for row in estimate_rows(results) if row["n"] in sizes]
    if kind in _MEASURES:
        rows = [row for row in rows if math.isfinite(row[kind])]
        if not rows:
            raise InputError(f"A {kind!r} plot needs an estimator with {_MEASURES[kind][1]}.")
    quantities = grouped(rows, lambda row: row["quantity"])
    found = []
    for name in [one_of("quantity", quantity, quantities)] if quantity else quantities:
        of = "" if name == "estimate" else f" of {name}"
        if kind == "distribution":
            found += _distributions(results, places, quantities[name], name, panels)
        else:
            found += _curves(places, quantities[name], kind, of, x, panels)
    return found


def _label(name: str, rows: list[Row]) -> str:
    return joined(" ", [name, "†" * any(row["failures"] for row in rows)])


def _note(rows: list[Row]) -> str:
    return FAILED * any(row["failures"] for row in rows)


def _curves(
    places: Coordinates, rows: list[Row], kind: str, of: str, x: str, panels: str
) -> list[Chart]:
    words, found = _MEASURES[kind][0] + of, []
    for title, axis, curves in places.panels(rows, "estimator", x, panels):
        marks: list[Mark] = [Rule(y=0)] if "bias" in kind else []
        marks += [Rule(y=0.95, label="95%")] * (kind == "coverage")
        ends = []
        for index, (name, curve) in enumerate(curves.items()):
            pairs = [(row[kind], row[f"{kind}_se"]) for row in curve]
            points = [Estimate(v, se, v - Z_95 * se, v + Z_95 * se) for v, se in pairs]
            at = [places.at(row, x) for row in curve]
            marks += rate_marks(at, {_label(name, curve): points}, index)
            ends.append(f"{name} from {number(pairs[0][0])} to {number(pairs[-1][0])}")
        description = f"The {words} against {x}, with 95% intervals: {'; '.join(ends)}."
        note = _note([row for curve in curves.values() for row in curve])
        found.append(
            Chart(title, marks, axis, Axis(words, percent=kind == "coverage"), description, note)
        )
    return found


def _distributions(
    results: Cells, places: Coordinates, rows: list[Row], quantity: str, panels: str
) -> list[Chart]:
    """Each panel compares the sample sizes, or with panels="process" the estimators."""
    keys = [
        lambda row: joined(", ", [places.method(row), places.sample(row, "n")]),
        lambda row: places.sample(row, "process"),
    ]
    panel_of, curve_of = (places.sample, places.method) if panels == "process" else keys
    found = []
    for title, panel in grouped(rows, panel_of).items():
        marks: list[Mark] = []
        means = []
        for index, row in enumerate(panel):
            values = results.values(row["process"], row["estimator"], row["n"], quantity)
            label = _label(curve_of(row), [row])
            marks += _density(values[np.isfinite(values)], label, index)
            means.append(f"{label} {number(row['mean'])}")
        truths = sorted({row["truth"] for row in panel if math.isfinite(row["truth"])})
        marks += [Rule(x=truth, label="truth", colour="ink") for truth in truths]
        description = f"Sampling distributions of {quantity}. Their means: {'; '.join(means)}."
        note = joined(" ", ["The outer 0.5% at each end is not drawn.", _note(panel)])
        found.append(
            Chart(title, marks, Axis(quantity), Axis("density", (0, None)), description, note)
        )
    return found


def _density(values: np.ndarray, label: str, index: int) -> list[Mark]:
    """A histogram's outline, since smoothing would hide a pile-up on a boundary."""
    if not len(values):
        return []
    colour = series_colour(index)
    low, high = np.quantile(values, [0.005, 0.995])
    if high - low <= 1e-12 * abs(high):
        return [Rule(x=float(low), label=label, colour=colour, dashed=False)]
    bins = min(math.isqrt(len(values)), MOST_BINS)
    whole = high - low < 100 and (values == values.round()).all()
    edges = np.arange(round(low) - 0.5, high + 1) if whole else np.linspace(low, high, bins + 1)
    heights = np.histogram(values, edges)[0] / (len(values) * np.diff(edges))
    outline = np.repeat(edges, 2), np.r_[0, np.repeat(heights, 2), 0]
    return [Line(*outline, label=label, colour=colour, dashed=series_dashed(index))]
