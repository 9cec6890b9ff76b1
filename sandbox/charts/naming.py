"""A name for every mark of a chart, from the chart's own words."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sandbox.charts.chart import Chart
from sandbox.charts.marks import Band, Label, Line, Mark, Region, Rule
from sandbox.charts.palette import SEEN_AS
from sandbox.core.text import number


def named(chart: Chart) -> list[Mark]:
    """The marks, each with a `name`. Any that would share a guessed one add their look to it."""
    names = [mark.name or mark.label or _twins_name(mark, chart) for mark in chart.marks]
    guesses = {i: _guess(chart.marks[i], chart) for i, name in enumerate(names) if not name}
    taken = Counter([*guesses.values(), *(name for name in names if isinstance(name, str))])
    for i, guess in guesses.items():
        names[i] = guess if taken[guess] == 1 else f"{guess} ({_look(chart.marks[i])})"
    return [replace(mark, name=name) for mark, name in zip(chart.marks, names, strict=True)]


def _twins_name(mark: Mark, chart: Chart) -> str | Sequence[str]:
    """A line through labelled points, or the points on a labelled line, are the same series."""
    for other in _labelled_alike(mark, chart):
        if all(
            hasattr(mark, side) and _equal(getattr(mark, side), getattr(other, side, None))
            for side in "xy"
        ):
            return other.name or other.label
    return ""


def _equal(first: object, second: object) -> bool:
    one, other = np.asarray(first), np.asarray(second)
    return np.array_equal(one, other, equal_nan=one.dtype.kind == other.dtype.kind == "f")


def _labelled_alike(mark: Mark, chart: Chart) -> list[Mark]:
    return [other for other in chart.marks if other.label and other.colour == mark.colour]


def _guess(mark: Mark, chart: Chart) -> str:
    subject = chart.title or chart.y.label or "values"
    match mark:
        case Label():
            return mark.text
        case Rule():
            way, at = ("upright", mark.x) if mark.y is None else ("level", mark.y)
            return f"{way} line at {number(at, 4) if isinstance(at, float) else at}"
        case Band():
            lines = [other for other in _labelled_alike(mark, chart) if isinstance(other, Line)]
            return f"{lines[0].label if lines else subject}: band"
        case Region():
            return f"{subject}: outline"
    return f"{subject}: theory" if mark.theory else subject


def _look(mark: Mark) -> str:
    shape = getattr(mark, "shape", None)
    kind = f"{shape}{'es' if shape == 'cross' else 's'}" if shape else type(mark).__name__.lower()
    plural = "s" * (isinstance(mark, Line) and np.ndim(mark.y) == 2)
    dashed = "dashed " * (isinstance(mark, Line) and mark.dashed)
    return f"{dashed}{SEEN_AS.get(mark.colour, mark.colour)} {kind}{plural}"
