"""A printed table as LaTeX that needs only booktabs, and compiles with pdflatex."""

import math
from itertools import pairwise

from sandbox.charts.blocks import with_minus_signs
from sandbox.core.printing import GREEK
from sandbox.core.text import MISSING, subscript, superscript
from sandbox.montecarlo.tables import Printed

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
    *widths, _ = (max(map(len, column)) for column in zip(table.columns, *table.rows, strict=True))
    width = sum(widths) + 2 * len(widths) + len(table.columns[-1])
    size = "" if width < 66 else r"\small" if width < 76 else r"\scriptsize\tabcolsep=4pt"
    columns = "l" * table.labels + "r" * (len(table.columns) - table.labels)
    heading = [
        rf"$\{name}$" if name in GREEK.values() else "$n$" if name == "n" else _text(name)
        for name in table.columns
    ]
    lines = []
    for index, page in enumerate(_pages(table)):
        lines += [
            *[r"\clearpage"] * (index % 10 == 9),  # LaTeX holds only so many waiting floats
            r"\begin{table}",
            rf"\centering{size}",
            r"\addtocounter{table}{-1}\caption[]{Continued.}"
            if index
            else rf"\caption{{{_text(table.caption)}}}",
            r"\smallskip",
            rf"\centerline{{\begin{{tabular}}{{{columns}}}",  # a wide one takes both margins
            r"\toprule",
            " & ".join(heading) + r" \\",
            r"\midrule",
            *_body(page, table.labels),
            r"\bottomrule",
            r"\end{tabular}}",
            rf"\par\smallskip\footnotesize {_text(' '.join(table.notes))}",
            "\\end{table}\n",
        ]
    return "\n".join(lines)


def _pages(table: Printed) -> list[list[list[str]]]:
    gaps = sum(above[0] != row[0] for above, row in pairwise(table.rows))
    pages = math.ceil((len(table.rows) + gaps / 2) / PAGE_LINES)
    length = math.ceil(len(table.rows) / pages)
    return [table.rows[first : first + length] for first in range(0, len(table.rows), length)]


def _body(rows: list[list[str]], labels: int) -> list[str]:
    """Leading labels that repeat the row above are left out, and a gap sets off each group."""
    grouped = any(above[0] == row[0] for above, row in pairwise(rows))
    lines: list[str] = []
    above = [""] * labels
    for row in rows:
        same = next((i for i in range(labels) if row[i] != above[i]), 0)
        if grouped and lines and not same:
            lines.append(r"\addlinespace")
        cells = [*[""] * same, *map(_text, row[same:labels]), *map(_number, row[labels:])]
        lines.append(" & ".join(cells) + r" \\")
        above = row
    return lines


def _text(text: str) -> str:
    return with_minus_signs(text).translate(_ESCAPES)


def _number(cell: str) -> str:
    """Marks hang outside the column, so that the digits line up."""
    number = cell.rstrip("*‡?†")
    marks = cell[len(number) :]
    return _text(number) + (marks and rf"\rlap{{{_text(marks)}}}")
