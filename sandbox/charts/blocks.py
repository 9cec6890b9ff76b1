"""What stands beside charts on a page, in a report and in a script's output.

Every string here is plain text, and is escaped by whatever writes it into markup.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from sandbox.charts.chart import Chart
from sandbox.core.printing import aligned, printable


@dataclass(frozen=True)
class Text:
    """A few sentences, after an optional bold `heading`."""

    text: str
    heading: str = ""
    tone: Literal["plain", "good", "warning"] = "plain"
    theory: bool = False

    def __str__(self) -> str:
        return printable(f"{self.heading} {self.text}".strip())


@dataclass(frozen=True)
class Equation:
    """Mathematics, as LaTeX and as plain text."""

    latex: str
    text: str

    def __str__(self) -> str:
        return printable(self.text)


@dataclass(frozen=True)
class Table:
    """Cells that are already formatted. The first cell of a row names it."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""

    def __str__(self) -> str:
        return f"{printable(self.title)}\n{aligned([self.columns, *self.rows])}".strip("\n")


Block = Chart | Text | Equation | Table
# Blocks from top to bottom. A list inside is a row, and a list inside a row is a column.
Layout = Sequence[Any]


def flattened(layout: Iterable[Any]) -> list[Any]:
    """The blocks of a layout, whose nested lists are rows and columns, in reading order."""
    return [
        block
        for item in layout
        for block in (flattened(item) if isinstance(item, list | tuple) else [item])
    ]
