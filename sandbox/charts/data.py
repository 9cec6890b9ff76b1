"""A chart's numbers as CSV."""

import csv
import io
import math
from collections.abc import Iterator, Mapping

import numpy as np

from sandbox.charts.chart import Chart
from sandbox.charts.marks import Bars, Heatmap, Label, Mark
from sandbox.charts.naming import named
from sandbox.charts.panel import Axis
from sandbox.core.text import spreadsheet_text

COLUMNS = ("x", "y", "low", "high", "values")
HEADER = ("series", "x", "y", "low", "high", "value", "x_label", "y_label")


def chart_csv(chart: Chart) -> str:
    """One row for each point of each series, with its axes' words. Missing numbers are empty."""
    rows: list[list[str]] = []
    earlier: dict[tuple[str, ...], list[str]] = {}
    for mark in named(chart):
        own = {}
        for row in _rows(mark, chart):
            # A series may be drawn twice, as a line and as points with error bars.
            if row[2] and (twin := earlier.get(tuple(row[:3]))):
                twin[:] = [old or new for old, new in zip(twin, row, strict=True)]
            else:
                rows.append(row)
                own[tuple(row[:3])] = row
        earlier |= own
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([HEADER, *rows])
    return out.getvalue()


def _rows(mark: Mark, chart: Chart) -> Iterator[list[str]]:
    if isinstance(mark, Label):
        return
    data = {name: getattr(mark, name, None) for name in COLUMNS}
    if isinstance(mark, Heatmap):
        data["y"], data["x"] = np.indices(np.shape(mark.values))
    across = data["x"]
    if isinstance(mark, Bars) and isinstance(chart.x.ticks, Mapping):
        across = _nearest(mark.x, list(chart.x.ticks), len(chart.marks) * mark.width / 2)
    labels = _words(chart.x, across), _words(chart.y, data["y"])
    columns = np.broadcast_arrays(_series(mark), *map(_cells, data.values()), *labels)
    yield from map(list, zip(*(column.ravel().tolist() for column in columns), strict=True))


def _series(mark: Mark) -> np.ndarray:
    """The names, shaped to go with the mark's points."""
    shape = np.shape(getattr(mark, "y", 0))
    names = [mark.name] if isinstance(mark.name, str) else list(mark.name)
    if len(shape) == 2 and len(names) < shape[0]:
        names = [f"{names[0]}, {row + 1} of {shape[0]}" for row in range(shape[0])]
    cells = np.array(list(map(spreadsheet_text, names)), object)
    return cells[:, None] if len(shape) == 2 else cells


def _nearest(values: object, ticks: list[float], reach: float) -> np.ndarray:
    """Bars in a group stand beside the tick that names them."""
    gaps = np.subtract.outer(np.asarray(values, float), ticks)
    return np.where(abs(gaps).min(-1) <= reach, np.take(ticks, abs(gaps).argmin(-1)), np.nan)


def _words(axis: Axis, positions: object) -> np.ndarray:
    """The axis's label, with the tick's words wherever a position has some."""
    if not isinstance(ticks := axis.ticks, Mapping):
        return np.array(spreadsheet_text(axis.label), object)

    def words(position: float) -> str:
        return spreadsheet_text(": ".join(filter(None, [axis.label, ticks.get(position)])))

    return np.asarray(np.frompyfunc(words, 1, 1)(np.asarray(positions)))


def _cells(values: object) -> np.ndarray:
    array = np.asarray(values)
    if array.dtype.kind == "M":
        return np.asarray(np.datetime_as_string(array, unit="auto"))
    return np.asarray(np.frompyfunc(_cell, 1, 1)(array))


def _cell(value: float | None) -> str:
    """2 and 2.0 are written alike."""
    return "" if value is None or math.isnan(value) else repr(float(value)).removesuffix(".0")
