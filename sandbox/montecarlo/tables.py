"""Results laid out for reading: as plain text, Markdown and booktabs LaTeX."""

import math
import re
from dataclasses import dataclass

from sandbox.core.text import MISSING, aligned, fixed, level, number
from sandbox.montecarlo.answers import Answers, Levels, Row
from sandbox.montecarlo.cells import Null

MARKS = {"size": "*", "neither": "‡", "unknown": "?"}
_KEY = {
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


def printed(results: Answers, alpha: Levels, null: Null | None, provenance: str) -> list[Printed]:
    found = []
    if results.design.tests:
        found.append(_rates(results, results.rate_rows(alpha, null), null, provenance))
    if results.design.estimators:
        found.append(_estimates(results.estimate_rows(), provenance))
    return found


def _with_error(value: float, se: float, decimals: int) -> str:
    return MISSING if math.isnan(value) else f"{fixed(value, decimals)} ({fixed(se, decimals)})"


def _rates(results: Answers, rows: list[Row], null: Null | None, provenance: str) -> Printed:
    alphas = list(dict.fromkeys(row["alpha"] for row in rows))
    decimals = 1 if results.replications < 100_000 else 2 if results.replications < 10**7 else 3
    lines: dict[tuple[str, ...], list[str]] = {}
    marks: set[str] = set()
    notes: dict[str, dict[str, None]] = {}
    for row in rows:
        key = (row["process"], f"{row['n']:,}", level(row["alpha"]))[: 2 + (len(alphas) > 1)]
        mark = MARKS.get(row["kind"], "") + "†" * bool(row["failures"])
        cell = _with_error(100 * row["rate"], 100 * row["se"], decimals)
        lines.setdefault(key, []).append(cell + mark)
        marks |= set(mark)
        if note := results.design.truths[row["process"], row["test"], row["n"]].note:
            notes.setdefault(f"{row['test']}: {note}", {})[row["process"]] = None
    labels = ["process", "n", "level"][: 2 + (len(alphas) > 1)]
    what = "Rejection rates" if null is None else f"Rejection rates, size-adjusted under {null},"
    at = f" at the {level(alphas[0])} level" if len(alphas) == 1 else ""
    key_words = [words for mark, words in _KEY.items() if mark in marks]
    if any(row["kind"] == "power" for row in rows):
        key_words.append("The others are power." if marks - {"†"} else "All are power.")
    return Printed(
        f"{what} in percent{at}, with Monte Carlo standard errors. {provenance}",
        [*labels, *results.design.tests],
        [[*key, *cells] for key, cells in lines.items()],
        len(labels),
        [
            " ".join(key_words),
            *(f"{note} ({_some(list(names))})." for note, names in notes.items()),
        ],
    )


def _some(names: list[str]) -> str:
    return "; ".join(names) if len(names) < 4 else f"{names[0]} and {len(names) - 1} more"


def _estimates(rows: list[Row], provenance: str) -> Printed:
    def cells(row: Row) -> list[str]:
        se = row["mean_se"]
        decimals = min(max(1 - math.floor(math.log10(se)), 0), 8) if 0 < se < math.inf else 3
        measures = [_with_error(row[k], row[f"{k}_se"], decimals) for k in ("mean", "bias", "rmse")]
        measures[0] += "†" * bool(row["failures"])
        coverage = _with_error(100 * row["coverage"], 100 * row["coverage_se"], 1)
        names = [row["process"], row["estimator"], f"{row['n']:,}", row["quantity"]]
        return [*names, number(row["truth"], 4), *measures, coverage]

    return Printed(
        f"Estimates, with Monte Carlo standard errors. {provenance}",
        ["process", "estimator", "n", "quantity", "truth", "mean", "bias", "RMSE", "coverage, %"],
        list(map(cells, rows)),
        4,
        [_KEY["†"]] * any(row["failures"] for row in rows),
    )


def plain(table: Printed) -> str:
    return "\n".join([table.caption, aligned([table.columns, *table.rows]), *table.notes])


def markdown(table: Printed) -> str:
    def text(cell: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|$&~#])", r"\\\1", " ".join(cell.split()))

    rule = ["---"] * table.labels + ["--:"] * (len(table.columns) - table.labels)
    rows = [map(text, table.columns), rule, *(map(text, row) for row in table.rows)]
    body = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join([text(table.caption), body, *map(text, table.notes)]) + "\n"


_GREEK = "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi"
_LATEX = str.maketrans(
    {
        **{sign: rf"\{sign}" for sign in "&%$#_{}"},
        **{sign: f"${sign}$" for sign in "<>|"},
        **{chr(ord("α") + i): rf"$\{name}$" for i, name in enumerate(_GREEK.split())},
        **{chr(ord("₀") + digit): f"$_{digit}$" for digit in range(10)},
        "π": r"$\pi$",
        "ρ": r"$\rho$",
        "σ": r"$\sigma$",
        "τ": r"$\tau$",
        "φ": r"$\varphi$",
        "Φ": r"$\Phi$",
        "Θ": r"$\Theta$",
        "Δ": r"$\Delta$",
        "χ": r"$\chi$",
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
    def line(cells: list[str]) -> str:
        written = [cell.translate(_LATEX) for cell in cells]
        for i in range(table.labels, len(cells)):
            # Marks hang outside the column, so that the digits line up.
            number, marks = re.fullmatch(r"(.*?)((?<=\))[*‡?†]+|)", cells[i], re.DOTALL).groups()  # type: ignore[union-attr]
            written[i] = re.sub(r"^-(?=\d)", "$-$", number.translate(_LATEX))
            written[i] += marks and rf"\rlap{{{marks.translate(_LATEX)}}}"
        return " & ".join(written) + r" \\"

    body: list[str] = []
    for previous, row in zip([None, *table.rows], table.rows, strict=False):
        repeated = previous is not None and previous[0] == row[0]
        body += [r"\addlinespace"] * bool(previous and not repeated and len(body) > 1)
        body.append(line(["", *row[1:]] if repeated else row))
    columns = "l" * table.labels + "r" * (len(table.columns) - table.labels)
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering",
            rf"\caption{{{table.caption.translate(_LATEX)}}}",
            rf"\begin{{tabular}}{{{columns}}}",
            *[r"\toprule", line(table.columns), r"\midrule", *body, r"\bottomrule"],
            r"\end{tabular}",
            rf"\par\smallskip\footnotesize {' '.join(table.notes).translate(_LATEX)}",
            "\\end{table}\n",
        ]
    )
