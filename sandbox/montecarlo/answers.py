"""The questions that a study answers, each as a tidy DataFrame."""

import math
from collections import Counter
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from sandbox.core.errors import InputError
from sandbox.core.parameters import Number
from sandbox.montecarlo import inference
from sandbox.montecarlo.cells import Baseline, Cells, one_of
from sandbox.montecarlo.design import Cell
from sandbox.montecarlo.rows import (
    Levels,
    Row,
    accuracy,
    basics,
    cells_of,
    critical_rows,
    entries,
    estimate_rows,
    levels,
    rate_rows,
)

if TYPE_CHECKING:
    from pandas import DataFrame


RATE_COLUMNS = "kind", "rate", "se", "lower", "upper", "replications", "failures", "note"


class Answers(Cells):
    def _frame(self, rows: list[Row], *columns: str) -> "DataFrame":
        """Rows as a DataFrame, with a grid's parameters after its process's or method's name."""
        import pandas as pd

        frame = pd.DataFrame(rows, columns=["process", *columns])
        samples = [self.design.samples[row["process"], row["n"]] for row in rows]
        for position, name in enumerate(self.design.parameters, 1):
            values = [sample.parameters.get(name, math.nan) for sample in samples]
            frame.insert(position, f"process_{name}" if name in frame else name, values)
        role = next((role for role in ("test", "estimator", "method") if role in frame), "")
        for name in reversed(self.design.options_of(frame[role]) if role else []):
            values = [self.design.settings.get(row[role], {}).get(name, math.nan) for row in rows]
            after = frame.columns.get_loc(role) + 1
            frame.insert(after, f"{role}_{name}" if name in frame else name, values)
        return frame

    def table(self, alpha: Levels = 0.05) -> "DataFrame":
        """Rejection rates at one level or several, with standard errors and Wilson intervals."""
        return self._frame(rate_rows(self, alpha), "test", "n", "alpha", *RATE_COLUMNS)

    def size_adjusted(self, null: Baseline, alpha: Levels = 0.05) -> "DataFrame":
        """Rejection rates at the critical values simulated under `null`, with their error too.

        `null` is a process's name, or grid values such as {"phi": 1} that give each its own.
        `actual_size` is the rate under that null without adjustment.
        """
        rows = rate_rows(self, alpha, null)
        actual = cache(self.rate)
        for row in rows:
            row["actual_size"] = actual(row["null"], row["test"], row["n"], row["alpha"]).value
        return self._frame(rows, "test", "n", "alpha", "null", *RATE_COLUMNS, "actual_size")

    def size_check(self, alpha: Levels = 0.05, tolerance: float = 0.0) -> "DataFrame":
        """Each size, as "oversized" or "undersized" if its interval misses alpha ± tolerance."""
        tolerance = Number("tolerance", 0.0, low=0).check(tolerance)
        rows = [row for row in rate_rows(self, alpha) if row["kind"] == "size"]
        for row in rows:
            over, under = row["lower"] - row["alpha"], row["alpha"] - row["upper"]
            found = "oversized" if over > tolerance else "undersized" if under > tolerance else ""
            row["verdict"] = found or ("unknown" if math.isnan(over) else "on target")
        return self._frame(rows, "test", "n", "alpha", "verdict", *RATE_COLUMNS[1:])

    def critical_values(
        self, alpha: Levels = (0.01, 0.05, 0.1), process: str | None = None
    ) -> "DataFrame":
        """Simulated critical values under one process, or under all that meet each test's null.

        `rejects` says what each bounds; that is the p-value, for a function that returns one.
        """
        name = process and one_of("process", process, self.design.processes)
        rows = critical_rows(self, alpha, name)
        columns = "rejects", "critical_value", "se", "lower", "upper", "replications", "failures"
        return self._frame(rows, "test", "n", "alpha", *columns)

    def difference(self, test: str, other: str, alpha: Levels = 0.05) -> "DataFrame":
        """One test's rejection rate less another's, on the paths where neither failed."""
        rows = []
        for process, _, n in cells_of(self, [test]):
            for each in levels(alpha):
                first, second = (self.rejections(process, t, n, each) for t in (test, other))
                both = ~np.isnan(first + second)
                gap = inference.mean((first - second)[both])
                row = {"process": process, "n": n, "alpha": each} | entries("difference", gap)
                rows.append(row | {"replications": len(both), "failures": int((~both).sum())})
        columns = "difference", "se", "lower", "upper", "replications", "failures"
        return self._frame(rows, "n", "alpha", *columns)

    def estimate(self, process: str, estimator: str, n: int, quantity: str) -> dict[str, float]:
        """The numbers of one row of `estimates`, such as "bias" and "coverage"."""
        return accuracy(self, Cell(process, estimator, n), quantity)

    def estimates(self) -> "DataFrame":
        """Mean and median bias, RMSE, coverage and interval length, with Monte Carlo errors."""
        columns = "mean", "mean_se", "bias", "bias_se", "sd", "rmse", "rmse_se", "coverage"
        ends = "coverage_se", "replications", "failures"
        more = "median_bias", "median_bias_se", "length", "length_se"
        return self._frame(
            estimate_rows(self), "estimator", "n", "quantity", "truth", *columns, *ends, *more
        )

    def frequencies(self, *quantities: str) -> "DataFrame":
        """How often whole-number quantities, such as "p" and "q", take each set of values."""
        rows = []
        for cell in cells_of(self, self.design.methods):
            outcome = self.outcome(*cell)
            if quantities and all(name in outcome.values for name in quantities):
                table = np.column_stack([outcome.values[name] for name in quantities])
                failed = np.concatenate([*outcome.failures.values(), np.empty(0, int)])
                table = np.delete(table, failed, axis=0)
                known = basics(self, cell, "method")
                for found, times in sorted(Counter(zip(*table.T.tolist(), strict=True)).items()):
                    share = times / len(table)
                    row: Row = dict(zip(quantities, map(int, found), strict=True))
                    row |= {"share": share, "se": math.sqrt(share * (1 - share) / len(table))}
                    rows.append(known | row)
        if not rows:
            raise InputError(f"No test or estimator in this study records {list(quantities)}.")
        return self._frame(rows, "method", "n", *quantities, "share", "se", "failures")

    def lags(self) -> "DataFrame":
        """The distribution of the lags that each test used."""
        return self.frequencies("lags").rename(columns={"method": "test"})

    def failures(self) -> "DataFrame":
        """Failed replications by reason. Pass `first` to `path` to see one."""
        rows = []
        for cell in cells_of(self, self.design.methods):
            known = basics(self, cell, "method")
            for why, at in self.outcome(*cell).failures.items():
                rows.append(known | {"reason": why, "count": len(at), "first": int(at[0])})
        return self._frame(rows, "method", "n", "reason", "count", "first")
