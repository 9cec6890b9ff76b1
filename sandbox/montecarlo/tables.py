"""Results laid out for reading: as plain text and as Markdown."""

import math
import re
from collections import Counter
from dataclasses import dataclass

from sandbox.charts.blocks import with_minus_signs
from sandbox.core.printing import aligned
from sandbox.core.text import MISSING, fixed, level, listing, number
from sandbox.montecarlo.cells import Baseline, Cells
from sandbox.montecarlo.design import Design
from sandbox.montecarlo.grids import entry, label, shown
from sandbox.montecarlo.rows import Levels, Row, estimate_rows, rate_rows

MARKS = {"size": "*", "neither": "‡", "unknown": "?"}
MOST_PRINTED_ROWS = 100
KEY = {
    "*": "* size: the null is true.",
    "‡": "‡ neither hypothesis is true.",
    "?": "? not known to be size or power.",
    "†": "† some replications failed, and are left out.",
}


@dataclass(frozen=True)
class Printed:
    """The first `labels` columns name a row, and the rest hold numbers."""

    caption: str
    columns: list[str]
    rows: list[list[str]]
    labels: int
    notes: list[str]


def printed(results: Cells, alpha: Levels, null: Baseline | None, provenance: str) -> list[Printed]:
    found = []
    if results.design.tests:
        found.append(_rates(results, rate_rows(results, alpha, null), null, provenance))
    if results.design.estimators:
        found.append(_estimates(results, estimate_rows(results), provenance))
    return found


def _with_error(value: float, se: float, decimals: int) -> str:
    return MISSING if math.isnan(value) else f"{fixed(value, decimals)} ({fixed(se, decimals)})"


def _process_columns(design: Design) -> tuple[list[str], dict[str, list[str]]]:
    """The columns that name a process, a grid's parameters among them, and each one's cells."""
    samples = [design.samples[name, design.sizes[0]] for name in design.processes]
    named = not design.parameters or any(sample.family for sample in samples)
    cells = {
        sample.name: [sample.family] * named
        + [shown(sample.parameters.get(name, MISSING)) for name in design.parameters]
        for sample in samples
    }
    return ["process"] * named + design.parameters, cells


def _rates(results: Cells, rows: list[Row], null: Baseline | None, provenance: str) -> Printed:
    alphas = list(dict.fromkeys(row["alpha"] for row in rows))
    several = len(alphas) > 1
    decimals = 1 if results.replications < 100_000 else 2 if results.replications < 10**7 else 3
    labels, names = _process_columns(results.design)
    labels += ["n", *["level"] * several]
    lines: dict[tuple[str, int, float], list[str]] = {}
    for row in rows:
        start = [*names[row["process"]], f"{row['n']:,}", *[level(row["alpha"])] * several]
        cell = _with_error(100 * row["rate"], 100 * row["se"], decimals) + marks_of(row)
        lines.setdefault((row["process"], row["n"], row["alpha"]), start).append(cell)
    marks = "".join(map(marks_of, rows))
    key = [words for mark, words in KEY.items() if mark in marks]
    if any(row["kind"] == "power" for row in rows):
        key.append("The others are power." if marks.strip("†") else "All are power.")
    what = "Rejection rates"
    if null is not None:
        under = null if isinstance(null, str) else label({k: entry(v) for k, v in null.items()})
        what += f", size-adjusted under {under},"
    at = "" if several else f" at the {level(alphas[0])} level"
    return Printed(
        f"{what} in percent{at}, with Monte Carlo standard errors. {provenance}",
        [*labels, *results.design.tests],
        list(lines.values()),
        len(labels),
        [" ".join(key), *_failures(results, rows, "test"), *_assumptions(results.design, rows)],
    )


def marks_of(row: Row) -> str:
    return MARKS.get(row["kind"], "") + "†" * bool(row["failures"])


def _failures(results: Cells, rows: list[Row], role: str) -> list[str]:
    """Each method's commonest reason for failing."""
    reasons: dict[str, Counter[str]] = {}
    for cell in dict.fromkeys((r["process"], r[role], r["n"]) for r in rows if r["failures"]):
        failures = results.outcome(*cell).failures
        reasons.setdefault(cell[1], Counter()).update({k: len(v) for k, v in failures.items()})
    return [
        f"{method} failed most often with: {counts.most_common(1)[0][0].rstrip('.')}."
        for method, counts in reasons.items()
    ]


def _assumptions(design: Design, rows: list[Row]) -> list[str]:
    """Each note once, with the tests and the processes that it is about."""
    processes: dict[tuple[str, str], dict[str, None]] = {}
    for row in rows:
        broken = design.truths[row["process"], row["test"], row["n"]].note
        for note in filter(None, [broken, *row["doubts"]]):
            processes.setdefault((note, row["test"]), {})[row["process"]] = None
    tests: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for (note, test), names in processes.items():
        tests.setdefault((note, tuple(names)), []).append(test)
    return [f"{listing(of)}: {note} ({_some(names)})." for (note, names), of in tests.items()]


def _some(names: tuple[str, ...]) -> str:
    return "; ".join(names) if len(names) < 4 else f"{names[0]} and {len(names) - 1} more"


def _estimates(results: Cells, rows: list[Row], provenance: str) -> Printed:
    labels, processes = _process_columns(results.design)
    labels += ["estimator", "n", "quantity"]

    def cells(row: Row) -> list[str]:
        se = row["mean_se"]
        decimals = min(max(1 - math.floor(math.log10(se)), 0), 8) if 0 < se < math.inf else 3
        measures = [_with_error(row[k], row[f"{k}_se"], decimals) for k in ("mean", "bias", "rmse")]
        measures[0] += "†" * bool(row["failures"])
        coverage = _with_error(100 * row["coverage"], 100 * row["coverage_se"], 1)
        names = [*processes[row["process"]], row["estimator"], f"{row['n']:,}", row["quantity"]]
        return [*names, number(row["truth"], 4), *measures, coverage]

    return Printed(
        f"Estimates, with Monte Carlo standard errors. {provenance}",
        [*labels, "truth", "mean", "bias", "RMSE", "coverage, %"],
        list(map(cells, rows)),
        len(labels),
        [KEY["†"]] * any(row["failures"] for row in rows) + _failures(results, rows, "estimator"),
    )


def plain(table: Printed) -> str:
    rows, notes = table.rows, table.notes
    if len(rows) > MOST_PRINTED_ROWS:
        rows = [*rows[:20], ["…"] * len(table.columns), *rows[-20:]]
        notes = [f"40 of {len(table.rows):,} rows. to_markdown() has them all.", *notes]
    return "\n".join([table.caption, aligned([table.columns, *rows]), *notes])


def markdown(table: Printed) -> str:
    def text(cell: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", with_minus_signs(" ".join(cell.split())))

    rule = ["---"] * table.labels + ["--:"] * (len(table.columns) - table.labels)
    rows = [map(text, table.columns), rule, *(map(text, row) for row in table.rows)]
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([text(table.caption), body, *map(text, table.notes)]) + "\n"
