"""The questions that a study answers, each as a tidy DataFrame."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from sandbox.core.errors import InputError
from sandbox.core.parameters import ALPHA, Number
from sandbox.core.text import count, level, percent
from sandbox.montecarlo import inference
from sandbox.montecarlo.cells import Baseline, Cells, one_of
from sandbox.montecarlo.design import Cell
from sandbox.montecarlo.inference import Estimate

if TYPE_CHECKING:
    from pandas import DataFrame

Levels = float | Iterable[float]
Row = dict[str, Any]

RATE_COLUMNS = "kind", "rate", "se", "lower", "upper", "replications", "failures", "note"


def levels(alpha: Levels) -> list[float]:
    several = isinstance(alpha, Iterable) and not isinstance(alpha, str)
    found = [ALPHA.check(each) for each in (alpha if several else [alpha])]  # type: ignore[union-attr]
    if not found:
        raise InputError("alpha must be a level, such as 0.05, or a list of at least one.")
    return list(dict.fromkeys(found))


def _entries(name: str, estimate: Estimate) -> Row:
    return dict(zip((name, "se", "lower", "upper"), estimate, strict=True))


class Answers(Cells):
    def _frame(self, rows: list[Row], *columns: str) -> "DataFrame":
        """Rows as a DataFrame, with the grid's parameters after the process's name."""
        import pandas as pd

        frame = pd.DataFrame(rows, columns=["process", *columns])
        samples = [self.design.samples[row["process"], row["n"]] for row in rows]
        for position, name in enumerate(self.design.parameters, 1):
            values = [sample.parameters.get(name, math.nan) for sample in samples]
            frame.insert(position, f"process_{name}" if name in frame else name, values)
        return frame

    def _cells(self, methods: Iterable[str]) -> list[Cell]:
        names, sizes = self.design.processes, self.design.sizes
        return [Cell(name, method, n) for name in names for method in methods for n in sizes]

    def _basics(self, cell: Cell, role: str = "test") -> Row:
        done = self.done[cell.process, cell.n]
        row = {"process": cell.process, role: cell.method, "n": cell.n}
        return row | {"replications": done, "failures": self.failed(*cell)}

    def rate_rows(self, alpha: Levels = 0.05, null: Baseline | None = None) -> list[Row]:
        """The rows of `table`, or with `null` those of `size_adjusted`, as plain dicts.

        "doubts" lists the part of the note that is about the adjustment.
        """
        rows, alphas, doubts_of = [], levels(alpha), cache(self._doubts)
        for cell in self._cells(self.design.tests):
            basics, (kind, note) = self._basics(cell), self.design.truths[cell]
            failed = basics["failures"] and f"{count(basics['failures'], 'replication')} failed"
            name = None if null is None else self.null_for(cell.process, null)
            basics |= {"kind": kind} if name is None else {"kind": kind, "null": name}
            for each in alphas:
                doubts = [] if name is None else doubts_of(cell._replace(process=name), each)
                notes = {"note": "; ".join(filter(None, [note, failed, *doubts])), "doubts": doubts}
                rate = _entries("rate", self.rate(*cell, each, name))
                rows.append(basics | {"alpha": each} | notes | rate)
        return rows

    def _doubts(self, null: Cell, alpha: float) -> list[str]:
        """Why critical values simulated in this cell may not give a test of size alpha."""
        doubts = []
        if self.design.truths[null].kind in ("power", "neither"):
            doubts.append(f"the test's null is not true of {null.process}")
        if self.failed(*null):
            doubts.append(f"the critical value leaves out failures under {null.process}")
        size = self.rate(*null, alpha, null.process).value
        if size < 0.9 * alpha:
            doubts.append(
                f"ties or too few replications hold the size to {percent(size)}, not {level(alpha)}"
            )
        return doubts

    def table(self, alpha: Levels = 0.05) -> "DataFrame":
        """Rejection rates at one level or several, with standard errors and Wilson intervals."""
        return self._frame(self.rate_rows(alpha), "test", "n", "alpha", *RATE_COLUMNS)

    def size_adjusted(self, null: Baseline, alpha: Levels = 0.05) -> "DataFrame":
        """Rejection rates at the critical values simulated under `null`, with their error too.

        `null` is a process's name, or grid values such as {"phi": 1} that give each its own.
        """
        rows = self.rate_rows(alpha, null)
        return self._frame(rows, "test", "n", "alpha", "null", *RATE_COLUMNS)

    def size_check(self, alpha: Levels = 0.05, tolerance: float = 0.0) -> "DataFrame":
        """Each size, as "oversized" or "undersized" if its interval misses alpha ± tolerance."""
        tolerance = Number("tolerance", 0.0, low=0).check(tolerance)
        rows = [row for row in self.rate_rows(alpha) if row["kind"] == "size"]
        for row in rows:
            over, under = row["lower"] - row["alpha"], row["alpha"] - row["upper"]
            found = "oversized" if over > tolerance else "undersized" if under > tolerance else ""
            row["verdict"] = found or ("unknown" if math.isnan(over) else "on target")
        return self._frame(rows, "test", "n", "alpha", "verdict", *RATE_COLUMNS[1:])

    def critical_values(
        self, alpha: Levels = (0.01, 0.05, 0.1), process: str | None = None
    ) -> "DataFrame":
        """Simulated critical values under one process, or under all that meet each test's null.

        `rejects` says what each bounds; for a user's test that is the p-value.
        """
        words = {"lower": "statistic <", "upper": "statistic >", "both": "|statistic| >", "": "p <"}
        name = process and one_of("process", process, self.design.processes)
        rows = []
        for cell in self._cells(self.design.tests):
            if cell.process == name if name else self.design.truths[cell].kind == "size":
                tail = self.design.tails[cell.method]
                for each in levels(alpha):
                    found = inference.upper_quantile(self.evidence(*cell), each)
                    if tail in ("lower", ""):
                        found = Estimate(-found.value, found.se, -found.upper, -found.lower)
                    row = self._basics(cell) | {"alpha": each, "rejects": words[tail]}
                    rows.append(row | _entries("critical_value", found))
        columns = "rejects", "critical_value", "se", "lower", "upper", "replications", "failures"
        return self._frame(rows, "test", "n", "alpha", *columns)

    def difference(self, test: str, other: str, alpha: Levels = 0.05) -> "DataFrame":
        """One test's rejection rate less another's, on the paths where neither failed."""
        rows = []
        for process, _, n in self._cells([test]):
            first, second = self.pvalues(process, test, n), self.pvalues(process, other, n)
            both = ~np.isnan(first + second)
            for each in levels(alpha):
                gap = inference.mean(((first <= each).astype(float) - (second <= each))[both])
                row = {"process": process, "n": n, "alpha": each} | _entries("difference", gap)
                rows.append(row | {"replications": len(both), "failures": int((~both).sum())})
        columns = "difference", "se", "lower", "upper", "replications", "failures"
        return self._frame(rows, "n", "alpha", *columns)

    def estimate_rows(self) -> list[Row]:
        """The rows of `estimates`, as plain dicts."""
        rows = []
        for cell in self._cells(self.design.estimators):
            outcome, targets = self.outcome(*cell), self.design.targets[cell]
            names = [name for name in outcome.values if not name.endswith((".lower", ".upper"))]
            for name in names or ["estimate"]:
                values, truth = self.values(*cell, name), targets.get(name, math.nan)
                valid = values[~np.isnan(values)]
                mean, rmse = inference.mean(valid), inference.root_mean_square(valid - truth)
                covered = inference.UNKNOWN
                if f"{name}.lower" in outcome.values and name in targets:
                    lower, upper = (outcome.values[f"{name}.{end}"] for end in ("lower", "upper"))
                    # An estimate that came without an interval did not cover.
                    covered = inference.share((lower <= truth) & (truth <= upper), len(valid))
                row = {"quantity": name, "truth": truth, "mean": mean.value, "mean_se": mean.se}
                row |= {"bias": mean.value - truth, "bias_se": mean.se + 0 * truth}
                row |= {"sd": mean.se * math.sqrt(len(valid)), "rmse": rmse.value}
                row |= {"rmse_se": rmse.se, "coverage": covered.value, "coverage_se": covered.se}
                rows.append(self._basics(cell, "estimator") | row)
        return rows

    def estimates(self) -> "DataFrame":
        """Each estimator's mean, bias, RMSE and interval coverage, with Monte Carlo errors."""
        columns = "mean", "mean_se", "bias", "bias_se", "sd", "rmse", "rmse_se", "coverage"
        ends = "coverage_se", "replications", "failures"
        return self._frame(
            self.estimate_rows(), "estimator", "n", "quantity", "truth", *columns, *ends
        )

    def frequencies(self, *quantities: str) -> "DataFrame":
        """How often whole-number quantities, such as "p" and "q", take each set of values."""
        rows = []
        for cell in self._cells(self.design.methods):
            outcome = self.outcome(*cell)
            if quantities and all(name in outcome.values for name in quantities):
                table = np.column_stack([outcome.values[name] for name in quantities])
                failed = np.concatenate([*outcome.failures.values(), np.empty(0, int)])
                table = np.delete(table, failed, axis=0)
                for found, times in sorted(Counter(zip(*table.T.tolist(), strict=True)).items()):
                    share = times / len(table)
                    row: Row = dict(zip(quantities, map(int, found), strict=True))
                    row |= {"share": share, "se": math.sqrt(share * (1 - share) / len(table))}
                    rows.append(self._basics(cell, "method") | row)
        if not rows:
            raise InputError(f"No test or estimator in this study records {list(quantities)}.")
        return self._frame(rows, "method", "n", *quantities, "share", "se", "failures")

    def lags(self) -> "DataFrame":
        """The distribution of the lags that each test used."""
        return self.frequencies("lags").rename(columns={"method": "test"})

    def failures(self) -> "DataFrame":
        """Failed replications by reason. Pass `first` to `path` to see one."""
        rows = [
            self._basics(cell, "method") | {"reason": why, "count": len(at), "first": int(at[0])}
            for cell in self._cells(self.design.methods)
            for why, at in self.outcome(*cell).failures.items()
        ]
        return self._frame(rows, "method", "n", "reason", "count", "first")
