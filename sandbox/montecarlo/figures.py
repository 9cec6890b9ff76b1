"""A study's figures: power curves, heat maps, and Davidson and MacKinnon's three plots."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from sandbox.charts import Axis, Chart, Heatmap, Line, Mark, Rule
from sandbox.core.errors import InputError
from sandbox.core.parameters import ALPHA, Choice
from sandbox.core.text import MISSING, level, percent
from sandbox.montecarlo.cells import Baseline, Cells, one_of
from sandbox.montecarlo.grids import label as grid_label
from sandbox.montecarlo.grids import shown as grid_value
from sandbox.montecarlo.inference import Estimate
from sandbox.montecarlo.rate_charts import (
    RATE_AXIS,
    curve_by_level,
    pvalue_plot,
    rate_marks,
    rejection_curve,
)
from sandbox.montecarlo.rows import Row, rate_rows
from sandbox.montecarlo.tables import KEY, marks_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KIND = Choice("kind", "power", ["power", "heatmap", "pvalue", "discrepancy", "size-power"])
PANELS = Choice("panels", "test", ["test", "process"])
MOST_PANELS, MOST_CURVES = 24, 8
FAILED = "† Some replications failed, and are left out."


class Figures(Cells):
    def charts(
        self,
        kind: str = "power",
        *,
        alpha: float = 0.05,
        x: str = "n",
        y: str | None = None,
        null: Baseline | None = None,
        n: int | None = None,
        panels: str = "test",
    ) -> list[Chart]:
        """One of "power", "heatmap", "pvalue", "discrepancy" or "size-power", as chart data.

        `x` and a heat map's `y` are "n", "process" or a grid parameter. `null` makes rates
        size-adjusted, and is the null of size-power curves. `n` keeps one sample size.
        Power curves have a panel for each "test", or for each "process" to compare the tests.
        """
        design, kind = self.design, KIND.check(kind)
        if not design.tests:
            raise InputError("These figures are of tests, and the study has none. See estimates().")
        sizes = design.sizes if n is None else [one_of("n", n, design.sizes)]
        adjusted_under = None if kind in ("pvalue", "discrepancy") else null
        rows = [
            row | {"sample": design.samples[row["process"], row["n"]]}
            for row in rate_rows(self, ALPHA.check(alpha), adjusted_under)
            if row["n"] in sizes
        ]
        if kind == "power":
            x = one_of("x", x, ["n", *design.parameters])
            found = _power_curves(rows, x, alpha, PANELS.check(panels))
        elif kind == "heatmap":
            axes = ["n", *design.parameters, "process"]
            y = y or next(axis for axis in axes if axis != x)
            found = _heat_maps(
                rows, one_of("x", x, axes), one_of("y", y, [a for a in axes if a != x])
            )
        else:
            found = _pvalue_plots(self, rows, kind, null)
        if len(found) > MOST_PANELS:
            raise InputError(
                f"The figure would have {len(found)} panels, and holds {MOST_PANELS}. Choose one "
                "n=, or draw a 'heatmap' with x= and y=."
            )
        return found


def draw(figure: "Figure", charts: Sequence[Chart], caption: str) -> "Figure":
    """Draw for print: legends stand beside the data, and panels that can share one do."""
    from matplotlib.ticker import PercentFormatter

    from sandbox.charts.drawing import draw_grid

    draw_grid(figure, charts, 2, caption)
    for image in (image for axes in figure.axes for image in axes.images if image.colorbar):
        image.colorbar.formatter = PercentFormatter(1)  # type: ignore[union-attr]
    keyed = [axes for axes in figure.axes if axes.get_legend()]
    if not keyed:
        return figure
    style: dict[str, Any] = {"fontsize": 9, "frameon": False}
    shared = len({tuple(axes.get_legend_handles_labels()[1]) for axes in keyed}) == 1
    legends = [axes.legend(loc="upper left", bbox_to_anchor=(1, 1), **style) for axes in keyed]
    inches = max(legend.get_window_extent().width for legend in legends) / figure.dpi
    if shared:
        for legend in legends:
            legend.remove()
        figure.legend(*keyed[0].get_legend_handles_labels(), loc="outside right upper", **style)
    figure.set_figwidth(figure.get_figwidth() + inches * (1 if shared else 2))
    return figure


def _coordinate(row: Row, axis: str) -> Any:
    return row[axis] if axis in ("n", "process") else row["sample"].parameters.get(axis)


def _rest(row: Row, *axes: str) -> str:
    """What tells a row from others at the same place on these axes."""
    sample = row["sample"]
    others = {name: value for name, value in sample.parameters.items() if name not in axes}
    parts = [] if "process" in axes else [sample.family, grid_label(others)]
    return ", ".join(filter(None, [*parts, "" if "n" in axes else f"n={sample.n}"]))


def _grouped(rows: Sequence[Row], key: Any) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


def _power_curves(rows: list[Row], x: str, alpha: float, panels: str) -> list[Chart]:
    rows = [row for row in rows if isinstance(_coordinate(row, x), int | float)]
    if not rows:
        raise InputError(f"x must be numerical for curves, and {x} is not. Draw a 'heatmap'.")
    keys = [lambda row: row["test"], lambda row: _rest(row, x)]
    panel_of, curve_of = keys if panels == "test" else reversed(keys)
    sizes = sorted({row["n"] for row in rows})
    axis = Axis(x) if x != "n" else Axis("n", log=True, ticks=sizes[:: len(sizes) // 9 + 1])
    found = []
    for name, panel in _grouped(rows, panel_of).items():
        title = ", ".join(filter(None, [name, "size-adjusted" * ("null" in rows[0])]))
        curves = list(_grouped(panel, curve_of).items())
        for first in range(0, len(curves), MOST_CURVES):
            marks: list[Mark] = [Rule(y=alpha, label=f"α = {level(alpha)}")]
            ends = []
            for index, (label, curve) in enumerate(curves[first : first + MOST_CURVES]):
                curve.sort(key=lambda row: _coordinate(row, x))
                kinds = "/".join(dict.fromkeys(row["kind"] for row in curve))
                label = f"{label} ({kinds}){' †' * any(row['failures'] for row in curve)}".strip()
                rates = [Estimate(r["rate"], r["se"], r["lower"], r["upper"]) for r in curve]
                marks += rate_marks([_coordinate(row, x) for row in curve], {label: rates}, index)
                ends.append(f"{label} from {percent(rates[0].value)} to {percent(rates[-1].value)}")
            description = f"Rejection rate against {x}, with 95% intervals: {'; '.join(ends)}."
            found.append(Chart(title, marks, axis, RATE_AXIS, description, _note(panel)))
    return found


def _note(rows: Sequence[Row]) -> str:
    """That some replications failed, and each test's first doubt about its size adjustment."""
    doubts = {row["test"]: row["doubts"][0] for row in reversed(rows) if row["doubts"]}
    failed = [FAILED] * any(row["failures"] for row in rows)
    return " ".join([*failed, *(f"{test}: {doubt}." for test, doubt in doubts.items())])


def _heat_maps(rows: list[Row], x: str, y: str) -> list[Chart]:
    rows = [row for row in rows if None not in (_coordinate(row, x), _coordinate(row, y))]
    found = []
    for (test, rest), panel in _grouped(rows, lambda row: (row["test"], _rest(row, x, y))).items():
        across, up = (list(dict.fromkeys(_coordinate(row, a) for row in panel)) for a in (x, y))
        values = np.full((len(up), len(across)), np.nan)
        texts = [[MISSING] * len(across) for _ in up]
        for row in panel:
            i, j = up.index(_coordinate(row, y)), across.index(_coordinate(row, x))
            values[i, j] = row["rate"]
            texts[i][j] = percent(row["rate"], 0) + marks_of(row)
        small = len(across) <= 10 and len(up) <= 12
        axes = [
            Axis(
                name, ticks={i: grid_value(v) for i, v in list(enumerate(at))[:: len(at) // 11 + 1]}
            )
            for name, at in ((x, across), (y, up))
        ]
        label = "size-adjusted rate" if "null" in panel[0] else "rejection rate"
        squares = Heatmap(values, texts=texts if small else None, label=label)
        used = "".join(map(marks_of, panel)) * small
        note = " ".join([*(KEY[mark] for mark in "*‡?" if mark in used), _note(panel)]).strip()
        title = ", ".join(filter(None, [test, rest]))
        found.append(
            Chart(title, [squares], axes[0], axes[1], f"The {label} by {x} and {y}.", note)
        )
    return found


def _pvalue_plots(results: Cells, rows: list[Row], kind: str, null: Baseline | None) -> list[Chart]:
    if kind == "size-power":
        if null is None:
            raise InputError("Size-power curves need null=, the process that gives the size.")
        rows = [row for row in rows if row["process"] != row["null"]]
    else:
        rows = [row for row in rows if row["kind"] in ("size", "unknown")]
    if not rows:
        raise InputError(f"No cell of this study is one that a {kind!r} plot shows.")
    found = []
    for (process, n), panel in _grouped(rows, lambda row: (row["process"], row["n"])).items():
        title = f"{process}, n={n}"
        labels = {row["test"]: row["test"] + " †" * bool(row["failures"]) for row in panel}
        if kind == "size-power":
            marks: list[Mark] = [Line([0, 1], [0, 1], width=1, dashed=True, colour="muted")]
            for index, (test, label) in enumerate(labels.items()):
                under_null = results.evidence(panel[0]["null"], test, n)
                cuts = np.sort(-under_null[~np.isnan(under_null)])
                own = -results.evidence(process, test, n)
                size = np.where(np.isnan(own), np.nan, np.searchsorted(cuts, own, "right"))
                curve = rejection_curve(size / (len(cuts) or math.nan))
                marks.append(curve_by_level(curve, label, index))
            axes = Axis("actual size", (0, 1), percent=True), Axis("power", (0, 1.02), percent=True)
            chart = Chart(title, marks, *axes, "Power against actual size; higher is better.")
        else:
            pvalues = {v: results.pvalues(process, k, n) for k, v in labels.items()}
            chart = pvalue_plot(title, pvalues, results.done[process, n], kind == "discrepancy")
        found.append(chart.but(note=_note(panel)))
    return found
