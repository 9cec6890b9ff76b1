"""Several tests on one series, as a table."""

from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike

from sandbox.charts import Table
from sandbox.core.errors import InputError
from sandbox.core.text import MISSING, fixed, level, pvalue
from sandbox.diagnostics.result import TestResult
from sandbox.diagnostics.test import Test

_COLUMNS = ("test", "null", "statistic", "lags", "p")


def tests_table(y: ArrayLike, tests: Sequence[Test], alpha: float = 0.05, title: str = "") -> Table:
    """Several tests on one series. One that is undefined for it says so, and the rest go on.

    Parameters
    ----------
    y : array_like
    tests : sequence of Test
    alpha : float
        The level of the verdicts.
    title : str

    Returns
    -------
    Table

    Examples
    --------
    >>> table = sb.tests_table(sb.WhiteNoise().simulate(200, seed=1), [sb.ADF(), sb.KPSS()])
    >>> table.rows[0][0], table.rows[0][-1]
    ('ADF', 'rejected')
    """
    rows = []
    for test in tests:
        try:
            rows.append(_row(test.name, test(y), alpha))
        except InputError:
            rows.append([test.name, test.null_hypothesis, *[MISSING] * 3, "undefined here"])
    return Table([*_COLUMNS, f"at {level(alpha)}"], rows, title)


def results_table(results: Mapping[str, TestResult[Test] | None], alpha: float) -> Table:
    """The same of results that are in hand, by name."""
    rows = [_row(name, found, alpha) for name, found in results.items() if found]
    return Table([*_COLUMNS, f"at {level(alpha)}"], rows)


def _row(name: str, found: TestResult[Test], alpha: float) -> list[str]:
    lags = str(found.lags) if "lags" in found.options else MISSING
    cells = [fixed(found.statistic, 2), lags, pvalue(found.pvalue)]
    return [
        name,
        found.null_hypothesis,
        *cells,
        "rejected" if found.rejects(alpha) else "not rejected",
    ]
