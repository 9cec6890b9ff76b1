"""A chart's numbers as CSV."""

import csv
import io
import math

import numpy as np

from sandbox.charts.chart import Chart
from sandbox.charts.marks import Heatmap, Label
from sandbox.core.text import spreadsheet_text

COLUMNS = ("x", "y", "low", "high", "values")


def chart_csv(chart: Chart) -> str:
    """One row for each point of each mark. Missing numbers are empty cells."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(["series", "x", "y", "low", "high", "value"])
    for position, mark in enumerate(chart.marks, 1):
        if isinstance(mark, Label):
            continue
        data = {name: getattr(mark, name, None) for name in COLUMNS}
        if isinstance(mark, Heatmap):
            data["y"], data["x"] = np.indices(np.shape(mark.values))
        name = spreadsheet_text(mark.label) or f"{type(mark).__name__.lower()} {position}"
        columns = [
            np.atleast_2d(cells) for cells in np.broadcast_arrays(*map(_cells, data.values()))
        ]
        several = len(columns[0]) > 1 and not isinstance(mark, Heatmap)
        for index, rows in enumerate(zip(*columns, strict=True), 1):
            series = f"{name}, {index}" if several else name
            writer.writerows((series, *row) for row in zip(*rows, strict=True))
    return out.getvalue()


def _cells(values: object) -> np.ndarray:
    array = np.asarray(values)
    if array.dtype.kind == "M":
        return np.asarray(np.datetime_as_string(array, unit="auto"))
    return np.asarray(np.frompyfunc(_cell, 1, 1)(array))


def _cell(value: float | None) -> str:
    """2 and 2.0 are written alike."""
    return "" if value is None or math.isnan(value) else repr(float(value)).removesuffix(".0")
