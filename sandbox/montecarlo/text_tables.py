"""A table as plain text and as Markdown, which have one line of headings."""

import re

from sandbox.charts.blocks import with_minus_signs
from sandbox.charts.mathematics import joined, typeset
from sandbox.core.printing import aligned
from sandbox.montecarlo.layout import Printed

MOST_PRINTED_ROWS = 100


def _flat(table: Printed) -> tuple[list[str], list[list[str]], int]:
    """Headings, rows and the number of labels, with spans joined in and panels as a column."""
    above = [[text for text, width in spans for _ in range(width)] for spans in table.spans]
    across = zip(*above, table.columns[table.labels :], strict=True)
    columns = [*table.columns[: table.labels], *(joined(", ", parts) for parts in across)]
    if not table.panels:
        return columns, table.rows, table.labels
    rows = [[table.panels.get(index, ""), *row] for index, row in enumerate(table.rows)]
    return ["", *columns], rows, table.labels + 1


def plain(table: Printed) -> str:
    (columns, rows, _), notes = _flat(table), table.notes
    if len(rows) > MOST_PRINTED_ROWS:
        rows = [*rows[:20], ["…"] * len(columns), *rows[-20:]]
        notes = [f"40 of {len(table.rows):,} rows. to_markdown() has them all.", *notes]
    return "\n".join([table.caption, aligned([columns, *rows]), *notes])


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", with_minus_signs(re.sub(r"\s+", " ", text)))


def _markdown(text: str) -> str:
    # In mathematics too, a bar would end the cell and an angle start a tag.
    signs = {"|": r"\vert ", "<": r"\lt ", ">": r"\gt ", "[": r"\lbrack ", "`": "'"}
    return typeset(text, _escaped, str.maketrans(signs)).strip()


def markdown(table: Printed) -> str:
    columns, cells, labels = _flat(table)
    rule = ["---"] * labels + ["--:"] * (len(columns) - labels)
    rows = [map(_markdown, columns), rule, *(map(_markdown, row) for row in cells)]
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([_markdown(table.caption), body, *map(_markdown, table.notes)]) + "\n"
