"""A printed table as LaTeX that needs only booktabs, and compiles with pdflatex."""

import math
import re
from collections.abc import Iterable
from itertools import pairwise

from sandbox.charts.blocks import with_minus_signs
from sandbox.charts.mathematics import Marked, joined, typeset
from sandbox.core.printing import GREEK
from sandbox.core.text import MISSING, subscript, superscript
from sandbox.montecarlo.layout import Printed

PAGE_LINES = 34  # of an article's page, leaving room for the caption and the notes
_SIGNS = {"≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "∞": "infty", "√": "surd"}
_ESCAPES = str.maketrans(
    {
        **{sign: rf"\{sign}" for sign in "&%$#_{}"},
        **{sign: f"${sign}$" for sign in "<>|"},
        **{sign: rf"$\{name}$" for sign, name in (GREEK | _SIGNS).items()},
        **{subscript(sign): f"$_{sign}$" for sign in "0123456789t-+"},
        **{superscript(digit): f"$^{digit}$" for digit in range(10)},
        "−": "$-$",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "[": "{[}",
        "]": "{]}",
        "*": r"$^{*}$",
        "†": r"$^\dagger$",
        "‡": r"$^\ddagger$",
        MISSING: "--",
        "\n": " ",
    }
)


def latex(table: Printed) -> str:
    """A table too long for a page goes on in further floats, under the same number."""
    columns = "l" * table.labels + "r" * (len(table.columns) - table.labels)
    heading = list(map(_text, table.columns))
    lines = []
    for index, page in enumerate(_pages(table)):
        lines += [
            *[r"\clearpage"] * (index % 10 == 9),  # LaTeX holds only so many waiting floats
            r"\begin{table}",
            rf"\centering{_size(table)}",
            r"\addtocounter{table}{-1}\caption[]{Continued.}"
            if index
            else rf"\caption{{{_text(table.caption)}}}"
            + rf"\label{{{table.label}}}" * bool(table.label),
            r"\smallskip",
            rf"\centerline{{\begin{{tabular}}{{{columns}}}",  # a wide one takes both margins
            r"\toprule",
            *_spans(table),
            " & ".join(heading) + r" \\",
            r"\midrule",
            *_body(table, page),
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\par\smallskip\footnotesize {_text(joined(' ', table.notes))}",
            "\\end{table}\n",
        ]
    return "\n".join(lines)


def _size(table: Printed) -> str:
    widths = [max(map(_letters, column)) for column in zip(table.columns, *table.rows, strict=True)]
    width = sum(widths) + 2 * len(widths) - 2
    return "" if width < 66 else r"\small" if width < 76 else r"\scriptsize\tabcolsep=4pt"


def _letters(text: str) -> int:
    return len(re.sub(r"\\[A-Za-z]+", "x", text) if isinstance(text, Marked) else text)


def _spans(table: Printed) -> list[str]:
    lines = []
    for spans in table.spans:
        cells, rules, first = [""] * table.labels, "", table.labels + 1
        for text, width in spans:
            cells.append(rf"\multicolumn{{{width}}}{{c}}{{{_text(text)}}}")
            rules += rf"\cmidrule(lr){{{first}-{first + width - 1}}}" * bool(text)
            first += width
        lines.append(" & ".join(cells) + rf" \\ {rules}")
    return lines


def _pages(table: Printed) -> list[range]:
    """Pages of even length, or of as many whole panels as fit."""
    rows = table.rows
    gaps = sum(above[0] != row[0] for above, row in pairwise(rows)) if _grouped(table) else 0
    lines = len(rows) + gaps / 2 + 1.5 * len(table.panels)
    pages = lines / (PAGE_LINES - len(table.spans))
    length = math.ceil(len(rows) / (pages if table.panels else math.ceil(pages)))
    starts = [0]
    while starts[-1] + length < len(rows):
        end = starts[-1] + length
        starts.append(max((i for i in table.panels if starts[-1] < i <= end), default=end))
    return [range(*ends) for ends in pairwise([*starts, len(rows)])]


def _grouped(table: Printed) -> bool:
    return table.labels > 1 and any(above[0] == row[0] for above, row in pairwise(table.rows))


def _body(table: Printed, page: range) -> list[str]:
    """Leading labels that repeat the row above are left out, and a gap sets off each group."""
    labels, grouped = table.labels, _grouped(table)
    lines: list[str] = []
    above: list[str] = []
    for index in page:
        row = table.rows[index]
        if table.panels and (index in table.panels or not lines):
            title = table.panels[max(first for first in table.panels if first <= index)]
            lines += [r"\midrule"] * bool(lines)
            lines.append(rf"\multicolumn{{{len(row)}}}{{c}}{{{_text(title)}}} \\")
            above = []
        same = next((i for i in range(labels) if row[i] != above[i]), 0) if above else 0
        if grouped and above and not same:
            lines.append(r"\addlinespace")
        cells = [*[""] * same, *map(_text, row[same:labels]), *map(_number, row[labels:])]
        lines.append(" & ".join(cells) + r" \\")
        above = row
    return lines


def symbols(parameters: Iterable[str]) -> dict[str, str]:
    """n, and each parameter that is named after a Greek letter, as mathematics."""
    greek = {name: f"\\{name}" for name in parameters if name in GREEK.values()}
    return {name: Marked([(source, True)]) for name, source in (greek | {"n": "n"}).items()}


def _text(text: str) -> str:
    return typeset(text, lambda part: with_minus_signs(part).translate(_ESCAPES))


def _number(cell: str) -> str:
    """Marks hang outside the column, so that the digits line up."""
    number = cell.rstrip("*‡?†")
    marks = cell[len(number) :]
    return _text(number) + (marks and rf"\rlap{{{_text(marks)}}}")
