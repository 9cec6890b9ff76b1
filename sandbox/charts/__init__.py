"""What a chart is, the text that goes beside it, and how matplotlib draws it."""

from sandbox.charts.blocks import Block, Equation, Layout, Table, Text
from sandbox.charts.chart import Chart
from sandbox.charts.marks import Band, Bars, Heatmap, Label, Line, Mark, Points, Region, Rule, Stems
from sandbox.charts.output import figure, show
from sandbox.charts.panel import Axis

__all__ = [
    "Axis", "Band", "Bars", "Block", "Chart", "Equation", "Heatmap", "Label", "Layout", "Line",
    "Mark", "Points", "Region", "Rule", "Stems", "Table", "Text", "figure", "show",
]  # fmt: skip
