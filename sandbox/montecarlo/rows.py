"""A study's rates and estimates as plain dicts, for its DataFrames, tables and figures."""

import math
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import numpy as np

from sandbox.core.errors import InputError
from sandbox.core.parameters import ALPHA
from sandbox.core.text import count, level, percent
from sandbox.montecarlo import inference
from sandbox.montecarlo.cells import Baseline, Cells
from sandbox.montecarlo.design import Cell
from sandbox.montecarlo.grids import as_list
from sandbox.montecarlo.inference import Estimate

Levels = float | Iterable[float]
Row = dict[str, Any]


def levels(alpha: Levels) -> list[float]:
    found = [ALPHA.check(each) for each in as_list(alpha)]
    if not found:
        raise InputError("alpha must be a level, such as 0.05, or a list of at least one.")
    return list(dict.fromkeys(found))


def entries(name: str, estimate: Estimate) -> Row:
    return dict(zip((name, "se", "lower", "upper"), estimate, strict=True))


def cells_of(results: Cells, methods: Iterable[str]) -> list[Cell]:
    names, sizes = results.design.processes, results.design.sizes
    return [Cell(name, method, n) for name in names for method in methods for n in sizes]


def basics(results: Cells, cell: Cell, role: str = "test") -> Row:
    done = results.done[cell.process, cell.n]
    row = {"process": cell.process, role: cell.method, "n": cell.n}
    return row | {"replications": done, "failures": results.failed(*cell)}


def rate_rows(results: Cells, alpha: Levels = 0.05, null: Baseline | None = None) -> list[Row]:
    """The rows of `table`, or with `null` those of `size_adjusted`, as plain dicts.

    "doubts" lists the part of the note that is about the adjustment, or a missing rate.
    """
    rows, alphas, doubts_of = [], levels(alpha), cache(partial(_doubts, results))
    for cell in cells_of(results, results.design.tests):
        known, (kind, note) = basics(results, cell), results.design.truths[cell]
        failed = known["failures"] and f"{count(known['failures'], 'replication')} failed"
        name = None if null is None else results.null_for(cell.process, null)
        known |= {"kind": kind} if name is None else {"kind": kind, "null": name}
        for each in alphas:
            doubts = [] if name is None else doubts_of(cell._replace(process=name), each)
            rate = entries("rate", results.rate(*cell, each, name))
            if math.isnan(rate["rate"]) and results.lacks(cell.method):
                doubts = [results.lacks(cell.method)]
            notes = {"note": "; ".join(filter(None, [note, failed, *doubts])), "doubts": doubts}
            rows.append(known | {"alpha": each} | notes | rate)
    return rows


def _doubts(results: Cells, null: Cell, alpha: float) -> list[str]:
    """Why critical values simulated in this cell may not give a test of size alpha."""
    doubts = []
    if results.design.truths[null].kind in ("power", "neither"):
        doubts.append(f"the test's null is not true of {null.process}")
    if results.failed(*null):
        doubts.append(f"the critical value leaves out failures under {null.process}")
    size = results.rate(*null, alpha, null.process).value
    if size < 0.9 * alpha:
        doubts.append(
            f"ties or too few replications hold the size to {percent(size)}, not {level(alpha)}"
        )
    return doubts


def critical_rows(results: Cells, alpha: Levels, null: Baseline | None) -> list[Row]:
    """The rows of `critical_values`: under `null`, or all processes that meet each test's null."""
    words = {"lower": "statistic <", "upper": "statistic >", "both": "|statistic| >", "": "p <"}
    design, rows = results.design, []
    nulls = null and {results.null_for(name, null) for name in design.processes}
    for cell in cells_of(results, [test for test in design.tests if test not in design.levels]):
        if cell.process in nulls if nulls else design.truths[cell].kind == "size":
            tail = design.tails[cell.method]
            for each in levels(alpha):
                found = inference.upper_quantile(results.evidence(*cell), each)
                if tail in ("lower", ""):
                    found = Estimate(-found.value, found.se, -found.upper, -found.lower)
                row = basics(results, cell) | {"alpha": each, "rejects": words[tail]}
                rows.append(row | entries("critical_value", found))
    return rows


def estimate_rows(results: Cells) -> list[Row]:
    """The rows of `estimates`, as plain dicts."""
    rows = []
    for cell in cells_of(results, results.design.estimators):
        names = [q for q in results.outcome(*cell).values if not q.endswith((".lower", ".upper"))]
        known = basics(results, cell, "estimator")
        rows += [
            known | {"quantity": q} | accuracy(results, cell, q) for q in names or ["estimate"]
        ]
    return rows


def accuracy(results: Cells, cell: Cell, name: str) -> dict[str, float]:
    values, found = results.values(*cell, name), results.outcome(*cell).values
    truth = results.design.targets.get(cell, {}).get(name, math.nan)
    valid = values[~np.isnan(values)]
    mean, rmse = inference.mean(valid), inference.root_mean_square(valid - truth)
    covered = length = inference.UNKNOWN
    if f"{name}.lower" in found:
        with np.errstate(invalid="ignore"):
            lengths = found[f"{name}.upper"] - found[f"{name}.lower"]
            length = inference.mean(lengths[~np.isnan(lengths)])
    if f"{name}.lower" in found and not math.isnan(truth):
        # An estimate that came without an interval did not cover.
        inside = (found[f"{name}.lower"] <= truth) & (truth <= found[f"{name}.upper"])
        covered = inference.share(inside, len(valid))
    row = {"truth": truth, "mean": mean.value, "mean_se": mean.se}
    row |= {"bias": mean.value - truth, "bias_se": mean.se + 0 * truth}
    row |= {"sd": mean.se * math.sqrt(len(valid)), "rmse": rmse.value, "rmse_se": rmse.se}
    middle = inference.median(valid)
    row |= {"median_bias": middle.value - truth, "median_bias_se": middle.se + 0 * truth}
    row |= {"length": length.value, "length_se": length.se}
    return row | {"coverage": covered.value, "coverage_se": covered.se}
