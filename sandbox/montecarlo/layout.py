"""Where each number of a table goes: in which panel, row and column."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from sandbox.charts.mathematics import joined
from sandbox.core.errors import InputError
from sandbox.core.text import MISSING, listing
from sandbox.montecarlo.grids import as_list

Names = str | Sequence[str]
MOST_COLUMNS = 1000


class Entry(NamedTuple):
    """A cell's text, and its place along each dimension, such as {"n": "100"}.

    It is left out of a dimension that does not bear on it.
    """

    place: Mapping[str, str]
    text: str


@dataclass(frozen=True)
class Printed:
    """The first `labels` columns name a row, and the rest hold numbers.

    `spans` are headings above those, each with its number of columns. `panels` has a title for
    the row at which each starts.
    """

    caption: str
    columns: list[str]
    rows: list[list[str]]
    labels: int
    notes: list[str]
    spans: list[list[tuple[str, int]]]
    panels: dict[int, str]
    label: str = ""


class Arrangement(NamedTuple):
    panels: list[str]
    rows: list[str]
    columns: list[str]
    fixed: list[str]  # those with one value, which a note gives


def arrange(
    entries: Sequence[Entry],
    usual_rows: list[str],
    usual_columns: list[str],
    asked: Mapping[str, Names | None],
) -> Arrangement:
    """The dimensions where they were asked for, and the rest where they usually go."""
    known = [*usual_rows, *usual_columns]
    given = {part: as_list(names) for part, names in asked.items() if names is not None}
    named = [name for names in given.values() for name in names]
    for name in named:
        if name not in known or named.count(name) > 1:
            raise InputError(
                f"rows, columns and panels take {listing(map(repr, known))}, each once at most, "
                f"and not {name!r}{' twice' * (name in known)}."
            )
    panels, rows, columns = (given.get(part, []) for part in ("panels", "rows", "columns"))
    fixed = []
    for name in (name for name in known if name not in named):
        usual = "rows" if name in usual_rows else "columns"
        varies = len({entry.place[name] for entry in entries if name in entry.place}) > 1
        if not varies and (usual in given or name == "alpha"):
            fixed.append(name)
        elif usual not in given:
            (rows if usual == "rows" else columns).append(name)
        else:
            (rows if "columns" in given else columns).append(name)
    return Arrangement(panels, rows, columns, fixed)


def lay_out(
    entries: Sequence[Entry],
    where: Arrangement,
    names: Mapping[str, str],
    caption: str,
    notes: list[str],
) -> Printed:
    """`names` renames dimensions. Values keep the order in which they first come."""
    order: dict[str, dict[str, int]] = {name: {} for part in where for name in part}
    for entry in entries:
        for name, value in entry.place.items():
            order[name].setdefault(value, len(order[name]))

    def keys(dimensions: list[str], entry: Entry) -> tuple[str, ...]:
        return tuple(entry.place.get(name, "") for name in dimensions)

    def ordered(dimensions: list[str]) -> list[tuple[str, ...]]:
        found = dict.fromkeys(keys(dimensions, entry) for entry in entries)
        ranks = [order[name] for name in dimensions]
        return sorted(
            found, key=lambda key: [r.get(v, -1) for r, v in zip(ranks, key, strict=True)]
        )

    def words(name: str, value: str) -> str:
        bare = name in ("process", "test", "estimator", "quantity", "measure", "alpha")
        return value if bare or not value else joined(" = ", [names.get(name, name), value])

    down, across = ordered(where.panels + where.rows), ordered(where.columns)
    if len(across) > MOST_COLUMNS:
        raise InputError(f"The table would have {len(across):,} columns. Move some to rows.")
    cells = {(keys(where.panels + where.rows, e), keys(where.columns, e)): e.text for e in entries}
    depth, labels = len(where.panels), [names.get(name, name) for name in where.rows]
    rows = [
        [
            *(value or MISSING for value in row[depth:]),
            *(cells.get((row, c), MISSING) for c in across),
        ]
        for row in down
    ]
    panels = {
        index: joined(", ", map(words, where.panels, row))
        for index, row in enumerate(down)
        if depth and (not index or row[:depth] != down[index - 1][:depth])
    }
    headings = [list(map(words, where.columns, key)) or [""] for key in across]
    for heading in headings:  # one without a last word, as a test beside a grid of them, sinks
        heading.sort(key=bool)
    spans = [
        [(key[-1], len(list(run))) for key, run in groupby(h[: level + 1] for h in headings)]
        for level in range(len(where.columns) - 1)
    ]
    constants = [
        words(name, value) for name in where.fixed for value in order[name] if name != "alpha"
    ]
    notes = [joined("", ["Throughout: ", joined(", ", constants), "."])] * bool(constants) + notes
    columns = [*labels, *(heading[-1] for heading in headings)]
    return Printed(caption, columns, rows, len(labels), notes, spans, panels)
