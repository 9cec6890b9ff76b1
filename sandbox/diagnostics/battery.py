"""Several tests on one series, as a table."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from sandbox.charts import Table
from sandbox.core.errors import InputError
from sandbox.core.text import MISSING, fixed, level, pvalue
from sandbox.diagnostics.test import Test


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
            found = test(y)
        except InputError:
            cells = [MISSING, MISSING, MISSING, "undefined here"]
        else:
            lags = str(found.lags) if "lags" in found.options else MISSING
            verdict = "rejected" if found.rejects(alpha) else "not rejected"
            cells = [fixed(found.statistic, 2), lags, pvalue(found.pvalue), verdict]
        rows.append([test.name, test.null_hypothesis, *cells])
    return Table(["test", "null", "statistic", "lags", "p", f"at {level(alpha)}"], rows, title)
